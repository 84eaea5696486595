"""A fact, which is what every draft is made of, and the warnings that put one in doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from stilltrue.engine.code_verdicts import Sorting
from stilltrue.engine.finding import Finding, Severity
from stilltrue.features.drafts import copies
from stilltrue.notes.model import Entry
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose

DISPUTES = ("contradiction", "unmarked-reversal", "status-conflict")


class Topic(StrEnum):
    ABOUT = auto()  # what the project is
    STACK = auto()
    COMMAND = auto()  # how to build, test and run it
    LIMIT = auto()  # a ban, a pinned version or a hard rule
    DECISION = auto()
    TRAP = auto()
    STYLE = auto()  # and any other convention
    DESIGN = auto()  # how it works
    NAME = auto()
    OUT_OF_SCOPE = auto()
    STATE = auto()  # where the work stands
    NEXT = auto()


@dataclass(frozen=True)
class Fact:
    topic: Topic
    text: str  # whole sentences in the user's words, which make sense by themselves
    reason: str = ""
    entry: Entry | None = None
    span: Span | None = None  # the words of the entry that it quotes; None for the whole of a decision
    doubt: Finding | None = None  # a warning on those words
    path: str = ""  # of a name
    kind: str = ""  # of a name
    setting: str = ""  # the heading or the lead-in that `text` opens with, before a colon
    caveat: str = ""  # what a review found of it
    is_a_list: bool = False  # of several items, of which `entry` is the weightiest
    minor: bool = False  # worth a look when searched for, and no place in a draft

    @property
    def at(self) -> Location | None:
        return self.entry.document.at(self.span or self.entry.title.span) if self.entry else None

    @property
    def disputed(self) -> bool:
        return self.doubt is not None and self.doubt.rule in DISPUTES

    @property
    def unset(self) -> str:
        """The text without its setting."""
        return self.text.removeprefix(f"{self.setting}: ")

    @property
    def reasoned(self) -> str:
        return f"{self.text.removesuffix('.')}{copies.REASON_MARK}{self.reason}" if self.reason else self.text

    @property
    def line(self) -> str:
        """As another note carries it. A path or a task stands alone, since a file named beside it would be read too."""
        if self.entry is None or self.topic in (Topic.NAME, Topic.OUT_OF_SCOPE, Topic.NEXT):
            return self.reasoned
        return copies.cited(self.reasoned, self.entry)


@dataclass(eq=False)
class Candidate:
    """A fact on its way into the list."""

    fact: Fact
    merit: float
    quoted: Sequence[Prose] = ()
    sorting: Sorting | None = None
    jobs: set[str] = field(default_factory=set)  # of its commands
    binds: bool = False  # it tells its reader what to do, and so stays true whatever the code does

    def set_aside(self) -> None:
        self.fact = replace(self.fact, minor=True)


class Sieve:
    """What a draft will have of the notes. By default, all."""

    def wants(self, entry: Entry, said: Prose, place: int) -> bool:
        """False for a sentence that is to be left out of its fact. `place` is its own among those that are quoted."""
        return True

    def holds(self, entry: Entry, each: Candidate) -> bool:
        """False for a fact that is minor."""
        return True


def located(finding: Finding) -> str:
    return f"{finding.at}: {finding.in_full}"


def sides(finding: Finding) -> list[Location]:
    return [finding.at, *(related.at for related in finding.related if related.other_side)]


class Doubts:
    """The warnings that stand on each note. The newer side of a reversal has won, and is in no doubt."""

    def __init__(self, findings: Iterable[Finding], least: Severity = Severity.WARNING) -> None:
        self._by_path: dict[str, list[tuple[Span, Finding]]] = {}
        warnings = (finding for finding in findings if finding.severity.reaches(least))
        for finding in sorted(warnings, key=lambda finding: finding.rule not in DISPUTES):
            others = (each.at for each in finding.related if each.again or (each.other_side and not each.newer))
            for at in (finding.at, *others):
                self._by_path.setdefault(at.path, []).append((at.span, finding))

    def on(self, at: Location) -> Finding | None:
        return next((finding for span, finding in self._by_path.get(at.path, ()) if span.overlaps(at.span)), None)

    def marked(self, fact: Fact) -> Fact:
        """A reversal puts the whole of its entry in doubt; any other warning only the words that it is on."""
        if fact.entry is None:
            return fact
        whole = self.on(fact.entry.document.at(fact.entry.span))
        if whole and (fact.span is None or whole.rule == "unmarked-reversal"):
            return replace(fact, doubt=whole if whole.rule in DISPUTES else self.on(fact.entry.location))
        return replace(fact, doubt=self.on(fact.entry.document.at(fact.span))) if fact.span else fact
