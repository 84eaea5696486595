"""How a hook reaches the worker: a socket in a folder that only the user can open, or on Windows a named pipe.

Both ends work in that folder, because a socket's path may have only about 100 characters.
"""

import os
import socket
import sys
import time
import zlib
from pathlib import Path
from typing import Protocol

from platformdirs import user_cache_path

from stilltrue import __version__

# Each install and release has a worker of its own.
NAME = f"{__version__}-{zlib.crc32(os.fsencode(sys.executable + __file__)):08x}"
_RETRY_SECONDS = 0.01


class Connection(Protocol):
    def send_bytes(self, buf: bytes, /) -> None: ...
    def recv_bytes(self) -> bytes: ...
    def close(self) -> None: ...


class _SocketEnd:
    """Speaks to a Listener of multiprocessing, whose own Client would add half to a hook's time by its imports."""

    def __init__(self, address: str) -> None:
        with socket.socket(socket.AF_UNIX) as end:
            end.connect(address)
            self._stream = end.makefile("rwb")

    def send_bytes(self, buf: bytes, /) -> None:
        self._stream.write(len(buf).to_bytes(4, "big") + buf)
        self._stream.flush()

    def recv_bytes(self) -> bytes:
        return self._stream.read(int.from_bytes(self._stream.read(4), "big"))

    def close(self) -> None:
        self._stream.close()


def folder() -> Path:
    return user_cache_path("stilltrue", appauthor=False) / "worker"


def address_file() -> Path:
    """A worker ends when this no longer names it."""
    return folder() / f"{NAME}.address"


def enter() -> None:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    os.chdir(folder())


def published() -> str:
    try:
        return address_file().read_text(encoding="ascii")
    except (OSError, ValueError):
        return ""


def connect() -> Connection | None:
    if not (address := published()):
        return None
    try:
        if sys.platform == "win32":
            from multiprocessing.connection import Client

            return Client(address)
        return _SocketEnd(address)
    except (OSError, ValueError):
        return None


def reach(worker_flag: str) -> Connection | None:
    """The worker, started if need be. None if there cannot be one."""
    try:
        enter()
        return connect() or _start(worker_flag)
    except OSError:
        return None


def dismiss_workers() -> None:
    for path in folder().glob("*.address"):
        path.unlink(missing_ok=True)


def _start(worker_flag: str) -> Connection | None:
    import subprocess

    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "stilltrue"]
    worker = subprocess.Popen(
        [*program, "hook", worker_flag],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    while worker.poll() is None:
        if connection := connect():
            return connection
        time.sleep(_RETRY_SECONDS)
    return connect()  # it gave way to one that another hook started
