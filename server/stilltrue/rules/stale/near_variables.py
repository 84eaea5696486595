"""An environment variable that the project never had, where its sample of the environment lists one much like it."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.claims.references import SymbolReference
from stilltrue.engine.finding import Related
from stilltrue.engine.snapshot import Snapshot
from stilltrue.rules.stale.name_lookup import VARIABLE, is_sample_of_variables
from stilltrue.rules.stale.reporting import Stale, can_judge
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit

_LISTED = re.compile(rf"^(?:export )?({VARIABLE.pattern})=", re.MULTILINE)
# These add nothing to what a variable is for, as TEST or ADMIN would.
_FILLERS = frozenset({"API", "BASE", "ACCESS", "AUTH", "APP", "SERVER"})


def misnamed_variables(snapshot: Snapshot, unused: Iterable[SymbolReference]) -> Iterator[Stale]:
    claims = [each for each in unused if VARIABLE.fullmatch(each.name) and can_judge(each) and not each.may_be_to_come]
    listed = _listed(snapshot) if claims else []
    for claim in claims:
        alike = {at.text: at for at in listed if _gist(at.text) == _gist(claim.name)}
        if len(alike) != 1:
            continue
        (at,) = alike.values()
        # A note that has both names tells them apart.
        if at.text not in claim.entry.document.text and snapshot.absent_names([claim.name]):
            yield Stale(
                claim,
                claim.name,
                f"Nothing reads `{claim.name}`. The variable is `{at.text}` in {at.file_name}.",
                evidence=(Related(at, "It is listed here."),),
                update=Edit(claim.entry.document, claim.span, at.text),
                title=f"Change to {at.text}",
            )


def _listed(snapshot: Snapshot) -> list[Location]:
    samples = filter(None, map(snapshot.tree.read, filter(is_sample_of_variables, snapshot.tree.listing.ordered)))
    return [each.at(Span(*found.span(1))) for each in samples for found in _LISTED.finditer(each.text)]


def _gist(name: str) -> list[str]:
    first, *middle, last = name.split("_")
    return [first, *(word for word in middle if word not in _FILLERS), last]
