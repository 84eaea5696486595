"""A note's entries as facts, each with its topic and with the merit that its own words and its place show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from stilltrue.claims.conventions import CodeBan, Name, NoNewDependencies, OutOfScope
from stilltrue.claims.model import Bans, BansJob, Bound, Claim, Style, Version
from stilltrue.engine.code_verdicts import CodeVerdicts, Sorting
from stilltrue.engine.layouts import says_nothing
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies, quotes
from stilltrue.features.drafts.commands import commands_in
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.wording import WORDS, gist
from stilltrue.language import rules
from stilltrue.language.narration import opens_in_past
from stilltrue.notes.background import is_background
from stilltrue.notes.model import Entry, Kind, Note, Part, Passage, Role, Shape
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_REFERENCE = "reference"
# Merits are on the scale of a review's weights: 3 if ignoring it does harm, 2 if most sessions need it.
_BY_SECTION = {
    "about": 1.6,
    "stack": 2.2,
    "limit": 2.3,
    "trap": 2.3,
    "state": 2.0,
    "style": 1.5,
    "design": 1.5,
    "command": 1.2,
    "": 1.2,
    _REFERENCE: 0.6,
}
_FRAGMENT_WORDS, _SHORT_LIST = 8, 420
_LONG = 320
_OPENING = 4  # entries, among which a note says what the project is


@dataclass
class Candidate:
    """A fact on its way into the list."""

    fact: Fact
    merit: float
    quoted: Sequence[Prose] = ()
    sorting: Sorting | None = None
    jobs: set[str] = field(default_factory=set)  # of its commands


class Statements:
    def __init__(self, snapshot: Snapshot, verdicts: CodeVerdicts, doubts: Doubts) -> None:
        self._snapshot, self._verdicts, self._doubts = snapshot, verdicts, doubts

    def of(self, note: Note) -> Iterator[Candidate]:
        entries = [entry for entry in note.entries if entry.live and not copies.is_derived(self._snapshot, entry)]
        decisions = [entry for entry in entries if entry.kind is Kind.DECISION]
        is_numbered = 2 * sum(bool(entry.id) for entry in decisions) > len(decisions)
        for entry in entries:
            for name in (claim for claim in self._snapshot.ledger.claims_of(entry) if isinstance(claim, Name)):
                fact = Fact(Topic.NAME, name.name, entry=entry, span=name.span, path=name.path or "")
                yield Candidate(self._doubts.marked(fact), 1.5)
        for entry in decisions:
            yield from self._decision(entry, is_stray=is_numbered and not entry.id)
        leads = {entry.passages[0].lead for entry in note.entries if entry.shape is not Shape.CODE}
        said = [entry for entry in entries if entry.kind is Kind.STATEMENT]
        for _, run in groupby(said, key=_list_of):
            found = [each for entry in run for each in self._statement(entry, is_lead=entry.passages[0] in leads)]
            yield from _as_one(found) if _is_one_thought(found) else found

    def _decision(self, entry: Entry, *, is_stray: bool) -> Iterator[Candidate]:
        """`is_stray`: without an id among entries that have one, as a section of the log itself is."""
        sorting = self._verdicts.sorting(entry)
        key = sorting.says.span if sorting and not sorting.says.span.overlaps(entry.title.span) else None
        if not (text := quotes.statement_of(entry, key)):
            return
        said, reason = quotes.deciding_words(entry, key), quotes.reason_of(entry)
        claims = self._claims(entry, said)
        is_limit = _is_a_limit(claims) or quotes.forbids(entry, entry.passages[0], said[0])
        topic = Topic.LIMIT if is_limit else Topic.STYLE if _is_style(claims) else Topic.DECISION
        decides = any(claim.decides for claim in claims) or any(map(rules.lays_down, said))
        is_heading = entry.shape is Shape.HEADING and not (said[1:] or reason or entry.id or entry.date)
        is_news = opens_in_past(Prose(text)) and not decides
        fact = Fact(topic, text, "" if gist(reason) in gist(text) else reason, entry, minor=is_news)
        if (is_heading or is_stray) and not decides:
            fact = replace(fact, minor=is_stray or not rules.is_a_sentence(said[0]))
        merit = 2.0 + 0.4 * is_limit + 0.25 * decides + _by_words(entry.passages[0], said, text)
        merit -= 0.5 * (not said[1:] and not decides and len(said[0].tokens) < _FRAGMENT_WORDS)
        yield self._candidate(fact, merit, said, sorting)

    def _statement(self, entry: Entry, *, is_lead: bool) -> Iterator[Candidate]:
        passage, sorting = entry.passages[0], self._verdicts.sorting(entry)
        section = _section_of(entry)
        topic = _topic_of(entry, section)
        if (
            topic is None
            or not passage.prose
            or (passage.body and says_nothing(passage.body) and len(passage.body.tokens) < 2)
        ):
            return
        setting = quotes.ground_of(entry) if topic is Topic.OUT_OF_SCOPE else quotes.setting_of(entry, passage)
        commands = commands_in(passage)
        jobs = {command.job for command in commands} - {""}
        if passage.shape is Shape.CODE:
            text = quotes.under(setting, "; ".join(map(str, commands)))
            fact = Fact(Topic.COMMAND, text, entry=entry, span=entry.span, setting=setting)
            yield from [replace(self._candidate(fact, 1.0, [passage.prose], sorting), jobs=jobs)] if commands else ()
            return
        prose = passage.body if topic is Topic.OUT_OF_SCOPE and not passage.cells else passage.prose
        said = [prose] if passage.cells else quotes.excerpt(passage, prose, sorting.says.span if sorting else None)
        if not said or said[-1].text.endswith((":", "?")) or (is_lead and len(bare_words(prose)) < _FRAGMENT_WORDS):
            return
        text = quotes.under(setting, quotes.words_of(entry, passage, said))
        claims = self._claims(entry, said)
        above = quotes.sections_above(entry, passage)[-1:]
        is_ban = _is_a_limit(claims) or any(quotes.forbids(entry, passage, each) for each in said)
        is_ban = is_ban or any(rules.forbids(each) and rules.is_a_sentence(each) for each in above)
        is_rule = is_ban or any(map(rules.lays_down, said))
        merit = _BY_SECTION[section] + 0.45 * is_ban + 0.4 * is_rule + _by_words(passage, said, text)
        merit -= 0.4 * bool(passage.cells and not is_rule) + 0.3 * bool(
            passage.lead and passage.lead.shape is Shape.ITEM
        )
        if topic in (Topic.DESIGN, Topic.STYLE, Topic.STACK, Topic.COMMAND):
            is_bare = bool(jobs) and (section == "command" or len(text) < _LONG / 3)
            topic = Topic.LIMIT if is_ban else Topic.COMMAND if is_bare else topic
            topic = Topic.STYLE if topic is Topic.DESIGN and (is_rule or _is_style(claims)) else topic
        if entry.note.role is Role.LOG:  # what is not a decision there is about the log
            merit -= 1.0
        if entry.note.role is Role.PLAN and topic not in (Topic.ABOUT, Topic.OUT_OF_SCOPE):
            merit -= 0.7 if topic is Topic.DESIGN else 0.3
        span = Span(said[0].start, said[-1].span.end)
        fact = Fact(
            topic,
            text,
            entry=entry,
            span=span,
            setting=setting,
            minor=opens_in_past(said[0]) and topic is not Topic.STATE and not is_rule,
        )
        yield replace(self._candidate(fact, merit, said, sorting), jobs=jobs if topic is Topic.COMMAND else set())

    def _candidate(self, fact: Fact, merit: float, said: Sequence[Prose], sorting: Sorting | None) -> Candidate:
        assert fact.entry
        document = fact.entry.document
        warnings = (self._doubts.on(document.at(each.span)) for each in said)
        doubt = self._doubts.marked(replace(fact, span=None if fact.span is None else said[0].span)).doubt
        is_meta = any(WORDS["about_the_note"].within(each.keys) for each in said[:1])
        fact = replace(fact, doubt=doubt or next(filter(None, warnings), None), minor=fact.minor or is_meta)
        return Candidate(fact, merit - 0.6 * is_background(fact.entry.note) if fact.entry else merit, said, sorting)

    def _claims(self, entry: Entry, said: Sequence[Prose]) -> list[Claim]:
        claims = self._snapshot.ledger.claims_of(entry)
        return [claim for claim in claims if claim.is_exact or any(each.span.overlaps(claim.span) for each in said)]


def _section_of(entry: Entry) -> str:
    """The kind of the nearest label, lead-in or heading that has one, or else that of the file."""
    passage = entry.passages[0]
    labels = [
        each.label or each.prose for each in (passage, passage.lead) if each and (each.label or each is not passage)
    ]
    for kind in (WORDS.which_exactly("sections", bare_words(label)) for label in labels):
        if kind not in ("", _REFERENCE, "style") and (kind != "about" or len(passage.headings) < 3):
            return kind
    name = Prose(" ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", entry.note.path.rpartition("/")[2])))
    above = [*([quotes.lead_in(passage.lead)] if passage.lead and passage.lead.prose else [])]
    for place, each in enumerate([*above, *reversed(quotes.sections_above(entry, passage)), name]):
        kinds = WORDS.table("sections")[: 1 if place < len(above) else None]
        if kind := next((kind for kind in kinds if WORDS[f"sections.{kind}"].within(each.keys)), ""):
            is_near = place == len(above) and len(passage.headings) < 3
            return kind if kind not in ("about", "state") or is_near else ""
    is_opening = passage.shape is Shape.PARAGRAPH and entry in entry.note.entries[:_OPENING]
    return "about" if is_opening and entry.note.rulebook and not quotes.sections_above(entry, passage) else ""


def _topic_of(entry: Entry, section: str) -> Topic | None:
    """None for what does not govern today's work."""
    passage = entry.passages[0]
    if passage.shape is Shape.HEADING:
        is_step = passage.part is Part.FUTURE and any(
            WORDS["next_headings"].within(h.keys) for h in passage.headings[-1:]
        )
        return Topic.NEXT if is_step and entry.note.role is Role.STANDING else None
    if passage.part is Part.OUT_OF_SCOPE:
        return None if says_nothing(passage.body) else Topic.OUT_OF_SCOPE
    if passage.part not in (Part.BODY, Part.CHECKLIST) and not (section == "trap" and passage.part is Part.HISTORY):
        return None
    return Topic.DESIGN if section in ("", _REFERENCE) or (section == "about" and entry.note.folder) else Topic(section)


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
    return 0.3 * is_stressed + 0.2 * warns + 0.15 * is_concrete - max(0, len(text) - _LONG) / _LONG / 2


def _list_of(entry: Entry) -> object:
    """Equal for the items of one list, and for the rows of one table."""
    passage = entry.passages[0]
    return (passage.lead, passage.headings, passage.shape) if passage.shape in (Shape.ITEM, Shape.ROW) else entry


def _is_one_thought(found: Sequence[Candidate]) -> bool:
    """True for a short list of fragments, which mean little apart."""
    if len(found) < 2 or any(each.fact.topic is Topic.OUT_OF_SCOPE for each in found):
        return False
    first = found[0].fact
    texts = [_bare(each.fact) for each in found]
    is_led = first.entry is not None and first.entry.passages[0].lead is not None
    are_fragments = sum(len(text.split()) for text in texts) < _FRAGMENT_WORDS * len(texts)
    are_rules = any(rules.lays_down(each.quoted[0]) for each in found)
    is_table = first.topic in (Topic.STACK, Topic.COMMAND) and all(each.fact.topic is not Topic.LIMIT for each in found)
    size = sum(map(len, texts))
    return size <= _SHORT_LIST * (1 + is_table / 2) and (is_table or (not are_rules and (are_fragments or is_led)))


def _as_one(found: Sequence[Candidate]) -> Iterator[Candidate]:
    """An item that is in doubt stays by itself."""
    yield from (each for each in found if each.fact.doubt)
    if sound := [each for each in found if not each.fact.doubt]:
        best = max(sound, key=lambda each: (each.sorting.weight if each.sorting else 0, each.merit))
        text = quotes.under(best.fact.setting, "; ".join(_bare(each.fact).rstrip(".;,") for each in sound))
        fact = replace(best.fact, text=text, minor=all(each.fact.minor for each in sound))
        quoted = [said for each in sound for said in each.quoted]
        yield Candidate(fact, best.merit, quoted, best.sorting, {job for each in sound for job in each.jobs})


def _bare(fact: Fact) -> str:
    return fact.text.removeprefix(f"{fact.setting}: ")
