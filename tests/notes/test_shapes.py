"""Each shape of log gives the decisions that a reader would list."""

import pytest

from stilltrue.notes.dates import date_in
from stilltrue.notes.discovery import classify
from stilltrue.notes.ids import file_number
from stilltrue.notes.model import Kind
from tests.support.checking import snapshot_of

SHAPES = {
    "headings with ids": (
        "# Log\n\n## ADR-007: Store pence\n**Status:** Accepted\n**Date:** 2026-01-05\n\n### Context\nFloats.\n\n"
        "## ADR-008: Bill weekly\nStatus: superseded by ADR-009\n",
        [("ADR-007", "Store pence", "2026-01-05", "live"), ("ADR-008", "Bill weekly", None, "superseded")],
    ),
    "dated headings": (
        "# Log\n\n## 2026-04-21: Work offline first\nDecision: no network.\nReason: tunnels.\n\n"
        "## One binary for all (3 May 2026)\nIt is simpler.\n",
        [(None, "Work offline first", "2026-04-21", "live"), (None, "One binary for all", "2026-05-03", "live")],
    ),
    "time stamps over fields": (
        "# Log\n\n## Decision\n\n*\n\n## Rationale\n\n*\n\n[2025-03-02 10:11:12] - Poll hourly\n\n"
        "## Decision\n\nPoll.\n\n"
        "## Supported feeds\n\n- RSS\n- Atom\n\n## Rationale\n\n- Cheap\n\n[2025-03-04 09:00:00] - Keep a week\n",
        [(None, "Poll hourly", "2025-03-02", "live"), (None, "Keep a week", "2025-03-04", "live")],
    ),
    "time stamps under fields": (
        "# Log\n\n## Decision\n\n* [2025-04-01 17:54:50] Poll hourly.\n\n## Rationale\n\n* Cheap.\n\n"
        "## Decision\n\n* [2025-04-02 08:00:00] Keep a week.\n",
        [(None, "Poll hourly.", "2025-04-01", "live"), (None, "Keep a week.", "2025-04-02", "live")],
    ),
    "topics over bullets": (
        "# Log\n\n## Storage\n- **Queue**: Redis\n- ~~**Files**: local disk~~\n",
        [(None, "Queue: Redis", None, "live"), (None, "", None, "superseded")],
    ),
    "a table under a heading": (
        "# Log\n\n## Since the rewrite\n\n| date | decision | why |\n|---|---|---|\n"
        "| 2026-07-15 | **Every task starts as HTTP.** More. | speed |\n",
        [(None, "Every task starts as HTTP.", "2026-07-15", "live")],
    ),
    "a month is no id": (
        "# Log\n\n| date | decision |\n|---|---|\n| Dec 2024 | Sell online |\n| Dec 3, 2024 | Open late |\n",
        [(None, "Sell online", None, "live"), (None, "Open late", "2024-12-03", "live")],
    ),
    "numbered items": (
        "# Log\n\n1. **Scores are never edited.** Add a row.\n2. Seasons are years. (superseded by D3)\n",
        [("1", "Scores are never edited.", None, "live"), ("2", "Seasons are years.", None, "superseded")],
    ),
    "setext, struck and tagged headings": (
        "Log\n===\n\nD-1 Sell by weight\n---\nStatus: proposed\n\n## ~~D-2: Weekly~~\n\n## [DEPRECATED] D-3: Daily\n",
        [
            ("D-1", "Sell by weight", None, "proposed"),
            ("D-2", "", None, "superseded"),
            ("D-3", None, None, "superseded"),
        ],
    ),
    "a table of ids": (
        "# Log\n\n| ID | Decision | Status |\n|---|---|---|\n| D-1 | Use PostgreSQL | Accepted |\n"
        "| D-2 | Use MySQL | Proposed |\n",
        [("D-1", "Use PostgreSQL", None, "live"), ("D-2", "Use MySQL", None, "proposed")],
    ),
    "bullets with bold ids, and one that opens with a name": (
        "# Log\n\n- **D-1:** Use PostgreSQL\n- **D-2** Cap fines\n- R2 holds the covers\n",
        [
            ("D-1", "Use PostgreSQL", None, "live"),
            ("D-2", "Cap fines", None, "live"),
            (None, "R2 holds the covers", None, "live"),
        ],
    ),
    "bullets under dates": (
        "# Log\n\n## 2026-03-02\n- SQLite.\n- Count from 1.\n\n## 2026-04-06\n- Moving to Postgres.\n",
        [
            (None, "SQLite.", "2026-03-02", "live"),
            (None, "Count from 1.", "2026-03-02", "live"),
            (None, "Moving to Postgres.", "2026-04-06", "live"),
        ],
    ),
    "a table of contents over dated sections": (
        "# Log\n\n1. [Getting started](#a)\n2. [A week on](#b)\n\n## 2026-03-02: Getting started\n\n"
        "We use Postgres.\n\n## 2026-04-06: A week on\n\nWe use MongoDB.\n",
        [(None, "Getting started", "2026-03-02", "live"), (None, "A week on", "2026-04-06", "live")],
    ),
    "Spanish": (
        "# Registro\n\n## D-1 — Usar colas\nFecha: 2026-08-04  \nEstado: sustituida por D-2\n",
        [("D-1", "Usar colas", "2026-08-04", "superseded")],
    ),
}


@pytest.mark.parametrize(("text", "expected"), SHAPES.values(), ids=SHAPES)
def test_shape(tmp_path, text, expected):
    entries = [
        each for each in snapshot_of(tmp_path, f"--- DECISIONS.md\n{text}").ledger.entries if each.kind is Kind.DECISION
    ]
    found = [(e.id and e.id.text, e.title.plain, e.date and f"{e.date:%Y-%m-%d}", e.status) for e in entries]
    assert len(found) == len(expected)
    assert found == [
        (*want[:1], got[1] if want[1] is None else want[1], *want[2:])
        for want, got in zip(expected, found, strict=True)
    ]


def test_which_files_are_notes(tmp_path):
    read = [
        ".claude/commands/PLAN.md",
        ".cursor/rules/a.mdc",
        "CLAUDE.md",
        "apps/web/AGENTS.md",
        "docs/adr/0001-a.md",
        "docs/adr/README.md",
        "handoff.md",
        "memory-bank/progress.md",
    ]
    skipped = [
        ".claude/commands/opsx/apply.md",
        ".claude/scratch.md",
        "archive/HANDOFF.md",
        "openspec/AGENTS.md",
        "skills/shipped/SKILL.md",
        "tests/fixtures/a/CLAUDE.md",
        "vendor/x/AGENTS.md",
    ]
    other = ["docs/graph/builder/decisions.md", "docs/agents.md", "docs/memory.md", "README.md"]
    snapshot = snapshot_of(tmp_path, "".join(f"--- {path}\nText.\n" for path in read + skipped + other))
    assert [note.path for note in snapshot.notes] == read
    assert [each.path for each in snapshot.skipped] == skipped
    assert [note.folder for note in snapshot.notes] == ["", "", "", "apps/web/", "", "", "", ""]


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        (".claude/CLAUDE.md", ""),
        ("docs/AGENTS.md", ""),
        (".cursor/rules/api/a.mdc", ""),
        (".github/workflows/AGENTS.md", ".github/workflows/"),
        ("docs/realtime/AGENTS.md", "docs/realtime/"),
        ("apps/web/docs/ops/HANDOFF.md", "apps/web/"),
    ],
)
def test_what_a_note_governs(path, folder):
    assert classify(path).folder == folder


def test_reports_and_plans_that_were_carried_out_are_left_out(tmp_path):
    read = [".planning/phases/04-x/04-03-PLAN.md", "memory-bank/adr/2025-07-02-a.md", "memory-bank/progress.md"]
    rest = [".planning/phases/04-x/04-02-SUMMARY.md", ".planning/phases/04-x/04-02-forms-PLAN.md"]
    rest += [".planning/home-UI-REVIEW.md", "memory-bank/MARKET_ANALYSIS.md"]
    rest += ["memory-bank/journal/setup.md", "memory-bank/tasks/2025_07_02_setup.md"]
    snapshot = snapshot_of(tmp_path, "".join(f"--- {path}\nText.\n" for path in read + rest))
    assert [note.path for note in snapshot.notes] == read


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("0007-a.md", "0007"),
        ("adr7-a.md", "7"),
        ("QX007.md", "007"),
        ("qx-7.md", "7"),
        ("nav2.md", None),
        ("2026-01-02-a.md", None),
    ],
)
def test_the_number_in_a_files_name(name, number):
    assert file_number(name) == number


def test_notes_that_git_ignores_are_read(tmp_path):
    case = "=== commit 2026-01-01\n--- .gitignore\nHANDOFF.md\nmemory-bank/\n--- HANDOFF.md\n--- memory-bank/a.md\n"
    assert [note.path for note in snapshot_of(tmp_path, case).notes] == ["HANDOFF.md", "memory-bank/a.md"]


@pytest.mark.parametrize(
    ("line", "progress"),
    [
        ("- [X] Export", "done"),
        ("- [~] Export", "started"),
        ("- [-] Export", "dropped"),
        ("- ✅ Export", "done"),
        ("6. The editor ← **next**", "open"),
        ("## Phase 2 (complete)", "done"),
        ("- Make sure that it is done", None),
    ],
)
def test_progress(tmp_path, line, progress):
    assert snapshot_of(tmp_path, f"--- HANDOFF.md\n{line}\n").ledger.entries[0].progress == progress


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026/03/04", "2026-03-04"),
        ("4th March 2026", "2026-03-04"),
        ("Mar 4, 2026", "2026-03-04"),
        ("2026年3月4日", "2026-03-04"),
        ("25.03.2026", "2026-03-25"),
        ("03/04/2026", None),
        ("2026-13-01", None),
    ],
)
def test_dates(text, day):
    found = date_in(text)
    assert (found and f"{found:%Y-%m-%d}") == day
