"""What the other worktrees of the repository have decided, whether they have committed it or not."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.discovery import Source, classify
from stilltrue.notes.model import Entry, Kind, Note, Role
from stilltrue.notes.reading import read_note
from stilltrue.repo.worktrees import other_worktrees, shared_folder
from stilltrue.text.document import Document
from stilltrue.text.gaps import collecting


class Worktree(NamedTuple):
    """Its notes' paths count from this project's root, as in `../shop-fix/DECISIONS.md`."""

    folder: str  # the same way, with a closing slash
    logs: list[Note]  # those that differ from ours, with only the decisions that ours lack
    unseen: list[Entry]  # the decisions of ours that it lacks

    @property
    def decisions(self) -> list[Entry]:
        return [entry for note in self.logs for entry in note.entries]


def worktrees_of(snapshot: Snapshot) -> list[Worktree]:
    """The others. A project that is not trusted reads nothing outside itself."""
    root = snapshot.tree.root
    others = other_worktrees(root) if snapshot.tree.git else []
    with collecting():  # what cannot be read there is no gap in a check of this one
        return [
            _read(snapshot, other) for other in others if other.is_dir() and shared_folder(other) == shared_folder(root)
        ]


def joined(snapshot: Snapshot, worktree: Worktree) -> Snapshot:
    """The project as it would be with the worktree's decisions beside its own."""
    return _Joined(snapshot, worktree.logs)


def _read(snapshot: Snapshot, root: Path) -> Worktree:
    own = snapshot.tree.root
    folder = Path(os.path.relpath(root, own) if root.drive == own.drive else root).as_posix() + "/"
    tree = Project(root).tree()
    ours = {note.path: note for note in snapshot.notes if note.role is Role.LOG}
    sources = {path: Source(path, Role.LOG, folder=note.folder) for path, note in ours.items()}
    sources |= {
        each.path: each for each in map(classify, (*ours, *tree.listing.files)) if each and each.role is Role.LOG
    }
    logs, differing = [], dict(ours)
    for path, source in sorted(sources.items()):
        if (document := tree.read(path)) is None:
            continue
        if path in ours and document.text == ours[path].document.text:
            del differing[path]
        else:
            logs.append(read_note(Document(folder + path, document.text), source._replace(path=folder + path)))
    here, there = dict(_decisions(list(differing.values()))), dict(_decisions(logs))
    for note in logs:
        note.entries = [entry for key, entry in _decisions([note]) if key not in here]
    return Worktree(folder, logs, [entry for key, entry in here.items() if key not in there])


def _decisions(notes: list[Note]) -> Iterator[tuple[object, Entry]]:
    for entry in (entry for note in notes for entry in note.entries if entry.kind is Kind.DECISION):
        yield (entry.id and entry.id.key, entry.title.keys), entry


class _Joined(Snapshot):
    def __init__(self, whole: Snapshot, more: list[Note]) -> None:
        super().__init__(whole.tree, now=whole.now)
        self.repo, self._whole, self._more = whole.repo, whole, more

    @cached_property
    def notes(self) -> list[Note]:
        return [*self._whole.notes, *self._more]
