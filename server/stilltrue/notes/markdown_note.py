"""A Markdown file into a note."""

import datetime as dt
import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from stilltrue.notes.banners import historical_spans, mark_dated_sections
from stilltrue.notes.dates import date_in
from stilltrue.notes.discovery import Form, Source
from stilltrue.notes.entries import decision, read_entries
from stilltrue.notes.fences import left_open
from stilltrue.notes.fields import fields_in
from stilltrue.notes.front_matter import globs_in, read_front_matter
from stilltrue.notes.ids import file_number, id_key, leading_id
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import (
    Checkpoint,
    CheckpointForm,
    Entry,
    EntryId,
    Kind,
    Note,
    Part,
    Progress,
    Role,
    Shape,
    Status,
)
from stilltrue.notes.passages import Piece, read_passages
from stilltrue.notes.status import is_put_aside, progress_at, status_in
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Span
from stilltrue.text.spelling import is_count

MAX_STAMP_TOKENS = 24
_COMPACT_DATE = re.compile(r"^(20\d\d)(\d\d)(?=\d\d)")


class _Stamp(NamedTuple):
    start: int
    turn: int | None
    date: dt.datetime | None


def read_markdown(note: Note, source: Source) -> None:
    document = note.document
    end = len(document.text)
    markdown = parse_markdown(document.text)
    front_matter = read_front_matter(document, markdown.front_matter)
    pieces = read_passages(markdown.blocks)
    note.problems += left_open(document.lf_text, markdown)
    note.globs = (globs_in(note.path, front_matter) or source.globs) if note.rulebook else ()
    if source.form is Form.ADR and _is_one_record(pieces):
        note.entries = [_record(note, pieces, front_matter)]
    else:
        if note.role is Role.STANDING and source.form is not Form.CHECKPOINT:
            mark_dated_sections(pieces, end)
        note.entries = read_entries(note, pieces)
        opening = _opening(note, pieces)
        records = historical_spans(pieces, len(opening), note.role, end)
        if source.form is Form.CHECKPOINT:
            records += _read_stamps(note, pieces)
        note.historical = Span(0, end) in records or _is_over(note, [*front_matter, *opening])
        is_record = _covered_by(records)
        for entry in note.entries:
            if entry.live and (note.historical or is_record(entry.title.span)):
                entry.status = Status.HISTORICAL
        _date_undated(note, [*front_matter, *pieces[:8]])
    _attach_comments(note, markdown.comments)


def _covered_by(spans: list[Span]) -> Callable[[Span], bool]:
    """Whether one of the spans covers another. Many of them may run to the end of the note."""
    ordered = sorted(spans)
    furthest_ends = [-1, *accumulate((span.end for span in ordered), max)]
    return lambda inner: furthest_ends[bisect_right(ordered, inner.start, key=lambda span: span.start)] >= inner.end


def _is_one_record(pieces: list[Piece]) -> bool:
    """False for a file in an ADR folder that is a log of its own."""
    ids = [found for block, passage in pieces if block.level and (found := leading_id(passage.prose))]
    if not pieces:
        return False
    return len(ids) < 2 or (pieces[0].block.level == 1 and leading_id(pieces[0].passage.prose, bare=True) is not None)


def _record(note: Note, pieces: list[Piece], front_matter: list[Piece]) -> Entry:
    first = next((index for index, piece in enumerate(pieces) if piece.block.level == 1), 0)
    entry = decision(note, [pieces[first], *pieces[:first], *pieces[first + 1 :], *front_matter])
    entry.shape, entry.span = Shape.FILE, Span(0, len(note.document.text))
    name = note.path.rpartition("/")[2]
    entry.date = entry.date or date_in(_COMPACT_DATE.sub(r"\1-\2-", name)[:10])
    number = file_number(name)
    if entry.id and entry.id.key[0]:
        return entry
    if number or entry.id:
        number = number or (entry.id.text if entry.id else "")
        entry.id = EntryId(f"ADR-{number}", id_key("ADR", number), entry.id.span if entry.id else entry.title.span)
    return entry


def _opening(note: Note, pieces: list[Piece]) -> list[Piece]:
    """The title and the lines under it, which speak of the whole note. A log's first entry speaks of itself."""
    decisions = (entry for entry in note.entries if entry.kind is Kind.DECISION and note.role is Role.LOG)
    stop = next((entry.span.start for entry in decisions), len(note.document.text))
    top = [*pieces[:1], *takewhile(lambda piece: not piece.block.level, pieces[1:8])]
    return [piece for piece in top if piece.block.span.start < stop]


def _is_over(note: Note, top: list[Piece]) -> bool:
    """True if a status at the top retires the note, or if it is a plan that is shelved or has nothing left to do."""
    passages = [passage for _, passage in takewhile(lambda piece: piece.block.level < 2, top)]
    values = [
        value
        for value, passage in fields_in(passages, "status_labels")
        # The status in an item or a row is its own.
        if value and (passage.shape is Shape.PARAGRAPH or passage.label_in(WORDS["status_labels"]))
    ]
    if any((found := status_in(value)) and found[0] in (Status.SUPERSEDED, Status.REJECTED) for value in values):
        return True
    if note.role is not Role.PLAN:
        return False
    notices = [passage.prose for passage in passages if passage.shape is Shape.PARAGRAPH and not passage.label]
    if any(map(is_put_aside, [*values, *notices])):
        return True
    if any((progress := progress_at(value, 0)) and progress[0] is Progress.DONE for value in values):
        return True
    tasks = [entry for entry in note.entries if entry.progress_at and entry.passages[0].part is not Part.CHECKLIST]
    # One "(shipped)" in a plan says nothing of the rest of it.
    is_tracked = len(tasks) > 1 or any(note.document.slice(task.progress_at or task.span)[0] == "[" for task in tasks)
    finished = (Progress.DONE, Progress.DROPPED)
    return is_tracked and all(task.progress in finished for task in tasks) and not _has_unmarked_phase(note)


def _has_unmarked_phase(note: Note) -> bool:
    """Some plans mark what is done, and leave the rest bare."""
    headings = [entry for entry in note.entries if entry.shape is Shape.HEADING]
    marked = {bare_words(entry.title)[:1] for entry in headings if entry.progress}
    return any(bare_words(entry.title)[:1] in marked and not entry.progress for entry in headings)


def _read_stamps(note: Note, pieces: list[Piece]) -> list[Span]:
    """Record the newest of the stacked checkpoints, and return where the older ones are."""
    end = len(note.document.text)
    stamps: list[_Stamp] = []
    for before, piece in pairwise([None, *pieces]):
        if piece and (stamp := _stamp(piece)):
            if stamps and before and before.block.span.start == stamps[-1].start:  # a title, and the line under it
                last = stamps.pop()
                stamp = _Stamp(last.start, stamp.turn or last.turn, stamp.date or last.date)
            stamps.append(stamp)
    spans = [Span(*pair) for pair in pairwise([*(stamp.start for stamp in stamps), end])]
    all_dated = all(stamp.date for stamp in stamps)
    ranks = [(stamp.date if all_dated and stamp.date else dt.datetime.min, stamp.turn or 0) for stamp in stamps]
    newest = max(range(len(stamps)), key=ranks.__getitem__, default=None)
    name = note.path.rpartition("/")[2].partition(".")[0]
    note.checkpoint = Checkpoint(name, CheckpointForm.MARKDOWN, Span(0, end))
    if newest is not None:
        note.checkpoint = Checkpoint(name, CheckpointForm.MARKDOWN, spans[newest], *stamps[newest][1:])
    for entry in note.entries:
        first = entry.passages[0]
        if entry.kind is Kind.STATEMENT and first.shape is Shape.ITEM and first.label_in(WORDS["checkpoint_facts"]):
            entry.kind = Kind.DECISION
        if above := bisect_right(stamps, entry.title.start, key=lambda stamp: stamp.start):
            entry.date = entry.date or stamps[above - 1].date
    return [span for span, rank in zip(spans, ranks, strict=True) if newest is not None and rank < ranks[newest]]


def _stamp(piece: Piece) -> _Stamp | None:
    block, passage = piece
    prose = passage.prose
    if block.parent or block.shape not in (Shape.HEADING, Shape.PARAGRAPH) or len(prose.tokens) > MAX_STAMP_TOKENS:
        return None
    words = bare_words(prose)
    if words and not (WORDS["stamp_words"].within(words) if block.level else WORDS["stamp_words"].at(words)):
        return None
    turns = (int(after) for key, after in pairwise(prose.keys) if key == "turn" and is_count(after))
    stamp = _Stamp(block.span.start, next(turns, None), date_in(prose.text))
    return stamp if stamp.turn is not None or stamp.date else None


def _date_undated(note: Note, top: list[Piece]) -> None:
    """A note about today is as old as its "Last updated" line."""
    dates = (date_in(passage.body.text) for _, passage in top if passage.label_in(WORDS["stamp_labels"]))
    if note.role is not Role.LOG and (date := next(filter(None, dates), None)):
        for entry in note.entries:
            entry.date = entry.date or date


def _attach_comments(note: Note, comments: list[Span]) -> None:
    """A comment belongs to the entry that it is in, or else to the one above it."""
    for comment in comments:
        if above := bisect_right(note.entries, comment.start, key=lambda entry: entry.span.start):
            note.entries[above - 1].comments.append(comment)
