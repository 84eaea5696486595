"""What `budget` and `replay` share."""

import datetime as dt
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from stilltrue.cli.output import F
from stilltrue.features.meter import wording
from stilltrue.features.meter.reading import Reading
from stilltrue.features.meter.signals.model import Signal
from stilltrue.features.meter.timeline import Share
from stilltrue.features.meter.zones import Zone
from stilltrue.text.printing import printable

COLOURS = {Zone.GREEN: "green", Zone.AMBER: "yellow", Zone.RED: "red"}
_LISTED_SHARES = 10


def session_options(command: F) -> F:
    for option in (
        click.option("--window", type=click.IntRange(min=1), metavar="N", help="The context window, in tokens."),
        click.option(
            "--transcript",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="An agent's transcript, or a pasted or exported chat.",
        ),
        click.option("--session", metavar="ID", help="A session of this workspace, by the start of its id."),
    ):
        command = option(command)
    return command


def meter_lines(reading: Reading, now: dt.datetime) -> Iterator[str]:
    yield click.style(wording.label(reading, now), fg=COLOURS.get(reading.zone), bold=True)
    yield from map(printable, wording.details(reading, now))


def signal_lines(signal: Signal) -> Iterator[str]:
    yield f"{click.style(signal.kind, fg='yellow')}: {printable(signal.message)}"
    yield from (click.style(f"  {printable(each)}", dim=True) for each in signal.evidence)


def share_lines(shares: list[Share]) -> Iterator[str]:
    yield from (f"{share.tokens:>9,}  {printable(share.name)}" for share in shares[:_LISTED_SHARES])
    if rest := shares[_LISTED_SHARES:]:
        yield f"{sum(share.tokens for share in rest):>9,}  {len(rest)} more"


def echo_section(title: str, lines: Iterable[str]) -> None:
    """Nothing, if there are no lines."""
    if body := "\n".join(lines):
        click.echo(f"\n{click.style(title, bold=True)}\n{body}")
