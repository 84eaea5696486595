"""How a hook reaches the worker: a socket in a folder that only the user can open, or on Windows a named pipe.

Both ends work in that folder, because a socket's path may have only about 100 characters.
"""

import os
import sys
import time
import zlib
from multiprocessing.connection import Client, Listener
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
    def poll(self, timeout: float, /) -> bool: ...
    def close(self) -> None: ...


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
    try:
        return Client(address) if (address := published()) else None
    except (OSError, ValueError):
        return None


def listen() -> Listener:
    name = f"{NAME}-{os.urandom(8).hex()}"
    for stale in Path().glob(f"{NAME}-*.socket"):
        stale.unlink()
    listener = Listener(rf"\\.\pipe\stilltrue-{name}" if sys.platform == "win32" else f"{name}.socket", backlog=64)
    address_file().write_text(str(listener.address), encoding="ascii")
    return listener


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
