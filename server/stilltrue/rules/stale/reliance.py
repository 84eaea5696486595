"""Whether a note plainly relies on a thing that the history never had.

Most such things are examples, outputs, plans, or parts of another project. So the wording must leave no doubt, and the
note must be about this repository: a copied guide misses with most of what it names.
"""

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.mentions import is_left_open
from stilltrue.claims.references import CommandReference, PathReference, Reference
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_a_task_list
from stilltrue.notes.model import Kind, Note, Part, Role
from stilltrue.rules.stale.path_lookup import resolve
from stilltrue.rules.stale.reporting import is_understood

MAX_MISSES_OF_A_SHORT_NOTE = 3


def describes_today(claim: Reference) -> bool:
    is_now = claim.entry.kind is not Kind.TASK and claim.entry.passages[0].part is not Part.FUTURE
    return is_now and claim.entry.note.role is Role.STANDING and not is_a_task_list(claim.entry.note)


def is_plainly_meant(snapshot: Snapshot, claim: Reference) -> bool:
    if not (is_understood(claim) and describes_today(claim)) or Doubt.BACKGROUND in claim.doubts or claim.is_made_up:
        return False
    return not is_left_open(claim) and _is_about_this_repository(snapshot, claim.entry.note)


def _is_about_this_repository(snapshot: Snapshot, note: Note) -> bool:
    def count() -> bool:
        listing, scripts = snapshot.tree.listing, {script.name for script in snapshot.repo.manifests.scripts}
        held = {}
        for claim in (claim for entry in note.entries for claim in snapshot.ledger.claims_of(entry)):
            if isinstance(claim, PathReference) and (claim.is_link or ("/" in claim.path and "." in claim.path[-6:])):
                held[claim.path] = resolve(claim, listing) is not None
            elif isinstance(claim, CommandReference) and claim.is_only_a_script:
                held[claim.script] = claim.script in scripts
        hits = sum(held.values())
        misses = len(held) - hits
        # What lies in a tool's hidden folder is often installed, and not written.
        is_written_here = not note.path.startswith(".") or note.path.count("/") < 2
        return hits >= 2 * misses or (is_written_here and misses <= max(hits, MAX_MISSES_OF_A_SHORT_NOTE))

    inputs = (note, snapshot.tree.listing, snapshot.repo.manifests.all)
    return snapshot.tree.memo.get(("is about this repository", note.path), inputs, count)
