"""Findings settled one after another, in memory. Each fix is worked out on the text that the last one left."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from stilltrue.engine.check import check, fingerprint, require_records, within
from stilltrue.engine.finding import Fix, Group, Severity
from stilltrue.engine.project import Project
from stilltrue.engine.registry import rules_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.trial import after, save
from stilltrue.features.settle.carrying import carried_over
from stilltrue.features.settle.changes import Changes, by_path, followed_by, moved
from stilltrue.features.settle.items import Item
from stilltrue.notes.model import Entry
from stilltrue.store.lock import locked
from stilltrue.text.edits import Edit, FileChange
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted

MAX_ROUNDS = 100
SHORT_ID = 8


class Taken(NamedTuple):
    item: Item
    fix: Fix


class Settlement:
    """`open` is what remains, with the older end of a chain first. Whoever shows `changes` and gets a yes writes."""

    def __init__(self, snapshot: Snapshot, part: str = "") -> None:
        require_records(snapshot)
        self._snapshot, self._part = snapshot, part
        self._changes: dict[str, FileChange] = {}
        self.taken: list[Taken] = []
        self.gone: list[Item] = []  # those that another one's fix ended
        self._find([], {})

    @property
    def changes(self) -> list[FileChange]:
        return list(self._changes.values())

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(edit for change in self.changes for edit in change.edits)

    def named(self, id_: str) -> Item | None:
        return next((item for item in self.open if item.id == id_), None)

    def take(self, item: Item, fix: Fix) -> None:
        self._apply([Taken(item, fix)])

    def take_named(self, names: Iterable[str]) -> None:
        """Each is an id or its start, for the proposed fix; or `ID:N`, for the Nth choice."""
        wanted = dict(map(self._read, names))
        for first in [item for item in self.open if item in wanted]:
            if item := self.named(first.id):
                if len(item.choices) != len(first.choices):
                    raise StilltrueError(f"The other fixes change the choices for {item.id}. Settle it afterwards.")
                self.take(item, item.choices[wanted[first]])

    def take_all(self, pick: Callable[[Item], Fix | None] = lambda item: item.proposed) -> None:
        """In rounds, each of fixes that leave one another alone."""
        for _ in range(MAX_ROUNDS):
            tried = {taken.item.id for taken in self.taken}
            batch: list[Taken] = []
            marked: set[Entry] = set()
            for item in self.open:
                if item.id not in tried and (fix := pick(item)) and not self._waits_for(item):
                    own = _marked_by(item, fix)
                    edits = (edit for taken in batch for edit in taken.fix.edits)
                    if marked.isdisjoint(own) and not any(_collide(a, b) for a in edits for b in fix.edits):
                        batch.append(Taken(item, fix))
                        marked |= own
            if not batch:
                return
            self._apply(batch)

    def why_left(self, item: Item) -> str:
        """Why settling all would leave it. Empty if that would take it."""
        if item.proposed is None:
            return item.why_not_proposed
        if any(taken.item.id == item.id for taken in self.taken):
            return "its fix did not end it"
        chain, seen = [item], {item}
        while chain:
            for earlier in self._waits_for(chain.pop()):
                if earlier is item:
                    return "these entries reverse each other"
                if earlier.proposed is None:
                    return _comes_first(earlier)
                chain += [] if earlier in seen else [earlier]
                seen.add(earlier)
        return ""

    def why_not_alone(self, item: Item) -> str:
        """Why its proposed fix should not be taken by itself. Empty if it can be."""
        return self.why_left(item) or next(map(_comes_first, self._waits_for(item)), "")

    def summary(self) -> str:
        gone = f", which ends {len(self.gone)} more" if self.gone else ""
        return f"{counted(len(self.taken), 'finding')} settled{gone}; {len(self.open) or 'none'} left."

    def _read(self, name: str) -> tuple[Item, int]:
        id_, colon, number = name.strip().lower().partition(":")
        found = [item for item in self.open if id_ and item.id.startswith(id_)]
        if len({item.id for item in found}) != 1:
            many = "More than one finding has" if found else "No finding to settle has"
            raise StilltrueError(f"{many} the id {id_!r}. List them again.")
        item, count = found[0], len(found[0].choices)
        if colon and number in map(str, range(1, count + 1)):
            return item, int(number) - 1
        if colon or item.proposed is None:
            why = f"There is no choice {number!r}" if colon else f"Nothing is proposed: {item.why_not_proposed}"
            raise StilltrueError(f"{why}. Choose from {id_}:1 to {id_}:{count}.")
        return item, item.choices.index(item.proposed)

    def _waits_for(self, item: Item) -> list[Item]:
        """Once B is retired for C, nothing says any more that B had reversed A."""
        return [each for each in self._won_by_loser_of(item) if each.winner and item.would_retire(each.winner)]

    def _won_by_loser_of(self, item: Item) -> list[Item]:
        return self._won_by.get(item.entry_at(item.outdated), []) if len(item.sides) > 1 else []

    def _apply(self, batch: Sequence[Taken]) -> None:
        before, were = self._snapshot, self._all
        changes = self._edit([edit for taken in batch for edit in taken.fix.edits])
        self._edit(carried_over(before, self._snapshot, changes, [taken.item.sides for taken in batch]))
        self.taken += batch
        listed = self.open
        self._find(were, changes)
        known = {item.id for item in (*self.open, *(taken.item for taken in self.taken))}
        self.gone += [item for item in listed if item.id not in known]

    def _edit(self, edits: Sequence[Edit]) -> Changes:
        changes = by_path(edits)
        for path, change in changes.items():
            self._changes[path] = followed_by(self._changes[path], change) if path in self._changes else change
        self._snapshot = after(self._snapshot, edits) if edits else self._snapshot
        return changes

    def _find(self, were: Sequence[Item], changes: Changes) -> None:
        report = check(self._snapshot, rules_of(Group.NOTES, Group.REPO))
        self.failures = report.failure_lines
        # A mark can change a finding's fingerprint, so it is followed by its place.
        earlier = {_place(item, changes): item for item in were}
        self._all: list[Item] = []
        for finding in (each for each in report.findings if each.severity is not Severity.HINT):
            item = Item(fingerprint(finding), finding, self._snapshot)
            if old := earlier.get(_place(item, {})):
                is_same_way = old.proposed and moved(old.outdated, changes).start == _outdated_start(item)
                item = Item(old.id, finding, self._snapshot, has_turned=len(item.sides) > 1 and not is_same_way)
            self._all += [item] if item.choices else []
        self._won_by: dict[Entry | None, list[Item]] = {}
        for item in self._all:
            if item.winner and (winner := item.entry_at(item.winner)):
                self._won_by.setdefault(winner, []).append(item)
        self.open = [item for item in self._in_order(self._all, set()) if within(item.finding, self._part)]

    def _in_order(self, items: Iterable[Item], seen: set[Item]) -> Iterator[Item]:
        for item in (each for each in items if each not in seen):
            seen.add(item)
            yield from self._in_order(self._won_by_loser_of(item), seen)
            yield item


def fix_safely(project: Project, part: str = "") -> list[Taken]:
    """`check --fix`: writes the fixes that are unambiguous."""
    with locked(project.root):
        settlement = Settlement(project.snapshot(), part)
        settlement.take_all(lambda item: item.safe)
        if settlement.taken:
            save(project, settlement.edits)
    return settlement.taken


def _comes_first(item: Item) -> str:
    return f"{item.id[:SHORT_ID]} needs what this would retire, and comes first"


def _outdated_start(item: Item) -> int | None:
    return item.outdated.span.start if item.proposed else None


def _place(item: Item, changes: Changes) -> tuple[str, frozenset[tuple[str, int]]]:
    """A pair is the same pair whichever rule reports it."""
    starts = frozenset((at.path, moved(at, changes).start) for at in item.sides)
    return "" if len(item.sides) > 1 else item.finding.rule, starts


def _marked_by(item: Item, fix: Fix) -> set[Entry]:
    """Two marks on one entry need not overlap to clash: each would add a status."""
    places = [item.outdated, *(edit.document.at(edit.span) for edit in fix.edits)]
    return set(filter(None, map(item.entry_at, places)))


def _collide(a: Edit, b: Edit) -> bool:
    return a.document.path == b.document.path and a.span.start <= b.span.end and b.span.start <= a.span.end
