"""One call of a hook, in the same terms for every agent."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from stilltrue.hooks.payloads import Moment, Payload, moment_of, read_payload, sender_of, text_at
from stilltrue.transcripts.events import Action, ToolUse
from stilltrue.transcripts.records import count, parse, string, table
from stilltrue.transcripts.tools import patch_edits, tool_uses

_UPDATE, _ADD, _DELETE, _MOVE = "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "


@dataclass(frozen=True)
class Call:
    moment: Moment
    registered: str  # the agent whose settings ran the hook
    sender: str
    session: str
    subagent: str
    turn: str  # its id, where the agent gives one
    folder: Path
    transcript: Path | None
    window: int
    source: str  # of a start
    prompt: str
    edits: tuple[ToolUse, ...]  # with absolute paths
    ran_shell: bool
    started: float  # the tool, on the clock; or 0


def read_call(request: bytes) -> Call | None:
    registered, started_in, data = request.split(b"\0", 2)
    payload = read_payload(data)
    if (moment := moment_of(payload)) is None:
        return None
    folder = Path(os.fsdecode(started_in), text_at(payload, "cwd") or _first_root(payload))
    transcript = text_at(payload, "transcript_path", "transcriptPath")
    uses = [] if table(payload, "tool_response").get("error") else _uses(payload)
    edits = (replace(use, target=os.fspath(folder / use.target)) for use in uses if use.is_edit)
    if not (_is_path(folder) and folder.is_dir()):
        return None
    return Call(
        moment=moment,
        registered=registered.decode(),
        sender=sender_of(payload, registered.decode()),
        session=text_at(payload, "conversation_id", "session_id", "sessionId") or transcript,
        subagent=text_at(payload, "agent_id"),
        turn=text_at(payload, "prompt_id", "turn_id", "generation_id", "timestamp"),
        folder=folder,
        transcript=folder / transcript if transcript and _is_path(folder / transcript) else None,
        window=count(table(payload, "context_window").get("context_window_size") or payload.get("context_window_size")),
        source=text_at(payload, "source"),
        prompt=text_at(payload, "prompt"),
        edits=tuple(use for use in edits if _is_path(Path(use.target))),
        ran_shell=any(use.action is Action.RUN for use in uses),
        started=time.time() - took / 1000 if (took := count(payload.get("duration_ms"))) else 0,
    )


def _is_path(path: Path) -> bool:
    """Whether the system would take it as one. It need not exist."""
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError)
    return True


def _first_root(payload: Payload) -> str:
    roots = payload.get("workspace_roots")
    root = string(roots[0]) if isinstance(roots, list) and roots else ""
    return root[1:] if root[2:3] == ":" else root  # Cursor spells a drive as /c:/


def _uses(payload: Payload) -> list[ToolUse]:
    given = payload.get("tool_input", payload.get("toolArgs"))
    arguments = table(parse(given) if isinstance(given, str) else given)
    for text in map(string, (given, *(arguments.get(key) for key in ("command", "input", "patch")))):
        if text.lstrip().startswith("*** Begin Patch"):
            return patch_edits("\n".join(_one_hunk_a_file(text)))
    name = text_at(payload, "tool_name", "toolName")
    if name == "Delete":
        return [replace(use, new="") for use in tool_uses("Write", arguments)]
    response = table(payload, "tool_response")
    original = string(response.get("originalFile") or table(response, "returnDisplay").get("originalContent"))
    return [replace(use, old=original) if use.action is Action.WRITE else use for use in tool_uses(name, arguments)]


def _one_hunk_a_file(patch: str) -> Iterator[str]:
    """So that each hunk can be found in the file by itself. Deleting a file counts as emptying it."""
    head = ""
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(_DELETE):
            yield _ADD + line.removeprefix(_DELETE)
        elif line.startswith(_MOVE):
            yield from (_UPDATE + line.removeprefix(_MOVE), head)
        else:
            head = line if line.startswith(_UPDATE) else head
            yield head if line.startswith("@@") else line
