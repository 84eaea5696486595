import json

import pytest

from stilltrue.text.tokens import count_tokens
from tests.support.commands import in_process
from tests.support.repos import build, stilltrue
from tests.support.transcripts import Codex


def as_json(root, *args):
    done = in_process(root, *args, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_budget_as_json(chat, root):
    chat.turn().compact().turn().compact().turn(used=21_700)
    expected = {
        "schema": 1,
        "source": "claude",
        "session": "s1",
        "as_of": "2026-03-02T09:00:10Z",
        "used": 21_700,
        "window": 200_000,
        "window_is_guess": True,
        "zone": "red",
        "reason": "2 compactions",
        "turns": 3,
        "compactions": 2,
    }
    found = as_json(root, "budget")
    assert {key: found[key] for key in expected} == expected
    assert [(signal["kind"], signal["turn"]) for signal in found["signals"]] == [("compaction-chain", 2)]


def test_budget_draws_the_meter_and_what_fills_the_window(chat, root):
    chat.prompt("Go").read("a\x1b[2J.py", "x" * 40_000).run("make", output="y" * 8000).reply("Done.", 108_000)
    lines = stilltrue(root, "budget").stdout.splitlines()
    assert lines[0].startswith("▰▰▰▱▱ 54% · 108k/200k")
    assert lines[1] == "Amber: 54% of a guessed window. Create a checkpoint."
    assert [line.split(None, 1) for line in lines[-4:-2]] == [["10,002", "files"], ["2,001", "tool output"]]


def test_with_no_session_it_shows_what_the_notes_and_the_plan_cost(root):
    notes, plan = "# Rules\n\nUse tabs.\n", "# Plan\n\n- [ ] Add the basket page\n"
    build(root, f"--- CLAUDE.md\n{notes}--- PLAN.md\n{plan}")
    found = as_json(root, "budget")
    assert (found["source"], found["used"], found["percent"], found["zone"]) == (None, None, None, "unknown")
    first = in_process(root, "budget").stdout.splitlines()[0]
    assert first == f"No session · notes: ~{count_tokens(notes) + count_tokens(plan)} tokens"


def test_a_session_by_its_id_or_its_file(home, root, tmp_path):
    name = "abc1d2e3-4f5a-7b30-9a70-26177fe75898"
    Codex(home, root, name).turn(used=30_000)
    assert name in in_process(root, "budget").stdout
    assert name in in_process(root, "budget", "--session", "nope").stderr
    other = Codex(home, tmp_path / "elsewhere", "def456").turn(used=40_000)
    assert as_json(root, "budget", "--session", "abc")["used"] == 30_000
    found = as_json(root, "budget", "--transcript", str(other.path), "--window", "50000")
    assert (found["session"], found["zone"], found["window_is_guess"]) == ("def456", "red", False)


@pytest.mark.parametrize(
    "args",
    [
        ("budget", "--session", "nope"),
        ("budget", "--transcript", "missing.jsonl"),
        ("budget", "--transcript", "."),
        ("budget", "--plan", "missing.md"),
        ("budget", "--plan", "."),
        ("replay", "httpx"),
    ],
)
def test_what_cannot_be_found_is_one_line(args, root):
    done = in_process(root, *args)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_replay_finds_where_a_term_came_in(chat, root):
    chat.turn("Use requests; the myhttpxlib notes are old", 90_000).compact().prompt("Add retries")
    chat.run("pytest", failed=True, output="Timeout").reply("HTTPX has retries, with token=abc123 set.", 30_000)
    chat.turn().edit("src/api.py", "import requests", "import httpx")
    found = as_json(root, "replay", "httpx")
    said = "HTTPX has retries, with token=[secret] set."
    assert found["first"] == {"turn": 2, "by": "agent", "what": "said", "text": said}
    assert [step["what"] for step in found["before"][-3:]] == [
        "compacted the context",
        "said",
        "ran pytest, which failed",
    ]
    assert (found["first_acted_on"]["what"], found["mentioned_in"]) == ("edited src/api.py", [2, 3])
    assert stilltrue(root, "replay", "httpx").stdout.startswith(
        "httpx first came in at turn 2, from the agent (30k tokens in use, after 1 compaction)."
    )


def test_replay_tells_the_user_a_file_and_a_tool_apart(chat, root):
    chat.prompt("Try redis").read("README.md", "We like celery").run("pip list", output="kombu 5.3")
    assert [as_json(root, "replay", term)["first"]["by"] for term in ("redis", "celery", "kombu")] == [
        "user",
        "file",
        "tool",
    ]
    assert "does not appear" in in_process(root, "replay", "c++").stdout


def test_replay_without_a_term_is_the_timeline(chat, root):
    chat.turn("One", 50_000).turn("Two \x1b[31m", 150_000).compact().reply("On we go", 30_000)
    assert in_process(root, "replay").stdout.splitlines()[-3:] == [
        "    1     50k ▰▰▰▱▱▱▱▱▱▱  One",
        "    2    150k ▰▰▰▰▰▰▰▰▱▱  Two [31m",
        "    2     30k ▰▰▱▱▱▱▱▱▱▱  compacted",
    ]
    assert [point["used"] for point in as_json(root, "replay")["timeline"]] == [50_000, 150_000, 30_000]


def test_budget_for_a_plan(root):
    code = "total = price * quantity\n" * 100
    plan = "# Plan\n\n## Files to touch\n\n- `api/a.py`\n- `web/b.py`\n"
    build(root, f"--- PLAN.md\n{plan}--- api/a.py\n{code}--- web/b.py\n{code}")
    found = as_json(root, "budget", "--plan", "PLAN.md")
    assert (found["total"], found["advice"]) == (count_tokens(plan) + 2 * count_tokens(code), "one_session")
    text = in_process(root, "budget", "--plan", "PLAN.md", "--window", "2000").stdout
    assert text.startswith("▰▰▰▰▱ 61% · 1.2k/2k\n")
    assert sorted(line.split()[-1] for line in text.splitlines()[-2:]) == ["api/a.py", "web/b.py"]
