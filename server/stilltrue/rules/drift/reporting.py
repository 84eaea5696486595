"""A breach of a decision as a finding: it quotes the decision, links to it, and offers both ways out."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from stilltrue.claims.conventions import Name
from stilltrue.claims.doubts import Doubts
from stilltrue.claims.model import Claim
from stilltrue.engine.finding import Finding, Fix, Related, Severity
from stilltrue.engine.marking import retire, supersede
from stilltrue.engine.pairs import id_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Role
from stilltrue.text.document import Document, Location

MAX_QUOTE_LENGTH = 160
MESSAGE_QUOTE_LENGTH = 80
MAX_OTHER_PLACES = 50


@dataclass(frozen=True, kw_only=True)
class Breach:
    """One cause in one file."""

    claim: Claim
    cause: str  # source text that tells it from other causes in the file
    places: Sequence[Location]
    what: str  # opens the message
    says: str = "says"  # leads from the note's name to its words; empty where `what` quotes the decision itself
    remedy: str  # what to do to the code
    otherwise: str = "supersede the decision"
    severity: Severity = Severity.WARNING
    doubts: Doubts = frozenset()
    evidence: tuple[Related, ...] = ()
    of_file: bool = False
    code_fixes: Callable[[], Iterable[Fix]] = tuple
    note_fixes: Callable[[], Iterable[Fix]] | None = None  # in place of superseding


def report(snapshot: Snapshot, rule: str, breaches: Iterable[Breach]) -> Iterator[Finding]:
    """Where several entries forbid one thing, the log's or else the first is quoted and the others are linked."""
    by_cause: dict[tuple[str, str], list[Breach]] = {}
    for breach in breaches:
        if breach.places:
            by_cause.setdefault((breach.places[0].path, breach.cause), []).append(breach)
    for same in by_cause.values():
        yield _finding(snapshot, rule, same)


def quote(claim: Claim, length: int = MAX_QUOTE_LENGTH) -> str:
    return textwrap.shorten(claim.quote, length, placeholder=" …")


def first_line(snapshot: Snapshot, path: str) -> Location:
    """Where a finding about a whole file stands."""
    document = snapshot.tree.read(path) or Document(path, "")
    return document.at(document.line_span(1))


def _finding(snapshot: Snapshot, rule: str, same: list[Breach]) -> Finding:
    # Checkpoints and handoffs repeat what a log has decided.
    breach = min(
        same,
        key=lambda each: (
            list(Severity).index(each.severity),
            len(each.doubts),
            each.claim.entry.note.role is not Role.LOG,
        ),
    )
    claim = breach.claim
    source = id_of(claim.entry) or claim.location.file_name
    claims = {each.claim.entry: each.claim for each in (*same, breach)}
    citing = f", but {source} {breach.says} “{quote(claim, MESSAGE_QUOTE_LENGTH)}”" if breach.says else ""
    if isinstance(claim, Name):
        citing = f", the name agreed in {source}"
    first, *others = breach.places

    def fixes() -> Iterator[Fix]:
        yield from breach.code_fixes()
        yield from breach.note_fixes() if breach.note_fixes else [_supersede(snapshot, claim, source)]

    return Finding(
        rule=rule,
        message=f"{breach.what}{citing}.",
        advice=f"{breach.remedy}, or {breach.otherwise}.",
        of_file=breach.of_file,
        at=first,
        key=(breach.cause,),
        severity=breach.severity,
        doubts=breach.doubts,
        related=(
            *(
                Related(each.location, f"The decision: {quote(each)}")
                for each in claims.values()
                if each.location != first
            ),
            *breach.evidence,
            *(Related(place, "Also here", again=True) for place in others[:MAX_OTHER_PLACES]),
        ),
        fixes=fixes,
    )


def _supersede(snapshot: Snapshot, claim: Claim, source: str) -> Fix:
    """A check comment has no words to strike, so its whole entry is retired."""
    edits = supersede(claim.entry) if claim.is_exact else retire(snapshot, claim)
    return Fix(f"Supersede {source}" if claim.entry.id else f"Supersede the decision in {source}", edits)
