"""stilltrue check"""

import json
from pathlib import Path

import click

from stilltrue.cli.output import echo_json, format_option, printable
from stilltrue.cli.reports import data, text
from stilltrue.project import checking
from stilltrue.project.project import Project
from stilltrue.rules.model import Severity
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted


@click.command(short_help="Report what is no longer true, with the evidence.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@format_option("sarif", "github")
@click.option("--all", "everything", is_flag=True, help="Also list hints, and the files that were left unread.")
@click.option("--since", metavar="REF", help="Take everything since this commit as the change.")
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
    1 with warnings or errors, and 2 when the check could not run.
    """
    project = Project.open(path)
    part = project.relative(path)
    snapshot = project.snapshot(since=since)
    checking.require_usable(snapshot)
    if fix:
        for finding, applied in checking.fix_safely(project, part, since):
            click.echo(printable(f"Fixed {finding.at}: {applied.title}"), err=True)
    if write_baseline:
        click.echo(f"The baseline holds {counted(checking.write_baseline(project, part, since), 'finding')}.", err=True)
    report = checking.check(project.snapshot(since=since) if fix or write_baseline else snapshot)
    report.findings = [finding for finding in report.findings if checking.within(finding, part)]
    everything = everything or fail_on == Severity.HINT
    shown = [finding for finding in report.findings if everything or finding.severity is not Severity.HINT]
    if output_format == "json":
        echo_json(data.as_json(report, shown))
    elif output_format == "sarif":
        click.echo(json.dumps(data.as_sarif(report, shown), indent=2))
    elif output_format == "github":
        click.echo(data.as_github(shown), nl=bool(shown))
    else:
        click.echo(text.render(report, shown, everything=everything))
    if report.failures:
        failed = "; ".join(f"{rule} ({error})" for rule, error in report.failures.items())
        raise StilltrueError(f"the report is incomplete, because a rule failed: {failed}")
    if fail_on != "never" and any(finding.severity.reaches(Severity(fail_on)) for finding in shown):
        raise click.exceptions.Exit(1)
