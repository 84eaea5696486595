"""The agent hears of the notes that its work makes false."""

import pytest

from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.project import Project
from stilltrue.features.advice.confirming import confirmation
from stilltrue.features.review.reviews import on_disk
from stilltrue.text.errors import StilltrueError
from tests.support.hooking import BANNED, Agent
from tests.support.repos import build, git

UPLOADER = """
=== commit 2026-03-03
--- CLAUDE.md
# Uploader

- `MAX_RETRIES` is 3.
- Limits are set in `up/limits.py`.
- `send_file` sleeps with a random jitter between attempts.
- An upload is `queued`, `sent` or `failed`.
- The queue is read by `next_job`, which is covered by the nightly tests.

```
up/
  limits.py   # constants
  send.py     # the transfer
  queue.py    # the jobs
```
--- up/limits.py
MAX_RETRIES = 3
STATES = [
    "queued",
    "sent",
    "failed",
]
--- up/send.py
import time


def send_file(file):
    for attempt in range(9):
        time.sleep(attempt + jitter())
        file.put()
--- up/queue.py
def next_job(jobs):
    # The oldest goes first.
    return jobs.pop()
"""


@pytest.fixture
def agent(root):
    build(root, UPLOADER)
    agent = Agent(root)
    agent.prompt()
    return agent


@pytest.mark.parametrize("has_started", [True, False])
def test_a_constant_that_a_note_gives(agent, root, has_started):
    agent = agent if has_started else Agent(root, session_id="late")
    told = agent.edit("up/limits.py", "= 3", "= 8")
    assert all(part in told for part in ("CLAUDE.md:3 stale-value", "Change to 8", "up/limits.py:1"))
    assert agent.edit("up/limits.py", "STATES", "\nSTATES") == ""


@pytest.mark.parametrize("commits", [True, False])
@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_a_file_that_a_shell_command_moved(agent, root, commits, event):
    git(root, "mv", "up/limits.py", "up/bounds.py")
    if commits:
        git(root, "commit", "-m", "Rename")
    said = agent.send(event, tool_name="Bash", tool_input={"command": "make"})["hookSpecificOutput"]
    assert said["hookEventName"] == event
    assert all(part in said["additionalContext"] for part in ("CLAUDE.md:4 stale-path", "up/bounds.py"))


def test_a_deleted_file_that_is_not_text(agent, root):
    (root / "up/logo.png").write_bytes(b"\x89PNG\0\0\xff")
    build(root, "=== commit 2026-03-04\n--- AGENTS.md\n- The logo is `up/logo.png`.\n")
    git(root, "add", "up")
    git(root, "commit", "--allow-empty", "-m", "Logo")
    agent.prompt()
    (root / "up/logo.png").unlink()
    assert "AGENTS.md:1 stale-path" in agent.shell()


def test_what_the_user_or_a_checkout_made_false_is_not_the_agents(agent, root):
    git(root, "switch", "-c", "other")
    git(root, "rm", "up/limits.py")
    git(root, "commit", "-m", "Drop")
    git(root, "switch", "main")
    agent.put("up/queue.py", "")
    agent.prompt()
    assert agent.write("up/README.txt", "Hello\n") == ""
    git(root, "switch", "other")
    assert agent.shell() == agent.stop() == ""


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        ("up/send.py", "attempt + jitter()", "2**attempt", "CLAUDE.md:5 “`send_file` sleeps"),
        ("up/limits.py", '"sent",', '"sent",\n    "paused",', "CLAUDE.md:6 “An upload is"),
        ("up/retry.py", "", "def again(): ...\n", "lacks the new up/retry.py"),
        ("up/queue.py", "The oldest goes first.", "In the order of arrival.", ""),
        ("up/send.py", "file.put()", "file.put()\n        log(file)", ""),
    ],
)
def test_the_turns_end_names_the_entries_that_describe_what_changed(agent, path, old, new, named):
    assert (agent.edit(path, old, new) if old else agent.write(path, new)) == ""
    told = agent.stop()
    assert (named in told and told.count("\n") == 1) if named else told == ""
    assert agent.stop(stop_hook_active=True) == agent.prompt() == agent.stop() == ""


def test_an_entry_that_the_agent_has_corrected_is_not_named(agent):
    agent.edit("up/send.py", "attempt + jitter()", "2**attempt")
    agent.edit("CLAUDE.md", "with a random jitter", "longer and longer, with no jitter,")
    assert agent.stop() == ""


def test_code_that_was_never_committed_counts_from_the_turns_start(agent):
    agent.put("up/mail.py", "def send_mail(text):\n    smtp.deliver(text)\n")
    agent.put("AGENTS.md", "- `send_mail` hands the text to the SMTP relay.\n")
    agent.prompt()
    agent.edit("up/mail.py", "smtp.deliver", "queue.append")
    assert "AGENTS.md:1" in agent.stop()


def test_only_the_warnings_that_still_stand_are_named_again_and_only_once(agent):
    agent.write("a.js", BANNED)
    agent.write("b.js", BANNED)
    agent.write("a.js", "")
    told = agent.stop()
    assert ("b.js:1 dependency-drift" in told, "a.js" in told, "axios" in told) == (True, False, False)
    agent.write("b.js", f"{BANNED}\n// more\n")
    assert agent.stop() == ""


def test_a_subagents_work_is_part_of_the_turn(agent):
    agent.write("a.js", BANNED, agent_id="helper")
    assert "Do not use axios" in agent.stop()


@pytest.mark.parametrize(("name", "event", "verb"), [("codex", "Stop", "block"), ("gemini", "AfterAgent", "deny")])
def test_other_agents_are_sent_back_only_if_the_settings_ask(agent, root, name, event, verb):
    agent = Agent(root, name)
    agent.write("a.js", BANNED)
    assert list(agent.send(event)) == ["systemMessage"]
    assert "a.js:1" in agent.prompt()
    agent.put("stilltrue.toml", "[hooks]\nblock = true\n")
    agent.write("b.js", BANNED)
    reply = agent.send(event)
    assert (reply["decision"], "b.js:1" in reply["reason"]) == (verb, True)
    agent.write("c.js", BANNED)
    assert "decision" not in agent.send(event, stop_hook_active=True)


def test_a_confirmation_is_a_verdict_that_lapses_with_its_code(agent, root):
    project = Project(root)

    def confirm(code):
        on_disk(project)(lambda now: confirmation(now, "CLAUDE.md:7", code, "sage"))

    def state():
        project.refresh()
        snapshot = project.snapshot()
        return CodeVerdicts(snapshot).state(
            next(each for each in snapshot.ledger.live if "next_job" in each.title.text)
        )

    confirm("up/queue.py:3")
    assert state() == "verified"
    agent.edit("up/queue.py", "return jobs", "jobs.sort()\n    return jobs")
    assert "it was verified on up/queue.py:3, which has changed" in agent.stop()
    assert state() == "due"
    confirm("up/queue.py:3")
    assert state() == "verified"
    assert (root / ".stilltrue/code.jsonl").read_text().count("sage") == 1
    for code in ("CLAUDE.md:7", "../elsewhere.py:1", "up/queue.py:99", "up/queue.py:x"):
        with pytest.raises(StilltrueError):
            confirm(code)
