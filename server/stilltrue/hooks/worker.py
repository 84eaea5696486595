"""The process that answers hooks. Reading a large project takes seconds, and checking it again takes milliseconds."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from stilltrue.hooks import channel
from stilltrue.store.lock import locked

if TYPE_CHECKING:
    from stilltrue.hooks.answering import Answerer

# Each call earns it a longer wait for the next, so that a single call leaves nothing running for long.
IDLE_SECONDS_A_CALL = 60
MOST_IDLE_SECONDS = 15 * 60
_WATCH_SECONDS = 0.5

Link: TypeAlias = "Connection[bytes, bytes]"


def serve(worker: "Worker | None" = None, name: str = channel.NAME) -> None:
    channel.enter()
    with locked(Path(channel.folder())):
        if other := channel.connect(name):
            other.close()
            return
        listener = _listen(name)
    worker = worker or Worker()
    threading.Thread(target=worker.accept, args=(listener,), daemon=True).start()
    while channel.published(name) == listener.address and not worker.is_spent():
        time.sleep(_WATCH_SECONDS)
    with suppress(OSError), locked(Path(channel.folder())):
        if channel.published(name) == listener.address:
            Path(channel.address_file(name)).unlink()
        listener.close()


def dismiss_workers() -> None:
    for path in Path(channel.folder()).glob("*.address"):
        path.unlink(missing_ok=True)


def _listen(name: str) -> Listener:
    unique = f"{name}-{os.urandom(8).hex()}"
    for stale in Path().glob(f"{name}-*.socket"):
        stale.unlink()
    listener = Listener(rf"\\.\pipe\stilltrue-{unique}" if sys.platform == "win32" else f"{unique}.socket", backlog=64)
    Path(channel.address_file(name)).write_text(str(listener.address), encoding="ascii")
    return listener


class Worker:
    def __init__(self) -> None:
        self.calls = 0
        self.last_call = time.monotonic()

    def is_spent(self) -> bool:
        return time.monotonic() - self.last_call > min(max(self.calls, 1) * IDLE_SECONDS_A_CALL, MOST_IDLE_SECONDS)

    def attendant(self) -> Callable[[Link], None]:
        from stilltrue.hooks.answering import Answerer  # late: hooks can already queue up

        return partial(_attend, Answerer())

    def accept(self, listener: Listener) -> None:
        try:
            attend = self.attendant()
            while True:
                connection = listener.accept()
                self.calls, self.last_call = self.calls + 1, time.monotonic()
                threading.Thread(target=attend, args=(connection,), daemon=True).start()
        finally:
            os._exit(1)  # a deaf worker would make every hook wait out its time


def _attend(answerer: "Answerer", connection: Link) -> None:
    def deliver(reply: bytes) -> None:
        try:
            connection.send_bytes(reply)
            connection.recv_bytes()
        except OSError as error:
            raise EOFError from error

    with closing(connection):
        try:
            answerer.answer(connection.recv_bytes(), deliver)
        except EOFError:
            pass  # the hook ran out of time, and the next one gets what is owed
        except Exception:
            with suppress(OSError):
                Path("last-error.txt").write_text(traceback.format_exc(), encoding="utf-8", errors="replace")
