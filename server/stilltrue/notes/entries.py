"""Passages into entries. A log's entry may take in a whole section; elsewhere each passage is one."""

import datetime as dt

from stilltrue.notes.dates import date_in, leading_date
from stilltrue.notes.fields import fields
from stilltrue.notes.grouping import decision_at
from stilltrue.notes.ids import id_key, leading_id
from stilltrue.notes.model import Entry, EntryId, Kind, Note, Part, Passage, Progress, Shape, Status
from stilltrue.notes.parts import nested
from stilltrue.notes.passages import Piece, read_passages
from stilltrue.notes.status import marks_in, progress_of, read_date, read_status, retiring_mark
from stilltrue.notes.titles import title_of
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_STATUS_OF_SECTION = {
    Part.REJECTED: Status.REJECTED,
    Part.HISTORY: Status.HISTORICAL,
    Part.EXAMPLE: Status.HISTORICAL,
    Part.FUTURE: Status.PROPOSED,
}


def read_entries(note: Note, pieces: list[Piece]) -> list[Entry]:
    entries: list[Entry] = []
    by_passage: dict[Passage, Entry] = {}
    index = 0
    while index < len(pieces):
        group = decision_at(note, pieces, index)
        entry = decision(note, group) if group else _single(note, pieces[index])
        index += len(group) or 1
        if entry is None:
            continue
        first = entry.passages[0]
        entry.parent = by_passage.get(first.lead) if first.lead else None
        entry.date = entry.date or _date_above(first)
        if entry.parent and entry.live:
            entry.status = entry.parent.status
        by_passage[first] = entry
        entries.append(entry)
    return entries


def decision(note: Note, group: list[Piece]) -> Entry:
    head = group[0].block
    passages = [piece.passage for piece in group]
    span = Span(head.span.start, max(piece.block.span.end for piece in group))
    entry = Entry(note, Kind.DECISION, head.shape, span, passages[0].prose, passages)
    entry.id = _id_of(entry, group[0])
    entry.title = title_of(entry)
    entry.date = read_date(entry)
    _mark_options(group)
    read_status(entry)
    if entry.live and entry.status_at and passages[0].part is Part.FUTURE and head.level:
        _settle(group)
    if _is_struck(group[0], entry):
        entry.status, entry.title = Status.SUPERSEDED, entry.title or passages[0].prose
    elif entry.live and passages[0].part in _STATUS_OF_SECTION:
        entry.status = _STATUS_OF_SECTION[passages[0].part]
    return entry


def _settle(group: list[Piece]) -> None:
    """An entry that was accepted is often left under "Open decisions". Read it as if it stood alone."""
    alone = {passage.prose.start: passage.part for _, passage in read_passages([piece.block for piece in group])}
    for _, passage in group:
        passage.part = alone.get(passage.prose.start, passage.part)
    _mark_options(group)


def _id_of(entry: Entry, head: Piece) -> EntryId | None:
    block, passage = head
    if block.shape is Shape.ROW:
        cells = [*fields(entry, "id_labels"), *(cell.prose for cell in passage.cells[:1])]
        cells += [
            Prose(entry.document.slice(span), span.start) for span in block.struck[:1] if block.cells[0].covers(span)
        ]
        return next(filter(None, (leading_id(cell, bare=True) for cell in cells)), None)
    stamp = leading_date(passage.prose.text)
    title = passage.prose.cut(stamp.end) if stamp else passage.prose
    if block.struck and block.struck[0].start <= max(title.start, block.span.start + 8):
        title = Prose(entry.document.slice(block.struck[0]), block.struck[0].start)
    found = leading_id(title, bare=block.shape is Shape.HEADING and not stamp)
    if found and block.shape is not Shape.HEADING and _is_a_name(found, passage):
        found = None
    # After a date, "RX-003 FIX" names the work that the entry is about.
    if found and not (stamp and not title.cut(found.span.end - title.start).text.startswith((":", "—", "-", "]"))):
        return found
    if block.number:
        number = entry.document.slice(block.number)
        return EntryId(number, id_key("", number), block.number)
    return None


def _is_a_name(found: EntryId, passage: Passage) -> bool:
    """True for the R2 of "R2 holds the uploads", which runs on into its sentence."""
    following = passage.prose.after(found.span.end, 1)
    is_apart = any(span.end == found.span.end for span in passage.emphases) or not following.text[:1].islower()
    return found.text.isalnum() and not is_apart and found.key[0].lower() not in WORDS["ids.in_file_names"]


def _mark_options(group: list[Piece]) -> None:
    """In one list of options, the chosen one is decided and the ones marked as rejected are not."""
    for block, passage in group[1:]:
        if block.shape not in (Shape.ITEM, Shape.ROW, Shape.PARAGRAPH) or passage.label_in(WORDS["status_labels"]):
            continue
        keys = passage.prose.keys
        rejected = WORDS["rejections"].within(keys)
        if passage.part is Part.REJECTED and block.shape is Shape.ITEM and not rejected and _is_chosen(passage):
            passage.part = Part.BODY
        elif passage.part is Part.BODY and block.shape is not Shape.PARAGRAPH and rejected and _is_rejected(passage):
            passage.part = Part.REJECTED


def _is_chosen(passage: Passage) -> bool:
    keys = passage.prose.keys
    return any(keys[first - 1] in "(—–-.[" or first == 0 for first, _ in WORDS["choices"].spans(keys))


def _is_rejected(passage: Passage) -> bool:
    return any(status is Status.REJECTED for status, _ in marks_in(passage.prose))


def _single(note: Note, piece: Piece) -> Entry | None:
    block, passage = piece
    if not passage.prose and not block.struck:
        return None
    span = Span(block.span.start, max(passage.prose.span.end, *(strike.end for strike in block.struck), 0))
    span = Span(span.start, max(span.end, note.document.line_span(note.document.line_of(span.end)).end))
    entry = Entry(
        note, Kind.STATEMENT, block.shape, block.span if block.shape is Shape.CODE else span, passage.prose, [passage]
    )
    if progress := progress_of(piece, note.document, rulebook=note.rulebook):
        entry.kind, (entry.progress, entry.progress_at) = Kind.TASK, progress
    if block.shape is Shape.ROW and passage.label:
        entry.title = title_of(entry)
    if block.shape is not Shape.CODE:
        if leading_date(passage.prose.text) or (entry.progress is Progress.DONE and not block.level):
            passage.part = nested(passage.part, Part.HISTORY)
        if _is_struck(piece, entry):
            entry.status = Status.SUPERSEDED
        elif not block.level and entry.kind is not Kind.TASK:
            entry.status, entry.status_at = retiring_mark(passage.prose)
    return entry


def _is_struck(head: Piece, entry: Entry) -> bool:
    """True if the entry's own words are struck through, whatever remark follows them."""
    block, passage = head
    if not block.struck:
        return False
    if block.shape is Shape.ROW:
        return any(cell.covers(block.struck[0]) and not block.prose.within(cell) for cell in block.cells)
    rest = (
        passage.body
        if entry.id is None or entry.id.span.end < passage.prose.start
        else passage.prose.cut(max(0, entry.id.span.end - passage.prose.start))
    )
    words = bare_words(rest)
    return not words or rest.text.lstrip(":.- ").startswith("(") or WORDS["after_strike"].at(words) > 0


def _date_above(passage: Passage) -> dt.datetime | None:
    return next(filter(None, (date_in(heading.text) for heading in reversed(passage.headings))), None)
