"""The worker for commands. It runs one at a time, and a command that finds it busy runs by itself."""

import gc
import io
import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import chdir, closing, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache, partial
from typing import NamedTuple

from stilltrue.cli.client import identity
from stilltrue.cli.group import run
from stilltrue.engine.project import Project
from stilltrue.hooks.worker import MOST_IDLE_SECONDS, Link, Worker
from stilltrue.store.heap import share_heap, trim_heap
from stilltrue.text.stopping import stopped_by

PROJECTS_KEPT = 2
# It stays in proportion to what it has saved, so a small project or a single run leaves nothing running for long.
IDLE_SECONDS_A_SECOND_OF_WORK = 20
_SECONDS_WORTH_TIDYING = 5  # a project that was read anew may have displaced another


class _Request(NamedTuple):
    folder: str
    identity: list[int]
    arguments: list[str]
    terminals: list[bool]  # whether standard output and standard error are


class CommandWorker(Worker):
    def __init__(self) -> None:
        super().__init__()
        share_heap()
        gc.disable()  # what the first command reads stays
        self._project_at = lru_cache(PROJECTS_KEPT)(Project)
        self._busy = threading.Lock()
        # The same for every command, since click never lets go of a stream that it has written to.
        self._output, self._errors = _Stream(is_error=False), _Stream(is_error=True)

    def is_spent(self) -> bool:
        earned = IDLE_SECONDS_A_SECOND_OF_WORK * time.process_time() * max(self.calls, 1)
        return not self._busy.locked() and time.monotonic() - self.last_call > min(earned, MOST_IDLE_SECONDS)

    def attendant(self) -> Callable[[Link], None]:
        return self._attend

    def _attend(self, link: Link) -> None:
        stop = threading.Event()
        with closing(link), suppress(OSError, EOFError):
            request = _Request(*json.loads(link.recv_bytes()))
            (running := threading.Thread(target=self._answer, args=(link, request, stop), daemon=True)).start()
            with suppress(OSError, EOFError):
                link.recv_bytes()  # which ends when the command does
            stop.set()
            running.join()

    def _answer(self, link: Link, request: _Request, stop: threading.Event) -> None:
        """It ends with the exit code, or with None for a command that is to run by itself."""
        code, send, used = None, partial(_send, link), time.process_time()
        try:
            with stopped_by(stop):
                code = self._run(request, send) if self._busy.acquire(blocking=False) else None
        finally:
            send(code)
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        if time.process_time() - used > _SECONDS_WORTH_TIDYING:
            gc.unfreeze()
            gc.collect()
            trim_heap()

    def _run(self, request: _Request, send: Callable[[object], None]) -> int | None:
        try:
            if not os.path.isdir(request.folder) or identity(request.folder) != request.identity:  # noqa: PTH112
                return None
            for stream, is_terminal in zip((self._output, self._errors), request.terminals, strict=True):
                stream.send, stream.is_terminal = send, is_terminal
            with chdir(request.folder), redirect_stdout(self._output), redirect_stderr(self._errors):
                return run(request.arguments, self._project_at)
        finally:
            self.last_call = time.monotonic()
            self._busy.release()


class _Stream(io.StringIO):
    send: Callable[[object], None]
    is_terminal: bool

    def __init__(self, *, is_error: bool) -> None:
        super().__init__()
        self._is_error = is_error

    def isatty(self) -> bool:
        return self.is_terminal

    def write(self, text: str) -> int:
        if length := super().write(text):  # which refuses bytes, as click expects of a text stream
            self.send([self._is_error, text])
            self.truncate(self.seek(0))
        return length


def _send(link: Link, message: object) -> None:
    with suppress(OSError):
        link.send_bytes(json.dumps(message).encode())
