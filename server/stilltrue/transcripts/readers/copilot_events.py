"""Copilot's log of events: ~/.copilot/session-state/<session>/events.jsonl. Copilot Chat writes one for its hooks too.

The counts of a running session are not kept in it, so the figure is an estimate, and a low one.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from stilltrue.transcripts.events import Compaction, Event, Injected, Outcome, Prompt, Reply, ToolUse
from stilltrue.transcripts.reader import Candidate, Estimate, Reader, agent_home, children
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import Record, first_records, moment, parse, string, table
from stilltrue.transcripts.tools import tool_uses

_FILE = "events.jsonl"


class CopilotEvents(Reader):
    source = "copilot"
    title = "Copilot"

    def __init__(self) -> None:
        self._estimate = Estimate()
        self._calls: Recent[str, list[ToolUse]] = Recent()

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in ("session.start", "user.message") and "data" in record

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        return (Candidate(each / _FILE) for each in children(agent_home("COPILOT_HOME", ".copilot") / "session-state"))

    @staticmethod
    def folder(path: Path) -> Path | None:
        folders = (string(table(record, "data", "context").get("cwd")) for record in first_records(path))
        return next((Path(each) for each in folders if each), None)

    @staticmethod
    def identify(path: Path) -> str:
        return path.parent.name if path.name == _FILE else path.stem

    def read(self, record: Record) -> Iterator[Event]:
        data = table(record, "data")
        if record.get("agentId") or data.get("parentToolCallId"):  # a subagent's
            return
        if record.get("type") == "session.compaction_complete" and data.get("success"):
            self._estimate = Estimate()
            yield Compaction(moment(record.get("timestamp")))
        yield from self._estimate.following(self._events(record, data))

    def _events(self, record: Record, data: Record) -> Iterator[Event]:
        call, text = string(data.get("toolCallId")), string(data.get("content"))
        match record.get("type"):
            case "user.message":
                yield Prompt(text, moment(record.get("timestamp")))
            case "assistant.message" if text:
                yield Reply(text)
            case "session.compaction_complete" if summary := string(data.get("summaryContent")):
                yield Injected("the compaction's summary", summary)
            case "tool.execution_start":
                arguments = table(data, "arguments") or table(parse(string(data.get("arguments"))))
                self._calls[call] = tool_uses(string(data.get("toolName")), arguments)
            case "tool.execution_complete":
                uses = self._calls.pop(call, None) or tool_uses("", {})
                uses[-1].output = string(table(data, "result").get("content"))
                for use in uses:
                    use.outcome = Outcome.FAILED if data.get("success") is False else Outcome.OK
                    yield use


READER = CopilotEvents
