"""stilltrue check"""

import datetime as dt
from pathlib import Path

import click

from stilltrue.cli.output import format_option
from stilltrue.engine.finding import Severity
from stilltrue.engine.last_run import LastRun
from stilltrue.engine.project import Project
from stilltrue.text.errors import StilltrueError
from stilltrue.text.printing import one_line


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
    project, now = Project.open(path), dt.datetime.now(dt.UTC)
    part, everything = project.relative(path), everything or fail_on == Severity.HINT
    if fix or write_baseline:
        from stilltrue.cli.checking import mend

        mend(project, part, since, fix=fix, write_baseline=write_baseline)
    tree = project.tree()
    last_run = LastRun(tree, (part, output_format, everything, since), now)
    if (outcome := last_run.outcome()) is None:
        from stilltrue.cli.checking import run_check  # the rules take longer to import than the rest takes to run

        outcome = run_check(tree, part, since, now, output_format, everything=everything)
        if not outcome["failures"]:
            last_run.keep(outcome)
    click.echo(outcome["output"], nl=bool(outcome["output"]))
    if outcome["failures"]:
        raise StilltrueError(f"the report is incomplete. {one_line(outcome['failures'])}")
    if fail_on != "never" and any(Severity(level).reaches(Severity(fail_on)) for level in outcome["levels"]):
        raise click.exceptions.Exit(1)
