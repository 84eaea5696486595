"""A project on disk, and the snapshots that are taken of it."""

import datetime as dt
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.repo.git import Git, is_top
from stilltrue.repo.tree import Tree
from stilltrue.settings import FILE
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Cause, Gap, collecting, record
from stilltrue.text.memo import Memo
from stilltrue.text.recent import forget_idle_pieces

if TYPE_CHECKING:
    from stilltrue.engine.snapshot import Snapshot

_WITHOUT_HISTORY = "so stale references that only the history shows may be missed"
CHANGES_BETWEEN_CLEARINGS = 200


class Project:
    """An untrusted project runs no git."""

    def __init__(self, root: Path, *, trusted: bool = True) -> None:
        self.root = Path(os.path.realpath(root))
        self._trusted = trusted
        self._memo = Memo()
        self._failures: set[Gap] = set()
        self._generation = 0
        self._changes = 0  # on disk or in unsaved text
        self._written: Collection[str] | None = None

    @classmethod
    def open(cls, path: Path, *, trusted: bool = True) -> "Project":
        """The project that holds a file or folder."""
        if not os.path.lexists(path):
            raise StilltrueError(f"{path} does not exist.")
        folder = Path(os.path.realpath(path if path.is_dir() else path.parent))
        root = find_root(folder) or folder
        # A folder that the repository above it ignores, as one for dotfiles does, is not part of it.
        if trusted and root != folder and not (root / FILE).exists() and _is_ignored(folder):
            root = folder
        return cls(root, trusted=trusted)

    def relative(self, path: Path) -> str:
        """A path in the project as findings spell it. The root is ""."""
        real = Path(os.path.realpath(path)) if path.is_dir() else Path(os.path.realpath(path.parent)) / path.name
        return "" if real == self.root else real.relative_to(self.root).as_posix()

    def refresh(self, written: Collection[str] | None = None) -> None:
        """Call this when the disk may have changed. The next snapshot finds out what has, mostly without git.

        With `written`, it looks at no other file's times: searches miss a change to one until a call without.
        """
        self._written = written
        if self._failures:  # what was worked out without git's answer must not outlast the failure
            self._memo, self._failures = Memo(), set()
        self._generation += 1
        self._count_change()

    def tree(self, unsaved: Mapping[str, str] | None = None) -> Tree:
        memo = Memo(self._memo)
        git = memo.get("git", self._generation, self._git, lambda last: last is not None and last.is_as_it_was())
        tree = Tree(self.root, git, dict(unsaved or {}), memo, self._generation)
        tree.written = self._written
        return tree

    def snapshot(
        self, unsaved: Mapping[str, str] | None = None, *, since: str | None = None, now: dt.datetime | None = None
    ) -> "Snapshot":
        from stilltrue.engine.snapshot import Snapshot  # a hook with nothing to do never needs the readers

        if unsaved:
            self._count_change()
        return Snapshot(self.tree(unsaved), since=since, now=now)

    def _count_change(self) -> None:
        self._changes += 1
        if self._changes % CHANGES_BETWEEN_CLEARINGS == 0:
            self._memo.forget_idle()
            forget_idle_pieces()

    def _git(self) -> Git | None:
        git = Git(self.root)
        if git.top is None:
            return None
        if not self._trusted or git.program is None:
            why = "git is not installed" if self._trusted else "git is not run in a workspace that is not trusted"
            record(Gap(Cause.NO_HISTORY, f"{why}, {_WITHOUT_HISTORY}."))
            return None
        if git.prefix is None and not git.failures:
            git.fail("git rev-parse failed.")
        if git.prefix is None or (git.prefix and _is_ignored(self.root)):
            return None
        if git.is_shallow:
            advice = "Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
            record(Gap(Cause.NO_HISTORY, f"This is a shallow clone, {_WITHOUT_HISTORY}. {advice}."))
        elif git.is_partial:
            record(Gap(Cause.NO_HISTORY, f"This is a partial clone, {_WITHOUT_HISTORY}. Clone without `--filter`."))
        git.watch()
        self._failures |= git.failures
        git.failures = self._failures
        return git


def find_root(path: Path) -> Path | None:
    """The nearest folder, from `path` up, that has a stilltrue.toml or is the top of a git work tree."""
    for folder in (path, *path.parents):
        if os.path.lexists(folder / FILE) or is_top(folder):
            return folder
    return None


def _is_ignored(folder: Path) -> bool:
    with collecting():  # if git fails here, it fails again where it matters
        return Git(folder).run("check-ignore", "--quiet", ".") is not None
