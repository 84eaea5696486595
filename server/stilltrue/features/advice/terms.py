"""The telling words of a text, and which items hold them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Generic, TypeVar

from stilltrue.language.stems import stems
from stilltrue.text.prose import CJK
from stilltrue.text.words import WordLists

T = TypeVar("T")

# Chinese and the like count in pairs of characters.
_PART = re.compile(rf"[A-Z]?[a-z\xdf-\u024f]{{2,}}|[A-Z]{{2,}}(?![a-z])|[^\W\d_A-Za-z{CJK}]{{3,}}")
_PAIR = re.compile(rf"(?=([{CJK}]{{2}}))")
_PATH = re.compile(r"[\w.@\[\]+-]*(?:/[\w.@\[\]()+-]+)*[./]\w+")
_LONGEST_PATH = 200


class Index(Generic[T]):
    def __init__(self, items: Sequence[T], terms_of: Callable[[T], Iterable[str]]) -> None:
        self._count = len(items)
        self._holders: dict[str, list[T]] = {}
        for item in items:
            for term in terms_of(item):
                self._holders.setdefault(term, []).append(item)

    def holding(self, terms: Iterable[str]) -> list[T]:
        return list(dict.fromkeys(item for term in sorted(terms) for item in self._holders.get(term, ())))

    def weight(self, terms: Iterable[str]) -> float:
        """A term counts 1 if at most one item holds it, and next to nothing if all do."""
        return sum(1 - math.log(len(self._holders.get(term, ())) or 1, self._count + 2) for term in terms)


def terms_in(text: str) -> frozenset[str]:
    """The stems of its words and of its names' parts."""
    return (stems(set(map(str.lower, _PART.findall(text)))) - _filler()).union(_PAIR.findall(text))


def paths_in(text: str) -> list[str]:
    """Whatever has a slash or an ending."""
    words = (word for word in text.split() if len(word) < _LONGEST_PATH and ("." in word or "/" in word))
    return [found.removeprefix("./") for word in words for found in _PATH.findall(word)]


@cache
def _filler() -> frozenset[str]:
    return stems(WordLists(__file__, "words.toml")["filler"])
