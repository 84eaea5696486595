"""What a checkpoint's draft offers, and which of that it picks. It never undoes what the user did to the last one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stilltrue.claims.citations import Relation
from stilltrue.engine.finding import Finding
from stilltrue.engine.layouts import MAX_CHECKPOINT_FACTS
from stilltrue.engine.privacy import hidden_from, is_private
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint.content import held_by
from stilltrue.features.checkpoint.draft import Item
from stilltrue.features.checkpoint.memory import Memory
from stilltrue.features.drafts import copies, work
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.ranking import masked, ranked
from stilltrue.features.drafts.wording import gist
from stilltrue.notes.model import Entry, Kind, Note, Part, Progress, Role

# Of the topics that are picked by default. A rulebook full of bans must leave room for what was decided lately.
_MOST_PICKED = {
    Topic.STACK: 1,
    Topic.LIMIT: 6,
    Topic.DECISION: MAX_CHECKPOINT_FACTS,
    Topic.TRAP: 3,
    Topic.STYLE: 2,
    Topic.NAME: 8,
    Topic.OUT_OF_SCOPE: 5,
    Topic.NEXT: 3,
}
_BESIDE_THE_TEN = (Topic.NAME, Topic.OUT_OF_SCOPE, Topic.NEXT, Topic.STATE)
_SHORTEST_NAME = 3


class Picker:
    """`view` is the project without the notes that are too private for this checkpoint."""

    def __init__(
        self, snapshot: Snapshot, view: Snapshot, note: Note | None, findings: Sequence[Finding], memory: Memory
    ) -> None:
        self._snapshot, self._view, self._note, self._findings = snapshot, view, note, findings
        self._memory, self._doubts = memory, Doubts(findings)

    def items(self, own: Sequence[Item]) -> list[Item]:
        """What it holds, then the caller's `own` items, then every other fact in the order in which they matter."""
        facts = [*ranked(self._view, self._findings), *work.added_names(self._view)]
        offers = [_offer(fact) for fact in facts if not (fact.entry and fact.entry.note is self._note)]
        marked = map(self._doubts.marked, held_by(self._note) if self._note else ())
        held = [self._kept(fact, {item.text for item in offers}) for fact in marked]
        staying = [item for item in held if item.picked]
        sources = {self._source(item) for item in staying} - {None}
        fresh: dict[str, Item] = {}
        for item in (*own, *offers, *self._private_offers()):
            is_copied = item.fact.entry in sources and item.fact.topic is not Topic.NAME
            if not (is_copied or any(_repeats(item, other) for other in staying)):
                fresh.setdefault(item.text, item)
        items = [*held, *fresh.values()]
        chosen = self._chosen(items, facts)
        return [
            replace(
                item, picked=item in chosen, remark=item.remark or "makes room" * (item.picked and item not in chosen)
            )
            for item in items
        ]

    def _private_offers(self) -> Iterator[Item]:
        hidden = hidden_from(self._view)
        for fact in ranked(self._snapshot, self._findings) if hidden else ():
            if fact.entry and fact.entry.note.path in hidden:
                safe = masked(fact)
                yield Item(safe, safe.line, private=True, remark="from a private note: ticking it shares it")

    def _source(self, item: Item) -> Entry | None:
        return copies.origin(self._snapshot, item.text, self._note)

    def _kept(self, fact: Fact, offered: set[str]) -> Item:
        """A user's own words always stay. A copy goes when its original has."""
        assert self._note
        item = Item(fact, fact.text, picked=True, held=True, remark=fact.doubt.message if fact.doubt else "")
        source, snapshot = self._source(item), self._snapshot
        if source and not source.live:
            return replace(item, picked=False, remark=f"{source.name} is {source.status}")
        if source and (winners := self._replacements(source)):
            return replace(item, picked=False, remark=f"{source.name} is reversed by {winners[0].name}")
        if source and is_private(snapshot, source.note.path) and not is_private(snapshot, self._note.path):
            return replace(item, remark=item.remark or f"copied from {source.note.path}, which is private")
        if (
            not source
            and copies.is_cited(fact.text)
            and fact.text not in offered
            and self._memory.is_drafted(fact.text)
        ):
            return replace(item, picked=False, remark="its source no longer says this")
        if fact.topic in (Topic.NEXT, Topic.OUT_OF_SCOPE):
            for entry in snapshot.ledger.entries:
                is_over = entry.progress is Progress.DONE or (entry.note.role is Role.PLAN and entry.note.historical)
                if is_over and entry.note is not self._note and work.task_text(entry) == fact.text:
                    return replace(item, picked=False, remark=f"over, by {entry.location}")
        return item

    def _replacements(self, entry: Entry) -> list[Entry]:
        """The entries that took its place, and those that took theirs."""
        ids, found = self._snapshot.ledger.ids, [entry]
        for old in found:
            newer = [
                each.entry for each in ids.citations if each.relation is Relation.REPLACES and old in ids.targets(each)
            ]
            named = (each for each in ids.citations if each.relation is Relation.REPLACED_BY and each.entry is old)
            newer += [target for each in named for target in ids.targets(each)]
            reversal = self._doubts.on(old.document.at(old.span))
            for at in (related.at for related in (reversal.related if reversal else ()) if related.newer):
                note = self._snapshot.note(at.path)
                newer += filter(None, [note.entry_at(at.span.start) if note else None])
            found += [each for each in newer if each not in found]
        return [each for each in found[1:] if each.live]

    def _chosen(self, items: list[Item], facts: Sequence[Fact]) -> list[Item]:
        memory, stamp = self._memory, self._note.checkpoint if self._note else None
        chosen = [item for item in items if item.picked and item.text != work.NO_NEXT_ACTION]
        is_over = stamp is not None and stamp.status in ("complete", "failed")
        free = [] if is_over else [item for item in items if _is_free(item)]
        gone = [item for item in items if item.held and not item.picked]
        heirs = {each for item in gone if (source := self._source(item)) for each in self._replacements(source)}
        is_stack_gone = any(item.text.endswith(copies.GATHERED) for item in gone)
        chosen += [item for item in free if item.fact.entry in heirs and item.fact.span is None]
        chosen += [item for item in free if is_stack_gone and item.text.endswith(copies.GATHERED)]
        free = [item for item in free if item not in chosen and not memory.was_proposed(item.fact)]
        has_next = any(item.fact.topic is Topic.NEXT for item in chosen)
        free = [item for item in free if (not has_next if item.fact.topic is Topic.NEXT else memory.is_new(item.fact))]
        if self._note:
            self._add_news(chosen, [item for item in free if _is_logged(item.fact)], facts)
        for item in sorted(free, key=lambda item: not item.text.endswith(copies.GATHERED)):
            topic, topics = item.fact.topic, Counter(each.fact.topic for each in chosen)
            has_room = topic in _BESIDE_THE_TEN or _count(chosen) < MAX_CHECKPOINT_FACTS
            if has_room and topics[topic] < _MOST_PICKED[topic] and item not in chosen and self._is_telling(item.fact):
                chosen.append(item)
        if not any(item.fact.topic is Topic.NEXT for item in chosen):
            chosen += [item for item in items if item.text == work.NO_NEXT_ACTION]
        return chosen

    def _add_news(self, chosen: list[Item], news: Sequence[Item], facts: Sequence[Fact]) -> None:
        """A new decision comes in even at the limit. The copy of our own picking that matters least then makes way."""
        assert self._note
        assert self._note.checkpoint
        places = {fact.entry: place for place, fact in reversed(list(enumerate(facts)))}
        ours = (item for item in chosen if item.held and item.fact.topic not in _BESIDE_THE_TEN)
        spare = {item: source for item in ours if self._memory.is_drafted(item.text) and (source := self._source(item))}
        last_first = sorted(spare, key=lambda item: -places.get(spare[item], 0))
        date = self._note.checkpoint.date
        for item in news[: MAX_CHECKPOINT_FACTS // 2]:
            decided = item.fact.entry.date if item.fact.entry else None
            if self._memory.record.seen or (decided and date and decided.date() >= date.date()):
                chosen.append(item)
                if last_first and _count(chosen) > MAX_CHECKPOINT_FACTS:
                    chosen.remove(last_first.pop(0))

    def _is_telling(self, fact: Fact) -> bool:
        """A name must be the project's own: one that the notes list as a name, or that the code defines."""
        if fact.topic is not Topic.NAME:
            return True
        if fact.entry and fact.entry.passages[0].part is Part.NAMES:
            return True
        is_defined = fact.entry is None or bool(self._snapshot.repo.code.definitions_of(fact.text))
        return len(fact.text) >= _SHORTEST_NAME and fact.kind != "constant" and is_defined


def _offer(fact: Fact) -> Item:
    is_gathered = fact.topic is Topic.STACK and fact.entry is None and not fact.caveat
    remark = fact.doubt.message if fact.doubt else ""
    return Item(fact, fact.line + copies.GATHERED * is_gathered, remark=remark)


def _is_free(item: Item) -> bool:
    """True for what may be picked by default. What another checkpoint says is read from there."""
    fact = item.fact
    if item.picked or item.held or item.remark or fact.minor or fact.topic not in _MOST_PICKED:
        return False
    if fact.entry is None:  # a review's correction is not the user's words
        return fact.topic is Topic.NAME or item.text.endswith(copies.GATHERED)
    return fact.entry.note.checkpoint is None


def _is_logged(fact: Fact) -> bool:
    entry = fact.entry
    return entry is not None and fact.span is None and entry.kind is Kind.DECISION and entry.note.role is Role.LOG


def _repeats(item: Item, held: Item) -> bool:
    if item.text.endswith(copies.GATHERED):
        return held.fact.topic is Topic.STACK
    if item.fact.topic is Topic.NAME:
        return held.fact.topic is Topic.NAME and item.text in re.findall(r"[\w$.-]*\w", held.text)
    return f" {gist(item.fact.text)} " in f" {gist(held.text)} "


def _count(items: Sequence[Item]) -> int:
    return sum(item.fact.topic not in _BESIDE_THE_TEN for item in items)
