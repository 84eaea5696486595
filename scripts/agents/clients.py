"""How to set up and drive each real client. Every key is made up, and every file is in a throw-away home folder."""

import json
import os
import re
import subprocess
from itertools import takewhile
from pathlib import Path

from mock_model import Json, MockModel, Step

PACKAGES = ("@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0")
PLUGIN = Path(__file__).parents[2] / "integrations" / "claude-code"
TIME_LIMIT_SECONDS = 240


class Client:
    agent: str
    full: int  # a count of tokens at which it compacts
    red: int  # one in the red zone at which it does not, or 0

    def __init__(self, modules: Path, url: str) -> None:
        self.modules, self.url = modules, url

    def set_up(self) -> None:
        """The user's own settings, from before `connect`."""

    def after_connect(self) -> None:
        """What `connect` leaves to the user."""

    def write(self, path: str, text: str) -> Step:
        raise NotImplementedError

    def shell(self, command: str) -> Step:
        raise NotImplementedError

    def tool(self, name: str, arguments: Json) -> Step:
        raise NotImplementedError

    def read(self, path: str) -> Step:
        return self.shell(f"cat {path}")

    def delegate(self, task: str) -> list[Step]:
        """Nothing if its hooks do not tell of subagents."""
        return []

    def command(self, prompt: str, *, resume: bool) -> list[str | Path]:
        raise NotImplementedError

    def ask(self, prompt: str, *, resume: bool = False) -> None:
        run(*self.command(prompt, resume=resume))

    def plan(self, model: MockModel, text: str) -> bool:
        """Has a plan accepted. False if it has no such step."""
        return False


class Claude(Client):
    agent, full, red = "claude", 990_000, 750_000
    server = "stilltrue"
    flags: tuple[str | Path, ...] = ()

    @property
    def program(self) -> Path:
        return next(self.modules.glob("@anthropic-ai/claude-code-linux-*/claude"))

    def set_up(self) -> None:
        os.environ.update(ANTHROPIC_BASE_URL=self.url, ANTHROPIC_API_KEY="sk-ant-made-up", DISABLE_AUTOUPDATER="1")
        os.environ.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
        _put(".claude/settings.json", '{\n  "permissions": {"defaultMode": "acceptEdits"}\n}\n')

    def write(self, path: str, text: str) -> Step:
        return Step("Write", {"file_path": str(Path(path).absolute()), "content": text})

    def shell(self, command: str) -> Step:
        return Step("Bash", {"command": command})

    def tool(self, name: str, arguments: Json) -> Step:
        return Step(f"mcp__{self.server}__{name}", arguments)

    def read(self, path: str) -> Step:
        return Step("Read", {"file_path": str(Path(path).absolute())})

    def delegate(self, task: str) -> list[Step]:
        return [Step("Agent", {"description": "Look", "prompt": task, "run_in_background": False})]

    def plan(self, model: MockModel, text: str) -> bool:
        """Stands in for the person who accepts it, as a program that hosts the client would."""

        def write_plan() -> None:
            _put(re.findall(r"\.claude/plans/[\w-]+\.md", model.requests[-1])[0], text)

        model.play(Step("ExitPlanMode", {}, meanwhile=write_plan))
        streams = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
        asking = ("--permission-mode", "plan", "--permission-prompt-tool", "stdio")
        pipe = subprocess.PIPE
        with subprocess.Popen([self.program, "-p", *self.flags, *streams, *asking], stdin=pipe, stdout=pipe) as client:
            _send(client, {"type": "user", "message": {"role": "user", "content": "Make a plan."}})
            for said in takewhile(lambda each: each["type"] != "result", map(json.loads, client.stdout)):
                if said["type"] == "control_request":
                    allow = {"behavior": "allow", "updatedInput": said["request"]["input"]}
                    answer = {"subtype": "success", "request_id": said["request_id"], "response": allow}
                    _send(client, {"type": "control_response", "response": answer})
            client.terminate()
        return True

    def command(self, prompt: str, *, resume: bool) -> list[str | Path]:
        allowed = ("--allowedTools", "Bash", f"mcp__{self.server}")
        return [self.program, "-p", prompt, *self.flags, *["--continue"] * resume, *allowed]


class ClaudePlugin(Claude):
    agent = ""
    server = "plugin_stilltrue_stilltrue"
    flags = ("--plugin-dir", PLUGIN)

    def after_connect(self) -> None:
        for folder in (PLUGIN, PLUGIN.parents[1]):
            run(self.program, "plugin", "validate", folder)


class Codex(Client):
    agent, full, red = "codex", 250_000, 200_000

    @property
    def program(self) -> Path:
        return next(self.modules.glob("@openai/codex-linux-*/vendor/*/bin/codex"))

    def set_up(self) -> None:
        os.environ["MOCK_KEY"] = "made-up"
        provider = f'name = "mock"\nbase_url = "{self.url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
        own = 'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
        _put(".codex/config.toml", f"{own}\n[model_providers.mock]\n{provider}")

    def after_connect(self) -> None:
        """Stands in for the person who trusts the hooks in /hooks."""
        calls = [
            ("initialize", {"clientInfo": {"name": "test", "version": "1"}}),
            ("hooks/list", {"cwds": [os.curdir]}),
        ]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [self.program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as server:
            for number, (method, params) in enumerate(calls):
                _send(server, {"id": number, "method": method, "params": params})
                answer = next(each for each in map(json.loads, server.stdout) if each.get("id") == number)
            server.terminate()
        with (Path.home() / ".codex/config.toml").open("a") as settings:
            settings.write('\n[mcp_servers.stilltrue.tools.confirm_entry]\napproval_mode = "approve"\n')
            for hook in answer["result"]["data"][0]["hooks"]:
                settings.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def write(self, path: str, text: str) -> Step:
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return self._call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch")

    def shell(self, command: str) -> Step:
        return self._call("exec_command", {"cmd": command})

    def tool(self, name: str, arguments: Json) -> Step:
        return self._call(f"mcp__stilltrue__{name}", arguments)

    def delegate(self, task: str) -> list[Step]:
        """It does not wait for the subagent, whose request takes one of the later steps."""
        spawn = Step("collaboration.spawn_agent", {"task_name": "look", "message": task, "fork_turns": "none"})
        return [spawn, self.shell("sleep 3"), self.shell("sleep 3")]

    def command(self, prompt: str, *, resume: bool) -> list[str | Path]:
        return [self.program, "exec", "--sandbox", "workspace-write", *["resume", "--last"] * resume, prompt]

    def _call(self, name: str, argument: Json | str) -> Step:
        """Its default model calls every tool from JavaScript."""
        return Step("exec", f"text(await tools.{name}({json.dumps(argument)}));")


class Gemini(Client):
    agent, full, red = "gemini", 600_000, 0

    def set_up(self) -> None:
        os.environ.update(GEMINI_API_KEY="made-up", GOOGLE_GEMINI_BASE_URL=self.url)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "tools": {"allowed": ["run_shell_command", "mcp_stilltrue_canonical_name", "mcp_stilltrue_confirm_entry"]},
        }
        _put(".gemini/settings.json", f"// It allows comments.\n{json.dumps(settings, indent=2)}\n")
        _put(".gemini/trustedFolders.json", json.dumps({str(Path.cwd()): "TRUST_FOLDER"}))

    def write(self, path: str, text: str) -> Step:
        return Step("write_file", {"file_path": path, "content": text})

    def shell(self, command: str) -> Step:
        return Step("run_shell_command", {"command": command})

    def tool(self, name: str, arguments: Json) -> Step:
        return Step(f"mcp_stilltrue_{name}", arguments)

    def read(self, path: str) -> Step:
        return Step("read_file", {"file_path": path})

    def plan(self, model: MockModel, text: str) -> bool:
        """Without a terminal it accepts the plan by itself."""
        model.play(
            Step("write_file", {"file_path": "plan.md", "content": text}),
            Step("exit_plan_mode", {"plan_filename": "plan.md"}),
        )
        run(*(each if each != "auto_edit" else "plan" for each in self.command("Make a plan.", resume=False)))
        return True

    def command(self, prompt: str, *, resume: bool) -> list[str | Path]:
        program = self.modules / "@google/gemini-cli/bundle/gemini.js"
        options = ("--model", "gemini-2.5-pro", "--approval-mode", "auto_edit", *["--resume", "latest"] * resume)
        return ["node", program, *options, "--prompt", prompt]


CLIENTS = {"claude": Claude, "plugin": ClaudePlugin, "codex": Codex, "gemini": Gemini}


def run(*command: str | Path) -> None:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS, check=False
    )
    if done.returncode:
        raise SystemExit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def _send(process: subprocess.Popen[bytes], message: Json) -> None:
    process.stdin.write(json.dumps(message).encode() + b"\n")
    process.stdin.flush()


def _put(name: str, text: str) -> None:
    path = Path.home() / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
