"""One call of a hook, in the same terms for every agent."""

import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from stilltrue.engine.project import Project
from stilltrue.features.advice.terms import paths_in
from stilltrue.hooks.payloads import Moment, Payload, moment_of, read_payload, sender_of, text_at
from stilltrue.transcripts.events import Action, ToolUse
from stilltrue.transcripts.records import count, own_words, parse, string, table
from stilltrue.transcripts.tools import patch_edits, tool_uses

_LONGEST_COMMAND = 1000
_UPDATE, _ADD, _DELETE, _MOVE = "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "


@dataclass(frozen=True)
class Call:
    moment: Moment
    event: str
    registered: str  # the agent whose settings ran the hook
    sender: str
    session: str
    subagent: str
    turn: str  # its id, where the agent gives one
    folder: Path
    transcript: Path | None
    window: int
    source: str  # of a start
    prompt: str  # what the user typed
    plan: str  # one that the user has just accepted
    edits: tuple[ToolUse, ...]  # with absolute paths
    reads: tuple[ToolUse, ...]  # the same; of a shell command, each word that may be a file
    may_write: bool  # files that the call does not name
    records: bool  # a decision, through Stilltrue
    is_continued: bool  # the turn has been prolonged by a hook already
    started: float  # the tool, on the clock; or 0


def read_call(request: bytes) -> Call | None:
    registered, started_in, data = request.split(b"\0", 2)
    payload = read_payload(data)
    moment = moment_of(payload)
    if moment is None or (moment is Moment.SUBAGENT_START and not text_at(payload, "agent_id")):
        return None
    folder = Path(os.fsdecode(started_in), text_at(payload, "cwd") or _first_root(payload))
    transcript = text_at(payload, "transcript_path", "transcriptPath")
    uses, tool = _uses(payload), text_at(payload, "tool_name", "toolName").lower()
    command = next((use.target for use in uses if use.action is Action.RUN), "")
    if table(payload, "tool_response").get("error") or payload.get("error"):
        uses = []
    reads = [use for use in uses if use.action is Action.READ]
    reads += (ToolUse(Action.READ, word) for word in paths_in(command[:_LONGEST_COMMAND]))
    prompt = own_words(text_at(payload, "prompt"))[0] if moment is Moment.PROMPT else ""
    if not (_is_path(folder) and folder.is_dir()):
        return None
    return Call(
        moment=moment,
        event=text_at(payload, "hook_event_name"),
        registered=registered.decode(),
        sender=sender_of(payload, registered.decode()),
        session=text_at(payload, "conversation_id", "session_id", "sessionId") or transcript,
        subagent=text_at(payload, "agent_id"),
        turn=text_at(payload, "prompt_id", "turn_id", "generation_id", "timestamp"),
        folder=folder,
        transcript=folder / transcript if transcript and _is_path(folder / transcript) else None,
        window=count(table(payload, "context_window").get("context_window_size") or payload.get("context_window_size")),
        source=text_at(payload, "source"),
        prompt="" if prompt.startswith("<task-notification") else prompt,
        plan=_accepted_plan(payload, folder) if tool.replace("_", "") == "exitplanmode" and uses else "",
        edits=_from(folder, (use for use in uses if use.is_edit)),
        reads=_from(folder, reads),
        may_write=bool(command) or "mcp" in tool or "record_decision" in tool,
        records="record_decision" in tool or "stilltrue decide" in command,
        is_continued=bool(payload.get("stop_hook_active") or payload.get("loop_count")),
        started=time.time() - took / 1000 if (took := count(payload.get("duration_ms"))) else 0,
    )


def _from(folder: Path, uses: Iterable[ToolUse]) -> tuple[ToolUse, ...]:
    return tuple(replace(use, target=os.fspath(folder / use.target)) for use in uses if _is_path(folder / use.target))


def _accepted_plan(payload: Payload, folder: Path) -> str:
    """Claude Code gives its text. Gemini CLI names its file, and also comes here if the user turned it down."""
    response = table(payload, "tool_response")
    _, is_accepted, path = string(response.get("returnDisplay")).partition("Plan approved: ")
    if is_accepted and _is_path(file := folder / path) and file.suffix == ".md":
        document = Project(file.parent, trusted=False).tree().read(file.name)
        return document.text if document else ""
    return string(response.get("plan") or table(payload, "tool_input").get("plan"))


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
