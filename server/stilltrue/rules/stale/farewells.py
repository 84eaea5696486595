"""Whether a note itself says that a whole folder is gone, so that what it names in there is history."""

from functools import partial

from stilltrue.claims.model import Claim
from stilltrue.claims.references import removed_paths
from stilltrue.engine.snapshot import Snapshot


def is_known_to_be_gone(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """An agent follows each line of a rulebook by itself, so there the same entry must say it."""
    note, tree = claim.entry.note, snapshot.tree
    removed = tree.memo.get(("said to be removed", note.path), note, partial(removed_paths, note))
    return any(
        home.startswith(f"{folder}/") and folder not in tree.listing
        for entry, folder in removed
        if entry is claim.entry or not (note.rulebook or entry.span.start > claim.span.start)
    )
