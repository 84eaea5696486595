"""Claude Code: ~/.claude/projects/<slug>/<session>.jsonl."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from stilltrue.transcripts.events import Compaction, Event, Injected, Outcome, Prompt, Reply, ToolUse, Usage
from stilltrue.transcripts.reader import Candidate, Reader, agent_home, children, slug
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import (
    Record,
    content,
    count,
    first_records,
    moment,
    own_words,
    string,
    table,
    tables,
)
from stilltrue.transcripts.tools import tool_uses

_LONGEST_SLUG = 200
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOT_TYPED = ("<command-name>", "<local-command-", "<task-notification>", "<bash-", "[Request interrupted by user")
_CLIENTS_OWN = re.compile(rb'"(?:is(?:Meta|CompactSummary)":true|content":"<(?:local-command-|command-name>))')
_TASK_NUMBER = re.compile(r"#(\w+)")
_REFUSED = "The user doesn't want to"


class Claude(Reader):
    source = "claude"
    title = "Claude Code"
    skims = True

    def __init__(self) -> None:
        self._calls: Recent[str, list[ToolUse]] = Recent(100)
        self._used = 0

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        is_message = kind in ("user", "assistant") and isinstance(record.get("message"), dict)
        return is_message or record.get("subtype") == "compact_boundary" or bool(kind and "sessionId" in record)

    def counts(self, line: bytes) -> bool:
        if line.startswith((b'{"type":"a', b'{"type":"last-prompt"')):
            return False
        if (at := line.find(b'"user"', 0, 600)) < 0:
            return line.find(b"compact_boundary", 0, 600) > 0
        return line.find(b'"tool_result"', at, at + 200) < 0 and not _CLIENTS_OWN.search(line, at, at + 600)

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        prefixes = tuple(slug(root)[:_LONGEST_SLUG] for root in roots)
        for project in children(agent_home("CLAUDE_CONFIG_DIR", ".claude") / "projects"):
            if project.name.lower().startswith(prefixes):
                yield from map(Candidate, children(project, ".jsonl"))

    @staticmethod
    def folder(path: Path) -> Path | None:
        # The slug is lossy, and later records follow `cd`.
        first = next((record for record in first_records(path) if string(record.get("cwd"))), None)
        return Path(first["cwd"]) if first and not first.get("isSidechain") else None

    def read(self, record: Record) -> Iterator[Event]:
        if record.get("isSidechain"):
            return
        match record.get("type"):
            case "assistant":
                yield from self._assistant(record)
            case "user":
                yield from self._user(record)
            case "attachment":
                yield from _attachment(table(record, "attachment"))
            case "system" if record.get("subtype") == "compact_boundary":
                self._used = 0
                yield Compaction(moment(record.get("timestamp")))

    def _assistant(self, record: Record) -> Iterator[Event]:
        message = table(record, "message")
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        usage = table(message, "usage")
        usage = [usage, *(step for step in tables(usage.get("iterations")) if step.get("type") == "message")][-1]
        if tokens := sum(count(usage.get(key)) for key in _INPUT_TOKENS):
            # Only the requested model carries the `[1m]` that widens the window.
            model = string(record.get("requestedModel")) or string(message.get("model"))
            # Some gateways leave the cache out of their counts, and that is most of the context.
            carried = tokens < self._used and usage.get("cache_read_input_tokens") is None
            self._used = self._used if carried else tokens
            yield Usage(self._used, model, moment(record.get("timestamp")), carried=carried)
        if text := content(message.get("content")):
            yield Reply(text)
        for block in tables(message.get("content")):
            if block.get("type") == "tool_use":
                self._calls[string(block.get("id"))] = tool_uses(string(block.get("name")), table(block, "input"))

    def _user(self, record: Record) -> Iterator[Event]:
        body = table(record, "message").get("content")
        blocks = tables(body)
        if results := [block for block in blocks if block.get("type") == "tool_result"]:
            for result in results:
                yield from self._finished(result, record)
            return
        text = content(body)
        if record.get("isCompactSummary"):
            yield Injected("the compaction's summary", text)
        elif record.get("isMeta") or table(record, "origin").get("kind") == "task-notification":
            yield Injected("the client", text)
        elif not text.lstrip().startswith(_NOT_TYPED):
            typed, added = own_words(text)
            if typed or any(block.get("type") != "text" for block in blocks):
                yield Prompt(typed, moment(record.get("timestamp")))
            if added:
                yield Injected("the client", added)

    def _finished(self, result: Record, record: Record) -> list[ToolUse]:
        uses = self._calls.pop(string(result.get("tool_use_id")), None) or tool_uses("", {})
        details, output = table(record, "toolUseResult"), content(result.get("content"))
        if record.get("toolDenialKind") or details.get("interrupted") or output.startswith(_REFUSED):
            outcome = Outcome.DENIED
        elif details.get("timedOutAfterMs"):
            outcome = Outcome.TIMED_OUT
        else:
            outcome = Outcome.FAILED if result.get("is_error") else Outcome.OK
        for use in uses:
            use.outcome = outcome
            if use.target == "TaskCreate" and (number := _TASK_NUMBER.search(output)):  # only the result names it
                use.tasks = tuple(task._replace(key=number[1]) for task in use.tasks)
        uses[-1].output = "" if details.get("type") == "file_unchanged" else output
        return uses


def _attachment(attachment: Record) -> Iterator[Injected]:
    match attachment.get("type"):
        case "instructions":
            for file in tables(attachment.get("files")):
                yield Injected(string(file.get("path")), string(file.get("content")))
        case "hook_additional_context":
            yield Injected("a hook", content(attachment.get("content")))


READER = Claude
