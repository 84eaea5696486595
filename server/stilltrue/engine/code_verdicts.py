"""What models have said of single entries against the code, as `.stilltrue/code.jsonl` holds it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from stilltrue.engine.anchors import Anchors, digest
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.quotes import places_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import COMMENT, Files, capped_line
from stilltrue.notes.model import Entry, Note
from stilltrue.store.records import Record
from stilltrue.text.document import Location

STALE_CLAIM, DECISION_DRIFT = RULES = ("stale-claim", "decision-drift")
HOLDS, FALSE, CANNOT_TELL = "holds", "false", "cannot tell"
KINDS = ("rule", "decision", "fact", "task", "history", "other")
MOST_WEIGHT = 3

_LAYOUT = re.compile(r"^[ \t>]*(?:[-*+]|\d+[.)]|#+)[ \t]|[\s*\\]|(?<!\w)_+|_+(?!\w)", re.MULTILINE)
_ALIKE = 70  # of 100: an entry as it was, and after an edit


class ReviewState(StrEnum):
    VERIFIED = auto()
    FALSE = auto()
    DUE = auto()  # it had a verdict, and then it or its code changed
    NOT_REVIEWED = "not reviewed"
    CANNOT_TELL = "cannot tell"


class Sorting(NamedTuple):
    says: Location  # the sentence that states the entry
    kind: str  # one of KINDS
    weight: int  # 0 to MOST_WEIGHT
    paths: tuple[str, ...]  # the files and folders that it governs; none for the whole project


@dataclass(frozen=True)
class Fault:
    """A false verdict that still stands."""

    entry: Entry
    rule: str
    wrong: Location  # the entry's words
    code: tuple[Location, ...]
    absent: tuple[str, ...]  # what was searched for and is nowhere
    reason: str
    corrected: str
    sure: bool
    model: str


class CodeVerdicts:
    """Make one for many questions: each answer is worked out once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.files = Files.named("code", snapshot)
        self._standing: dict[Entry, list[Record]] = {}

    @staticmethod
    @lru_cache(maxsize=1)
    def of(snapshot: Snapshot) -> "CodeVerdicts":
        """The one that a check's rules and its summary share."""
        return CodeVerdicts(snapshot)

    def state(self, entry: Entry) -> ReviewState:
        standing = self.standing(entry)
        if not standing:
            return ReviewState.DUE if self.earlier(entry) else ReviewState.NOT_REVIEWED
        if any(record["verdict"] == FALSE for record in standing):
            return ReviewState.FALSE if any(each.get("sure") is True for each in standing) else ReviewState.CANNOT_TELL
        return ReviewState.VERIFIED if any(each["verdict"] == HOLDS for each in standing) else ReviewState.CANNOT_TELL

    def sorting(self, entry: Entry) -> Sorting | None:
        """It outlasts a change to the code."""
        for record in self.records_of(entry):
            match record:
                case {"says": str(says), "kind": str(kind), "weight": int(weight)} if kind in KINDS:
                    paths = record["paths"] if isinstance(record.get("paths"), list) else []
                    at = next(iter(places_of(says, entry.document, entry.span)), entry.location)
                    return Sorting(at, kind, min(max(weight, 0), MOST_WEIGHT), tuple(map(str, paths)))
        return None

    def faults(self) -> Iterator[Fault]:
        """Looks at no other verdict's anchors, so that verdicts that hold cost a check next to nothing."""
        if not any(record.get("verdict") == FALSE for record in self.files.all):
            return
        for entry, records in self._by_entry.items():
            false = (each for each in records if each["verdict"] == FALSE and self._holds(entry, each))
            yield from filter(None, (self._fault(entry, record) for record in false))

    def records_of(self, entry: Entry) -> list[Record]:
        """Those on the entry as it reads now, whatever has become of the code."""
        return self._by_entry.get(entry, [])

    def standing(self, entry: Entry) -> list[Record]:
        if entry not in self._standing:
            self._standing[entry] = [record for record in self.records_of(entry) if self._holds(entry, record)]
        return self._standing[entry]

    def earlier(self, entry: Entry) -> list[Record]:
        """Its records, or else those on what it seems to have said before an edit."""
        if held := self.records_of(entry):
            return held
        if not (orphans := self.orphans.get(entry.note.path)):
            return []
        from rapidfuzz.fuzz import partial_ratio

        if entry.id and (same := [record for record in orphans if record.get("id") == entry.id.text]):
            return same
        text = " ".join(entry.document.slice(entry.span).split())
        scores = [partial_ratio(str(each.get("says", "")), text, score_cutoff=_ALIKE) for each in orphans]
        return [orphans[scores.index(max(scores))]] if max(scores) else []

    def lapsed_anchors(self, entry: Entry) -> list[Record]:
        records = self.earlier(entry)
        anchors = [(record, each) for record in records for each in anchors_of(record)]
        return [each for record, each in anchors if not self.anchors.holds(each, partial(_may_move, entry, record))]

    @cached_property
    def orphans(self) -> dict[str, list[Record]]:
        """By note, the records on entries that are gone, edited or no longer live."""
        held = {id(record) for records in self._by_entry.values() for record in records}
        found: dict[str, list[Record]] = {}
        for record in self.files.all:
            if id(record) not in held:
                found.setdefault(str(record.get("path")), []).append(record)
        return found

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(Codebase(self._snapshot))

    def key(self, entry: Entry) -> tuple[str, str]:
        return entry.note.path, self._digests(entry.note)[entry]

    def entries(self, path: str, entry_digest: str) -> list[Entry]:
        """The live entries that read so. In another note, if the note has none: they were moved."""
        same = self._by_digest.get(entry_digest, [])
        return [entry for entry in same if entry.note.path == path] or same

    def _digests(self, note: Note) -> dict[Entry, str]:
        return self._snapshot.tree.memo.get(
            ("entry digests", note.path), note, lambda: {entry: entry_digest(entry) for entry in note.entries}
        )

    @cached_property
    def _by_digest(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for note in self._snapshot.notes:
            for entry, each in self._digests(note).items():
                found.setdefault(each, []).extend([entry] * entry.live)
        return found

    @cached_property
    def _by_entry(self) -> dict[Entry, list[Record]]:
        found: dict[Entry, list[Record]] = {}
        for record in self.files.all:
            path = str(record.get("path"))
            for entry in self.entries(path, str(record.get("entry"))):
                # The same words govern other code in another folder.
                is_same_scope = entry.note.path == path or not (entry.note.folder or entry.note.globs)
                if is_same_scope and record.get("verdict") in (HOLDS, FALSE, CANNOT_TELL):
                    found.setdefault(entry, []).append(record)
        return found

    def _holds(self, entry: Entry, record: Record) -> bool:
        anchors = anchors_of(record)
        is_backed = bool(anchors) or record["verdict"] == CANNOT_TELL
        return is_backed and all(self.anchors.holds(each, partial(_may_move, entry, record)) for each in anchors)

    def _fault(self, entry: Entry, record: Record) -> Fault | None:
        anchors = anchors_of(record)
        wrong = places_of(str(record.get("wrong", "")), entry.document, entry.span)
        wrong = wrong[repeat:] if isinstance(repeat := record.get("repeat"), int) else wrong
        code = tuple(filter(None, (self.anchors.place(each, partial(_may_move, entry, record)) for each in anchors)))
        if not wrong or record.get("rule") not in RULES or (record["rule"] == DECISION_DRIFT and not code):
            return None
        reason, corrected, model = (capped_line(str(record.get(key, ""))) for key in ("reason", "fix", "model"))
        absent = tuple(capped_line(str(each["search"])) for each in anchors if "search" in each and not each["found"])
        return Fault(
            entry, record["rule"], wrong[0], code, absent, reason, corrected, record.get("sure") is True, model
        )


def entry_digest(entry: Entry) -> str:
    """Of its words, with the heading and the line that lead to them. Bullets, emphasis and wrapping do not count."""
    first = entry.passages[0]
    setting = [each.plain for each in (*first.headings[-1:], *([first.lead.prose] if first.lead else []))]
    return digest(_LAYOUT.sub("", "\n".join([*setting, COMMENT.sub(" ", entry.document.slice(entry.span))])))


def anchors_of(record: Record) -> list[Record]:
    held = record.get("on")
    return [each if isinstance(each, dict) else {} for each in held] if isinstance(held, list) else []


def _may_move(entry: Entry, record: Record, old: str, new: str) -> bool:
    """Where code stands is part of the verdict if the entry names the place, or if the code broke a rule there."""
    old_folder, new_folder = posixpath.dirname(old), posixpath.dirname(new)
    if record.get("rule") == DECISION_DRIFT and old_folder != new_folder:
        return False
    text = entry.document.slice(entry.span)
    left = set(old.split("/")) - set(new.split("/"))
    return not any(name in text if "." in name else f"{name}/" in text or f"/{name}" in text for name in left)
