"""How far a breach can be trusted. Where the words leave doubt, the project's conduct has to bear them out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from stilltrue.claims.conventions import BansCode, BansConstruct, BansImport, CodeBan
from stilltrue.claims.model import Bans, BansJob, Claim
from stilltrue.claims.placement import is_tooling
from stilltrue.claims.plainness import is_exact, is_plain, statement_of
from stilltrue.claims.prohibitions import is_general, is_survey
from stilltrue.claims.scope import is_test
from stilltrue.notes.model import Kind, Role
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import Breach, Footing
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
        for breach in _trusted(snapshot, claim, same):
            yield _as_hint(breach) if _is_a_tools_habit(snapshot, breach) else breach


def _trusted(snapshot: Snapshot, claim: Claim, same: list[Breach]) -> Iterator[Breach]:
    """The breaches of one claim by one cause, each at the level that it has earned."""
    footing, is_clear = same[0].footing, _is_beyond_doubt(claim)
    if footing is Footing.BORNE_OUT or (footing is Footing.STATED and is_clear):
        yield from same
        return
    old = [breach for breach in same if not _is_in_hand(snapshot, breach)]
    if len(old) <= MAX_FILES_IN_DOUBT and not any(_was_known(snapshot, breach) for breach in old):
        yield from same
        return
    for breach in same:
        added = snapshot.repo.change.added_lines(breach.places[0].path)
        if new := [place for place in breach.places if place.line in added]:
            yield replace(breach, places=new) if is_clear else _as_hint(replace(breach, places=new))
        elif len(old) <= MAX_FILES_IN_DOUBT:
            yield _as_hint(breach)


def _as_hint(breach: Breach) -> Breach:
    return replace(breach, severity=Severity.HINT)


def _is_a_tools_habit(snapshot: Snapshot, breach: Breach) -> bool:
    """A script prints and a build step panics, and few rules on code mean them. What is committed there may stay."""
    claim, path = breach.claim, breach.places[0].path
    is_general_ban = isinstance(claim, BansCode | BansConstruct) and not (claim.scope.paths or is_exact(claim))
    is_tool = is_tooling(path.removeprefix(claim.scope.folder)) and not is_test(path)
    return is_general_ban and is_tool and snapshot.tree.head is not None and not _is_in_hand(snapshot, breach)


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
    # Only the names of folders say which code is "production".
    if isinstance(claim, CodeBan) and claim.scope.qualifiers:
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
