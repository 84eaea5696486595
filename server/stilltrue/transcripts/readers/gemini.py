"""Gemini CLI: ~/.gemini/tmp/<name>/chats/session-*.jsonl, or one JSON document in older releases."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from stilltrue.transcripts.events import Action, Compaction, Event, Injected, Outcome, Prompt, Reply, Rewind, Usage
from stilltrue.transcripts.reader import Candidate, Reader, agent_home, children
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import (
    Record,
    content,
    count,
    first_records,
    identifier,
    json_file,
    moment,
    own_words,
    string,
    table,
    tables,
)
from stilltrue.transcripts.tools import tool_uses

_SUMMARY = re.compile(r"<state_snapshot>|\A<summary>")
_FAILED_EXIT = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
_OUTCOMES = {"success": Outcome.OK, "error": Outcome.FAILED, "cancelled": Outcome.DENIED}


class Gemini(Reader):
    """A message is written again whenever it changes, under the same id.

    A compaction has no marker: a summary is added, then copies of the latest turns, and then the old ids are removed.
    """

    source = "gemini"
    title = "Gemini CLI"
    skims = True

    def __init__(self) -> None:
        self._turns = 0
        self._turns_before: Recent[str, int] = Recent(2000)  # by message id
        self._told: Recent[str, None] = Recent(2000)  # the replies and tool calls that are already events
        self._measured = ""  # the id of the message that gave the last count
        self._since_measured: list[str] = []  # the ids of the prompts after it
        self._held: list[Prompt] = []  # what looks like a summary, and what follows it, until that is settled

    @staticmethod
    def recognises(record: Record) -> bool:
        is_message = record.get("type") in ("user", "gemini") and "id" in record and "content" in record
        return is_message or "projectHash" in record

    def counts(self, line: bytes) -> bool:
        if line.startswith(b'{"$'):
            return not line.startswith(b'{"$set"')
        if line.find(b'"user"', 0, 200) > 0:
            return line.find(b'"functionResponse"', 0, 200) < 0
        return bool(self._held or self._since_measured)  # a turn's first answer settles what came before it

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        home = agent_home("GEMINI_CLI_HOME") / ".gemini"
        names = {hashlib.sha256(bytes(root)).hexdigest(): root for root in roots}
        for folder, name in table(json_file(home / "projects.json"), "projects").items():
            names[string(name)] = Path(folder)
        for name, root in names.items():
            yield from (Candidate(path, root) for path in children(home / "tmp" / name / "chats", ".jsonl", ".json"))

    @staticmethod
    def identify(path: Path) -> str:
        return identifier(table(next(first_records(path), None)).get("sessionId")) or path.stem

    def read(self, record: Record) -> Iterator[Event]:
        for message in tables(record.get("messages")) or [record]:
            if isinstance(removed := table(message, "$patch").get("removeIds"), list):
                yield from self._removed(removed)
            elif target := string(message.get("$rewindTo")):
                yield self._rewind(self._turns - self._turns_before.get(target, self._turns))
            elif message.get("type") == "user":
                yield from self._user(message)
            elif message.get("type") == "gemini":
                yield from self._model(message)

    def _user(self, message: Record) -> Iterator[Event]:
        name = string(message.get("id"))
        if name in self._turns_before:
            return
        self._turns_before[name] = self._turns
        text = content(message.get("content"))
        typed, added = own_words(text)
        if typed := own_words(content(message.get("displayContent")))[0] or typed:
            prompt = Prompt(typed, moment(message.get("timestamp")))
            if self._held or _SUMMARY.search(typed):
                self._held.append(prompt)
                return
            self._turns += 1
            self._since_measured.append(name)
            yield prompt
        if added:
            yield Injected("the client", added)

    def _model(self, message: Record) -> Iterator[Event]:
        name = string(message.get("id"))
        is_latest = name not in self._turns_before or name == next(reversed(self._turns_before))
        if (tokens := count(table(message, "tokens").get("input"))) and is_latest:
            # The model has answered, so what was held was the user's own text.
            yield from self._held
            self._turns += len(self._held)
            self._measured, self._since_measured, self._held = name, [], []
            yield Usage(tokens, string(message.get("model")), moment(message.get("timestamp")))
        if name not in self._turns_before:
            self._turns_before[name] = self._turns
        if not self._held and (text := content(message.get("content"))) and self._is_new(name):
            yield Reply(text)
        for index, call in enumerate(tables(message.get("toolCalls"))):
            if string(call.get("status")) in _OUTCOMES and self._is_new(f"{name} {index}"):
                yield from _finished(call)

    def _removed(self, ids: list[object]) -> Iterator[Event]:
        copies = [name for name in self._since_measured if name not in ids]
        if self._held or (copies and self._measured in ids):
            if not self._held:
                yield self._rewind(len(copies))
            yield Compaction()
            yield from (Injected("the compaction's summary", summary.text) for summary in self._held[:1])
            self._since_measured, self._held = [], []

    def _rewind(self, turns: int) -> Rewind:
        self._turns -= turns
        self._since_measured = []
        return Rewind(turns)

    def _is_new(self, key: str) -> bool:
        is_new = key not in self._told
        self._told[key] = None
        return is_new


def _finished(call: Record) -> Iterator[Event]:
    answers = [table(part, "functionResponse", "response") for part in tables(call.get("result"))]
    output = "\n".join(string(answer.get("output") or answer.get("error")) for answer in answers)
    output, outcome = own_words(output)[0], _OUTCOMES[call["status"]]
    for use in tool_uses(string(call.get("name")), table(call, "args")):
        use.output, use.outcome = output, outcome
        if output.startswith("Tool execution blocked"):
            use.outcome = Outcome.DENIED
        elif str(call.get("resultDisplay")).startswith("Tool result blocked"):
            use.outcome = Outcome.OK  # a hook replaced the result, after the tool had done its work
        elif use.action is Action.RUN and "exceeded the timeout" in output[:300]:
            use.outcome = Outcome.TIMED_OUT
        elif use.action is Action.RUN and _FAILED_EXIT.search(output):
            use.outcome = Outcome.FAILED
        yield use


READER = Gemini
