"""A file's text, and places in it. Offsets count code points; lines and columns start at 1."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from stilltrue.text.decoding import UTF8, Encoding, decode, encode

ColumnUnit = Literal["utf-8", "utf-16", "utf-32"]

# Not str.splitlines, which also breaks at form feeds and U+2028 where editors do not.
LINE_END = re.compile(r"\r\n|\r|\n")
_LINE_FEED = re.compile("\n")


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        """True at both edges too, as a cursor touches a word."""
        return self.start <= offset <= self.end

    def moved(self, by: int) -> "Span":
        return tuple.__new__(Span, (self.start + by, self.end + by))  # twice as quick, and a keystroke moves thousands

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Position(NamedTuple):
    line: int
    column: int


@dataclass(frozen=True, eq=False)
class Document:
    """`path` is relative to the root, with `/`. `exists` is false for a file that a change will create."""

    path: str
    text: str
    encoding: Encoding = UTF8
    exists: bool = True

    def __repr__(self) -> str:
        return f"Document({self.path!r})"

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> "Document":
        return cls(path, *decode(data))

    @classmethod
    def absent(cls, path: str) -> "Document":
        return cls(path, "", exists=False)

    def to_bytes(self) -> bytes:
        return encode(self.text, self.encoding)

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first.group() if first else "\n"

    @cached_property
    def lf_text(self) -> str:
        """The text with each lone CR as LF, at the same offsets, for patterns that know only LF."""
        return with_lf(self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        ends = LINE_END if "\r" in self.text else _LINE_FEED  # several times faster
        return [0, *[end.end() for end in ends.finditer(self.text)]]

    @property
    def line_count(self) -> int:
        return len(self._line_starts)

    def slice(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, line: int, *, with_end: bool = False) -> Span:
        start = self._line_starts[line - 1]
        end = self._line_starts[line] if line < self.line_count else len(self.text)
        while not with_end and end > start and self.text[end - 1] in "\r\n":
            end -= 1
        return Span(start, end)

    def line_text(self, line: int) -> str:
        return self.slice(self.line_span(line))

    def whole_lines(self, span: Span) -> Span:
        """Widen a span to the lines that it touches, with the last one's line end."""
        first, last = self.line_of(span.start), self.line_of(max(span.start, span.end - 1))
        return Span(self.line_span(first).start, self.line_span(last, with_end=True).end)

    def trimmed(self, span: Span) -> Span:
        text = self.slice(span)
        start = span.start + len(text) - len(text.lstrip())
        return Span(start, start + len(text.strip()))

    def position(self, offset: int, unit: ColumnUnit = "utf-32") -> Position:
        line = self.line_of(offset)
        start = self._line_starts[line - 1]
        width = min(offset, len(self.text)) - start if unit == "utf-32" else _width(self.text[start:offset], unit)
        return Position(line, width + 1)

    def offset(self, position: Position, unit: ColumnUnit = "utf-32") -> int:
        """A position past the end of its line, or of the text, is clamped."""
        if position.line > self.line_count:
            return len(self.text)
        start, end = self.line_span(max(position.line, 1))
        left = position.column - 1
        while start < end and left > 0:
            left -= _width(self.text[start], unit)
            start += 1
        return start

    def at(self, span: Span) -> "Location":
        return Location(self, span)


class Location(NamedTuple):
    document: Document
    span: Span

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def text(self) -> str:
        return self.document.slice(self.span)

    @property
    def start(self) -> Position:
        return self.document.position(self.span.start)

    @property
    def end(self) -> Position:
        return self.document.position(self.span.end)

    @property
    def line(self) -> int:
        return self.document.line_of(self.span.start)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def with_lf(text: str) -> str:
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def _width(text: str, unit: ColumnUnit) -> int:
    if unit == "utf-32" or text.isascii():
        return len(text)
    if unit == "utf-16":
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
    return len(text.encode("utf-8", "surrogatepass"))


class ByteOffsets:
    """Turns the UTF-8 byte offsets that parsers report into offsets in the text."""

    def __init__(self, text: str) -> None:
        self._ends: list[int] = []
        self._surplus = [0]
        if not text.isascii():
            for wide in re.finditer(r"[^\x00-\x7f]", text):
                self._surplus.append(self._surplus[-1] + len(wide[0].encode("utf-8", "surrogatepass")) - 1)
                self._ends.append(wide.end() + self._surplus[-1])

    def offset(self, byte: int) -> int:
        return byte - self._surplus[bisect_right(self._ends, byte)]

    def byte(self, offset: int) -> int:
        wide_before = bisect_right(range(len(self._ends)), offset, key=lambda index: self.offset(self._ends[index]))
        return offset + self._surplus[wide_before]

    def span(self, start_byte: int, end_byte: int) -> Span:
        if not self._ends:
            return Span(start_byte, end_byte)
        ends, surplus = self._ends, self._surplus
        return Span(
            start_byte - surplus[bisect_right(ends, start_byte)], end_byte - surplus[bisect_right(ends, end_byte)]
        )


def with_plain_ends(text: str) -> str:
    """Every line end as one line feed. Offsets do not hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
