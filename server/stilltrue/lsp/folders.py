"""Which project a file belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from stilltrue.lsp.buffers import Buffers, client_path
from stilltrue.lsp.folder import Folder
from stilltrue.notes.discovery import classify
from stilltrue.project.project import find_root
from stilltrue.text.document import ColumnUnit


class Folders:
    """A project for each workspace folder, and one for each nested project while one of its files is open.

    With no workspace folder, an open note brings in its project.
    """

    def __init__(self, buffers: Buffers) -> None:
        self.unit: ColumnUnit = "utf-16"
        self.trusted = True
        self._buffers = buffers
        self._by_root: dict[Path, Folder] = {}

    def __iter__(self) -> Iterator[Folder]:
        return iter(list(self._by_root.values()))

    def holding(self, path: Path) -> list[Folder]:
        """The innermost comes first."""
        return [self._by_root[parent] for parent in (path, *path.parents) if parent in self._by_root]

    def arrange(self, workspace: list[str]) -> tuple[list[Folder], list[Folder]]:
        """Follow the workspace's folders and the open files. Returns the projects that came, and those that went."""
        tops = [path for uri in workspace if (path := client_path(uri)) and os.path.isdir(path)]  # noqa: PTH112
        wanted = dict(_roots(top) for top in tops)
        for buffer in self._buffers:
            if (path := client_path(buffer.uri)) is None:
                continue
            if any(path.is_relative_to(top) for top in tops):
                wanted.update([_roots(path.parent)] if find_root(_resolved(path.parent)) else [])
            elif not tops and classify("/".join(path.parts[-3:])):
                wanted.update([_roots(path.parent)])
        gone = [self._by_root.pop(root) for root in self._by_root.keys() - wanted.keys()]
        new = [
            Folder(root, spelling, self._buffers, self.unit, trusted=self.trusted)
            for root, spelling in wanted.items()
            if root not in self._by_root
        ]
        self._by_root |= {folder.root: folder for folder in new}
        return new, gone


def _roots(folder: Path) -> tuple[Path, Path]:
    """The root of a folder's project: with links resolved, and as the client would spell it."""
    real = _resolved(folder)
    root = find_root(real) or real
    return root, next((parent for parent in (folder, *folder.parents) if _resolved(parent) == root), root)


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))
