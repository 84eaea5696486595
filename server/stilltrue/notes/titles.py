"""The words by which a reader would name a decision."""

import re

from stilltrue.notes.dates import find_date, leading_date
from stilltrue.notes.fields import fields
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.prose import Prose

_TAG = re.compile(r" \([^()]{1,30}\) [-–—] ")  # "2026-05-14 (evening) - Title"
_SEPARATORS = " \n:：.)]-–—·|,"


def title_of(entry: Entry) -> Prose:
    head = entry.passages[0]
    if head.shape is Shape.ROW:
        return _opening(_deciding_cell(head), head)
    is_field = WORDS["decision_labels"].exactly(bare_words(head.label or head.prose))
    own = head.body if is_field and head.label else head.prose
    title = _without_stamp(own if head.shape is Shape.HEADING else _opening(_without_stamp(own, entry), head), entry)
    names_only_work = len(bare_words(title)) <= 3 and leading_id(title) and any(fields(entry, "decision_labels"))
    if bare_words(title) and not names_only_work and not (is_field and head.shape is Shape.HEADING and not entry.id):
        return title
    bodies = (passage.prose for passage in entry.passages[1:] if passage.part is Part.BODY and passage.prose)
    first = next(fields(entry, "decision_labels"), None) or next(bodies, None)
    return next(iter(_without_stamp(first, entry).sentences if first else ()), head.prose)


def _deciding_cell(row: Passage) -> Prose:
    """In a table of areas and choices the title takes in both: "Runtime | Node 20"."""
    cells = [
        cell
        for cell in row.cells
        if not any(cell.column in WORDS[labels] for labels in ("id_labels", "date_labels", "status_labels"))
    ]
    if not cells:
        return row.prose
    deciding = next((cell for cell in cells if cell.column in WORDS["decision_labels"]), cells[0])
    if len(cells) > 1 and cells[1].column in WORDS["choice_columns"] and len(cells[0].prose.tokens) <= 5:
        return row.prose.cut(cells[0].prose.start - row.prose.start, cells[1].prose.span.end - row.prose.start)
    return deciding.prose


def _opening(prose: Prose, passage: Passage) -> Prose:
    """The bold words that it opens with, if they are a sentence; else its first sentence."""
    for span in passage.emphases:
        bold = prose.within(span)
        if span.start <= prose.start < span.end and len(bold.tokens) > 3 and not bold.text.endswith(":"):
            return bold
    return prose.sentences[0] if prose.sentences else prose


def _without_stamp(prose: Prose, entry: Entry) -> Prose:
    for _ in range(2):
        if entry.id and prose.start <= entry.id.span.start < prose.start + 6:
            prose = _after(prose, entry.id.span.end - prose.start)
        if stamp := leading_date(prose.text):
            tag = _TAG.match(prose.text, stamp.end)
            prose = _after(prose, tag.end() if tag else stamp.end)
    last = find_date(prose.text)
    if last and not prose.text[last.end :].strip(_SEPARATORS):
        prose = prose.cut(0, len(prose.text[: last.start].rstrip(" ([-–—,")))
    return prose


def _after(prose: Prose, offset: int) -> Prose:
    return prose.cut(len(prose.text) - len(prose.text[offset:].lstrip(_SEPARATORS)))
