"""A Markdown file into blocks, a section at a time, so that typing in one costs nothing for the others."""

import re
from collections.abc import Iterator

from stilltrue.notes.blocks import Block, Markdown, check_count, read_blocks
from stilltrue.notes.links import place_targets
from stilltrue.notes.model import Link, Shape
from stilltrue.text.document import Span, with_lf
from stilltrue.text.errors import UnreadableError
from stilltrue.text.recent import recent
from stilltrue.text.spelling import with_plain_spaces

MAX_CELLS = 200_000
# pyromark's own option takes any text between two rules for front matter, wherever it stands.
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\r?\n(?=(?:#[^\n]*\n)*[\w-][\w -]*:).*?\n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣●○■⁃·\uf0b7](?=[ \t])", re.MULTILINE)  # the last is Word's own
# A heading, or a long row: some logs are one table.
_BEFORE_SECTION = re.compile(r"\n(?:\r?\n(?=#{1,6} )|(?=\|[^\n]{80}))")
_LINK_DEFINITION = re.compile(r"\]:")  # it may serve any section


def parse_markdown(text: str) -> Markdown:
    # Each stand-in is one character for one, so that offsets hold.
    text = with_plain_spaces(with_lf(text))
    if _most_cells(text) > MAX_CELLS:
        raise UnreadableError(f"has more than {MAX_CELLS:,} table cells")
    front_matter = _FRONT_MATTER.match(text)
    end = front_matter.end() if front_matter else 0
    markdown = Markdown(front_matter=Span(0, end) if end else None)
    table = None
    for start, section, head in _sections(text[end:]):
        blocks = list(_moved(section.blocks, end + start))
        if head and table:
            _go_on_with(table, markdown.blocks[-1].header, blocks)
        # A table is an empty paragraph, followed by its rows.
        table = next((block for block in reversed(blocks) if block.shape is not Shape.ROW), table)
        markdown.blocks += blocks
        markdown.comments += (comment.moved(end + start) for comment in section.comments)
        check_count(markdown.blocks)
    return markdown


def _go_on_with(table: Block, header: Block | None, blocks: list[Block]) -> None:
    """Take the table that opens these blocks for the rest of an earlier one."""
    table.span, repeated = Span(table.span.start, blocks.pop(0).span.end), blocks[0].header
    for block in blocks:
        if repeated and block.header is repeated:
            block.header = header


def _sections(text: str) -> Iterator[tuple[int, Markdown, str]]:
    """Each with the offset that it counts from, and the table head that was put before it, if any."""
    starts = () if _LINK_DEFINITION.search(text) else _BEFORE_SECTION.finditer(text)
    cuts = [0, *(found.end() for found in starts), len(text)]
    first, count, head = 0, 1, ""
    while first < len(cuts) - 1:
        stop = min(first + count, len(cuts) - 1)
        source = head + text[cuts[first] : cuts[stop]]
        section = _parsed(source)
        is_before_a_row = text.startswith("|", cuts[stop])
        next_head = _head_of_open_table(source, section) if is_before_a_row else ""
        if cuts[stop] < len(text) and (section.is_left_open or (is_before_a_row and not next_head)):
            count *= 2
        else:
            yield cuts[first] - len(head), section, head
            first, count, head = stop, 1, next_head


def _head_of_open_table(source: str, section: Markdown) -> str:
    """Its two lines, if the section ends with a row of a table that is in no list or quote."""
    last = section.blocks[-1] if section.blocks else None
    if not (last and last.header) or last.parent or last.quoted or source.count("\n", last.span.start) > 1:
        return ""
    start = last.header.span.start
    return source[start : source.index("\n", source.index("\n", start) + 1) + 1]


@recent
def _parsed(text: str) -> Markdown:
    text = _BULLET.sub(r"\1-", _SURROGATE.sub("\ufffd", text))
    markdown = read_blocks(text)
    place_targets(text, markdown.blocks)
    return markdown


def _moved(blocks: list[Block], by: int) -> Iterator[Block]:
    copies: dict[Block, Block] = {}

    def copy(block: Block) -> Block:
        if block not in copies:
            moved = copies[block] = Block(**vars(block))
            moved.span, moved.prose = block.span.moved(by), block.prose.moved(by)
            moved.parent, moved.header = block.parent and copy(block.parent), block.header and copy(block.header)
            moved.number, moved.checkbox = (span and span.moved(by) for span in (block.number, block.checkbox))
            moved.emphases = [span.moved(by) for span in block.emphases]
            moved.struck = [span.moved(by) for span in block.struck]
            moved.cells = [span.moved(by) for span in block.cells]
            moved.links = [Link(link.target, link.span.moved(by), link.label.moved(by)) for link in block.links]
        return copies[block]

    return map(copy, blocks)


def _most_cells(text: str) -> int:
    """Counted before parsing: the parser pads every short row, and ends the process if it runs out of memory."""
    cells = columns = 0
    for line in text.split("\n") if "|" in text else ():
        if not line.strip(" \t\r"):
            columns = 0
        elif not line.strip("|:-> \t\r"):
            columns = max(columns, line.strip("|> \t\r").count("|") + 1)
        cells += columns
    return cells
