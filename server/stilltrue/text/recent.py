"""Remembers what was lately worked out from pieces of text."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakSet

T = TypeVar("T")

# Several times the notes of a large project. Typing makes a new long piece each time, so a count would bound nothing.
MAX_CHARACTERS = 600_000
_OVERHEAD = 8  # what holding a result costs, in characters
_ABSENT: Any = object()
_batch_starters: WeakSet[Callable[[], None]] = WeakSet()


def recent(work: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps two batches of results. When the newer is full, the older goes, but for what was used again."""
    newer: dict[str, T] = {}
    older: dict[str, T] = {}
    characters = 0

    def start_batch() -> None:
        nonlocal newer, older, characters
        newer, older, characters = {}, newer, 0

    @wraps(work)
    def remembering(text: str) -> T:
        nonlocal characters
        if (result := newer.get(text, _ABSENT)) is not _ABSENT:
            return result
        if (result := older.get(text, _ABSENT)) is _ABSENT:
            result = work(text)
        if characters > MAX_CHARACTERS:
            start_batch()
        newer[text] = result
        characters += len(text) + _OVERHEAD
        return result

    _batch_starters.add(start_batch)
    return remembering


def forget_idle_pieces() -> None:
    """Drop what nobody has asked for since the last call, such as each state of a sentence while it was typed."""
    for start_batch in _batch_starters.copy():
        start_batch()
