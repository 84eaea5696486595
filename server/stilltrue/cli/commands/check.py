"""stilltrue check"""

import json
from dataclasses import replace
from pathlib import Path

import click

from stilltrue.cli.output import as_json_text, format_option
from stilltrue.cli.progress import progress_if_slow
from stilltrue.cli.projects import project_at
from stilltrue.cli.reports import data, text
from stilltrue.engine import check
from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.overview.states import States
from stilltrue.features.overview.summary import summarise
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import in_order
from stilltrue.text.plurals import counted
from stilltrue.text.printing import one_line, printable


@click.command(short_help="Report what is no longer true, with the evidence.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@format_option("sarif", "github")
@click.option(
    "--all", "everything", is_flag=True, help="Also list hints, unread files, and what is older than --since."
)
@click.option("--since", metavar="REF", help="Report only what the change since this commit brought.")
@click.option(
    "--fail-on",
    type=click.Choice([*(level.value for level in Severity), "never"]),
    default="warning",
    show_default=True,
    help="The lowest level that makes the exit code 1.",
)
@click.option("--fix", is_flag=True, help="Make the unambiguous edits, to notes only.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings, so that only new ones are reported.")
def command(
    path: Path, output_format: str, everything: bool, since: str | None, fail_on: str, fix: bool, write_baseline: bool
) -> None:
    """Check notes against notes, notes against the repository, and code against notes.

    The whole project is read, and the findings in PATH are reported. The exit code is 0 when it is clean,
    1 with warnings or errors, and 2 when the check could not run, or git or a rule failed.
    """
    project = project_at(path)
    part, everything = project.relative(path), everything or fail_on == Severity.HINT
    if fix or write_baseline:
        _mend(project, part, since, fix=fix, write_baseline=write_baseline)
    snapshot = project.snapshot(since=since)
    check.require_usable(snapshot)
    check.require_records(snapshot)
    with progress_if_slow("Checking") as show:
        report = check.check(snapshot, on_step=show)
    states = States(snapshot, replace(report))  # with every finding, since the summary is of the whole project
    report.findings = [finding for finding in report.findings if check.within(finding, part)]
    shown = [finding for finding in report.findings if everything or finding.severity is not Severity.HINT]
    shown, older = _since(snapshot, report, shown, part, everything=everything) if since else (shown, 0)
    below_top = (snapshot.tree.git and snapshot.tree.git.prefix) or ""
    if output_format == "json":
        output = as_json_text(data.as_json(report, shown) | {"preexisting": older})
    elif output_format == "sarif":
        output = json.dumps(data.as_sarif(report, shown, below_top), indent=2)
    elif output_format == "github":
        output = data.as_github(report, shown, below_top)
    else:
        output = text.render(report, shown, summarise(states), everything=everything, older=older)
    click.echo(output, nl=bool(output))
    if report.failures:
        raise StilltrueError(f"the report is incomplete. {one_line(' '.join(report.failure_lines))}")
    if fail_on != "never" and any(finding.severity.reaches(Severity(fail_on)) for finding in shown):
        raise click.exceptions.Exit(1)


def _mend(project: Project, part: str, since: str | None, *, fix: bool, write_baseline: bool) -> None:
    from stilltrue.features import baseline  # a plain check does not wait for these imports
    from stilltrue.features.settle.settlement import fix_safely

    check.require_usable(project.snapshot(since=since))
    for item, applied in fix_safely(project, part) if fix else ():
        click.echo(printable(f"Fixed {item.finding.at}: {applied.title}"), err=True)
    if write_baseline:
        click.echo(f"The baseline holds {counted(baseline.write_baseline(project, part, since), 'finding')}.", err=True)


def _since(
    snapshot: Snapshot, report: check.Report, found: list[Finding], part: str, *, everything: bool
) -> tuple[list[Finding], int]:
    """What to show of a change, and how many findings are older than it."""
    from stilltrue.engine.rule_changes import rule_changes
    from stilltrue.engine.since import brought

    new = found if everything else brought(snapshot, found)
    changes = [each for each in rule_changes(snapshot, report.findings) if check.within(each, part)]
    report.gaps = in_order(snapshot.gaps)
    return new + changes, len(found) - len(new)
