"""The statuses that an index of decision records gives them."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.notes.ids import id_key, leading_id
from stilltrue.notes.model import Entry, Note, Passage, Reach, Shape, Status
from stilltrue.notes.status import marks_in, status_in
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Span


class Listed(NamedTuple):
    note: Note
    status: Status
    status_at: Span
    record: Entry


def listed_statuses(notes: list[Note]) -> Iterator[Listed]:
    records = {note.path: note.entries[0] for note in notes if note.entries and note.entries[0].shape is Shape.FILE}
    for index in (note for note in notes if note.reach is Reach.INDEX and not note.historical):
        for passage in (entry.passages[0] for entry in index.entries):
            if (status := _status(passage)) and (record := _record(index, passage, records)):
                yield Listed(index, *status, record)


def _status(passage: Passage) -> tuple[Status, Span] | None:
    if passage.shape is Shape.ITEM:
        titles = [link.label for link in passage.links]
        return next(
            (mark for mark in marks_in(passage.prose) if not any(each.covers(mark[1]) for each in titles)), None
        )
    return next((status_in(cell.prose) for cell in passage.cells if cell.column in WORDS["status_labels"]), None)


def _record(index: Note, passage: Passage, records: dict[str, Entry]) -> Entry | None:
    """By the id that opens the line, or else its first link. A later link may lead to what replaced it."""
    folder = posixpath.dirname(index.path)
    opening = passage.cells[0].prose if passage.cells else passage.prose
    own = leading_id(opening, bare=True)
    key = own.key if own else id_key("", opening.text) if opening.text.isdigit() else None
    if key and not (passage.links and passage.links[0].label.start <= opening.start):
        named = [
            record
            for path, record in records.items()
            if posixpath.dirname(path) == folder and record.id and key in (record.id.key, ("", record.id.key[1]))
        ]
        return named[0] if len(named) == 1 else None
    target = unquote(passage.links[0].target.partition("#")[0]) if passage.links else ""
    return records.get(posixpath.normpath(posixpath.join(folder, target)))
