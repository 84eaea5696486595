"""When a thing left the repository, and why a note may be right to name it still."""

from functools import partial
from typing import NamedTuple

from stilltrue.claims.model import Claim
from stilltrue.claims.references import removed_paths
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.history import Commit


class Departure(NamedTuple):
    commit: Commit | None  # None if it is not committed, or if no one commit shows it
    in_merge: bool = False

    def __str__(self) -> str:
        """Completes "was renamed …". A date, since only info may depend on the clock."""
        return "in a merge" if self.in_merge else f"in {self.commit or 'the uncommitted changes'}"


def departure(snapshot: Snapshot, name: str, paths: list[str], *, in_head: bool, after: str | None = None) -> Departure:
    """When a name left those files. Git's search for it passes over merges."""
    commit = None if in_head else snapshot.repo.history.last_change_of(name, paths, after=after)
    return Departure(commit, in_merge=commit is None and not in_head)


def is_said_to_be_gone(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """True if the note says that a folder above `home` is gone. In a rulebook the same entry must say so."""
    note, tree = claim.entry.note, snapshot.tree
    removed = tree.memo.get(("said to be removed", note.path), note, partial(removed_paths, note)) if home else ()
    return any(
        home.startswith(f"{folder}/") and folder not in tree.listing
        for entry, folder in removed
        if entry is claim.entry or not (note.rulebook or entry.span.start > claim.span.start)
    )
