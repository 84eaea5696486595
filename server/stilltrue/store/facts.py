"""What was slow to work out, kept from one process to the next in the user's cache folder."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from stilltrue.store.build import build_id
from stilltrue.store.cache import Cache

MAX_ENTRIES = 30_000  # of one table
MAX_BYTES = 256 * 2**20  # of all projects
MAX_IDLE_SECONDS = 30 * 24 * 3600
# A long-lived process does not write a whole table again for every edit.
_CHANGES_WORTH_SAVING = 50
_SECONDS_BETWEEN_SAVES = 300
_SUFFIX = ".facts"


class Table:
    """JSON values by key. Those that were used longest ago make room."""

    def __init__(self, basis: str, entries: dict[str, Any]) -> None:
        self.basis = basis
        self.entries = entries
        self.changes = 0  # since it was saved
        self.saved_at: float | None = None
        self._keeping = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def peek(self, key: str) -> Any:
        """None if there is none."""
        with self._keeping:
            if (value := self.entries.pop(key, None)) is not None:
                self.entries[key] = value
            return value

    def put(self, key: str, value: object) -> None:
        with self._keeping:
            self.entries.pop(key, None)
            self.entries[key] = value
            self.changes += 1
            if len(self.entries) > MAX_ENTRIES:
                self.entries = dict(islice(self.entries.items(), MAX_ENTRIES // 4, None))

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        """A second thread that asks waits for the first one's answer."""
        if (held := self.peek(key)) is None:
            with self.turn(key):
                if (held := self.peek(key)) is None:
                    self.put(key, held := [compute()])
        return held[0]

    def turn(self, key: str) -> threading.Lock:
        with self._keeping:
            return self._turns.setdefault(key, threading.Lock())


class Facts:
    """A project's tables. Each is a file, which is read when it is first needed."""

    def __init__(self, root: Path) -> None:
        self._cache = Cache(root, _SUFFIX)
        self._tables: dict[str, Table] = {}
        self._opening = threading.Lock()

    def table(self, name: str, basis: str = "") -> Table:
        """It starts empty if it was filled on another `basis`, or by another build of the program."""
        with self._opening:
            if (table := self._tables.get(name)) is None or table.basis != basis:
                kept = self._cache.get(name)
                is_usable = kept and kept["basis"] == [build_id(), basis]
                table = self._tables[name] = Table(basis, kept["entries"] if is_usable else {})
            return table

    def save(self) -> None:
        has_grown, now = not self._cache.folder.exists(), time.monotonic()
        for name, table in list(self._tables.items()):
            is_due = table.saved_at is None or now - table.saved_at > _SECONDS_BETWEEN_SAVES
            if table.changes >= (1 if is_due else _CHANGES_WORTH_SAVING):
                has_grown |= table.changes >= _CHANGES_WORTH_SAVING
                table.changes, table.saved_at = 0, now
                self._cache.put(name, {"basis": [build_id(), table.basis], "entries": table.entries.copy()})
        if has_grown:
            _make_room(self._cache.folder.parent)


def _make_room(top: Path) -> None:
    """Delete the facts that are long out of use, and the oldest of the rest if they are too many."""
    with suppress(OSError):
        files = sorted(((file.stat(), file) for file in top.glob(f"*/*{_SUFFIX}")), key=lambda each: -each[0].st_mtime)
        size = 0
        for info, file in files:
            if (size := size + info.st_size) > MAX_BYTES or time.time() - info.st_mtime > MAX_IDLE_SECONDS:
                file.unlink()
                with suppress(OSError):
                    file.parent.rmdir()
