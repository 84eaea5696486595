"""A note that is parsed a section at a time reads as it does whole."""

import random
import re

import pytest

from stilltrue.notes import markdown
from stilltrue.text import recent

ROW = f"| **x** | {'word ' * 20}|"
LINES = [
    *(
        ROW,
        ROW,
        "|" + " " * 90,
        f"{ROW}\n|---|---|",
        f"| a | b |\n|---|---|\n{ROW}\n{ROW}\n{ROW}",
        f"> | a |\n> |---|\n> {ROW}",
    ),
    *(
        "# Title",
        "## D-1: Use **Redis** 🙂",
        "Words with `code` and [a link](a.md)",
        "[see] and ~~this~~",
        "[see]: b.md",
    ),
    *("- [ ] a task", "  - nested", "1. first", "> quoted", "| a | b |\n|---|---|\n| 1 | 2 |", "    indented", "---"),
    *("```", "~~~sh", "  ```", "<!--", "-->", "<!-- check: {} -->", "<pre>", "</pre>", "<div>", *[""] * 12),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_random_notes(monkeypatch, newline):
    pick = random.Random(1)
    texts = ["\n".join(pick.choices(LINES, k=16)).replace("\n", newline) for _ in range(600)]
    by_section = [repr(markdown.parse_markdown(text)) for text in texts]
    assert sum(len(list(markdown._sections(text))) > 1 for text in texts) > 30
    assert sum(any(head for *_, head in markdown._sections(text)) for text in texts) > 30
    monkeypatch.setattr(markdown, "_BEFORE_SECTION", re.compile("(?!)"))
    assert by_section == [repr(markdown.parse_markdown(text)) for text in texts]


def test_only_what_was_used_lately_is_kept(monkeypatch):
    monkeypatch.setattr(recent, "MAX_CHARACTERS", 30)
    worked = []
    upper = recent.recent(lambda text: worked.append(text) or text.upper())
    for number in range(20):
        assert (upper("often"), upper(f"once {number}")) == ("OFTEN", f"ONCE {number}")
    upper("once 0")
    assert (worked.count("often"), worked.count("once 0")) == (1, 2)
