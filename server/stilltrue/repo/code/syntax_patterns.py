"""Code with holes, matched against a file's syntax tree: `$X` is one node, and `$$$` is any run of code.

The pattern is never parsed, so a fragment needs no context and one pattern serves every language. Its tokens are
compared with the file's, and the tree says where a match and a hole may start and end.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.repo.code.blanking import blank
from stilltrue.repo.code.source import Source
from stilltrue.text.document import Span
from stilltrue.text.stopping import stop_if_asked

if TYPE_CHECKING:
    from tree_sitter import Node

_RUN = "$$$"
_PIECE = re.compile(r"\$\$\$[A-Z_]*|[\w$]+|\S")
_HOLE = re.compile(r"\$[A-Z_][A-Z0-9_]*")
_TOKEN = re.compile(r"\s*([\w$]+|\S)")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = ('"', "'", "`")
MAX_PIECES = 100


class _Piece(NamedTuple):
    text: str
    quoted: bool


_Bound = tuple[tuple[str, str], ...]


def complaint_about(pattern: str) -> str | None:
    """Why it could match nothing, or anything. It completes "This pattern …"."""
    pieces = _pieces(pattern)
    if not _fixed(pieces):
        return "has only holes, and would match anything"
    if len(pieces) > MAX_PIECES:
        return f"has more than {MAX_PIECES} tokens"
    if pieces[0].text in (".", _RUN):
        return "must start where a piece of code does. Put `$X` first, as in `$X.unwrap()`"
    if sum(piece.quoted and piece.text in _QUOTES for piece in pieces) % 2 and pieces[-1].text not in _QUOTES:
        return "leaves a quote open"
    expected: list[str] = []
    for text in (piece.text for piece in pieces if not piece.quoted):
        if text in _CLOSERS:
            expected.append(_CLOSERS[text])
        elif text in _CLOSERS.values() and (not expected or expected.pop() != text):
            return f"has a `{text}` that closes nothing"
    return f"lacks a `{expected[-1]}`. Write `$$$` for what may stand inside" if expected else None


def anchor_of(pattern: str) -> str:
    """Text that every match holds."""
    return max((text for text in _fixed(_pieces(pattern)) if text not in (*_QUOTES, ",")), key=len, default="")


def pattern_places(pattern: str, source: Source) -> list[Span]:
    return _Search(_pieces(pattern), source).around(anchor_of(pattern) or _fixed(_pieces(pattern))[0])


@lru_cache(maxsize=1024)
def _pieces(pattern: str) -> tuple[_Piece, ...]:
    pieces, quote = [], ""
    for text in _PIECE.findall(pattern):
        pieces.append(_Piece(_RUN if text.startswith(_RUN) else text, bool(quote) or text in _QUOTES))
        if text in _QUOTES and quote in ("", text):
            quote = "" if quote else text
    return tuple(pieces)


def _fixed(pieces: tuple[_Piece, ...]) -> list[str]:
    return [text for text, _ in pieces if text != _RUN and not _HOLE.fullmatch(text)]


class _Search:
    def __init__(self, pieces: tuple[_Piece, ...], source: Source) -> None:
        self._pieces = pieces
        self._source = source
        self._root, self._offsets = source.syntax
        self._text = blank(source.document.text, source.comments)
        self._bare = source.bare

    def around(self, anchor: str) -> list[Span]:
        """A match is a node, or a node's first children, as `except:` is of its clause."""
        found: dict[int, Span] = {}
        tried: set[int] = set()
        for place in re.finditer(re.escape(anchor), self._text):
            stop_if_asked()
            for node in self._nodes_at(place.start()):
                if node.id in tried:
                    break
                tried.add(node.id)
                start, limit = self._offsets.span(*node.byte_range)
                if ends := set(self._ends(0, start, limit, (), set())):
                    ends &= {self._offsets.span(*each.byte_range).end for each in (node, *node.children)}
                if ends and node.is_named and self._is_code(start):
                    found.setdefault(start, Span(start, min(ends)))
        return sorted(found.values())

    def _is_code(self, offset: int) -> bool:
        if any(each.start <= offset < each.end for each in self._source.damage):
            return False
        return not self._bare[offset].isspace() or any(each.start == offset for each in self._source.strings)

    def _nodes_at(self, offset: int) -> Iterator["Node"]:
        """From the token there outwards."""
        byte = self._offsets.byte(offset)
        node = self._root.descendant_for_byte_range(byte, byte + 1)
        while node is not None and node.parent is not None:
            yield node
            node = node.parent

    def _ends(self, index: int, at: int, limit: int, bound: _Bound, seen: set[object]) -> Iterator[int]:
        """Where the pieces from `index` on can end, if they start at `at`."""
        if (index, at, bound) in seen:
            return
        seen.add((index, at, bound))
        if index == len(self._pieces):
            yield at
            return
        piece = self._pieces[index]
        if piece.text == _RUN:
            steps = ((end, bound) for end in self._runs(at, limit))
        elif _HOLE.fullmatch(piece.text):
            steps = (each for each in self._fillers(piece.text, at, limit, bound))
        else:
            steps = ((end, bound) for end in self._tokens(piece, at, limit))
        for end, now_bound in steps:
            yield from self._ends(index + 1, end, limit, now_bound, seen)

    def _runs(self, at: int, limit: int) -> Iterator[int]:
        """Each end that leaves no bracket open."""
        yield at
        depth = 0
        for token in _TOKEN.finditer(self._text, at, limit):
            mark = self._bare[token.start(1)]
            depth += (mark in _CLOSERS) - (mark in _CLOSERS.values())
            if depth < 0:
                return
            if depth == 0:
                yield token.end()

    def _fillers(self, name: str, at: int, limit: int, bound: _Bound) -> Iterator[tuple[int, _Bound]]:
        """A name that is used twice stands for the same code, unless it is `$_`."""
        token = _TOKEN.match(self._text, at, limit)
        is_repeated = name != "$_" and sum(piece.text == name for piece in self._pieces) > 1
        for node in self._nodes_at(token.start(1)) if token else ():
            start, end = self._offsets.span(*node.byte_range)
            if start < at or end > limit:
                return
            code = "".join(self._text[start:end].split()) if is_repeated else ""
            if node.is_named and dict(bound).get(name, code) == code:
                yield end, (*bound, (name, code)) if is_repeated else bound

    def _tokens(self, piece: _Piece, at: int, limit: int) -> Iterator[int]:
        token = _TOKEN.match(self._text, at, limit)
        # A list may end in a comma, and `f($$$, x, $$$)` needs none where a run is empty.
        if token and token[1] == "," and piece.text in _CLOSERS.values():
            token = _TOKEN.match(self._text, token.end(), limit)
        if token and piece.text == "," and (token[1] in _CLOSERS.values() or self._text[at - 1] in _CLOSERS):
            yield at
        if token is None or not (token[1] == piece.text or (token[1] in _QUOTES and piece.text in _QUOTES)):
            return
        is_a_prefix = self._text[token.end() : token.end() + 1] in _QUOTES  # the `f` of `f"…"`
        if piece.quoted or is_a_prefix or not self._bare[token.start(1)].isspace():
            yield token.end()
