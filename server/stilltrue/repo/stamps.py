"""Tells that a file has not changed, without reading it."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# A file that is written twice within one tick of the file system's clock may keep its times.
TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


class Stamp(NamedTuple):
    """It changes whenever the file does."""

    modified: int
    changed: int
    size: int
    inode: int
    mode: int
    taken: int  # 0, unless the file is too new for its times to be trusted: then no later stamp is equal

    @classmethod
    def of(cls, info: os.stat_result, since: int = 0) -> "Stamp":
        """A file is too new if it may have been written after `since`, which is now by default."""
        modified, changed, now = info.st_mtime_ns, info.st_ctime_ns, time.time_ns()
        tick = TICK_NS if modified % 1_000_000_000 or changed % 1_000_000_000 else _COARSE_TICK_NS
        earliest, latest = (since or now) - tick, now + tick
        is_too_new = earliest < modified < latest or earliest < changed < latest
        return cls(modified, changed, info.st_size, info.st_ino, info.st_mode, now * is_too_new)


class Watch:
    """Make one before asking a question, and `add` the files on which the answer turns out to rest."""

    def __init__(self) -> None:
        self._began = time.time_ns()
        self._stamps: dict[Path, Stamp | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        self._stamps |= {path: _stamp(path, self._began) for path in paths}

    def is_quiet(self) -> bool:
        """True if none has changed, come or gone since the watch was made."""
        return all(_stamp(path) == stamp for path, stamp in self._stamps.items())


def _stamp(path: Path, since: int = 0) -> Stamp | None:
    try:
        return Stamp.of(path.stat(), since)
    except (OSError, ValueError):
        return None
