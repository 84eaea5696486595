"""A note's entries as facts, each with its topic and with the merit that its own words and its place show.

Merits are on the scale of a review's weights: 3 if ignoring it does harm, 2 if most sessions need it, and else 1.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from stilltrue.claims.conventions import CodeBan, Name, NoNewDependencies, OutOfScope
from stilltrue.claims.model import Bans, BansJob, Bound, Claim, Style, Version
from stilltrue.engine.code_verdicts import DECISION_DRIFT, CodeVerdicts, ReviewState, Sorting
from stilltrue.engine.layouts import says_nothing
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import clarity, copies, quotes
from stilltrue.features.drafts.clarity import is_a_statement, is_an_order, needs_the_last
from stilltrue.features.drafts.commands import commands_in, lines_of
from stilltrue.features.drafts.facts import Candidate, Doubts, Fact, Sieve, Topic
from stilltrue.features.drafts.sections import (
    IN_PART,
    REFERENCE,
    Section,
    ground_of,
    headings_above,
    kind_of,
    lead_in,
    opens_a_list,
    section_of,
    setting_of,
    under,
)
from stilltrue.features.drafts.wording import WORDS, gist, is_passing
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
    REFERENCE: (Topic.DESIGN, 0.7),
    "record": (Topic.DESIGN, 0.5),
}
# Where the wording does not move a fact to another topic, and the first of a section says the most.
_TOLD_IN_ORDER = (Topic.ABOUT, Topic.STATE, Topic.NEXT)
_OPEN_TOPICS = (Topic.DESIGN, Topic.STYLE, Topic.STACK)  # a ban or a command among these is still that
_FRAGMENT_WORDS, _SCRAP_WORDS = 8, 2
_SHORT_LIST, _PROCEDURE, _LONG = 420, 900, 260  # characters


class Statements:
    def __init__(self, snapshot: Snapshot, verdicts: CodeVerdicts, doubts: Doubts, sieve: Sieve) -> None:
        self._snapshot, self._verdicts, self._doubts, self._sieve = snapshot, verdicts, doubts, sieve
        self._suspect: dict[Entry, list[Span]] = {}
        for fault in (fault for fault in verdicts.faults() if not fault.sure and fault.rule != DECISION_DRIFT):
            self._suspect.setdefault(fault.entry, []).append(fault.wrong.span)

    def of(self, note: Note) -> Iterator[Candidate]:
        entries = [entry for entry in note.entries if entry.live and not copies.is_derived(self._snapshot, entry)]
        for entry in entries:
            for name in (claim for claim in self._snapshot.ledger.claims_of(entry) if isinstance(claim, Name)):
                fact = Fact(Topic.NAME, name.name, entry=entry, span=name.span, path=name.path or "")
                yield Candidate(self._doubts.marked(fact), 1.5)
        yield from (each for entry in entries if entry.kind is Kind.DECISION for each in self._decision(entry))
        leads = Counter(entry.passages[0].lead for entry in note.entries if entry.shape is not Shape.CODE)
        said = (entry for entry in entries if entry.kind is Kind.STATEMENT)
        for _, section in groupby(said, key=lambda entry: entry.passages[0].headings):
            found: list[Candidate] = []
            for run in (list(run) for _, run in groupby(section, key=_list_of)):
                first = run[0].passages[0]
                points = [each for entry in run for each in self._statement(entry, is_lead=entry.passages[0] in leads)]
                found += _as_one(points, leads[first.lead]) if _is_one_thought(points) else points
            # A writer puts first what matters most, and each point of a long section matters less.
            for place, each in enumerate(each for each in found if each.fact.topic is not Topic.NEXT):
                each.merit -= (0.3 if each.fact.topic in _TOLD_IN_ORDER else 0.07) * math.log2(1 + place)
                each.merit -= 0.15 * math.log2(max(1, len(found) / 12))
            yield from found

    def _decision(self, entry: Entry) -> Iterator[Candidate]:
        sorting, head = self._verdicts.sorting(entry), entry.passages[0]
        key = sorting.says.span if sorting and not sorting.says.span.overlaps(entry.title.span) else None
        setting = setting_of(entry, head) if entry.shape in (Shape.ITEM, Shape.ROW) and not entry.id else ""
        written = quotes.deciding_words(entry, key)
        words = [each for place, each in enumerate(written) if not place or self._is_wanted(entry, each, place)]
        is_weighty = sorting is not None and sorting.weight > 1
        is_reviewed = is_weighty and entry.shape is Shape.HEADING
        is_reviewed = is_reviewed and self._verdicts.state(entry) is not ReviewState.FALSE
        clear = clarity.of_a_decision(entry, words, setting, key, is_reviewed=is_reviewed)
        said = self._sound(entry, clear or words, needed=2)
        # A day's mishap may be the title of a rule for all time, which then stands better without it.
        is_keyed = is_weighty and key and said[1:] and said[1].span.overlaps(key)
        is_untitled = is_keyed and is_passing(said[0]) and not needs_the_last(said[1])
        if not said or not (text := quotes.statement_of(entry, said[1:] if is_untitled else said)):
            return
        text = under(setting, text.removeprefix(f"{ground_of(entry)}: ")) if setting else text
        claims, reason = self._claims(entry, said), quotes.reason_of(entry)
        is_limit = _is_a_limit(claims) or quotes.forbids(entry, head, said[0])
        decides = is_limit or any(claim.decides for claim in claims) or any(map(rules.lays_down, said))
        is_bare = not (said[1:] or reason)
        is_short = is_bare and len(bare_words(said[0])) <= clarity.TITLE_WORDS and not (entry.id or entry.date)
        is_topic = not said[1:] and (is_short or (entry.note.english and rules.names_a_topic(said[0])))
        is_a_stump = bool(written[1:]) and not (said[1:] or clarity.says_it_all(said[0], english=entry.note.english))
        is_topic |= is_a_stump and entry.shape is Shape.FILE and not is_weighty
        title = bare_words(head.label or said[0])
        is_chore = not entry.id and bool(WORDS["chore_verbs"].at(title) or WORDS["chores"].within(title))
        merit = 2.0 + 0.4 * is_limit + 0.25 * decides - 0.5 * (is_bare and not decides) + _by_words(head, said, text)
        topic = Topic.LIMIT if is_limit else Topic.STYLE if _is_style(claims) else Topic.DECISION
        minor = not clear or ((is_chore or is_topic) and not decides)
        fact = Fact(topic, text, "" if gist(reason) in gist(text) else reason, entry, setting=setting, minor=minor)
        fact = replace(fact, caveat=quotes.put_off(entry, text))
        yield self._vetted(entry, Candidate(fact, merit, said, sorting, binds=decides or is_an_order(said[0])))

    def _statement(self, entry: Entry, *, is_lead: bool) -> Iterator[Candidate]:
        passage, sorting, section = entry.passages[0], self._verdicts.sorting(entry), section_of(entry)
        if not _governs(entry, section) or (is_lead and len(bare_words(passage.prose)) < _FRAGMENT_WORDS):
            return
        is_excluded = passage.part is Part.OUT_OF_SCOPE
        setting = ground_of(entry) if is_excluded else setting_of(entry, passage)
        commands = commands_in(passage)
        jobs = {command.job for command in commands} - {""}
        if passage.shape is Shape.CODE:
            text, lines = under(setting, "; ".join(map(str, commands))), lines_of(commands, passage.prose)
            fact = Fact(Topic.COMMAND, text, entry=entry, span=lines[0].span, setting=setting)
            is_whole = "\n" not in passage.prose.text.strip()  # of an example, a few lines mean little
            is_meant = section.kind in ("command", "limit", "trap") and (section.is_near or not setting)
            merit = 0.1 * len(jobs) + (1.6 if is_meant else 0.2 + 0.5 * is_whole)
            if commands:
                yield self._vetted(entry, Candidate(fact, merit, lines, sorting, jobs))
            elif sorting and sorting.weight > 1 and (flow := quotes.flow_in(passage)):
                fact = Fact(Topic.DESIGN, under(setting, flow), entry=entry, span=passage.prose.span, setting=setting)
                yield self._vetted(entry, Candidate(fact, _SECTIONS["design"][1], [passage.prose], sorting))
            return
        prose, key = passage.body if is_excluded else passage.prose, sorting.says.span if sorting else None
        words = [passage.prose] if passage.cells else quotes.excerpt(passage, prose, key, fully=section.kind == "about")
        wanted = [each for place, each in enumerate(words) if self._is_wanted(entry, each, place)]
        opening = [each for each in words[:1] if each in wanted and len(each.text.split()) > clarity.TITLE_WORDS]
        stands = wanted == words or any(map(is_an_order, wanted)) or (opening and any(map(clarity.says_it_all, wanted)))
        wanted = wanted if stands else []
        clear = wanted if passage.cells else clarity.self_contained(entry, words, setting, wanted.__contains__)
        said = self._sound(entry, clear or words, needed=1)
        if not said or said[-1].text.endswith((":", "?")):
            return
        text, claims = under(setting, quotes.words_of(entry, passage, said)), self._claims(entry, said)
        binds = _binds(entry, said, section) or (entry.note.rulebook and _is_style(claims))
        topic, merit = _by_place(entry, section, said, binds=binds, bans=binds and _bans(entry, said, claims))
        merit += _by_words(passage, said, text) * (topic not in _TOLD_IN_ORDER)
        if jobs and topic in _OPEN_TOPICS and (len(text) < _LONG or section.kind == "command"):
            topic = Topic.COMMAND
        is_a_signpost = not said[1:] and any(map(clarity.points_away, words[1:2]))  # "We have a process. See below."
        minor = not clear or not (binds or (_tells(entry, said, topic, sorting) and not is_a_signpost))
        minor = minor or bool(WORDS["vague"].at(said[0].keys)) or opens_a_list(entry)
        span = Span(said[0].start, said[-1].span.end)
        fact = Fact(topic, text, entry=entry, span=span, setting=setting, minor=minor)
        jobs = jobs if topic is Topic.COMMAND else set()
        yield self._vetted(entry, Candidate(fact, merit, said, sorting, jobs, binds))

    def _is_wanted(self, entry: Entry, said: Prose, place: int) -> bool:
        """A later sentence that a review doubts does not cost the rule. An exception stays with what it limits."""
        is_doubted = place > 0 and any(map(said.span.overlaps, self._suspect.get(entry, ())))
        return bool(WORDS["exceptions"].at(said.keys)) or (not is_doubted and self._sieve.wants(entry, said, place))

    def _sound(self, entry: Entry, said: Sequence[Prose], *, needed: int) -> Sequence[Prose]:
        """Up to a later sentence that is in doubt, if the first ones stand without it."""
        sound = list(takewhile(lambda each: not self._doubts.on(entry.document.at(each.span)), said))
        return sound if len(sound) >= needed and clarity.says_it_all(sound[-1], english=entry.note.english) else said

    def _vetted(self, entry: Entry, each: Candidate) -> Candidate:
        warnings = [self._doubts.on(entry.document.at(said.span)) for said in each.quoted]
        doubt = next(filter(None, [self._doubts.marked(each.fact).doubt, *warnings]), None)
        minor = each.fact.minor or clarity.is_adrift(entry, each.fact.setting) or not self._sieve.holds(entry, each)
        each.fact = replace(each.fact, doubt=doubt, minor=minor)
        return each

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
        return entry.note.role is Role.STANDING and not passage.cells and is_step and not _is_no_step(entry)
    if passage.shape is Shape.HEADING:
        return False
    if passage.part is Part.OUT_OF_SCOPE:
        return not says_nothing(passage.body)
    if passage.shape is Shape.VALUE and section.kind == "state":
        return True
    also = {"trap": Part.HISTORY, "state": Part.META, "about": Part.REASON}.get(section.kind)
    return passage.part in (Part.BODY, Part.CHECKLIST, also)


def _is_no_step(entry: Entry) -> bool:
    """True for the words above a list of steps, and for news of what now works."""
    said, entries = entry.passages[0].prose, entry.note.entries
    if entry.shape is Shape.PARAGRAPH and not (entry.passages[0].label or is_an_order(said.sentences[0])):
        after = [each.passages[0] for each in entries[entries.index(entry) + 1 :][:1]]
        depth = len(entry.passages[0].headings)
        return any(
            each.shape is Shape.ITEM or (len(each.headings) == depth and each.shape is Shape.HEADING) for each in after
        )
    return WORDS["news"].within(said.sentences[0].keys)


def _binds(entry: Entry, said: Sequence[Prose], section: Section) -> bool:
    """True for a rule. In a list of rules any motto is one; further from such a list, the words must be firmer."""
    passage, note = entry.passages[0], entry.note
    if opens_in_past(said[0]) or (note.role is Role.PLAN and _is_in_a_finished_phase(entry)):
        return False
    if passage.part is Part.OUT_OF_SCOPE or quotes.is_under(passage, "invariants"):
        return True
    is_among_rules = section.is_near and section.kind in ("limit", "style", "trap")
    is_among_rules |= note.rulebook and not (section.kind or setting_of(entry, passage))
    if passage.cells:
        return is_among_rules and is_an_order(said[0])
    if any(rules.lays_down(each) and (is_among_rules or is_an_order(each) or not note.english) for each in said):
        return is_among_rules or note.rulebook or note.role is not Role.STANDING
    if not is_among_rules:
        is_a_paragraph = passage.shape is Shape.PARAGRAPH and len(said[0].tokens) > _FRAGMENT_WORDS
        is_demanded = rules.lays_down(lead_in(passage.lead)) if passage.lead else is_a_paragraph
        return note.rulebook and is_demanded and is_an_order(said[0])
    is_a_step = section.kind != "limit" and clarity.is_numbered(entry)
    is_a_motto = passage.shape is Shape.ITEM and not (note.english and is_a_statement(said[0]))
    is_a_scrap = len(passage.body.text.split()) <= _SCRAP_WORDS
    return not (is_a_step or is_a_scrap) and (is_a_motto or any(map(is_an_order, said)))


def _bans(entry: Entry, said: Sequence[Prose], claims: Sequence[Claim]) -> bool:
    passage = entry.passages[0]
    above = headings_above(entry, passage)[-1:]
    is_headed = any(rules.forbids(each) and not rules.names_a_topic(each) for each in above)
    return is_headed or _is_a_limit(claims) or any(quotes.forbids(entry, passage, each) for each in said)


def _tells(entry: Entry, said: Sequence[Prose], topic: Topic, sorting: Sorting | None) -> bool:
    """True for a description of today's project. A foreword, and a log's other text, describe only their note."""
    passage, note = entry.passages[0], entry.note
    is_foreword = passage.shape is Shape.PARAGRAPH and not (headings_above(entry, passage) or passage.label)
    if topic is Topic.ABOUT:
        is_a_definition = rules.defines(said[0]) or said[0].keys[0] in ("a", "an") or not is_a_statement(said[0])
        is_of_notes = ".md" in passage.prose.text or WORDS["readers"].within(passage.prose.keys)
        is_of_itself = WORDS["about_the_note"].within(passage.prose.keys)
        is_of_itself |= is_foreword and (is_of_notes or not is_a_definition)
        return not is_of_itself and len(passage.body.text.split()) > clarity.TITLE_WORDS
    if topic in (Topic.STACK, Topic.COMMAND, Topic.NEXT) or passage.shape is Shape.VALUE:
        return True
    if (is_foreword and not note.rulebook) or (note.role is not Role.STANDING and topic is not Topic.TRAP):
        return False
    is_vouched_for = sorting is not None and sorting.weight > rules.names_a_topic(said[0])
    is_stated = any(is_a_statement(each, english=note.english) for each in said) and not is_an_order(said[0])
    return (is_vouched_for or is_stated) and (topic is Topic.STATE or not opens_in_past(said[0]))


def _by_place(entry: Entry, section: Section, said: Sequence[Prose], *, binds: bool, bans: bool) -> tuple[Topic, float]:
    """A statement's topic and merit, by its section and by how firmly it binds."""
    passage = entry.passages[0]
    topic, merit = (Topic.OUT_OF_SCOPE, 2.2) if passage.part is Part.OUT_OF_SCOPE else _SECTIONS[section.kind]
    merit -= 0.3 * (merit > 2 and not section.is_near)
    is_an_aim = bool(passage.headings) and WORDS["aims"].within(passage.headings[-1].keys)  # worded as an order
    if topic is Topic.ABOUT and (
        (is_an_order(said[0]) and not is_an_aim) or entry.note.folder or not _opens_its_section(entry)
    ):
        topic, merit = Topic.DESIGN, _SECTIONS["design"][1] + 0.5 * (section.is_near and not entry.note.folder)
    if topic in _TOLD_IN_ORDER:
        return topic, merit + 0.4 * (topic is Topic.ABOUT and rules.defines(said[0]))
    if bans:
        is_a_limit = topic in _OPEN_TOPICS or (topic is Topic.TRAP and any("never" in each.keys for each in said))
        topic, merit = Topic.LIMIT if is_a_limit else topic, max(merit, 1.9) + 0.85
    elif binds:
        topic = Topic.STYLE if topic is Topic.DESIGN else topic
        merit = max(merit, 1.6) + 0.4 * any(map(rules.lays_down, said))
    elif topic is Topic.LIMIT and not section.is_near:
        topic = Topic.DESIGN
    return topic, merit - 0.3 * bool(passage.cells or (passage.lead and passage.lead.shape is Shape.ITEM))


def _opens_its_section(entry: Entry) -> bool:
    passage, entries = entry.passages[0], entry.note.entries
    if passage.label and kind_of(passage.label.text) == "about":
        return True
    index = entries.index(entry)
    around = entries[:index][-1:] + (entries[index + 1 : index + 2] if passage.shape is Shape.ITEM else [])
    return passage.shape in (Shape.PARAGRAPH, Shape.ITEM) and all(each.shape is Shape.HEADING for each in around)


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
    if _is_a_procedure(facts):
        return size <= _PROCEDURE
    is_led = facts[0].entry is not None and facts[0].entry.passages[0].lead is not None
    are_fragments = sum(len(text.split()) for text in texts) < _FRAGMENT_WORDS * len(texts)
    are_fragments = are_fragments and not all(text.endswith(".") for text in texts)
    are_rules = any(rules.lays_down(each.quoted[0]) for each in points)
    return size <= _SHORT_LIST and not are_rules and (are_fragments or is_led)


def _is_a_procedure(facts: Sequence[Fact]) -> bool:
    """True for the numbered steps that a rule demands."""
    entry = facts[0].entry
    lead = entry.passages[0].lead if entry and clarity.is_numbered(entry) else None
    return lead is not None and facts[0].setting.endswith(IN_PART) and is_an_order(lead_in(lead))


def _as_one(points: Sequence[Candidate], listed: int) -> Iterator[Candidate]:
    """An item that is minor or in doubt stays by itself, but a procedure needs its minor steps."""
    is_needed = _is_a_procedure([each.fact for each in points]) and not all(each.fact.minor for each in points)
    sound = [each for each in points if not each.fact.doubt and (is_needed or not each.fact.minor)]
    yield from (each for each in points if each not in sound)
    if sound:
        best = max(
            sound,
            key=lambda each: (
                not each.fact.minor,
                bool(each.jobs),
                each.sorting.weight if each.sorting else 0,
                each.merit,
            ),
        )
        setting = best.fact.setting.removesuffix(IN_PART * (len(sound) == listed))
        text = under(setting, "; ".join(each.fact.unset.rstrip(".;,") for each in sound))
        quoted, jobs = [said for each in sound for said in each.quoted], {job for each in sound for job in each.jobs}
        yield replace(
            best, fact=replace(best.fact, text=text, setting=setting, is_a_list=True), quoted=quoted, jobs=jobs
        )
