"""Our entries in an agent's settings, as data. They are known by the command that they run, and need no marker."""

import re
import shlex
import sys
from collections.abc import Collection
from typing import Any, NamedTuple

from stilltrue.agents.connect.targets import TARGETS, Part
from stilltrue.text.errors import StilltrueError

Data = dict[str, Any]

_NAME = "stilltrue"
_SERVER_KEYS = ("mcpServers", "mcp_servers")
# The whole command, so that a user's own script that also calls us is not taken for ours.
_OUR_COMMAND = re.compile(
    r"(?:try \{ & )?(?:'.*/stilltrue(?:\.cmd)?'|(?:\S*/)?stilltrue(?:\.cmd)?)"
    r" (?:hook \w+|statusline)(?: 2>/dev/null \|\| true| \} catch \{\}; exit 0)?"
)


class Program(NamedTuple):
    path: str

    @property
    def word(self) -> str:
        return shlex.quote(self._with_slashes)

    def in_sh(self, arguments: str) -> str:
        """It succeeds without a word if the program is gone."""
        return f"{self.word} {arguments} 2>/dev/null || true"

    def in_powershell(self, arguments: str) -> str:
        word = self.path if self.path == _NAME else "'{}'".format(self._with_slashes.replace("'", "''"))
        return f"try {{ & {word} {arguments} }} catch {{}}; exit 0"

    @property
    def _with_slashes(self) -> str:
        return self.path.replace("\\", "/") if sys.platform == "win32" else self.path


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
        key = _SERVER_KEYS[agent == "codex"]
        servers = held(data, key, dict)
        # What the user added to our entry, such as a time limit, stays.
        data[key] = servers | {_NAME: held(servers, _NAME, dict) | _server(agent, program)}
    if Part.STATUS_LINE in parts and ("statusLine" not in data or _is_ours(data["statusLine"])):
        line = {"type": "command", "command": program.in_sh("statusline")}
        data["statusLine"] = data.get("statusLine", {}) | line
    return data


def removed(data: Data, parts: Collection[Part]) -> Data:
    """A list or table that held nothing but our entries goes too."""
    data = dict(data)
    if Part.HOOKS in parts and isinstance(hooks := data.get("hooks"), dict):
        hooks = dict(hooks)
        for event, entries in data["hooks"].items():
            if isinstance(entries, list):
                _shrink(hooks, event, _without(entries))
        _shrink(data, "hooks", hooks)
    for key in _SERVER_KEYS if Part.MCP in parts else ():
        if isinstance(servers := data.get(key), dict):
            _shrink(data, key, {name: server for name, server in servers.items() if name != _NAME})
    if Part.STATUS_LINE in parts and _is_ours(data.get("statusLine")):
        del data["statusLine"]
    return data


def _hook(agent: str, event: str, program: Program) -> Data:
    target, arguments = TARGETS[agent], f"hook {agent}"
    handler = {"type": "command", "command": program.in_sh(arguments), "timeout": target.timeout}
    if agent == "copilot":
        handler["powershell"] = program.in_powershell(arguments)
    elif sys.platform == "win32" and agent != "claude":  # which brings a POSIX shell
        handler["command"] = program.in_powershell(arguments)
    if not target.grouped:
        return handler
    return ({"matcher": target.events[event]} if target.events[event] else {}) | {"hooks": [handler]}


def _server(agent: str, program: Program) -> Data:
    # Cursor does not start a server in the workspace.
    entry: Data = {"command": program.path, "args": ["mcp", "${workspaceFolder}"] if agent == "cursor" else ["mcp"]}
    return entry | {"tools": ["*"]} if agent == "copilot" else entry


def _with(entries: list[Any], ours: Data) -> list[Any]:
    """Ours goes last and then stays put, because Codex ties its trust in a hook to the hook's place."""
    held = [entry for entry in entries if _without([entry]) != [entry]]
    if len(held) == 1 and isinstance(held[0].get("hooks"), list):  # the user may have added handlers to our group
        held = [held[0] | {"hooks": list(filter(_is_ours, held[0]["hooks"]))}]
    return entries if held == [ours] else [*_without(entries), ours]


def _without(entries: list[Any]) -> list[Any]:
    kept = []
    for entry in entries:
        handlers = entry.get("hooks") if isinstance(entry, dict) else None
        if isinstance(handlers, list) and any(map(_is_ours, handlers)):
            others = [handler for handler in handlers if not _is_ours(handler)]
            kept += [entry | {"hooks": others}] if others else []
        elif not _is_ours(entry):
            kept.append(entry)
    return kept


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OUR_COMMAND.fullmatch(str(handler.get("command"))))


def _shrink(parent: Data, key: str, rest: Data | list[Any]) -> None:
    if rest or not parent[key]:
        parent[key] = rest
    else:
        del parent[key]
