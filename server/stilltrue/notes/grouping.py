"""Where a decision starts and ends, in each shape that logs take."""

from stilltrue.notes.dates import find_date, is_time_stamp, leading_date
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Note, Part, Passage, Role, Shape
from stilltrue.notes.parts import holds_decisions, is_field
from stilltrue.notes.passages import Piece
from stilltrue.notes.words import WORDS, bare_words

_BELOW_ALL_HEADINGS = 7
_DECIDING_PARTS = (Part.BODY, Part.NAMES)


def decision_at(note: Note, pieces: list[Piece], index: int) -> list[Piece]:
    """The pieces of the decision that starts here, if one does."""
    block, passage = pieces[index]
    if block.parent or not (note.role is Role.LOG or _among_decisions(passage)):
        return _with_nested(pieces, index) if _is_labelled_decision(pieces[index]) else []
    if block.level:
        return _section(pieces, index, note.role) if _heads_decision(pieces, index, note.role) else []
    if passage.part not in _DECIDING_PARTS and not leading_id(passage.prose):
        return []
    if block.shape is Shape.PARAGRAPH:
        return _section(pieces, index, note.role) if _opens_paragraph(pieces[index]) else []
    is_empty = not passage.prose and not block.struck
    is_task = block.checkbox and note.role is not Role.LOG
    is_contents = any(link.target.startswith("#") and link.label.covers(passage.prose.span) for link in passage.links)
    return [] if block.shape is Shape.CODE or is_empty or is_task or is_contents else _with_nested(pieces, index)


def _among_decisions(passage: Passage) -> bool:
    return any(holds_decisions(bare_words(heading)) for heading in passage.headings)


def _is_labelled_decision(piece: Piece) -> bool:
    words = bare_words(piece.passage.label) if piece.passage.label and not piece.passage.cells else ()
    return piece.passage.part is Part.BODY and bool(piece.passage.body) and WORDS["decision_sections"].exactly(words)


def _opens_paragraph(piece: Piece) -> bool:
    prose = piece.passage.prose
    if stamp := leading_date(prose.text):
        return not WORDS["boilerplate"].within(prose.cut(stamp.end).keys)
    bold_id = bool(piece.passage.emphases or piece.passage.label) and leading_id(prose) is not None
    return bold_id or _is_labelled_decision(piece)


def _heads_decision(pieces: list[Piece], index: int, role: Role) -> bool:
    block, passage = pieces[index]
    words = bare_words(passage.prose)
    body = _body(pieces, index)
    if leading_id(passage.prose) or (block.struck and block.struck[0].start <= passage.prose.start + 8):
        return True
    if _is_decision_heading(pieces[index]):
        return role is Role.LOG and bool(body) and bool(body[0].passage.prose)
    if passage.part not in _DECIDING_PARTS or is_field(words) or _is_container(pieces, index):
        return False
    if leading_id(passage.prose, bare=True) and len(words) > 3:
        return True
    if _has_fields(body):
        return block.level > 1
    is_list = sum(piece.block.parent is None and piece.block.shape in (Shape.ITEM, Shape.ROW) for piece in body) > 1
    if find_date(passage.prose.text):
        return bool(words) and not (is_list and body[0].block.shape is not Shape.PARAGRAPH and len(words) <= 3)
    if block.level == 1 or WORDS["log_topics"].within(words) or (holds_decisions(words) and words[0] != "decision"):
        return False
    return not body or body[0].block.shape is Shape.PARAGRAPH or len(words) > 4


def _is_container(pieces: list[Piece], index: int) -> bool:
    """True for a heading over other entries, as a month or a topic is."""
    body = _body(pieces, index)
    if any(_is_stamped(piece) for piece in body) and not _has_fields(body):
        return True
    after = index + 1 + len(body)
    if after == len(pieces) or pieces[after].block.level <= pieces[index].block.level:
        return False
    below = pieces[after].passage.prose
    has_own_text = bool(body) and pieces[index].block.level > 1 and find_date(pieces[index].passage.prose.text)
    return bool(leading_id(below)) or not (is_field(bare_words(below)) or has_own_text)


def _is_stamped(piece: Piece) -> bool:
    """True for a row, item or paragraph that is an entry by itself."""
    block, passage = piece
    if passage.cells:
        return any(cell.column in WORDS["decision_labels"] for cell in passage.cells)
    return block.parent is None and block.shape is not Shape.CODE and is_time_stamp(passage.prose)


def _has_fields(body: list[Piece]) -> bool:
    return any(
        passage.label_in(WORDS["status_labels"]) if passage.cells else is_field(bare_words(passage.label))
        for _, passage in body[:4]
        if passage.label
    )


def _body(pieces: list[Piece], index: int) -> list[Piece]:
    """What stands between a heading and the next one."""
    stop = next((later for later in range(index + 1, len(pieces)) if pieces[later].block.level), len(pieces))
    return pieces[index + 1 : stop]


def _section(pieces: list[Piece], index: int, role: Role) -> list[Piece]:
    head = pieces[index]
    is_bare = _is_decision_heading(head)
    if role is Role.LOG and (is_bare or (not head.block.level and is_time_stamp(head.passage.prose))):
        return _until_next_stamp(pieces, index)
    for stop in range(_last_flat_field(pieces, index) + 1, len(pieces)):
        block, passage = pieces[stop]
        if block.level:
            if block.level <= (head.block.level or _BELOW_ALL_HEADINGS) or leading_id(passage.prose):
                return pieces[index:stop]
        elif not head.block.level and block.shape is Shape.PARAGRAPH and not block.parent:
            is_own_field = _is_labelled_decision(pieces[stop]) and not _is_labelled_decision(head)
            if role is not Role.LOG or (_opens_paragraph(pieces[stop]) and not is_own_field):
                return pieces[index:stop]
    return pieces[index:]


def _last_flat_field(pieces: list[Piece], index: int) -> int:
    """Under "## ADR-7: …", the "## Status" and "## Decision" of a pasted record are still its own."""
    head, last = pieces[index], index
    if not (head.block.level and leading_id(head.passage.prose)):
        return index
    seen: set[tuple[str, ...]] = set()
    for later in (later for later in range(index + 1, len(pieces)) if pieces[later].block.level):
        block, passage = pieces[later]
        words = bare_words(passage.prose)
        if leading_id(passage.prose) or (block.level <= head.block.level and (words in seen or not is_field(words))):
            break
        seen.add(words)
        is_core = WORDS["status_labels"].exactly(words) or _is_decision_heading(pieces[later])
        is_reason = last > index and WORDS["titled.reason"].exactly(words)
        if block.level == head.block.level and (is_core or is_reason):
            last = later
    return last


def _until_next_stamp(pieces: list[Piece], index: int) -> list[Piece]:
    """An entry that a time stamp or a bare "Decision" opens owns the headings after it, whatever their level."""
    has_decision = _is_decision_heading(pieces[index])
    for stop in range(index + 1, len(pieces)):
        block, passage = pieces[stop]
        if _is_decision_heading(pieces[stop]):
            if has_decision:
                return pieces[index:stop]
            has_decision = True
        elif block.level:
            if block.level == 1 or leading_id(passage.prose) or find_date(passage.prose.text):
                return pieces[index:stop]
        elif (
            block.shape is Shape.PARAGRAPH and _is_stamped(pieces[stop]) and not _is_decision_heading(pieces[stop - 1])
        ):
            return pieces[index:stop]
    return pieces[index:]


def _is_decision_heading(piece: Piece) -> bool:
    prose = piece.passage.prose
    return bool(piece.block.level) and WORDS["decision_headings"].exactly(bare_words(prose)) and not leading_id(prose)


def _with_nested(pieces: list[Piece], index: int) -> list[Piece]:
    span = pieces[index].block.span
    stop = next((later for later in range(index + 1, len(pieces)) if pieces[later].block.span.start >= span.end), None)
    return pieces[index:stop]
