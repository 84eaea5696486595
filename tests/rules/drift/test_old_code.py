"""Code that has long stood beside the sentence that it breaks."""

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.support.repos import build, git

RULE = "--- CLAUDE.md\n- Never call `eval()`.\n"
BREACH = "--- src/old.py\nvalue = eval(text)\n"
TEN_COMMITS = "".join(f"=== commit 2026-02-{day}\n--- README.md\nDay {day}.\n" for day in range(10, 20))


def levels(root):
    return {each.at.path: each.severity.value for each in check(Project.open(root).snapshot()).findings}


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (RULE + BREACH, "", {}),
        (BREACH, RULE, {"src/old.py": "warning"}),
        (RULE + BREACH, "--- src/new.py\nother = eval(text)\n", {"src/new.py": "warning"}),
        (RULE + BREACH, BREACH + "more = 1\n", {}),
        (RULE + "  <!-- check: {forbid: 'eval()'} -->\n" + BREACH, "", {"src/old.py": "warning"}),
    ],
)
def test_only_an_old_breach_of_an_old_sentence_is_left_to_review(tmp_path, first, last, expected):
    build(tmp_path, f"=== commit 2026-01-01\n{first}{TEN_COMMITS}=== commit 2026-03-01\n--- README.md\nEnd.\n{last}")
    assert levels(tmp_path) == expected


def test_a_long_branch_answers_for_its_first_commit(tmp_path):
    build(tmp_path, f"=== commit 2026-01-01\n{RULE}")
    git(tmp_path, "checkout", "-b", "worker")
    build(tmp_path, f"=== commit 2026-01-02\n{BREACH}{TEN_COMMITS}")
    assert levels(tmp_path) == {"src/old.py": "warning"}


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ("--- CLAUDE.md\n- Everything must run on Python 3.9.\n", "import tomllib\n"),
        ("--- .claude/rules/python.md\n---\npaths: ['**/*.py']\n---\n- Never call `eval()`.\n", "eval(text)\n"),
    ],
)
def test_a_committed_script_is_spared_by_a_rule_that_names_no_place(tmp_path, note, code):
    build(tmp_path, f"=== commit 2026-01-01\n{note}--- scripts/release.py\n{code}--- src/shop.py\n{code}")
    assert levels(tmp_path) == {"src/shop.py": "warning"}


@pytest.mark.parametrize(("before", "level"), [("", "warning"), (BREACH, "hint")])
def test_code_that_never_kept_to_a_sentence_warns_only_while_either_is_new(tmp_path, before, level):
    later = "".join(f"=== commit 2026-04-{day}\n--- README.md\nDay {day}.\n" for day in (10, 11))
    case = f"{TEN_COMMITS}=== commit 2026-03-01\n{RULE}{before}=== commit 2026-03-02\n{BREACH}{later}"
    build(tmp_path, case)
    assert levels(tmp_path) == {"src/old.py": level}
