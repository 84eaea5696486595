"""Remembers what was lately worked out from pieces of text."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

T = TypeVar("T")

# Several times the notes of a large project. Typing makes a new long piece each time, so a count would bound nothing.
MAX_CHARACTERS = 600_000
_OVERHEAD = 8  # what holding a result costs, in characters
_ABSENT: Any = object()


def recent(work: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps two batches of results. When the newer is full, the older goes, but for what was used again."""
    newer: dict[str, T] = {}
    older: dict[str, T] = {}
    characters = 0

    @wraps(work)
    def remembering(text: str) -> T:
        nonlocal newer, older, characters
        if (result := newer.get(text, _ABSENT)) is not _ABSENT:
            return result
        if (result := older.get(text, _ABSENT)) is _ABSENT:
            result = work(text)
        if characters > MAX_CHARACTERS:
            newer, older, characters = {}, newer, 0
        newer[text] = result
        characters += len(text) + _OVERHEAD
        return result

    return remembering
