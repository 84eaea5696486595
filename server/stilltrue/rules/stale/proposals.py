"""A decision is still marked as proposed, and the code already cites it."""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.scope import is_test
from stilltrue.engine.finding import Finding, Fix, Related
from stilltrue.engine.marking import cased
from stilltrue.engine.recency import has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.ids import id_key
from stilltrue.notes.model import Entry, Kind, Role, Shape, Status
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit

MIN_CITING_FILES = 3


def proposals_in_force(snapshot: Snapshot, rule: str) -> Iterator[Finding]:
    entries = (entry for note in snapshot.notes if note.role is Role.LOG for entry in note.entries)
    proposed = [
        (entry, entry.document.at(entry.status_at), entry.id.key[0] or "ADR", entry.id.key[1])
        for entry in entries
        if entry.status is Status.PROPOSED and entry.kind is Kind.DECISION and entry.status_at and entry.id
        if entry.shape is Shape.FILE or (entry.id.key[0] and entry.shape is not Shape.ROW)
    ]
    citations = {prefix: _citations(snapshot, prefix) for prefix in {each[2] for each in proposed}}
    for entry, status, prefix, number in proposed:
        citing = list(citations[prefix].get(number, {}).values())
        # The branch that proposes a decision often builds it too.
        if len(citing) >= MIN_CITING_FILES and has_long_stood(snapshot, status):
            yield Finding(
                rule=rule,
                message=f"{citing[0].text} is still “{status.text}”, but {len(citing)} source files cite it.",
                advice="Accept it, or say what is left to decide.",
                at=status,
                key=("proposed", prefix, number),
                related=tuple(Related(each, "This cites it.") for each in citing[:MIN_CITING_FILES]),
                fixes=partial(_accept, entry, status),
            )


def _citations(snapshot: Snapshot, prefix: str) -> dict[str, dict[str, Location]]:
    """By number, and then by file, the first place that cites it."""
    code, cited = snapshot.repo.code, dict[str, dict[str, Location]]()
    pattern = re.compile(rf"\b{re.escape(prefix)}[- ]?(\d+(?:[.-]\d+)*+[A-Z]?)\b")
    for document in filter(
        None, (code.own_document(path) for path in code.corpus.holding([prefix]) if not is_test(path))
    ):
        for found in pattern.finditer(document.text):
            cited.setdefault(id_key(prefix, found[1])[1], {}).setdefault(
                document.path, document.at(Span(*found.span()))
            )
    return cited


def _accept(entry: Entry, status: Location) -> Iterator[Fix]:
    if entry.note.english:
        yield Fix("Mark it as accepted", (Edit(status.document, status.span, cased("accepted", status.text)),))
