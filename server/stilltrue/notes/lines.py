"""Blocks as their writer meant them, where Markdown reads them otherwise."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stilltrue.notes.blocks import Block
from stilltrue.notes.dates import find_date, is_time_stamp
from stilltrue.notes.ids import leading_id
from stilltrue.notes.model import Part, Shape
from stilltrue.notes.parts import is_field, part_named
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose
from stilltrue.text.span_index import SpanIndex

SHORT_LINE = 60  # nobody wraps text before this column
_STOPS = (".", "。")
_OWN_LINES = (Part.META, Part.OUT_OF_SCOPE)  # labels that open a line even in lower case
_LABELLED_LINE = re.compile(r"\s*(?:[^\W\d][\w/'’-]*(?: [\w/'’()-]+){0,3} *[:：](?:\s|$)|\[?\d{4}-\d\d-\d\d)")


def as_meant(blocks: list[Block]) -> Iterator[Block]:
    has_hashes = any(block.level == 2 and not _is_underlined(block) for block in blocks)
    head = meant_head = None
    for block in blocks:
        if block.header and block.header is not head:
            head = meant_head = block.header
            if _is_a_field_too(head, block):
                meant_head = replace(head, prose=Prose("", head.span.start))
                yield replace(head, header=meant_head)
        if block.header:
            yield block if meant_head is head else replace(block, header=meant_head)
        elif _is_ruled_off(block, has_hashes=has_hashes):
            yield from _split(replace(block, shape=Shape.PARAGRAPH, level=0))
        else:
            yield from _split(block)


def _is_a_field_too(head: Block, row: Block) -> bool:
    """A table needs a head, so a table of fields often has its first field there: "| Status | Rejected |"."""
    labels = (bare_words(each.prose.within(each.cells[0])) for each in (head, row))
    return len(head.cells) == 2 and all(WORDS["titled.meta"].exactly(label) for label in labels)


def _is_underlined(heading: Block) -> bool:
    prose = heading.prose
    return bool(prose) and heading.span.start >= prose.start - 2 and heading.span.end > prose.span.end + 3


def _is_ruled_off(block: Block, *, has_hashes: bool) -> bool:
    """A rule straight under a line makes it a heading in Markdown. Its writer often meant only a rule."""
    if block.level != 2 or not _is_underlined(block):
        return False
    text = block.prose.text
    if "\n" in text or text.endswith(".") or _is_short_field(text[: SHORT_LINE - 1]):
        return True
    if leading_id(block.prose, bare=True) or find_date(text):
        return False
    return has_hashes and (_is_labelled(text) or not block.prose.text.istitle() or _is_status(block.prose))


def _is_status(prose: Prose) -> bool:
    return bool(WORDS.which_exactly("status", bare_words(prose)))


def _split(block: Block) -> Iterator[Block]:
    """Markdown joins "Status: accepted" and "Date: …" on two lines into one paragraph. A reader does not."""
    text = block.prose.text
    starts = list(_starts(text)) if block.shape is Shape.PARAGRAPH and "\n" in text else []
    if len(starts) < 2:
        yield block
        return
    emphases, struck = (SpanIndex(spans, lambda span: span) for spans in (block.emphases, block.struck))
    links = SpanIndex(block.links, lambda link: link.label)
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        prose = block.prose.cut(start, end)
        span = Span(block.prose.start + start if start else block.span.start, block.prose.start + end - 1)
        span = Span(span.start, block.span.end if end == len(text) else span.end)
        yield replace(
            block,
            span=span,
            prose=prose,
            emphases=[emphasis for emphasis in emphases.touching(span) if emphasis.overlaps(span)],
            struck=[strike for strike in struck.touching(span) if strike.overlaps(span)],
            links=[link for link in links.touching(span) if link.label.overlaps(span)],
        )


def _starts(text: str) -> Iterator[int]:
    """The offsets of the lines that do not go on from the one above."""
    is_a_list = not text.endswith((*_STOPS, ":"))
    start, offset, previous, ticks = 0, 0, "", 0
    yield 0
    for line in text.split("\n"):
        in_short_field = offset - len(previous) - 1 == start and _is_short_field(previous)
        is_broken_off = _is_broken_off(previous)
        if _opens_field(line):
            stopped = previous.rstrip().endswith((*_STOPS, ")")) or _is_labelled(text[start : start + 200])
            is_new = stopped or is_broken_off or is_field(_label_words(line))
        else:
            is_new = is_a_list and is_broken_off and line.lstrip()[:1].isupper()
        if offset and (in_short_field or is_new) and ticks % 2 == 0:
            yield (start := offset)
        offset, previous, ticks = offset + len(line) + 1, line, ticks + line.count("`")


def _is_broken_off(line: str) -> bool:
    """True for a line that ends well before the margin, on a word that can end a statement."""
    words = line.split()
    if len(line) >= SHORT_LINE or not words:
        return False
    return (words[-1][-1].isalnum() or words[-1][-1] in "`/") and words[-1].lower() not in WORDS["unfinished"]


def _opens_field(line: str) -> bool:
    return _is_labelled(line) and (not line.lstrip()[0].islower() or part_named(_label_words(line)) in _OWN_LINES)


def _is_labelled(line: str) -> bool:
    return bool(_LABELLED_LINE.match(line)) or is_time_stamp(Prose(line[:60]))


def _is_short_field(line: str) -> bool:
    return len(line) < SHORT_LINE and bool(_LABELLED_LINE.match(line)) and part_named(_label_words(line)) is Part.META


def _label_words(line: str) -> tuple[str, ...]:
    return bare_words(Prose(line.replace("：", ":").partition(":")[0]))
