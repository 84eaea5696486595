"""An entry as the view and the hovers show it: what it decides, how it stands, and on what evidence."""

import textwrap
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.claims.citations import log_of
from stilltrue.engine.code_verdicts import HOLDS, anchors_of
from stilltrue.engine.finding import Finding, Group
from stilltrue.engine.identity import fingerprint
from stilltrue.engine.pairs import id_of
from stilltrue.engine.registry import group_of
from stilltrue.features.decision.listing import is_a_decision
from stilltrue.features.drafts.quotes import quote, statement_of
from stilltrue.features.navigation.outline import title
from stilltrue.features.overview.history import Relative, histories
from stilltrue.features.overview.states import WRONG, Standing, States
from stilltrue.notes.model import Entry, Kind, Part, Role, Shape
from stilltrue.repo.code.units import places_in_code
from stilltrue.store.records import Record
from stilltrue.text.document import Location
from stilltrue.text.printing import one_line
from stilltrue.text.prose import Prose

_MOST_EVIDENCE = 4
_ENOUGH_CHARACTERS, _MOST_CHARACTERS = 140, 220
_TOPIC_WORDS = 4  # a title of so few names a topic, and decides nothing


class Link(NamedTuple):
    label: str
    at: Location


class Kin(NamedTuple):
    relation: str
    link: Link


class Card(NamedTuple):
    id: str
    text: str
    standing: Standing
    is_decision: bool  # and not just a statement
    log: str  # its note, or its folder of ADRs
    place: Link
    opens: Location  # the words that are wrong, or else its title
    why: list[str]  # it is wrong or due, or verified by what no link can show
    is_repeat: bool  # another card stands for the same cause
    by_review: bool  # a model says that it is wrong
    evidence: list[Link]
    history: list[Kin]
    finding: str  # the fingerprint of one that can be settled, if any


class Cards:
    def __init__(self, states: States) -> None:
        self.states = states
        self._snapshot, self._verdicts = states.snapshot, states.verdicts

    @cached_property
    def listed(self) -> list[Entry]:
        """What is counted, and the decisions that are not in force. Those that matter most come first."""
        past = (entry for entry in self._snapshot.ledger.entries if not entry.live)
        live = (
            each
            for each in self.states.counted
            if self.is_marked(each) or self.states.of(each) is Standing.NOT_REVIEWED
        )
        return sorted([*live, *filter(self.is_marked, past)], key=self._rank)

    def is_marked(self, entry: Entry) -> bool:
        """True for a decision, and for any other entry that has been judged or replaced."""
        is_judged = self.states.of(entry) in (*WRONG, Standing.DUE, Standing.VERIFIED)
        return is_judged or entry in self._histories or is_a_decision(self._snapshot, self._verdicts, entry)

    def about(self, path: str) -> list[Entry]:
        """For a file of code: the entries that it breaks, those that an agent is told there, and those it bears out."""
        from stilltrue.features.advice.relevance import Rulings  # the first diagnostics do not wait for this

        shown = dict.fromkeys(entry for entry in self.listed if entry.live)
        resting = [entry for entry in shown if any(each.at.path == path for each in self.places(entry))]
        troubled = [entry for entry in resting if self.states.of(entry) is not Standing.VERIFIED]
        governing = [fact.entry for fact in Rulings.of(self._snapshot).for_path(path) if fact.entry]
        return [entry for entry in dict.fromkeys([*troubled, *governing, *resting]) if entry in shown]

    def anchored_in(self, path: str) -> Iterator[tuple[Entry, Location]]:
        """The code in a file that verdicts rest on, or rested on until it changed."""
        for entry in self._snapshot.ledger.live:
            for record in self._verdicts.records_of(entry):
                anchors = (anchor for anchor in anchors_of(record) if anchor.get("path") == path)
                yield from ((entry, at) for anchor in anchors if (at := self._place_of(anchor)))

    def card(self, entry: Entry) -> Card:
        warnings = self.states.warnings(entry)
        to_settle = next((each for each in warnings if group_of(each.rule) is not Group.CODE), None)
        return Card(
            id=id_of(entry),
            text=_opening(self._text(entry)),
            standing=self.states.of(entry),
            is_decision=is_a_decision(self._snapshot, self._verdicts, entry),
            log=log_of(entry),
            place=Link(log_of(entry), entry.location) if entry.shape is Shape.FILE else _link(entry.location),
            opens=self._wrong_at(entry) or entry.location,
            why=list(dict.fromkeys(_as_seen_from(entry, each) for each in warnings)) or self._grounds(entry),
            is_repeat=bool(warnings) and all(_is_repeat(entry, each) for each in warnings),
            by_review=any(each.credit for each in warnings),
            evidence=list({each.label: each for each in self.places(entry)}.values())[:_MOST_EVIDENCE],
            history=[Kin(relation, _named(other)) for relation, other in self._histories.get(entry, ())],
            finding=fingerprint(to_settle) if to_settle else "",
        )

    @cached_property
    def _histories(self) -> dict[Entry, list[Relative]]:
        return histories(self._snapshot)

    def _rank(self, entry: Entry) -> tuple[bool, int, bool, bool]:
        """By review's weight where there is one, and else a log and what rules can enforce before loose advice."""
        sorting, claims = self._verdicts.sorting(entry), self._snapshot.ledger.claims_of(entry)
        is_logged = entry.kind is Kind.DECISION and entry.note.role is Role.LOG
        return (
            not is_a_decision(self._snapshot, self._verdicts, entry),
            -sorting.weight if sorting else -2,
            not is_logged,
            not (is_logged or any(claim.checked for claim in claims)),
        )

    def _text(self, entry: Entry) -> str:
        """A decision's title; or else the sentence that is wrong, or that review took to state the entry."""
        if entry.passages[0].part is Part.NAMES and entry.shape is Shape.VALUE:
            return f"Canonical name: `{title(entry)}`"
        if entry.kind is Kind.DECISION or not entry.live:
            statement, heading = statement_of(entry), title(entry)
            is_enough = len(statement) > _ENOUGH_CHARACTERS and len(heading.split()) > _TOPIC_WORDS
            return heading if is_enough or not statement else statement
        sorting = self._verdicts.sorting(entry)
        at = self._wrong_at(entry) or (sorting.says if sorting else entry.location)
        passage = entry.passage_at(at.span)
        said = next((each for each in passage.prose.sentences if each.span.overlaps(at.span)), None)
        if said is None or passage.shape is Shape.CODE:
            return one_line(at.document.line_text(at.line))
        return quote(entry, passage, said)

    def _wrong_at(self, entry: Entry) -> Location | None:
        return next((at for each in self.states.warnings(entry) for at in _places_of(each) if _is_in(entry, at)), None)

    def places(self, entry: Entry) -> Iterator[Link]:
        """Outside the entry: the other side of each warning, or else the code that its verdict rests on."""
        if warnings := self.states.warnings(entry):
            places = (at for each in warnings for at in _evidence_of(each))
            yield from (_link(at) for at in places if not _is_in(entry, at))
        elif self.states.of(entry) is Standing.VERIFIED:
            records = (each for each in self._verdicts.standing(entry) if each["verdict"] == HOLDS)
            anchors = (anchor for record in records for anchor in anchors_of(record))
            yield from map(_link, filter(None, map(self._place_of, anchors)))
        elif self.states.of(entry) is Standing.DUE:
            yield from map(_link, filter(None, map(self._place_of, self._verdicts.lapsed_anchors(entry))))

    def _place_of(self, anchor: Record) -> Location | None:
        """Where its code is now. Once that has changed, where the quote or at least the line still is."""
        if at := self._verdicts.anchors.place(anchor, lambda _old, _new: True):
            return at
        match anchor:
            case {"path": str(path), "line": int(line), "quote": str(words)} if path in self._snapshot.tree.listing:
                if document := self._snapshot.tree.read(path):
                    at = document.at(document.trimmed(document.line_span(max(1, min(line, document.line_count)))))
                    return min(places_in_code(words, document), key=lambda each: abs(each.line - line), default=at)
        return None

    def _grounds(self, entry: Entry) -> list[str]:
        standing = self.states.of(entry)
        if standing is Standing.DUE:
            return [f"{'Its code has' if self._verdicts.records_of(entry) else 'It was'} changed since the review."]
        if standing is not Standing.VERIFIED or any(self.places(entry)):
            return []
        return [_told(anchor) for record in self._verdicts.standing(entry) for anchor in anchors_of(record)]


def _opening(text: str) -> str:
    """As many whole sentences as are quick to read."""
    ends = [each.span.end for each in Prose(text).sentences] if len(text) > _ENOUGH_CHARACTERS else [len(text)]
    ends = [each for each in ends if len(text[:each].split()) > _TOPIC_WORDS] or [len(text)]
    end = max((each for each in ends if each <= _ENOUGH_CHARACTERS), default=ends[0])
    return textwrap.shorten(text[:end], _MOST_CHARACTERS, placeholder=" …")


def _told(anchor: Record) -> str:
    if "list" in anchor:
        return f"It goes by the files in `{one_line(str(anchor['list'])) or '.'}`."
    outcome = "bears it out" if anchor.get("found") else "finds nothing"
    return f"A search for `{one_line(str(anchor.get('search')))}` {outcome}."


def _places_of(finding: Finding) -> list[Location]:
    return [finding.at, *(each.at for each in finding.related)]


def _evidence_of(finding: Finding) -> list[Location]:
    """Without the further lines of a note that have the same fault."""
    if group_of(finding.rule) is Group.CODE:
        return _places_of(finding)
    others = [each.at for each in finding.related if each.other_side]
    elsewhere = (each.at for each in finding.related if each.at.path != finding.at.path and not each.again)
    return [*([finding.at] if others else []), *others, *elsewhere]


def _is_repeat(entry: Entry, finding: Finding) -> bool:
    sides = [finding.at, *(each.at for each in finding.related if not each.again)]
    return finding.is_repeat or not any(_is_in(entry, at) for at in sides)


def _is_in(entry: Entry, at: Location) -> bool:
    return at.path == entry.note.path and any(span.overlaps(at.span) for span in (entry.span, *entry.comments))


def _as_seen_from(entry: Entry, finding: Finding) -> str:
    if _is_in(entry, finding.at):
        return finding.message
    if group_of(finding.rule) is Group.CODE:
        # A rule's message speaks of "this" code.
        return finding.message if finding.credit else f"In {finding.at.file_name}: {finding.message}"
    own = next((each for each in finding.related if _is_in(entry, each.at)), None)
    if own and own.again:
        return f"{finding.message} {own.message}"
    return own.mirrored if own and own.mirrored else finding.message


def _link(at: Location) -> Link:
    return Link(f"{at.file_name}:{at.line}", at)


def _named(entry: Entry) -> Link:
    return Link(id_of(entry) or f"“{title(entry).rstrip('.')}”", entry.location)
