"""The project's decisions: how each one stands, and how it is checked."""

from dataclasses import dataclass
from enum import StrEnum, auto

from stilltrue.claims.references import Reference
from stilltrue.claims.statements import is_a_rule
from stilltrue.engine.check import Report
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


@dataclass(frozen=True)
class Decision:
    entry: Entry
    state: State
    checks: tuple[str, ...]  # each in a few words; empty if nothing in it can be checked
    watched: tuple[str, ...]  # the kinds of things that it names, which must go on existing
    findings: tuple[Finding, ...]  # the warnings that it is part of, code that breaks it included

    @property
    def title(self) -> str:
        return outline.title(self.entry)

    @property
    def how_checked(self) -> str:
        checked = f"checked: {'; '.join(self.checks)}" if self.checks else "not checked"
        return f"{checked} (its {' and '.join(self.watched)} are watched)" if self.watched else checked


def decisions(snapshot: Snapshot, report: Report | None = None) -> list[Decision]:
    """Every decision, in the order of the notes. Without a report, none is disputed or stale.

    A line of a rulebook counts as one if it lays something down, whether or not that can be checked.
    """
    involved = _warnings_by_entry(snapshot, report) if report else {}
    found = []
    for entry in snapshot.ledger.entries:
        claims = snapshot.ledger.claims_of(entry)
        if entry.kind is Kind.DECISION or any(claim.decides for claim in claims) or _is_a_rule(entry):
            warnings = tuple(involved.get(entry, ()))
            checks = tuple(dict.fromkeys(claim.summary for claim in claims if claim.checked))
            watched = tuple(dict.fromkeys(claim.summary for claim in claims if isinstance(claim, Reference)))
            found.append(Decision(entry, _state(entry, warnings), checks, watched, warnings))
    return found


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
