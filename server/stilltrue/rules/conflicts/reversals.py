"""Live entries that a newer one replaces: by citing them, by dropping what they chose, or by answering otherwise."""

import datetime as dt
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from stilltrue.claims.answers import Answer
from stilltrue.claims.citations import Relation, log_of, named_citations, names_in_title
from stilltrue.claims.doubts import Doubt, Doubts
from stilltrue.claims.model import Bans, Claim, Uses
from stilltrue.engine.order import newer
from stilltrue.engine.recency import has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import sign_of
from stilltrue.notes.dates import date_in
from stilltrue.notes.model import Entry, Kind, Role
from stilltrue.rules.conflicts.clashes import bans_with_uses, conflicts, rules_out, without_repeats
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose
from stilltrue.text.recent import recent


class Reversal(NamedTuple):
    old: Claim
    new: Claim
    verb: str  # "supersedes", "amends", "reverses" or "drops X from"
    in_part: bool = False
    doubts: Doubts = frozenset()
    is_cited: bool = False  # the newer one names the older, so all of that is meant


@lru_cache(maxsize=1)  # two rules ask
def reversals(snapshot: Snapshot) -> list[Reversal]:
    """Marked or not."""
    found: dict[tuple[Entry, Entry], Reversal] = {}
    for reversal in (*_by_id(snapshot), *_by_name(snapshot), *_by_dropping(snapshot), *_by_title(snapshot)):
        found.setdefault((reversal.old.entry, reversal.new.entry), reversal)
    answered = (each for each in _by_answering(snapshot) if (each.old.entry, each.new.entry) not in found)
    return [*found.values(), *answered]


def _by_answering(snapshot: Snapshot) -> Iterator[Reversal]:
    """In one log, the later of two answers to a question reverses the earlier."""
    for a, b, _, doubts in conflicts(snapshot):
        is_one_log = a.entry.note.role is b.entry.note.role is Role.LOG and log_of(a.entry) == log_of(b.entry)
        latest = newer(snapshot, a.entry, b.entry) if is_one_log else None
        old, new = (a, b) if latest is b.entry else (b, a)
        if latest and not (isinstance(old, Bans) and old.dropped):
            is_in_words = isinstance(a, Answer) and not (a.in_title or b.in_title)
            is_lived_with = is_in_words and all(has_long_stood(snapshot, each.location) for each in (a, b))
            doubts |= Doubt.RECORD.when(a.is_far_down or b.is_far_down) | Doubt.LIVED_WITH.when(is_lived_with)
            yield Reversal(old, new, "reverses", doubts=doubts)


def _by_id(snapshot: Snapshot) -> Iterator[Reversal]:
    ids = snapshot.ledger.ids
    for citation in ids.citations:
        if citation.relation in (Relation.REPLACES, Relation.AMENDS) and citation.entry.live:
            old = ids.target(citation)
            if old and old.live and old is not citation.entry and citation.entry.kind is Kind.DECISION:
                yield _cited(old, citation.entry, citation.id.span, citation.relation)


def _by_name(snapshot: Snapshot) -> Iterator[Reversal]:
    """A log without ids cites by date or by title: "Supersedes the 2026-05-14 entry", "Amendment to RETRIES"."""
    for note in (note for note in snapshot.notes if note.role is Role.LOG):
        decisions = [entry for entry in note.entries if entry.kind is Kind.DECISION]
        names = _Names(decisions)
        for entry in (entry for entry in decisions if entry.live and len(decisions) > 1):
            for relation, name in named_citations(entry):
                named = list(islice((other for other in names.answering_to(name) if other is not entry), 2))
                if len(named) == 1 and named[0].live and newer(snapshot, named[0], entry) is not named[0]:
                    yield _cited(named[0], entry, name.span, relation)


class _Names:
    """A log's decisions, by their dates and the words of their titles."""

    def __init__(self, decisions: list[Entry]) -> None:
        self._decisions = decisions

    def answering_to(self, name: Prose) -> Iterator[Entry]:
        if date := date_in(name.text):
            return iter(self._index.get(date.date(), []))
        words = name.plain.strip('“”"')
        rarest = min((self._index.get(word, []) for word in _words(words)), key=len, default=[])
        return (
            entry
            for entry in rarest
            if words in entry.title.plain or words.lower() == entry.title.plain.lower().rstrip(".")
        )

    @cached_property
    def _index(self) -> dict[str | dt.date, list[Entry]]:
        index: dict[str | dt.date, list[Entry]] = {}
        for entry in self._decisions:
            keys: list[str | dt.date] = [entry.date.date()] if entry.date else []
            keys += _words(entry.title.text)
            for key in keys:
                index.setdefault(key, []).append(entry)
        return index


@recent
def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"\w+", text.lower())))


def _cited(old: Entry, new: Entry, at: Span, relation: Relation) -> Reversal:
    in_part = relation is Relation.AMENDS
    return Reversal(
        Claim(entry=old, span=old.title.span, sentence=old.title),
        Claim(entry=new, span=at, sentence=new.title),
        "amends" if in_part else "supersedes",
        in_part,
        is_cited=True,
    )


def _by_dropping(snapshot: Snapshot) -> Iterator[Reversal]:
    for ban, use in bans_with_uses(snapshot):
        is_given_up = (ban.dropped or ban.passed_over) and use.entry is not ban.entry
        if is_given_up and _drops(snapshot, ban, use) and newer(snapshot, use.entry, ban.entry) is ban.entry:
            yield Reversal(use, ban, f"drops {ban.technology.name} from")


def _by_title(snapshot: Snapshot) -> Iterator[Reversal]:
    """The same for a name that no lexicon knows: one title turns down what an older one has, and the code lacks."""
    for note in (note for note in snapshot.notes if note.role is Role.LOG and note.english):
        titled = [
            (entry, *name)
            for entry in note.entries
            if entry.live and entry.kind is Kind.DECISION
            for name in names_in_title(entry)
        ]
        titled = without_repeats(titled, lambda each: (each[1], each[3]))
        holding: dict[str, list[tuple[Entry, Span]]] = {}
        for entry, name, span, _ in (each for each in titled if not each[3]):
            holding.setdefault(name, []).append((entry, span))
        for new, name, span, _ in (each for each in titled if each[3] and not snapshot.vocabulary.named(each[1])):
            for old, at in (each for each in holding.get(name, []) if each[0] is not new):
                is_gone = snapshot.repo.code.paths and snapshot.absent_names([name])
                if is_gone and newer(snapshot, old, new) is new:
                    sides = (
                        Claim(entry=old, span=at, sentence=old.title),
                        Claim(entry=new, span=span, sentence=new.title),
                    )
                    yield Reversal(*sides, f"drops {name} from", in_part=True, is_cited=True)


def _drops(snapshot: Snapshot, ban: Bans, use: Uses) -> bool:
    if ban.entry.kind is not Kind.DECISION or not ban.scope.same_ground(use.scope):
        return False
    if rules_out(ban, use) and ban.dropped and (use.chosen or use.entry.note.role is not Role.LOG):
        return True
    # "Y, not X" is often about another job. It reverses a choice of X for the same one, or if X has left the code.
    is_one_log = ban.entry.note.role is use.entry.note.role is Role.LOG
    if is_one_log and rules_out(ban, use) and (use.job or use.purpose):
        return True
    is_library = bool(ban.technology.packages) and bool(snapshot.repo.manifests.dependencies)
    return is_one_log and use.chosen and is_library and sign_of(snapshot, ban.technology) is None
