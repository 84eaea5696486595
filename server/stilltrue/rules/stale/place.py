"""One place in a note that is out of date, as a rule hands it on."""

from typing import NamedTuple

from stilltrue.claims.doubts import Doubts
from stilltrue.claims.model import Claim
from stilltrue.engine.finding import Related
from stilltrue.rules.stale.departures import Departure
from stilltrue.text.edits import Edit


class Stale(NamedTuple):
    """One place that is out of date. Places with one `cause` in one note make one finding."""

    claim: Claim
    cause: str
    message: str
    doubts: Doubts = frozenset()
    evidence: tuple[Related, ...] = ()
    update: Edit | None = None
    title: str = ""  # of the update
    safe: bool = False
    event: str = ""  # what took several things away at once, which makes them one finding too
    home: str = ""  # the file that was the thing, or held it
    left: Departure | None = None  # when it was removed or renamed
    is_renamed: bool = False
    is_loose: bool = False  # the words could also mean something else, so only a fresh change is a warning
