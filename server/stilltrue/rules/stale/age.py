"""Real faults get mended and misreadings stay. So an old finding is a warning only if it is plain."""

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.claims.records import becomes_a_record, is_of_one_day
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, has_long_stood, is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Role, Shape
from stilltrue.rules.stale.departures import Departure
from stilltrue.text.document import Location


def doubts_since_departure(snapshot: Snapshot, claim: Claim, when: Departure) -> Doubts:
    """For what left the repository."""
    entry, is_a_record = claim.entry, becomes_a_record(claim)
    # An ADR, a plan or a dated line is a record as soon as that work is in.
    is_soon_over = entry.shape is Shape.FILE or (is_a_record and entry.note.role is Role.PLAN) or is_of_one_day(claim)
    is_old = when.in_merge or not is_recent(snapshot, when.commit, LATEST_COMMITS if is_soon_over else RECENT_COMMITS)
    return (Doubt.RECORD if is_a_record else Doubt.LEFT_IN).when(is_old)


def doubts_since_written(snapshot: Snapshot, lines: list[Location]) -> Doubts:
    """For a line of a note, and those of the repository that go against it."""
    return Doubt.LEFT_IN.when(all(has_long_stood(snapshot, each) for each in lines))
