"""Holds an answer against the files. Only what can be found there, in live entries, gets through."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import partial
from typing import TypeVar

from stilltrue.engine.privacy import private_notes
from stilltrue.engine.quotes import places_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import Confidence, EntryKey, Opinion, Pair, Reviews, Side
from stilltrue.features.review.answer import Answer, Check, Citation, Conflict, SecondOpinion
from stilltrue.features.review.questions import verdict_id
from stilltrue.text.masking import MASK, mask

T = TypeVar("T")
R = TypeVar("R")

_GUTTER = re.compile(r"^\+?\d+\| ", re.M)
# A quote that is far from the line given for it must be the only one of its kind.
_NEAR_LINES = 5


class Drop(StrEnum):
    NOT_QUOTED = auto()
    NOT_LIVE = auto()
    MALFORMED = auto()


class _DroppedError(Exception):
    def __init__(self, why: Drop) -> None:
        self.why = why


@dataclass
class Verified:
    findings: list[Opinion] = field(default_factory=list)
    opinions: list[Opinion] = field(default_factory=list)  # on earlier verdicts
    checks: list[tuple[Side, Check]] = field(default_factory=list)
    dropped: Counter[Drop] = field(default_factory=Counter)


class Verifier:
    """`known` holds the entries that were live when the question was asked, if that is on record."""

    def __init__(self, snapshot: Snapshot, model: str, asked_as: str, known: Collection[EntryKey] | None) -> None:
        self._known = known
        self._private = set(private_notes(snapshot))
        self._showed_private = any(key.path in self._private for key in known or ())
        self._notes = {note.path: note for note in snapshot.notes}
        self._verdicts = {verdict_id(verdict): verdict for verdict in Reviews(snapshot).verdicts}
        self._model, self._asked_as = model, asked_as

    def verify(self, answer: Answer) -> Verified:
        dropped = Counter({Drop.MALFORMED: answer.malformed})
        kept = partial(_kept, dropped)
        opinions = {opinion.pair: opinion for opinion in kept(self._opinion, answer.opinions)}
        findings: dict[Pair, Opinion] = {}
        for finding in sorted(kept(self._finding, answer.findings), key=lambda f: list(Confidence).index(f.confidence)):
            if finding.pair not in opinions:
                findings.setdefault(finding.pair, finding)
        checks = kept(lambda check: (self._side(check.decision), check), answer.checks)
        # A comment in a shared note is shared too.
        checks = [(side, check) for side, check in checks if not self._showed_private or side.at.path in self._private]
        found, said = (list(filter(self._may_keep, each.values())) for each in (findings, opinions))
        return Verified(found, said, checks, dropped)

    def _may_keep(self, opinion: Opinion) -> bool:
        """A verdict on two shared entries is shared, so its reason may not come from a model that saw private ones."""
        return not self._showed_private or any(key.path in self._private for key in opinion.pair)

    def _finding(self, found: Conflict) -> Opinion:
        a, b = self._side(found.a), self._side(found.b)
        if a.at.document is b.at.document and a.at.span.overlaps(b.at.span):
            raise _DroppedError(Drop.MALFORMED)
        return Opinion(
            rule=found.rule,
            a=a,
            b=b,
            conflict=True,
            confidence=found.confidence,
            reason=mask(found.reason, random_words=False),
            model=self._model,
            asked_as=self._asked_as,
        )

    def _opinion(self, given: SecondOpinion) -> Opinion:
        if given.verdict not in self._verdicts:
            raise _DroppedError(Drop.NOT_LIVE)
        said = replace(self._verdicts[given.verdict].lead, model=self._model, asked_as=self._asked_as)
        return replace(
            said, conflict=given.conflict, confidence=given.confidence, reason=mask(given.reason, random_words=False)
        )

    def _side(self, cited: Citation) -> Side:
        note = self._notes.get(cited.path.removeprefix("./"))
        quote = max(_GUTTER.sub("", cited.quote).split(MASK), key=len)
        places = places_of(quote, note.document) if note else []
        if note is None or not places:
            raise _DroppedError(Drop.NOT_QUOTED)
        at = min(places, key=lambda place: abs(place.line - cited.line))
        if len(places) > 1 and abs(at.line - cited.line) > _NEAR_LINES:
            raise _DroppedError(Drop.NOT_QUOTED)
        # A quote may take in a bullet or a key before its entry, or run on into the next.
        shares = {e: min(e.span.end, at.span.end) - max(e.span.start, at.span.start) for e in note.entries}
        entry = max(reversed(shares), key=shares.__getitem__, default=None)
        if entry is None or shares[entry] <= 0 or not entry.live:
            raise _DroppedError(Drop.NOT_LIVE)
        if self._known is not None and EntryKey.of(entry) not in self._known:
            raise _DroppedError(Drop.NOT_LIVE)  # the model read an older text
        inside = places_of(
            at.text[max(0, entry.span.start - at.span.start) :][: shares[entry]], at.document, entry.span
        )
        if not inside:
            raise _DroppedError(Drop.NOT_QUOTED)
        return Side(entry, min(inside, key=lambda place: abs(place.span.start - at.span.start)))


def _kept(dropped: Counter[Drop], verify: Callable[[T], R], items: list[T]) -> list[R]:
    kept = []
    for item in items:
        try:
            kept.append(verify(item))
        except _DroppedError as error:
            dropped[error.why] += 1
    return kept
