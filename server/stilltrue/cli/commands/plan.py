"""stilltrue plan"""

import click

from stilltrue.cli.drafts import confirmed, open_project, remark, show, yes_option
from stilltrue.cli.output import echo_json, format_option
from stilltrue.features.drafts.trial import save
from stilltrue.features.plan.plans import draft_chunks, draft_plan, plan_caveats, plan_cost
from stilltrue.text.edits import by_file


@click.command(short_help="Start a plan, or split one.")
@click.argument("goal", default="")
@click.option("--touch", multiple=True, metavar="PATH", help="A file to touch, or lines of one: src/a.py:10-80.")
@click.option("--split", is_flag=True, help="Cut the plan into chunks that each fit in half the window.")
@click.option("--file", "path", default="", metavar="FILE", help="The plan's file, from the project's root.")
@click.option("--window", type=click.IntRange(1), metavar="N", help="The agent's context window, in tokens.")
@yes_option
@format_option()
def command(
    goal: str, touch: tuple[str, ...], split: bool, path: str, window: int | None, yes: bool, output_format: str
) -> None:
    """Start a plan for GOAL, with the decisions already made filled in; or split one."""
    if split == bool(goal):
        raise click.UsageError("Give either a goal or --split.")
    project = open_project()
    snapshot = project.snapshot()
    edits = (
        draft_chunks(snapshot, plan_cost(snapshot, path, window))
        if split
        else [draft_plan(snapshot, goal, touch, path)]
    )
    files = {change.before.path: change.after.text for change in by_file(edits)}
    caveats = [] if split else plan_caveats(snapshot, edits[0].document.path)
    if output_format == "text":
        show("\n".join(files.values()))
        remark(*caveats)
    if written := yes or confirmed(", ".join(files), output_format):
        save(project, edits)
    if output_format == "json":
        listed = [{"path": name, "text": text} for name, text in files.items()]
        echo_json({"written": written, "files": listed, "caveats": caveats})
    elif written:
        remark(f"Wrote {', '.join(files)}.")
