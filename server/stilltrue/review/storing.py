"""The edits that put a verified answer into `.stilltrue/`, and clear out what has lapsed."""

from collections.abc import Iterable

from stilltrue.rules.snapshot import Snapshot
from stilltrue.rules.verdicts import EntryKey, Opinion, Reviews
from stilltrue.store.records import Record
from stilltrue.text.edits import Edit


def store(snapshot: Snapshot, opinions: list[Opinion], reviewed: Iterable[EntryKey]) -> list[Edit]:
    reviews = Reviews(snapshot)
    # What is in an unsaved or unreadable note may come back as it was.
    settled = {note.path for note in snapshot.notes if not note.problems}.difference(snapshot.tree.unsaved)

    def lapsed(record: object) -> bool:
        key = EntryKey.read(record)
        return (key.path in settled or key.path not in snapshot.tree.listing.files) and not reviews.live_entry(key)

    renewed = {(opinion.pair, opinion.model) for opinion in opinions}

    def outdated(record: Record) -> bool:
        held = reviews.opinion_of(record)
        return (held.pair, held.model) in renewed if held else lapsed(record.get("a")) or lapsed(record.get("b"))

    verdicts, coverage = reviews.opinion_records, reviews.coverage_records
    return [
        *verdicts.edits(add=[opinion.record for opinion in opinions], remove=filter(outdated, verdicts.all)),
        *coverage.edits(
            add=[key._asdict() for key in reviewed if reviews.live_entry(key)], remove=filter(lapsed, coverage.all)
        ),
    ]
