"""Blocks into passages: each with its label, the headings above it, and the part that it plays."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from stilltrue.language.rules import nouns_of
from stilltrue.notes.blocks import Block
from stilltrue.notes.dates import find_date, is_time_stamp, leading_date
from stilltrue.notes.ids import leading_id
from stilltrue.notes.lines import as_meant
from stilltrue.notes.model import Cell, Part, Passage, Shape
from stilltrue.notes.parts import is_field, nested, part_named
from stilltrue.notes.words import WORDS, bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

MAX_LABEL_TOKENS = 7
_CROSSES = ("❌", "✗", "✘", "🚫")  # such a line is the caption of the sample below it
_COLONS = (":", "：")
_DASHES = ("—", "–", "-")


class Piece(NamedTuple):
    """A passage with the block that it was read from."""

    block: Block
    passage: Passage


class _Section(NamedTuple):
    level: int
    heading: Prose
    part: Part


def read_passages(blocks: list[Block]) -> list[Piece]:
    pieces: list[Piece] = []
    sections: list[_Section] = []
    by_block: dict[Block, Passage] = {}
    introduction: Passage | None = None
    for block in as_meant(blocks):
        if block.shape is Shape.HEADING and block.parent is None:
            sections = [section for section in sections if section.level < block.level]
            passage = Passage(block.shape, block.prose, block.prose, links=tuple(block.links))
            passage.headings = tuple(section.heading for section in sections)
            passage.part = _heading_part(block, sections)
            sections.append(_Section(block.level, block.prose, passage.part))
            introduction = None
        else:
            if block.shape is Shape.PARAGRAPH and not block.parent and is_time_stamp(block.prose):
                # In a memory bank the next entry's stamp follows the last one's "Rationale", with no heading between.
                while sections and sections[-1].part in (Part.REASON, Part.HISTORY) and _is_entry_field(sections):
                    sections.pop()
            passage = _row(block) if block.shape is Shape.ROW else _text(block)
            passage.headings = tuple(section.heading for section in sections)
            if block.parent:
                passage.lead = by_block.get(block.parent)
            elif block.shape is Shape.CODE and pieces and pieces[-1].passage.prose.text.startswith(_CROSSES):
                passage.lead = pieces[-1].passage if pieces[-1].block.shape is Shape.PARAGRAPH else introduction
            elif block.shape is not Shape.PARAGRAPH:
                passage.lead = introduction
            passage.part = _part(passage, sections[-1].part if sections else Part.BODY)
            if block.shape is Shape.PARAGRAPH and block.parent is None:
                introduction = passage if _introduces(passage) else None
        by_block[block] = passage
        pieces.append(Piece(block, passage))
    return pieces


def labelled(shape: Shape, prose: Prose, emphases: tuple[Span, ...] = ()) -> Passage:
    """A passage, with its label set apart if it opens with one."""
    passage = Passage(shape, prose, prose, emphases=emphases)
    if stop := _label_stop(prose, emphases):
        passage.label, passage.body = prose.between(0, stop[0]), prose.between(stop[1])
    return passage


def cue_of(passage: Passage) -> tuple[str, ...]:
    """The words by which a passage introduces the list under it."""
    if passage.label:
        return bare_words(passage.label)
    sentences = passage.prose.sentences
    return bare_words(sentences[-1]) if sentences and _introduces(passage) else ()


def _is_entry_field(sections: list[_Section]) -> bool:
    return WORDS["titled.reason"].exactly(words := bare_words(sections[-1].heading)) or words[:1] == ("implementation",)


def _heading_part(block: Block, above: list[_Section]) -> Part:
    outer = above[-1].part if above else Part.BODY
    words = bare_words(block.prose)
    is_title = leading_id(block.prose) or (block.level == 1 and not above) or leading_date(block.prose.text)
    if is_title or (find_date(block.prose.text) and len(words) > 4):
        return outer if outer is not Part.REASON else Part.BODY
    if WORDS["decision_labels"].exactly(words) and outer in (Part.REASON, Part.META):
        return Part.BODY
    part = part_named(words)
    # "Release notes are written by hand" is about release notes, and holds none.
    if part and len(words) > 2 and any(part_named(bare_words(each)) is part for each in nouns_of(block.prose)):
        return outer
    return nested(outer, part)


def _part(passage: Passage, section: Part) -> Part:
    part = section
    if passage.lead:
        part = nested(passage.lead.part, part_named(cue_of(passage.lead)))
    if passage.label and passage.shape is not Shape.ROW:
        if passage.label_in(WORDS["decision_labels"]) and part in (Part.REASON, Part.META):
            return Part.BODY
        part = nested(part, part_named(bare_words(passage.label)))
    return part


def _introduces(passage: Passage) -> bool:
    prose = passage.prose
    all_bold = any(span.covers(prose.span) for span in passage.emphases)
    return prose.text.endswith(_COLONS) or all_bold or (passage.label is not None and not passage.body)


def _text(block: Block) -> Passage:
    if block.shape is Shape.CODE:
        return Passage(block.shape, block.prose, block.prose, language=block.language)
    shape = Shape.PARAGRAPH if block.shape is Shape.HEADING else block.shape
    return replace(labelled(shape, block.prose, tuple(block.emphases)), links=tuple(block.links))


def _row(block: Block) -> Passage:
    columns = _columns(block.header) if block.header else []
    cells = tuple(Cell(column, block.prose.within(cell)) for column, cell in zip(columns, block.cells, strict=False))
    passage = Passage(block.shape, block.prose, block.prose, cells=cells, links=tuple(block.links))
    passage.emphases = tuple(block.emphases)
    if len(cells) > 1:
        passage.label, passage.body = cells[0].prose, cells[1].prose
    return passage


@lru_cache(maxsize=1)  # every row asks
def _columns(header: Block) -> list[str]:
    return [header.prose.within(cell).plain.lower() for cell in header.cells]


def _label_stop(prose: Prose, emphases: tuple[Span, ...]) -> tuple[int, int] | None:
    """Where the label's tokens stop, and where the body's start."""
    if not emphases and not any(colon in prose.text[:80] for colon in _COLONS):
        return None
    tokens = prose.tokens
    bold = next((span for span in emphases if span.start <= prose.start + 3), None)
    for index, token in enumerate(tokens[1 : MAX_LABEL_TOKENS + 1], 1):
        spaced = index + 1 == len(tokens) or tokens[index + 1].start > token.end
        after_bold = bold is not None and prose.start + tokens[index - 1].end == bold.end
        if token.key == "：" or (token.key == ":" and spaced) or (token.key in _DASHES and after_bold):
            return index, index + 1
        ends_bold = bold is not None and prose.start + token.end == bold.end
        if token.key == "." and (ends_bold or after_bold) and is_field(bare_words(prose.between(0, index))):
            return index, index + 1
        if token.kind is TokenKind.MARK and token.key in ".;!?":
            break
    return None
