"""An entry's status and date, and a task's progress, as the note gives them."""

import datetime as dt
import re
from collections.abc import Iterator

from stilltrue.notes.dates import date_in, leading_date
from stilltrue.notes.model import Entry, Part, Passage, Progress, Shape, Status
from stilltrue.notes.parts import tasks_under
from stilltrue.notes.passages import Piece, cue_of
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

_BOX = re.compile(r"\[([ xX~/>!?P.✓✔-])\](?!\()")
_CITED_ENTRY = re.compile(r"\b(?:by|por) ")
_BOXES = {" ": Progress.OPEN, "-": Progress.DROPPED} | dict.fromkeys("xX✓✔", Progress.DONE)
_OPENS_ASIDE = frozenset({"(", "[", "（", "—", "–", "-", "←", "→", ":", "|", "·"})
_CLOSES_ASIDE = frozenset({")", "]", "）", ",", ";", ":", ".", "(", "—", "–", "-", "!", "by", "por", "on", "in", "see"})


def read_status(entry: Entry) -> None:
    """A mark that retires an entry counts even beside a status that still says accepted."""
    found = list(_statuses(entry))
    retiring = [status for status in found if status[0] in (Status.SUPERSEDED, Status.REJECTED)]
    if found:
        entry.status, entry.status_at = (retiring or found)[0]


def read_date(entry: Entry) -> dt.datetime | None:
    for prose in (*fields(entry, "date_labels"), *fields(entry, "status_labels")):
        # In "accepted; amended by the entry of 2026-08-09" the date is another entry's.
        if date := date_in(_CITED_ENTRY.split(prose.text)[0]):
            return date
    for passage in entry.passages[:3]:
        opening = passage.prose.text[:48]
        opening = _CITED_ENTRY.split(opening)[0]
        is_dated = passage is entry.passages[0] or leading_date(opening) or status_in(passage.prose)
        if is_dated and (date := date_in(passage.prose.text if passage.shape is Shape.HEADING else opening)):
            return date
    return None


def fields(entry: Entry, labels: str) -> Iterator[Prose]:
    """The values of an entry's fields with one of these labels: a labelled line, a section or a cell."""
    wanted = WORDS[labels]
    for index, passage in enumerate(entry.passages):
        if passage.cells:
            yield from (cell.prose for cell in passage.cells if cell.column in wanted)
        if passage.label_in(wanted) and passage.body and passage.part is not Part.REJECTED:
            yield passage.body
        elif index + 1 < len(entry.passages) and entry.passages[index + 1].shape is not Shape.HEADING:
            bare_label = passage.shape is Shape.HEADING or (passage.label and not passage.body)
            if bare_label and wanted.exactly(bare_words(passage.prose)):
                yield entry.passages[index + 1].prose


def title_cell(entry: Entry) -> Prose | None:
    """Of a row, the cell in which its title ends."""
    cells = [cell.prose for cell in entry.passages[0].cells if cell.prose.span.overlaps(entry.title.span)]
    return cells[-1] if cells else None


def status_in(prose: Prose) -> tuple[Status, Span] | None:
    """The status that the text opens with."""
    start = next((i for i, token in enumerate(prose.tokens) if token.kind is TokenKind.WORD), 0)
    return _status_at(prose, start)


def progress_of(piece: Piece, document: Document, *, rulebook: bool) -> tuple[Progress, Span | None] | None:
    block, passage = piece
    prose = passage.prose
    if block.checkbox:
        return _BOXES.get(document.text[block.checkbox.start + 1], Progress.OPEN), block.checkbox
    if block.shape in (Shape.ITEM, Shape.HEADING):
        box = _BOX.search(prose.text) if block.shape is Shape.HEADING else _BOX.match(prose.text)
        if box:
            return _BOXES.get(box[1], Progress.STARTED), Span(prose.start + box.start(), prose.start + box.end())
    if block.shape is Shape.ROW:
        return next(filter(None, (_cell_progress(*cell) for cell in passage.cells)), None)
    if block.shape is Shape.CODE or not prose:
        return None
    # In a rulebook a tick opens a "do", and a cross a "don't".
    if not rulebook and prose.tokens[0].kind is TokenKind.MARK and (marked := progress_at(prose, 0)):
        return marked
    if block.shape is not Shape.PARAGRAPH and (aside := progress_aside(prose)):
        return aside
    if block.shape is Shape.ITEM and block.parent is None and (state := _section_progress(passage)):
        return state, None
    return None


def progress_at(prose: Prose, index: int) -> tuple[Progress, Span] | None:
    state, length = WORDS.which("progress", prose.keys, index)
    if not state:
        return None
    return Progress(state), prose.span_of(prose.tokens[index], prose.tokens[index + length - 1])


def _section_progress(passage: Passage) -> Progress | None:
    if passage.lead:
        return tasks_under(cue_of(passage.lead))
    return tasks_under(bare_words(passage.headings[-1])) if passage.headings else None


def _cell_progress(column: str, prose: Prose) -> tuple[Progress, Span] | None:
    is_all_state = WORDS.which_exactly("progress", bare_words(prose)) and column in WORDS["other_progress_columns"]
    if not prose or not (column in WORDS["progress_columns"] or is_all_state or not column):
        return None
    words = [index for index, token in enumerate(prose.tokens) if token.kind is TokenKind.WORD]
    found = (progress_at(prose, words[0]) if words else None) or progress_at(prose, 0)
    last = max((index for index in range(len(prose.tokens)) if found and progress_at(prose, index)), default=0)
    if found and found[0] is Progress.DONE and (other := progress_at(prose, last)) and other[0] is not found[0]:
        return Progress.STARTED, prose.span  # "done, tests pending"
    return (found[0], Span(prose.start, found[1].end)) if found else None


def progress_aside(prose: Prose) -> tuple[Progress, Span] | None:
    """A state at the very end: "Phase 2 (done)", "Export — COMPLETE ✅", "← next"."""
    tokens = prose.tokens
    stop = len(tokens)
    while stop and (tokens[stop - 1].key in (")", "]", ".", "\ufe0f") or date_in(tokens[stop - 1].text)):
        stop -= 1
    for index in range(max(1, stop - 3), stop):
        found = progress_at(prose, index)
        if found and found[1].end == prose.start + tokens[stop - 1].end:
            before = tokens[index - 1]
            is_emoji = tokens[index].kind is TokenKind.MARK
            if is_emoji or before.key in _OPENS_ASIDE or before.key in WORDS["progress.done"]:
                return found
    return None


def _statuses(entry: Entry) -> Iterator[tuple[Status, Span]]:
    for prose in fields(entry, "status_labels"):
        for index in _aside_starts(prose, also=(",", ";", ".", "then", "now", "later")):
            if found := _status_at(prose, index):
                yield found
    for prose in fields(entry, "replaced_by_labels"):
        if any(token.kind is not TokenKind.MARK for token in prose.tokens) and not WORDS["none"].at(prose.keys):
            yield Status.SUPERSEDED, prose.span
    first = entry.passages[0]
    yield from marks_in(title_cell(entry) or first.prose)
    for passage in entry.passages[1:]:
        if passage.part in (Part.BODY, Part.META, Part.HISTORY) and passage.lead is None:
            found = _opening_mark(passage.prose)
            if found and (passage is entry.passages[1] or found[0] is Status.SUPERSEDED):
                yield found


def marks_in(prose: Prose) -> Iterator[tuple[Status, Span]]:
    """Statuses that stand apart from the sentence: "(superseded by D-3)", "[REJECTED]", "— rejected, too slow"."""
    return ((status, span.moved(prose.start)) for status, span in _marks_in(prose.text))


@recent
def _marks_in(text: str) -> list[tuple[Status, Span]]:
    prose = Prose(text)
    found = ((index, _status_at(prose, index)) for index in _aside_starts(prose, also=(".",)))
    return [mark for index, mark in found if mark and _is_mark(prose, index, mark[1])]


def _opening_mark(prose: Prose) -> tuple[Status, Span] | None:
    start = next((i for i, token in enumerate(prose.tokens[:8]) if token.kind is TokenKind.WORD), 0)
    start += WORDS["mark_openers"].at(prose.keys, start)
    found = _status_at(prose, start)
    return found if found and _is_mark(prose, start, found[1]) else None


def _is_mark(prose: Prose, index: int, span: Span) -> bool:
    """False where the word starts an ordinary sentence: "Replaced the icon", "Dropped: Celery"."""
    rest = prose.after(span.end, 8)
    word = prose.within(span).keys
    if WORDS["unmistakable_marks"].exactly(word):
        return not rest or rest.keys[0] in _CLOSES_ASIDE or bool(leading_date(rest.text))
    bracketed = index > 0 and prose.keys[index - 1] in ("(", "[") and rest.keys[:1] in ((")",), ("]",))
    return bracketed or (rest.keys[:1] in (("by",), ("por",)) and (index == 0 or prose.keys[index - 1] in "([."))


def _aside_starts(prose: Prose, also: tuple[str, ...]) -> Iterator[int]:
    opens = True
    for index, token in enumerate(prose.tokens):
        if opens and token.kind is TokenKind.WORD:
            yield index
        if token.kind is not TokenKind.MARK or token.key in also or token.key in _OPENS_ASIDE:
            opens = token.key in also or token.key in _OPENS_ASIDE


def _status_at(prose: Prose, index: int) -> tuple[Status, Span] | None:
    status, length = WORDS.which("status", prose.keys, index)
    if not status:
        return None
    if WORDS["in_part"].within(prose.keys[index + length : index + length + 6]):
        status = Status.LIVE
    return Status(status), prose.span_of(prose.tokens[index], prose.tokens[index + length - 1])
