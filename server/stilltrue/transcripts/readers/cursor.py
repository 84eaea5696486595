"""Cursor: ~/.cursor/projects/<slug>/agent-transcripts/<session>/<session>.jsonl.

It holds no counts and no tool results, so the figure is an estimate, and a low one. Cursor's database has counts, but
also login tokens, and is never opened.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from stilltrue.transcripts.events import Event, Injected, Prompt, Reply
from stilltrue.transcripts.reader import Candidate, Estimate, Reader, children, slug
from stilltrue.transcripts.records import Record, content, string, table, tables
from stilltrue.transcripts.tools import tool_uses


class Cursor(Reader):
    source = "cursor"
    title = "Cursor"

    def __init__(self) -> None:
        self._estimate = Estimate()

    @staticmethod
    def recognises(record: Record) -> bool:
        return "role" in record and "type" not in record and "content" in table(record, "message")

    @staticmethod
    def candidates(roots: Sequence[Path]) -> Iterator[Candidate]:
        for project in children(Path.home() / ".cursor" / "projects"):
            for root in roots:
                if folder := _folder_named(_squeezed(project.name), root):
                    for entry in children(project / "agent-transcripts"):
                        path = entry if entry.suffix == ".jsonl" else entry / f"{entry.name}.jsonl"
                        yield Candidate(path, folder)

    def read(self, record: Record) -> Iterator[Event]:
        return self._estimate.following(_events(record))


def _events(record: Record) -> Iterator[Event]:
    body = table(record, "message").get("content")
    text = content(body)
    if record.get("role") == "user" and text:
        before, found, rest = text.partition("<user_query>")
        typed, _, after = rest.partition("</user_query>")
        yield Prompt(typed.strip() if found else text)
        if found and (added := (before + after).strip()):
            yield Injected("the client", added)
    elif record.get("role") == "assistant":
        if text:
            yield Reply(text)
        for block in tables(body):
            if block.get("type") == "tool_use":
                arguments = table(block, "input") or {"patch": block.get("input")}
                yield from tool_uses(string(block.get("name")), arguments)


def _folder_named(name: str, folder: Path) -> Path | None:
    """The folder, or the one below it, that has this slug. Nothing else says where a session ran."""
    own = _squeezed(folder)
    if name == own:
        return folder
    if not name.startswith(f"{own}-"):
        return None
    deeper = (child for child in children(folder) if _squeezed(child) != own and child.is_dir())
    return next(filter(None, (_folder_named(name, child) for child in deeper)), None)


def _squeezed(folder: Path | str) -> str:
    return re.sub("-+", "-", slug(folder)).strip("-")


READER = Cursor
