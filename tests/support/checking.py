"""Runs the engine in this process on a tiny repository."""

from stilltrue.engine.check import check
from stilltrue.engine.finding import Severity
from stilltrue.engine.project import Project
from tests.support.repos import build


def snapshot_of(root, case=""):
    build(root, case)
    return Project(root).snapshot()


def warnings_in(snapshot):
    return [finding for finding in check(snapshot).findings if finding.severity.reaches(Severity.WARNING)]


def assert_marks(root, case):
    """Fail on a marked warning that is missing, and on one that is not marked. Returns the warnings."""
    marks = build(root, case)
    found = warnings_in(Project(root).snapshot())
    missed = [mark for mark in marks if mark.mode != "?" and not any(_touches(each, mark) for each in found)]
    false = [f"{each.at} {each.rule}: {each.message}" for each in found if not any(_touches(each, m) for m in marks)]
    assert (missed, false) == ([], []), (missed, false)
    return found


def _touches(finding, mark):
    return finding.rule in mark.rules and any(
        at.path == mark.path and (mark.mode == "*" or at.line <= mark.line <= at.end.line)
        for at in (finding.at, *(related.at for related in finding.related))
    )
