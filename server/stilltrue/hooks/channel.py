"""The way to a worker: a socket in a folder that only the user can open, or on Windows a named pipe.

Both ends work in that folder, because a socket's path may have only about 100 characters.
Importing pathlib, platformdirs, typing, socket and multiprocessing would double a hook's time, so this does without.
"""

# ruff: noqa: PTH103, PTH111, PTH117, PTH118, PTH123

import _socket
import os
import sys
import time
import zlib

from stilltrue import __version__

# Each install and release has a worker of its own.
NAME = f"{__version__}-{zlib.crc32(os.fsencode(sys.executable + __file__)):08x}"
_RETRY_SECONDS = 0.01

if sys.platform == "win32":
    from multiprocessing import connection as _pipes

    Connection = _pipes.Connection | _pipes.PipeConnection
    _open = _pipes.Client
    _CACHES = ("LOCALAPPDATA", r"~\AppData\Local", r"stilltrue\Cache")
else:

    class Connection:
        """Frames messages as the worker's Listener, from multiprocessing, expects them."""

        def __init__(self, address: str) -> None:
            self._end = _socket.socket(_socket.AF_UNIX)
            try:
                self._end.connect(address)
            except OSError:
                self._end.close()
                raise
            self._stream = open(self._end.fileno(), "rb", closefd=False)  # noqa: SIM115 - the socket is what is closed

        def send_bytes(self, data: bytes) -> None:
            self._end.sendall(len(data).to_bytes(4, "big") + data)

        def recv_bytes(self) -> bytes:
            return self._stream.read(int.from_bytes(self._stream.read(4), "big"))

        def close(self) -> None:
            self._end.close()

    _open = Connection
    _CACHES = ("XDG_CACHE_HOME", "~/Library/Caches" if sys.platform == "darwin" else "~/.cache", "stilltrue")


def folder() -> str:
    variable, usual, ours = _CACHES
    named = os.environ.get(variable, "")
    return os.path.join(named if os.path.isabs(named) else os.path.expanduser(usual), ours, "worker")


def address_file(name: str = NAME) -> str:
    """A worker ends when this no longer names it."""
    return os.path.join(folder(), f"{name}.address")


def enter() -> None:
    os.makedirs(folder(), mode=0o700, exist_ok=True)
    os.chdir(folder())


def published(name: str = NAME) -> str:
    try:
        with open(address_file(name), encoding="utf-8") as file:
            return file.read()
    except (OSError, ValueError):
        return ""


def connect(name: str = NAME) -> "Connection | None":
    try:
        return _open(address) if (address := published(name)) else None
    except (OSError, ValueError):
        return None


def reach(name: str = NAME, arguments: tuple[str, ...] = ("hook", "--worker")) -> "Connection | None":
    """The worker, started with those arguments if need be. None if there cannot be one."""
    try:
        enter()
        return connect(name) or _start(name, arguments)
    except OSError:
        return None


def _start(name: str, arguments: tuple[str, ...]) -> "Connection | None":
    import subprocess

    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "stilltrue"]
    worker = subprocess.Popen(
        [*program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    while worker.poll() is None:
        if connection := connect(name):
            return connection
        time.sleep(_RETRY_SECONDS)
    return connect(name)  # it gave way to one that another hook started
