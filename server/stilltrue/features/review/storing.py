"""The edits that put a verified answer into `.stilltrue/`, and clear out what has lapsed."""

from collections.abc import Callable, Iterable
from itertools import filterfalse

from stilltrue.engine.privacy import private_notes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Files, Opinion, Reviews
from stilltrue.store.records import Record
from stilltrue.text.edits import Edit


def store(snapshot: Snapshot, opinions: list[Opinion], reviewed: Iterable[EntryKey]) -> list[Edit]:
    reviews = Reviews(snapshot)
    settled = settled_notes(snapshot)

    def lapsed(record: object) -> bool:
        key = EntryKey.read(record)
        return (key.path in settled or key.path not in snapshot.tree.listing.files) and not reviews.live_entry(key)

    renewed = {(opinion.pair, opinion.model) for opinion in opinions}

    def outdated(record: Record) -> bool:
        held = reviews.opinion_of(record)
        return (held.pair, held.model) in renewed if held else lapsed(record.get("a")) or lapsed(record.get("b"))

    private = set(private_notes(snapshot))
    covered: list[Record] = [key._asdict() for key in reviewed if reviews.live_entry(key)]
    both = [
        *record_edits(reviews.opinion_records, [opinion.record for opinion in opinions], outdated, private),
        *record_edits(reviews.coverage_records, covered, lapsed, private),
    ]
    return list({(edit.document.path, edit.span, edit.text): edit for edit in both}.values())


def settled_notes(snapshot: Snapshot) -> set[str]:
    """What is in an unsaved or unreadable note may come back as it was."""
    return {note.path for note in snapshot.notes if not note.problems}.difference(snapshot.tree.unsaved)


def record_edits(files: Files, new: list[Record], is_over: Callable[[Record], bool], private: set[str]) -> list[Edit]:
    """A record in the shared file moves out once its note is private."""

    def is_private(record: Record) -> bool:
        return any(EntryKey.read(part).path in private for part in (record, record.get("a"), record.get("b")))

    over = list(filter(is_over, files.all))
    moved = [record for record in files.shared.all if is_private(record) and not is_over(record)]
    return [
        *files.shared.edits(add=filterfalse(is_private, new), remove=[*over, *moved]),
        *files.private.edits(add=[*filter(is_private, new), *moved], remove=over),
    ]
