"""Real faults get mended and misreadings stay. So an old finding is a warning only if it is plain."""

from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Claim
from stilltrue.claims.records import becomes_a_record, speaks_of_today
from stilltrue.engine.recency import LATEST_COMMITS, RECENT_COMMITS, has_long_stood, is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach, Shape
from stilltrue.rules.stale.departures import Departure
from stilltrue.text.document import Location


def doubts_since_departure(snapshot: Snapshot, claim: Claim, when: Departure, *, is_loose: bool) -> Doubts:
    """For what left the repository. `is_loose` is true where the words could also mean something else."""
    entry, is_a_record = claim.entry, becomes_a_record(claim)
    if not (is_a_record or is_loose) and speaks_of_today(claim):
        return frozenset()
    # An ADR or a plan for one piece of work is a record as soon as that work is in.
    is_soon_over = entry.shape is Shape.FILE or (is_a_record and entry.note.reach is Reach.WORK)
    is_old = when.in_merge or not is_recent(snapshot, when.commit, LATEST_COMMITS if is_soon_over else RECENT_COMMITS)
    return (Doubt.RECORD if is_a_record else Doubt.LEFT_IN).when(is_old)


def doubts_since_change(snapshot: Snapshot, claim: Claim, today: Location, *, is_loose: bool) -> Doubts:
    """For a value or a version, which `today` gives."""
    is_plain = not (is_loose or becomes_a_record(claim)) and speaks_of_today(claim)
    return Doubt.LEFT_IN.when(not is_plain and all(has_long_stood(snapshot, at) for at in (claim.location, today)))
