"""Copilot Chat's local sessions: <User>/workspaceStorage/<hash>/chatSessions/<session>.jsonl, or .json."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from stilltrue.transcripts.events import Compaction, Event, Injected, Prompt, Reply, Rewind, Usage, WindowSize, text_of
from stilltrue.transcripts.reader import Candidate, Estimate, Reader, children
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import Record, count, json_file, moment, parse, string, table, tables
from stilltrue.transcripts.tools import tool_uses

_SNAPSHOT, _SET, _APPEND = 0, 1, 2
_INSIDE_A_REQUEST = re.compile(rb'\{"kind": ?\d, ?"k": ?\["requests",')
_EDITORS = ("Code", "Code - Insiders", "VSCodium")
_MODEL = ["inputState", "selectedModel", "metadata"]


@dataclass(slots=True)
class _Request:
    text: str
    model: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    rounds_told: int = 0

    @property
    def is_turn(self) -> bool:
        return not self.text.startswith("/compact")


class Copilot(Reader):
    """The file is a log of changes to one JSON document. Only the changes that the meter needs are followed."""

    source = "copilot"
    title = "Copilot Chat"
    skims = True

    def __init__(self) -> None:
        self._length = 0
        self._requests: Recent[int, _Request] = Recent(1000)
        self._summaries: Recent[str, None] = Recent()
        self._model: Record = {}
        self._estimate: Estimate | None = Estimate()  # until the file shows that it has counts

    @staticmethod
    def recognises(record: Record) -> bool:
        is_change = record.get("kind") in (_SNAPSHOT, _SET, _APPEND) and isinstance(record.get("v"), dict | list)
        return is_change or isinstance(record.get("requests"), list)

    def counts(self, line: bytes) -> bool:
        is_detail = self._estimate is None and _INSIDE_A_REQUEST.match(line)
        return not is_detail or line.find(b'"summar') > 0

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        for user in _user_folders():
            for storage in children(user / "workspaceStorage"):
                if sessions := children(storage / "chatSessions", ".jsonl", ".json"):
                    for folder in _workspace_folders(storage):
                        yield from (Candidate(path, folder) for path in sessions)

    def read(self, record: Record) -> Iterator[Event]:
        kind, keys, value = record.get("kind"), record.get("k"), record.get("v")
        if kind == _SNAPSHOT or "requests" in record:
            document = table(value) or record
            yield from self._set(["inputState"], document.get("inputState"))
            yield from self._splice(0, document.get("requests"))
        elif kind == _APPEND and keys == ["requests"]:
            yield from self._splice(record["i"] if isinstance(record.get("i"), int) else self._length, value)
        elif kind == _SET and isinstance(keys, list):
            yield from self._set(keys, value)

    def _set(self, keys: list[Any], value: Any) -> Iterator[Event]:
        match keys:
            case ["inputState", *_] if keys[: len(_MODEL)] == _MODEL[: len(keys)]:
                inner = keys[len(_MODEL) :]
                self._model = self._model | _nested(inner, value) if inner else table(value, *_MODEL[len(keys) :])
                limit = count(self._model.get("maxInputTokens"))
                yield WindowSize(limit + count(self._model.get("maxOutputTokens")) if limit else None)
            case ["requests"]:
                yield from self._splice(0, value)
            case ["requests", int(index), *inner] if index in self._requests:
                yield from self._update(index, _nested(inner, value))

    def _splice(self, keep: int, requests: Any) -> Iterator[Event]:
        if dropped := [self._requests.pop(index, None) for index in range(max(keep, 0), self._length)]:
            yield Rewind(sum(request is None or request.is_turn for request in dropped))
            self._length -= len(dropped)
        for fields in tables(requests):
            request = _Request(string(table(fields, "message").get("text")), string(fields.get("modelId")))
            self._requests[self._length] = request
            self._length += 1
            if request.is_turn:
                yield Prompt(request.text, moment(fields.get("timestamp")))
            yield from self._update(self._length - 1, fields)

    def _update(self, index: int, fields: Record) -> Iterator[Event]:
        request, metadata = self._requests[index], table(fields, "result", "metadata")
        for counts in (metadata, table(fields, "result", "usage"), fields):
            request.prompt_tokens = count(counts.get("promptTokens")) or request.prompt_tokens
            completion = count(counts.get("completionTokens") or counts.get("outputTokens"))
            request.completion_tokens = completion or request.completion_tokens
        work = list(_work(fields, request))
        yield from work
        compacted = list(self._compactions(metadata))
        yield from compacted
        if request.prompt_tokens:
            self._estimate = None
            # The count of a /compact request is that of the history before it was summed up.
            if request.is_turn and index == self._length - 1:
                yield Usage(request.prompt_tokens + request.completion_tokens, request.model)
        elif self._estimate and work:
            self._estimate = Estimate() if compacted else self._estimate
            self._estimate.add("\n".join([request.text, *map(text_of, compacted or work)]))
            yield Usage(self._estimate.tokens, request.model, estimated=True)

    def _compactions(self, metadata: Record) -> Iterator[Event]:
        for summary in tables(metadata.get("summaries")) or tables([metadata.get("summary")]):
            key = string(summary.get("toolCallRoundId")) or string(summary.get("text"))[:200]
            if key not in self._summaries:
                self._summaries[key] = None
                yield Compaction()
                yield Injected("the compaction's summary", string(summary.get("text")))


def _work(fields: Record, request: _Request) -> Iterator[Event]:
    metadata = table(fields, "result", "metadata")
    rounds = tables(metadata.get("toolCallRounds"))
    if not rounds and "result" in fields and not request.rounds_told:
        text = "".join(string(part.get("value")) for part in tables(fields.get("response")) if "kind" not in part)
        rounds = [{"response": text}] if text else []
    for step in rounds[request.rounds_told :]:
        request.rounds_told += 1
        if text := string(step.get("response")):
            yield Reply(text)
        for call in tables(step.get("toolCalls")):
            arguments = table(call, "arguments") or table(parse(string(call.get("arguments"))))
            uses = tool_uses(string(call.get("name")), arguments)
            uses[-1].output = "".join(_leaves(table(metadata, "toolCallResults", string(call.get("id")))))
            yield from uses


def _leaves(result: Record) -> Iterator[str]:
    """The text of a tool's result, which is a tree of prompt nodes."""
    waiting: list[Any] = [result]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict):
            waiting += [node.get(key) for key in ("children", "node", "value", "text", "content")]


def _nested(keys: list[Any], value: Any) -> Record:
    for key in reversed(keys):
        value = {str(key): value}
    return table(value)


def _user_folders() -> Iterator[Path]:
    home = Path.home()
    bases = {"darwin": home / "Library/Application Support", "win32": os.environ.get("APPDATA")}
    base = Path(bases.get(sys.platform) or os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    return (base / editor / "User" for editor in _EDITORS)


@lru_cache(maxsize=1024)
def _workspace_folders(storage: Path) -> list[Path]:
    workspace = json_file(storage / "workspace.json")
    if folder := _local_path(string(workspace.get("folder"))):
        return [folder]
    file = _local_path(string(workspace.get("workspace")))
    return [file.parent / string(item.get("path")) for item in tables(json_file(file).get("folders"))] if file else []


def _local_path(uri: str) -> Path | None:
    if not uri.startswith("file:///"):
        return None
    path = unquote(urlsplit(uri).path)
    return Path(path.removeprefix("/") if sys.platform == "win32" else path)


READER = Copilot
