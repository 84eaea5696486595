"""stilltrue decisions"""

import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.projects import project_at
from stilltrue.cli.reports.data import place_json
from stilltrue.engine.check import check, require_usable
from stilltrue.engine.code_verdicts import CodeVerdicts, ReviewState
from stilltrue.features.decision.listing import Decision, State, decisions
from stilltrue.text.gaps import gap_json
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable

TITLE_WIDTH = 110


@click.command(short_help="List the live decisions, and how each is checked.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@format_option()
@click.option("--all", "everything", is_flag=True, help="Also list those that are proposed, superseded or rejected.")
def command(path: Path, output_format: str, everything: bool) -> None:
    """List the live decisions of the project that holds PATH, each with how it is checked."""
    snapshot = project_at(path).snapshot()
    require_usable(snapshot)
    report = check(snapshot)
    listed = [each for each in decisions(snapshot, report) if everything or each.entry.live]
    if output_format == "json":
        skipped = [each._asdict() for each in report.skipped]
        found = {"notes": report.notes, "skipped": skipped, "decisions": [_as_json(each) for each in listed]}
        echo_json({**found, "incomplete": [gap_json(gap) for gap in report.gaps]})
        return
    if not report.notes:
        click.echo("No notes found. `stilltrue decide` records a first decision.")
        return
    for note, group in groupby(listed, lambda decision: decision.entry.note.path):
        click.echo(
            "\n".join([click.style(printable(note), bold=True), *(line for each in group for line in _lines(each)), ""])
        )
    for unread in (note for note in snapshot.notes if note.problems and not note.entries):
        click.echo(printable(f"{unread.path}: {unread.problems[0].message}"))
    live = [each for each in listed if each.entry.live]
    checked = sum(bool(each.checks) for each in live)
    click.echo(
        f"{counted(len(live), 'live decision')} in {counted(len(report.notes), 'note')}: "
        f"{checked} checked, {len(live) - checked} not checked."
    )
    states = Counter(map(CodeVerdicts(snapshot).state, snapshot.ledger.live))
    if states.keys() - {ReviewState.NOT_REVIEWED}:
        counts = ", ".join(f"{states[state]} {state}" for state in ReviewState if states[state])
        click.echo(f"All live entries, by review against the code: {counts}.")


def _lines(decision: Decision) -> Iterator[str]:
    entry = decision.entry
    stamp = f"{entry.id.text if entry.id else ''} {entry.date.date() if entry.date else ''}".strip()
    title = textwrap.shorten(printable(decision.title), TITLE_WIDTH, placeholder=" …")
    state = "" if decision.state is State.LIVE else click.style(f" [{decision.state}]", fg="yellow")
    yield f"{entry.location.line:>5}  {click.style(f'{stamp}  ', fg='cyan') if stamp else ''}{title}{state}"
    if entry.live:
        how = textwrap.shorten(printable(decision.how_checked), TITLE_WIDTH, placeholder=" …")
        yield click.style(f"         {how}", fg=_colour(decision))


def _colour(decision: Decision) -> str:
    if decision.review in (ReviewState.FALSE, ReviewState.DUE):
        return "yellow"
    return "green" if decision.checks or decision.review is ReviewState.VERIFIED else "bright_black"


def _as_json(decision: Decision) -> dict[str, Any]:
    entry = decision.entry
    return {
        "id": entry.id.text if entry.id else None,
        "title": decision.title,
        "date": f"{entry.date:%Y-%m-%d}" if entry.date else None,
        "state": decision.state.value,
        "review": decision.review,
        "checks": list(decision.checks),
        "watched": list(decision.watched),
        **place_json(entry.location),
    }
