"""Which texts are about the same thing, by BM25. It picks candidates; it cannot tell agreement from conflict."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from stilltrue.claims.near_miss import words_of
from stilltrue.language.stems import stem
from stilltrue.text.prose import CJK

T = TypeVar("T")

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# A term that more items hold only ranks what rarer terms have found: scoring them all would take most of the time.
_COMMON = 500
_WORD = re.compile(rf"[{CJK}]+|[^\W{CJK}]+(?:[-./][^\W{CJK}]+)*")
_UNSPACED = re.compile(f"[{CJK}]{{2}}")


class Related(Generic[T]):
    def __init__(self, items: Iterable[T], text_of: Callable[[T], str]) -> None:
        self._items = list(items)
        counts = [Counter(terms(text_of(item))) for item in self._items]
        average = sum(count.total() for count in counts) / max(len(counts), 1) or 1
        self._weights: dict[str, dict[int, float]] = {}
        for index, count in enumerate(counts):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / average)
            for term, times in count.items():
                self._weights.setdefault(term, {})[index] = times / (times + damping)

    def to(self, text: str, limit: int = 5) -> list[T]:
        """The items that share a term with the text, best first; in their own order where they tie."""
        scores: dict[int, float] = {}
        for holders in sorted((self._weights.get(term, {}) for term in dict.fromkeys(terms(text))), key=len):
            rarity = math.log(1 + (len(self._items) - len(holders) + 0.5) / (len(holders) + 0.5))
            is_common = len(holders) > _COMMON and len(scores) >= limit
            for index in holders.keys() & scores.keys() if is_common else holders:
                scores[index] = scores.get(index, 0) + rarity * holders[index]
        least = min(heapq.nlargest(limit, scores.values()), default=0)
        best = sorted((-score, index) for index, score in scores.items() if score >= least)
        return [self._items[index] for _, index in best[:limit]]


def terms(text: str) -> list[str]:
    """Words without their endings. An identifier counts whole and in parts; Chinese and the like in pairs."""
    return [term for word in _WORD.findall(text) for term in _terms_of(word)]


@lru_cache(maxsize=65536)
def _terms_of(word: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):
        return tuple(word[start : start + 2] for start in range(len(word) - 1))
    parts = [stem(part) for part in words_of(word)]
    return (word.lower(), *parts) if len(parts) > 1 else tuple(parts)
