import pytest

from stilltrue.engine.project import Project
from stilltrue.engine.worktrees import worktrees_of
from stilltrue.features.decision.recorder import decide
from stilltrue.features.decision.rivals import rivals
from tests.support.repos import build, git


@pytest.fixture
def pair(tmp_path):
    def make(case):
        (tmp_path / "shop").mkdir()
        build(tmp_path / "shop", f"{case}\n=== commit 2026-01-05\n")
        git(tmp_path / "shop", "worktree", "add", "-b", "fix", "../fix")
        return tmp_path / "shop", tmp_path / "fix"

    return make


def test_each_worktree_hears_of_the_others_rival_decision(pair):
    log = "## D-1: Ship weekly\n\n## D-2: Use {} as the database\n"
    shop, fix = pair("--- DECISIONS.md\n## D-1: Ship weekly")
    (shop / "DECISIONS.md").write_text(log.format("MySQL"))
    (fix / "DECISIONS.md").write_text(log.format("PostgreSQL"))
    snapshot = Project(fix).snapshot()
    assert [each.message for each in rivals(snapshot, worktrees_of(snapshot))] == [
        "Another worktree has decided otherwise about the database: "
        "“Use MySQL as the database” (D-2, ../shop/DECISIONS.md:3)."
    ]
    assert worktrees_of(Project(fix, trusted=False).snapshot()) == []


@pytest.mark.parametrize(
    ("case", "ids"),
    [
        ("--- DECISIONS.md\n## D-1: Ship weekly", ["D-2", "D-3", "D-4"]),
        ("--- DECISIONS.md\n1. Ship weekly.", ["2", "3", "4"]),
        ("--- docs/adr/0001-ship.md\n# ADR-1: Ship weekly", ["ADR-2", "ADR-3", "ADR-4"]),
        ("--- README.md\nA shop.", ["D-001", "D-002", "D-003"]),
    ],
)
def test_no_id_is_given_twice_and_a_rival_is_named(pair, case, ids):
    shop, fix = pair(case)
    first = decide(Project(shop), "Use MySQL as the database")
    second = decide(Project(fix), "Use PostgreSQL as the database")
    git(fix, "add", ".")
    git(fix, "commit", "-m", "Decide")
    third = decide(Project(shop), "Bill monthly")
    assert [each.entry.id.text for each in (first, second, third)] == ids
    assert [each.summary.count("Another worktree") for each in (first, second, third)] == [0, 1, 0]
