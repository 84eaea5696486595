import os

import pytest

from stilltrue.repo.change import Change
from stilltrue.repo.git import Git
from stilltrue.repo.tree import Tree
from stilltrue.text.errors import StilltrueError
from stilltrue.text.memo import Memo
from tests.support.repos import build, git

START = "=== commit 2026-01-01\n--- a.py\none\ntwo\n--- b.py\nb\n--- .gitignore\nout/\n"


def change(root, since=None, **unsaved):
    buffers = {f"{name}.py": text for name, text in unsaved.items()}
    return Change(Tree(root, Git(root) if (root / ".git").exists() else None, buffers, Memo()), since)


def test_uncommitted_and_unsaved_work(tmp_path):
    build(tmp_path, START + "=== uncommitted\n--- a.py\none\nnew\ntwo\n--- c.py\nc\n--- out/d.py\nd\n")
    assert change(tmp_path, b="b\r\n").paths == ("a.py", "c.py")
    found = change(tmp_path, b="b\nmore\n")
    assert [found.added_lines(path) for path in found.paths] == [{2}, {2}, {1}]


def test_a_branch_owns_its_commits_and_not_what_it_merged(tmp_path):
    build(tmp_path, START)
    for branch in ("other", "mine"):
        git(tmp_path, "checkout", "-b", branch, "main")
        build(tmp_path, f"=== commit 2026-01-02\n--- {branch}.py\n{branch}\n")
    git(tmp_path, "merge", "other", "-m", "Merge")
    assert change(tmp_path).paths == ("mine.py",)
    assert change(tmp_path, since="main").paths == ("mine.py", "other.py")
    git(tmp_path, "checkout", "main")
    assert change(tmp_path).paths == ()


def test_a_moved_file_adds_no_lines(tmp_path):
    build(tmp_path, START + "=== commit 2026-01-02\n--- a.py -> lib/a.py\n")
    found = change(tmp_path, since="HEAD~1")
    assert found.paths == ("a.py", "lib/a.py")
    assert not found.added_lines("lib/a.py")


def test_without_git_only_buffers_change(tmp_path):
    build(tmp_path, "--- a.py\none\n--- b.py\n")
    assert change(tmp_path, a="one\ntwo\n").added_lines("a.py") == {2}
    assert change(tmp_path).paths == ()
    with pytest.raises(StilltrueError):
        _ = change(tmp_path, since="main").paths


def test_a_file_that_is_saved_again_unchanged_is_no_change(tmp_path):
    build(tmp_path, START)
    os.utime(tmp_path / "a.py", (0, 0))
    assert change(tmp_path).paths == ()


def test_a_binary_file_that_was_only_touched_is_no_change(tmp_path):
    build(tmp_path, "=== commit 2026-03-02\n--- touched.png\n\0a\n--- edited.png\n\0a\n--- staged.png\n\0a\n")
    build(tmp_path, "--- edited.png\n\0b\n--- staged.png\n\0b\n")
    git(tmp_path, "add", "staged.png")
    os.utime(tmp_path / "touched.png", (0, 0))
    assert change(tmp_path).paths == ("edited.png", "staged.png")
