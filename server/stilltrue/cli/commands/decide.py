"""stilltrue decide"""

from typing import Any

import click

from stilltrue.cli.drafts import can_ask, open_project, show
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.reports.data import finding_json, place_json
from stilltrue.features.decision.recorder import decide, headline
from stilltrue.features.decision.series import WhichSeriesError
from stilltrue.notes.model import Entry


@click.command()
@click.argument("text")
@click.option("--because", default="", metavar="WHY", help="The reason.")
@click.option("--supersedes", default="", metavar="ID|PATH:LINE", help="The entry that this replaces.")
@click.option("--amends", default="", metavar="ID|PATH:LINE", help="The entry that this changes in part.")
@click.option("--log", default="", metavar="PATH", help="The log or ADR folder to add to, from the project's root.")
@click.option("--series", default="", metavar="PREFIX", help="The series to continue, in a log that keeps several.")
@format_option()
def command(text: str, because: str, output_format: str, **where: str) -> None:
    """Record a decision, in the shape of the project's own log."""
    project = open_project()
    try:
        recorded = decide(project, text, because, **where)
    except WhichSeriesError as error:
        if not can_ask(output_format):
            raise
        where["series"] = click.prompt(error.question, type=click.Choice(list(error.last), case_sensitive=False))
        recorded = decide(project, text, because, **where)
    if output_format == "json":
        replaced = _as_json(recorded.replaced) if recorded.replaced else None
        echo_json(
            {
                **_as_json(recorded.entry),
                "checks": recorded.checks,
                "supersedes": replaced if where["supersedes"] else None,
                "amends": replaced if where["amends"] else None,
                "related": [_as_json(entry) for entry in recorded.related],
                "rivals": [_as_json(rival.theirs) for rival in recorded.rivals],
                "findings": [finding_json(finding) for finding in recorded.warnings],
            }
        )
        return
    show(recorded.summary)
    for finding in recorded.warnings:
        show(f"{finding.at}: {finding.rule}: {finding.in_full}")
    if recorded.related and not recorded.replaced:
        show("\nRelated entries. If this one replaces any of them, mark it as superseded:")
        show("\n".join(f"  {entry.name}  {headline(entry)}" for entry in recorded.related))


def _as_json(entry: Entry) -> dict[str, Any]:
    return {"id": entry.id.text if entry.id else None, "title": headline(entry), **place_json(entry.location)}
