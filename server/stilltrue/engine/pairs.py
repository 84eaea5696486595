"""What the rules about two entries share: one finding for a pair, marked on both sides."""

import textwrap
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.engine.finding import Fix
from stilltrue.engine.identity import normalised
from stilltrue.engine.marking import amend, is_all_it_says, retire
from stilltrue.engine.order import outlives, recorded_as_newer
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Kind, Part, Shape
from stilltrue.text.document import Location

QUOTE_WIDTH = 90
PAIRED_QUOTE_WIDTH = 52  # two of them share a row


def pair_key(a: Claim, b: Claim) -> tuple[str, ...]:
    """The same for either order. A bare `Claim` will do for a side that is only a sentence."""
    return tuple(sorted(normalised(f"{claim.entry.note.path}: {claim.sentence.plain}") for claim in (a, b)))


def name_of(claim: Claim) -> str:
    """Its entry's id, or else its own line, which may not be the entry's first."""
    return id_of(claim.entry) or str(claim.location)


def id_of(entry: Entry) -> str:
    """A bare number would not be taken for one. Empty if it has none."""
    return "" if entry.id is None else entry.id.text if entry.id.key[0] else f"decision {entry.id.text}"


def where(there: Location, here: Location, entry: Entry | None = None) -> str:
    """Completes "30 days here, 24 hours …" in as few words as tell the places apart."""
    if entry and entry.id and not (entry.note.path == here.path and entry.span.covers(here.span)):
        return f"in {id_of(entry)}"
    if there.path == here.path:
        return "further down" if there.span > here.span else "further up"
    return f"in {there.path if there.file_name == here.file_name else there.file_name}"


def quoted(claim: Claim, width: int = QUOTE_WIDTH) -> str:
    return f"“{textwrap.shorten(claim.sentence.plain, width, placeholder=' …').rstrip('.')}”"


def keep_either(snapshot: Snapshot, a: Claim, b: Claim, *, favoured: Claim | None = None) -> Iterator[Fix]:
    """The titles name both sides, so that they read the same from either one. The engine adds "Both hold".

    The newer side settles it, unless other evidence favours the older.
    """
    for kept, other in ((a, b), (b, a)):
        title = f"Keep {_short(kept, other)}, supersede {_short(other, kept)}"
        wins = favoured is not other and outlives(snapshot, kept.entry, other.entry)
        yield Fix(title, retire(snapshot, other, kept.entry), settles=other.location if wins else None)


def mark_reversed(snapshot: Snapshot, old: Claim, new: Claim, *, is_known: bool) -> Iterator[Fix]:
    """For quotes that a review found reversed. `is_known` says that `new` is the newer, whatever the model took it for.

    Marking is safe where the notes give the order, and the quote is all that its sentence says.
    """
    entry, by = old.entry, new.entry
    # Retiring a title retires its entry. That is too much for a part of it, or for one borrowed from the body.
    is_title = entry.kind is Kind.DECISION and old.sentence.span.overlaps(entry.title.span)
    is_whole = is_all_it_says(old) and not (is_title and _is_one_of_many(old))
    only_amends = is_title and not is_whole
    outdated = old.location if is_known else None
    if entry.kind is Kind.DECISION:
        yield Fix(f"Mark as amended by {by.name}", amend(entry, by), settles=outdated if only_amends else None)
    if entry.shape is not Shape.CODE:
        safe = is_known and is_whole and recorded_as_newer(entry, by) is by
        yield Fix(
            f"Mark as superseded by {by.name}", retire(snapshot, old, by), safe, None if only_amends else outdated
        )


def _is_one_of_many(claim: Claim) -> bool:
    first, *rest = claim.entry.passages
    return not first.prose.span.overlaps(claim.span) and sum(each.part is Part.BODY for each in rest) > 1


def _short(claim: Claim, other: Claim) -> str:
    """Its own words, or its sentence where both sides have the same words, as a use and a ban do."""
    own, others = (each.sentence.within(each.span).plain for each in (claim, other))
    words = claim.sentence.plain.rstrip(".") if own.lower() == others.lower() else own
    words = textwrap.shorten(words, 32, placeholder=" …")
    return f"“{words}” ({name_of(claim)})"
