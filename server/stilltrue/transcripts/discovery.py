"""Which sessions belong to a workspace."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.repo.worktrees import git_folder, other_worktrees
from stilltrue.transcripts.reader import Candidate, Reader
from stilltrue.transcripts.readers import all_readers


class Found(NamedTuple):
    path: Path
    kind: type[Reader]
    folder: Path  # where the agent was started
    modified: float
    elsewhere: bool  # in another worktree of the same repository

    @property
    def id(self) -> str:
        return self.kind.identify(self.path)


class Finder:
    def __init__(self, root: Path) -> None:
        self._given = root.absolute()
        self._root = _real(root)
        # A transcript's first records do not change, but a file that had none may get them.
        self._folders: dict[Path, tuple[float, Path | None]] = {}

    def sessions(self) -> Iterator[Found]:
        """The most recently active first. Transcripts are opened only as far as the caller goes."""
        others = other_worktrees(self._root)
        roots = list(dict.fromkeys([self._root, self._given, *others]))
        candidates = [
            (modified, candidate, kind)
            for kind in all_readers()
            for candidate in kind.candidates(roots)
            if (modified := _modified(candidate.path)) is not None
        ]
        owners: dict[Path, Path | None] = {}
        told: set[tuple[Path, bool]] = set()
        for modified, candidate, kind in sorted(candidates, key=lambda item: (item[0], item[1].path), reverse=True):
            if (folder := self._folder(candidate, kind, modified)) is None:
                continue
            if folder not in owners:
                owners[folder] = _owner(_real(folder), [self._root, *others])
            key = (candidate.path, owners[folder] != self._root)
            if owners[folder] and key not in told:
                told.add(key)
                yield Found(candidate.path, kind, folder, modified, elsewhere=key[1])

    def _folder(self, candidate: Candidate, kind: type[Reader], modified: float) -> Path | None:
        if candidate.folder:
            return candidate.folder
        when, folder = self._folders.get(candidate.path, (None, None))
        if folder is None and when != modified:
            folder = kind.folder(candidate.path)
            self._folders[candidate.path] = (modified, folder)
        return folder


def _owner(folder: Path, roots: list[Path]) -> Path | None:
    """The nearest root at or above the folder. A repository in between is a workspace of its own."""
    for above in (folder, *folder.parents):
        if above in roots:
            return above
        if (own := git_folder(above)) and "modules" not in own.parts[-3:]:
            return None
    return None


def _real(path: Path) -> Path:
    with suppress(ValueError):
        return Path(os.path.realpath(path))
    return path


def _modified(path: Path) -> float | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime if stat.S_ISREG(status.st_mode) else None
    return None
