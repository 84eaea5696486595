"""The notes as a model is shown them: numbered lines, with what we know about each entry."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Note, Role, Status
from stilltrue.text.document import Document, Span
from stilltrue.text.masking import mask
from stilltrue.text.tokens import count_tokens

_ROLES = {Role.STANDING: "describes today", Role.LOG: "a log of decisions", Role.PLAN: "a plan"}
_MOST_LINES_ABOVE = 6
_GUTTER_TOKENS = 3
# Agents' command lines attach the file that `@path` names, even with their tools off.
_MENTION = re.compile(r"(?<![A-Za-z0-9])@")
INERT_AT = "＠"
_PADDING = re.compile(r"(?<=\S)[ \t]{2,}|(?<=---)-+")


class Line(NamedTuple):
    path: str
    number: int  # 0 is the note's own header


class Sheet:
    def __init__(self, snapshot: Snapshot) -> None:
        self.entries = snapshot.ledger.live
        self._notes = {note.path: note for note in snapshot.notes}
        self._texts: dict[Line, str] = {}
        self._remarks: dict[Line, str] = {}
        self._written: dict[Line, str] = {}
        self._lines: dict[Entry, frozenset[Line]] = {}
        self._tokens = cache(self._count)
        for note in snapshot.notes:
            self._read(snapshot, note)

    def lines(self, entry: Entry) -> frozenset[Line]:
        """The entry's own lines, and those without which it cannot be understood."""
        return self._lines[entry]

    def tokens(self, lines: Iterable[Line]) -> int:
        return sum(map(self._tokens, lines))

    def show(self, entries: Iterable[Entry], flagged: Collection[Entry] = ()) -> str:
        lines = sorted({line for entry in entries for line in self.lines(entry)})
        new = {line: "+" for entry in flagged for line in _own_lines(entry)}
        return "\n".join(self._rows(lines, new))

    def show_numbered(self, entries: Sequence[Entry]) -> str:
        """With `#1`, `#2` and so on before the first line of each."""
        marks: dict[Line, str] = {}
        for number, entry in enumerate(entries, 1):
            first = _own_lines(entry)[0]
            marks[first] = f"{marks.get(first, '')}#{number} "
        return "\n".join(self._rows(sorted({line for entry in entries for line in self.lines(entry)}), marks))

    def _rows(self, lines: list[Line], marks: Mapping[Line, str]) -> Iterator[str]:
        last, written = 0, ""
        for line in lines:
            if line.number == 0:
                last, written = 0, ""
                yield f"\n{self._texts[line]}"
                continue
            if any(Line(line.path, number) in self._texts for number in range(last + 1, line.number)):
                yield "…"
            if self._written.get(line, written) != written:
                written = self._written[line]
                yield f"{{written {written}}}"
            if line in self._remarks:
                yield self._remarks[line]
            yield f"{marks.get(line, '')}{line.number}| {self._texts[line]}"
            last = line.number

    def _count(self, line: Line) -> int:
        return count_tokens(f"{self._remarks.get(line, '')}{self._texts[line]}") + _GUTTER_TOKENS

    def _read(self, snapshot: Snapshot, note: Note) -> None:
        if not any(entry.live for entry in note.entries):
            return
        path, document = note.path, note.document
        scope = f"; governs {' '.join([note.folder, *note.globs]).strip()}" if note.folder or note.globs else ""
        self._texts[Line(path, 0)] = inert(f"=== {path} ({_ROLES[note.role]}{scope})")
        # As a whole, since a table's header or a key's first line says what the lines below it are.
        masked = mask("\n".join(map(document.line_text, range(1, document.line_count + 1))), keep_lines=True)
        for number, text in enumerate(map(str.rstrip, masked.split("\n")), 1):
            if text:
                self._texts[Line(path, number)] = inert(_PADDING.sub(lambda run: run[0][0].strip("-"), text))
        owned = {line for entry in note.entries for line in _own_lines(entry)}
        retired: list[Line] = []
        for entry in note.entries:
            own = _own_lines(entry)
            if remark := _remark(entry):
                self._remarks.setdefault(own[0], remark)
            if entry.live:
                self._lines[entry] = frozenset(
                    line
                    for line in (Line(path, 0), *_setting(entry), *_loose_lines_above(own[0], owned), *retired, *own)
                    if line in self._texts
                )
                retired.clear()
                if snapshot.tree.head and not entry.date:
                    commit = snapshot.repo.history.written_in(document.at(entry.span))
                    self._written[own[0]] = str(commit.date) if commit else "on a day unknown to git"
            elif entry.id and entry.status is not Status.HISTORICAL:
                retired.append(own[0])  # so that a link to it leads somewhere


def entries_counted(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"


def inert(text: str) -> str:
    return _MENTION.sub(INERT_AT, text)


def _remark(entry: Entry) -> str:
    known = [entry.id.text if entry.id else "", f"dated {entry.date:%Y-%m-%d}" if entry.date else ""]
    if not entry.live:
        known.append(f"not live: {entry.status}")
    elif not entry.id and len(entry.passages) == 1:
        return ""  # its date stands in its own line or in a heading above
    return inert(f"{{{', '.join(filter(None, known))}}}") if any(known) else ""


def _own_lines(entry: Entry) -> list[Line]:
    return _lines_of(entry.document, entry.span)


def _lines_of(document: Document, span: Span) -> list[Line]:
    first, last = document.line_of(span.start), document.line_of(max(span.start, span.end - 1))
    return [Line(document.path, number) for number in range(first, last + 1)]


def _setting(entry: Entry) -> Iterator[Line]:
    """The headings over an entry, and the items or the sentence that lead to it."""
    for passage in entry.passages[:1]:
        spans, lead = [heading.span for heading in passage.headings], passage.lead
        while lead:
            spans.append(lead.prose.span)
            lead = lead.lead
        for span in spans:
            yield from _lines_of(entry.document, span)


def _loose_lines_above(first: Line, owned: set[Line]) -> Iterator[Line]:
    """Lines in no entry: a table's header, front matter, a checkpoint's keys."""
    for number in range(first.number - 1, max(0, first.number - 1 - _MOST_LINES_ABOVE), -1):
        if Line(first.path, number) in owned:
            return
        yield Line(first.path, number)
