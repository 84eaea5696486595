"""Notes whose place or age decides whether they are read."""

import os
import re

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.privacy import shared_view
from stilltrue.engine.project import Project
from tests.support.checking import snapshot_of, warnings_in
from tests.support.lsp import editing, until
from tests.support.repos import build, git, stilltrue

PROJECT = """\
=== commit 2026-03-01
--- CLAUDE.md
- Use PostgreSQL as the database.
--- src/hours.py
HOURS = 8
=== commit 2026-03-02 Move (#4)
--- src/hours.py -> src/time/hours.py
"""
MEMORY = "- Zebra hours are in `src/hours.py`.\n- Use MySQL as the database.\n"


def remember(home, root, text=MEMORY, name="MEMORY.md"):
    page = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(root.resolve())) / "memory" / name
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text)
    return page


def test_an_agents_memory_is_checked_and_neither_shared_nor_changed(tmp_path, home):
    page = remember(home, tmp_path)
    remember(home, tmp_path, "PR #4 is still open.\n", "work.md")
    remember(home, tmp_path / "other", "- Use SQLite as the database.\n")
    snapshot = snapshot_of(tmp_path, PROJECT)
    assert sorted(each.rule for each in warnings_in(snapshot)) == ["contradiction", "stale-path", "stale-task"]
    assert not check(snapshot).gaps
    edits = [edit for finding in warnings_in(snapshot) for fix in finding.fixes() for edit in fix.edits]
    assert edits
    assert not [edit for edit in edits if "memory" in f"{edit.document.path} {edit.text}".lower()]
    assert [note.path for note in shared_view(snapshot).notes] == ["CLAUDE.md"]
    assert stilltrue(tmp_path, "check", "--fix").returncode == 1
    assert page.read_text() == MEMORY
    assert stilltrue(tmp_path, "check", "--write-baseline").returncode == 0
    stored = "".join(file.read_text() for file in (tmp_path / ".stilltrue").iterdir() if file.is_file())
    assert "digest" in stored
    assert not re.search("(?i)memory|mysql|zebra", stored)


def test_worktrees_share_a_memory_and_the_settings_can_leave_it_out(tmp_path, home):
    build(tmp_path / "main", PROJECT)
    remember(home, tmp_path / "main")
    git(tmp_path / "main", "worktree", "add", "../side")
    assert len(Project(tmp_path / "side").snapshot().notes) == 2
    snapshot = snapshot_of(tmp_path / "side", '--- stilltrue.toml\n[notes]\nexclude = ["**/projects/*/memory/"]\n')
    assert [each.reason for each in snapshot.skipped] == ["excluded in stilltrue.toml"]


async def test_the_editor_follows_a_memory_and_an_ignored_import(tmp_path, home):
    case = (
        "=== commit 2026-03-01\n--- .gitignore\nmine/\n--- CLAUDE.md\n- Use PostgreSQL as the database.\n\n@mine/a.md\n"
    )
    rival = "- Use MySQL as the database.\n"
    async with editing(tmp_path, f"{case}--- mine/a.md\n{rival}") as editor:
        await editor.warned("mine/a.md", "contradiction")
        (tmp_path / "mine/a.md").write_text("Hello.\n")
        editor.changed_on_disk("mine/a.md")
        await editor.warned("CLAUDE.md")
        page = remember(home, tmp_path, rival)
        editor.changed_on_disk(page)
        await editor.warned("CLAUDE.md", "contradiction")
        await until(lambda: editor.diagnostics(page))


def test_a_plan_is_left_out_once_the_work_has_moved_on(tmp_path, monkeypatch):
    monkeypatch.setattr("stilltrue.engine.note_files.WORKED_ON_WITHIN", 2)
    swept = "".join(f"--- docs/plans/swept-{number}.md\nText.\n" for number in range(7))
    build(
        tmp_path,
        "=== commit 2026-03-01\n--- .gitignore\n.claude/\n--- docs/plans/old.md\n--- docs/plans/again.md\n"
        f"=== commit 2026-03-02\n--- docs/plans/new.md\n--- docs/plans/2026-01-05-a.md\n=== commit 2026-03-03\n{swept}"
        "=== uncommitted\n--- docs/plans/again.md\nMore.\n--- .claude/plans/a.md\n--- .claude/plans/b.md\n",
    )
    os.utime(tmp_path / ".claude/plans/a.md", (0, 0))
    os.utime(tmp_path / ".claude/plans/b.md", (2**31 - 1, 2**31 - 1))
    snapshot = Project(tmp_path).snapshot()
    assert [note.path for note in snapshot.notes] == [".claude/plans/b.md", "docs/plans/again.md", "docs/plans/new.md"]
    assert len(snapshot.skipped) == 10


@pytest.mark.parametrize(
    "target", ["../secret.md", "link.md", "nested/a.md", "CLAUDE.md", "a\0b.md", "x" * 300 + ".md"]
)
def test_an_import_stays_inside_the_project(tmp_path, target):
    (tmp_path / "secret.md").write_text("Secret.\n")
    root = tmp_path / "project"
    build(root / "nested", "=== commit 2026-03-01\n--- a.md\nText.\n")
    (root / "link.md").symlink_to(tmp_path / "secret.md")
    snapshot = snapshot_of(root, f"--- CLAUDE.md\n@{target}\n")
    assert [note.path for note in snapshot.notes] == ["CLAUDE.md"]
