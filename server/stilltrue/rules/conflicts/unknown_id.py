"""A link to a decision that is not there, or entries that supersede each other in a loop.

Either way a reader cannot find the decision that governs.

```markdown
## ADR-002: Readings are uploaded hourly
Status: superseded by ADR-009
```

## Evidence

The id follows "supersedes" or "superseded by", or "see" in a note about today. Other entries have the same prefix,
and no Markdown file defines that id. So tickets and standards (OPS-4417, RFC-9457) are never reported. An id below
the lowest that is left is passed over, since old entries are often archived.

## Fixes

- **Change to …** where exactly one entry says that it supersedes this one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.citations import Citation, Ids, Relation
from stilltrue.claims.doubts import Doubt
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry, Kind, Part, Role, Shape, Status
from stilltrue.text.edits import Edit


def check(snapshot: Snapshot) -> Iterator[Finding]:
    if not any(note.problems and note.role is Role.LOG for note in snapshot.notes):
        yield from _missing(snapshot, snapshot.ledger.ids)
    yield from _loops(snapshot.ledger.ids)


def _missing(snapshot: Snapshot, ids: Ids) -> Iterator[Finding]:
    numbers: dict[str, list[int]] = {}
    for own in (entry.id for entry in ids.entries if entry.id and entry.id.key[0]):
        numbers.setdefault(own.key[0], []).append(_number(own.key))
    lowest = {prefix: min(found) for prefix, found in numbers.items()}
    logged = Counter(entry.id.key[0] for entry in ids.entries if entry.id and entry.note.role is Role.LOG)
    groups: dict[tuple[str, tuple[str, str]], list[Citation]] = {}
    for citation in ids.citations:
        entry = citation.entry
        is_read = entry.status is not Status.HISTORICAL and entry.passages[0].part is not Part.EXAMPLE
        if (
            is_read
            and citation.id.key[0] in lowest
            and not ids.targets(citation)
            and not _is_elsewhere(snapshot, citation)
        ):
            groups.setdefault((entry.note.path, citation.id.key), []).append(citation)
    for (_, key), citations in groups.items():
        links = [
            each
            for each in citations
            if each.relation is not Relation.MENTIONS and each.entry.shape is not Shape.PARAGRAPH
        ]
        links = links or [each for each in citations if _points_at_a_decision(each, logged)]
        # Old entries are often archived.
        if not links or _number(key) <= lowest[key[0]]:
            continue
        first, *rest = links
        yield Finding(
            rule=RULE.name,
            doubts=Doubt.MAY_BE_ELSEWHERE.when(_is_defined_outside(snapshot, first)),
            message=f"No entry has the id {first.id.text}.",
            advice="Correct the id, or add the entry.",
            at=first.location,
            key=(first.id.text,),
            related=tuple(Related(each.location, "Here too.", again=True) for each in rest),
            fixes=partial(_corrections, ids, first),
        )


def _points_at_a_decision(citation: Citation, logged: Counter[str]) -> bool:
    """True for "see D-17" in a note about today. A log may cite another project's ids, and a plan ids to come."""
    entry = citation.entry
    is_about_today = entry.note.role is Role.STANDING and entry.kind is not Kind.TASK
    return is_about_today and logged[citation.id.key[0]] > 1 and citation.is_a_pointer


def _is_defined_outside(snapshot: Snapshot, citation: Citation) -> bool:
    """True if a heading has the id, or a line opens with it, in another Markdown file, such as an archive."""
    opens = re.compile(rf"^(?:#.*\b|[\W\d]*){re.escape(citation.id.text)}(?![\w]|\.\d)", re.MULTILINE)
    paths = [
        path for path in snapshot.tree.listing.ordered if path.endswith(".md") and path != citation.entry.note.path
    ]
    documents = filter(None, map(snapshot.tree.read, paths))
    return any(citation.id.text in each.text and opens.search(each.text) for each in documents)


def _number(key: tuple[str, str]) -> int:
    return int(re.split(r"\D", key[1])[0])


def _is_elsewhere(snapshot: Snapshot, citation: Citation) -> bool:
    """True if it leads to a file that is not read as a note, or is a numbered part of an entry that is there."""
    prefix, number = citation.id.key
    whole = citation._replace(id=citation.id._replace(key=(prefix, str(_number(citation.id.key)))))
    names = (skipped.path.rpartition("/")[2] for skipped in snapshot.skipped)
    return (
        bool(snapshot.ledger.ids.targets(whole))
        or (citation.file is not None and citation.file in snapshot.tree.listing)
        or any(re.match(rf"\D*0*{re.escape(number)}\D", name) for name in names)
    )


def _corrections(ids: Ids, citation: Citation) -> Iterator[Fix]:
    successors = {
        other.entry.id.text
        for other in ids.citations
        if other.relation is Relation.REPLACES and other.entry.id and ids.target(other) is citation.entry
    }
    if citation.relation is Relation.REPLACED_BY and len(successors) == 1 and citation.file is None:
        new = successors.pop()
        yield Fix(f"Change to {new}", (Edit(citation.entry.document, citation.id.span, new),))


def _loops(ids: Ids) -> Iterator[Finding]:
    successor: dict[Entry, tuple[Entry, Citation]] = {}
    for citation in ids.citations:
        entry = citation.entry
        if (
            citation.relation is Relation.REPLACED_BY
            and entry.status is Status.SUPERSEDED
            and (target := ids.target(citation))
        ):
            successor.setdefault(entry, (target, citation))
    seen: set[Entry] = set()
    for entry in successor:
        path: list[Entry] = []
        while entry in successor and entry not in seen:
            seen.add(entry)
            path.append(entry)
            entry = successor[entry][0]
        if entry in path:
            loop = path[path.index(entry) :]
            first, *rest = (successor[each][1] for each in loop)
            yield Finding(
                rule=RULE.name,
                message=f"{' and '.join(each.name for each in loop)} supersede each other, so none of them is live.",
                advice="Make one of them live.",
                at=first.location,
                key=tuple(sorted(each.name for each in loop)),
                related=tuple(Related(each.location, "The loop goes on here.") for each in rest),
            )


RULE = Rule(
    name="unknown-id",
    summary="a link to a decision that is not there, or a supersession loop",
    check=check,
)
