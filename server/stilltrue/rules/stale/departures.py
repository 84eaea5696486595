"""When a thing left the repository, and why a note may be right to name it still."""

from typing import NamedTuple

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.engine.recency import is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach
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


def doubts_about_removal(snapshot: Snapshot, claim: Claim, when: Departure) -> Doubts:
    """For a thing with no successor. A guide teaches by examples, which outlive the code that they came from."""
    is_old = when.in_merge or not is_recent(snapshot, when.commit)
    is_left_in = claim.entry.note.reach is Reach.GUIDE and is_old
    return Doubt.LEFT_IN.when(is_left_in) | Doubt.RULED_OUT.when(claim.statement.is_under_a_ban)
