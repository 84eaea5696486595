import json

import pytest

from stilltrue.features.meter.glance import recorded_window
from tests.support.hooking import BANNED, Agent
from tests.support.repos import stilltrue
from tests.support.transcripts import Claude, Gemini


def gone(_reply):
    raise EOFError


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "compact"])
def test_a_start_brings_the_brief(agent, source):
    assert "Do not use axios" in agent.told("SessionStart", source=source)
    assert agent.send("UserPromptSubmit", prompt="Go") == ""


def test_the_brief_comes_again_every_30_turns(agent):
    agent.send("SessionStart")
    briefed = []
    for turn in range(1, 62):
        agent.send("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
        briefed += [turn] * bool(agent.send("UserPromptSubmit", prompt="Go on"))
    assert briefed == [30, 60]


def test_one_event_through_two_settings_files_counts_once(agent):
    assert agent.send("SessionStart", source="startup")
    assert not agent.send("SessionStart", source="startup")
    replies = [agent.send("UserPromptSubmit", prompt="Go", prompt_id=f"p{n // 2}") for n in range(60)]
    assert [n for n, reply in enumerate(replies) if reply] == [58]
    assert agent.send("PreCompact", trigger="auto")
    assert not agent.send("PreCompact", trigger="auto")


def test_only_claude_code_takes_a_compaction_brief(agent, root):
    assert agent.send("PreCompact", trigger="auto").startswith("When you summarise")
    assert Agent(root, "codex", session_id="c").send("PreCompact", trigger="auto") == ""
    assert Agent(root, "gemini", session_id="g").send("PreCompress", trigger="auto") == ""


def test_gemini_is_briefed_at_the_prompt_after_a_compaction(root, home):
    chat = Gemini(home, root).turn()
    agent = Agent(root, "gemini", session_id="g", transcript_path=str(chat.path))
    agent.send("SessionStart")
    assert agent.send("BeforeAgent", prompt="One") == ""
    chat.compact().turn()
    reply = agent.send("BeforeAgent", prompt="Two")["hookSpecificOutput"]
    assert reply["hookEventName"] == "BeforeAgent"
    assert "Do not use axios" in reply["additionalContext"]
    assert agent.send("BeforeAgent", prompt="Three") == ""


def test_what_a_hook_had_no_time_for_comes_with_the_next(agent):
    for event, fields in (("SessionStart", {}), ("PostToolUse", agent.put("a.js", BANNED))):
        with pytest.raises(EOFError):
            agent.send(event, deliver=gone, **fields)
    later = Agent(agent.root).told("UserPromptSubmit", prompt="Go")
    assert "Stilltrue's brief" in later
    assert "a.js:1 dependency-drift" in later


def test_the_red_zone_is_told_to_the_user_at_once_and_to_the_agent_next(root, home):
    chat = Claude(home, root).turn(used=150_000)
    agent = Agent(root, session_id="s1", transcript_path=str(chat.path))
    assert agent.send("Stop", prompt_id="1", context_window={"context_window_size": 1_000_000}) == ""
    assert recorded_window(root, "s1") == 1_000_000
    chat.turn(used=710_000)
    reply = agent.send("Stop", prompt_id="2")
    assert list(reply) == ["systemMessage"]
    assert "red zone (71%" in reply["systemMessage"]
    assert "handoff" in agent.told("UserPromptSubmit", prompt="Go")
    assert agent.send("Stop", prompt_id="3") == ""
    chat.turn(used=810_000)
    assert agent.send("Stop", prompt_id="4")


def test_copilots_log_of_events_shows_the_red_zone(root, tmp_path):
    events = [("session.start", {"sessionId": "c"}), ("user.message", {"content": "Read it all"})]
    events += [("tool.execution_start", {"toolCallId": "1", "toolName": "bash", "arguments": {"command": "cat a"}})]
    events += [("tool.execution_complete", {"toolCallId": "1", "result": {"content": "word " * 110_000}})]
    log = tmp_path / "events.jsonl"
    log.write_text("".join(f"{json.dumps({'type': kind, 'data': data})}\n" for kind, data in events))
    agent = Agent(root, "copilot", session_id="c", timestamp="1", transcript_path=str(log))
    assert "red zone" in agent.send("Stop")["systemMessage"]


def test_a_project_without_notes_hears_nothing(tmp_path):
    agent = Agent(tmp_path)
    assert not any([agent.send("SessionStart"), agent.send("PreCompact"), agent.write("a.js", BANNED)])


def test_the_home_folder_is_no_project(home):
    (home / "DECISIONS.md").write_text("## D-1: Do not use axios\n")
    assert Agent(home).send("SessionStart") == ""


def test_a_mistake_in_the_settings_is_told_to_the_user_once(agent):
    agent.put("stilltrue.toml", "[hook]\n")
    assert "`hook` is not a setting" in agent.send("SessionStart")["systemMessage"]
    assert agent.send("UserPromptSubmit", prompt="Go") == ""
    agent.put("stilltrue.toml", "")
    assert "Do not use axios" in agent.told("UserPromptSubmit", prompt="Go")


def test_the_status_line(root, home):
    chat = Claude(home, root).turn(used=300_000)
    payload = {
        "session_id": "s1",
        "transcript_path": str(chat.path),
        "context_window": {"context_window_size": 400_000},
    }
    line = stilltrue(root, "statusline", stdin=json.dumps(payload)).stdout
    assert line.startswith("\x1b[31m▰▰▰▰▱ 75% · 300k/400k")
    assert "time for a handoff" in line
    done = stilltrue(root, "statusline", stdin="[")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
