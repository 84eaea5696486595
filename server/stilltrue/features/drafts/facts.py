"""What still governs the work, as one-line facts in the order in which they matter."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from stilltrue.claims.conventions import CodeBan, Name, NoNewDependencies, OutOfScope
from stilltrue.claims.model import Bans, BansJob, Bound, Claim, Style, Uses, Version
from stilltrue.claims.scope import Scope
from stilltrue.claims.statements import is_a_rule
from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.layouts import says_nothing
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies
from stilltrue.features.drafts.quotes import forbids, is_emphatic, is_under, quote, reason_of, statement_of
from stilltrue.features.drafts.stamps import id_number
from stilltrue.features.drafts.wording import gist, note_line
from stilltrue.language import rules
from stilltrue.notes.model import Entry, Kind, Part, Role, Shape
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose

DISPUTES = ("contradiction", "unmarked-reversal", "status-conflict")
MAX_STACK = 12
_SHORT_BAN = 160
# A ban that an earlier one spells out is dropped. Past this many, nobody reads on.
_COMPARED = 200


class Topic(StrEnum):
    BAN = auto()
    PIN = auto()
    STACK = auto()
    STYLE = auto()
    DECISION = auto()
    NAME = auto()
    OUT_OF_SCOPE = auto()
    NEXT = auto()


@dataclass(frozen=True)
class Fact:
    topic: Topic
    text: str
    reason: str = ""
    entry: Entry | None = None
    span: Span | None = None  # the words of the entry that it quotes
    doubt: Finding | None = None  # a warning on those words
    path: str = ""  # of a name
    kind: str = ""  # of a name

    @property
    def at(self) -> Location | None:
        return self.entry.document.at(self.span or self.entry.title.span) if self.entry else None

    @property
    def disputed(self) -> bool:
        return self.doubt is not None and self.doubt.rule in DISPUTES

    @property
    def reasoned(self) -> str:
        return f"{self.text.removesuffix('.')}{copies.REASON_MARK}{self.reason}" if self.reason else self.text

    @property
    def line(self) -> str:
        """As another note carries it. A path or a task stands alone, since a file named beside it would be read too."""
        if self.entry is None or self.topic in (Topic.NAME, Topic.OUT_OF_SCOPE, Topic.NEXT):
            return self.reasoned
        return copies.cited(self.reasoned, self.entry)


def governing(snapshot: Snapshot, findings: Sequence[Finding]) -> list[Fact]:
    """Bans and pins first, then what the change touches, then the newest. Each thing is said once."""
    doubts = Doubts(findings)
    changed = [path for path in snapshot.repo.change.paths if not path.endswith(".md") and ".checkpoint." not in path]
    entries = [entry for entry in snapshot.ledger.live if not copies.is_derived(snapshot, entry)]
    facts = [doubts.marked(fact) for entry in entries for fact in _facts_of(snapshot, entry)]
    ranks = {entry: _rank(entry, changed) for entry in {fact.entry for fact in facts} if entry}

    def order(fact: Fact) -> tuple[object, ...]:
        assert fact.entry
        elsewhere, untouched, plain, *recency = ranks[fact.entry]
        firm = fact.topic in (Topic.BAN, Topic.PIN)
        weak = fact.topic is Topic.BAN and _is_indirect(snapshot, fact)
        return elsewhere, not firm, untouched, weak, firm and plain, not (firm or fact.span is None), *recency

    unique: dict[str, Fact] = {}
    for fact in sorted(facts, key=order):
        key = fact.text if fact.topic is Topic.NAME else f" {gist(fact.text)} "
        if fact.topic is Topic.BAN and len(unique) < _COMPARED:
            key = next((other for other in unique if key in other), key)
        held = unique.setdefault(key, fact)
        unique[key] = replace(held, doubt=held.doubt or fact.doubt)
    return [*unique.values(), *_stack(snapshot, entries, doubts)]


def located(finding: Finding) -> str:
    return f"{finding.at}: {finding.in_full}"


def sides(finding: Finding) -> list[Location]:
    return [finding.at, *(related.at for related in finding.related if related.other_side)]


class Doubts:
    """The warnings that stand on each note. The newer side of a reversal has won, and is in no doubt."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._by_path: dict[str, list[tuple[Span, Finding]]] = {}
        warnings = (finding for finding in findings if finding.severity.reaches(Severity.WARNING))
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


def _facts_of(snapshot: Snapshot, entry: Entry) -> Iterator[Fact]:
    claims = snapshot.ledger.claims_of(entry)
    first = entry.passages[0]
    for name in (claim for claim in claims if isinstance(claim, Name)):
        yield Fact(Topic.NAME, name.name, entry=entry, span=name.span, path=name.path or "")
    if entry.kind is Kind.TASK or entry.shape is Shape.CODE:
        return
    if first.part is Part.OUT_OF_SCOPE:
        if first.shape is not Shape.HEADING and first.body and not says_nothing(first.body):
            yield Fact(
                Topic.OUT_OF_SCOPE, quote(entry, first, first.body, alone=True), entry=entry, span=first.prose.span
            )
        return
    stated = ""
    if entry.kind is Kind.DECISION and (stated := statement_of(entry)):
        own = [c for c in claims if c.span.overlaps(entry.title.span) or gist(c.sentence.plain) in gist(stated)]
        topic = _topic(own) or (Topic.BAN if forbids(entry, first, entry.title) else None)
        yield Fact(
            topic if topic in (Topic.BAN, Topic.PIN, Topic.STYLE) else Topic.DECISION, stated, reason_of(entry), entry
        )
    for passage in entry.passages:
        for said in passage.prose.sentences if passage.part is Part.BODY and passage.shape is not Shape.CODE else ():
            topic = _topic([claim for claim in claims if said.span.overlaps(claim.span)])
            # Plain prohibitions in a log or a plan mostly bound one past piece of work.
            standing = entry.note.role is Role.STANDING or (entry.note.role is Role.PLAN and is_emphatic(passage))
            if topic is None and standing and passage.shape is not Shape.HEADING and forbids(entry, passage, said):
                topic = Topic.BAN
            if topic is None and entry.note.rulebook and said.start == passage.prose.start:
                topic = _rule_topic(entry, claims)
            is_headline = bool(stated) and passage is first and said.span.overlaps(entry.title.span)
            if topic and not is_headline and gist(said.plain) not in gist(stated):
                yield Fact(topic, quote(entry, passage, said), entry=entry, span=said.span)


def _rule_topic(entry: Entry, claims: Sequence[Claim]) -> Topic | None:
    """For a line of a rulebook that neither bans nor pins anything."""
    passage = entry.passages[0]
    if is_under(passage, "invariants"):
        return Topic.BAN
    if is_under(passage, "style_headings"):
        return Topic.STYLE
    settled = any(claim.decides and not isinstance(claim, Uses | Version | Name) for claim in claims)
    return Topic.DECISION if (settled or is_a_rule(entry)) and not passage.prose.text.endswith(":") else None


def _topic(claims: Sequence[Claim]) -> Topic | None:
    if any(isinstance(claim, Bans | BansJob | CodeBan | NoNewDependencies | OutOfScope) for claim in claims):
        return Topic.BAN
    if any(isinstance(claim, Version) and (claim.held or claim.bound is Bound.BELOW) for claim in claims):
        return Topic.PIN
    return Topic.STYLE if any(isinstance(claim, Style) for claim in claims) else None


def _is_indirect(snapshot: Snapshot, fact: Fact) -> bool:
    """True for a limit that takes long to say, that is an aside in a log, or that only its heading makes one."""
    assert fact.entry
    if len(fact.text) > _SHORT_BAN or (fact.span and fact.entry.note.role is Role.LOG):
        return True
    return not rules.forbids(Prose(fact.text)) and _topic(snapshot.ledger.claims_of(fact.entry)) is not Topic.BAN


def _rank(entry: Entry, changed: Sequence[str]) -> tuple[bool, bool, bool, float, int, int]:
    note = entry.note
    ground = Scope(note.folder, note.globs)
    text = entry.document.slice(entry.span)
    narrow = bool(note.folder or note.globs)
    touched = any(ground.holds_for(path) if narrow else path.rpartition("/")[2] in text for path in changed)
    standing = note.role is Role.STANDING
    age = (dt.datetime.max - (entry.date or dt.datetime.min)).total_seconds()
    # Within a day, or without dates, a log grows downwards, and a rulebook puts first what matters most.
    place = entry.span.start * (-1 if note.role is Role.LOG else 1)
    plain = not (standing and is_emphatic(entry.passages[0]))
    finished = note.checkpoint is not None and note.checkpoint.status in ("complete", "failed")
    return finished or (narrow and not touched), not touched, plain, age, -id_number(entry), place


def _stack(snapshot: Snapshot, entries: Sequence[Entry], doubts: Doubts) -> list[Fact]:
    """One line of what today's notes say is in use throughout, with the versions that they give."""
    named: dict[str, str] = {}
    for entry in entries:
        for claim in snapshot.ledger.claims_of(entry):
            if not isinstance(claim, Uses | Version) or claim.scope != Scope() or doubts.on(claim.location):
                continue
            name = claim.technology.name
            if isinstance(claim, Version) and claim.bound is not Bound.BELOW:
                named[name] = f"{name} {'.'.join(map(str, claim.number))}{'+' * (claim.bound is Bound.AT_LEAST)}"
            elif (
                isinstance(claim, Uses)
                and entry.kind is not Kind.DECISION
                and entry.note.role is not Role.LOG
                and (claim.chosen or entry.note.role is Role.STANDING)
            ):
                named.setdefault(name, name)
    listed = sorted(named.values(), key=lambda text: text in named)[:MAX_STACK]
    return [Fact(Topic.STACK, note_line(", ".join(listed)))] if listed else []
