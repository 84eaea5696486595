"""What would mislead or say nothing is left out."""

import pytest

from stilltrue.features.brief.briefs import brief
from tests.support.briefs import brief_of
from tests.support.shop import now


@pytest.mark.parametrize(
    ("path", "note", "left_out", "kept"),
    [
        (
            "DECISIONS.md",
            "## 2026-03-01 Create release 1.4.2\nReason: A bug was found.\n\n## 2026-03-02 Release on Fridays\n",
            "1.4.2",
            "Release on Fridays",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Own keys\nNo shared key. Today we share one key. Callers must send theirs.\n",
            "we share",
            "Callers must send theirs",
        ),
        (
            "CLAUDE.md",
            "## Rules\n\n```\nA=1\n```\n\nThese values are fake. Never print them.\n\nThis project must run offline.\n",
            "These values",
            "This project must run offline",
        ),
        (
            "CLAUDE.md",
            "## Rules\n\nUse tabs.\n\nNever skip these steps. Never push to main.\n\nNever edit those files.\n",
            "those files",
            "Never push to main",
        ),
        (
            "CLAUDE.md",
            "# Shop\n\nNotes on the shop. Read every session.\n\n## Rules\n- Use tabs.\n",
            "Notes on",
            "tabs",
        ),
        ("CLAUDE.md", "## Architecture\n- Orders go through a queue.\n- Mail goes by SMTP (TBD).\n", "SMTP", "queue"),
        (
            "CLAUDE.md",
            "## Architecture\nOrders go through a queue.\n\n- [The big picture](/docs)\n",
            "picture",
            "queue",
        ),
        (
            "PLAN.md",
            "# Plan\n\n## Phase 1: Search [x]\n\nResults must be useful.\n\n## Phase 2: Mail\n\nMail must be signed.\n",
            "useful",
            "Mail must be signed",
        ),
        (
            "CLAUDE.md",
            "## Reset script\n\n### Safety features\n- It must ask before it drops a table.\n",
            "Safety features",
            "Reset script: It must ask",
        ),
        (
            "CLAUDE.md",
            "## Gotchas\n- **Ids are dual.** The map is in `src/ids.py`.\n- The clock runs in UTC on the server.\n"
            "--- src/ids.py\n--- src/main.py\n=== commit 2026-03-10\n--- src/ids.py (delete)\n",
            "Ids are dual",
            "UTC",
        ),
        ("CLAUDE.md", "## Architecture\n- The API has 12 routes.\n- Orders go through a queue.\n", "12", "queue"),
        ("CLAUDE.md", "## Rules\n- Do not add search in MVP-0.\n- Do not render in the cloud.\n", "search", "cloud"),
        ("CLAUDE.md", "## Rules\n- Do not undo them.\n- Write tests and run them.\n", "undo", "run them"),
        ("CLAUDE.md", "## Rules\n- Both must pass.\n- Tests must pass.\n", "Both", "Tests must pass"),
        ("CLAUDE.md", "## Rules\n- Never break the rule above.\n- Keep load below 5.\n", "above", "below 5"),
        ("CLAUDE.md", "## Workflow\n1. Make the fix\n2. Never push to main\n", "Make the fix", "Never push"),
        ("CLAUDE.md", "# Shop\n\nGuidelines for coding agents in the shop.\n\n- Use tabs.\n", "Guidelines", "tabs"),
        (
            "CLAUDE.md",
            "## Rules\n\nTwo things about reading that line:\n- Never trust its method.\n\n## Style\n- Use tabs.\n",
            "trust",
            "tabs",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Refactor the wizard to load JSON\n\n## 2026-03-02 Prices are kept in whole cents\n",
            "wizard",
            "cents",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 User keys are stored on the server\n\n"
            "## 2026-03-02 The browser is the account\nUser keys must not be stored on the server.\n",
            "are stored",
            "must not be stored",
        ),
        ("CLAUDE.md", "## Rules\n- Calls must be paced (15 a minute).\n- Use tabs.\n", "paced", "tabs"),
        (
            "CLAUDE.md",
            "## Rules\n- Use tabs.\n\nAfter each phase:\n1. Never skip the note\n2. Sum up\n",
            "skip",
            "tabs",
        ),
        (
            "CLAUDE.md",
            "## Decisions\n- Name the ticket that brought the decision\n- Never use floats\n",
            "ticket",
            "floats",
        ),
        ("CLAUDE.md", "## Gotchas\n- `findRow()` takes either id.\n- The relay drops mail.\n", "findRow", "relay"),
        (
            "CLAUDE.md",
            "## Commands\n```sh\n# Good\nnpm test\n\n# Avoid\ncd app && npm run build\n```\n",
            "build",
            "npm test",
        ),
        ("CLAUDE.md", "## Rules\n- I must read the memory bank before each task.\n- Use tabs.\n", "memory", "tabs"),
        (
            "CLAUDE.md",
            "## Testing\n```sh\ncd it\ndb up\ndb reset\ncd ..\nnpm test\ncd it\ndb stop\n```\n## Rules\n- Use tabs.\n",
            "cd it",
            "tabs",
        ),
        (
            "CLAUDE.md",
            "## Decisions\n- Facing [problem], we chose [solution] for all.\n- Never use floats\n",
            "Facing",
            "floats",
        ),
        ("memory-bank/productContext.md", "## Project Goal\n\n* Let a small shop take orders.\n", "Limits", "Project:"),
    ],
)
def test_a_line_that_would_mislead_or_say_nothing_is_left_out(tmp_path, path, note, left_out, kept):
    text = brief(now(tmp_path, f"=== commit 2026-03-09\n--- {path}\n{note}")).text
    assert (left_out in text, kept in text) == (False, True)


@pytest.mark.parametrize(
    ("path", "note", "left_out", "kept"),
    [
        (
            "DECISIONS.md",
            "## D1: Receipts go by mail\n\n**Rejected:** a printer.\n\n**Why:** nobody asked for it.\n\n"
            "The paper worry is real and has another answer.\n\n**An old claim is wrong and best forgotten.**\n",
            ("nobody asked", "paper worry", "old claim"),
            "Receipts go by mail",
        ),
        (
            "DECISIONS.md",
            "## D1: Keep a manual\n\nWrite the manual in Markdown. Defer the index until someone asks.\n",
            ("index",),
            "in Markdown",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Stage B\n\nThe launch must stay closed.\n\n## 2026-03-02 Prices must be whole cents\n",
            ("launch",),
            "cents",
        ),
        (
            "PLAN.md",
            "# Plan\n\n## Tasks\n- [ ] Dark mode (deferred)\n- [ ] Send deferred mail\n**Result:** all is sent\n",
            ("Dark mode", "Result"),
            "- Send deferred mail\n",
        ),
        (
            "CLAUDE.md",
            f"## Rules\n- Never store a bare hash. (1) A {'very ' * 90}long story. Second, logs must be cleaned too.\n",
            ("Second",),
            "bare hash",
        ),
        ("CLAUDE.md", "## Rules\n- Be careful when editing things\n- Use tabs.\n", ("careful",), "tabs"),
        (
            "CLAUDE.md",
            "## Forbidden\n\nPushing, deploying.\n\nChats share one queue. Never give a chat a tool.\n",
            ("Forbidden: Chats",),
            "Never give a chat a tool",
        ),
        (
            "memory-bank/activeContext.md",
            "## Next steps\n\nAn hour in all.\n\n- Wire up the refund button\n- Buyers can now pay by card\n",
            ("An hour", "by card"),
            "refund button",
        ),
        (
            "CLAUDE.md",
            "## Rules\n- Never use tabs (see below). [Example](https://example.com)\n",
            ("below", "Exa"),
            "tabs",
        ),
    ],
)
def test_words_that_lean_on_what_is_not_given_are_left_out(tmp_path, path, note, left_out, kept):
    text = brief_of(tmp_path, path, note)
    assert ([words for words in left_out if words in text], kept in text) == ([], True)


def test_a_decision_that_has_a_later_exception_is_left_out(tmp_path):
    log = "## D1: Receipts are printed at the till only\n\n## D2: Allow receipts to be printed outside the till\n"
    text = brief_of(tmp_path, "DECISIONS.md", log)
    assert ("(D1)" in text, "(D2)" in text) == (False, True)


def test_a_caption_goes_with_the_sentence_that_explained_it(tmp_path):
    note = "## Gotchas\n- **Only on Linux.** `open_drawer()` reads the serial port.\n--- till.py\nx = 1\n"
    assert "Linux" not in brief_of(tmp_path, "CLAUDE.md", note)


@pytest.mark.parametrize(("also", "is_given"), [("also ", False), ("", True)])
def test_a_record_that_only_adds_to_something_else_is_left_out(tmp_path, also, is_given):
    record = f"# Void unpaid orders after a timeout\n\n## Decision\n\nVoiding is {also}offered for a parked order.\n"
    assert ("Void" in brief_of(tmp_path, "docs/adr/0004-void.md", record)) == is_given


def test_a_diary_entry_that_goes_on_from_the_same_day_is_left_out(tmp_path):
    log = "## 2026-03-01 Refunds need a receipt, second try the same day\n\n## 2026-03-02 Prices must be whole cents\n"
    text = brief_of(tmp_path, "DECISIONS.md", log)
    assert ("Refunds" in text, "cents" in text) == (False, True)


def test_a_name_that_is_a_mere_word_is_not_listed(tmp_path):
    text = brief_of(tmp_path, "CLAUDE.md", "## Key names\n- `basket`\n- `PriceList`\n")
    assert "Names:\n- PriceList\n\n" in text
