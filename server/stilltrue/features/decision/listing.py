"""The project's decisions: how each one stands, and how it is checked."""

from dataclasses import dataclass
from enum import StrEnum, auto

from stilltrue.claims.answers import Answer
from stilltrue.claims.references import Reference
from stilltrue.claims.statements import is_a_rule
from stilltrue.engine.check import Report
from stilltrue.engine.code_verdicts import CodeVerdicts, ReviewState
from stilltrue.engine.finding import Finding, Group
from stilltrue.engine.registry import group_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.quotes import forbids, is_under
from stilltrue.features.navigation import outline
from stilltrue.features.overview.states import Standing, States
from stilltrue.notes.model import Entry, Kind, Part, Shape, Status


class State(StrEnum):
    """For programs. People are shown a `Standing`."""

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
    standing: Standing
    how_checked: str
    checks: tuple[str, ...]  # each in a few words; empty if nothing in it can be checked
    watched: tuple[str, ...]  # the kinds of things that it names, which must go on existing
    findings: tuple[Finding, ...]  # the warnings that it is part of, code that breaks it included
    review: ReviewState | None  # against the code; None unless it is live

    @property
    def title(self) -> str:
        return outline.title(self.entry)


def decisions(snapshot: Snapshot, report: Report | None = None) -> list[Decision]:
    """Every decision, in the order of the notes. Without a report, none is disputed or stale."""
    return decisions_in(States(snapshot, report or Report([], [])))


def decisions_in(states: States) -> list[Decision]:
    snapshot, verdicts, found = states.snapshot, states.verdicts, []
    for entry in (each for each in snapshot.ledger.entries if is_a_decision(snapshot, verdicts, each)):
        claims, warnings = snapshot.ledger.claims_of(entry), tuple(states.warnings(entry))
        watched = tuple(dict.fromkeys(claim.summary for claim in claims if isinstance(claim, Reference)))
        review = verdicts.state(entry) if entry.live else None
        checks = tuple(dict.fromkeys(claim.summary for claim in claims if claim.checked))
        standing, by_rules = states.of(entry), enforced(snapshot, entry)
        how = f"{standing}; checked by rules: {by_rules}" if by_rules else standing
        found.append(Decision(entry, _state(entry, warnings), standing, how, checks, watched, warnings, review))
    return found


def is_a_decision(snapshot: Snapshot, verdicts: CodeVerdicts, entry: Entry) -> bool:
    """A line of a rulebook counts as one if it lays something down, whether or not that can be checked.

    So does what a review took for a rule or a decision.
    """
    return (
        entry.kind is Kind.DECISION
        or any(claim.decides for claim in snapshot.ledger.claims_of(entry))
        or _is_a_rule(entry)
        or _was_sorted_as_one(verdicts, entry)
    )


def enforced(snapshot: Snapshot, entry: Entry) -> str:
    """What rules hold the project to, for people. That its words are compared with other notes is true of any entry."""
    claims = (each for each in snapshot.ledger.claims_of(entry) if each.checked and not isinstance(each, Answer))
    return ", ".join(dict.fromkeys(claim.summary for claim in claims))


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
