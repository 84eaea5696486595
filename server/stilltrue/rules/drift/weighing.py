"""How far a breach can be trusted. Where the words leave doubt, the project's conduct has to bear them out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from stilltrue.claims.conventions import BansCode, BansConstruct, BansImport, CodeBan, Name
from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Bans, BansJob, Claim, Uses, Version
from stilltrue.claims.paths import literal_head
from stilltrue.claims.placement import is_tooling
from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Related, Severity
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, has_long_stood, is_long_standing_code
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Part, Role
from stilltrue.repo.code.languages import language_for
from stilltrue.rules.drift.ground import is_how_tests_fail
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import MAX_OTHER_PLACES, MESSAGE_QUOTE_LENGTH, Breach, quote
from stilltrue.text.document import Location

# If more files than this go against a doubtful reading, the reading is wrong.
MAX_FILES_IN_DOUBT = 3
# If more go against a clear one, nobody keeps to the decision, and that is one fault.
MAX_FILES_APART = 10
# Up to here a project is still the one that its first notes were written for.
MAX_FILES_OF_A_START = 20


def weighed(snapshot: Snapshot, breaches: Iterable[Breach]) -> Iterator[Breach]:
    by_claim: dict[Claim, dict[str, list[Breach]]] = {}
    for breach in breaches:
        if breach.places:
            by_claim.setdefault(breach.claim, {}).setdefault(breach.cause, []).append(breach)
    for claim, by_cause in by_claim.items():
        trusted = (each for same in by_cause.values() for each in _trusted(snapshot, claim, same))
        kept = [_sparing_tools(snapshot, each) for each in trusted]
        if kept and not claim.is_exact:
            kept = _by_conduct(snapshot, claim, kept)
        yield from _gathered(snapshot, claim, kept)


def doubts_about(claim: Claim) -> Doubts:
    """Why its words may not rule out what the code does."""
    if claim.is_exact or (isinstance(claim, Name) and claim.entry.passage_at(claim.span).part is Part.NAMES):
        return frozenset()
    scope = claim.scope
    # Only the names of folders say which code is "production". A module that nothing may import would not be there.
    is_unplaced = isinstance(claim, CodeBan) and bool(scope.qualifiers)
    is_unplaced = is_unplaced or (isinstance(claim, BansImport) and not (scope.paths or scope.excepted or scope.folder))
    # Any object may have a field called `apiKey`.
    if isinstance(claim, BansCode) and claim.literal.isidentifier() and claim.literal[0].islower():
        is_unplaced = is_unplaced or not (scope.paths or scope.excepted or claim.is_well_known)
    return (claim.doubts - {Doubt.SOFT}) | Doubt.LOCAL.when(is_unplaced)


def _trusted(snapshot: Snapshot, claim: Claim, same: list[Breach]) -> Iterator[Breach]:
    """The breaches of one claim by one cause. If the code had kept to the words, that dispels the doubts about them."""
    doubts = same[0].doubts if isinstance(claim, Bans | BansJob | Uses) else doubts_about(claim)
    old = [breach for breach in same if _is_old(snapshot, breach)] if doubts else []
    is_beyond_saving = len(doubts) > 1 and bool(old)
    if (
        len(old) <= MAX_FILES_IN_DOUBT
        and not is_beyond_saving
        and not any(_was_not_kept(snapshot, breach) for breach in old)
    ):
        yield from (replace(breach, doubts=frozenset()) for breach in same)
        return
    # After a plain choice the project may be on its way from the rival.
    is_leaving = doubts == {Doubt.INFERRED} and (
        isinstance(claim, Uses) or claim.in_title or len(old) <= MAX_FILES_IN_DOUBT
    )
    for breach in same:
        if new := _new_places(snapshot, breach):
            yield replace(breach, places=new, doubts=Doubt.NOT_KEPT.when(not is_leaving))
        elif len(old) <= MAX_FILES_IN_DOUBT:
            yield replace(breach, doubts=doubts | {Doubt.NOT_KEPT})


def _by_conduct(snapshot: Snapshot, claim: Claim, breaches: list[Breach]) -> list[Breach]:
    """Where a sentence and code have stood side by side, the sentence was more often misread than ignored."""
    if not has_long_stood(snapshot, claim.location, LATEST_COMMITS):
        return breaches
    recording = Recording(snapshot, claim)
    was_broken = (_was_there(recording, each.places[0]) for each in breaches[:MAX_FILES_APART])
    if has_long_stood(snapshot, claim.location) and not isinstance(claim, Version):
        breaches = [_newer(snapshot, each, RECENT_COMMITS, Doubt.LIVED_WITH) for each in breaches]
    if any(Doubt.LIVED_WITH in each.doubts for each in breaches) or any(was_broken):
        doubt = Doubt.WIDESPREAD if breaches[MAX_FILES_IN_DOUBT:] else Doubt.NOT_KEPT
        return [_newer(snapshot, each, LATEST_COMMITS, doubt) for each in breaches]
    return breaches


def _newer(snapshot: Snapshot, breach: Breach, commits: int, otherwise: Doubt) -> Breach:
    if places := [place for place in breach.places if not is_long_standing_code(snapshot, place, commits)]:
        return replace(breach, places=places)
    return replace(breach, doubts=breach.doubts | {otherwise})


def _sparing_tools(snapshot: Snapshot, breach: Breach) -> Breach:
    """A script prints, a test reaches into any layer, and few rules mean them. What is committed there may stay."""
    claim, path = breach.claim, breach.places[0].path
    inner = path.removeprefix(claim.scope.folder)
    if is_test(inner):
        is_named = "test" in claim.scope.qualifiers or any(is_test(f"{each}/") for each in claim.scope.paths)
        is_a_call = isinstance(claim, BansCode | BansImport | Version) or is_how_tests_fail(claim)
        is_spared = is_a_call and not (is_named or "test" in claim.sentence.text.lower())
    else:
        is_tool = is_tooling(inner) or "/." in f"/{inner}"
        is_named = any(literal_head(each).strip("/") for each in claim.scope.paths)  # `**/*.ts` names no place
        is_spared = isinstance(claim, BansCode | BansConstruct | Version) and is_tool and not is_named
    if not is_spared or claim.is_exact or snapshot.tree.head is None:
        return breach
    new = _new_places(snapshot, breach)
    return replace(breach, places=new) if new else replace(breach, doubts=breach.doubts | {Doubt.TOOLING})


def _gathered(snapshot: Snapshot, claim: Claim, breaches: list[Breach]) -> Iterator[Breach]:
    """Where old code is full of it, the decision is reported once, and the code only where it is new."""
    warned = [each for each in breaches if each.severity is Severity.WARNING and not each.doubts]
    old = {each.places[0].path: each for each in warned if _is_old(snapshot, each)} if warned[MAX_FILES_APART:] else {}
    if len(old) <= MAX_FILES_APART or claim.is_exact:
        yield from breaches
        return
    # So much old code shows that a name was misread, and that a line in the body of a log was about one piece of work.
    if isinstance(claim, Name) or not (claim.in_title or claim.entry.note.role is Role.STANDING):
        yield from (replace(each, doubts=each.doubts | {Doubt.WIDESPREAD}) for each in breaches)
        return
    firsts = [each.places[0] for each in old.values()]
    yield Breach(
        claim=claim,
        cause=claim.summary,
        places=[claim.location],
        what=f"{len(firsts)} files go against “{quote(claim, MESSAGE_QUOTE_LENGTH)}”",
        says="",
        remedy="Bring them into line",
        evidence=tuple(Related(place, "This goes against it") for place in firsts[:MAX_OTHER_PLACES]),
    )
    yield from (replace(each, places=new) for each in breaches if (new := _new_places(snapshot, each)))


def _new_places(snapshot: Snapshot, breach: Breach) -> list[Location]:
    added = snapshot.repo.change.added_lines(breach.places[0].path)
    return [place for place in breach.places if place.line in added]


def _is_old(snapshot: Snapshot, breach: Breach) -> bool:
    """True if some of it is from before the change."""
    return len(_new_places(snapshot, breach)) < len(breach.places)


def _was_there(recording: Recording, place: Location) -> bool:
    then = recording.document(place.path)
    return then is not None and re.search(rf"(?<!\w){re.escape(place.text)}(?!\w)", then.text) is not None


def _was_not_kept(snapshot: Snapshot, breach: Breach) -> bool:
    """True if it was there when the note was last edited, or if there was hardly any code then to keep to the note."""
    recording, place = Recording(snapshot, breach.claim, last_edit=True), breach.places[0]
    if recording.commit is None:
        return False
    if recording.document(place.path):
        return _was_there(recording, place)
    now = len(snapshot.repo.code.paths)
    earlier = snapshot.repo.history.files_at(recording.commit).files
    return now > MAX_FILES_OF_A_START and sum(map(bool, map(language_for, earlier))) * 4 < now
