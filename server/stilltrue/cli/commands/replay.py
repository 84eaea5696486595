"""stilltrue replay"""

from collections.abc import Iterator
from pathlib import Path

import click

from stilltrue.cli.meter import COLOURS, echo_section, meter_lines, session_options, signal_lines
from stilltrue.cli.output import echo_json, format_option
from stilltrue.engine.project import Project
from stilltrue.features.meter import wording
from stilltrue.features.meter.meters import meter_for
from stilltrue.features.meter.reading import Reading
from stilltrue.features.meter.replay import Step, Trace
from stilltrue.features.meter.signals.model import turns_named
from stilltrue.features.meter.timeline import Point
from stilltrue.features.meter.views import timeline_json, trace_json
from stilltrue.features.meter.zones import judge
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable

CELLS = 10
LISTED_TURNS = 10
INDENT = " " * (CELLS + 16)


@click.command()
@click.argument("term", required=False)
@session_options
@format_option()
def command(
    term: str | None, session: str | None, transcript: Path | None, window: int | None, output_format: str
) -> None:
    """Show the session turn by turn. With TERM, show where that first entered it, and from whom."""
    snapshot = Project.open(Path.cwd()).snapshot()
    term = (term or "").strip()
    meter = meter_for(snapshot, session, transcript, window, in_full=not term)
    if not meter.has_session:
        raise StilltrueError("no session was found for this workspace. Give its file with --transcript.")
    reading = meter.reading()
    if output_format == "json":
        echo_json(trace_json(meter.trace(term), reading) if term else timeline_json(meter, reading))
    elif term:
        _echo_trace(meter.trace(term), reading)
    else:
        click.echo("\n".join(meter_lines(reading, snapshot.now)))
        echo_section(" turn  tokens", _timeline(meter.overview(reading).points, reading))


def _timeline(points: list[Point], reading: Reading) -> Iterator[str]:
    remarks = [(signal.turn, line) for signal in reading.signals for line in signal_lines(signal)]
    remarks += [(turn, click.style("checkpoint", fg="green")) for turn in reading.checkpoints]
    for index, point in enumerate(points):
        share = (point.used or 0) / reading.window.tokens
        bar = click.style(wording.bar(share, CELLS), fg=COLOURS[judge(int(share * 100), 0, 0).zone])
        said = click.style("compacted", fg="magenta") if point.after_compaction else point.prompt
        yield f"{point.turn:>5}  {wording.short(point.used) if point.used else '–':>6} {bar}  {said}"
        until = points[index + 1].turn if index + 1 < len(points) else reading.turns + 1
        yield from (INDENT + line for turn, line in remarks if point.turn <= turn < until)


def _echo_trace(found: Trace, reading: Reading) -> None:
    term = printable(found.term)
    if found.first is None:
        click.echo(f"{term} does not appear in this session ({reading.title}, {counted(reading.turns, 'turn')}).")
        return
    state = [f"{wording.short(found.used)} tokens in use"] if found.used else []
    state += [f"after {counted(found.compactions, 'compaction')}"] if found.compactions else []
    source = "a file" if found.first.by == "file" else "a tool" if found.first.by == "tool" else f"the {found.first.by}"
    when = f"at turn {found.first.turn}" if found.first.turn else "before the first turn"
    click.echo(f"{term} first came in {when}, from {source}" + (f" ({', '.join(state)})." if state else "."))
    click.echo(_step(found.first))
    echo_section("Just before", map(_step, found.before))
    if found.first_acted_on and found.first_acted_on != found.first:
        echo_section("First acted on", [_step(found.first_acted_on)])
    later = ", and later" if found.turns[LISTED_TURNS:] else ""
    click.echo(f"\n{counted(found.mentions, 'mention')}, in {turns_named(found.turns[:LISTED_TURNS])}{later}.")


def _step(step: Step) -> str:
    return printable(f"  turn {step.turn}  {step.by} {step.what}{': ' if step.text else ''}{step.text}")
