"""Runs the rules, and applies what the project has said about their findings."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from stilltrue.engine import reviewed, verdicts
from stilltrue.engine.agent_memory import is_outside
from stilltrue.engine.confidence import weighed
from stilltrue.engine.finding import Finding, Fix, Group, Rule, Severity
from stilltrue.engine.identity import fingerprint
from stilltrue.engine.registry import group_of, rule_named, rule_names
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.suppression import Suppressions
from stilltrue.notes.discovery import Skipped
from stilltrue.notes.model import Note, Shape
from stilltrue.text.errors import StilltrueError, reraise_if_debugging
from stilltrue.text.gaps import Gap, collecting, git_failure, in_order
from stilltrue.text.stopping import stop_if_asked

__all__ = [
    "Report",
    "check",
    "fingerprint",
    "require_records",
    "require_usable",
    "switched_on",
    "within",
]

GIT = "git"  # among the failures
OnStep = Callable[[str, float], None]  # takes the rule that is about to run, and the share that have run


@dataclass
class Report:
    notes: list[str]
    skipped: list[Skipped]
    findings: list[Finding] = field(default_factory=list)  # hints too
    baselined: list[Finding] = field(default_factory=list)
    ignored: int = 0  # by a comment, or dismissed
    failures: dict[str, str] = field(default_factory=dict)  # the rules that crashed, or "git", and how
    gaps: list[Gap] = field(default_factory=list)  # with any, the check is incomplete

    @property
    def failure_lines(self) -> list[str]:
        return [how if name == GIT else f"The rule {name} failed ({how})." for name, how in self.failures.items()]


def check(snapshot: Snapshot, rules: Collection[str] | None = None, *, on_step: OnStep | None = None) -> Report:
    try:
        with collecting() as gaps:
            report = _check(snapshot, rules, on_step)
    finally:
        snapshot.repo.rest()
    snapshot.tree.memo.record(*gaps)
    report.gaps = in_order(snapshot.gaps)
    if failure := git_failure(report.gaps):
        report.failures[GIT] = failure
    else:
        snapshot.tree.facts.save()
    return report


def _is_often_dated(note: Note) -> bool:
    """There may be hundreds of ADRs, and few of their lines are ever in question."""
    return not is_outside(note.path) and not (note.entries and note.entries[0].shape is Shape.FILE)


def _check(snapshot: Snapshot, rules: Collection[str] | None, on_step: OnStep | None) -> Report:
    names = [name for name in switched_on(snapshot) if rules is None or name in rules]
    if Group.REPO in map(group_of, names):
        snapshot.repo.history.ask_ahead_about(lambda: [note.path for note in snapshot.notes if _is_often_dated(note)])
    report = Report([note.path for note in snapshot.notes], snapshot.skipped)
    suppressions = Suppressions(snapshot)
    levels = snapshot.settings.rules
    by_rule = _run(snapshot, [rule_named(name) for name in names], report, on_step)
    # A pair that a rule already warns of is not reported again from a review.
    known = [finding for name in verdicts.RULES for finding in by_rule.get(name, ())]
    for name in names:
        level = levels.get(name)
        if name in reviewed.OF_CODE:
            by_rule[name] = reviewed.not_yet_warned(by_rule[name], by_rule)
        for found in by_rule[name] + _guarded(name, partial(reviewed.findings, snapshot, name, known), report):
            finding = suppressions.what_remains(found)
            if finding is None:
                report.ignored += 1
                continue
            finding = _finished(finding, Severity(level) if level else None, suppressions)
            (report.baselined if suppressions.in_baseline(finding) else report.findings).append(finding)
    report.findings.sort(key=lambda finding: (finding.at.path, finding.at.span, finding.rule))
    return report


def require_usable(snapshot: Snapshot) -> None:
    """An editor goes on with the default settings. A command stops, because its answer would mislead."""
    if complaint := snapshot.settings_complaint:
        raise StilltrueError(f"{complaint.at} {complaint.message}")
    snapshot.repo.require_since()


def require_records(snapshot: Snapshot) -> None:
    """Without them, findings that were set aside would come back with no word of why."""
    suppressions = Suppressions(snapshot)
    if reason := suppressions.baseline.unreadable or suppressions.dismissed.unreadable:
        raise StilltrueError(reason)


def within(finding: Finding, path: str) -> bool:
    """True if the finding, or the other side of its pair, is in a file or folder. The root is ""."""
    sides = [finding.at.path, *(related.at.path for related in finding.related if related.other_side)]
    return not path or any(side == path or side.startswith(f"{path}/") for side in sides)


def switched_on(snapshot: Snapshot) -> list[str]:
    return [name for name in rule_names() if snapshot.settings.rules.get(name) != "off"]


def _run(snapshot: Snapshot, rules: list[Rule], report: Report, on_step: OnStep | None) -> dict[str, list[Finding]]:
    """The rules that wait for git go last, so that it works while the others do."""
    for rule in rules:
        _guarded(rule.name, partial(_ask_ahead, rule, snapshot), report)
    found: dict[str, list[Finding]] = {}
    for rule in sorted(rules, key=lambda rule: rule.ask_ahead is not None):
        if on_step:
            on_step(rule.name, len(found) / len(rules))
        found[rule.name] = _guarded(rule.name, partial(rule.check, snapshot), report)
    return found


def _ask_ahead(rule: Rule, snapshot: Snapshot) -> Iterable[Finding]:
    if rule.ask_ahead:
        rule.ask_ahead(snapshot)
    return ()


def _guarded(name: str, find: Callable[[], Iterable[Finding]], report: Report) -> list[Finding]:
    stop_if_asked()
    try:
        return list(filter(None, map(weighed, find())))
    except StilltrueError:
        raise
    except Exception as error:
        reraise_if_debugging()
        report.failures[name] = f"{type(error).__name__}: {error}"
        return []


def _finished(finding: Finding, level: Severity | None, suppressions: Suppressions) -> Finding:
    """With the project's level for its rule, and the way to set it aside. What is below its rule's level stays so."""
    is_usual = finding.severity is rule_named(finding.rule).severity
    if level and (is_usual or finding.severity.reaches(level)):
        finding = replace(finding, severity=level)
    if rule_named(finding.rule).severity is Severity.ERROR:
        return replace(finding, fixes=lambda: _inside(finding, finding.fixes()))
    return replace(finding, fixes=lambda: _inside(finding, chain(finding.fixes(), suppressions.fixes(finding))))


def _inside(finding: Finding, fixes: Iterable[Fix]) -> Iterable[Fix]:
    """Those that neither change an agent's own memory nor cite it: its path holds the user's name."""
    paths = [at.path for at in (finding.at, *(each.at for each in finding.related)) if is_outside(at.path)]
    return (
        fix
        for fix in fixes
        if not any(is_outside(edit.document.path) or any(path in edit.text for path in paths) for edit in fix.edits)
    )
