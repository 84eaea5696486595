import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.features.meter.session import Session
from stilltrue.text.tokens import count_tokens
from stilltrue.transcripts.events import Action, Outcome, Prompt, ToolUse
from stilltrue.transcripts.gauge import Gauge
from stilltrue.transcripts.transcript import Transcript
from tests.support.transcripts import ALL, COUNTING, Claude, Codex, Copilot, Cursor, Gemini, figures, follow


def events_of(chat, kind):
    return [event for event in Transcript(chat.path).events() if isinstance(event, kind)]


def worked(chat):
    chat.prompt("Fix the total").read("a.py").edit("a.py", "x = 1", "x = 2").run("pytest").reply("Fixed.", 30_000)
    return chat


@pytest.mark.parametrize("agent", COUNTING)
def test_each_half_line_gives_the_right_reading(agent, home, root):
    chat = agent(home, root)
    worked(chat).turn("More", 90_000).compact().turn("Last", 21_000)
    lines = chat.path.read_bytes().splitlines(keepends=True)
    chat.path.write_bytes(b"")
    session, seen = follow(chat), []
    for line in lines:
        for half in (line[: len(line) // 2], line[len(line) // 2 :]):
            with chat.path.open("ab") as file:
                file.write(half)
            session.update()
            assert figures(session) == figures(follow(chat))
            seen += [figures(session)] if figures(session) not in seen else []
    # On the way there are counts before a tool call, and before the reply's own tokens are added.
    passing = (20_000, 29_950, 89_950, 20_950)
    assert [each for each in seen if each[0] not in passing] == [
        *[(None, 0, 0), (None, 1, 0), (30_000, 1, 0), (30_000, 2, 0), (90_000, 2, 0)],
        *[(None, 2, 1), (None, 3, 1), (21_000, 3, 1)],
    ]


@pytest.mark.parametrize("agent", ALL)
def test_tools_become_the_same_events(agent, home, root):
    chat = worked(agent(home, root))
    uses = [(use.action, Path(use.target).name, use.old, use.new) for use in events_of(chat, ToolUse)]
    assert uses == [
        (Action.READ, "a.py", "", ""),
        (Action.EDIT, "a.py", "x = 1", "x = 2"),
        (Action.RUN, "pytest", "", ""),
    ]
    assert [prompt.text for prompt in events_of(chat, Prompt)] == ["Fix the total"]
    assert follow(chat).source == agent.__name__.lower()


@pytest.mark.parametrize("agent", [Claude, Codex, Gemini])
def test_failures_are_told_apart(agent, home, root):
    chat = agent(home, root).prompt("Go").edit("a.py", "a", "b", failed=True).run("make", failed=True).run("make")
    assert [use.outcome for use in events_of(chat, ToolUse)] == [Outcome.FAILED, Outcome.FAILED, Outcome.OK]


def test_claude_ignores_subagents_and_api_errors(chat):
    chat.turn(used=50_000).reply("From a subagent", 3_000, isSidechain=True).prompt("Look", isSidechain=True)
    chat.add({"type": "assistant", "isApiErrorMessage": True, "message": {"model": "<synthetic>", "usage": {}}})
    assert figures(follow(chat)) == (50_000, 1, 0)


def test_claude_takes_the_last_message_of_several_iterations(chat):
    steps = [{"type": "message", "input_tokens": n} for n in (40_000, 41_000)] + [
        {"type": "advisor", "input_tokens": 5}
    ]
    chat.prompt("Go").add({"type": "assistant", "message": {"usage": {"input_tokens": 81_005, "iterations": steps}}})
    assert follow(chat).gauge.used == 41_000


def test_claude_counts_only_what_a_person_sent(chat):
    chat.prompt("Caveat", isMeta=True).prompt("Finished", origin={"kind": "task-notification"})
    chat.prompt("<command-name>/model</command-name>").prompt("<local-command-stdout>Set</local-command-stdout>")
    chat.prompt([{"type": "text", "text": "[Request interrupted by user]"}])
    chat.prompt([{"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}, {"type": "text", "text": "Why?"}])
    chat.prompt([{"type": "image"}])
    assert [prompt.text for prompt in events_of(chat, Prompt)] == ["Why?", ""]


def test_claude_timeouts_and_denials(chat):
    chat.run("make", toolUseResult={"timedOutAfterMs": 1000}).run("rm x", failed=True, toolDenialKind="rule")
    assert [use.outcome for use in events_of(chat, ToolUse)] == [Outcome.TIMED_OUT, Outcome.DENIED]


def test_codex_counts_a_prompt_in_either_form_once(home, root):
    chat = Codex(home, root).event("user_message", message="Go").prompt("Go").event("user_message", message="Go")
    assert follow(chat).gauge.turns == 2


def test_gemini_compaction_with_a_summary_of_unknown_form(home, root):
    chat = Gemini(home, root).turn(used=600_000).compact(summary="So far we fixed the total.")
    assert figures(follow(chat)) == (None, 1, 1)


def test_gemini_prompt_that_only_looks_like_a_summary(home, root):
    chat = Gemini(home, root).turn().turn("<summary> renders badly", 25_000)
    assert figures(follow(chat)) == (25_000, 2, 0)


def test_gemini_cancelled_prompt_is_no_compaction(home, root):
    chat = Gemini(home, root).turn(used=25_000).prompt("Oops")
    assert follow(chat.add({"$patch": {"removeIds": chat.ids[-1:]}})).gauge.compactions == 0


def test_a_rewind_restores_the_earlier_reading(home, root):
    gemini = Gemini(home, root).turn(used=25_000).turn(used=80_000)
    assert figures(follow(gemini.add({"$rewindTo": gemini.ids[-2]}))) == (25_000, 1, 0)
    copilot = Copilot(home, root).turn(used=25_000).turn(used=80_000).compact()
    assert figures(follow(copilot.prompt("Another way", i=1))) == (25_000, 2, 0)
    codex = Codex(home, root).turn(used=25_000).turn(used=80_000)
    assert figures(follow(codex.event("thread_rolled_back", num_turns=1))) == (25_000, 1, 0)


def test_copilot_follows_the_selected_model(home, root):
    chat = Copilot(home, root).turn()
    assert follow(chat).gauge.stated_window == 128_000
    chat.add({"kind": 1, "k": ["inputState", "inputText"], "v": "typing"})
    chat.add({"kind": 1, "k": ["inputState", "selectedModel", "metadata", "maxInputTokens"], "v": 184_000})
    assert follow(chat).gauge.stated_window == 200_000
    chat.add({"kind": 1, "k": ["inputState", "selectedModel"], "v": {"identifier": "other"}})
    assert follow(chat).gauge.stated_window is None


def test_copilot_document_without_counts_is_estimated(tmp_path):
    request = {"message": {"text": "Explain this"}, "response": [{"value": "It adds. " * 100}], "result": {}}
    (tmp_path / "old.json").write_text(json.dumps({"version": 3, "requests": [request]}, indent=2))
    session = Session(tmp_path / "old.json", tmp_path)
    assert (session.source, session.gauge.estimated, session.gauge.turns) == ("copilot", True, 1)
    assert 300 <= session.gauge.used <= 310


def test_cursor_is_an_estimate(home, root):
    gauge = follow(Cursor(home, root).prompt("Fix the total").reply("It is fixed.")).gauge
    assert (gauge.used, gauge.estimated) == (count_tokens("Fix the total") + count_tokens("It is fixed."), True)


@pytest.mark.parametrize(
    "text",
    [
        "User: one\nAssistant: two\n```\nUser: in code\n```\nUser: three\n",
        "## You\none\n## ChatGPT\ntwo\nYou should rest\n**You said:**\nthree",
        "Welcome\n> one\n⏺ two\n> three\n",
        '{"messages": [{"role": "user", "content": "one"}, {"role": "user", "content": [{"text": "three"}]}]}',
        '[{"chat_messages": [{"sender": "human", "text": "one"}, {"sender": "human", "text": "three"}]}]',
        '{"role": "user", "content": "one"}\n{"author": {"role": "user"}, "content": {"parts": ["three"]}}\n',
    ],
)
def test_an_exported_chat_is_estimated(text, tmp_path):
    (tmp_path / "chat").write_text(text, encoding="utf-8")
    session = Session(tmp_path / "chat", tmp_path)
    assert (session.source, session.gauge.estimated, session.gauge.turns) == ("export", True, 2)
    assert [event.text for event in Transcript(session.path).events() if isinstance(event, Prompt)] == ["one", "three"]


ODD = st.sampled_from([None, True, -1, 1e400, "", "x", [], [None], [{}], {}, {"type": []}, 10**30])


def _places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from _places(inner)


@pytest.mark.parametrize("agent", ALL)
def test_no_odd_field_breaks_a_reader(agent, home, root):
    chat = worked(agent(home, root))
    text = (chat.compact() if agent in COUNTING else chat).path.read_text()
    kind = Transcript(chat.path).kind

    @given(st.data())
    def check(data):
        records = [json.loads(line) for line in text.splitlines()]
        for holder, key in data.draw(st.lists(st.sampled_from(list(_places(records))[1:]), min_size=8, max_size=20)):
            holder[key] = data.draw(ODD) if holder is not records else holder[key]
        reader, gauge = kind(), Gauge()
        for event in (event for record in records for event in reader.read(record)):
            gauge.see(event)
        assert gauge.used is None or gauge.used > 0

    check()


def test_a_pasted_chat_that_quotes_a_transcript_is_still_a_chat(chat, tmp_path):
    (tmp_path / "chat.md").write_text(f"User: what is this?\n{chat.turn(used=150_000).path.read_text()}")
    assert Session(tmp_path / "chat.md", tmp_path).gauge.used < 1000
