"""A rulebook's examples, conditions and how-tos are checked too, if the thing was there when they were written."""

import pytest

from stilltrue.engine.check import check
from tests.support.checking import snapshot_of

TEN_COMMITS = "".join(f"=== commit 2026-03-{day}\n--- README.md\nDay {day}.\n" for day in range(10, 20))
CODE = """\
--- src/tides.py
class TideTable:
    def high_water(self):
        return 6
--- lint.config.js
export default { globals: { WebSocket: "readonly" } }
--- src/login.rs
enum Provider {
    GitHub,
    Mail,
}
--- src/buoy_feed.zig
--- src/moon.py
high_tide = low_tide = neap_tide = 8
--- tests/harbour/test_berths.py
def test_berths(): ...
--- tests/test_moon.py
def test_moon(): ...
"""
GONE = """\
=== commit 2026-02-01
--- src/tides.py (delete)
--- tests/harbour/test_berths.py (delete)
--- lint.config.js (delete)
--- src/login.rs (delete)
"""
HOW_TO = "# Harbour\n\n## Adding a new port\n\n1. Register it in `src/tides.py`."
FRESH_ONLY = [
    "Models are small (for example `src/tides.py`).",
    "`src/tides.py` bridges the old tables to the new ones.",
    "# Harbour\n\n**Legacy functions:**\n\n- `high_water()` gives the hour.",
]
ALWAYS = [
    HOW_TO,
    "If you change a port:\n\n1. Update `src/tides.py`.",
    "# Harbour\n\n## Related\n\n- `src/tides.py`: the tables",
    "Every hour comes from TideTable.",
    "```python\nfrom tides import TideTable\n```",
    "```sh\npytest tests/harbour\n```",
]


def levels(root, case):
    return [each.severity.value for each in check(snapshot_of(root, case)).findings]


def written_before(text, path="CLAUDE.md"):
    return f"=== commit 2026-01-01\n--- {path}\n{text}\n{CODE}{GONE}"


@pytest.mark.parametrize("text", ALWAYS + FRESH_ONLY)
def test_what_has_just_gone_is_a_warning(tmp_path, text):
    assert levels(tmp_path, written_before(text)) == ["warning"]


@pytest.mark.parametrize(
    ("text", "level"), [*((each, "warning") for each in ALWAYS), *((each, "hint") for each in FRESH_ONLY)]
)
def test_later_only_a_sentence_about_today_is(tmp_path, text, level):
    assert levels(tmp_path, written_before(text) + TEN_COMMITS) == [level]


@pytest.mark.parametrize("text", [HOW_TO, *FRESH_ONLY, "```sh\npytest tests/harbour\n```"])
def test_a_line_that_was_written_afterwards_proves_nothing(tmp_path, text):
    assert levels(tmp_path, f"=== commit 2026-01-01\n{CODE}{GONE}=== commit 2026-02-02\n--- CLAUDE.md\n{text}\n") == []


@pytest.mark.parametrize(
    "text",
    [
        "The old `src/tides.py` will go once the feed is live.",
        "`src/tides.py` is deprecated.",
        "Never import `src/tides.py`.",
        "Added `src/tides.py` for the spring release.",
        "# Harbour\n\n## Removed\n\n- `src/tides.py`",
        "# Harbour\n\n## Recent changes\n\n- The tables were in `src/tides.py`.",
        "# Harbour\n\n## Changelog\n\n### 2026-01-01\n\n- `src/tides.py` has the tables.",
        "# Harbour\n\n## Recent changes\n\n- Added the tables. They are in `src/tides.py`.",
        "Name files in lower case (snake_case, e.g. `tides.py`).",
        "```sh\ngit push origin tests/new-branch\n```",
        "We write TypeScript, and talk over WebSocket.",
        "The build runs on GitHub.",
        "```python\ntable: TideTable = load()\n```",
        "```sh\nmkdir -p tests/harbour\n```",
        "- `buoy_feed.zig`: the feed\n- `high_tide`: one\n- `low_tide`: two\n- `neap_tide`: three",
    ],
)
def test_a_line_that_may_outlive_the_thing_is_left_alone(tmp_path, text):
    assert levels(tmp_path, written_before(text)) == []


@pytest.mark.parametrize("path", [".claude/skills/ports/SKILL.md", ".clinerules/workflows/ports.md"])
def test_a_skill_is_full_of_examples(tmp_path, path):
    assert levels(tmp_path, written_before(HOW_TO, path)) == []


def test_a_definition_typed_elsewhere_in_the_note_clears_a_sample(tmp_path):
    text = "Ask for the hour.\n\n```python\nhour = high_water(port)\n```\n"
    snapshot = snapshot_of(tmp_path, written_before(text))
    assert [each.rule for each in check(snapshot).findings] == ["stale-symbol"]
    typed = snapshot.with_unsaved({"CLAUDE.md": f"{text}\nIt is:\n\n```python\ndef high_water(port): ...\n```\n"})
    assert check(typed).findings == []
