"""Keeps a long-lived process small on Linux, where the C library holds on to memory that was freed."""

import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def share_heap() -> None:
    """Call this before any thread starts, so that each can use what another has freed."""
    _call("mallopt", _M_ARENA_MAX, 1)


def trim_heap() -> None:
    """A first check frees tens of megabytes of syntax trees and source."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(ImportError, AttributeError, OSError):  # only glibc has both
            import ctypes

            getattr(ctypes.CDLL(None), name)(*arguments)
