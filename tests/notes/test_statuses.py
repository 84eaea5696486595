"""An entry's status reads the same wherever, and however, its writer put it."""

import pytest

from stilltrue.notes.discovery import classify
from stilltrue.notes.model import Kind, Part
from stilltrue.notes.reading import read_note
from stilltrue.text.document import Document


def read(text, path="DECISIONS.md"):
    return read_note(Document(path, text), classify(path))


def decisions(text):
    return [entry for entry in read(text).entries if entry.kind is Kind.DECISION]


HEAD = "## D-1: Bill weekly"
PLACES = [
    f"{HEAD}\nStatus: @",
    f"{HEAD}\n\nStatus: @\n---",
    f"{HEAD}\n\n**Status:** @\n---",
    f"{HEAD}\n\n### Status\n@\n---",
    f"{HEAD}\n\n**Status** @",
    f"{HEAD}\n\n**Status** — @",
    f"{HEAD}\n\nStatus — @",
    f"{HEAD}\n\n**Status:** `@`",
    f"{HEAD}\n\n**Status:** 🔴 **@**",
    f"{HEAD}\n\n**Status:**\n@",
    f"{HEAD}\n\n### Status\n\n`@`",
    f"{HEAD}\n\n### Status: @",
    f"{HEAD}\n\n**Date:** 2026-03-01 | **Status:** @",
    f"{HEAD}\n\n**Date:** 2026-03-01 **Status:** @ **Owner:** Ines",
    f"{HEAD}\n\n_Date: 2026-03-01, status: @_",
    f"{HEAD}\n\nDate: 2026-03-01<br>Status: @",
    f"{HEAD}\n\n2026-03-01 · Status: @ · Supersedes: — · Superseded by: —",
    f"{HEAD}\n\n2026-03-01 · @",
    f"{HEAD}\n\n**Date:** 2026-03-01 · **@**",
    f"{HEAD}\n\n> **Area:** billing • **Status:** @",
    f"{HEAD}\n\n- Date: 2026-03-01\n  Status: @",
    f"{HEAD}\n\nIt suits the bank. Status: @.",
    f"{HEAD}\n\n| Field | Value |\n|---|---|\n| **Status** | @ |\n| Date | 2026-03-01 |",
    f"{HEAD}\n\n| | |\n|---|---|\n| Date | 2026-03-01 |\n| Status: | `@` |",
    f"{HEAD}\n\n| Status | @ |\n|---|---|\n| Date | 2026-03-01 |",
    f"{HEAD}\n\n| Status | Date |\n|---|---|\n| @ | 2026-03-01 |",
    f"{HEAD}\n\n| Date | Status | Owner |\n|---|---|---|\n| 2026-03-01 | @ | Ines |",
    f"{HEAD}\n\n## Status\n\n@\n\n## Context\n\nCash is short.\n\n## Decision\n\nBill on Mondays.",
    f"{HEAD} (status: @)",
    f"{HEAD} · @",
    f"{HEAD} — `@`",
    f"{HEAD} [@ on 2026-03-01]",
    "## Bill weekly\n\n| Field | Value |\n|---|---|\n| Status | @ |\n| Date | 2026-03-01 |",
    "| ID | Decision | Status |\n|---|---|---|\n| D-1 | Bill weekly | `@` |",
    "- **D-1:** Bill weekly. Status: @",
    "- **D-1:** Bill weekly\n  - Status: @",
    "**D-1: Bill weekly**\nStatus: @",
    "# D-1: Bill weekly\n\nStatus: @",
]
WORDS = {"Accepted": "live", "Rejected": "rejected", "Deprecated": "superseded", "On hold": "proposed"}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("title", ["# Log\n\n", ""])
def test_a_status_in_any_place(title, place):
    for word, status in WORDS.items():
        found = decisions(f"{title}{place.replace('@', word)}\n\n## D-2: Round up\n\nStatus: Accepted\n")
        assert [entry.status for entry in found] == [status, "live"], word
        assert found[0].other_status_at is None
        if "2026" in place:
            assert f"{found[0].date:%F}" == "2026-03-01"


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("Proposed → Accepted", "live"),
        ("Proposed 2026-01-02, accepted 2026-01-09", "live"),
        ("Proposed, accepted once the trial ends", "proposed"),
        ("Proposed; accepted after the trial", "proposed"),
        ("Accepted -> Superseded", "superseded"),
        ("~~Accepted~~ Withdrawn", "superseded"),
        ("Accepted. Later replaced by D-4.", "superseded"),
        ("Accepted (rejected Redis)", "live"),
        ("Accepted; replaced the monthly run", "live"),
        ("Accepted, pending a review", "live"),
        ("Accepted; superseded in part by D-4", "live"),
        ("Planned", "proposed"),
        ("Shelved", "proposed"),
    ],
)
def test_what_a_status_says_today(value, status):
    assert decisions(f"{HEAD}\n\nStatus: {value}\n")[0].status == status


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}\n\n| Period | Status |\n|---|---|\n| Daily | Rejected |\n| Weekly | Chosen |",
        f"{HEAD}\n\nAn invoice with status: cancelled is left out.",
        f"{HEAD}\n\n```yaml\nStatus: rejected\n```",
        f"{HEAD} — open invoices first",
        "## D-1: A new invoice's state: draft",
        "- Bill weekly. Rejected: Stripe Billing.",
        f"## Open decisions\n\n#{HEAD}\n\nStatus: Accepted\n\nOn Mondays.",
    ],
)
def test_a_status_of_something_else(text):
    (entry,) = decisions(f"# Log\n\n{text}\n")
    assert entry.live
    assert entry.passages[0].part is Part.BODY


@pytest.mark.parametrize("heading", ["Deferred decisions", "Withdrawn ADRs", "Declined proposals", "On hold"])
def test_a_section_gives_its_entries_their_status(heading):
    assert not decisions(f"# Log\n\n## {heading}\n\n- D-1: Bill weekly\n")[0].live


@pytest.mark.parametrize("stamp", ["2026-01-23", "20260123", "20260123091500"])
def test_a_record_is_dated_by_its_name(stamp):
    assert f"{read('# Bill weekly', f'docs/adr/{stamp}-billing.md').entries[0].date:%F}" == "2026-01-23"


@pytest.mark.parametrize(
    ("notice", "is_live"),
    [
        ("Everything below is historical.", False),
        ("Please treat the notes below as outdated.", False),
        ("### Archived below", False),
        ("Superseded: the rates below were replaced.", True),
        ("### Old rates (superseded, see below)", True),
        ("The rest is not historical.", True),
    ],
)
def test_only_a_divider_retires_the_entries_after_it(notice, is_live):
    assert decisions(f"# Log\n\n{HEAD}\n\nOn Mondays.\n\n{notice}\n\n## D-2: Round up\n")[-1].live is is_live


@pytest.mark.parametrize(
    ("opening", "is_over"),
    [
        ("Status: shelved", True),
        ("**Owner:** Ines | **Status:** `On hold` until May", True),
        ("> This plan was cancelled in May.", True),
        ("Much has changed. Consider all that follows obsolete.", True),
        ("Status: draft", False),
        ("Cancelled orders are refunded.", False),
        ("Plan postponed payments first.", False),
        ("Consider the following deprecated calls.", False),
        ("This file is both a roadmap and a historical record.", False),
        ("## What it does today (shipped)", False),
    ],
)
def test_a_plan_that_is_over(opening, is_over):
    assert read(f"# Refunds\n\n{opening}\n\n## Steps\n\n- Add a form\n", "PLAN.md").entries[-1].live is not is_over


@pytest.mark.parametrize(
    "listed",
    [
        '\n  # the core\n  - "src/**"\n\n# and more\n  - lib/*.ts  # all of it',
        ' [\n  "src/**", # the core\n  "lib/*.ts"\n]',
        " >-\n  src/**,\n  lib/*.ts",
        " src/**, lib/*.ts # not the tests",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_paths_of_a_rule_file(listed, line_end):
    text = f"---\npaths:{listed}\ndescription: Core\n---\n- Be brief.\n".replace("\n", line_end)
    assert read(text, ".claude/rules/core.md").globs == ("src/**", "lib/*.ts")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("tabs, single quotes\nWe bill weekly\nout of scope: admin/", 3),
        ("We keep the sessions in\nRedis", 1),
        ("We never call\nStripe from the browser.", 1),
        ("The worker that sends reminders to customers each morning reads\nRedis and nothing else", 1),
    ],
)
def test_plain_lines_are_apart_unless_wrapped(text, count):
    assert len(read(text, "CLAUDE.md").entries) == count


@pytest.mark.parametrize(
    "layout",
    [
        "**Status**: Accepted\n**Supersedes**: N/A\n**Superseded by**: @",
        "Status: Accepted\n\nSuperseded by: @",
        "- Status: Accepted\n- Replaced by: @",
        "Status: Accepted\n\n### Superseded by\n\n@",
        "| Status | Accepted |\n|---|---|\n| Superseded by | @ |",
    ],
)
def test_only_a_successor_that_is_named_retires_an_entry(layout):
    def status(value):
        return decisions(f"# Log\n\n{HEAD}\n\n{layout.replace('@', value)}\n")[0].status

    blanks = ["N/A", "None", "—", "not yet", "_(none)_", "(leave empty)", "ADR-XXX", "[link, if any]", "{id}"]
    assert {value: status(value) for value in blanks} == dict.fromkeys(blanks, "live")
    named = ["D-4", "D-4 (if the bank agrees)", "[Bill monthly](monthly.md)", "the entry of 2026-04-02", "#12"]
    assert {value: status(value) for value in named} == dict.fromkeys(named, "superseded")
