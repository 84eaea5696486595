"""Finds a piece of code, such as `console.log` or `.unwrap()`, outside comments and strings."""

import re
from collections.abc import Iterable
from functools import lru_cache

from stilltrue.repo.code import Source, SymbolKind
from stilltrue.text.document import Document, Span

_PIECE = re.compile(r"[\w$]+|\S")
_FREE = r"(?<![\w$])(?<![^.]\.)"
# The one object through which every global is reached too.
_AFTER_GLOBAL_OBJECT = "|".join(rf"(?<={_FREE}{name}\.)" for name in ("window", "globalThis", "self", "builtins"))
_SHADOWING = frozenset(SymbolKind) - {SymbolKind.FIELD, SymbolKind.METHOD}


def code_places(code: str, literal: str, *, as_member: bool = False) -> list[Span]:
    """Where whole tokens spell the literal. Empty brackets stand for any call.

    `exec` is not `pattern.exec` unless `as_member` is set.
    """
    pattern, before = _patterns(literal, as_member)
    return [Span(*found.span()) for found in pattern.finditer(code) if before.match(code, found.start())]


def uses_of(source: Source, literal: str, *, as_member: bool = False) -> list[Span]:
    """The same, leaving out definitions, and all of a file that defines the name for itself."""
    places = code_places(source.bare, literal, as_member=as_member)
    name = re.sub(r"^\.|\(.*", "", literal)
    defined = source.definitions_of(name) if places else ()
    is_own = (SymbolKind.METHOD, SymbolKind.FUNCTION) if literal.startswith(".") else _SHADOWING
    if any(item.kind in is_own for item in defined):
        return []
    return [
        span for span in places if not any(item.span == span and item.kind is SymbolKind.METHOD for item in defined)
    ]


def text_places(document: Document, literal: str, hidden: Iterable[Span]) -> list[Span]:
    """For a literal that itself holds a string or a comment: it may open one, but not stand inside one."""
    inside = list(hidden)
    places = code_places(document.text, literal, as_member=True)
    return [span for span in places if not any(each.start < span.start < each.end for each in inside)]


def anchor(literal: str) -> str:
    """A word that every file holding the literal has in its text."""
    return max(_PIECE.findall(literal), key=len, default="")


def words_in(literal: str) -> list[str]:
    """Those that every file holding the literal has, the longest first."""
    return sorted(filter(_is_word, _PIECE.findall(literal)), key=len, reverse=True)


@lru_cache(maxsize=1024)
def _patterns(literal: str, as_member: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The code, and what may stand before it. As one pattern that opened by looking back, it would be slow."""
    called = re.search(r"\(\s*(?:\.\.\.|…)?\s*\)?$", literal)
    pieces = _PIECE.findall(literal[: called.start()] if called else literal) or ["("]
    body = ""
    for previous, piece in zip(["", *pieces], pieces, strict=False):
        apart = r"\s+" if _is_word(previous) and _is_word(piece) else r"\s*" if previous else ""
        body += apart + (r"\??\." if piece == "." else re.escape(piece))
    before = r"(?<![\w$])" if as_member else rf"{_FREE}|{_AFTER_GLOBAL_OBJECT}"
    after = r"(?![\w$])" if _is_word(pieces[-1]) else ""
    if pieces[0] in "=!" and pieces[-1] == "=":
        body = rf"(?<![=!<>]){body}(?!=)"
    call = r"(?=\s*(?:(?:::)?<[^\n()]*>)?\s*\()" if called else ""
    return re.compile(f"{body}{after}{call}"), re.compile(before if _is_word(pieces[0]) else "")


def _is_word(piece: str) -> bool:
    return piece[:1].isalnum() or piece[:1] in ("_", "$")
