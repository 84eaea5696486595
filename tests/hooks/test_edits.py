import json
import sys
import time

import pytest

from tests.support.hooking import BANNED, NOTES, Agent
from tests.support.repos import build, git


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def test_a_finding_is_told_once_a_session_with_its_decision_and_fix(agent, root):
    told = agent.write("src/api.js", BANNED)
    assert all(part in told for part in ("src/api.js:1", "Do not use axios", "Remove it", "DECISIONS.md:3"))
    assert agent.write("src/api.js", f"// moved down\n{BANNED}") == ""
    assert agent.write("src/api.js", BANNED, agent_id="helper")
    assert Agent(root, session_id="s2").write("src/api.js", BANNED)
    assert git(root, "status", "--porcelain") == "?? src/api.js"


def test_only_the_edited_file_is_told(agent):
    agent.put("src/other.js", BANNED)
    assert agent.write("src/fine.js", "export const a = 1;\n") == ""


def test_a_fault_that_was_there_before_is_not_new(agent, root):
    old = f"{BANNED}export const a = 1;\n"
    build(root, f"=== commit 2026-03-03\n--- src/api.js\n{old}")
    assert agent.edit("src/api.js", "a = 1", "a = 2") == ""
    assert agent.write("src/api.js", f"{old}// more\n", tool_response={"originalFile": old}) == ""
    assert "Also at src/api.js:3" in agent.edit("src/api.js", "// more", 'require("axios");')


def test_without_git_the_written_lines_tell_what_is_new(tmp_path):
    build(tmp_path, NOTES.replace("=== commit 2026-03-02\n", "") + f"--- a.js\n{BANNED}let a;\n--- b.js\nimport 'x';\n")
    agent = Agent(tmp_path)
    assert agent.edit("a.js", "let a", "let b") == ""
    assert "b.js:1" in agent.edit("b.js", "x", "axios")


def test_a_note_that_contradicts_another(agent):
    assert "contradiction" in agent.write("AGENTS.md", "# Rules\n\n- Use axios for HTTP calls.\n")


def test_a_checkpoint_that_does_not_parse(agent):
    assert "invalid-checkpoint" in agent.write(".checkpoints/a.checkpoint.json", "{")


def test_an_edit_that_only_deletes_in_a_path_that_is_out_of_scope(agent):
    assert "scope-drift" in agent.edit("legacy/old.js", "export const old = 1;\n", "")


def test_what_a_shell_command_wrote_or_deleted(agent, root):
    assert agent.shell() == ""
    agent.put("package.json", '{"dependencies": {"axios": "1.0.0"}}')
    (root / "legacy/old.js").unlink()
    told = agent.shell()
    assert "package.json:1 dependency-drift" in told
    assert "`legacy/old.js` was deleted" in told


def test_a_shell_command_is_not_blamed_for_what_was_changed_before_it(agent, root, monkeypatch):
    agent.send("SessionStart")
    agent.put("a.js", BANNED)
    (root / "legacy/old.js").unlink()
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    shell = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    assert agent.told("PostToolUse", **shell, duration_ms=20) == ""
    assert agent.told("PostToolUse", **shell, agent_id="helper") == ""


def test_an_edit_in_another_worktree_is_held_to_the_notes_there(agent, root):
    git(root, "worktree", "add", "-b", "side", ".worktrees/side")
    assert "- a.js:1" in agent.write(".worktrees/side/a.js", BANNED)


def test_a_file_outside_the_project_is_passed_over(agent):
    assert agent.write("../a.js", BANNED) == ""


@pytest.mark.skipif(sys.platform == "win32", reason="paths this long need a setting of the system")
def test_many_long_findings_stay_under_the_cap(agent):
    agent.send("SessionStart")  # all that is written from now on counts, however long it takes
    folder = "/".join(["文" * 80] * 8)
    for number in range(12):
        agent.put(f"{folder}/{number}.js", BANNED)
    assert 9000 < len(agent.shell().encode()) < 10_000


def test_by_default_nothing_is_refused(agent):
    assert agent.refused("Write", file_path="legacy/old.js", content=BANNED) == ""


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("Write", {"file_path": "src/new/api.js", "content": BANNED}, "dependency-drift"),
        ("Edit", {"file_path": "package.json", "old_string": "left-pad", "new_string": "axios"}, "dependency-drift"),
        ("Edit", {"file_path": "legacy/old.js", "old_string": "1", "new_string": "2"}, "scope-drift"),
        ("Delete", {"path": "legacy/old.js"}, "scope-drift"),
        ("apply_patch", {"command": patch("*** Delete File: legacy/old.js")}, "scope-drift"),
        ("apply_patch", {"command": patch("*** Update File: src/money.js", "*** Move to: legacy/m.js")}, "scope-drift"),
        (
            "apply_patch",
            {
                "command": patch(
                    "*** Update File: src/money.js",
                    *("@@", f"+{BANNED.strip()}", " export function formatCurrency(cents) {"),
                    *("@@", "-}", "+} // the end"),
                )
            },
            "dependency-drift",
        ),
        ("Write", {"file_path": "src/api.js", "content": f"// {BANNED}"}, None),
        ("Write", {"file_path": "src/api.js", "content": "function moneyText() {}\n"}, None),
        ("Write", {"file_path": "PLAN.md", "content": "# Plan\n"}, None),
    ],
)
def test_with_deny_set(agent, tool, arguments, rule):
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    reason = agent.refused(tool, **arguments)
    assert rule in reason if rule else reason == ""


def test_deny_lets_the_agent_mend_things(agent):
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    agent.put("legacy/old.js", "export const old = 2;\n")
    agent.put("src/api.js", f"{BANNED}let a;\n")
    assert agent.refused("Edit", file_path="legacy/old.js", old_string="2", new_string="3")
    assert agent.refused("Edit", file_path="legacy/old.js", old_string="2", new_string="1") == ""
    assert agent.refused("Edit", file_path="src/api.js", old_string="let a", new_string="let b") == ""


@pytest.mark.parametrize("registered", ["cursor", "claude"])
def test_cursor(root, registered):
    agent = Agent(root, registered, conversation_id="c1", workspace_roots=[str(root)])
    assert "Do not use axios" in agent.send("sessionStart")["additional_context"]
    assert agent.send("sessionStart", registered="cursor") == ""
    assert agent.send("preCompact", trigger="auto") == agent.send("beforeSubmitPrompt", prompt="Go") == ""
    told = agent.send("postToolUse", **agent.put("a.js", BANNED))["additional_context"]
    assert "a.js:1" in told
    assert "Stilltrue's brief" in told
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    reply = agent.send("preToolUse", tool_name="Write", tool_input={"file_path": "b.js", "content": BANNED})
    assert reply["permission"] == "deny"
    assert "Do not use axios" in reply["agent_message"]


@pytest.mark.parametrize("registered", ["copilot", "claude"])
def test_copilot_in_camel_case(root, registered):
    agent = Agent(root, registered, sessionId="c1", timestamp=1, cwd=str(root))
    assert "Do not use axios" in agent.send(source="new")["additionalContext"]
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    call = {"toolName": "create", "toolArgs": json.dumps({"path": "a.js", "file_text": BANNED})}
    assert agent.send(**call)["permissionDecision"] == "deny"
    agent.put("a.js", BANNED)
    assert "a.js:1" in agent.send(**call, toolResult={"resultType": "success"})["additionalContext"]


def test_copilot_in_the_editor(root):
    agent = Agent(root, "copilot", session_id="c1", timestamp="2026-03-02T10:00:00Z")
    agent.put("a.js", BANNED)
    assert "a.js:1" in agent.told(
        "PostToolUse", tool_name="create_file", tool_input={"filePath": "a.js", "content": ""}
    )


def test_gemini(root):
    agent = Agent(root, "gemini")
    call = {"tool_name": "write_file", "tool_input": {"file_path": "a.js", "content": BANNED}}
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    assert agent.send("BeforeTool", **call)["decision"] == "deny"
    agent.put("a.js", BANNED)
    assert agent.send("AfterTool", **call, tool_response={"error": {"message": "failed"}}) == ""
    assert agent.send("AfterTool", **call)["hookSpecificOutput"]["hookEventName"] == "AfterTool"
