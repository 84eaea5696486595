from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.support.repos import build


def test_an_empty_git_folder_above_the_project_is_no_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    root = tmp_path / "shop"
    root.mkdir()
    build(root, "--- CLAUDE.md\n- Use lodash.\n--- AGENTS.md\n- Never use lodash.\n")
    report = check(Project.open(root).snapshot())
    assert ([each.rule for each in report.findings], report.failures) == (["contradiction"], {})
