"""An entry's status and date, and a task's progress, as the note gives them."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import takewhile

from stilltrue.notes.dates import date_in, find_date, leading_date
from stilltrue.notes.fields import Field, fields, fields_in, without_ticks
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Entry, Part, Passage, Progress, Shape, Status
from stilltrue.notes.parts import tasks_under
from stilltrue.notes.passages import Piece, cue_of
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Document, Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

MAX_STAMP_TOKENS = 12
_BOX = re.compile(r"\[([ xX~/>!?P.✓✔-])\](?!\()")
_CITED_ENTRY = re.compile(r"\b(?:by|por) ")
_BLANK = re.compile(r"^\(|^\[[^]]*\]$|[<{]|XX|NNN|\bif\b")
_BOXES = {" ": Progress.OPEN, "-": Progress.DROPPED} | dict.fromkeys("xX✓✔", Progress.DONE)
_OPENS_ASIDE = frozenset({"(", "[", "（", "—", "–", "-", "←", "→", ":", "|", "·"})
_CLOSES_ASIDE = frozenset({")", "]", "）", ",", ";", ":", ".", "(", "—", "–", "-", "!", "by", "por", "on", "in", "see"})
_RETIRED = (Status.SUPERSEDED, Status.REJECTED)
_Mark = tuple[Status, Span]


def read_status(entry: Entry) -> None:
    """A mark that retires an entry counts even beside a status that still says accepted."""
    stated = [(field, mark) for field in fields_in(entry.passages, "status_labels") if (mark := status_in(field.value))]
    # A title may only look like a field: "Status: pending means unpaid".
    own_words = None if entry.shape is Shape.ROW else entry.passages[0]
    stated = [
        (field, mark) for field, mark in stated if field.passage is not own_words or _stands_alone(field.value, mark[1])
    ]
    found = [*(mark for _, mark in stated), *_marks_of(entry)]
    if found:
        entry.status, entry.status_at = next((mark for mark in found if mark[0] in _RETIRED), found[0])
    own = [mark for field, mark in stated if _is_the_entrys_own(field, entry)]
    if any(status in _RETIRED and span == entry.status_at for status, span in own):
        entry.other_status_at = next((span for status, span in own if status is Status.LIVE), None)


def read_date(entry: Entry) -> dt.datetime | None:
    for prose in (*fields(entry, "date_labels"), *fields(entry, "status_labels")):
        # In "accepted; amended by the entry of 2026-08-09" the date is another entry's.
        if date := date_in(_CITED_ENTRY.split(prose.text)[0]):
            return date
    for passage in entry.passages[:3]:
        opening = passage.prose.text[:48]
        opening = _CITED_ENTRY.split(opening)[0]
        is_dated = passage is entry.passages[0] or leading_date(opening) or _opening_status(passage.prose)
        if is_dated and (date := date_in(passage.prose.text if passage.shape is Shape.HEADING else opening)):
            return date
    return None


def title_cell(entry: Entry) -> Prose | None:
    """Of a row, the cell in which its title ends."""
    cells = [cell.prose for cell in entry.passages[0].cells if cell.prose.span.overlaps(entry.title.span)]
    return cells[-1] if cells else None


def status_in(value: Prose) -> _Mark | None:
    """What a status field says today: "Proposed → Accepted", "Accepted, later replaced by D-3"."""
    found = _opening_status(value)
    for index in _aside_starts(value, also=(",", ";", ".", "->", "=>", "then", "now", "later")):
        later = _status_at(value, index)
        if later is None or (found and (found[0] in _RETIRED or later[0] is found[0])):
            continue
        # In "Accepted; dropped the cache" and "Accepted (rejected Redis)" the second word is about something else.
        is_next = found is None or (later[0] is not Status.PROPOSED and later[1].start > found[1].start)
        is_awaited = later[0] is Status.LIVE and WORDS["awaiting"].at(value.after(later[1].end, 2).keys)
        if is_next and not is_awaited and _stands_alone(value, later[1]):
            found = later
    return found


def retiring_mark(prose: Prose) -> tuple[Status, Span | None]:
    """The status of a statement. "(draft)" or "(open)" more likely describes the thing that it follows."""
    for status, span in marks_in(prose):
        is_at_an_end = not bare_words(prose.after(span.end, 8)) or prose.index_at(span.start) < 2
        if status in _RETIRED or (status is Status.PROPOSED and is_at_an_end and _is_unmistakable(prose, span)):
            return status, span
    return Status.LIVE, None


def is_put_aside(prose: Prose) -> bool:
    """True for "Shelved", "On hold until May" and "This plan was cancelled"."""
    start = _first_word(prose) + WORDS["plan_openers"].at(prose.keys, _first_word(prose))
    found = _status_at(prose, start)
    is_over = found is not None and (found[0] in _RETIRED or WORDS["shelved"].at(prose.keys, start) > 0)
    return found is not None and is_over and _stands_alone(prose, found[1])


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


def _is_the_entrys_own(field: Field, entry: Entry) -> bool:
    """False for the status of one of its parts, and for a dated update."""
    passage, head = field.passage, entry.passages[0]
    is_nested = passage.lead is not None and passage.lead is not head and passage.lead.shape is Shape.ITEM
    is_update = passage.label is not None and find_date(passage.label.text) is not None
    return len(passage.headings) <= len(head.headings) + 1 and not (is_nested or is_update)


def _marks_of(entry: Entry) -> Iterator[_Mark]:
    successors = (each for each in fields(entry, "replaced_by_labels") if _names_another(each, entry))
    yield from ((Status.SUPERSEDED, each.span) for each in successors)
    first = entry.passages[0]
    yield from marks_in(title_cell(entry) or first.prose)
    if first.shape is Shape.HEADING:
        yield from _tags_in(without_ticks(first.prose))
    opening = next((passage for passage in entry.passages[1:] if passage.prose), None)
    if opening and (opening.label_in(WORDS["date_labels"]) or leading_date(opening.prose.text)):
        yield from _tags_in(opening.prose) if len(opening.prose.tokens) <= MAX_STAMP_TOKENS else ()
    labels = WORDS["replaced_by_labels"]
    for passage in entry.passages[1:]:
        is_a_label = passage.shape is Shape.HEADING and labels.exactly(bare_words(passage.prose))
        is_free = passage.lead is None and not (passage.cells or is_a_label or passage.label_in(labels))
        if passage.part in (Part.BODY, Part.META, Part.HISTORY) and is_free:
            found = _opening_mark(passage.prose)
            if found and (
                passage is opening or (found[0] is Status.SUPERSEDED and not _is_a_struck_item(entry, passage, found))
            ):
                yield found


def _is_a_struck_item(entry: Entry, passage: Passage, mark: _Mark) -> bool:
    """Its mark is about that one point. A struck paragraph is mostly the whole decision."""
    document, start = entry.document, mark[1].start
    before = document.text[document.line_span(document.line_of(start)).start : start]
    return passage.shape is Shape.ITEM and "~~" in before


def _names_another(value: Prose, entry: Entry) -> bool:
    """False for a field that is left as its template had it: "none", "ADR-XXX", "(if any)"."""
    if named := leading_id(value):
        return not (entry.id and named.key[1] == entry.id.key[1])  # or it quotes another record's field
    is_none = all(token.kind is TokenKind.MARK for token in value.tokens) or WORDS["none"].at(value.keys)
    return not (is_none or _BLANK.search(value.text))


def _tags_in(title: Prose) -> Iterator[_Mark]:
    """A title is a few words, so any status apart from them is its own: "· OPEN", "(deferred until May)"."""
    for index in _aside_starts(title, also=()):
        found, before = _status_at(title, index), title.keys[index - 1] if index else ""
        if found and found[0] is not Status.LIVE and index and before != ":" and _stands_alone(title, found[1]):
            is_last = not bare_words(title.cut(found[1].end - title.start))
            if is_last or before in ("(", "[") or title.keys[title.index_at(found[1].end)] == "by":
                yield found


def marks_in(prose: Prose) -> Iterator[tuple[Status, Span]]:
    """Statuses that stand apart from the sentence: "(superseded by D-3)", "[REJECTED]", "— rejected, too slow"."""
    return ((status, span.moved(prose.start)) for status, span in _marks_in(prose.text))


@recent
def _marks_in(text: str) -> list[tuple[Status, Span]]:
    prose = Prose(text)
    found = ((index, _status_at(prose, index)) for index in _aside_starts(prose, also=(".",)))
    return [mark for index, mark in found if mark and _is_mark(prose, index, mark[1])]


def _first_word(prose: Prose) -> int:
    return next((index for index, token in enumerate(prose.tokens[:8]) if token.kind is TokenKind.WORD), 0)


def _opening_status(prose: Prose) -> _Mark | None:
    return _status_at(prose, _first_word(prose))


def _opening_mark(prose: Prose) -> _Mark | None:
    start = _first_word(prose)
    start += WORDS["mark_openers"].at(prose.keys, start)
    found = _status_at(prose, start)
    return found if found and _is_mark(prose, start, found[1]) else None


def _is_mark(prose: Prose, index: int, span: Span) -> bool:
    """False where the word starts an ordinary sentence: "Replaced the icon", "Dropped: Celery"."""
    rest = prose.after(span.end, 8)
    if _is_unmistakable(prose, span):
        if index and prose.keys[index - 1] == "." and _lists_alternatives(prose, span):
            return False
        return not rest or rest.keys[0] in _CLOSES_ASIDE or bool(leading_date(rest.text))
    bracketed = index > 0 and prose.keys[index - 1] in ("(", "[") and rest.keys[:1] in ((")",), ("]",))
    return bracketed or (rest.keys[:1] in (("by",), ("por",)) and (index == 0 or prose.keys[index - 1] in "([."))


def _is_unmistakable(prose: Prose, span: Span) -> bool:
    return WORDS["unmistakable_marks"].exactly(prose.within(span).keys)


def _lists_alternatives(prose: Prose, span: Span) -> bool:
    """True for "Use Redis. Rejected: RabbitMQ." Not for "Use Redis. Rejected: too costly."."""
    rest = prose.after(span.end, 2).tokens
    if len(rest) < 2 or rest[0].key != ":" or not WORDS["rejections"].exactly(prose.within(span).keys):
        return False
    is_name = rest[1].kind is TokenKind.CODE or (rest[1].text[0].isupper() and rest[1].key not in WORDS["english"])
    return is_name or (len(prose.sentences) > 2 and span.start >= prose.sentences[2].start)


def _stands_alone(prose: Prose, span: Span) -> bool:
    """False where the status word has an object, or describes the next word."""
    rest = prose.after(span.end, 8)
    if not rest or rest.tokens[0].kind is TokenKind.MARK:
        return True
    return WORDS["after_status"].at(rest.keys) > 0 or leading_date(rest.text) is not None


def _aside_starts(prose: Prose, also: tuple[str, ...]) -> Iterator[int]:
    opens = True
    for index, token in enumerate(prose.tokens):
        if opens and token.kind is TokenKind.WORD:
            yield index
        if token.kind is not TokenKind.MARK or token.key in also or token.key in _OPENS_ASIDE:
            opens = token.key in also or token.key in _OPENS_ASIDE


def _status_at(prose: Prose, index: int) -> tuple[Status, Span] | None:
    status, length = WORDS.which("status", prose.keys, index)
    if not status and (length := WORDS["shelved"].at(prose.keys, index)):
        status = Status.PROPOSED
    if not status:
        return None
    rest = prose.keys[index + length : index + length + 6]
    is_narrowed = rest[:1] in (("on",), ("for",), ("in",)) and "only" in takewhile(str.isalpha, rest)
    if is_narrowed or WORDS["in_part"].within(rest):
        status = Status.LIVE
    return Status(status), prose.span_of(prose.tokens[index], prose.tokens[index + length - 1])
