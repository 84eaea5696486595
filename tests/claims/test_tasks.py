"""One line of a plan, and what it says of the work."""

import pytest

from stilltrue.claims.readers.tasks import Errand, Unmerged
from stilltrue.claims.readers.work import WorkState
from stilltrue.engine.project import Project


def claims(root, line, kind):
    return Project(root).snapshot(unsaved={"PLAN.md": f"# Plan\n\n{line}\n"}).ledger.claims(kind)


@pytest.mark.parametrize(
    ("task", "files"),
    [
        ("Create `a/b.py`, `a/c.py` and `a/d.py`", ("a/b.py", "a/c.py", "a/d.py")),
        ("Create: `a/b.py`", ("a/b.py",)),
        ("Create the React component `a/B.tsx` in the app", ("a/B.tsx",)),
        ("Create a copy of `a/b.py`", ()),
        ("Add `a/b.py` to the index", ()),
        ("Add validation (`a/b.py`)", ()),
        ("Write tests for `a/b.py`", ()),
    ],
)
def test_a_task_creates_the_object_of_its_verb(tmp_path, task, files):
    assert [each.files for each in claims(tmp_path, f"- [ ] {task}", Errand)] == [files]


@pytest.mark.parametrize(
    ("task", "numbers"),
    [
        ("Merge #12 and #13", [12, 13]),
        ("Review and merge PR #12", [12]),
        ("Wait for PR 12", [12]),
        ("Finish the docs for PR #12", []),
        ("Review feedback on PR #12", []),
    ],
)
def test_a_task_merges_the_object_of_its_verb(tmp_path, task, numbers):
    assert [number for each in claims(tmp_path, f"- [ ] {task}", Errand) for number in each.pull_requests] == numbers


@pytest.mark.parametrize(
    ("line", "numbers"),
    [
        ("PR #33 (export) is in review.", [33]),
        ("Merge request 33 is open.", [33]),
        ("Wait while PR #33 is merged.", []),
    ],
)
def test_a_pull_request_that_is_said_to_be_waiting(tmp_path, line, numbers):
    assert [each.number for each in claims(tmp_path, line, Unmerged)] == numbers


@pytest.mark.parametrize(
    ("line", "states"),
    [
        ("Phase 2 has been fully implemented.", [True]),
        ("Completed Phase 2.", [True]),
        ("Current phase: Phase 2", [False]),
        ("Phase 2 isn't complete.", []),
        ("Complete Phase 2.", []),
        ("Our goal is this: Phase 2 complete.", []),
    ],
)
def test_whether_a_phase_is_done(tmp_path, line, states):
    assert [each.done for each in claims(tmp_path, line, WorkState) if each.label] == states
