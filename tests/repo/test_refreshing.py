"""A long-lived project sees each kind of change on the disk, and a plain edit costs it no run of git."""

import shutil
import time

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.repo.git import Git
from stilltrue.repo.stamps import TICK_NS
from tests.support.repos import build, git

START = """
=== commit 2026-01-01
--- .gitignore
*.log
out/
--- CLAUDE.md
- Never call `eval()`.
- Prices are in `src/a.py`.
--- src/a.py
x = 1
--- src/b.py
y = 1
--- logs/today.log
--- out/built.py
"""


def seen(project):
    time.sleep(1.5 * TICK_NS / 1e9)  # what is newer is never taken for unchanged
    project.refresh()
    snapshot = project.snapshot()
    tree, change = snapshot.tree, snapshot.repo.change
    findings = [(each.rule, str(each.at)) for each in check(snapshot).findings]
    return tree.listing.files, tree.listing.ignored, tree.head, change.paths, change.uncommitted, change.base, findings


def write(path, text="z = eval('1')\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def ignore_by_config(root, home):
    write(home / "unwanted", "new.py\n")
    git(root, "config", "core.excludesFile", str(home / "unwanted"))


STEPS = [
    lambda root, _: write(root / "src/a.py"),
    lambda root, _: write(root / "src/a.py", "x = 1\n"),
    lambda root, _: write(root / "empty/deep/new.py"),
    lambda root, _: write(root / "logs/read.py"),
    lambda root, _: write(root / ".gitignore", "out/\nlogs/\n"),
    lambda root, _: write(root / ".git/info/exclude", "empty/\n"),
    lambda root, _: write(root / "src/new.py"),
    ignore_by_config,
    lambda _, home: write(home / "unwanted", ""),
    lambda root, _: git(root, "update-index", "--assume-unchanged", "src/b.py"),
    lambda root, _: write(root / "src/b.py"),
    lambda root, _: git(root, "checkout", "-b", "topic/one"),
    lambda root, _: git(root, "commit", "-am", "Work"),
    lambda root, _: write(root / ".gitignore", "*.log\nout/\n"),
    lambda root, _: git(root, "branch", "-f", "main", "HEAD"),
    lambda root, _: git(root / "empty", "init"),
    lambda root, _: (root / "src/a.py").unlink(),
    lambda root, _: shutil.move(root / ".git", root / "out/git"),
]


def test_each_change_is_seen(tmp_path, home):
    build(tmp_path, START)
    (tmp_path / "empty/deep").mkdir(parents=True)
    kept = Project(tmp_path)
    seen(kept)
    for number, step in enumerate(STEPS):
        step(tmp_path, home)
        assert seen(kept) == seen(Project(tmp_path)), number


@pytest.mark.parametrize("path", ["src/a.py", "src/untracked.py"])
def test_another_edit_needs_no_git(tmp_path, monkeypatch, path):
    build(tmp_path, START)
    kept = Project(tmp_path)
    for number in range(2):
        write(tmp_path / path, f"x = eval('{number}')\n")
        seen(kept)
    monkeypatch.setattr(Git, "ask", lambda _, *args, **__: pytest.fail(f"git {args}"))
    write(tmp_path / "saving", "\nx = eval('2')\n")
    (tmp_path / "saving").replace(tmp_path / path)
    assert seen(kept)[-1] == [("pattern-drift", f"{path}:2")]
