"""The files that are open in the editor. pygls's own store splits lines and compares URIs differently from editors."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from stilltrue.notes.discovery import classify
from stilltrue.notes.model import Reach
from stilltrue.repo.tree import Tree
from stilltrue.text.document import with_plain_ends


class Buffer(NamedTuple):
    uri: str  # as the client spells it
    version: int
    text: str
    deleted: bool = False  # from the disk, since it was last edited

    def reads_as(self, text: str) -> bool:
        """Editors give a file one kind of line end, and some add a last one. That moves no line or column."""
        return self.text == text or _comparable(self.text) == _comparable(text)

    def is_unsaved(self, tree: Tree, path: str) -> bool:
        """Merely opening a file is no change to it, even one that we cannot read. Nor is a tab left open."""
        if saved := tree.read(path):
            return not self.reads_as(saved.text)
        return self.version > 1 if tree.on_disk(path) else not self.deleted


def _comparable(text: str) -> str:
    return with_plain_ends(text).removesuffix("\n")


def client_path(uri: str) -> Path | None:
    """None for anything but a file."""
    path = to_fs_path(uri)
    return Path(path) if path and "\0" not in path else None


def real_path(uri: str) -> Path | None:
    """The one key for a file, however the client spells it. A link that is a note by its own name alone stays one."""
    if (path := client_path(uri)) is None:
        return None
    real, link = Path(os.path.realpath(path)), Path(os.path.realpath(path.parent), path.name)
    return link if link != real and folder_of_note(link) and not folder_of_note(real) else real


def folder_of_note(file: Path) -> Path | None:
    """The folder from which a file counts as a note: that of PLAN.md, or the one above .cursor/rules/."""
    sources = ((parent, classify(file.relative_to(parent).as_posix())) for parent in file.parents[:3])
    # Commands and plans are kept in the home folder too, which is no project.
    return next((parent for parent, source in sources if source and source.reach is Reach.PROJECT), None)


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

    def mark_deleted(self, deleted: Path) -> None:
        for uri, (path, buffer) in self._open.items():
            if path.is_relative_to(deleted):
                self._open[uri] = (path, buffer._replace(deleted=True))

    def below(self, root: Path) -> dict[str, Buffer]:
        """By path from the root. Of two links to one file, the one edited last wins."""
        return {
            path.relative_to(root).as_posix(): buffer
            for path, buffer in self._open.values()
            if path.is_relative_to(root)
        }

    def __iter__(self) -> Iterator[Buffer]:
        return (buffer for _, buffer in list(self._open.values()))
