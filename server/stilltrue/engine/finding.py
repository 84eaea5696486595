"""Rules, findings and fixes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.claims.doubts import Doubts
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit

if TYPE_CHECKING:
    from stilltrue.engine.snapshot import Snapshot


class Severity(StrEnum):
    ERROR = auto()
    WARNING = auto()
    INFO = auto()
    HINT = auto()  # a finding in doubt

    def reaches(self, level: "Severity") -> bool:
        order = list(Severity)
        return order.index(self) <= order.index(level)


class Related(NamedTuple):
    at: Location
    message: str
    other_side: bool = False  # the second entry of a pair, which an editor marks too
    again: bool = False  # another place with the same fault, which stands in if this one is ignored
    newer: bool = False  # the other side of a reversal whose order is known, which therefore holds
    mirrored: str = ""  # the finding's message as it reads from the other side, where "here" would be wrong


class Fix(NamedTuple):
    """`safe` fixes are unambiguous and touch only notes: `check --fix` applies them."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    # On the fix that `settle --all` takes, by which the newer one wins or the words are corrected: the outdated words.
    settles: Location | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    message: str  # the matter first, short enough for a row, and with no line numbers: `related` has the places
    advice: str = ""  # what to do, for a reader who has no menu of fixes
    credit: str = ""  # which models found it, unless a rule did
    at: Location
    # With the rule and the path, this makes the fingerprint: source text, never a line number or a message.
    key: tuple[str, ...]
    severity: Severity = Severity.WARNING
    doubts: Doubts = frozenset()  # `confidence.py` weighs them
    related: tuple[Related, ...] = ()
    is_repeat: bool = False  # as sure as the warning that stands for it
    # Fixes are worked out only when somebody asks for them.
    fixes: Callable[[], Iterable[Fix]] = tuple
    of_file: bool = False  # it is about its whole file, and `at` may move with any edit

    @property
    def with_credit(self) -> str:
        return f"{self.message} {self.credit}".rstrip()

    @property
    def with_advice(self) -> str:
        return f"{self.with_credit} {self.advice}".rstrip()

    @property
    def in_full(self) -> str:
        """For a line of text, which has no room for the related places."""
        elsewhere = next((each.at for each in self.related if not each.again and each.at != self.at), None)
        return f"{self.with_advice} See {elsewhere}." if elsewhere else self.with_advice


class Group(StrEnum):
    NOTES = "Notes against notes"
    REPO = "Notes against the repo"
    CODE = "Code against notes"
    FORM = "Form"


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A module in `rules/` defines one as `RULE`. The module's docstring is the rule's page in the docs."""

    name: str
    summary: str
    check: Callable[["Snapshot"], Iterable[Finding]]
    severity: Severity = Severity.WARNING  # its usual level, for the docs
    # Starts, in the background, the slow questions to git that `check` will ask.
    ask_ahead: Callable[["Snapshot"], None] | None = None
