"""The part of `stilltrue check` that needs the rules."""

import datetime as dt
import json
from typing import TypedDict

import click

from stilltrue.cli.output import as_json_text
from stilltrue.cli.progress import progress_if_slow
from stilltrue.cli.reports import data, text
from stilltrue.engine import check
from stilltrue.engine.finding import Severity
from stilltrue.engine.project import Project
from stilltrue.engine.rule_changes import rule_changes
from stilltrue.engine.since import brought
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features import baseline
from stilltrue.features.settle.settlement import fix_safely
from stilltrue.repo.tree import Tree
from stilltrue.text.gaps import in_order
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable


class Outcome(TypedDict):
    output: str
    levels: list[str]  # of the findings in the output
    failures: str


def mend(project: Project, part: str, since: str | None, *, fix: bool, write_baseline: bool) -> None:
    check.require_usable(project.snapshot(since=since))
    for item, applied in fix_safely(project, part) if fix else ():
        click.echo(printable(f"Fixed {item.finding.at}: {applied.title}"), err=True)
    if write_baseline:
        click.echo(f"The baseline holds {counted(baseline.write_baseline(project, part, since), 'finding')}.", err=True)


def run_check(
    tree: Tree, part: str, since: str | None, now: dt.datetime, output_format: str, *, everything: bool
) -> Outcome:
    snapshot = Snapshot(tree, since=since, now=now)
    check.require_usable(snapshot)
    check.require_records(snapshot)
    with progress_if_slow("Checking") as show:
        report = check.check(snapshot, on_step=show)
    report.findings = [finding for finding in report.findings if check.within(finding, part)]
    shown = [finding for finding in report.findings if everything or finding.severity is not Severity.HINT]
    older = 0
    if since and not everything:
        new = brought(snapshot, shown)
        shown, older = new, len(shown) - len(new)
    if since:
        shown += [each for each in rule_changes(snapshot, report.findings) if check.within(each, part)]
        report.gaps = in_order(snapshot.gaps)
    if output_format == "json":
        output = as_json_text(data.as_json(report, shown) | {"preexisting": older})
    elif output_format == "sarif":
        output = json.dumps(data.as_sarif(report, shown, _below_top(tree)), indent=2)
    elif output_format == "github":
        output = data.as_github(report, shown, _below_top(tree))
    else:
        output = text.render(report, shown, everything=everything, older=older)
    return Outcome(
        output=output,
        levels=sorted({finding.severity.value for finding in shown}),
        failures=" ".join(report.failure_lines),
    )


def _below_top(tree: Tree) -> str:
    """What goes before a path of the project to make it one of the repository."""
    return ((tree.git and tree.git.text("rev-parse", "--show-prefix")) or "").removesuffix("\n")
