import pytest

from stilltrue.repo.tree import Tree
from stilltrue.store.records import Records
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.memo import Memo
from tests.support.repos import build, git


def records(root):
    return Records("seen", Tree(root, None, {}, Memo()).document_or_absent)


def change(root, add="", remove=""):
    edits = records(root).edits([{"k": key} for key in add], [{"k": key} for key in remove])
    write(root, by_file(edits))
    return (root / ".stilltrue/seen.jsonl").read_text()


def test_records_are_sorted_and_unique_under_a_format_line(tmp_path):
    change(tmp_path, add="db")
    assert change(tmp_path, add="cab", remove="d") == '{"format": 1}\n{"k": "a"}\n{"k": "b"}\n{"k": "c"}\n'


def test_lines_that_are_not_records_are_kept(tmp_path):
    build(tmp_path, '--- .stilltrue/seen.jsonl\n{"format": 1}\n# ours\n{"k": "a"}\n=======\n{"k": "b", "more": 1}')
    assert change(tmp_path, add="c", remove="a") == (
        '{"format": 1}\n# ours\n=======\n{"k": "b", "more": 1}\n{"k": "c"}\n'
    )


def test_a_newer_format_is_read_but_not_changed(tmp_path):
    build(tmp_path, '--- .stilltrue/seen.jsonl\n{"format": 2}\n{"k": "a"}\n')
    assert records(tmp_path).all == [{"k": "a"}]
    with pytest.raises(StilltrueError, match="newer"):
        change(tmp_path, add="b")


def test_two_branches_that_add_neighbours_merge(tmp_path):
    change(tmp_path, add="a")
    build(tmp_path, "=== commit 2026-01-01\n")
    git(tmp_path, "branch", "other")
    for branch, key in [("other", "b"), ("main", "c")]:
        git(tmp_path, "checkout", branch)
        change(tmp_path, add=key)
        git(tmp_path, "commit", "-am", key)
    git(tmp_path, "merge", "other")
    assert sorted(record["k"] for record in records(tmp_path).all) == ["a", "b", "c"]
