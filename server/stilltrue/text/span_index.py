"""Finds things by their place in a text, without a pass over all of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Generic, TypeVar

from stilltrue.text.document import Span

T = TypeVar("T")


class SpanIndex(Generic[T]):
    """The things' spans may nest and overlap."""

    def __init__(self, things: Iterable[T], span_of: Callable[[T], Span]) -> None:
        self._placed = sorted(((span_of(thing), thing) for thing in things), key=lambda each: each[0].start)
        self._starts = [span.start for span, _ in self._placed]
        self._furthest_ends = list(accumulate((span.end for span, _ in self._placed), max))

    def touching(self, span: Span) -> list[T]:
        """Those that overlap the span or meet it at an edge, by their starts."""
        near = self._placed[bisect_left(self._furthest_ends, span.start) : bisect_right(self._starts, span.end)]
        return [thing for own, thing in near if own.end >= span.start]
