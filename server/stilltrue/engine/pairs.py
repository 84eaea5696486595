"""What the rules about two entries share: one finding for a pair, marked on both sides."""

import textwrap
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.engine.finding import Fix
from stilltrue.engine.identity import normalised
from stilltrue.engine.marking import retire
from stilltrue.engine.order import outlives
from stilltrue.engine.snapshot import Snapshot

QUOTE_WIDTH = 90


def pair_key(a: Claim, b: Claim) -> tuple[str, ...]:
    """The same for either order. A bare `Claim` will do for a side that is only a sentence."""
    return tuple(sorted(normalised(f"{claim.entry.note.path}: {claim.sentence.plain}") for claim in (a, b)))


def name_of(claim: Claim) -> str:
    """Its entry's id, or else its own line, which may not be the entry's first."""
    return claim.entry.id.text if claim.entry.id else str(claim.location)


def quoted(claim: Claim) -> str:
    return f"“{textwrap.shorten(claim.sentence.plain, QUOTE_WIDTH, placeholder=' …').rstrip('.')}”"


def keep_either(snapshot: Snapshot, a: Claim, b: Claim, *, favoured: Claim | None = None) -> Iterator[Fix]:
    """The titles name both sides, so that they read the same from either one. The engine adds "Both hold".

    The newer side settles it, unless other evidence favours the older.
    """
    for kept, other in ((a, b), (b, a)):
        title = f"Keep {_short(kept, other)}, supersede {_short(other, kept)}"
        wins = favoured is not other and outlives(snapshot, kept.entry, other.entry)
        yield Fix(title, retire(snapshot, other, kept.entry), settles=other.location if wins else None)


def _short(claim: Claim, other: Claim) -> str:
    """Its own words, or its sentence where both sides have the same words, as a use and a ban do."""
    own, others = (each.sentence.within(each.span).plain for each in (claim, other))
    words = claim.sentence.plain.rstrip(".") if own.lower() == others.lower() else own
    words = textwrap.shorten(words, 32, placeholder=" …")
    return f"“{words}” ({name_of(claim)})"
