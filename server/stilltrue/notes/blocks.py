"""A piece of Markdown as a flat list of blocks. The only module that knows pyromark, which is not yet 1.0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyromark

from stilltrue.notes.dates import with_dashed_dates
from stilltrue.notes.model import Link, Shape
from stilltrue.text.document import ByteOffsets, Span
from stilltrue.text.errors import UnreadableError
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import with_slashes

MAX_NESTING = 64
MAX_BLOCKS = 50_000
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_STYLING_TAG = re.compile(r"</?(?:br|b|i|u|em|strong|sub|sup|code|kbd|span|a|img|small|mark)\b", re.IGNORECASE)
_STRIKING_TAG = re.compile(r"<(/?)(?:s|del|strike)>", re.IGNORECASE)
# Markdown takes the lines under <rules> for HTML, up to a blank one. What <example> or <del> holds is no rule.
_LONE_TAG = re.compile(
    r"^[ \t]*</?(?![\w-]*example|(?:script|style|pre|code|textarea|s|del|strike)[ >])"
    r"[a-z][\w-]*(?: [ -;=?-~]*)?>(?=[ \t\r]*$)",
    re.MULTILINE | re.IGNORECASE | re.ASCII,
)
_ITEM_NUMBER = re.compile(r"\s*(\d+)[.)]")


@dataclass(eq=False)
class Block:
    """`span` is its source, markers included; an item's takes in what is nested. `prose` leaves out struck text."""

    shape: Shape
    span: Span
    prose: Prose = field(default_factory=lambda: Prose(""))
    level: int = 0  # of a heading
    parent: "Block | None" = None  # the list item that it is in
    number: Span | None = None  # of an item in a numbered list
    checkbox: Span | None = None
    quoted: bool = False
    language: str = ""
    emphases: list[Span] = field(default_factory=list)  # the text of bold and italic runs
    struck: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    cells: list[Span] = field(default_factory=list)
    header: "Block | None" = None  # a row's table head


@dataclass
class Markdown:
    blocks: list[Block] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    front_matter: Span | None = None
    is_left_open: bool = False  # it ends inside a block of code or HTML, where a `#` opens no heading


def read_blocks(text: str) -> Markdown:
    return _Reader(text).read()


def check_count(blocks: list[Block]) -> None:
    if len(blocks) > MAX_BLOCKS:
        raise UnreadableError(f"has more than {MAX_BLOCKS:,} list items and paragraphs")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.result = Markdown()
        self.block: Block | None = None
        self.pieces: list[Span] = []  # the source that the open block's prose keeps
        self.items: list[Block] = []
        self.header: Block | None = None
        self.quotes = 0
        self.strikes = 0

    def read(self) -> Markdown:
        offsets = ByteOffsets(self.text)
        for kind, detail, start, end in _events(_LONE_TAG.sub(lambda tag: " " * len(tag[0]), self.text)):
            if kind == "End":
                self._end(_split(detail)[0])
                continue
            span = offsets.span(start, end)
            if kind in ("Text", "SoftBreak", "HardBreak"):
                self._keep(span, kind)
            elif kind == "Start":
                self._start(*_split(detail), span)
            elif kind == "TaskListMarker":
                self.items[-1].checkbox = span
            elif kind == "InlineHtml":
                self._inline_html(detail, span)
        self._close()
        return self.result

    def _start(self, tag: str, detail: Any, span: Span) -> None:
        if len(self.items) + self.quotes > MAX_NESTING:
            raise UnreadableError(f"nests lists or quotes more than {MAX_NESTING} deep")
        if tag in ("CodeBlock", "HtmlBlock") and span.end == len(self.text):
            self.result.is_left_open = True
        if tag == "Paragraph":
            if not (self.block and self.block.shape is Shape.ITEM and not self.pieces):
                self._open(Shape.PARAGRAPH, span)
        elif tag == "Heading":
            self._open(Shape.HEADING, span).level = int(detail["level"][1])
        elif tag == "Item":
            item = self._open(Shape.ITEM, span)
            if number := _ITEM_NUMBER.match(self.text, span.start):
                item.number = Span(*number.span(1))
            self.items.append(item)
        elif tag == "CodeBlock":
            self._open(Shape.CODE, span).language = (_split(detail)[1] or "").partition(" ")[0].lower()
        elif tag == "TableHead":
            self.header = self._open(Shape.ROW, span)
            self.result.blocks.pop()
        elif tag == "TableRow":
            self._open(Shape.ROW, span).header = self.header
        elif tag == "BlockQuote":
            self._close()
            self.quotes += 1
        elif tag == "HtmlBlock":
            self._close()
            self.result.comments += [Span(*found.span()) for found in _COMMENT.finditer(self.text, *span)]
        elif tag != "List":
            self._start_inline(tag, detail, span)

    def _start_inline(self, tag: str, detail: Any, span: Span) -> None:
        block = self.block or self._open(Shape.PARAGRAPH, span)
        if tag == "TableCell":
            block.cells.append(span)
            if len(block.cells) > 1 and self.text[span.start - 1] == "|":
                self.pieces.append(Span(span.start - 1, span.start))
        elif tag in ("Strong", "Emphasis"):
            marker = 2 if tag == "Strong" else 1
            block.emphases.append(Span(span.start + marker, span.end - marker))
        elif tag == "Strikethrough":
            # One tilde is "about", as in "~5 s to ~9 s", far more often than a strike.
            self.strikes += self.text.startswith("~~", span.start)
            if self.strikes:
                block.struck.append(span)
        elif tag in ("Link", "Image") and not self.strikes:
            target = detail["dest_url"]
            start = self.text.rfind(target, *span)
            block.links.append(Link(target, Span(start, start + len(target)) if start >= 0 else span, span))

    def _end(self, tag: str) -> None:
        if tag in ("Paragraph", "Heading", "CodeBlock", "TableHead", "TableRow", "Item"):
            self._close()
        if tag == "Item":
            self.items.pop()
        elif tag == "BlockQuote":
            self.quotes -= 1
        elif tag == "Strikethrough":
            self.strikes = max(0, self.strikes - 1)

    def _inline_html(self, html: str, span: Span) -> None:
        if html.startswith("<!--"):
            self.result.comments.append(span)
        elif strike := _STRIKING_TAG.match(html):
            self.strikes = 0 if strike[1] else 1
            if self.block and self.strikes:
                self.block.struck.append(span)
        elif not _STYLING_TAG.match(html):
            self._keep(span, "Text")  # a placeholder, as in src/<Name>.tsx

    def _keep(self, span: Span, kind: str) -> None:
        if self.block is None:
            if not self.items:
                return  # the blanks before a block of HTML
            self._open(Shape.PARAGRAPH, span)  # text after a nested block, in a tight list
        if self.strikes:
            return
        if kind.endswith("Break"):
            span = Span(span.end - 1, span.end)
        elif span.start > 1 and self.text[span.start - 1] == "\\" and self.text[span.start - 2].isalnum():
            span = Span(span.start - 1, span.end)  # so that the halves of my\_file.py are not read as two names
        self.pieces.append(span)

    def _open(self, shape: Shape, span: Span) -> Block:
        self._close()
        check_count(self.result.blocks)
        self.block = Block(shape, span, parent=self.items[-1] if self.items else None, quoted=self.quotes > 0)
        self.result.blocks.append(self.block)
        return self.block

    def _close(self) -> None:
        if self.block is None:
            return
        start = done = self.pieces[0].start if self.pieces else self.block.span.start
        kept = []
        for piece in self.pieces:
            kept += [" " * (piece.start - done), self.text[max(piece.start, done) : piece.end]]
            done = max(piece.end, done)
        text = "".join(kept)
        is_code = self.block.shape is Shape.CODE
        self.block.prose = Prose(text, start) if is_code else Prose(with_dashed_dates(with_slashes(text)), start).cut(0)
        end = self.block.span.start + len(self.text[self.block.span.start : self.block.span.end].rstrip())
        self.block.span = Span(self.block.span.start, max(end, self.block.prose.span.end))
        self.block, self.pieces, self.strikes = None, [], 0


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each with its range in bytes. Most are text or code, and those that touch come as one."""
    start = end = -1
    event: Any
    for event, place in pyromark.events_with_range(text, options=_OPTIONS):
        is_text = event.__class__ is dict and ("Text" in event or "Code" in event)
        if start >= 0 and not (is_text and place["start"] == end):
            yield "Text", None, start, end
            start = -1
        if is_text:
            start, end = place["start"] if start < 0 else start, place["end"]
        else:
            yield *_split(event), place["start"], place["end"]


def _split(tagged: Any) -> tuple[str, Any]:
    """pyromark gives a bare name, or a dict of one name and its detail."""
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))
