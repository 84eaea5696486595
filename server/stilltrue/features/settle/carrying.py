"""A verdict lapses when one of its entries is edited. A mark for another finding must not make it vanish unsettled."""

from collections.abc import Callable, Collection

from stilltrue.engine.code_verdicts import FALSE, CodeVerdicts
from stilltrue.engine.quotes import places_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Files, Reviews
from stilltrue.features.settle.changes import Changes, moved
from stilltrue.notes.model import Entry
from stilltrue.store.records import Record
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit


def carried_over(
    before: Snapshot, after: Snapshot, changes: Changes, settled: Collection[list[Location]]
) -> list[Edit]:
    """Points the other verdicts at the entries as they are now, where their quotes still stand."""
    pairs = [{entry_at(before, at) for at in places} for places in settled if len(places) > 1]
    words = [places[0] for places in settled if len(places) == 1]
    return [*_on_pairs(before, after, changes, pairs), *_on_code(before, after, changes, words)]


def entry_at(snapshot: Snapshot, at: Location) -> Entry | None:
    note = snapshot.note(at.path)
    return note.entry_at(at.span.start) if note else None


def _on_pairs(before: Snapshot, after: Snapshot, changes: Changes, settled: list[set[Entry | None]]) -> list[Edit]:
    reviews = Reviews(before)

    def renewed(record: Record) -> Record | None:
        opinion = reviews.opinion_of(record)
        if opinion is None or {opinion.a.entry, opinion.b.entry} in settled:
            return None
        entries = (still_standing(side.at, side.entry, after, changes) for side in (opinion.a, opinion.b))
        a, b = (EntryKey.of(entry) if entry else None for entry in entries)
        if a is None or b is None or {a, b} == opinion.pair:
            return None
        return {**record, "a": {**record["a"], **a._asdict()}, "b": {**record["b"], **b._asdict()}}

    return _replaced(Reviews(after).opinion_records, renewed)


def _on_code(before: Snapshot, after: Snapshot, changes: Changes, settled: list[Location]) -> list[Edit]:
    """Only those that found a fault. An entry that held is due again, as after any edit."""
    was, now = CodeVerdicts(before), CodeVerdicts(after)
    keys: list[tuple[Record, str]] = []
    for fault in (each for each in was.faults() if each.wrong.path in changes and each.wrong not in settled):
        old, entry = fault.entry, still_standing(fault.wrong, fault.entry, after, changes)
        if entry and now.key(entry) != was.key(old):
            false = (each for each in was.records_of(old) if each["verdict"] == FALSE)
            own = (each for each in false if fault.wrong in places_of(str(each.get("wrong")), old.document, old.span))
            keys += [(record, now.key(entry)[1]) for record in own]
    return _replaced(
        now.files, lambda record: next(({**old, "entry": key} for old, key in keys if old == record), None)
    )


def _replaced(files: Files, renewed: Callable[[Record], Record | None]) -> list[Edit]:
    edits = []
    for records in (each for each in files if not each.read_only):
        pairs = [(record, new) for record in records.all if (new := renewed(record))]
        edits += records.edits(add=[new for _, new in pairs], remove=[old for old, _ in pairs])
    return edits


def still_standing(at: Location, was: Entry, after: Snapshot, changes: Changes) -> Entry | None:
    """The entry that holds these words afterwards. None if they are retired or rewritten, or their task is ticked."""
    note, span = after.note(at.path), moved(at, changes)
    entry = note.entry_at(span.start) if note else None
    if entry is None or not entry.live or entry.progress is not was.progress:
        return None
    stands = entry.document.slice(span) == at.text and any(each.prose.within(span) for each in entry.passages)
    return entry if stands else None
