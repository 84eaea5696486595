"""The checkouts of one repository. They are read from git's own files, so that it works where git may not be run."""

import os
from contextlib import suppress
from pathlib import Path


def other_worktrees(root: Path) -> list[Path]:
    """The same folder in each other worktree. `root` has its links resolved, and may lie below the top."""
    top = next((folder for folder in (root, *root.parents) if git_folder(folder)), root)
    if (common := shared_folder(root)) is None:
        return []
    links = [common, *(_pointer(file) for file in sorted(common.glob("worktrees/*/gitdir")))]
    tops = (link.parent for link in links if link and link.name == ".git" and link.parent != top)
    return [other / root.relative_to(top) for other in tops]


def shared_folder(root: Path) -> Path | None:
    """The git folder that all worktrees have in common."""
    own = next(filter(None, map(git_folder, (root, *root.parents))), None)
    return own and (_pointer(own / "commondir") or own)


def git_folder(folder: Path) -> Path | None:
    """None unless the folder is the top of a worktree."""
    marker = folder / ".git"
    return marker if os.path.isdir(marker) else _pointer(marker)  # noqa: PTH112 (Path.is_dir raises if denied)


def _pointer(file: Path) -> Path | None:
    with suppress(OSError, ValueError):
        return Path(os.path.realpath(file.parent / file.read_text(encoding="utf-8").removeprefix("gitdir:").strip()))
    return None
