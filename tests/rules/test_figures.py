"""A fix gives today's value as the note spells such values."""

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.support.checking import snapshot_of, warnings_in
from tests.support.repos import build


@pytest.mark.parametrize(
    ("line", "path", "old", "new", "written"),
    [
        ("A session lasts 30 minutes.", "a.ts", "const SESSION_MS = 1_800_000;", "const SESSION_MS = 2_700_000;", "45"),
        ("An upload is at most 10 MB.", "a.py", "MAX_UPLOAD = 10 * 1024 * 1024", "MAX_UPLOAD = 26214400", "25"),
        ("A batch has 1,000 rows.", "a.go", "const BatchRows = 1000", "const BatchRows = 25000", "25,000"),
        ("We make at most 15 API calls a minute.", "a.py", "MAX_API_CALLS = 15", "MAX_API_CALLS = 40", "40"),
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


def test_what_is_kept_follows_edits_to_the_note_and_the_setting(tmp_path):
    case = "=== commit 2026-03-02\n--- CLAUDE.md\nA batch has 250 rows.\n--- a.py\nBATCH_ROWS = 250\n"
    saved = snapshot_of(tmp_path, case)
    edits = [
        ({}, []),
        ({"a.py": "BATCH_ROWS = 400\n"}, ["Change to 400"]),
        ({"a.py": "\nBATCH_ROWS = 500\n"}, ["Change to 500"]),
        ({"a.py": "\nBATCH_ROWS = 500\n", "CLAUDE.md": "A page has 250 words.\n"}, []),
        ({"a.py": "\nBATCH_ROWS = 500\n", "CLAUDE.md": "# Notes\n\nA batch has 250 rows.\n"}, ["Change to 500"]),
        ({}, []),
    ]
    for texts, titles in edits:
        findings = check(saved.with_unsaved(texts), ["stale-value"]).findings
        assert [next(iter(each.fixes())).title for each in findings] == titles


def test_one_figure_is_judged_anew_when_its_block_turns_out_to_be_sample_code(tmp_path):
    note = "--- CLAUDE.md\n```{}\nserve // port 8080\n```\n"
    case = "=== commit 2026-03-02\n{}--- Dockerfile\nEXPOSE 8080\n=== commit 2026-04-02\n--- Dockerfile\nEXPOSE 5173\n"
    build(tmp_path, case.format(note.format("text")))
    project = Project(tmp_path)
    assert [each.rule for each in warnings_in(project.snapshot())] == ["stale-value"]
    build(tmp_path, note.format("javascript"))
    assert warnings_in(project.snapshot()) == []
