"""Decisions that two worktrees have made apart, and that cannot both hold once they are merged."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.worktrees import Worktree, joined
from stilltrue.features.drafts.wording import note_line
from stilltrue.notes.model import Entry
from stilltrue.rules.conflicts.clashes import conflicts
from stilltrue.text.masking import mask


class Rival(NamedTuple):
    ours: Entry
    theirs: Entry
    subject: str

    @property
    def message(self) -> str:
        name = f"{self.theirs.id.text}, " if self.theirs.id else ""
        said = mask(note_line(self.theirs.title.plain))
        return f"Another worktree has decided otherwise about {self.subject}: “{said}” ({name}{self.theirs.location})."


def rivals(snapshot: Snapshot, worktrees: Iterable[Worktree]) -> Iterator[Rival]:
    """`worktrees` is `worktrees_of(snapshot)`."""
    for worktree in (each for each in worktrees if each.decisions and each.unseen):
        ours, theirs = set(worktree.unseen), set(worktree.decisions)
        subjects = {
            (one.entry, other.entry): conflict.subject
            for conflict in conflicts(joined(snapshot, worktree))
            for one, other in (conflict[:2], conflict[1::-1])
            if one.entry in ours and other.entry in theirs and not conflict.doubts
        }
        yield from (Rival(*pair, subject) for pair, subject in subjects.items())
