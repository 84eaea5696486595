"""Accepts today's findings, so that only new ones are reported."""

from stilltrue.project.checking import check, switched_on, within
from stilltrue.project.project import Project
from stilltrue.rules.identity import record_of
from stilltrue.rules.model import Severity
from stilltrue.rules.suppression import Suppressions
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError


def write_baseline(project: Project, path: str = "", since: str | None = None) -> int:
    """Accept today's findings under a path, and drop the records that no longer match one. Returns how many stand."""
    with locked(project.root):
        snapshot = project.snapshot(since=since)
        report = check(snapshot)
        if report.failures:
            raise StilltrueError(f"The baseline was not written, because {', '.join(report.failures)} failed.")
        accepted = [each for each in report.findings if each.severity is not Severity.HINT and within(each, path)]
        baseline = Suppressions(snapshot).baseline
        records = [record_of(finding) for finding in (*accepted, *report.baselined)]
        ran = switched_on(snapshot)
        known = [record for record in baseline.all if record.get("rule") in ran]
        write(project.root, by_file(baseline.edits(add=records, remove=known)))
    project.refresh()
    return len(records)
