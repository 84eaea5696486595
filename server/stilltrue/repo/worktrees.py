"""The checkouts of one repository. They are read from git's own files, so that it works where git may not be run."""

import os
from contextlib import suppress
from pathlib import Path

from stilltrue.repo.git import is_top, top_of


def other_worktrees(root: Path) -> list[Path]:
    """The same folder in each other worktree. `root` has its links resolved, and may lie below the top."""
    if (top := top_of(root)) is None or (common := shared_folder(top)) is None:
        return []
    links = [common, *(_pointer(file) for file in sorted(common.glob("worktrees/*/gitdir")))]
    tops = (link.parent for link in links if link and link.name == ".git" and link.parent != top)
    return [other / root.relative_to(top) for other in tops]


def shared_folder(root: Path) -> Path | None:
    """The git folder that all worktrees have in common."""
    own = git_folder(top_of(root) or root)
    return own and (_pointer(own / "commondir") or own)


def git_folder(folder: Path) -> Path | None:
    """None unless the folder is the top of a worktree."""
    if not is_top(folder):
        return None
    marker = folder / ".git"
    return marker if os.path.isdir(marker) else _pointer(marker)  # noqa: PTH112 (Path.is_dir raises if denied)


def _pointer(file: Path) -> Path | None:
    with suppress(OSError, ValueError):
        return Path(os.path.realpath(file.parent / file.read_text(encoding="utf-8").removeprefix("gitdir:").strip()))
    return None
