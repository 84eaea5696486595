"""The doubts about any stale place. Real faults get mended and misreadings stay, so an old one has to be plain."""

import re

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.mentions import doubts_if_gone
from stilltrue.claims.model import Claim
from stilltrue.claims.plainness import is_in_a_wall_of_text, is_plain, is_simply_said
from stilltrue.claims.readers.paths import HeadingReference
from stilltrue.claims.records import becomes_a_record, is_a_record, is_of_one_day
from stilltrue.claims.references import LinkReference
from stilltrue.engine.confidence import is_hopeless
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, has_long_stood, is_left_behind, is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import sign_of
from stilltrue.notes.model import Note, Role, Shape
from stilltrue.rules.stale.departures import Departure, is_said_to_be_gone
from stilltrue.rules.stale.place import Stale


def doubts_about_place(snapshot: Snapshot, place: Stale) -> Doubts:
    claim = place.claim
    is_past = is_a_record(claim) or is_left_behind(snapshot, claim.entry.note)
    doubts = place.doubts | Doubt.RECORD.when(is_past or is_said_to_be_gone(snapshot, claim, place.home))
    if not (place.left or place.evidence):
        doubts |= Doubt.MAY_BE_ELSEWHERE.when(_is_for_another_stack(snapshot, claim.entry.note))
    if place.left and not place.is_renamed:
        doubts |= doubts_if_gone(claim)
    if is_hopeless(doubts) or _is_beyond_doubt(place):
        return doubts
    if place.left:
        return doubts | _since_departure(snapshot, claim, place.left)
    if isinstance(claim, LinkReference | HeadingReference):  # a dead link is one anywhere
        return doubts
    lines = [claim.location, *(each.at for each in place.evidence[:1])]
    return doubts | Doubt.LEFT_IN.when(all(has_long_stood(snapshot, each) for each in lines))


def _is_for_another_stack(snapshot: Snapshot, note: Note) -> bool:
    """True for `rules/nestjs-backend.md` in a project without NestJS. It came with a pack of rules."""
    folder, _, name = note.path.lower().rpartition("/")
    named = snapshot.vocabulary.named(re.split(r"[-_.]", name)[0]) if folder.endswith("/rules") else None
    return bool(named and named.packages and not sign_of(snapshot, named))


def _is_beyond_doubt(place: Stale) -> bool:
    """True if it is a warning however long it has stood. A rename is worth following whatever is said of it."""
    claim = place.claim
    if place.is_loose or not is_plain(claim):
        return False
    if place.left and place.update and (Doubt.IN_PASSING not in claim.doubts or is_simply_said(claim)):
        return True
    return not is_in_a_wall_of_text(claim) and (place.left is None or is_simply_said(claim))


def _since_departure(snapshot: Snapshot, claim: Claim, when: Departure) -> Doubts:
    """For what left the repository."""
    entry, is_a_record = claim.entry, becomes_a_record(claim)
    # An ADR, a plan or a dated line is a record as soon as that work is in.
    is_soon_over = entry.shape is Shape.FILE or (is_a_record and entry.note.role is Role.PLAN) or is_of_one_day(claim)
    is_old = when.in_merge or not is_recent(snapshot, when.commit, LATEST_COMMITS if is_soon_over else RECENT_COMMITS)
    return (Doubt.RECORD if is_a_record else Doubt.LEFT_IN).when(is_old)
