"""Hands a command that only reads to the worker, which has the project in memory. This imports little."""

# ruff: noqa: PTH109, PTH116 - pathlib is slow to import

import json
import os
import sys
import zlib
from contextlib import suppress

from stilltrue.hooks import channel
from stilltrue.store.build import build_id

_READING = (["check"], ["brief"], ["decisions"], ["settle", "--list"])
_RUN_HERE = {"--fix", "--write-baseline", "-h", "--help"}
# A worker has the variables of the command that started it, so it serves those that agree on all that we or git read.
_VARIABLES = ("HOME", "USERPROFILE", "PATH", "APPDATA", "TZ", "LANG")
_VARIABLE_STARTS = ("STILLTRUE_", "GIT_CONFIG", "GIT_CEILING", "XDG_", "LC_", "PYTHON")
_VARIABLE_ENDS = ("_HOME", "_CONFIG_DIR")


def worker_name() -> str:
    read = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name in _VARIABLES or name.startswith(_VARIABLE_STARTS) or name.endswith(_VARIABLE_ENDS)
    )
    user = None
    if sys.platform != "win32":  # mypy follows this only as a statement
        user = os.geteuid()
    return f"commands-{build_id()}-{zlib.crc32(ascii((user, read)).encode()):08x}"


def identity(folder: str) -> list[int]:
    """Two containers that share a cache folder may have different projects at one path."""
    info = os.stat(folder)
    return [info.st_dev, info.st_ino]


def run_in_worker(arguments: list[str]) -> int | None:
    """The exit code. None if the command has not been run, and is to run in this process."""
    if os.environ.get("STILLTRUE_NO_WORKER") or os.environ.get("CI") or not _is_for_the_worker(arguments):
        return None
    try:
        folder = os.getcwd()
        request = [folder, identity(folder), arguments, [sys.stdout.isatty(), sys.stderr.isatty()]]
        os.chdir(folder)  # reaching the worker leaves it, so there must be a way back
        try:
            worker = channel.reach(name := worker_name(), ("--worker", name))
        finally:
            os.chdir(folder)
    except (OSError, AttributeError):  # the latter, if a stream is closed
        return None
    return _relay(worker, request) if worker else None


def _is_for_the_worker(arguments: list[str]) -> bool:
    # On Windows click does the shell's job, for a process's own arguments.
    is_expanded = sys.platform == "win32" and any(each[:1] == "~" or set(each) & set("*?[%$") for each in arguments)
    only_reads = any(arguments[: len(each)] == each for each in _READING)
    return only_reads and _RUN_HERE.isdisjoint(arguments) and not is_expanded


def _relay(worker: channel.Connection, request: object) -> int | None:
    """Progress is shown at once. The rest waits for the end, so that a worker that dies has printed nothing."""
    held: list[tuple[bool, str]] = []
    try:
        worker.send_bytes(json.dumps(request).encode())
        while isinstance(message := json.loads(worker.recv_bytes()), list):
            is_error, text = message
            if is_error and text.startswith("\r"):
                _show(is_error, text)
            else:
                held.append((is_error, text))
    except (OSError, EOFError, ValueError):
        return None
    finally:
        with suppress(OSError):
            worker.close()  # which stops the command, after Ctrl+C
    for is_error, text in held:
        _show(is_error, text)
    return None if message is None else int(message)


def _show(is_error: bool, text: str) -> None:
    stream = sys.stderr if is_error else sys.stdout
    if sys.platform == "win32" and stream.isatty():
        import click  # which knows what each console can show

        click.echo(text, nl=False, err=is_error)
    else:
        stream.write(text)
        stream.flush()
