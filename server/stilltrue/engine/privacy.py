"""Which notes are private, and the project as it is without them.

Whatever is written for others is made from that view, so no quote, summary or message in it can hold private text.
"""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from stilltrue.engine.agent_memory import is_outside
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Note
from stilltrue.repo.git import is_top
from stilltrue.repo.listing import ignored_by
from stilltrue.text.gaps import git_failure


def is_private(snapshot: Snapshot, path: str) -> bool:
    """True for a file that git ignores, or would ignore, and for an uncommitted one named like CLAUDE.local.md.

    So is an agent's own memory.
    """
    if is_outside(path):
        return True
    tree = snapshot.tree
    path = tree.real_path(path) or path
    if ".local." in path.rpartition("/")[2].lower():
        return not (tree.head and path in snapshot.repo.history.files_at(tree.head))
    if path in tree.listing.files:
        # Without git's answer, the listing goes by .gitignore files alone.
        is_blind = tree.git is None or bool(git_failure(snapshot.gaps))
        return is_blind and any(ignored_by(rules, [path]) for rules in _own_rules(tree.root))
    is_listed = any(path == top or (top.endswith("/") and path.startswith(top)) for top in tree.listing.ignored)
    return (is_listed and tree.on_disk(path)) or bool(tree.ignored([path]))


def private_notes(snapshot: Snapshot) -> list[str]:
    return [note.path for note in snapshot.notes if is_private(snapshot, note.path)]


def shared_view(snapshot: Snapshot, approved: Collection[str] = ()) -> Snapshot:
    """Without the private notes, but for those that are approved."""
    return without(snapshot, set(private_notes(snapshot)).difference(approved))


def without(snapshot: Snapshot, notes: Collection[str]) -> Snapshot:
    return _View(snapshot, frozenset(notes)) if notes else snapshot


def view_for(snapshot: Snapshot, path: str) -> Snapshot:
    """What a draft for this file may draw on."""
    return snapshot if is_private(snapshot, path) else shared_view(snapshot)


def hidden_from(view: Snapshot) -> list[str]:
    return sorted(view.hidden) if isinstance(view, _View) else []


def _own_rules(root: Path) -> list[Path]:
    """The usual places of the ignore rules that a user keeps out of the repository."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    places = (root / ".git/info/exclude", settings / "git/ignore")
    return [place for place in places if is_top(root) and os.access(place, os.R_OK)]


class _View(Snapshot):
    def __init__(self, whole: Snapshot, hidden: frozenset[str]) -> None:
        super().__init__(whole.tree, now=whole.now)
        self.repo, self.hidden, self._whole = whole.repo, hidden, whole

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in self._whole.notes if note.path not in self.hidden]
