"""The project's decisions: how each one stands, and how it is checked."""

from dataclasses import dataclass
from enum import StrEnum, auto

from stilltrue.claims.references import Reference
from stilltrue.claims.statements import is_a_rule
from stilltrue.engine.check import Report
from stilltrue.engine.code_verdicts import CodeVerdicts, ReviewState
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.registry import group_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.quotes import forbids, is_under
from stilltrue.features.navigation import outline
from stilltrue.notes.model import Entry, Kind, Part, Shape, Status


class State(StrEnum):
    LIVE = auto()
    DISPUTED = auto()  # live, and a warning sets it against another entry
    STALE = auto()  # live, and a warning sets it against the repository
    PROPOSED = auto()
    SUPERSEDED = auto()
    REJECTED = auto()
    HISTORICAL = auto()


_BY_REVIEW = {
    ReviewState.VERIFIED: "verified by review",
    ReviewState.FALSE: "false by review",
    ReviewState.DUE: "due for review",
    ReviewState.CANNOT_TELL: "review cannot tell",
}


@dataclass(frozen=True)
class Decision:
    entry: Entry
    state: State
    checks: tuple[str, ...]  # each in a few words; empty if nothing in it can be checked
    watched: tuple[str, ...]  # the kinds of things that it names, which must go on existing
    findings: tuple[Finding, ...]  # the warnings that it is part of, code that breaks it included
    review: ReviewState | None  # against the code; None unless it is live

    @property
    def title(self) -> str:
        return outline.title(self.entry)

    @property
    def how_checked(self) -> str:
        checked = f"checked: {'; '.join(self.checks)}" if self.checks else "not checked"
        if self.review in _BY_REVIEW:
            checked = "; ".join([_BY_REVIEW[self.review], *[checked] * bool(self.checks)])
        return f"{checked} (its {' and '.join(self.watched)} are watched)" if self.watched else checked


def decisions(snapshot: Snapshot, report: Report | None = None) -> list[Decision]:
    """Every decision, in the order of the notes. Without a report, none is disputed or stale.

    A line of a rulebook counts as one if it lays something down, whether or not that can be checked. So does what
    a review took for a rule or a decision.
    """
    involved = _warnings_by_entry(snapshot, report) if report else {}
    found, verdicts = [], CodeVerdicts(snapshot)
    for entry in snapshot.ledger.entries:
        claims = snapshot.ledger.claims_of(entry)
        if (
            entry.kind is Kind.DECISION
            or any(claim.decides for claim in claims)
            or _is_a_rule(entry)
            or _was_sorted_as_one(verdicts, entry)
        ):
            warnings = tuple(involved.get(entry, ()))
            checks = tuple(dict.fromkeys(claim.summary for claim in claims if claim.checked))
            watched = tuple(dict.fromkeys(claim.summary for claim in claims if isinstance(claim, Reference)))
            review = verdicts.state(entry) if entry.live else None
            found.append(Decision(entry, _state(entry, warnings), checks, watched, warnings, review))
    return found


def _was_sorted_as_one(verdicts: CodeVerdicts, entry: Entry) -> bool:
    """By what it was before an edit too, so that it does not drop out of the list while it is due."""
    return entry.live and any(record.get("kind") in ("rule", "decision") for record in verdicts.earlier(entry))


def _is_a_rule(entry: Entry) -> bool:
    passage = entry.passages[0]
    if not (entry.note.rulebook and entry.kind is Kind.STATEMENT and passage.part is Part.BODY):
        return False
    opening = passage.prose.sentences[:1] if passage.shape not in (Shape.HEADING, Shape.CODE) else ()
    return is_a_rule(entry) or is_under(passage, "invariants") or any(forbids(entry, passage, said) for said in opening)


def _state(entry: Entry, warnings: tuple[Finding, ...]) -> State:
    if entry.status is not Status.LIVE:
        return State(entry.status.value)
    groups = {group_of(finding.rule) for finding in warnings}
    return State.DISPUTED if Group.NOTES in groups else State.STALE if Group.REPO in groups else State.LIVE


def _warnings_by_entry(snapshot: Snapshot, report: Report) -> dict[Entry, list[Finding]]:
    notes = {note.path: note for note in snapshot.notes}
    by_entry: dict[Entry, list[Finding]] = {}
    for finding in (each for each in report.findings if each.severity.reaches(Severity.WARNING)):
        of_code = group_of(finding.rule) is Group.CODE
        places = [finding.at, *(each.at for each in finding.related if of_code or each.other_side or each.again)]
        entries = (notes[at.path].entry_at(at.span.start) for at in places if at.path in notes)
        for entry in dict.fromkeys(filter(None, entries)):
            by_entry.setdefault(entry, []).append(finding)
    return by_entry
