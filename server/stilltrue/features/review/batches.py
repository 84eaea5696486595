"""Splits a review that is too large for one question, so that each entry meets those most related to it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest

from stilltrue.engine.verdicts import Verdict
from stilltrue.features.review.neighbours import Neighbours
from stilltrue.features.review.sheet import Line, Sheet
from stilltrue.notes.model import Entry

_NEIGHBOURS = 8
# Past the closest few, a short entry brings in no long ones: that doubled the tokens sent, for hardly a conflict more.
_SURE_NEIGHBOURS, _WORTH = 3, 6
_FARTHEST, _WIDE_TOKENS = 80, 4_000
_MOST_MISSES = 200  # before a batch counts as full
_VERDICT_TOKENS = 200


@dataclass
class Batch:
    focus: list[Entry] = field(default_factory=list)  # what the model is asked about
    verdicts: list[Verdict] = field(default_factory=list)  # what it confirms or disputes
    shown: dict[Entry, None] = field(default_factory=dict)
    lines: set[Line] = field(default_factory=set)
    tokens: int = 0


class Batcher:
    """`room` is the number of tokens that one batch may take."""

    def __init__(self, sheet: Sheet, room: int) -> None:
        self._sheet, self._room = sheet, room

    def batches(self, focus: Sequence[Entry], verdicts: Sequence[Verdict]) -> list[Batch]:
        whole = Batch(list(focus), list(verdicts), tokens=_VERDICT_TOKENS * len(verdicts))
        if focus and self._add(whole, self._sheet.entries):
            return [whole]
        batches = self.grouped(focus, verdicts)
        if len(batches) == 1:
            self._widen(batches[0])
        return batches

    def grouped(self, focus: Sequence[Entry], verdicts: Sequence[Verdict]) -> list[Batch]:
        """Leaves out an entry that takes more than half the room, and so could not meet another like it."""
        batches = [Batch()]
        for verdict in verdicts:
            sides = [verdict.lead.a.entry, verdict.lead.b.entry]
            if all(map(self._can_meet, sides)):
                if not self._add(batches[-1], sides, _VERDICT_TOKENS):
                    batches.append(Batch())
                    self._add(batches[-1], sides, _VERDICT_TOKENS)
                batches[-1].verdicts.append(verdict)
        waiting = {entry: self._with_neighbours(entry) for entry in focus if self._can_meet(entry)}
        while waiting:
            self._fill(batches[-1], waiting)
            batches.append(Batch())
        return [batch for batch in batches if batch.shown]

    def _fill(self, batch: Batch, waiting: dict[Entry, list[Entry]]) -> None:
        """Take entries from `waiting`, each with the neighbours that it has yet to meet, until no more fit."""
        queue, missed = deque(waiting), set[Entry]()
        while queue and len(missed) < _MOST_MISSES:
            entry = queue.popleft()
            if entry not in waiting or entry in missed:
                continue
            if self._add(batch, waiting[entry]):
                batch.focus.append(entry)
                # Its neighbours go next: they are in the batch already, and cost only their own.
                queue.extendleft(waiting.pop(entry))
            else:
                missed.add(entry)
        asked = set(batch.focus)
        for entry in waiting.keys() & batch.shown:
            waiting[entry] = [each for each in waiting[entry] if each not in asked]

    def _widen(self, batch: Batch) -> None:
        """A few new entries meet more than their closest neighbours, since a reworded conflict shares few words."""
        rankings = (self._neighbours.of(entry, _FARTHEST) for entry in batch.focus if batch.tokens < _WIDE_TOKENS)
        for other in filter(None, chain.from_iterable(zip_longest(*rankings))):
            if batch.tokens + self._sheet.tokens(self._sheet.lines(other) - batch.lines) <= _WIDE_TOKENS:
                self._add(batch, [other])

    def _can_meet(self, entry: Entry) -> bool:
        return 2 * self._sheet.tokens(self._sheet.lines(entry)) + _VERDICT_TOKENS <= self._room

    def _with_neighbours(self, entry: Entry) -> list[Entry]:
        group = Batch()
        self._add(group, [entry])
        worth = _WORTH * group.tokens
        for rank, other in enumerate(self._neighbours.of(entry, _NEIGHBOURS)):
            if rank < _SURE_NEIGHBOURS or group.tokens + self._sheet.tokens(self._sheet.lines(other)) <= worth:
                self._add(group, [other])
        return list(group.shown)

    def _add(self, batch: Batch, entries: Sequence[Entry], extra: int = 0) -> bool:
        lines = {line for entry in entries for line in self._sheet.lines(entry)} - batch.lines
        tokens = batch.tokens + self._sheet.tokens(lines) + extra
        if tokens > self._room:
            return False
        batch.shown.update(dict.fromkeys(entries))
        batch.lines |= lines
        batch.tokens = tokens
        return True

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._sheet.entries)
