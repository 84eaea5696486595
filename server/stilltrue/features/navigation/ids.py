"""The id under the cursor, and the entry that it names, as plain data. `names.py` does the same for names."""

import re
import textwrap
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.navigation.names import Completions, Hover, Source
from stilltrue.features.navigation.outline import standing, title
from stilltrue.notes.ids import ids_in
from stilltrue.notes.model import Entry, Part, Shape
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose

MAX_SUMMARY_CHARACTERS = 300
_BEGUN_ID = re.compile(r"(?<![\w-])[A-Za-z]+-?\d*$")


class _Named(NamedTuple):
    span: Span
    entries: list[Entry]  # several, where an id was given twice


def hover(snapshot: Snapshot, path: str, offset: int) -> Hover | None:
    named = _cited_at(snapshot, path, offset)
    if named is None:
        return None
    entry = named.entries[0]
    sources = [Source(each.location, str(each.location), _summary(each)) for each in named.entries]
    return Hover(
        named.span, f"{entry.name}: {title(entry)}", None, standing(entry), sources=tuple(sources), about=entry
    )


def definition(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    named = _cited_at(snapshot, path, offset)
    return [entry.location for entry in named.entries] if named else []


def references(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    """The places that cite an entry, from one of them or from the entry's own title line."""
    named, note, ids = _cited_at(snapshot, path, offset), snapshot.note(path), snapshot.ledger.ids
    line = note.document.line_of(offset) if note else None
    meant = (
        named.entries if named else [each for each in ids.entries if each.note is note and each.location.line == line]
    )
    return [each.location for each in ids.citations if any(entry in meant for entry in ids.targets(each))]


def completions(snapshot: Snapshot, path: str, offset: int) -> Completions | None:
    """The ids that start with what has been typed."""
    note = snapshot.note(path)
    begun = _BEGUN_ID.search(note.document.text, max(0, offset - 20), offset) if note else None
    if begun is None:
        return None
    items = {
        entry.id.text: f"{title(entry)} ({standing(entry)})"
        for entry in snapshot.ledger.ids.entries
        if entry.id
        and entry.id.text.lower().startswith(begun[0].lower())
        and not (entry.note is note and entry.id.span.holds(offset))
    }
    return Completions(Span(*begun.span()), list(items.items())) if items else None


def _cited_at(snapshot: Snapshot, path: str, offset: int) -> _Named | None:
    ids, document = snapshot.ledger.ids, snapshot.tree.read(path)
    if snapshot.note(path):
        here = (each for each in ids.citations if each.entry.note.path == path and each.id.span.holds(offset))
        found = [_Named(each.id.span, ids.targets(each)) for each in here]
    elif document and ids.entries:
        start = max(0, offset - 20)
        written = (each for each in ids_in(Prose(document.text[start : offset + 20], start)) if each.span.holds(offset))
        found = [_Named(each.span, [it for it in ids.entries if it.id and it.id.key == each.key]) for each in written]
    else:
        found = []
    return next((each for each in found if each.entries), None)


def _summary(entry: Entry) -> str:
    """The first words after the title that say what was decided."""
    said = (
        passage.body.plain
        for passage in entry.passages
        if passage.part is Part.BODY
        and passage.shape not in (Shape.HEADING, Shape.CODE)
        and not passage.prose.span.overlaps(entry.title.span)
    )
    return textwrap.shorten(next(said, ""), MAX_SUMMARY_CHARACTERS, placeholder=" …")
