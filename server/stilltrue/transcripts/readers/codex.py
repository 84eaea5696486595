"""Codex CLI: ~/.codex/sessions/YYYY/MM/DD/rollout-<time>-<session>.jsonl."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from stilltrue.transcripts.events import (
    Action,
    Compaction,
    Event,
    Injected,
    Outcome,
    Prompt,
    Reply,
    Rewind,
    ToolUse,
    Usage,
    WindowSize,
)
from stilltrue.transcripts.reader import Candidate, Reader, agent_home, children
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import (
    Record,
    content,
    count,
    first_records,
    identifier,
    moment,
    parse,
    string,
    table,
    tables,
)
from stilltrue.transcripts.tools import diff_edit, patch_edits, tool_uses

_KINDS = ("session_meta", "event_msg", "response_item", "turn_context", "compacted")
_COUNTING = re.compile(
    rb'"type": ?"(?:compacted"|event_msg", ?"payload": ?\{"type": ?"'
    rb'(?:user_message|thread_rolled_back|(item_completed))")'
)
_ROLLOUT = re.compile(r"rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-")
# The default model calls its tools from JavaScript, where a patch is a string literal.
_QUOTED_PATCH = re.compile(r'"\*\*\* Begin Patch(?:[^"\\]++|\\.)*+"')
_PLAN_STEP = re.compile(r"""\{(?:[^{}"'`]|(["'`])(?:(?!\1)[^\\]|\\.)*+\1)*+\}""")
_PLAN_FIELD = re.compile(r"""\b(step|status)["']?\s*:\s*(["'`])((?:(?!\2)[^\\]|\\.)*+)\2""")
_PATCH_FAILURES = {"verification failed": Outcome.FAILED, "Command blocked by": Outcome.DENIED}
_TWINS = ({"UserMessage", "user_message"}, {"AgentMessage", "agent_message"})
_TIMED_OUT = 124


class Codex(Reader):
    source = "codex"
    title = "Codex CLI"
    skims = True

    def __init__(self) -> None:
        self._model = ""
        self._cwd = ""
        self._patches: Recent[str, list[ToolUse]] = Recent(100)
        self._last_message: tuple[str, str] | None = None

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in _KINDS and isinstance(record.get("payload"), dict)

    def counts(self, line: bytes) -> bool:
        kind = _COUNTING.match(line, line.find(b'"type"', 0, 120))
        return kind is not None and (kind[1] is None or line.find(b'"UserMessage"', 0, 400) > 0)

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        # A resumed session is appended to its first file, so no day can be left out.
        folders = [agent_home("CODEX_HOME", ".codex") / "sessions"]
        for _ in ("year", "month", "day"):
            folders = [child for folder in folders for child in children(folder)]
        return (Candidate(path) for folder in folders for path in children(folder, ".jsonl"))

    @staticmethod
    def folder(path: Path) -> Path | None:
        meta = table(next(first_records(path), None), "payload")
        is_subagent = meta.get("thread_source") == "subagent" or "subagent" in table(meta, "source")
        return Path(meta["cwd"]) if string(meta.get("cwd")) and not is_subagent else None

    @staticmethod
    def identify(path: Path) -> str:
        return identifier(table(next(first_records(path), None), "payload").get("id")) or _ROLLOUT.sub("", path.stem)

    def read(self, record: Record) -> Iterator[Event]:
        payload = table(record, "payload")
        match record.get("type"):
            case "event_msg":
                yield from self._event(payload, record)
            case "response_item":
                yield from self._response(payload)
            case "compacted":
                yield Compaction(moment(record.get("timestamp")))
                yield Injected("the compaction's summary", string(payload.get("message")))
            case "session_meta" | "turn_context":
                self._model = string(payload.get("model")) or self._model
                self._cwd = string(payload.get("cwd")) or self._cwd

    def _event(self, payload: Record, record: Record) -> Iterator[Event]:
        info = table(payload, "info")
        if window := count(info.get("model_context_window") or payload.get("model_context_window")):
            yield WindowSize(window)
        match payload.get("type"):
            case "token_count":
                usage = table(info, "last_token_usage")
                # With no input it is the client's own guess after a compaction, and far too low.
                if usage.get("input_tokens") != 0 and (tokens := count(usage.get("total_tokens"))):
                    yield Usage(tokens, self._model, moment(record.get("timestamp")))
            case "item_completed":
                yield from self._item(table(payload, "item"), record)
            case "user_message" | "agent_message" as form:
                yield from self._message(form, string(payload.get("message")), record)
            case "thread_rolled_back":
                yield Rewind(count(payload.get("num_turns")))

    def _item(self, item: Record, record: Record) -> Iterator[Event]:
        outcome = {"failed": Outcome.FAILED, "declined": Outcome.DENIED}.get(string(item.get("status")), Outcome.OK)
        match item.get("type"):
            case "UserMessage" | "AgentMessage" as form:
                yield from self._message(form, content(item.get("content")), record)
            case "CommandExecution":
                yield from self._command(item, outcome)
            case "FileChange":
                for path, change in table(item, "changes").items():
                    use = diff_edit(path, string(table(change).get("unified_diff")))
                    if table(change).get("type") == "add":
                        use = ToolUse(Action.WRITE, path, new=string(change.get("content")))
                    use.outcome = outcome
                    yield use
            case "McpToolCall":
                output = content(table(item, "result").get("content")) or string(table(item, "error").get("message"))
                outcome = Outcome.DENIED if output.startswith("MCP tool call cancelled") else outcome
                yield ToolUse(Action.OTHER, string(item.get("tool")), output=output, outcome=outcome)

    def _message(self, form: str, text: str, record: Record) -> Iterator[Event]:
        """A message may be written twice, as an item and in the older form."""
        last, self._last_message = self._last_message, (form, text)
        if last and last[1] == text and {last[0], form} in _TWINS:
            self._last_message = None
        else:
            yield Prompt(text, moment(record.get("timestamp"))) if form.lower().startswith("user") else Reply(text)

    def _command(self, item: Record, outcome: Outcome) -> Iterator[ToolUse]:
        output, steps = string(item.get("aggregated_output")), tables(item.get("parsed_cmd"))
        if steps and all(step.get("type") == "read" for step in steps):
            share = -(-len(output) // len(steps))
            for index, step in enumerate(steps):
                path, piece = self._absolute(string(step.get("path"))), output[index * share : (index + 1) * share]
                yield ToolUse(Action.READ, path, part=string(step.get("cmd")), output=piece, outcome=outcome)
            return
        # -1 is a background command that the client stopped at the end of a turn.
        outcome = {_TIMED_OUT: Outcome.TIMED_OUT, -1: Outcome.UNKNOWN}.get(_exit_code(item), outcome)
        words = item.get("command")
        line = content(words).replace("\n", " ")
        if isinstance(words, list) and len(words) > 2 and words[-2] in ("-lc", "-c", "-Command"):
            line = string(words[-1])
        yield ToolUse(Action.RUN, line, output=output, outcome=outcome)

    def _response(self, payload: Record) -> Iterator[Event]:
        call = string(payload.get("call_id"))
        match payload.get("type"):
            case "function_call" if payload.get("name") == "update_plan":
                yield from tool_uses("update_plan", table(parse(string(payload.get("arguments")))))
            case "custom_tool_call":
                script = string(payload.get("input"))
                if steps := _plan_in(script):
                    yield from tool_uses("update_plan", {"plan": steps})
                patches = [string(parse(quoted)) for quoted in _QUOTED_PATCH.findall(script)] or [script]
                self._patches[call] = [edit for patch in patches for edit in patch_edits(patch)]
            case "custom_tool_call_output" if edits := self._patches.pop(call, None):
                # A patch that was applied has an item. One that was not leaves only this text.
                output = content(payload.get("output"))
                if outcome := next((found for words, found in _PATCH_FAILURES.items() if words in output), None):
                    for edit in [edit for edit in edits if edit.target in output] or edits:
                        yield ToolUse(edit.action, self._absolute(edit.target), edit.old, edit.new, "", output, outcome)
            case "message" if payload.get("role") in ("user", "developer"):
                text = content(payload.get("content"))
                if text.startswith("# AGENTS.md"):
                    yield Injected("AGENTS.md", text)
                elif payload["role"] == "developer":
                    yield Injected("the client", text)

    def _absolute(self, path: str) -> str:
        return str(Path(self._cwd, path))


def _plan_in(script: str) -> list[Record]:
    """The steps that a script last gave to `update_plan`, which are JavaScript's objects and not JSON."""
    _, called, rest = _QUOTED_PATCH.sub("", script).rpartition("tools.update_plan(")
    objects = (_PLAN_FIELD.findall(found[0]) for found in _PLAN_STEP.finditer(rest if called else ""))
    steps = ({key: parse(f'"{text}"') or text.replace("\\'", "'") for key, _, text in fields} for fields in objects)
    return [step for step in steps if "step" in step]


def _exit_code(item: Record) -> int:
    return code if isinstance(code := item.get("exit_code"), int) else 0


READER = Codex
