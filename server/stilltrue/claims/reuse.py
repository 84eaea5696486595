"""While a long log is being typed in, all its other decisions only move. What was read from them is moved too."""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from stilltrue.notes.model import Entry, Kind, Note, Role
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose

T = TypeVar("T")
Earlier = dict[Hashable, tuple[Entry, list[Any]]]


def read_each(
    note: Note, entries: list[Entry], read: Callable[[Entry], list[T]], earlier: Earlier
) -> dict[Entry, list[T]]:
    """`earlier` holds what the last call read, and is brought up to date.

    Only a log's decisions are reused: how other entries are read can depend on their neighbours.
    """
    found: dict[Entry, list[T]] = {}
    kept: Earlier = {}
    for entry in entries:
        key = _signature(entry) if note.role is Role.LOG and entry.kind is Kind.DECISION else None
        if key in earlier:
            old, values = earlier[key]
            found[entry] = [cast(T, _moved(value, old, entry)) for value in values]
        else:
            found[entry] = read(entry)
        if key:
            kept[key] = (entry, found[entry])
    earlier.clear()
    earlier.update(kept)
    return found


def _signature(entry: Entry) -> Hashable:
    """All that a reader can see of a decision."""
    note, start = entry.note, entry.span.start
    text = note.document.slice(Span(start, max(span.end for span in (entry.span, *entry.comments))))
    # A table's head and a link's definition stand outside the entry.
    passages = tuple(
        (each.part, each.prose.text, *(cell.column for cell in each.cells), *(link.target for link in each.links))
        for each in entry.passages
    )
    first = entry.passages[0]
    above = tuple(heading.text for heading in first.headings), first.lead and first.lead.prose.text
    has_title = bool(first.headings) and first.headings[0].start == note.entries[0].title.start
    return text, passages, above, has_title, entry.status, entry is note.entries[0], note.english, note.folder


def _moved(value: Any, old: Entry, new: Entry) -> Any:
    by = new.span.start - old.span.start
    if isinstance(value, Span):
        return Span(value.start + by, value.end + by)
    if isinstance(value, Prose):
        return Prose(value.text, value.start + by) if by else value
    if isinstance(value, Entry | Document):
        return new if isinstance(value, Entry) else new.document
    if isinstance(value, tuple):
        items = [_moved(item, old, new) for item in value]
        return cast(Any, type(value))(*items) if hasattr(value, "_fields") else tuple(items)
    if is_dataclass(value) and hasattr(value, "entry"):
        return replace(
            cast(Any, value), **{each.name: _moved(getattr(value, each.name), old, new) for each in fields(value)}
        )
    return value
