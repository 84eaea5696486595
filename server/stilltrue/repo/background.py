"""Puts slow questions to git while the main thread reads notes and code."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

# They mostly wait for git, which must leave the main thread a core of its own.
_THREADS = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), 4), "stilltrue-git")


def in_background(work: Callable[[], object]) -> Future[object]:
    """It stops when the work that started it is cancelled."""
    return _THREADS.submit(copy_context().run, work)
