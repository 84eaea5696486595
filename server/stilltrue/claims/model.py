"""What entries say, typed so that it can be checked. A reader in `readers/` may define further kinds."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.paths import is_path
from stilltrue.claims.scope import Scope
from stilltrue.claims.statements import Statement
from stilltrue.claims.words import WORDS
from stilltrue.language.reader import is_prohibition
from stilltrue.language.stems import stems
from stilltrue.notes.background import is_background
from stilltrue.notes.model import Entry, Kind, Part, Role, Shape
from stilltrue.notes.parts import holds_decisions, is_field
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose, TokenKind

PASSAGES_OF_A_DECISION = 6
MAX_PLAIN_WORDS = 24


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    entry: Entry = field(repr=False)
    span: Span  # the exact words
    sentence: Prose  # what a message quotes
    scope: Scope = field(default_factory=Scope)
    hedges: frozenset[Doubt] = frozenset()  # the doubts that its own words raise

    @property
    def doubts(self) -> frozenset[Doubt]:
        """Why it may not mean what it was read as, whatever the rest of the project holds."""
        if self.is_exact:
            return frozenset()
        note, before = self.entry.note, self.sentence.cut(0, max(0, self.span.start - self.sentence.start)).keys
        found = {
            Doubt.LONG: len(self.sentence.text.split()) > MAX_PLAIN_WORDS,
            Doubt.ASIDE: before.count("(") + before.count("（") > before.count(")") + before.count("）"),
            Doubt.REMARK: self._is_a_remark,
            Doubt.BACKGROUND: is_background(note),
            Doubt.PLANNED: note.role is Role.PLAN and self.entry.kind is not Kind.DECISION,
            Doubt.LOCAL: self._may_be_local and not self.scope.paths and not self.statement.is_general,
        }
        return self.hedges.union(doubt for doubt, holds in found.items() if holds)

    @property
    def is_exact(self) -> bool:
        """True for what a check comment says."""
        return any(comment.covers(self.span) for comment in self.entry.comments)

    @property
    def depth_in_a_record(self) -> int | None:
        """In the body of an ADR, the number of passages before its own."""
        entry = self.entry
        is_an_adr = entry.shape is Shape.FILE or (entry.id is not None and entry.id.key[0] == "ADR")
        if entry.note.role is not Role.LOG or not is_an_adr or self.in_title:
            return None
        return sum(each.part is Part.BODY and each.prose.span.end < self.span.start for each in entry.passages)

    @property
    def is_far_down(self) -> bool:
        """True past the opening of an ADR's decision, where it goes into the details of its day."""
        return (self.depth_in_a_record or 0) > PASSAGES_OF_A_DECISION

    @property
    def keys_before(self) -> tuple[str, ...]:
        """The words of its sentence that come before it."""
        return self.sentence.keys[: self.sentence.index_at(self.span.start)]

    @property
    def in_title(self) -> bool:
        return self.statement.in_title

    @property
    def statement(self) -> Statement:
        return Statement(self.entry, self.entry.passage_at(self.span), self.sentence)

    @property
    def quote(self) -> str:
        """Its sentence, with the heading above it where that is what turns "use X" into a ban."""
        text, statement = self.sentence.plain.rstrip(".,;:"), self.statement
        above = statement.above
        is_turned = above and not statement.label and statement.is_under_a_ban and is_prohibition(above.text)
        return f"{above.plain.rstrip(':')}: {text}" if is_turned else text

    @property
    def heading_stems(self) -> frozenset[str]:
        """The stems of the heading or the line above it. Empty for a decision's own, and one as broad as "Rules"."""
        passage = self.statement.passage
        if self.in_title and self.entry.passages[0].shape is Shape.HEADING:
            return frozenset()
        above = [*passage.headings[1:], *([passage.lead.label or passage.lead.prose] if passage.lead else [])]
        named = [words for prose in above if not (is_field(words := bare_words(prose)) or holds_decisions(words))]
        return stems(key for words in named[-1:] for key in words if key not in WORDS["general_topics"])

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
        """How the claim is checked, in a few words, for the lens and for `stilltrue decisions`. Empty if it is not."""
        return ""

    @property
    def _may_be_local(self) -> bool:
        """True for a kind of claim that is often about its heading's subject, and not about the project."""
        return False

    @property
    def _is_a_remark(self) -> bool:
        """ "`/health`: public, no auth" is about what its line opens with."""
        prose = self.entry.passage_at(self.span).prose
        subject = prose.opening
        if subject is None or not (subject.kind is TokenKind.CODE or is_path(subject)):
            return False
        return prose.span_of(subject).end <= self.span.start and not (self.scope.paths or self.scope.excepted)


@dataclass(frozen=True, eq=False, kw_only=True)
class Observation(Claim):
    """It tells how things stand, and lays nothing down."""

    decides = False
    checked = False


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
    def is_of_direct_use(self) -> bool:
        """What is not to be used directly is used all the same."""
        return "directly" in self.sentence.keys

    @property
    def summary(self) -> str:
        return f"rules out {self.technology.name}"

    @property
    def _may_be_local(self) -> bool:
        return self.entry.note.role is not Role.LOG  # a log's entry that bans it has decided so, whatever its title


@dataclass(frozen=True, eq=False, kw_only=True)
class BansJob(Claim):
    """ "No ORM", "auth: none"."""

    job: str

    @property
    def summary(self) -> str:
        return f"rules out any {self.job}"

    @property
    def _may_be_local(self) -> bool:
        return self.entry.note.role is not Role.LOG  # a log's entry that bans it has decided so, whatever its title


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
    """A check comment's subject and value. Any other value conflicts."""

    subject: str
    value: str

    @property
    def summary(self) -> str:
        return f"{self.subject} = {self.value}, against other notes"
