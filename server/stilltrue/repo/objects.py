"""Reads old files through one `git cat-file`, since starting git costs more than a file does."""

import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

IDLE_SECONDS = 0.5  # while it runs, Windows lets nobody delete the folder or repack the repository
# All of a batch is written before any answer is read, so it must fit into the smallest pipe.
_BATCH_BYTES = 4000


class EndedError(Exception):
    """Git died, or was ended for its silence."""

    def __init__(self, code: int, *, timed_out: bool) -> None:
        self.code = code
        self.timed_out = timed_out


class _Running(NamedTuple):
    process: "subprocess.Popen[bytes]"
    ended: threading.Event
    timed_out: threading.Event


class ObjectReader:
    def __init__(self, start: Callable[[], "subprocess.Popen[bytes]"], time_limit: float) -> None:
        self._start = start
        self._time_limit = time_limit
        self._running: _Running | None = None
        self._last_used = 0.0
        self._reading = threading.Lock()

    def read(self, names: list[bytes]) -> list[bytes | None]:
        """Some of them, from the first on: the content of each, or None where there is no such file."""
        size = 0
        batch = [name for index, name in enumerate(names) if (size := size + len(name) + 1) < _BATCH_BYTES or not index]
        with self._reading:
            self._last_used = time.monotonic()
            if self._running is None:
                self._running = _Running(self._start(), threading.Event(), threading.Event())
                threading.Thread(target=self._watch, args=(self._running,), daemon=True).start()
            running = self._running
            try:
                return _exchange(running.process, batch)
            except (OSError, EOFError):
                self._end()
                raise EndedError(running.process.returncode, timed_out=running.timed_out.is_set()) from None
            except BaseException:  # its answers would be taken for those of the next batch
                self._end()
                raise

    def close(self) -> None:
        """The next read starts git again."""
        with self._reading:
            self._end()

    def _end(self) -> None:
        if running := self._running:
            self._running = None
            running.ended.set()
            with suppress(OSError), running.process:
                pass  # leaving closes the pipes, at which git exits

    def _watch(self, running: _Running) -> None:
        while not running.ended.wait(min(IDLE_SECONDS, self._time_limit)):
            waited = time.monotonic() - self._last_used
            if waited > IDLE_SECONDS and self._reading.acquire(blocking=False):
                self._end()
                self._reading.release()
            elif waited > self._time_limit:
                running.timed_out.set()
                running.process.kill()


def _exchange(process: "subprocess.Popen[bytes]", names: list[bytes]) -> list[bytes | None]:
    assert process.stdin and process.stdout
    process.stdin.write(b"".join(name + b"\n" for name in names))
    process.stdin.flush()
    contents: list[bytes | None] = []
    for _ in names:
        if not (header := process.stdout.readline().split()):
            raise EOFError
        content = process.stdout.read(int(header[-1])) if header[-1].isdigit() else None
        if content is not None and not process.stdout.read(1):
            raise EOFError
        contents.append(content if header[-2] == b"blob" else None)
    return contents
