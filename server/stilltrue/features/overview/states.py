"""The one state of each entry, from the findings and from review's verdicts."""

from enum import StrEnum, auto
from functools import cached_property

from stilltrue.engine.check import Report
from stilltrue.engine.code_verdicts import CodeVerdicts, ReviewState
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.registry import group_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.copies import is_derived
from stilltrue.notes.model import Entry, Kind, Shape, Status


class Standing(StrEnum):
    """In the order in which they need attention."""

    FALSE = auto()  # of the repository, or broken by its code
    CONFLICT = "in conflict"
    DUE = auto()
    VERIFIED = auto()  # against the code, by a review whose anchors hold
    NOT_REVIEWED = "not yet reviewed"
    UNVERIFIED = "not verifiable"  # review could not tell or may not see it, or its finding was set aside
    PROPOSED = auto()
    PAST = "no longer in force"


WRONG = (Standing.FALSE, Standing.CONFLICT)
_BY_REVIEW = {
    ReviewState.VERIFIED: Standing.VERIFIED,
    ReviewState.DUE: Standing.DUE,
    ReviewState.NOT_REVIEWED: Standing.NOT_REVIEWED,
}


class States:
    """Making one costs nothing, and each answer is worked out once."""

    def __init__(self, snapshot: Snapshot, report: Report) -> None:
        self.snapshot, self.report = snapshot, report
        self.verdicts = CodeVerdicts.of(snapshot)
        self._known: dict[Entry, Standing] = {}

    def of(self, entry: Entry) -> Standing:
        if entry not in self._known:
            self._known[entry] = self._work_out(entry)
        return self._known[entry]

    def warnings(self, entry: Entry) -> list[Finding]:
        """Those that it is part of, code that breaks it included."""
        return self._warned.get(entry, [])

    @cached_property
    def counted(self) -> list[Entry]:
        """The live entries that say something. A copy, or one of a skill or a spec, counts only while it is wrong."""
        live = dict.fromkeys([*self.snapshot.ledger.live, *self._warned])
        unjudged = (Standing.NOT_REVIEWED, Standing.UNVERIFIED)
        said = (entry for entry in live if self.of(entry) not in unjudged or not _is_bare(entry))
        return [entry for entry in said if self.of(entry) in WRONG or not is_derived(self.snapshot, entry)]

    @cached_property
    def other_warnings(self) -> list[Finding]:
        """Those that make no entry false, such as a note that cannot be read."""
        placed = {id(finding) for found in self._warned.values() for finding in found}
        return [each for each in self.report.findings if _is_sure(each) and id(each) not in placed]

    def _work_out(self, entry: Entry) -> Standing:
        if not entry.live:
            return Standing.PROPOSED if entry.status is Status.PROPOSED else Standing.PAST
        if groups := {group_of(finding.rule) for finding in self.warnings(entry)}:
            return Standing.CONFLICT if Group.NOTES in groups else Standing.FALSE
        standing = _BY_REVIEW.get(self.verdicts.state(entry), Standing.UNVERIFIED)
        if standing is Standing.VERIFIED:
            return Standing.UNVERIFIED if entry in self._accepted else standing
        return Standing.UNVERIFIED if entry.note.path in self._private else standing

    @cached_property
    def _warned(self) -> dict[Entry, list[Finding]]:
        return self._by_entry(self.report.findings)

    @cached_property
    def _accepted(self) -> dict[Entry, list[Finding]]:
        return self._by_entry(self.report.baselined)

    @cached_property
    def _private(self) -> set[str]:
        return set(private_notes(self.snapshot))

    def _by_entry(self, findings: list[Finding]) -> dict[Entry, list[Finding]]:
        notes = {note.path: note for note in self.snapshot.notes}
        by_entry: dict[Entry, list[Finding]] = {}
        for finding in (each for each in findings if _is_sure(each) and group_of(each.rule) is not Group.FORM):
            of_code = group_of(finding.rule) is Group.CODE
            places = [finding.at, *(each.at for each in finding.related if of_code or each.other_side or each.again)]
            entries = (notes[at.path].entry_at(at.span.start) for at in places if at.path in notes)
            for entry in dict.fromkeys(each for each in entries if each and each.live):
                by_entry.setdefault(entry, []).append(finding)
        return by_entry


def _is_sure(finding: Finding) -> bool:
    return finding.is_repeat or finding.severity.reaches(Severity.WARNING)


def _is_bare(entry: Entry) -> bool:
    """True for a heading, a code block or a line that only leads to a list."""
    first = entry.passages[0]
    is_a_lead = len(entry.passages) == 1 and first.prose.text.rstrip().endswith(":")
    return entry.kind is Kind.STATEMENT and (first.shape in (Shape.HEADING, Shape.CODE) or is_a_lead)
