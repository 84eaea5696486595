"""What models have said about pairs of entries, as `.stilltrue/` holds it.

A record names an entry by a digest of its text, so it lapses when the entry is edited and survives when it moves.
"""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.engine.quotes import places_of
from stilltrue.notes.model import Entry
from stilltrue.store.records import Record, Records
from stilltrue.text.document import Location
from stilltrue.text.printing import one_line

if TYPE_CHECKING:
    from stilltrue.engine.snapshot import Snapshot

RULES = ("contradiction", "unmarked-reversal", "status-conflict")

# A check comment or an ignore comment changes nothing that the entry says.
COMMENT = re.compile(r"<!--\s*(?:check|stilltrue):.*?-->")


class Confidence(StrEnum):
    HIGH = auto()
    MEDIUM = auto()
    LOW = auto()


class EntryKey(NamedTuple):
    path: str
    entry: str

    @classmethod
    def of(cls, entry: Entry) -> "EntryKey":
        # The heading tells apart two tasks that read the same under different phases.
        heading = [each.plain for passage in entry.passages[:1] for each in passage.headings[-1:]]
        text = " ".join([*heading, *COMMENT.sub(" ", entry.document.slice(entry.span)).split()])
        return cls(entry.note.path, hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16])

    @classmethod
    def read(cls, record: Any) -> "EntryKey":
        fields = record if isinstance(record, dict) else {}
        return cls(str(fields.get("path")), str(fields.get("entry")))


class Side(NamedTuple):
    entry: Entry
    at: Location

    @property
    def quote(self) -> str:
        return " ".join(self.at.text.replace("**", "").split())


Pair = frozenset[EntryKey]


@dataclass(frozen=True, kw_only=True)
class Opinion:
    """One model's view of one pair. `a` is the side that should probably change."""

    rule: str
    a: Side
    b: Side
    conflict: bool
    confidence: Confidence
    reason: str
    model: str
    asked_as: str  # what the user called it: "claude", where the model turns out to be "claude-opus-4-6"

    @cached_property
    def pair(self) -> Pair:
        return frozenset(EntryKey.of(side.entry) for side in (self.a, self.b))

    @property
    def record(self) -> Record:
        a, b = ({**EntryKey.of(side.entry)._asdict(), "quote": side.quote} for side in (self.a, self.b))
        said = {"rule": self.rule, "conflict": self.conflict, "confidence": self.confidence, "reason": self.reason}
        return {"a": a, "b": b, **said, "model": self.model, "asked_as": self.asked_as}


@dataclass(frozen=True)
class Verdict:
    """The opinions on one pair, of which at least one finds a conflict. The surest of those comes first."""

    opinions: tuple[Opinion, ...]

    @property
    def lead(self) -> Opinion:
        return self.opinions[0]

    @property
    def disputed(self) -> bool:
        return 2 * sum(opinion.conflict for opinion in self.opinions) <= len(self.opinions)

    @property
    def sure(self) -> bool:
        return self.lead.confidence is Confidence.HIGH and not self.disputed

    def heard(self, name: str) -> bool:
        return any(name in (opinion.model, opinion.asked_as) for opinion in self.opinions)


class Files(NamedTuple):
    """One kind of record. Those about a private note are kept apart, out of git."""

    shared: Records
    private: Records

    @classmethod
    def named(cls, name: str, snapshot: "Snapshot") -> "Files":
        read = snapshot.tree.document_or_absent
        return cls(Records(name, read), Records(name, read, private=True))

    @property
    def all(self) -> list[Record]:
        return [*self.shared.all, *self.private.all]

    @property
    def read_only(self) -> str:
        return self.shared.read_only or self.private.read_only


class Reviews:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._snapshot = snapshot
        self._live: dict[str, dict[EntryKey, Entry]] = {}
        self.opinion_records = Files.named("verdicts", snapshot)

    @cached_property
    def coverage_records(self) -> Files:
        """One for each entry that a model has been asked about."""
        return Files.named("reviewed", self._snapshot)

    @cached_property
    def unreviewed(self) -> list[Entry]:
        covered = set(map(EntryKey.read, self.coverage_records.all))
        return [entry for entry in self._snapshot.ledger.live if not covered or EntryKey.of(entry) not in covered]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        by_pair: dict[Pair, dict[str, Opinion]] = {}
        for opinion in filter(None, map(self.opinion_of, self.opinion_records.all)):
            # A merge can leave one model with two opinions, and it has one vote.
            by_pair.setdefault(opinion.pair, {}).setdefault(opinion.model, opinion)
        ranked = (sorted(opinions.values(), key=_rank) for opinions in by_pair.values())
        return [Verdict(tuple(opinions)) for opinions in ranked if opinions[0].conflict]

    def live_entry(self, key: EntryKey) -> Entry | None:
        if key.path not in self._live:
            entries = (entry for entry in reversed(self._snapshot.ledger.live) if entry.note.path == key.path)
            self._live[key.path] = {EntryKey.of(entry): entry for entry in entries}
        return self._live[key.path].get(key)

    def opinion_of(self, record: Record) -> Opinion | None:
        """None if a side has been edited or is no longer live, or if the record is damaged."""
        a, b = self._side(record.get("a")), self._side(record.get("b"))
        if not (a and b and record.get("rule") in RULES and record.get("confidence") in tuple(Confidence)):
            return None
        reason, model, asked_as = (capped_line(str(record.get(key, ""))) for key in ("reason", "model", "asked_as"))
        return Opinion(
            rule=record["rule"],
            a=a,
            b=b,
            conflict=record.get("conflict") is True,
            confidence=Confidence(record["confidence"]),
            reason=reason,
            model=model,
            asked_as=asked_as,
        )

    def _side(self, record: Any) -> Side | None:
        entry = self.live_entry(EntryKey.read(record))
        places = places_of(str(record.get("quote", "")), entry.document, entry.span) if entry else []
        return Side(entry, places[0]) if entry and places else None


def capped_line(text: str, limit: int = 400) -> str:
    """What a model or its server said, made fit to print and to store."""
    text = one_line(text[: 4 * limit])
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def _rank(opinion: Opinion) -> tuple[bool, int, str]:
    return not opinion.conflict, list(Confidence).index(opinion.confidence), opinion.model
