"""How a file is indented, in any language."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from stilltrue.repo.code import Source
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit

_OPENERS = ("{", ":", " do", " then")
_USUAL_WIDTH = 4


class _Line(NamedTuple):
    number: int
    indent: Span
    blanks: str
    # How many spaces deeper it stands than the line above, where that line opens a block.
    step: int | None
    # True under a line that has tabs or ends in an open bracket, where spaces have nothing to line up with.
    is_free: bool


class Indentation:
    def __init__(self, document: Document, source: Source | None) -> None:
        self._document = document
        self._source = source
        self._lines = list(self._read())
        self._levels = {line.blanks for line in self._lines if line.step}

    def against(self, style: str, among: Container[int]) -> tuple[str, list[Span]]:
        """What some of the lines use in place of "tabs", "spaces" or a width, and the indents that show it."""
        lines = [line for line in self._lines if line.number in among and not self._is_comment(line)]
        if style == "tabs":
            return "spaces", [line.indent for line in lines if line.blanks.startswith("  ") and self._is_level(line)]
        if tabbed := [line.indent for line in lines if line.blanks.startswith("\t")]:
            return "tabs", tabbed
        width = _usual_step(lines)
        if style == "spaces" or width in (None, int(style)):
            return "", []
        return f"{width} spaces", [line.indent for line in lines if line.step == width]

    def reindented(self, style: str) -> list[Edit]:
        """Edits for the whole file, since some languages allow no mixture. Spaces that only align are kept."""
        width = _usual_step(self._lines) or _USUAL_WIDTH
        unit = "\t" if style == "tabs" else " " * (int(style) if style.isdigit() else width)
        edits = []
        for line in self._lines:
            spaces = len(line.blanks.lstrip("\t"))
            levels, left = (line.blanks.count("\t"), spaces) if "\t" in line.blanks else divmod(spaces, width)
            if (blanks := unit * levels + " " * left) != line.blanks:
                edits.append(Edit(self._document, line.indent, blanks))
        return edits

    def _is_comment(self, line: _Line) -> bool:
        return self._source is not None and self._source.in_comment(line.indent.end)

    def _is_level(self, line: _Line) -> bool:
        """False where spaces line up a comment, or continue a statement that itself is not indented."""
        if self._document.text[line.indent.end] == "*":
            return False
        return line.is_free or line.blanks in self._levels

    def _read(self) -> Iterator[_Line]:
        document, source = self._document, self._source
        strings = source.strings if source else ()
        literal = {n for start, end in strings for n in range(document.line_of(start) + 1, document.line_of(end) + 1)}
        opener: str | None = None
        is_free = False
        for number in range(1, document.line_count + 1):
            start, end = document.line_span(number)
            text = document.text[start:end]
            if not text.strip() or number in literal:
                continue
            blanks = text[: len(text) - len(text.lstrip(" \t"))]
            deeper = opener is not None and blanks.count(" ") > opener.count(" ")
            step = blanks.count(" ") - opener.count(" ") if opener is not None and deeper else None
            yield _Line(number, Span(start, start + len(blanks)), blanks, step, is_free)
            if code := (source.bare[start:end] if source else text).strip():
                opener = blanks if self._opens(code) else None
                is_free = blanks.startswith("\t") or code.endswith(("(", "[", "=>"))

    def _opens(self, code: str) -> bool:
        if self._source and self._source.language.name == "ruby":
            return code.partition(" ")[0] in ("def", "class", "module", "if", "unless") or code.endswith((" do", "|"))
        is_tag = code.startswith("<") and code.endswith(">") and self._source is None
        return is_tag or code.endswith(_OPENERS)


def _usual_step(lines: list[_Line]) -> int | None:
    steps = Counter(line.step for line in lines if line.step)
    return min(steps, key=lambda step: (-steps[step], step), default=None)
