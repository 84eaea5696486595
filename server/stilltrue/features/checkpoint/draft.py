"""The draft of a checkpoint: what it holds already, what it could take in, and which of those are picked."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stilltrue.features.checkpoint.content import label_of
from stilltrue.features.checkpoint.memory import Record, key_of
from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.session import About, SessionFact
from stilltrue.features.drafts.wording import note_line, sentence
from stilltrue.notes.model import Note, Progress
from stilltrue.store.cache import digest
from stilltrue.text.document import Document

_PROGRESS_FORMS = {
    About.REQUEST: "Asked: {}",
    About.TASKS: "Done: {}",
    About.FILES: "Changed `{}`",
    About.REPLY: "The agent last said: {}",
}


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
    given: bool = False  # the user asked for it
    private: bool = False  # from a private note or the session, so only the user can pick it
    remark: str = ""  # why it is left out, or what is wrong with it

    @property
    def id(self) -> str:
        return digest(f"{self.held}{label_of(self.fact.topic)}{self.text}")[:10]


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
    last: Record = field(default_factory=Record)
    declined: Sequence[Item] = ()  # picked by default, and unticked

    @property
    def added(self) -> list[Item]:
        return [item for item in self.items if item.picked and not item.held]

    @property
    def dropped(self) -> list[Item]:
        return [item for item in self.items if item.held and not item.picked]

    def with_picks(self, picks: Mapping[str, bool]) -> "Draft":
        """Items that `picks` does not know, such as one that somebody added meanwhile, stay as they are."""
        changed = [item for item in self.items if picks.get(item.id, item.picked) != item.picked]
        turned = {item: replace(item, picked=not item.picked, given=not item.picked) for item in changed}
        items = [turned.get(item, item) for item in self.items]
        return replace(self, items=items, declined=[item for item in changed if item.picked])

    @property
    def record(self) -> Record:
        """For the next draft."""
        offered = [item for item in self.items if not (item.held or item.private)]
        ours = {digest(item.text) for item in self.added if not item.given}
        ours |= {digest(item.text) for item in self.items if item.held and not item.given} & {*self.last.drafted}
        return Record(
            self.commit,
            seen=sorted({*self.last.seen, *(key_of(item.fact) for item in offered)}),
            proposed=sorted({*self.last.proposed, *(key_of(item.fact) for item in (*self.added, *self.declined))}),
            drafted=sorted(ours),
        )


def session_items(said: Iterable[SessionFact], *, approved: bool) -> Iterator[Item]:
    """What is left to do becomes next actions, and what was asked and done the account of the progress."""
    for each in said:
        if each.about is About.DECISIONS:
            fact = Fact(Topic.DECISION, each.text)
        elif each.about is About.FAILURE:
            fact = Fact(Topic.NEXT, f"Mend this: {each.text}")
        elif each.about is About.TASKS and each.progress is not Progress.DONE:
            fact = Fact(Topic.NEXT, each.text)
        else:
            fact = Fact(Topic.STATE, sentence(_PROGRESS_FORMS[each.about].format(each.text)))
        remark = "" if approved else f"the session's {each.label}: ticking it shares it"
        yield Item(fact, fact.text, picked=approved, given=approved, private=not approved, remark=remark)
