"""How far a breach can be trusted. Where the words leave doubt, the project's own conduct has to bear the reading out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from stilltrue.claims.conventions import BansConstruct, BansImport, CodeBan
from stilltrue.claims.model import Bans, BansJob, Claim
from stilltrue.claims.plainness import is_exact, is_plain, statement_of
from stilltrue.claims.prohibitions import is_general, is_survey
from stilltrue.notes.model import Kind, Role
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import Breach
from stilltrue.rules.model import Severity
from stilltrue.rules.snapshot import Snapshot

# If more files than this go against a doubtful reading, the reading is wrong.
MAX_FILES_IN_DOUBT = 3


def weighed(snapshot: Snapshot, breaches: Iterable[Breach]) -> Iterator[Breach]:
    by_cause: dict[tuple[Claim, str], list[Breach]] = {}
    for breach in breaches:
        if breach.places:
            by_cause.setdefault((breach.claim, breach.cause), []).append(breach)
    for (claim, _), same in by_cause.items():
        if _is_beyond_doubt(claim) and not any(breach.inferred for breach in same):
            yield from same
            continue
        settled = [breach for breach in same if not _is_in_hand(snapshot, breach)]
        if len(settled) > MAX_FILES_IN_DOUBT:
            yield from (replace(breach, severity=Severity.HINT) for breach in same if breach not in settled)
        elif any(_was_known(snapshot, breach) for breach in settled):
            yield from (replace(breach, severity=Severity.HINT) for breach in same)
        else:
            yield from same


def _is_beyond_doubt(claim: Claim) -> bool:
    if is_exact(claim):
        return True
    entry = claim.entry
    # A plan tells how things are to be once its work is done.
    if (
        not is_plain(claim)
        or is_survey(entry.note)
        or (entry.note.role is Role.PLAN and entry.kind is not Kind.DECISION)
    ):
        return False
    if isinstance(claim, BansImport) and not (claim.scope.paths or claim.scope.excepted or claim.scope.folder):
        return False
    may_be_local = isinstance(claim, Bans | BansJob | CodeBan) and not isinstance(claim, BansConstruct)
    return not may_be_local or bool(claim.scope.paths) or is_general(statement_of(claim))


def _is_in_hand(snapshot: Snapshot, breach: Breach) -> bool:
    added = snapshot.repo.change.added_lines(breach.places[0].path)
    return all(place.line in added for place in breach.places)


def _was_known(snapshot: Snapshot, breach: Breach) -> bool:
    """True if it was there when the note was last edited, and whoever did that let both stand."""
    if snapshot.tree.head is None:
        return False
    place = breach.places[0]
    then = Recording(snapshot, breach.claim, last_edit=True).document(place.path)
    return then is not None and re.search(rf"(?<!\w){re.escape(place.text)}(?!\w)", then.text) is not None
