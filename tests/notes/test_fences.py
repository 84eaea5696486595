"""A fence or a comment that is left open never hides entries in silence."""

import pytest

from tests.support.checking import snapshot_of, warnings_in

LATER = "\n## D-2: Round up\n\nStatus: Accepted\n"


def reported_lines(root, text):
    found = warnings_in(snapshot_of(root, f"--- DECISIONS.md\n## D-1: Bill weekly\n\n{text}"))
    return [finding.at.line for finding in found if finding.rule == "unreadable-note"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"```sh\nmake bill\n{LATER}", 3),
        (f"~~~\nmake bill\n```\n{LATER}", 3),
        (f"````sh\nmake bill\n```\n{LATER}", 3),
        (f"```sh\nmake bill```\n{LATER}", 3),
        (f"```sh\nmake bill\n{LATER}\n```sh\nmake round\n```\n", 3),
        (f"```\nmake bill\n{LATER}\n```\nmake round\n```\n", 3),
        (f"```md\n## Title\n{LATER}\n```sh\nmake round\n```\n", 3),
        (f"```md\n## Title\n\n```sh\nmake\n```\n```\n{LATER}", 9),
        ("```sh\nmake bill\n- Round up\n", 3),
        ("```sh\nmake bill\n\nnever use floats for money\n", 3),
        (f"<!-- ask Ines\n{LATER}", 3),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_is_left_open_is_reported(tmp_path, text, line, line_end):
    assert reported_lines(tmp_path, text.replace("\n", line_end)) == [line]


@pytest.mark.parametrize(
    "text",
    [
        f"```sh\nmake bill\n```\n{LATER}",
        f"```\n{LATER}```\n",
        f"````md\n{LATER}\n```sh\nmake\n```\n````\n",
        f"```md\n{LATER}\n```sh\nmake\n```\n```\n",
        f"- Run:\n  ```sh\n  make bill\n{LATER}",
        f"1. ```sh\n   make bill\n   ```\n{LATER}",
        f"<interfaces>\n```python\nimport os\n\nRATE = 2\n```\n</interfaces>\n{LATER}",
        f"    ```\n{LATER}",
        "```sh\nmake bill\n",
        f"<!--\n{LATER}-->\n",
    ],
)
def test_nothing_is_said_where_nothing_is_hidden(tmp_path, text):
    assert reported_lines(tmp_path, text) == []
