"""What Claude Code has noted of a project for itself. It lies outside the project: private, and never written to."""

import os
from pathlib import Path

from stilltrue.repo.tree import Tree
from stilltrue.transcripts.reader import agent_home, children, slug


def memory_folder(root: Path) -> Path:
    # Letters keep their case, since two projects may differ in nothing else.
    name = "".join(each if each.isascii() and each.isalnum() else slug(each) for each in str(_main_checkout(root)))
    return Path(os.path.realpath(agent_home("CLAUDE_CONFIG_DIR", ".claude") / "projects" / name / "memory"))


def memory_pages(tree: Tree) -> list[str]:
    """By their paths from the project's root. The tree may read them from then on."""
    folder = memory_folder(tree.root)
    if folder.drive != tree.root.drive:  # no path leads there from the root
        return []
    top = Path(os.path.relpath(folder, tree.root)).as_posix()
    files = children(folder, ".md") if tree.on_disk(top) else []
    pages = sorted(f"{top}/{file.name}" for file in files if not file.is_symlink())
    tree.outside.update(pages)
    return pages


def is_outside(path: str) -> bool:
    return path.startswith("../")


def _main_checkout(root: Path) -> Path:
    """A repository's worktrees share one memory."""
    try:
        pointer = (root / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
    except (OSError, ValueError):  # as for the folder that .git mostly is
        return root
    own = Path(os.path.normpath(root / pointer))
    return own.parents[2] if own.parts[-3:-1] == (".git", "worktrees") else root
