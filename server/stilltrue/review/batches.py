"""Splits a review that is too large for one question, so that each entry meets those most related to it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stilltrue.claims.related import Related
from stilltrue.notes.model import Entry
from stilltrue.review.sheet import Line, Sheet
from stilltrue.rules.verdicts import Verdict

_NEIGHBOURS = 8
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
        return self.grouped(focus, verdicts)

    def grouped(self, focus: Sequence[Entry], verdicts: Sequence[Verdict]) -> list[Batch]:
        """Leaves out an entry that takes more than half the room, and so could not meet another like it."""
        batches = [Batch()]
        for verdict in verdicts:
            sides = [verdict.lead.a.entry, verdict.lead.b.entry]
            if all(map(self._can_meet, sides)):
                self._with_room_for(batches, sides, _VERDICT_TOKENS).verdicts.append(verdict)
        waiting = dict.fromkeys(filter(self._can_meet, focus))
        # Entries that are already in the batch as neighbours go next: they cost only their own neighbours.
        nearby: deque[Entry] = deque()
        while waiting:
            entry = nearby.popleft() if nearby else next(iter(waiting))
            if entry in waiting:
                del waiting[entry]
                group, count = self._with_neighbours(entry), len(batches)
                self._with_room_for(batches, group).focus.append(entry)
                if len(batches) > count:
                    nearby.clear()
                nearby.extend(group)
        return [batch for batch in batches if batch.shown]

    def _can_meet(self, entry: Entry) -> bool:
        return 2 * self._sheet.tokens(self._sheet.lines(entry)) + _VERDICT_TOKENS <= self._room

    def _with_neighbours(self, entry: Entry) -> list[Entry]:
        group = Batch()
        for each in (entry, *self._related.to(_text(entry), _NEIGHBOURS + 1)):
            self._add(group, [each])
        return list(group.shown)

    def _with_room_for(self, batches: list[Batch], entries: Sequence[Entry], extra: int = 0) -> Batch:
        if not self._add(batches[-1], entries, extra):
            batches.append(Batch())
            self._add(batches[-1], entries, extra)
        return batches[-1]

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
    def _related(self) -> Related[Entry]:
        return Related(self._sheet.entries, _text)


def _text(entry: Entry) -> str:
    return entry.document.slice(entry.span)
