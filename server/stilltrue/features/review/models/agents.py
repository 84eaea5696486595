"""A coding agent's own command line, in an empty folder, with its tools, hooks and MCP servers off."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stilltrue.engine.verdicts import capped_line
from stilltrue.features.review.models import ModelError, Reply, failure, in_background, wait_for
from stilltrue.repo.git import child_environment


class Agent:
    name: str

    def __init__(self, model: str | None, seconds: float) -> None:
        program = _program(self.name)
        if program is None:
            raise ModelError(f"`{self.name}` is not on the PATH. Install it, or use --prompt with any chat.")
        self._program, self._seconds = program, seconds
        self._model_option = [f"--model={model}"] if model else []

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        with tempfile.TemporaryDirectory(prefix="stilltrue-review-", ignore_cleanup_errors=True) as folder:
            return self._ask(_Runner(self._program, Path(folder), cancelled, self._seconds), prompt)

    def _ask(self, runner: "_Runner", prompt: str) -> Reply:
        raise NotImplementedError

    def _failure(self, said: object) -> ModelError:
        message = f"{self.name} failed: {capped_line(str(said)).rstrip('.') or 'it gave no answer'}."
        return failure(message, message)


class Claude(Agent):
    name = "claude"

    def _ask(self, runner: "_Runner", prompt: str) -> Reply:
        runner.put("settings.json", json.dumps({"disableAllHooks": True}))
        options = ["--print", "--output-format=json", "--no-session-persistence", "--settings=settings.json"]
        tools_off = ["--tools", "", "--strict-mcp-config", "--disable-slash-commands"]
        output, errors = runner.run([*options, *tools_off, *self._model_option], prompt)
        result = next((each for each in _objects(output) if "result" in each), {})
        if result.get("is_error") or not isinstance(result.get("result"), str):
            raise self._failure(result.get("result") or _last_line(errors))
        used = result.get("modelUsage") or {}
        return Reply(result["result"], max(used, key=lambda name: used[name].get("outputTokens", 0), default=None))


class Codex(Agent):
    name = "codex"
    # Codex has no one switch for its tools. Unlike `--disable`, `-c` accepts a feature that a release lacks.
    _FEATURES = (
        *("shell_tool", "unified_exec", "code_mode", "code_mode_only", "code_mode_host", "view_image", "sleep_tool"),
        *("apps", "plugins", "hooks", "goals", "tool_suggest", "multi_agent", "multi_agent_v2"),
        *("image_generation", "browser_use", "computer_use"),
    )

    def _ask(self, runner: "_Runner", prompt: str) -> Reply:
        settings = [
            *(f"features.{feature}=false" for feature in self._FEATURES),
            *("agents.enabled=false", "web_search=disabled", "approval_policy=never"),
        ]
        settings += [f"mcp_servers.{name}.enabled=false" for name in self._mcp_servers(runner, settings)]
        options = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
        output, errors = runner.run([*options, *_configured(settings), *self._model_option, "-"], prompt)
        events = list(_objects(output))
        items = [event["item"] for event in events if event.get("type") == "item.completed"]
        messages = [item["text"] for item in items if item.get("type") == "agent_message"]
        failed = next((event["error"] for event in events if event.get("type") == "turn.failed"), None)
        if failed or not messages:
            raise self._failure(failed.get("message") if failed else _last_line(errors))
        return Reply(messages[-1])

    def _mcp_servers(self, runner: "_Runner", settings: list[str]) -> list[str]:
        output, errors = runner.run(["mcp", "list", "--json", *_configured(settings)])
        try:
            return [server["name"] for server in json.loads(output)]
        except (ValueError, LookupError, TypeError):
            raise self._failure(f"cannot list its MCP servers to turn them off ({_last_line(errors)})") from None


class Gemini(Agent):
    name = "gemini"

    def _ask(self, runner: "_Runner", prompt: str) -> Reply:
        off = {"enabled": False}
        runner.put(".gemini/settings.json", json.dumps({"tools": {"core": []}, "hooksConfig": off, "skills": off}))
        runner.put("deny.toml", '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n')
        tools_off = ["--policy=deny.toml", "--extensions=none", "--allowed-mcp-server-names=none"]
        options = ["--output-format=json", "--approval-mode=default", *tools_off, *self._model_option]
        # Only a trusted folder's settings are read, and this folder holds nothing but ours.
        output, errors = runner.run(options, prompt, GEMINI_CLI_TRUST_WORKSPACE="true")
        result = next(_objects(f"{output}\n{errors}"), {})
        if result.get("error") or not isinstance(result.get("response"), str):
            raise self._failure(result.get("error", {}).get("message") or _last_line(errors))
        used = result.get("stats", {}).get("models", {})
        return Reply(result["response"], next((name for name in used if "main" in used[name].get("roles", ())), None))


AGENTS: dict[str, type[Agent]] = {agent.name: agent for agent in (Claude, Codex, Gemini)}


def installed() -> list[str]:
    return [name for name in AGENTS if _program(name)]


def _program(name: str) -> str | None:
    found = shutil.which(name)
    # A relative path was found in the current folder, which is the repository.
    return found if found and Path(found).is_absolute() else None


class _Runner:
    def __init__(self, program: str, folder: Path, cancelled: threading.Event, seconds: float) -> None:
        self._program, self._folder, self._cancelled, self._seconds = program, folder, cancelled, seconds

    def put(self, name: str, text: str) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        (self._folder / name).write_text(text, encoding="utf-8")

    def run(self, arguments: list[str], stdin: str = "", **variables: str) -> tuple[str, str]:
        try:
            process = subprocess.Popen(
                [self._program, *arguments],
                cwd=self._folder,
                env=child_environment() | variables | {"PWD": str(self._folder)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise ModelError(f"Cannot start {self._program}: {error.strerror}.") from None
        try:
            return wait_for(in_background(lambda: process.communicate(stdin)), self._cancelled, self._seconds)
        except BaseException:
            _end_with_children(process)
            raise


def _end_with_children(process: "subprocess.Popen[str]") -> None:
    """The program on the PATH is often a launcher, and its child holds the connection."""
    with suppress(OSError):
        if sys.platform == "win32":
            # A bare name would be looked for in the current folder, which is the repository.
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _configured(settings: list[str]) -> list[str]:
    return [argument for setting in settings for argument in ("-c", setting)]


def _objects(output: str) -> Iterator[dict[str, Any]]:
    """The JSON objects that start a line, alone or in a list, among whatever else the program prints."""
    for start in re.finditer(r"^[\[{]", output, re.M):
        with suppress(ValueError, RecursionError):
            value = json.JSONDecoder().raw_decode(output, start.start())[0]
            yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict))


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
