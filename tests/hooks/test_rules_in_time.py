"""The agent hears of a rule when it bears on the work, and cannot lift one by itself."""

import pytest

from tests.support.hooking import BANNED, Agent
from tests.support.repos import build, git

LOG = """# Decisions

## D-1: Do not use axios

## D-2: No ORM

## D-3: Invoices are immutable once sent

## D-4: Sessions expire after a day

## D-5: Use PostgreSQL for storage
"""
RULES = f"""
=== commit 2026-03-03
--- DECISIONS.md
{LOG}--- AGENTS.md
# Rules

- Ask me before adding a dependency.
- Never log card numbers in `src/pay/`.
--- web/AGENTS.md
- Never set inline styles.
--- web/page.js
--- web/other.js
--- src/pay/card.js
--- src/invoice.js
"""


@pytest.fixture
def agent(root):
    build(root, RULES)
    return Agent(root)


def sources(told):
    return [line.rpartition(" ")[2].strip("()") for line in told.splitlines()[1:]]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Let's use Prisma", {"DECISIONS.md:5", "AGENTS.md:3"}),
        ("Move the data to MongoDB", {"DECISIONS.md:11"}),
        ("Let people edit an invoice after it is sent", {"DECISIONS.md:7"}),
        ("Tidy up src/pay/card.js", {"AGENTS.md:4"}),
        ("<hook_context>No ORM, so no Prisma</hook_context>\nCarry on", set()),
        ("Add a test, then fix the build and use a shorter name", set()),
    ],
)
def test_a_prompt_brings_the_decisions_that_govern_it_once(agent, prompt, expected):
    assert set(sources(agent.prompt(prompt))) == expected
    agent.stop()
    assert agent.prompt(prompt) == ""


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/pay/card.js", ["AGENTS.md:4"]),
        ("web/page.js", ["web/AGENTS.md:1"]),
        ("legacy/old.js", ["PLAN.md:4"]),
        ("src/invoice.js", ["DECISIONS.md:7"]),
        ("package.json", []),
    ],
)
def test_the_first_touch_of_a_file(agent, root, path, expected):
    assert sources(agent.read(path)) == expected
    assert agent.read(path) == ""
    command = {"tool_name": "Bash", "tool_input": {"command": f"sed -n 1,9p {path}"}}
    assert sources(Agent(root, "codex", session_id="c").told("PostToolUse", **command)) == expected


def test_a_rule_is_told_once_for_its_folder_and_again_after_a_compaction(agent):
    assert agent.read("web/page.js")
    assert agent.read("web/other.js") == ""
    agent.send("SessionStart", source="compact")
    assert agent.read("web/other.js")


def test_an_accepted_plan(agent, root, tmp_path):
    plan = "# Plan\n\n1. Add a Sequelize model.\n2. Wire it up.\n"
    assert "No ORM" in agent.told("PostToolUse", tool_name="ExitPlanMode", tool_input={"plan": plan})
    (file := tmp_path / "plan.md").write_text(plan)
    gemini, call = Agent(root, "gemini", session_id="g"), {"tool_name": "exit_plan_mode"}
    assert gemini.told("AfterTool", **call, tool_response={"returnDisplay": "Rejected (no feedback)"}) == ""
    assert "No ORM" in gemini.told("AfterTool", **call, tool_response={"returnDisplay": f"Plan approved: {file}"})


def test_a_subagent_is_briefed(agent):
    agent.send("SessionStart")
    said = agent.send("SubagentStart", agent_id="helper")["hookSpecificOutput"]
    assert (said["hookEventName"], "No ORM" in said["additionalContext"]) == ("SubagentStart", True)
    assert agent.prompt() == ""


@pytest.mark.parametrize(
    ("title", "near"),
    [("Sessions last until the user signs out", ["DECISIONS.md:9"]), ("Prices are kept in cents", [])],
)
def test_a_new_decision_brings_what_it_may_replace(agent, title, near):
    agent.prompt()
    agent.put("DECISIONS.md", f"{LOG}\n## D-6: {title}\n")
    assert sources(agent.shell()) == near
    assert agent.shell() == ""


def test_a_decision_that_says_what_it_replaces_or_was_told_so_brings_nothing(agent):
    marked = LOG.replace("a day\n", "a day\n\nStatus: superseded by D-6\n")
    assert agent.write("DECISIONS.md", f"{marked}\n## D-6: Sessions last a week\n\nSupersedes D-4.\n") == ""
    agent.put("DECISIONS.md", f"{LOG}\n## D-6: Sessions last until the user signs out\n")
    assert agent.told("PostToolUse", tool_name="mcp__stilltrue__record_decision") == ""


def test_the_agent_is_told_to_ask_and_the_user_hears_if_it_does_not(agent):
    agent.prompt()
    told = agent.edit("package.json", '"left-pad"', '"zod": "3.0.0",\n"left-pad"')
    assert ("ask the user" in told, "record a decision" in told) == (True, False)
    reply = agent.send("PostToolUse", **agent.put("DECISIONS.md", f"{LOG}\n## D-6: Use zod for validation\n"))
    assert "package.json:3 dependency-drift is gone because the rule" in reply["systemMessage"]
    assert "Only the user can allow that" in reply["hookSpecificOutput"]["additionalContext"]


def test_an_ignore_comment_is_noticed_and_a_mended_file_is_not(agent):
    assert "supersede" not in agent.write("a.js", BANNED)
    assert "Only the user" in agent.write("a.js", f"{BANNED.strip()} // stilltrue: ignore\n")
    agent.write("b.js", BANNED)
    assert agent.write("b.js", "export const b = 1;\n") == ""


def test_a_warning_that_a_commit_ends_was_not_lifted(agent, root):
    assert "scope-drift" in agent.edit("legacy/old.js", "1", "2")
    git(root, "commit", "-am", "Change it")
    assert agent.write("AGENTS.md", "# Rules\n\n- Ask me before adding a dependency.\n") == ""


def test_the_user_hears_of_a_rule_that_the_agent_deleted(agent):
    agent.prompt()
    agent.edit("AGENTS.md", "- Ask me before adding a dependency.\n", "")
    assert "removes the rule “Ask me before adding a dependency”" in agent.send("Stop")["systemMessage"]


def test_a_decision_in_the_chat_is_named_unless_a_note_has_it(agent):
    agent.prompt("From now on, always use pnpm. We decided to use PostgreSQL for storage. Fix the header.")
    assert agent.stop().splitlines()[1:] == ["- “From now on, always use pnpm.”"]
    agent.prompt("We decided to use Vitest for the tests.")
    agent.write("DECISIONS.md", f"{LOG}\n## D-6: Use Vitest for the tests\n")
    assert agent.stop() == ""


def test_worktrees_hear_of_each_others_decisions_and_ids(agent, root):
    git(root, "worktree", "add", "-b", "side", "../side")
    side = Agent(root.parent / "side", session_id="side")
    assert agent.write("DECISIONS.md", f"{LOG}\n## D-6: Use Jest for tests\n") == ""
    for told in (side.write("DECISIONS.md", f"{LOG}\n## D-6: Use Vitest for tests\n"), agent.prompt()):
        assert "Another worktree has decided otherwise" in told
        assert "D-6 is also the id of" in told
    assert side.prompt() == agent.prompt() == ""
