"""A fix gives today's value as the note spells such values."""

import pytest

from stilltrue.engine.check import check
from tests.support.checking import snapshot_of


@pytest.mark.parametrize(
    ("line", "path", "old", "new", "written"),
    [
        ("A session lasts 30 minutes.", "a.ts", "const SESSION_MS = 1_800_000;", "const SESSION_MS = 2_700_000;", "45"),
        ("An upload is at most 10 MB.", "a.py", "MAX_UPLOAD = 10 * 1024 * 1024", "MAX_UPLOAD = 26214400", "25"),
        ("A batch has 1,000 rows.", "a.go", "const BatchRows = 1000", "const BatchRows = 25000", "25,000"),
        ("We sample 20% of traces.", "a.toml", "sample_rate = 0.2", "sample_rate = 0.05", "5"),
        ("The cache is Redis 6.2.", "Dockerfile", "FROM redis:6.2.14", "FROM redis:7.4.1", "7.4"),
        ("Version: 0.4.0", "VERSION", "0.4.0", "0.10.2", "0.10.2"),
    ],
)
def test_the_fix_keeps_the_notes_unit(tmp_path, line, path, old, new, written):
    case = f"=== commit 2026-03-02\n--- CLAUDE.md\n{line}\n--- {path}\n{old}\n=== uncommitted\n--- {path}\n{new}\n"
    (finding,) = check(snapshot_of(tmp_path, case), ["stale-value", "stale-version"]).findings
    (edit,) = next(iter(finding.fixes())).edits
    assert (edit.span, edit.text) == (finding.at.span, written)
