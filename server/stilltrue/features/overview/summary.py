"""The project in one line, with the one thing to do next."""

from collections import Counter
from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.engine.check import Report
from stilltrue.engine.finding import Group
from stilltrue.engine.privacy import shared_view
from stilltrue.engine.registry import group_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import Reviews
from stilltrue.features.overview.states import WRONG, Standing, States
from stilltrue.text.gaps import MOST_LISTED, Cause, Gap, gap_lines
from stilltrue.text.plurals import counted

_TOLD = (Standing.VERIFIED, Standing.FALSE, Standing.CONFLICT, Standing.DUE, Standing.NOT_REVIEWED)


class Step(StrEnum):
    RECORD = auto()
    SETTLE = auto()
    MEND = auto()  # what settling cannot: code, or a note's form
    VERIFY = auto()
    REVIEW = auto()


_IN_A_TERMINAL = {
    Step.RECORD: "record a decision, with `stilltrue decide`",
    Step.SETTLE: "mend the notes, with `stilltrue settle`",
    Step.MEND: "mend what `stilltrue check` warns of",
    Step.VERIFY: "verify the notes against the code, with `stilltrue review --code`",
    Step.REVIEW: "look for reworded conflicts, with `stilltrue review`",
}


class Summary(NamedTuple):
    notes: int
    counts: dict[Standing, int]  # without those that no entry has
    wrong: int  # entries, and warnings about none
    other_warnings: int
    text: str  # such as "12 verified, 2 false"
    step: Step | None
    incomplete: list[str]  # what could not be checked

    @property
    def line(self) -> str:
        return f"{self.text}. Next: {_IN_A_TERMINAL[self.step]}." if self.step else f"{self.text}."


def summarise(states: States) -> Summary:
    report, all_counts = states.report, Counter(map(states.of, states.counted))
    counts = {standing: all_counts[standing] for standing in _TOLD if all_counts[standing]}
    others = len(states.other_warnings)
    wrong = others + sum(all_counts[standing] for standing in WRONG)
    parts = [f"{count:,} {standing}" for standing, count in counts.items()]
    parts += [counted(others, "other warning" if parts else "warning")] * bool(others)
    gaps = gap_lines(lasting_gaps(states.snapshot, report), MOST_LISTED)
    incomplete = list(dict.fromkeys([*gaps, *report.failure_lines])) if report.notes else []
    text = ", ".join(parts)
    if wrong and incomplete:
        text += ", check incomplete"
    elif not wrong:
        verdict = "Check incomplete" if incomplete else "Nothing found wrong" if report.notes else "No notes yet"
        text = f"{verdict}: {text}" if text else verdict
    return Summary(len(report.notes), counts, wrong, others, text, _next_step(states, counts, wrong), incomplete)


def lasting_gaps(snapshot: Snapshot, report: Report) -> list[Gap]:
    """Code that is being typed seldom parses."""
    return [gap for gap in report.gaps if gap.cause is not Cause.NOT_PARSED or gap.path not in snapshot.tree.unsaved]


def _next_step(states: States, counts: dict[Standing, int], wrong: int) -> Step | None:
    if wrong:
        groups = {group_of(finding.rule) for entry in states.counted for finding in states.warnings(entry)}
        return Step.SETTLE if groups & {Group.NOTES, Group.REPO} else Step.MEND
    if not states.counted:
        return Step.RECORD
    if Standing.DUE in counts or Standing.NOT_REVIEWED in counts:
        return Step.VERIFY
    return Step.REVIEW if Reviews(shared_view(states.snapshot)).unreviewed else None
