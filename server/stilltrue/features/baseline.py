"""Accepts today's findings, so that only new ones are reported."""

from stilltrue.engine.check import check, switched_on, within
from stilltrue.engine.finding import Severity
from stilltrue.engine.identity import record_of
from stilltrue.engine.project import Project
from stilltrue.engine.suppression import Suppressions, can_be_accepted
from stilltrue.features.drafts.trial import unread_notes
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError


def write_baseline(project: Project, path: str = "", since: str | None = None) -> int:
    """Accept today's findings under a path, and drop the records that no longer match one. Returns how many stand."""
    with locked(project.root):
        snapshot = project.snapshot(since=since)
        if unread := unread_notes(snapshot):
            note = unread[0]
            raise StilltrueError(f"The baseline was not written. Mend {note.path} first. {note.problems[0].message}")
        report = check(snapshot)
        if report.failures:
            raise StilltrueError(f"The baseline was not written, because {', '.join(report.failures)} failed.")
        accepted = [each for each in report.findings if each.severity is not Severity.HINT and within(each, path)]
        suppressions = Suppressions(snapshot)
        baseline = suppressions.baseline
        records = [suppressions.record(each) for each in (*accepted, *report.baselined) if can_be_accepted(each)]
        ran = switched_on(snapshot)
        # A digest that matches nothing here may stand for a finding in a teammate's private note.
        known = [record for record in baseline.all if record.get("rule") in ran and "digest" not in record]
        if report.gaps:
            # Any other record may be about what could not be seen.
            known = [record_of(finding) for finding in report.baselined]
        write(project.root, by_file(baseline.edits(add=records, remove=known)))
    project.refresh()
    return len(records)
