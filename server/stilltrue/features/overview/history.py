"""What each decision replaced, and what replaced it."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.citations import Relation
from stilltrue.engine.marking import cites, reference
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Status


class Relative(NamedTuple):
    relation: str  # such as "replaced by"
    entry: Entry


def histories(snapshot: Snapshot) -> dict[Entry, list[Relative]]:
    """Both ways, whichever of the two entries says so."""
    found: dict[Entry, list[Relative]] = {}
    for old, new, in_part in dict.fromkeys([*_by_id(snapshot), *_by_mark(snapshot)]):
        found.setdefault(new, []).append(Relative("amends" if in_part else "replaces", old))
        found.setdefault(old, []).append(Relative("amended by" if in_part else "replaced by", new))
    return found


def _by_id(snapshot: Snapshot) -> Iterator[tuple[Entry, Entry, bool]]:
    ids = snapshot.ledger.ids
    for citation in (each for each in ids.citations if each.relation is not Relation.MENTIONS):
        if (other := ids.target(citation)) and other is not citation.entry:
            old, new = (citation.entry, other) if citation.relation is Relation.REPLACED_BY else (other, citation.entry)
            yield old, new, citation.relation is Relation.AMENDS


def _by_mark(snapshot: Snapshot) -> Iterator[tuple[Entry, Entry, bool]]:
    """In a log without ids, a mark names the newer entry by its date or its first words."""
    for old in (each for each in snapshot.ledger.entries if each.status is Status.SUPERSEDED and not each.id):
        mark = old.document.slice(old.span).partition("uperseded by ")[2]
        others = (each for each in old.note.entries if each is not old and not each.id) if mark else ()
        named = [each for each in others if cites(old, each) and mark.startswith(reference(each, old))]
        if len(named) == 1:
            yield old, named[0], False
