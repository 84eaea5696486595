"""An entry's fields, wherever they are written: on a line of their own or a shared one, as a section or in a table."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from stilltrue.notes.model import Entry, Part, Passage, Shape
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

_BETWEEN_FIELDS = "|·•,;—–-/(["
_COLONS = ((":",), ("：",))
_DASHES = (("—",), ("–",), ("-",))
_CLOSING = {"(": ")", "[": "]"}
# Their values are words and dates, never code, whatever marks them up.
_PLAIN = ("status_labels", "date_labels", "replaced_by_labels")
_SHORT_FIELDS = (*_PLAIN, "titled.meta")


class Field(NamedTuple):
    value: Prose
    passage: Passage  # the one that holds its label


def fields(entry: Entry, labels: str) -> Iterator[Prose]:
    """The values of an entry's fields with one of these labels."""
    return (field.value for field in fields_in(entry.passages, labels))


def fields_in(passages: list[Passage], labels: str) -> Iterator[Field]:
    for index, passage in enumerate(passages):
        for value in _values(passages, index, labels):
            yield Field(without_ticks(value) if labels in _PLAIN else value, passage)


def without_ticks(prose: Prose) -> Prose:
    return Prose(prose.text.replace("`", " "), prose.start).cut(0) if "`" in prose.text else prose


def _values(passages: list[Passage], index: int, labels: str) -> Iterator[Prose]:
    passage, wanted, is_short = passages[index], WORDS[labels], labels in _PLAIN
    # In a table of several options or tasks, a row's status is not the entry's.
    if passage.cells and (not index or not is_short or _is_only_row(passages, index)):
        yield from (cell.prose for cell in passage.cells if cell.column in wanted)
    if passage.shape is Shape.CODE or (passage.part is Part.REJECTED and not _is_own(passage, passages[0])):
        return
    inline = _inline(passage) if is_short and passage.shape not in (Shape.ROW, Shape.VALUE) else []
    if passage.label_in(wanted) and passage.body:
        yield _up_to(passage.body, next((label.start for label, _ in inline if label.start > passage.body.start), None))
        inline = [each for each in inline if each[0].start > passage.body.start]
    elif index + 1 < len(passages) and passages[index + 1].shape is not Shape.HEADING and not any(v for _, v in inline):
        bare_label = passage.shape is Shape.HEADING or (passage.label and not passage.body)
        if bare_label and wanted.exactly(bare_words(passage.prose)):
            yield passages[index + 1].prose
    yield from (value for label, value in inline if value and wanted.exactly(label.keys))


def _is_own(passage: Passage, head: Passage) -> bool:
    """True for the head and for a heading right under it: "### Status: Rejected" opens no rejected option."""
    return passage is head or (passage.shape is Shape.HEADING and len(passage.headings) == len(head.headings) + 1)


def _is_only_row(passages: list[Passage], index: int) -> bool:
    return not any(each.cells for each in (passages[index - 1], *passages[index + 1 : index + 2]))


def _inline(passage: Passage) -> list[tuple[Prose, Prose]]:
    """The labels and values in "Date: 2026-03-01 | Status: rejected" and "Use Redis (status: proposed)"."""
    prose, labels = passage.prose, list(_labels(passage))
    found = []
    for (first, stop), following in zip_longest(labels, labels[1:]):
        value = prose.between(stop + (prose.keys[stop : stop + 1] in _COLONS + _DASHES), following and following[0])
        if following:
            value = _up_to(value, value.span.end)
        if first and (closing := _CLOSING.get(prose.keys[first - 1])):
            value = value.cut(0, len(value.text.partition(closing)[0]))
        found.append((prose.between(first, stop), value))
    return found


def _labels(passage: Passage) -> Iterator[tuple[int, int]]:
    """The first token and the stop of each."""
    prose, value_start = passage.prose, -1
    for first, stop in _label_words(prose.text):
        span = prose.span_of(prose.tokens[first], prose.tokens[stop - 1])
        if prose.keys[stop : stop + 1] not in _COLONS:
            is_label = span in passage.emphases or prose.keys[stop : stop + 1] in _DASHES  # "**Status** Rejected"
        elif passage.part is Part.META or any(bold.start == span.start for bold in passage.emphases):
            is_label = True
        else:  # in running text, "a job with status: cancelled" describes some data
            is_apart = not first or (prose.tokens[first - 1].kind is TokenKind.MARK and not _is_quoted(prose, first))
            is_label = is_apart and (prose.tokens[first].text[0].isupper() or prose.keys[first - 1] in _CLOSING)
        if is_label and first > value_start:
            value_start = stop + 1
            yield first, stop


def _is_quoted(prose: Prose, first: int) -> bool:
    """True in 'the old page said "Status: draft"'."""
    return first > 1 and prose.keys[first - 1] in ('"', "“") and prose.tokens[first - 2].kind is TokenKind.WORD


@recent
def _label_words(text: str) -> list[tuple[int, int]]:
    """Where the name of a field opens the text, or stands before a colon."""
    keys = Prose(text).keys
    stops = [index for index, key in enumerate(keys) if (key,) in _COLONS]
    stops += [max(WORDS[name].at(keys) for name in _SHORT_FIELDS)]
    lengths = {stop: max(WORDS[name].before(keys, stop) for name in _SHORT_FIELDS) for stop in sorted(stops)}
    return [(stop - length, stop) for stop, length in lengths.items() if length]


def _up_to(value: Prose, next_label: int | None) -> Prose:
    if next_label is None:
        return value
    return value.cut(0, len(value.text[: max(0, next_label - value.start)].rstrip(f"{_BETWEEN_FIELDS} \n")))
