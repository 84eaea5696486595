"""When a thing left the repository, and why a note may be right to name it still."""

import re
from typing import NamedTuple

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Progress, Reach, Role, Shape
from stilltrue.repo.history import Commit
from stilltrue.rules.stale.records import is_denied_in_passing

_WORK_DONE = re.compile(r"\w (?:created|modified|changed|added|updated)\W*$", re.IGNORECASE)  # "Files changed"
_ANOTHER_REPOSITORY = re.compile(r"\b(?:separate|sibling|another|external|its own) (?:\w+ )?repo", re.IGNORECASE)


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


def doubts_about_departure(snapshot: Snapshot, claim: Claim, when: Departure, *, is_renamed: bool) -> Doubts:
    """Logs, plans and finished tasks become records, and a guide's examples outlive the code that they came from."""
    entry, statement = claim.entry, claim.statement
    is_done = entry.progress is Progress.DONE or any(_WORK_DONE.search(each.plain) for each in statement.context)
    is_a_record = entry.progress is not Progress.OPEN and (entry.note.role is Role.PLAN or is_done)
    is_a_guide = entry.note.reach is Reach.GUIDE or "/skills/" in entry.note.path
    is_an_adr = entry.shape is Shape.FILE
    may_stay = is_a_record or is_an_adr or is_a_guide or (not is_renamed and entry.note.role is Role.LOG)
    # An ADR or a plan for one piece of work is a record as soon as that work is in.
    commits = LATEST_COMMITS if is_an_adr or (is_a_record and entry.note.reach is Reach.WORK) else RECENT_COMMITS
    is_left_in = may_stay and (when.in_merge or not is_recent(snapshot, when.commit, commits))
    doubts = (Doubt.RECORD if is_a_record else Doubt.LEFT_IN).when(is_left_in)
    if is_renamed:
        return doubts
    return (
        doubts
        | Doubt.RULED_OUT.when(statement.is_under_a_ban or is_denied_in_passing(claim))
        | Doubt.EXAMPLE.when(not {"typically", "usually", "likely"}.isdisjoint(claim.keys_before))
        | Doubt.MAY_BE_ELSEWHERE.when(_ANOTHER_REPOSITORY.search(statement.passage.prose.text) is not None)
    )
