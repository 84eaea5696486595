"""stilltrue decisions"""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.projects import project_at
from stilltrue.cli.reports.data import place_json
from stilltrue.cli.reports.text import summary_line
from stilltrue.engine.check import check, require_usable
from stilltrue.features.decision.listing import Decision, decisions_in
from stilltrue.features.overview.cards import Card, Cards
from stilltrue.features.overview.states import WRONG, Standing, States
from stilltrue.features.overview.summary import summarise
from stilltrue.text.gaps import gap_json
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable

TITLE_WIDTH = 110
_COLOURS = {**dict.fromkeys(WRONG, "red"), Standing.DUE: "yellow", Standing.VERIFIED: "green"}


@click.command(short_help="List the live decisions, and whether each still holds.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@format_option()
@click.option("--all", "everything", is_flag=True, help="Also list those that are proposed, superseded or rejected.")
def command(path: Path, output_format: str, everything: bool) -> None:
    """List the live decisions of the project that holds PATH, each with whether it still holds."""
    snapshot = project_at(path).snapshot()
    require_usable(snapshot)
    report = check(snapshot)
    states = States(snapshot, report)
    listed = [each for each in decisions_in(states) if everything or each.entry.live]
    if output_format == "json":
        skipped = [each._asdict() for each in report.skipped]
        found = {"notes": report.notes, "skipped": skipped, "decisions": [_as_json(each) for each in listed]}
        echo_json({**found, "incomplete": [gap_json(gap) for gap in report.gaps]})
        return
    cards = Cards(states)
    for note, group in groupby(listed, lambda decision: decision.entry.note.path):
        lines = (line for each in group for line in _lines(each, cards.card(each.entry)))
        click.echo("\n".join([click.style(printable(note), bold=True), *lines, ""]))
    for unread in (note for note in snapshot.notes if note.problems and not note.entries):
        click.echo(printable(f"{unread.path}: {unread.problems[0].message}"))
    if report.notes:
        live = counted(sum(each.entry.live for each in listed), "live decision")
        click.echo(f"{live} in {counted(len(report.notes), 'note')}. The next line counts their other entries too.")
    click.echo(summary_line(summarise(states)))


def _lines(decision: Decision, card: Card) -> Iterator[str]:
    entry = decision.entry
    stamp = f"{entry.id.text if entry.id else ''} {entry.date.date() if entry.date else ''}".strip()
    yield f"{entry.location.line:>5}  {click.style(f'{stamp}  ', fg='cyan') if stamp else ''}{_fitted(card.text)}"
    state = decision.how_checked if entry.live else decision.state
    links = [
        *(f"{kin.relation} {kin.link.label}" for kin in card.history),
        *(f"see {at}" for _, at in card.evidence[:1]),
    ]
    for line in ("; ".join([state, *links]), *card.why[:1]):
        yield click.style(f"         {_fitted(line)}", fg=_COLOURS.get(card.standing, "bright_black"))


def _fitted(text: str) -> str:
    return textwrap.shorten(printable(text), TITLE_WIDTH, placeholder=" …")


def _as_json(decision: Decision) -> dict[str, Any]:
    entry = decision.entry
    return {
        "id": entry.id.text if entry.id else None,
        "title": decision.title,
        "date": f"{entry.date:%Y-%m-%d}" if entry.date else None,
        "state": decision.state.value,
        "standing": decision.standing.value,
        "review": decision.review,
        "checks": list(decision.checks),
        "watched": list(decision.watched),
        **place_json(entry.location),
    }
