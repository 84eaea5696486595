"""Lets one thread ask long work in another to stop."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from stilltrue.text.errors import StilltrueError

_signal: ContextVar[threading.Event | None] = ContextVar("stop signal", default=None)


class StoppedError(StilltrueError):
    """Nothing half done is remembered, so the same work can be started again."""


@contextmanager
def stopped_by(signal: threading.Event) -> Iterator[None]:
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def stop_if_asked() -> None:
    """Call this between the steps of anything that grows with the project."""
    if (signal := _signal.get()) is not None and signal.is_set():
        raise StoppedError("It was cancelled.")
