"""Takes an answer on the code: stores what is verified, and notes what is to be asked in the next round."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import filterfalse

from pydantic import BaseModel

from stilltrue.engine import faults
from stilltrue.engine.code_verdicts import CANNOT_TELL, FALSE, HOLDS, CodeVerdicts
from stilltrue.engine.finding import Finding
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.answer import CodeAnswer, Judgement, LookUp
from stilltrue.features.review.code.lookups import MOST_AN_ENTRY
from stilltrue.features.review.code.questions import ROUNDS
from stilltrue.features.review.code.verifying import ChangedError, CodeVerifier, UnverifiedError
from stilltrue.features.review.sheet import entries_counted
from stilltrue.features.review.storing import record_edits, settled_notes
from stilltrue.features.review.verifying import Drop
from stilltrue.notes.model import Entry
from stilltrue.store.records import Record
from stilltrue.text.edits import Edit
from stilltrue.text.masking import mask
from stilltrue.text.plurals import counted

Key = tuple[str, str]


class Open(BaseModel):
    """An entry that awaits a verdict."""

    key: Key
    round: int = 1
    looks: list[LookUp] = []
    remark: str = ""
    is_false: bool = False  # by an earlier round, which asked for look-ups about the rest of it
    part: tuple[tuple[str, int], ...] | None = None


class Withdrawn(BaseModel):
    """An entry that a change took out or rewrote. The model gives the reason why that matters."""

    path: str
    line: int  # before the change
    quote: str
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: the change drops or loosens “{self.quote}”. {self.reason}"


class Sent(BaseModel):
    """What a question covered, and how to ask the next. For a chat it waits in the cache until the answer comes."""

    id: str
    asked_as: str
    tokens: int
    include: list[str]
    base: str | None
    entries: list[Open]
    withdrawn: list[Withdrawn]
    files: dict[str, str]


@dataclass
class Tally:
    """What the answers on the code have come to."""

    last: Sent
    judged: dict[Key, str] = field(default_factory=dict)
    withdrawn: list[Withdrawn] = field(default_factory=list)
    waiting: list[Open] = field(default_factory=list)  # for the next round

    def findings(self, snapshot: Snapshot) -> list[Finding]:
        verdicts = CodeVerdicts(snapshot)
        found = (each for each in verdicts.faults() if verdicts.key(each.entry) in self.judged)
        return list(faults.findings_of(snapshot, found))

    def summary(self) -> str:
        """Completes a sentence that opens with the model's name."""
        counts = Counter(self.judged.values())
        if self.last.base:
            did = f"found that the change goes against {entries_counted(counts[FALSE])}"
            did += f", and drops or loosens {counted(len(self.withdrawn), 'rule')}" * bool(self.withdrawn)
        else:
            did = f"verified {entries_counted(counts[HOLDS])}, found {counts[FALSE]} false"
            did += f" and left {counts[CANNOT_TELL]} as not verifiable"
        return did + f"; it is to be asked again about {len(self.waiting)}" * bool(self.waiting)


def take(
    snapshot: Snapshot, sent: Sent, answer: CodeAnswer, model: str, tally: Tally
) -> tuple[list[Edit], Counter[Drop]]:
    verdicts, dropped = CodeVerdicts(snapshot), Counter[Drop]()
    verifier = CodeVerifier(snapshot, verdicts, sent.files, model)
    given: dict[int, list[Judgement]] = {}
    for item in answer.entries:
        given.setdefault(item.id, []).append(item)
    for number in answer.skipped if sent.base is None else ():
        given.setdefault(number, [Judgement(id=number, verdict="cannot tell", weight=0)])
    dropped[Drop.MALFORMED] = sum(not 1 <= number <= len(sent.entries) for number in given)
    stored: dict[Entry, list[Record]] = {}
    added_to: list[Entry] = []
    for number, asked in enumerate(sent.entries, 1):
        items = given.get(number, [])
        if not (entries := verdicts.entries(*asked.key)):
            dropped[Drop.NOT_LIVE] += len(items)
            continue
        wished = [look for item in items for look in item.look]
        looks = wished[:MOST_AN_ENTRY]
        records, errors = _verified(verifier, entries[0], [item for item in items if item.verdict])
        dropped[Drop.NOT_QUOTED] += len(errors)
        remarks = [f"your last answer was dropped: {error}" for error in errors]
        false = [record for record in records if record["verdict"] == FALSE]
        # One that holds in part is not verified while a doubt about the rest is open.
        kept = false or ([] if errors or looks or asked.is_false else records[:1])
        is_final = asked.round >= ROUNDS and not any(isinstance(each, ChangedError) for each in errors)
        if items and is_final and not (kept or asked.is_false):
            # Or every later review would pay for the same rounds again.
            kept = [verifier.record(entries[0], items[0].model_copy(update={"verdict": None, "on": []}))]
        if false or (kept and sent.base is None):
            stored[entries[0]] = kept
            tally.judged[asked.key] = kept[0]["verdict"]
            # The review of a change does not look for an entry's other faults, so they stay.
            added_to += entries[:1] if sent.base or asked.is_false else []
        is_unsettled = not kept and (errors or not (sent.base or asked.is_false))
        if asked.round < ROUNDS and (looks or is_unsettled):
            remarks += [f"“{each['wrong']}” is noted as false; give only other faults" for each in false]
            if wished[MOST_AN_ENTRY:]:
                cut = f"only the first {MOST_AN_ENTRY} of your {len(wished)} look-ups were taken"
                remarks.append(cut + ", so ask for the rest again" * (asked.round + 1 < ROUNDS))
            update = {"round": asked.round + 1, "looks": [*asked.looks, *looks], "remark": "; ".join(remarks)}
            tally.waiting.append(asked.model_copy(update={**update, "is_false": asked.is_false or bool(false)}))
    for number, reason in {each.id: each.reason for each in answer.rules}.items():
        if 1 <= number <= len(sent.withdrawn):
            tally.withdrawn.append(sent.withdrawn[number - 1].model_copy(update={"reason": mask(reason)}))
    return _store(snapshot, verdicts, stored, added_to), dropped


def _verified(
    verifier: CodeVerifier, entry: Entry, items: list[Judgement]
) -> tuple[list[Record], list[UnverifiedError]]:
    records, errors = [], []
    for item in items:
        try:
            records.append(verifier.record(entry, item))
        except UnverifiedError as error:
            errors.append(error)
    return records, errors


def _store(
    snapshot: Snapshot, verdicts: CodeVerdicts, stored: dict[Entry, list[Record]], added_to: list[Entry]
) -> list[Edit]:
    """The entries of `added_to` keep the faults that they have."""
    if not stored:
        return []

    def ids(records: Iterable[Record]) -> set[int]:
        return set(map(id, records))

    over = ids(record for entry in stored for record in verdicts.records_of(entry) if record["path"] == entry.note.path)
    over -= ids(each for entry in added_to for each in verdicts.standing(entry) if each["verdict"] == FALSE)
    # The record on an entry that has been edited is what makes it due, until it is judged again.
    awaited = ids(
        each for entry in filterfalse(stored.__contains__, snapshot.ledger.live) for each in verdicts.earlier(entry)
    )
    settled = settled_notes(snapshot)
    for path, records in verdicts.orphans.items():
        if path in settled or path not in snapshot.tree.listing.files:
            over |= ids(records) - awaited
    new = [record for records in stored.values() for record in records]
    return record_edits(verdicts.files, new, lambda record: id(record) in over, set(private_notes(snapshot)))
