"""The files that are open in the editor. pygls's own store splits lines and compares URIs differently from editors."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path


class Buffer(NamedTuple):
    uri: str  # as the client spells it
    version: int
    text: str


def client_path(uri: str) -> Path | None:
    """None for anything but a file."""
    path = to_fs_path(uri)
    return Path(path) if path and "\0" not in path else None


def real_path(uri: str) -> Path | None:
    """The one key for a file, however the client spells it."""
    path = client_path(uri)
    return Path(os.path.realpath(path)) if path else None


class Buffers:
    def __init__(self) -> None:
        self._open: dict[str, tuple[Path, Buffer]] = {}

    def put(self, buffer: Buffer) -> Path | None:
        known = self._open.pop(buffer.uri, None)
        path = known[0] if known else real_path(buffer.uri)
        if path:
            self._open[buffer.uri] = (path, buffer)
        return path

    def close(self, uri: str) -> Path | None:
        known = self._open.pop(uri, None)
        return known[0] if known else None

    def below(self, root: Path) -> dict[str, Buffer]:
        """By path from the root. Of two links to one file, the one edited last wins."""
        return {
            path.relative_to(root).as_posix(): buffer
            for path, buffer in self._open.values()
            if path.is_relative_to(root)
        }

    def __iter__(self) -> Iterator[Buffer]:
        return (buffer for _, buffer in list(self._open.values()))
