"""While a long note is being typed in, all its other entries only move. What was read from them is moved too."""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

from stilltrue.claims.references import is_in_a_report
from stilltrue.notes.model import Entry, Kind, Role, Shape
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose

T = TypeVar("T")
Earlier = dict[Hashable, tuple[Entry, list[Any]]]
_PLACELESS = (str, int, frozenset)


def read_each(entries: list[Entry], read: Callable[[Entry], list[T]], earlier: Earlier) -> dict[Entry, list[T]]:
    """`earlier` holds what the last call read, and is brought up to date.

    A bare heading is always read again, since it takes its state from the entries under it.
    """
    found: dict[Entry, list[T]] = {}
    kept: Earlier = {}
    for entry in entries:
        key = _signature(entry) if entry.kind is Kind.DECISION or entry.shape is not Shape.HEADING else None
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
    """All that a reader can see of an entry. A reader that looks further must add what it looks at."""
    note, first = entry.note, entry.passages[0]
    text = note.document.slice(Span(entry.span.start, max(span.end for span in (entry.span, *entry.comments))))
    # A table's head and a link's definition stand outside the entry.
    passages = tuple(
        (each.part, each.prose.text, *(cell.column for cell in each.cells), *(link.target for link in each.links))
        for each in entry.passages
    )
    top = note.entries[0].title.start
    above = [(heading.text, heading.start == top) for heading in first.headings]
    lead = first.lead
    while lead:
        above.append((f"{lead.shape} {lead.label and lead.label.text} {lead.prose.text}", lead.prose.start == top))
        lead = lead.lead
    own = entry.kind, entry.shape, entry.status, entry.progress, entry.date, entry.title.start == top
    whole = note.role, note.reach, note.hops, note.english, note.folder, note.globs, note.checkpoint is None
    return text, passages, tuple(above), own, whole, note.role is not Role.LOG and is_in_a_report(entry)


def _moved(value: Any, old: Entry, new: Entry) -> Any:
    if value is None or isinstance(value, _PLACELESS):
        return value
    by = new.span.start - old.span.start
    if isinstance(value, Span | Prose):
        return value.moved(by)
    if isinstance(value, Entry | Document):
        return new if isinstance(value, Entry) else new.document
    if isinstance(value, tuple):
        items = [_moved(item, old, new) for item in value]
        return cast(Any, type(value))(*items) if hasattr(value, "_fields") else tuple(items)
    if is_dataclass(value) and hasattr(value, "entry"):
        kind: Any = type(value)
        return kind(**{name: _moved(getattr(value, name), old, new) for name in _fields(kind)})
    return value


@cache
def _fields(kind: Any) -> list[str]:
    return [each.name for each in fields(kind)]
