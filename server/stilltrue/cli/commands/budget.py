"""stilltrue budget"""

from pathlib import Path

import click

from stilltrue.cli.meter import echo_section, meter_lines, session_options, share_lines, signal_lines
from stilltrue.cli.output import echo_json, format_option
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter import wording
from stilltrue.features.meter.meters import meter_for
from stilltrue.features.meter.timeline import Share
from stilltrue.text.printing import printable
from stilltrue.transcripts.gauge import Gauge
from stilltrue.transcripts.windows import Window, window_for

LISTED_SIGNALS = 5


@click.command()
@session_options
@click.option("--plan", type=click.Path(path_type=Path), metavar="FILE", help="Show what this plan costs instead.")
@format_option()
def command(
    session: str | None, transcript: Path | None, window: int | None, plan: Path | None, output_format: str
) -> None:
    """Show how full the agent's context is, and what to do next. With no session, show what the notes cost."""
    project = Project.open(plan or Path.cwd())
    snapshot = project.snapshot()
    meter = meter_for(snapshot, session, transcript, window)
    if plan:
        # A plan is for a session that has not begun, unless one is named.
        assumed = (
            meter.reading().window if session or transcript else window_for(None, Gauge(), meter.basis.settings.window)
        )
        _echo_plan(snapshot, project.relative(plan) or ".", assumed, output_format)
        return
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


def _echo_plan(snapshot: Snapshot, path: str, window: Window, output_format: str) -> None:
    from stilltrue.features.plan.plans import cost_json, plan_cost

    cost = plan_cost(snapshot, path, window.tokens)
    if output_format == "json":
        echo_json(cost_json(cost) | {"window_is_guess": window.is_guess})
        return
    share = cost.total / cost.window
    figures = f"{wording.bar(share)} {share:.0%} · {wording.short(cost.total)}/{wording.short(cost.window)}"
    figures += " (the window is a guess; set it with --window)" if window.is_guess else ""
    click.echo(f"{click.style(figures, bold=True)}\n{printable(cost.advice_text)}")
    shares = [Share(path, cost.own_tokens), *(Share(str(piece), tokens) for piece, tokens in cost.files.items())]
    echo_section("What the plan costs (estimated tokens)", share_lines(sorted(shares, key=lambda each: -each.tokens)))
    chunks = [
        Share(", ".join(map(str, chunk.pieces)) + "".join(f"; after {n}" for n in chunk.after), chunk.tokens)
        for chunk in cost.chunks
    ]
    if len(chunks) > 1:
        numbered = [Share(f"{number}. {chunk.name}", chunk.tokens) for number, chunk in enumerate(chunks, 1)]
        echo_section("Chunks (`stilltrue plan --split` writes them)", share_lines(numbered))
