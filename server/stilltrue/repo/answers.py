"""Git's answers about the past, which are slow to get: each is asked for once, and may be asked for ahead."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from stilltrue.store.cache import Cache

T = TypeVar("T")

# They wait for git, so they take little from the thread that reads notes and code.
_BACKGROUND = ThreadPoolExecutor(3, "stilltrue-git")


def in_background(work: Callable[[], T]) -> Future[T]:
    """It stops when the work that started it is cancelled."""
    return _BACKGROUND.submit(copy_context().run, work)


class Answers:
    """Those for one state of the history. With no state, nothing goes to the cache."""

    def __init__(self, cache: Cache, state: str | None) -> None:
        held = cache.get("history") if state else None
        self._cache = cache
        self._state = state
        self._known: dict[str, Any] = held["answers"] if held and held.get("state") == state else {}
        self._saved = len(self._known)
        self._asking: dict[str, threading.Lock] = {}

    def get(self, name: str, compute: Callable[[], Any]) -> Any:
        if name not in self._known:
            with self.in_turn(name):
                if name not in self._known:
                    self._known[name] = compute()
        return self._known[name]

    def __contains__(self, name: str) -> bool:
        return name in self._known

    def add(self, name: str, answer: object) -> None:
        """One that came with the answer to another question."""
        self._known.setdefault(name, answer)

    def in_turn(self, name: str) -> threading.Lock:
        """For questions that may answer each other."""
        return self._asking.setdefault(name, threading.Lock())

    def keep_off_the_disk(self) -> None:
        """An answer is missing only because git failed. The next run may get it."""
        self._state = None

    def save(self) -> None:
        if self._state and len(known := dict(self._known)) > self._saved:
            self._saved = len(known)
            self._cache.put("history", {"state": self._state, "answers": known})
