"""`stilltrue connect` and `disconnect`: plan the changes to an agent's settings, so that they can be shown first."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stilltrue.connect import launcher
from stilltrue.connect.entries import Program, added, has_their_server, removed
from stilltrue.connect.files import Change, SettingsFile
from stilltrue.connect.targets import TARGETS, Part
from stilltrue.hooks.worker import dismiss_workers
from stilltrue.text.errors import StilltrueError

_THEIRS = "{} has a `stilltrue` server of your own, which is kept."


@dataclass(frozen=True)
class Plan:
    title: str
    changes: list[Change]
    left_to_do: list[str]

    def carry_out(self) -> None:
        for change in self.changes:
            change.verify()
        for change in self.changes:
            change.make()
        dismiss_workers()


def plan_connect(agent: str, root: Path | None = None, *, status_line: bool = False) -> Plan:
    """For the user, in every project; or with `root`, for the team, in files that name no machine's path."""
    target = TARGETS[agent]
    program = _program(root)
    is_on_path = bool(root and shutil.which("stilltrue"))
    changes, left_to_do = [None if is_on_path else launcher.change()], list(target.left_to_do)
    for file, parts in _files(agent, root):
        wanted = parts if status_line else parts - {Part.STATUS_LINE}
        data = added(file.data, agent, wanted, program, file.name)
        changes.append(file.change_to(data))
        if Part.STATUS_LINE in wanted and removed(data, agent, {Part.STATUS_LINE}, program) == data:
            left_to_do.append(f"You have a status line already, which is kept. Call `{program.word} statusline` in it.")
        if Part.MCP in parts and has_their_server(data, agent, program):
            left_to_do.append(f"{_THEIRS.format(file.name)} To use ours, take it out and connect again.")
        if data.get("disableAllHooks") is True:
            left_to_do.append(f"{file.name} sets disableAllHooks, so no hook runs until you take that out.")
    if root:
        left_to_do.append("Commit these files. The hooks do nothing for those who lack `stilltrue` on their PATH.")
        left_to_do += [] if is_on_path else [f"Add {launcher.path().parent} to your own PATH."]
    return Plan(target.title, [change for change in changes if change], left_to_do)


def plan_disconnect(agent: str, root: Path, *, shared: bool) -> Plan:
    """From the user's own settings, or with `shared` from those of the project at `root`."""
    plan = _plan_disconnect(agent, root if shared else None)
    with suppress(StilltrueError):  # a mistake in the other settings does not hinder this
        # In the home folder, the project's files are the user's own.
        own = {each.target for each in plan.changes}
        other = _plan_disconnect(agent, None if shared else root)
        if others := [each.name for each in other.changes if each.target not in own]:
            whose, option = ("your own", "") if shared else ("this project's", " --project")
            plan.left_to_do.append(
                f"It is still connected through {whose} settings ({', '.join(others)}). "
                f"`stilltrue disconnect {agent}{option}` takes it out there."
            )
    return plan


def _plan_disconnect(agent: str, root: Path | None) -> Plan:
    program, changes, left_to_do = _program(root), [], []
    for file, parts in _files(agent, root):
        before = file.as_before()
        changes.append(file.change_back(before, removed(before.data, agent, parts, program)))
        if Part.MCP in parts and has_their_server(before.data, agent, program):
            left_to_do.append(_THEIRS.format(file.name))
    # Backwards, so that a folder is empty by the time that the file which brought it goes.
    return Plan(TARGETS[agent].title, [change for change in reversed(changes) if change], left_to_do)


def _program(root: Path | None) -> Program:
    return Program("stilltrue" if root else str(launcher.path()))


def _files(agent: str, root: Path | None) -> list[tuple[SettingsFile, set[Part]]]:
    target = TARGETS[agent]
    return [
        (SettingsFile.open(path, root, has_comments=target.has_comments), parts)
        for path, parts in target.files(root).items()
    ]
