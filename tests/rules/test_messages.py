"""A message leads with the matter, and reads right from either side of a pair."""

import pytest

from stilltrue.engine.check import check
from stilltrue.lsp.findings import without_backticks
from stilltrue.text.edits import by_file
from tests.support.checking import snapshot_of, warnings_in

SCOPE = "=== commit 2026-03-02\n--- CLAUDE.md\n- Don't touch `vault/`.\n--- vault/a.py\na = 1\nb = 2\n"
TOUCHED = f"{SCOPE}=== uncommitted\n--- vault/a.py\na = 1\nb = 3\n"


@pytest.mark.parametrize(
    ("case", "own", "other"),
    [
        (
            "--- CLAUDE.md\n- Links expire after 30 days.\n--- DECISIONS.md\n## D-7: Links expire after 24 hours\n",
            "Links expire after: 30 days here, 24 hours in D-7.",
            "Links expire after: 24 hours here, 30 days in CLAUDE.md.",
        ),
        (
            "--- CLAUDE.md\n- Use lodash.\n- Never use lodash.\n",
            "Conflict: “Use lodash” here, “Never use lodash” further down.",
            "Conflict: “Never use lodash” here, “Use lodash” further up.",
        ),
        (
            "--- DECISIONS.md\n## D-1: Bill monthly\n\n## D-2: Bill by use\n\nSupersedes D-1.\n",
            "Still reads as live, but D-2 supersedes it with “Bill by use”.",
            "This supersedes D-1, which still reads as live: “Bill monthly”.",
        ),
    ],
)
def test_each_side_of_a_pair_speaks_from_where_it_stands(tmp_path, case, own, other):
    [finding] = warnings_in(snapshot_of(tmp_path, case))
    assert (finding.message, finding.related[0].mirrored) == (own, other)
    assert finding.in_full.endswith(f"See {finding.related[0].at}.")


def test_a_diagnostic_has_no_backticks():
    assert without_backticks("`a` was “use `b`”.") == "'a' was “use b”."


def fixed(snapshot, title):
    fix = next(fix for each in warnings_in(snapshot) for fix in each.fixes() if fix.title.startswith(title))
    return {change.after.path: change.after.text for change in by_file(fix.edits)}


def test_a_mark_in_a_bullet_log_names_the_entry_that_won(tmp_path):
    snapshot = snapshot_of(tmp_path, "--- DECISIONS.md\n- Use SQLite as the database.\n- Use MySQL as the database.\n")
    after = fixed(snapshot, "Keep “MySQL”")
    assert "(superseded by “Use MySQL as the database”)" in after["DECISIONS.md"]
    assert warnings_in(snapshot.with_unsaved(after)) == []


def test_an_ignored_scope_warning_stays_so_after_an_edit_above(tmp_path):
    snapshot = snapshot_of(tmp_path, TOUCHED)
    text = fixed(snapshot, "Ignore scope-drift")["vault/a.py"]
    assert warnings_in(snapshot.with_unsaved({"vault/a.py": f"import os\n\n{text}"})) == []


def test_undoing_a_change_clears_its_scope_warning_before_it_is_saved(tmp_path):
    snapshot = snapshot_of(tmp_path, TOUCHED)
    assert check(snapshot.with_unsaved(fixed(snapshot, "Undo all changes"))).findings == []


@pytest.mark.parametrize(
    ("rule", "code", "line"),
    [
        ("- Use single quotes.\n- Always use semicolons.", "formatMoney(1);", "import { formatPrice } from './money';"),
        ("", "formatMoney(1, 'GBP')", "import { formatPrice } from './money'\n"),
    ],
)
def test_an_added_import_is_in_the_style_of_the_notes_or_else_of_its_file(tmp_path, rule, code, line):
    case = f"""=== commit 2026-03-02
--- CHECKPOINT.md
Status as of turn 3:

- Names: formatPrice (src/money.ts)
{rule}
--- src/money.ts
export const formatPrice = (pence: number) => pence;
=== uncommitted
--- src/total.ts
{code}
"""
    assert fixed(snapshot_of(tmp_path, case), "Use formatPrice")["src/total.ts"].startswith(line)
