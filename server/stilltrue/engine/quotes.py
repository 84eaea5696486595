"""Finds a quote in a note, whatever the wrapping, emphasis, letter case and kind of quotation mark."""

import re
import unicodedata
from functools import lru_cache

from stilltrue.text.document import Document, Location, Span

_MEANT = re.compile(r"[^\s*_`\\>\ufe0f]")
_PLAIN = str.maketrans("“”‘’'–—−", '"""""---')
_SHORTEST = 4


def places_of(quote: str, document: Document, within: Span | None = None) -> list[Location]:
    """A very short quote must be a whole line or, `within` an entry, whole words."""
    wanted, _ = _squeezed(quote)
    if not wanted:
        return []
    start = within.start if within else 0
    text, offsets = _squeezed(document.slice(within) if within else document.text)
    places, found = [], -1
    while (found := text.find(wanted, found + 1)) >= 0:
        places.append(document.at(Span(start + offsets[found], start + offsets[found + len(wanted) - 1] + 1)))
    return places if len(wanted) >= _SHORTEST else list(filter(_is_whole_words if within else _is_whole_line, places))


def _is_whole_words(at: Location) -> bool:
    text, (start, end) = at.document.text, at.span
    return any(map(str.isalnum, at.text)) and not any(map(str.isalnum, text[start - 1 : start] + text[end : end + 1]))


def _is_whole_line(at: Location) -> bool:
    """A bullet and the marks around it aside."""
    line = at.document.line_span(at.line)
    rest = at.document.text[line.start : at.span.start] + at.document.text[at.span.end : line.end]
    return any(map(str.isalnum, at.text)) and not any(map(str.isalnum, rest))


@lru_cache(maxsize=16)
def _squeezed(text: str) -> tuple[str, list[int]]:
    """The characters that carry meaning, and where each came from."""
    kept = [(plain, found.start()) for found in _MEANT.finditer(text) for plain in _plain(found[0])]
    return "".join(plain for plain, _ in kept), [offset for _, offset in kept]


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    return unicodedata.normalize("NFKD", character).casefold().translate(_PLAIN)
