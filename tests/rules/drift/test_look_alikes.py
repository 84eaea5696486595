from stilltrue.engine.project import Project
from stilltrue.rules.drift.look_alikes import look_alikes
from tests.support.repos import build, git

NAMED = """
=== commit 2026-03-01
--- CLAUDE.md
- Names: formatCurrency
"""


def test_only_files_that_changed_after_the_name_was_written_are_searched(tmp_path):
    build(tmp_path, "=== commit 2026-01-01\n--- old.ts\nformat_currency();\n")
    git(tmp_path, "branch", "side")
    build(tmp_path, NAMED)
    project = Project(tmp_path)
    assert look_alikes(project.snapshot()) == set()

    git(tmp_path, "switch", "side")
    build(tmp_path, "=== commit 2026-02-01\n--- merged.ts\ncurrencyFormat();\n")
    git(tmp_path, "switch", "main")
    git(tmp_path, "merge", "side", day="2026-04-01")
    build(tmp_path, "=== uncommitted\n--- new.ts\nFormatCurrency();\n")
    project.refresh()
    found = look_alikes(project.snapshot({"typed.ts": "fmtCurrency();\n"}))
    assert found == {"currencyFormat", "FormatCurrency", "fmtCurrency"}
