"""Agents' tool calls as common events. The names of tools and of their arguments are in tools.toml."""

from collections.abc import Iterator
from functools import cache

from stilltrue.notes.model import Progress
from stilltrue.text.words import WordLists
from stilltrue.transcripts.events import Action, Task, ToolUse
from stilltrue.transcripts.records import Record, string, tables

_WORDS = WordLists(__file__, "tools.toml")
_PATCH_HEADS = {"*** Update File: ": Action.EDIT, "*** Add File: ": Action.WRITE}


def tool_uses(name: str, arguments: Record) -> list[ToolUse]:
    """One call may make several edits. The caller fills in output and outcome."""
    action = _actions().get(name, Action.OTHER)
    if action is Action.RUN and (command := _argument(arguments, "command")):
        return [ToolUse(action, command)]
    if action is Action.EDIT and (uses := patch_edits(_argument(arguments, "patch")) or _replacements(arguments)):
        return uses
    if action in (Action.READ, Action.WRITE) and (path := _argument(arguments, "path")):
        part = " ".join(f"{key}={arguments[key]}" for key in _keys("part") if key in arguments)
        return [ToolUse(action, path, new=_argument(arguments, "new"), part=part)]
    if name in _keys("all", "tasks"):
        listed = [item for key in _keys("task_list") for item in tables(arguments.get(key))]
        is_whole = bool(listed) and not arguments.get("merge")
        return [ToolUse(Action.OTHER, name, tasks=tuple(map(_task, listed)), is_whole_list=is_whole)]
    tasks = (_task(arguments),) if name in _keys("one", "tasks") else ()
    return [ToolUse(Action.OTHER, name or "a tool", tasks=tasks)]


def patch_edits(patch: str) -> list[ToolUse]:
    """The edits in the `*** Begin Patch` format of OpenAI's models."""
    files: list[tuple[Action, str, list[str]]] = []
    for line in patch.split("\n"):
        if head := next((head for head in _PATCH_HEADS if line.startswith(head)), None):
            files.append((_PATCH_HEADS[head], line.removeprefix(head).strip(), []))
        elif files:
            files[-1][2].append(line)
    return [diff_edit(path, "\n".join(lines), action) for action, path, lines in files]


def diff_edit(path: str, diff: str, action: Action = Action.EDIT) -> ToolUse:
    """Context lines stay on both sides, so that like changes in two places differ."""
    lines = [line for line in diff.split("\n") if not line.startswith(("--- a/", "+++ b/"))]
    old, new = ("\n".join(line[1:] for line in lines if line.startswith((sign, " "))) for sign in "-+")
    return ToolUse(action, path, old, new)


def _replacements(arguments: Record) -> list[ToolUse]:
    def each() -> Iterator[ToolUse]:
        for edit in tables(arguments.get("edits") or arguments.get("replacements")) or [arguments]:
            if path := _argument(edit, "path") or _argument(arguments, "path"):
                yield ToolUse(Action.EDIT, path, _argument(edit, "old"), _argument(edit, "new"))

    return list(each())


def _task(item: Record) -> Task:
    key = next((str(item[name]) for name in _keys("task_key") if name in item), "")
    # Beside a key, a description is the task's long form, and not its name.
    text = _argument(item, "task") or ("" if key else string(item.get("description")))
    return Task(key, text, next((each for each in Progress if item.get("status") in _keys(each, "progress")), None))


def _argument(arguments: Record, meaning: str) -> str:
    for key in _keys(meaning):
        if key in arguments:
            return string(arguments[key])
    return ""


@cache
def _keys(meaning: str, table: str = "arguments") -> list[str]:
    return _WORDS.raw(f"{table}.{meaning}")


@cache
def _actions() -> dict[str, Action]:
    return {name: Action(action) for action in _WORDS.table("tools") for name in _WORDS.raw(f"tools.{action}")}
