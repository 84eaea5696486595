"""Which project a file belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from stilltrue.engine.project import Project, find_root
from stilltrue.lsp.buffers import Buffers, client_path, folder_of_note
from stilltrue.lsp.folder import Folder
from stilltrue.text.document import ColumnUnit


class Folders:
    """A project for each workspace folder, and one for each nested project while one of its files is open.

    With no workspace folder, an open note brings in its project.
    """

    def __init__(self, buffers: Buffers) -> None:
        self.unit: ColumnUnit = "utf-16"
        self.trusted = True
        self._buffers = buffers
        self._projects: dict[Path, Project] = {}
        self._by_root: dict[Path, Folder] = {}

    def __iter__(self) -> Iterator[Folder]:
        return iter(list(self._by_root.values()))

    def holding(self, path: Path) -> list[Folder]:
        """The innermost comes first."""
        return [self._by_root[parent] for parent in (path, *path.parents) if parent in self._by_root]

    def arrange(self, workspace: list[str]) -> tuple[list[Folder], list[Folder]]:
        """Follow the workspace's folders and the open files. Returns the projects that came, and those that went."""
        tops = [path for uri in workspace if (path := client_path(uri))]
        files = [path for buffer in self._buffers if (path := client_path(buffer.uri))]
        starts = [*tops, *filter(None, (_start_for(file, tops) for file in files))]
        self._projects = {
            start: self._projects.get(start) or Project.open(start, trusted=self.trusted)
            for start in starts
            if os.path.isdir(start)  # noqa: PTH112 - Path.is_dir raises where it may not look
        }
        before, self._by_root = self._by_root, {}
        for start, project in self._projects.items():
            if project.root not in self._by_root:
                self._by_root[project.root] = before.get(project.root) or Folder(
                    project, _as_spelled(project.root, start), self._buffers, self.unit, trusted=self.trusted
                )
        new = [folder for root, folder in self._by_root.items() if root not in before]
        return new, [folder for root, folder in before.items() if root not in self._by_root]


def _start_for(file: Path, tops: list[Path]) -> Path | None:
    """Where to look for the project that an open file brings in."""
    if not tops:
        return folder_of_note(file)
    root = find_root(file.parent)
    return root if root and any(top in root.parents for top in tops) else None


def _as_spelled(root: Path, start: Path) -> Path:
    """The root as the client would write it, which may be through a link."""
    return next((parent for parent in (start, *start.parents) if os.path.realpath(parent) == os.fspath(root)), root)
