"""Puts slow questions to git while the main thread reads notes and code."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

# They mostly wait for git, so they take little from the interpreter.
_THREADS = ThreadPoolExecutor(2, "stilltrue-git")


def in_background(work: Callable[[], object]) -> Future[object]:
    """It stops when the work that started it is cancelled."""
    return _THREADS.submit(copy_context().run, work)
