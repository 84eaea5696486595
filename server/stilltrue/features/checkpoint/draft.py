"""The draft of a checkpoint: what it holds already, what it could take in, and which of those are picked."""

import datetime as dt
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stilltrue.engine.finding import Finding
from stilltrue.engine.layouts import MAX_CHECKPOINT_FACTS
from stilltrue.engine.privacy import hidden_from, is_private
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint.content import held_by, label_of
from stilltrue.features.drafts import copies, work
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.ranking import ranked
from stilltrue.features.drafts.wording import gist, note_line
from stilltrue.notes.model import Entry, Kind, Note, Progress, Role
from stilltrue.text.document import Document
from stilltrue.text.masking import mask_quote

MAX_OFFERED = 15
# So that a rulebook full of bans leaves room for what was decided lately.
_MOST_PICKED = {
    Topic.LIMIT: 6,
    Topic.ABOUT: 0,
    Topic.COMMAND: 0,
    Topic.DESIGN: 0,
    Topic.STATE: 0,
    Topic.STYLE: 2,
    Topic.NAME: 8,
    Topic.OUT_OF_SCOPE: 5,
    Topic.NEXT: 3,
}
_LISTS = (Topic.NAME, Topic.OUT_OF_SCOPE, Topic.NEXT)
_GATHERED_STACK = re.compile(rf"[\w.+#/@ -]{{1,32}}(, [\w.+#/@ -]{{1,32}})*{re.escape(copies.GATHERED)}")


@dataclass(frozen=True)
class Given:
    """What the caller adds in its own words. A name is `name` or `name=path`."""

    decisions: Sequence[str] = ()
    names: Sequence[str] = ()
    out_of_scope: Sequence[str] = ()
    next_actions: Sequence[str] = ()
    phase: str = ""
    summary: str = ""

    @property
    def facts(self) -> list[Fact]:
        lists = {Topic.DECISION: self.decisions, Topic.OUT_OF_SCOPE: self.out_of_scope, Topic.NEXT: self.next_actions}
        facts = [Fact(topic, note_line(text)) for topic, texts in lists.items() for text in texts]
        pairs = (note_line(text).partition("=") for text in self.names)
        facts += [Fact(Topic.NAME, name.strip(), path=path.strip()) for name, _, path in pairs]
        return [fact for fact in facts if fact.text]

    def through(self, change: Callable[[str], str]) -> "Given":
        lists = (self.decisions, self.names, self.out_of_scope, self.next_actions)
        decisions, names, out_of_scope, next_actions = (list(map(change, texts)) for texts in lists)
        return Given(decisions, names, out_of_scope, next_actions, change(self.phase), change(self.summary))


@dataclass(frozen=True, eq=False)
class Item:
    fact: Fact
    text: str  # as it is, or would be, written
    picked: bool = False
    held: bool = False  # in the checkpoint already
    given: bool = False
    private: bool = False  # from a private note, so only the user can pick it
    remark: str = ""  # why it is left out, or what is wrong with it

    @property
    def id(self) -> str:
        return hashlib.sha256(f"{self.held}{label_of(self.fact.topic)}{self.text}".encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Draft:
    name: str
    document: Document
    note: Note | None
    items: list[Item]
    now: dt.datetime
    turn: int | None
    commit: str | None
    project: str
    phase: str  # only for a new checkpoint
    given: Given = field(default_factory=Given)
    restamp: bool = True
    caveats: Sequence[str] = ()

    @property
    def added(self) -> list[Item]:
        return [item for item in self.items if item.picked and not item.held]

    @property
    def dropped(self) -> list[Item]:
        return [item for item in self.items if item.held and not item.picked]

    def with_picks(self, picks: Mapping[str, bool]) -> "Draft":
        """Items that `picks` does not know, such as one that somebody added meanwhile, stay as they are."""
        return replace(self, items=[replace(item, picked=picks.get(item.id, item.picked)) for item in self.items])


def draft_items(
    snapshot: Snapshot,
    view: Snapshot,
    note: Note | None,
    findings: Sequence[Finding],
    given: Given,
    said: Iterable[str] = (),
) -> list[Item]:
    """Lines from a chat (`said`), and from notes that are not in `view`, are offered and never picked by default."""
    doubts = Doubts(findings)
    facts = [*ranked(view, findings), *work.added_names(view)]
    offers = [
        Item(fact, fact.line + copies.GATHERED * (fact.entry is None and fact.topic is Topic.STACK)) for fact in facts
    ]
    offers = [item for item in offers if not (item.fact.entry and item.fact.entry.note is note)]
    held = [_kept(snapshot, doubts.marked(fact), offers) for fact in (held_by(note) if note else ())]
    asked = [Item(fact, fact.text, picked=True, given=True) for fact in given.facts]
    chat = [Item(Fact(Topic.DECISION, text), text, remark="said in the chat") for text in map(note_line, said)]
    fresh: dict[str, Item] = {}
    for item in (*asked, *offers, *_private_offers(snapshot, hidden_from(view), findings), *chat):
        if not any(other.picked and _repeats(item, other) for other in held):
            fresh.setdefault(item.text, item)
    return _offered(_picked(snapshot, note, [*held, *fresh.values()]))


def _private_offers(snapshot: Snapshot, hidden: Sequence[str], findings: Sequence[Finding]) -> Iterator[Item]:
    for fact in ranked(snapshot, findings) if hidden else ():
        if fact.entry and fact.entry.note.path in hidden:
            source = fact.entry.document.at(fact.entry.span)
            masked = replace(fact, text=mask_quote(fact.text, source), reason=mask_quote(fact.reason, source))
            yield Item(masked, masked.line, private=True, remark="from a private note: ticking it shares it")


def _repeats(item: Item, held: Item) -> bool:
    if Topic.STACK in (item.fact.topic, held.fact.topic):
        return item.fact.topic is held.fact.topic
    if item.fact.topic is Topic.NAME:
        return held.fact.topic is Topic.NAME and item.text in re.findall(r"[\w$.-]*\w", held.text)
    return f" {gist(item.fact.text)} " in f" {gist(held.text)} "


def _kept(snapshot: Snapshot, fact: Fact, offers: list[Item]) -> Item:
    """A user's own words always stay. A copy goes when its original has."""
    assert fact.entry
    item = Item(fact, fact.text, picked=True, held=True, remark=fact.doubt.message if fact.doubt else "")
    if (source := copies.origin(snapshot, fact.text, fact.entry.note)) and not source.live:
        return replace(item, picked=False, remark=f"{source.name} is {source.status}")
    if source and is_private(snapshot, source.note.path) and not is_private(snapshot, fact.entry.note.path):
        return replace(item, remark=item.remark or f"copied from {source.note.path}, which is private")
    if _GATHERED_STACK.fullmatch(fact.text) and all(offer.text != fact.text for offer in offers):
        return replace(item, picked=False, remark="the notes now give another stack")
    if fact.topic in (Topic.NEXT, Topic.OUT_OF_SCOPE):
        for entry in snapshot.ledger.entries:
            is_over = entry.progress is Progress.DONE or (entry.note.role is Role.PLAN and entry.note.historical)
            if is_over and entry.note is not fact.entry.note and work.task_text(entry) == fact.text:
                return replace(item, picked=False, remark=f"over, by {entry.location}")
    return item


def _picked(snapshot: Snapshot, note: Note | None, items: list[Item]) -> Iterator[Item]:
    stamp = note.checkpoint if note else None
    chosen = [item for item in items if item.picked and item.text != work.NO_NEXT_ACTION]
    has_next = any(item.fact.topic is Topic.NEXT for item in chosen)
    is_record = stamp is not None and stamp.status in ("complete", "failed")
    free = [
        item
        for item in items
        if not (is_record or item.picked or item.held or item.remark or item.fact.doubt or item.fact.minor)
    ]
    free = [item for item in free if item.fact.kind != "constant" and not (has_next and item.fact.topic is Topic.NEXT)]
    # What another checkpoint says is read from there.
    free = [item for item in free if not (item.fact.entry and item.fact.entry.note.checkpoint)]
    if stamp and stamp.date:
        chosen += [item for item in free if _decided_since(item.fact, stamp.date)][: MAX_CHECKPOINT_FACTS // 2]
    # Over the limit, copies make way for what is new, the last first. Their originals remain.
    sources = {item: copies.origin(snapshot, item.text, note) for item in chosen if item.held}
    spare = [
        item
        for item, source in sources.items()
        if source and not (stamp and stamp.date and _is_since(source, stamp.date))
    ]
    while spare and _fact_count(chosen) > MAX_CHECKPOINT_FACTS:
        chosen.remove(spare.pop())
    for item in sorted(free, key=lambda item: item.fact.topic not in (Topic.STACK, Topic.STYLE)):
        topic = item.fact.topic
        room = topic in _LISTS or _fact_count(chosen) < MAX_CHECKPOINT_FACTS
        alike = sum(other.fact.topic is topic for other in chosen)
        if room and item not in chosen and alike < _MOST_PICKED.get(topic, MAX_CHECKPOINT_FACTS):
            chosen.append(item)
    needs_filler = not any(item.fact.topic is Topic.NEXT for item in chosen)
    for item in items:
        picked = item in chosen or (needs_filler and item.text == work.NO_NEXT_ACTION)
        remark = item.fact.doubt.message if item.fact.doubt else "makes room" if item.picked and not picked else ""
        yield replace(item, picked=picked, remark=item.remark or remark)


def _decided_since(fact: Fact, date: dt.datetime) -> bool:
    return fact.entry is not None and fact.span is None and _is_since(fact.entry, date)


def _is_since(entry: Entry, date: dt.datetime) -> bool:
    is_logged = entry.kind is Kind.DECISION and entry.note.role is Role.LOG
    return is_logged and entry.date is not None and entry.date.date() >= date.date()


def _fact_count(items: list[Item]) -> int:
    return sum(item.fact.topic not in _LISTS for item in items)


def _offered(items: Iterable[Item]) -> list[Item]:
    """All that is picked, held or in doubt, and the best of the rest of each topic."""
    kept: list[Item] = []
    for item in items:
        alike = sum(other.fact.topic is item.fact.topic and other.private is item.private for other in kept)
        if item.picked or item.held or (item.remark and not item.private) or alike < MAX_OFFERED:
            kept.append(item)
    return kept
