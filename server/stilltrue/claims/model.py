"""What entries say, typed so that it can be checked. A reader in `readers/` may define further kinds."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from stilltrue.claims.lexicon import Technology
from stilltrue.claims.scope import Scope
from stilltrue.notes.model import Entry, Kind
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    entry: Entry = field(repr=False)
    span: Span  # the exact words
    sentence: Prose  # what a message quotes
    scope: Scope = field(default_factory=Scope)

    @property
    def decides(self) -> bool:
        """False for a claim that only describes or refers, and so does not make its entry a decision."""
        return True

    @property
    def checked(self) -> bool:
        """False for a claim that no rule can hold anything against, so that the lens promises nothing."""
        return True

    @property
    def location(self) -> Location:
        return self.entry.document.at(self.span)

    @property
    def summary(self) -> str:
        """How the claim is checked, in a few words, for the lens and for `stilltrue decisions`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Observation(Claim):
    """It tells how things stand, and lays nothing down."""

    @property
    def decides(self) -> bool:
        return False

    @property
    def checked(self) -> bool:
        return False


@dataclass(frozen=True, eq=False, kw_only=True)
class Uses(Claim):
    technology: Technology
    purpose: frozenset[str] = frozenset()  # the stems of what it is for, less the words that only name its job
    job: str | None = None  # the one of its jobs that the statement names
    listed: bool = False  # it stands in a list, and no verb says that it is used
    chosen: bool = False  # picked for its job ("use X for", "Database: X"), not merely said to be there
    exclusive: bool = False  # "only X", "no other ORMs"

    @property
    def decides(self) -> bool:
        return self.chosen

    @property
    def summary(self) -> str:
        return f"uses {'only ' if self.exclusive else ''}{self.technology.name}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Bans(Claim):
    technology: Technology
    purpose: frozenset[str] = frozenset()  # "not for dates" bans it for that alone
    passed_over: bool = False  # the loser in "Y, not X": ruled out for Y's job only
    dropped: bool = False  # "dropped X", "Y replaces X": it was in use before

    @property
    def summary(self) -> str:
        return f"rules out {self.technology.name}"


@dataclass(frozen=True, eq=False, kw_only=True)
class BansJob(Claim):
    """ "No ORM", "auth: none"."""

    job: str

    @property
    def summary(self) -> str:
        return f"rules out any {self.job}"


class Bound(StrEnum):
    EXACT = auto()  # "Node 20": any 20.x
    AT_LEAST = auto()  # "Node 20+"
    BELOW = auto()  # "not v4 yet": 4 and later are ruled out


@dataclass(frozen=True, eq=False, kw_only=True)
class Version(Claim):
    technology: Technology
    number: tuple[int, ...]
    number_at: Span
    bound: Bound = Bound.EXACT
    held: bool = False  # "stay on", "pinned to": the note forbids moving, and does not just describe

    @property
    def summary(self) -> str:
        sign = {Bound.EXACT: "", Bound.AT_LEAST: "≥ ", Bound.BELOW: "< "}[self.bound]
        return f"{self.technology.name} {sign}{'.'.join(map(str, self.number))}"


class Aspect(StrEnum):
    INDENT = auto()  # "tabs", "spaces", or a width such as "2"
    QUOTES = auto()  # "single" or "double"
    SEMICOLONS = auto()  # "always" or "never"


@dataclass(frozen=True, eq=False, kw_only=True)
class Style(Claim):
    aspect: Aspect
    value: str

    @property
    def summary(self) -> str:
        if self.aspect is Aspect.INDENT:
            return f"indent with {self.value} spaces" if self.value.isdigit() else f"indent with {self.value}"
        if self.aspect is Aspect.QUOTES:
            return f"{self.value} quotes"
        return "semicolons" if self.value == "always" else "no semicolons"


@dataclass(frozen=True, eq=False, kw_only=True)
class Setting(Claim):
    """A key with one value: "page size: A4", or a check comment's subject and value."""

    subject: str
    value: str
    exact: bool = False  # from a check comment, so any other value conflicts

    @property
    def decides(self) -> bool:
        return self.exact

    @property
    def checked(self) -> bool:
        return self.exact or self.entry.kind is Kind.DECISION

    @property
    def summary(self) -> str:
        return f"{self.subject} = {self.value}, against other notes"
