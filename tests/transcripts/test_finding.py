import json
import os
import sys

import pytest

from stilltrue.transcripts.discovery import Finder
from tests.support.repos import build, git
from tests.support.transcripts import ALL, Claude, Codex, Gemini


def found(root):
    return [(each.id, each.elsewhere) for each in Finder(root).sessions()]


@pytest.mark.parametrize("agent", ALL)
@pytest.mark.parametrize("below", ["", "web/src"])
def test_a_session_in_or_below_the_workspace_is_found(agent, below, home, root):
    (root / below).mkdir(parents=True, exist_ok=True)
    agent(home, root / below).turn()
    assert found(root) == [("s1", False)]


@pytest.mark.parametrize("agent", ALL)
def test_a_neighbour_with_a_like_name_is_not(agent, home, root):
    agent(home, root.with_name("shop-web")).turn()
    assert found(root) == []


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize("agent", ALL)
def test_the_workspace_may_be_opened_through_a_link(agent, home, root):
    root.with_name("link").symlink_to(root)
    agent(home, root).turn()
    assert found(root.with_name("link")) == [("s1", False)]


def test_the_most_recently_active_comes_first(home, root):
    for agent, name, second in ((Claude, "a", 200), (Codex, "b", 300), (Gemini, "c", 100)):
        os.utime(agent(home, root, name).turn().path, (second, second))
    assert [name for name, _ in found(root)] == ["b", "a", "c"]


def test_worktrees_are_told_apart(home, root):
    build(root, "=== commit 2026-01-01\n--- a.txt\n")
    nested = root / ".claude/worktrees/fix"
    git(root, "worktree", "add", str(nested))
    Claude(home, root, "main").turn()
    Claude(home, nested, "fix").turn()
    assert sorted(found(root)) == [("fix", True), ("main", False)]
    assert sorted(found(nested)) == [("fix", False), ("main", True)]


def test_a_nested_repository_is_its_own_workspace(home, root):
    (root / "other/.git/objects").mkdir(parents=True)
    Claude(home, root / "other").turn()
    assert found(root) == []


def test_subagents_are_left_out(home, root):
    Claude(home, root, "agent-1").prompt("Look", isSidechain=True)
    meta = {"type": "session_meta", "payload": {"cwd": str(root), "thread_source": "subagent"}}
    Codex(home, root).path.write_text(json.dumps(meta) + "\n")
    assert found(root) == []


@pytest.mark.parametrize(
    ("agent", "variable", "folder"),
    [(Claude, "CLAUDE_CONFIG_DIR", ".claude"), (Codex, "CODEX_HOME", ".codex"), (Gemini, "GEMINI_CLI_HOME", "")],
)
def test_an_agents_home_can_be_moved(agent, variable, folder, tmp_path, root, monkeypatch):
    agent(tmp_path, root).turn()
    assert found(root) == []
    monkeypatch.setenv(variable, str(tmp_path / folder))
    assert found(root) == [("s1", False)]


@pytest.mark.skipif(sys.platform == "win32", reason="paths this long need a setting of the system")
def test_claude_slugs_that_are_cut_or_hold_wide_characters(home, tmp_path):
    root = tmp_path / "café 🚀" / ("x" * 200)
    root.mkdir(parents=True)
    project = Claude(home, tmp_path)
    project.folder = root
    slug = project.turn().path.parent.name + "-caf-----" + "x" * 200
    project.path.parent.rename(project.path.parent.with_name(f"{slug[:200]}-1a2b3c"))
    assert found(root) == [("s1", False)]
