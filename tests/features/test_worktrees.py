import pytest

from stilltrue.engine.project import Project
from stilltrue.engine.worktrees import worktrees_of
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
