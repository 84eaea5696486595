"""Code as a model is shown it: masked, in numbered lines, and within a number of tokens."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from stilltrue.engine.codebase import Codebase
from stilltrue.text.document import Document
from stilltrue.text.masking import mask
from stilltrue.text.tokens import count_tokens

_WIDTH = 220
_GUTTER_TOKENS = 3


class Excerpt(NamedTuple):
    path: str
    first: int
    last: int


class Pages:
    """The lines of the files that may be seen."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.lines = cache(self._lines)

    def _lines(self, path: str) -> list[str]:
        document = self.codebase.document(path)
        return masked_lines(document) if document else []

    def hits(self, text: str, path: str) -> list[int]:
        """In the masked text, so that a search cannot spell out a secret."""
        wanted = text.lower()
        return [number for number, line in enumerate(self.lines(path), 1) if wanted in line.lower()]


class Excerpts:
    """A line is shown once, however often it is added."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.shown: dict[str, set[int]] = {}
        self.remarks: dict[str, None] = {}
        self.tokens = 0

    def add(self, piece: Excerpt | str, until: int) -> bool:
        """An excerpt or a remark. False, with nothing added, if that would take the whole past `until` tokens."""
        if isinstance(piece, str):
            cost = 0 if piece in self.remarks else count_tokens(piece) + 2
            if fits := self.tokens + cost <= until:
                self.remarks[piece] = None
        else:
            lines = self.pages.lines(piece.path)
            new = set(range(max(piece.first, 1), min(piece.last, len(lines)) + 1)) - self.shown.get(piece.path, set())
            cost = sum(count_tokens(cut(lines[each - 1])) + _GUTTER_TOKENS for each in new if lines[each - 1])
            cost += 0 if piece.path in self.shown else count_tokens(piece.path) + 8
            if (fits := self.tokens + cost <= until) and new:
                self.shown.setdefault(piece.path, set()).update(new)
        self.tokens += cost * fits
        return fits

    def add_in_turns(self, wishes: Iterable[Iterator[Excerpt | str]], until: int) -> None:
        """The first of each, then the second of each, and so on. One that does not fit ends its own wishes."""
        waiting = list(wishes)
        while waiting:
            waiting = [each for each in waiting if (piece := next(each, None)) and self.add(piece, until)]

    def text(self) -> str:
        files = (row for path in sorted(self.shown) for row in self._rows(path))
        return "\n".join([*(f"- {remark}" for remark in self.remarks), *files])

    def _rows(self, path: str) -> Iterator[str]:
        lines, last = self.pages.lines(path), 0
        yield f"\n--- {path} ({len(lines)} lines)"
        for number in sorted(self.shown[path]):
            if last and number > last + 1:
                yield "…"
            if lines[number - 1]:
                yield f"{number}|{cut(lines[number - 1])}"
            last = number


def masked_lines(document: Document) -> list[str]:
    """As a whole, since a key's first line says what the lines below it are."""
    text = "\n".join(map(document.line_text, range(1, document.line_count + 1))).removesuffix("\n")
    return [line.rstrip() for line in mask(text, keep_lines=True).split("\n")]


def cut(line: str) -> str:
    return line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…"
