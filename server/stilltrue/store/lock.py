"""One writer at a time in a project. The system frees the lock when its holder dies, so none is ever left over."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError

WAIT_SECONDS = 60

_held: set[tuple[int, str]] = set()


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Hold this from reading to writing when what is written depends on what was read, as the next id does."""
    holder = (threading.get_ident(), os.path.realpath(root))
    with ExitStack() as stack:
        if holder not in _held:
            # Some network file systems have no locks. The writer's comparison still guards there.
            with suppress(OSError):
                descriptor = _open(root)
                stack.callback(os.close, descriptor)
                _wait_for(descriptor)
            _held.add(holder)
            stack.callback(_held.discard, holder)
        yield


def _open(root: Path) -> int:
    """Locking the folder itself adds no file to the project, and holds across users and containers. Windows cannot."""
    if sys.platform != "win32":
        return os.open(root, os.O_RDONLY)
    folder = Cache(root).folder
    folder.mkdir(parents=True, exist_ok=True)
    return os.open(folder / "lock", os.O_RDWR | os.O_CREAT)


def _wait_for(descriptor: int) -> None:
    from filelock import lock_descriptor  # slow to import, and most runs write nothing

    deadline = time.monotonic() + WAIT_SECONDS
    while not lock_descriptor(descriptor, blocking=False):
        if time.monotonic() > deadline:
            raise StilltrueError("Another Stilltrue process is writing in this project. Try again.")
        time.sleep(0.02)
