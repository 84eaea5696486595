"""`stilltrue hook` as an agent runs it."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stilltrue.hooks import AGENTS, channel
from stilltrue.hooks.main import MOST_BYTES
from stilltrue.hooks.worker import dismiss_workers
from stilltrue.store.cache import Cache
from tests.support.hooking import BANNED

HOOK = [sys.executable, "-m", "stilltrue", "hook"]
UNHURRIED = [
    *(sys.executable, "-c"),
    "from stilltrue.hooks import main; main.TIME_LIMIT_SECONDS = 120; main.run_hook(['claude'])",
]
START = '{"hook_event_name": "SessionStart", "session_id": "s"}'
EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop", "SubagentStart"]
KEYS = [
    *("cwd", "session_id", "transcript_path", "tool_input", "toolArgs", "tool_response", "context_window", "prompt"),
    *("workspace_roots", "conversation_id", "file_path", "content", "old_string", "edits", "command", "source"),
]
TEXTS = st.sampled_from(["", ".", "a.js", "\0", "\ud800", "x" * 5000, "*** Begin Patch\n@@\n*** Move to: ", "src"])
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=6,
)


def until(is_so):
    deadline = time.monotonic() + 60
    while not (value := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def answer_to(root, payload):
    return subprocess.check_output(UNHURRIED, cwd=root, input=payload, text=True)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["claude"], b""),
        (["claude"], b"\xff\xfe\x00 garbage"),
        (["codex"], b"[" * 100_000),
        (["gemini"], b'"text"'),
        (["cursor"], b'{"hook_event_name": "afterFileEdit"}'),
        (["copilot", "--no-such-flag", "extra"], b"{}"),
        (["no-such-agent"], START.encode()),
        ([], START.encode()),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_it_exits_0_without_a_word(root, arguments, stdin):
    done = subprocess.run([*HOOK, *arguments], cwd=root, input=stdin, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not channel.published()


def test_a_huge_payload_is_read_to_its_end_and_passed_over(root):
    payload = json.dumps({"hook_event_name": "SessionStart", "more": [0] * (MOST_BYTES // 2)})
    assert answer_to(root, payload) == ""
    assert not channel.published()


def test_it_does_not_wait_for_input_that_never_ends(root):
    with subprocess.Popen([*HOOK, "claude"], cwd=root, stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0


def test_with_nothing_to_do_it_imports_little(root):
    command = [sys.executable, "-X", "importtime", *HOOK[1:], "claude"]
    loaded = subprocess.run(command, cwd=root, input="{}", capture_output=True, text=True, check=True).stderr
    assert "hooks.payloads" in loaded
    assert not any(name in loaded for name in ("click", "dataclasses", "stilltrue.engine"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(AGENTS),
    event=st.sampled_from(EVENTS),
    tool=st.sampled_from(["Write", "Edit", "Bash", "apply_patch", "Read", "ExitPlanMode"]),
    arguments=st.dictionaries(st.sampled_from(["file_path", "content", "command", "plan"]), TEXTS),
    fields=st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3),
)
def test_odd_fields_get_an_answer(agent, name, event, tool, arguments, fields):
    agent.put("stilltrue.toml", "[hooks]\ndeny = true\n")
    replies = []
    agent.send(event, replies.append, name, **{"tool_name": tool, "tool_input": arguments} | fields)
    assert len(replies) == 1


def test_hooks_share_one_worker_which_sees_changes_and_can_be_dismissed(root, agent):
    with ThreadPoolExecutor(3) as hooks:
        assert "Stilltrue's brief" in "".join(hooks.map(answer_to, [root] * 3, [START] * 3))
    address, folder = channel.published(), Path(channel.folder())
    assert folder.is_relative_to(Cache(root).folder.parent)
    if sys.platform != "win32":  # which has a named pipe
        assert list(folder.glob("*.socket")) == [folder / address]
        assert folder.stat().st_mode & 0o077 == 0

    agent.put("DECISIONS.md", "## D-1: Do not use lodash\n")
    edit = agent.put("a.js", f'{BANNED}import _ from "lodash";\n') | {"hook_event_name": "PostToolUse"}
    told = answer_to(root, json.dumps(edit))
    assert "a.js:2" in told
    assert "axios" not in told
    assert channel.published() == address

    dismiss_workers()
    until(lambda: not (channel.published() or list(folder.glob("*.socket"))))


def test_without_a_cache_folder_the_hook_answers_by_itself(root):
    caches = Path(channel.folder()).parents[1]
    caches.parent.mkdir(parents=True, exist_ok=True)
    caches.write_text("")
    assert "Do not use axios" in answer_to(root, START)


def test_a_worker_that_died_is_replaced(root):
    Path(channel.folder()).mkdir(parents=True)
    Path(channel.address_file()).write_text("gone.socket")
    assert "Do not use axios" in answer_to(root, START)
    assert channel.published() != "gone.socket"
