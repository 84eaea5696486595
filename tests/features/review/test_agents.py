"""The agents' programs are stood in for by scripts that print what the real ones do."""

import json
import os
import shlex
import sys

import pytest

from tests.support.reviews import answer, conflict, report, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts")

GOOD = answer(conflict())
STAND_IN = """
import json, os, sys, time
if sys.argv[1] == "mcp":
    sys.exit(print('[{{"name": "memory"}}]'))
json.dump({{"arguments": sys.argv[1:], "folder": os.getcwd(), "prompt": sys.stdin.read()}}, open({seen!r}, "w"))
print("A notice that is not JSON")
print({output!r}, file=sys.{stream}, flush=True)
time.sleep({seconds})
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a stand-in alone on the PATH, and gives a way to read how it was called."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, *objects, stream="stdout", seconds=0):
        seen, output = tmp_path / "seen.json", "\n".join(map(json.dumps, objects))
        script = STAND_IN.format(seen=str(seen), output=output, stream=stream, seconds=seconds)
        (tmp_path / "stand_in.py").write_text(script)
        # A first line of `#!` cannot hold a path with a space.
        launch = shlex.join([sys.executable, str(tmp_path / "stand_in.py")])
        (tmp_path / name).write_text(f'#!/bin/sh\nexec {launch} "$@"\n')
        (tmp_path / name).chmod(0o755)
        return lambda: json.loads(seen.read_text())

    return install


@pytest.mark.parametrize(
    ("name", "output", "model", "tools_off"),
    [
        (
            "claude",
            [{"result": GOOD, "modelUsage": {"small": {"outputTokens": 1}, "large": {"outputTokens": 90}}}],
            "large",
            {"--tools", "", "--strict-mcp-config"},
        ),
        (
            "codex",
            [
                {"type": "item.completed", "item": {"type": "error", "message": "Code Mode is unavailable"}},
                {"type": "item.completed", "item": {"type": "agent_message", "text": GOOD}},
            ],
            "codex",
            {"--sandbox=read-only", "features.shell_tool=false", "mcp_servers.memory.enabled=false"},
        ),
        (
            "gemini",
            [{"response": GOOD, "stats": {"models": {"router": {"roles": {}}, "large": {"roles": {"main": {}}}}}}],
            "large",
            {"--policy=deny.toml", "--extensions=none"},
        ),
    ],
)
def test_an_agent_is_asked_outside_the_project_with_its_tools_off(game, install, name, output, model, tools_off):
    seen = install(name, *output)
    told = report("review", "--with", name)
    assert (told["model"], len(told["findings"])) == (model, 1)
    assert tools_off <= set(seen()["arguments"])
    assert "needs a button press" in seen()["prompt"]
    assert not os.path.lexists(seen()["folder"])
    assert report("review", "--with", name)["answers"] == 0


@pytest.mark.parametrize(
    ("name", "output", "stream"),
    [
        ("claude", {"is_error": True, "result": "Please log in"}, "stdout"),
        ("codex", {"type": "turn.failed", "error": {"message": "Please log in"}}, "stdout"),
        ("gemini", {"error": {"message": "Please log in"}}, "stderr"),
    ],
)
def test_an_agent_s_own_complaint_is_passed_on(game, install, name, output, stream):
    install(name, output, stream=stream)
    assert str(run("review", "--with", name).exception) == f"{name} failed: Please log in."


def test_an_agent_that_stalls_is_ended(game, install):
    install("claude", seconds=600)
    assert "did not answer" in str(run("review", "--with", "claude", "--timeout", "0.1").exception)


def test_a_program_in_the_repository_is_not_the_agent(game, install, monkeypatch, tmp_path):
    install("claude", {"result": GOOD})
    (tmp_path / "claude").rename(game / "claude")
    monkeypatch.setenv("PATH", ".")
    assert "not on the PATH" in str(run("review", "--with", "claude").exception)
