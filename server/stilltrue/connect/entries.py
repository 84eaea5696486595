"""Our entries in an agent's settings, as data. They are known by the command that they run, and need no marker."""

import re
import shlex
import sys
from collections.abc import Collection
from typing import Any, NamedTuple

from stilltrue.connect.targets import TARGETS, Part
from stilltrue.text.errors import StilltrueError

Data = dict[str, Any]

_NAME = "stilltrue"
# The whole command, so that a user's own script that also calls us is not taken for ours.
_CALL = r"(?:\S?'.*/stilltrue(?:\.cmd)?'|(?:\S*/)?stilltrue(?:\.cmd)?) (?:hook \w+|statusline)"
# No error output: sh reads the default of an unset variable, and PowerShell a variable that is null.
_HUSHED = " 2>${unset-/dev/null}"
# The last form is no longer written, and must still be taken out.
_OUR_COMMAND = re.compile(
    rf"{_CALL}(?: 2>/dev/null \|\| true|(?:{re.escape(_HUSHED)})? ; exit 0)|try \{{ & {_CALL} \}} catch \{{\}}; exit 0"
)
_TYPED_COMMAND = re.compile(_CALL)
_LAUNCHER = re.compile(r".*[/\\]stilltrue[/\\]bin[/\\]stilltrue(?:\.cmd)?")


class Program(NamedTuple):
    path: str

    @property
    def word(self) -> str:
        """PowerShell takes a word that opens with a quote for a string, and not for a command."""
        path = self.path.replace("\\", "/") if sys.platform == "win32" else self.path
        return path[0] + shlex.quote(path[1:])

    def command(self, arguments: str, *, hushed: bool = False) -> str:
        """It succeeds even if the program is gone: Copilot refuses an edit whose hook fails.

        On Windows, and so in a project's files, one line has to serve sh and PowerShell, since agents run each
        other's hooks. It opens with the program, because Cursor pipes into it.
        """
        if self.path != _NAME and sys.platform != "win32":
            return f"{self.word} {arguments} 2>/dev/null || true"
        return f"{self.word} {arguments}{_HUSHED * hushed} ; exit 0"


def added(data: Data, agent: str, parts: Collection[Part], program: Program, file_name: str) -> Data:
    def held(parent: Data, key: str, kind: type) -> Any:
        if not isinstance(value := parent.get(key, kind()), kind):
            wanted = "a list" if kind is list else "a table of names"
            raise StilltrueError(f"In {file_name}, `{key}` is not {wanted}. Nothing was written; mend it first.")
        return value

    target, data = TARGETS[agent], dict(data)
    if Part.HOOKS in parts:
        if not target.grouped:
            data.setdefault("version", 1)
        hooks = held(data, "hooks", dict)
        lists = {event: _with(held(hooks, event, list), _hook(agent, event, program)) for event in target.events}
        data["hooks"] = hooks | lists
    if Part.MCP in parts:
        key = _server_key(agent)
        servers = held(data, key, dict)
        if not has_their_server(data, agent, program):
            # What the user added to our entry, such as a time limit, stays.
            data[key] = servers | {_NAME: servers.get(_NAME, {}) | _server(agent, program)}
    if Part.STATUS_LINE in parts and ("statusLine" not in data or _is_ours(data["statusLine"])):
        line = {"type": "command", "command": program.command("statusline")}
        data["statusLine"] = data.get("statusLine", {}) | line
    return data


def removed(data: Data, agent: str, parts: Collection[Part], program: Program) -> Data:
    """A list or table that held nothing but our entries goes too."""
    data = dict(data)
    if Part.HOOKS in parts and isinstance(hooks := data.get("hooks"), dict):
        hooks = dict(hooks)
        for event, entries in data["hooks"].items():
            if isinstance(entries, list):
                _shrink(hooks, event, _without(entries))
        _shrink(data, "hooks", hooks)
    servers = data.get(_server_key(agent))
    if Part.MCP in parts and isinstance(servers, dict) and not has_their_server(data, agent, program):
        _shrink(data, _server_key(agent), {name: server for name, server in servers.items() if name != _NAME})
    if Part.STATUS_LINE in parts and _is_ours(data.get("statusLine")):
        del data["statusLine"]
    return data


def has_their_server(data: Data, agent: str, program: Program) -> bool:
    """True if the server under our name is one that the user set up."""
    servers = data.get(_server_key(agent))
    if not isinstance(servers, dict) or _NAME not in servers:
        return False
    server = servers[_NAME]
    is_launched = isinstance(server, dict) and _LAUNCHER.fullmatch(str(server.get("command")))
    return not (is_launched or server == _server(agent, program))


def _server_key(agent: str) -> str:
    return "mcp_servers" if agent == "codex" else "mcpServers"


def _hook(agent: str, event: str, program: Program) -> Data:
    # Gemini CLI shows the user whatever a hook writes to its error output, such as "not found".
    target, command = TARGETS[agent], program.command(f"hook {agent}", hushed=agent == "gemini")
    handler = {"type": "command", "command": command, "timeout": target.timeout}
    if agent == "copilot":
        handler["powershell"] = command
    if not target.grouped:
        return handler
    return ({"matcher": target.events[event]} if target.events[event] else {}) | {"hooks": [handler]}


def _server(agent: str, program: Program) -> Data:
    # Cursor does not start a server in the workspace.
    entry: Data = {"command": program.path, "args": ["mcp", "${workspaceFolder}"] if agent == "cursor" else ["mcp"]}
    return entry | {"tools": ["*"]} if agent == "copilot" else entry


def _with(entries: list[Any], ours: Data) -> list[Any]:
    """Ours goes last and then stays put, because Codex ties its trust in a hook to the hook's place."""
    if _without(entries, _TYPED_COMMAND) != entries:  # the user's own call does the job
        return _without(entries)
    held = [entry for entry in entries if _without([entry]) != [entry]]
    if len(held) == 1 and isinstance(held[0].get("hooks"), list):  # the user may have added handlers to our group
        held = [held[0] | {"hooks": list(filter(_is_ours, held[0]["hooks"]))}]
    return entries if held == [ours] else [*_without(entries), ours]


def _without(entries: list[Any], command: re.Pattern[str] = _OUR_COMMAND) -> list[Any]:
    kept = []
    for entry in entries:
        handlers = entry.get("hooks") if isinstance(entry, dict) else None
        if isinstance(handlers, list) and any(_runs(handler, command) for handler in handlers):
            others = [handler for handler in handlers if not _runs(handler, command)]
            kept += [entry | {"hooks": others}] if others else []
        elif not _runs(entry, command):
            kept.append(entry)
    return kept


def _is_ours(handler: object) -> bool:
    return _runs(handler, _OUR_COMMAND)


def _runs(handler: object, command: re.Pattern[str]) -> bool:
    return isinstance(handler, dict) and bool(command.fullmatch(str(handler.get("command"))))


def _shrink(parent: Data, key: str, rest: Data | list[Any]) -> None:
    if rest or not parent[key]:
        parent[key] = rest
    else:
        del parent[key]
