"""The decisions that an agent has just written, and those that other worktrees have made."""

import posixpath
from collections.abc import Iterable, Iterator

from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.worktrees import worktrees_of
from stilltrue.features.advice.turns import Rewrite
from stilltrue.features.decision.recorder import headline
from stilltrue.features.decision.rivals import rivals
from stilltrue.features.drafts.copies import is_derived
from stilltrue.features.drafts.wording import gist
from stilltrue.notes.model import Entry, Kind, Reach
from stilltrue.text.masking import mask


def written_in(snapshot: Snapshot, rewrites: Iterable[Rewrite]) -> Iterator[Entry]:
    """Not those that were only reworded, or that say already what they replace."""
    ledger = snapshot.ledger
    for rewrite in rewrites:
        note = snapshot.note(rewrite.path)
        added = {line + 1 for went, came in rewrite.hunks for line in came[len(went) :]} if note else set()
        before = gist(rewrite.before.text) if rewrite.before and added else ""
        for entry in note.entries if note and note.reach is Reach.PROJECT else ():
            if entry.live and entry.location.line in added and gist(entry.title.plain) not in before:
                decides = entry.kind is Kind.DECISION or any(claim.decides for claim in ledger.claims_of(entry))
                retires = any(
                    each.entry is entry and not all(old.live for old in ledger.ids.targets(each))
                    for each in ledger.ids.citations
                )
                yield from [entry] * (decides and not retires and not is_derived(snapshot, entry))


def clashes_with_worktrees(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Each with a key that stays the same while lines move."""
    worktrees = worktrees_of(snapshot)
    for rival in rivals(snapshot, worktrees):
        yield f"rival {rival.ours.title.plain} {rival.theirs.title.plain}", f"- {rival.ours.location}: {rival.message}"
    for worktree in worktrees:
        theirs = {_place_of_id(each, worktree.folder): each for each in worktree.decisions}
        for ours in (each for each in worktree.unseen if each.id and each.id.key[0]):
            if (twin := theirs.get(_place_of_id(ours))) and _is_new(snapshot, ours):
                said = f"{ours.name} is also the id of “{mask(headline(twin))}” in another worktree ({twin.location})"
                yield f"id {ours.name} {twin.note.path}", f"- {ours.location}: {said}. One of the two needs another."


def _place_of_id(entry: Entry, worktree: str = "") -> object:
    """Logs in different folders count by themselves."""
    return posixpath.dirname(entry.note.path.removeprefix(worktree)), entry.id and entry.id.key


def _is_new(snapshot: Snapshot, entry: Entry) -> bool:
    """An older entry that one worktree has reworded has not had its id given out twice."""
    before = snapshot.repo.change.before(entry.note.path)
    return before is None or f" {gist(entry.name)} " not in f" {gist(before.text)} "
