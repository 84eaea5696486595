"""Lists of the project's own files or names, one a line. Where most are there, so should the rest be."""

from collections.abc import Hashable, Iterable, Set
from typing import TypeVar

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.references import Reference
from stilltrue.rules.stale.reliance import describes_today
from stilltrue.rules.stale.reporting import PLACEHOLDER

R = TypeVar("R", bound=Reference)
MIN_PRESENT = 3
PRESENT_FOR_EACH_MISSING = 2


def missing_from_inventories(claims: Iterable[R], missing: Set[R]) -> set[R]:
    """Those of `missing` that open a line of a list, a table or a drawing whose other lines open with real things."""
    lists: dict[Hashable, list[R]] = {}
    for claim in claims if missing else ():
        if (key := claim.inventory) is not None:
            lists.setdefault(key, []).append(claim)
    found: set[R] = set()
    for listed in lists.values():
        absent = [each for each in listed if each in missing]
        if len(listed) - len(absent) >= max(MIN_PRESENT, PRESENT_FOR_EACH_MISSING * len(absent)):
            found.update(filter(_is_meant, absent))
    return found


def _is_meant(claim: Reference) -> bool:
    is_made_up = claim.is_made_up or PLACEHOLDER.search(claim.location.text) is not None
    return describes_today(claim) and claim.doubts.isdisjoint((Doubt.BACKGROUND, Doubt.IN_PASSING)) and not is_made_up
