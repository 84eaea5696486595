"""stilltrue budget"""

from pathlib import Path

import click

from stilltrue.cli.meter import echo_section, meter_lines, session_options, share_lines, signal_lines
from stilltrue.cli.output import echo_json, format_option, printable
from stilltrue.project.metering import meter_for
from stilltrue.project.project import Project

LISTED_SIGNALS = 5


@click.command()
@session_options
@format_option()
def command(session: str | None, transcript: Path | None, window: int | None, output_format: str) -> None:
    """Show how full the agent's context is, and what to do next. With no session, show what the notes cost."""
    snapshot = Project.open(Path.cwd()).snapshot()
    meter = meter_for(snapshot, session, transcript, window)
    reading = meter.reading()
    if output_format == "json":
        echo_json(reading.to_json())
        return
    click.echo("\n".join(meter_lines(reading, snapshot.now)))
    heading = "What fills the window" if reading.source else "What the notes cost"
    echo_section(f"{heading} (estimated tokens)", share_lines(meter.overview(reading).shares))
    echo_section("Time for a checkpoint", (f"  {printable(each.message)}" for each in reading.checkpoint_prompts))
    echo_section(
        "Signals" if len(reading.signals) <= LISTED_SIGNALS else "Latest signals (`stilltrue replay` lists all)",
        (
            f"{'' if index else f'turn {signal.turn}':>9}  {line}"
            for signal in reading.signals[-LISTED_SIGNALS:]
            for index, line in enumerate(signal_lines(signal))
        ),
    )
