"""A note's entries as facts, each with its topic and with the merit that its own words and its place show.

Merits are on the scale of a review's weights: 3 if ignoring it does harm, 2 if most sessions need it, and else 1.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby, takewhile

from stilltrue.claims.conventions import CodeBan, Name, NoNewDependencies, OutOfScope
from stilltrue.claims.model import Bans, BansJob, Bound, Claim, Style, Uses, Version
from stilltrue.engine.code_verdicts import CodeVerdicts, Sorting
from stilltrue.engine.layouts import says_nothing
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies, quotes
from stilltrue.features.drafts.commands import commands_in
from stilltrue.features.drafts.context import needs_its_place
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.sections import (
    REFERENCE,
    Section,
    ground_of,
    headings_above,
    kind_of,
    section_of,
    setting_of,
    under,
)
from stilltrue.features.drafts.wording import WORDS, gist
from stilltrue.language import rules
from stilltrue.language.narration import opens_in_past
from stilltrue.notes.model import Entry, Kind, Note, Part, Passage, Progress, Role, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_SECTIONS = {
    "about": (Topic.ABOUT, 2.6),
    "stack": (Topic.STACK, 2.5),
    "limit": (Topic.LIMIT, 2.3),
    "trap": (Topic.TRAP, 2.3),
    "state": (Topic.STATE, 2.3),
    "next": (Topic.NEXT, 2.3),
    "design": (Topic.DESIGN, 1.8),
    "style": (Topic.STYLE, 1.7),
    "command": (Topic.STYLE, 1.5),
    "": (Topic.DESIGN, 1.4),
    "record": (Topic.DESIGN, 0.5),
    REFERENCE: (Topic.DESIGN, 0.7),
}
# Where the wording does not move a fact to another topic, and the first of a section says the most.
_TOLD_IN_ORDER = (Topic.ABOUT, Topic.STATE, Topic.NEXT)
_OPEN_TOPICS = (Topic.DESIGN, Topic.STYLE, Topic.STACK)  # a ban or a command among these is still that
_FRAGMENT_WORDS, _SCRAP_TOKENS = 8, 3
_SHORT_LIST, _LONG = 420, 260  # characters


class _Force(Enum):
    NONE = auto()
    RULE = auto()
    BAN = auto()


@dataclass(eq=False)
class Candidate:
    """A fact on its way into the list."""

    fact: Fact
    merit: float
    quoted: Sequence[Prose] = ()
    sorting: Sorting | None = None
    jobs: set[str] = field(default_factory=set)  # of its commands
    is_unclear: bool = False  # as quoted, so that no weight makes it worth giving

    def set_aside(self) -> None:
        self.fact = replace(self.fact, minor=True)


class Statements:
    def __init__(self, snapshot: Snapshot, verdicts: CodeVerdicts, doubts: Doubts) -> None:
        self._snapshot, self._verdicts, self._doubts = snapshot, verdicts, doubts

    def of(self, note: Note) -> Iterator[Candidate]:
        entries = [entry for entry in note.entries if entry.live and not copies.is_derived(self._snapshot, entry)]
        for entry in entries:
            for name in (claim for claim in self._snapshot.ledger.claims_of(entry) if isinstance(claim, Name)):
                fact = Fact(Topic.NAME, name.name, entry=entry, span=name.span, path=name.path or "")
                yield Candidate(self._doubts.marked(fact), 1.5)
        decisions = [entry for entry in entries if entry.kind is Kind.DECISION]
        is_numbered = 2 * sum(bool(entry.id) for entry in decisions) > len(decisions)
        for entry in decisions:
            yield from self._decision(entry, is_stray=is_numbered and not entry.id)
        leads = {entry.passages[0].lead for entry in note.entries if entry.shape is not Shape.CODE}
        said = (entry for entry in entries if entry.kind is Kind.STATEMENT)
        for _, section in groupby(said, key=lambda entry: entry.passages[0].headings):
            found: list[Candidate] = []
            for _, run in groupby(section, key=_list_of):
                points = [each for entry in run for each in self._statement(entry, is_lead=entry.passages[0] in leads)]
                found += _as_one(points) if _is_one_thought(points) else points
            # A writer puts first what matters most, and each point of a long section matters less.
            for place, each in enumerate(each for each in found if each.fact.topic is not Topic.NEXT):
                each.merit -= (0.3 if each.fact.topic in _TOLD_IN_ORDER else 0.07) * math.log2(1 + place)
                each.merit -= 0.15 * math.log2(max(1, len(found) / 12))
            yield from found

    def _decision(self, entry: Entry, *, is_stray: bool) -> Iterator[Candidate]:
        """`is_stray`: it has no id where the rest have, and so is a section of the log itself."""
        sorting, head = self._verdicts.sorting(entry), entry.passages[0]
        key = sorting.says.span if sorting and not sorting.says.span.overlaps(entry.title.span) else None
        said = self._sound(entry, quotes.deciding_words(entry, key), needed=2)
        if not said or not (text := quotes.statement_of(entry, said)):
            return
        setting = setting_of(entry, head) if entry.shape in (Shape.ITEM, Shape.ROW) and not entry.id else ""
        text = under(setting, text.removeprefix(f"{ground_of(entry)}: ")) if setting else text
        claims, reason = self._claims(entry, said), quotes.reason_of(entry)
        is_limit = _is_a_limit(claims) or quotes.forbids(entry, head, said[0])
        decides = any(claim.decides for claim in claims) or any(map(rules.lays_down, said))
        is_bare = entry.shape not in (Shape.ITEM, Shape.ROW, Shape.VALUE) and not said[1:]
        is_topic = is_bare and entry.note.english and rules.names_a_topic(said[0])
        is_topic = is_topic and not any(isinstance(claim, Uses) for claim in claims)
        title = bare_words(said[0])
        is_news = bool(WORDS["news_verbs"].at(title)) and not (reason or entry.id)
        is_news |= WORDS["news_titles"].within(bare_words(head.label) if head.label else title) and not is_limit
        merit = 2.0 + 0.4 * is_limit + 0.25 * decides + _by_words(head, said, text)
        merit -= 0.5 * (not decides and ((is_bare and not reason) or any(map(opens_in_past, said[:2]))))
        fact = Fact(
            Topic.LIMIT if is_limit else Topic.STYLE if _is_style(claims) else Topic.DECISION,
            text,
            "" if gist(reason) in gist(text) else reason,
            entry,
            setting=setting,
            minor=is_news or ((is_topic or is_stray) and not decides),
        )
        yield self._candidate(fact, merit, said, sorting)

    def _statement(self, entry: Entry, *, is_lead: bool) -> Iterator[Candidate]:
        passage, sorting, section = entry.passages[0], self._verdicts.sorting(entry), section_of(entry)
        if not _governs(entry, section):
            return
        is_excluded = passage.part is Part.OUT_OF_SCOPE
        setting = ground_of(entry) if is_excluded else setting_of(entry, passage)
        commands = commands_in(passage)
        jobs = {command.job for command in commands} - {""}
        if passage.shape is Shape.CODE:
            text = under(setting, "; ".join(map(str, commands)))
            fact = Fact(Topic.COMMAND, text, entry=entry, span=entry.span, setting=setting)
            merit = 1.0 + 0.1 * len(jobs) + 0.6 * (section.kind in ("command", "limit", "trap"))
            yield from [replace(self._candidate(fact, merit, [passage.prose], sorting), jobs=jobs)] if commands else ()
            return
        said: Sequence[Prose] = [passage.prose]
        if not passage.cells:
            prose, key = passage.body if is_excluded else passage.prose, sorting.says.span if sorting else None
            said = self._sound(entry, quotes.excerpt(passage, prose, key, fully=section.kind == "about"), needed=1)
        only_leads = is_lead and len(bare_words(passage.prose)) < _FRAGMENT_WORDS
        if not said or said[-1].text.endswith((":", "?")) or only_leads:
            return
        text = under(setting, quotes.words_of(entry, passage, said))
        force = _force_of(entry, said, self._claims(entry, said))
        topic, merit = _by_place(entry, section, said, force)
        if topic not in _TOLD_IN_ORDER:
            merit += _by_words(passage, said, text)
        if jobs and topic in _OPEN_TOPICS and (len(text) < _LONG or section.kind == "command"):
            topic = Topic.COMMAND
        span, minor = Span(said[0].start, said[-1].span.end), _is_an_aside(entry, said, topic, force)
        fact = Fact(topic, text, entry=entry, span=span, setting=setting, minor=minor)
        yield replace(self._candidate(fact, merit, said, sorting), jobs=jobs if topic is Topic.COMMAND else set())

    def _sound(self, entry: Entry, said: Sequence[Prose], *, needed: int) -> Sequence[Prose]:
        """Up to a later sentence that is in doubt, if the first ones stand without it."""
        sound = list(takewhile(lambda each: not self._doubts.on(entry.document.at(each.span)), said))
        stands = len(sound) >= needed and not sound[-1].text.endswith(":")
        return sound if stands and not quotes.is_a_bare_title(entry.passages[0], sound) else said

    def _candidate(self, fact: Fact, merit: float, said: Sequence[Prose], sorting: Sorting | None) -> Candidate:
        assert fact.entry
        warnings = [self._doubts.on(fact.entry.document.at(each.span)) for each in said]
        doubt = next(filter(None, [self._doubts.marked(fact).doubt, *warnings]), None)
        is_about_the_note = any(
            WORDS["about_the_note"].within(each.keys) for each in said[: 1 + (fact.topic is Topic.ABOUT)]
        )
        is_unclear = needs_its_place(fact, said)
        fact = replace(fact, doubt=doubt, minor=fact.minor or is_about_the_note or is_unclear)
        return Candidate(fact, merit, said, sorting, is_unclear=is_unclear)

    def _claims(self, entry: Entry, said: Sequence[Prose]) -> list[Claim]:
        claims = self._snapshot.ledger.claims_of(entry)
        return [claim for claim in claims if claim.is_exact or any(each.span.overlaps(claim.span) for each in said)]


def _governs(entry: Entry, section: Section) -> bool:
    """False for history, examples, ideas and bare headings."""
    passage = entry.passages[0]
    if not passage.prose or (len(passage.body.tokens) == 1 and says_nothing(passage.body)):
        return False
    if section.kind == "next":  # a plan's steps are its tasks, and a step with a heading is told by that
        is_step = section.is_near
        if passage.shape is Shape.HEADING:
            is_step = not rules.names_a_topic(passage.prose) and kind_of(passage.prose.text) != "next"
        return entry.note.role is Role.STANDING and not passage.cells and is_step
    if passage.shape is Shape.HEADING:
        return False
    if passage.part is Part.OUT_OF_SCOPE:
        return not says_nothing(passage.body)
    if passage.shape is Shape.VALUE and section.kind == "state":
        return True
    also = {"trap": Part.HISTORY, "state": Part.META, "about": Part.REASON}.get(section.kind)
    return passage.part in (Part.BODY, Part.CHECKLIST, also)


def _force_of(entry: Entry, said: Sequence[Prose], claims: Sequence[Claim]) -> _Force:
    passage = entry.passages[0]
    is_headed = any(
        rules.forbids(each) and not rules.names_a_topic(each) for each in headings_above(entry, passage)[-1:]
    )
    if is_headed or _is_a_limit(claims) or any(quotes.forbids(entry, passage, each) for each in said):
        return _Force.BAN
    return _Force.RULE if _is_style(claims) or any(map(rules.lays_down, said)) else _Force.NONE


def _by_place(entry: Entry, section: Section, said: Sequence[Prose], force: _Force) -> tuple[Topic, float]:
    """A statement's topic and merit, by its section and by how firmly it binds."""
    passage = entry.passages[0]
    is_paragraph = passage.shape is Shape.PARAGRAPH
    topic, merit = (Topic.OUT_OF_SCOPE, 2.2) if passage.part is Part.OUT_OF_SCOPE else _SECTIONS[section.kind]
    merit -= 0.3 * (merit > 2 and not section.is_near)
    if topic is Topic.ABOUT and (force is _Force.BAN or entry.note.folder or not (passage.label or is_paragraph)):
        topic, merit = _SECTIONS["design"]
    if topic in _TOLD_IN_ORDER:
        is_remark = topic is Topic.NEXT and is_paragraph and not passage.label
        return topic, merit - 0.5 * is_remark + 0.4 * (topic is Topic.ABOUT and rules.defines(said[0]))
    if force is _Force.BAN:
        topic, merit = Topic.LIMIT if topic in _OPEN_TOPICS else topic, max(merit, 1.9) + 0.85
    elif force is _Force.RULE:
        topic, merit = Topic.STYLE if topic is Topic.DESIGN else topic, max(merit, 1.6) + 0.4
    else:
        topic = Topic.DESIGN if topic is Topic.LIMIT and not section.is_near else topic
        merit -= 0.4 * bool(passage.cells and topic is not Topic.STACK)
    return topic, merit - 0.3 * bool(passage.lead and passage.lead.shape is Shape.ITEM)


def _is_an_aside(entry: Entry, said: Sequence[Prose], topic: Topic, force: _Force) -> bool:
    """True for what binds nobody and tells a newcomer nothing of today's project."""
    passage, note = entry.passages[0], entry.note
    if passage.shape is Shape.PARAGRAPH and sum(len(each.tokens) for each in said) < _SCRAP_TOKENS:
        return True
    if force is not _Force.BAN and note.role is Role.PLAN and _is_in_a_finished_phase(entry):
        return True
    if force is _Force.BAN or (force is _Force.RULE and not opens_in_past(said[0])):
        return False
    if topic in (Topic.OUT_OF_SCOPE, Topic.COMMAND, Topic.NEXT):
        return False
    if WORDS["pointers"].at(said[0].keys) or (opens_in_past(said[0]) and topic is not Topic.STATE):
        return True
    if topic is not Topic.STATE and WORDS["unsettled"].within(said[0].keys):
        return True
    is_foreword = bool(passage.headings) and not headings_above(entry, passage) and passage.shape is Shape.PARAGRAPH
    if topic is Topic.STATE:  # a plan's or a log's status is its own
        if is_foreword and not passage.label:
            return True
        return note.role is not Role.STANDING or len(passage.body.text.split()) < 3 - bool(passage.label)
    # A log's other text is about the log, and a plan's design may never have been built.
    return topic is Topic.DESIGN and (note.role is not Role.STANDING or (is_foreword and not note.rulebook))


def _is_in_a_finished_phase(entry: Entry) -> bool:
    done = (each for each in entry.note.entries if each.progress is Progress.DONE and each.shape is Shape.HEADING)
    return any(each.passages[0].prose in entry.passages[0].headings for each in done)


def _is_a_limit(claims: Sequence[Claim]) -> bool:
    return any(
        isinstance(claim, Bans | BansJob | CodeBan | NoNewDependencies | OutOfScope)
        or (isinstance(claim, Version) and (claim.held or claim.bound is Bound.BELOW))
        for claim in claims
    )


def _is_style(claims: Sequence[Claim]) -> bool:
    return any(isinstance(claim, Style) for claim in claims)


def _by_words(passage: Passage, said: Sequence[Prose], text: str) -> float:
    """More for emphasis, for a warning and for naming something. Less for length."""
    is_stressed = any(quotes.is_stressed(passage, each) for each in said)
    warns = any(WORDS["harm"].within(each.keys) for each in said)
    is_concrete = any(token.kind is TokenKind.CODE for each in said for token in each.tokens)
    return 0.3 * is_stressed + 0.2 * warns + 0.15 * is_concrete - max(0, len(text) - _LONG) / _LONG / 1.5


def _list_of(entry: Entry) -> object:
    """Equal for the items of one list, and for the rows of one table."""
    passage = entry.passages[0]
    return (passage.lead, passage.shape) if passage.shape in (Shape.ITEM, Shape.ROW) else entry


def _is_one_thought(points: Sequence[Candidate]) -> bool:
    """True for a short list of fragments, which mean little apart, and for a short stack or list of commands."""
    facts = [each.fact for each in points]
    if len(facts) < 2 or len({fact.setting for fact in facts}) > 1 or facts[0].topic is Topic.OUT_OF_SCOPE:
        return False
    texts = [fact.unset for fact in facts]
    size, topics = sum(map(len, texts)), {fact.topic for fact in facts}
    if topics <= {Topic.STACK, Topic.COMMAND} or 2 * sum(fact.topic is Topic.COMMAND for fact in facts) > len(facts):
        return size <= _SHORT_LIST * 1.5 and Topic.LIMIT not in topics
    is_led = facts[0].entry is not None and facts[0].entry.passages[0].lead is not None
    are_fragments = sum(len(text.split()) for text in texts) < _FRAGMENT_WORDS * len(texts)
    are_fragments = are_fragments and not all(text.endswith(".") for text in texts)
    are_rules = any(rules.lays_down(each.quoted[0]) for each in points)
    return size <= _SHORT_LIST and not are_rules and (are_fragments or is_led)


def _as_one(points: Sequence[Candidate]) -> Iterator[Candidate]:
    """An item that is in doubt stays by itself."""
    yield from (each for each in points if each.fact.doubt)
    if sound := [each for each in points if not each.fact.doubt]:
        best = max(sound, key=lambda each: (bool(each.jobs), each.sorting.weight if each.sorting else 0, each.merit))
        text = under(best.fact.setting, "; ".join(each.fact.unset.rstrip(".;,") for each in sound))
        fact = replace(best.fact, text=text, minor=2 * sum(each.fact.minor for each in sound) >= len(sound))
        quoted = [said for each in sound for said in each.quoted]
        yield Candidate(fact, best.merit, quoted, best.sorting, {job for each in sound for job in each.jobs})
