"""stilltrue checkpoint"""

from typing import Any

import click

from stilltrue.cli.drafts import can_ask, confirmed, open_project, remark, show, yes_option
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.session import approved, session_option
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.checkpoint.checkpoints import Comparison, Draft, Given, Item
from stilltrue.features.meter.meters import current_turn

_FEW = 5


@click.command(short_help="Create or refresh a checkpoint.")
@click.option("--name", default="", help="Which checkpoint. By default, the branch's.")
@click.option("--decision", "decisions", multiple=True, metavar="TEXT", help="Add a decision.")
@click.option("--symbol", "names", multiple=True, metavar="NAME[=PATH]", help="Add a canonical name.")
@click.option("--out-of-scope", multiple=True, metavar="TEXT", help="Add a path or topic to leave alone.")
@click.option("--next", "next_actions", multiple=True, metavar="TEXT", help="Add a next action.")
@click.option("--phase", default="", help="The phase that the work is in.")
@click.option("--turn", type=click.IntRange(0), metavar="N", help="The session's turn. By default, the meter's.")
@click.option("--show", "only_show", is_flag=True, help="Print the checkpoint as plain bullets, for a chat.")
@click.option("--compare", is_flag=False, flag_value="", metavar="[REF]", help="Compare it with an earlier version.")
@session_option
@yes_option
@format_option()
def command(
    name: str,
    turn: int | None,
    only_show: bool,
    compare: str | None,
    from_session: tuple[str, ...],
    yes: bool,
    output_format: str,
    **own: Any,
) -> None:
    """Create or refresh a checkpoint: the ten or so facts that still govern the work."""
    project = open_project()
    snapshot = project.snapshot()
    if compare is not None:
        _report(checkpoints.compare(snapshot, name, compare), output_format)
        return
    if only_show:
        path, text = checkpoints.find_checkpoint(snapshot, name).path, checkpoints.checkpoint_text(snapshot, name)
        echo_json({"path": path, "text": text}) if output_format == "json" else show(text)
        return
    turn = current_turn(snapshot) if turn is None else turn
    said = approved(snapshot, from_session, ask=not yes and can_ask(output_format))
    if yes:
        draft = checkpoints.checkpoint(project, name, Given(**own), turn=turn, approved=said)
    else:
        draft = checkpoints.draft_checkpoint(snapshot, name, Given(**own), turn=turn, approved=said)
    path, text = draft.document.path, checkpoints.draft_text(snapshot, draft)
    if output_format == "json":
        echo_json({"path": path, "written": yes, "text": text, **_changes(draft), "caveats": draft.caveats})
        return
    show(text)
    remark(*draft.caveats)
    for item in (item for item in draft.items if item.remark and (item.picked or item.held)):
        remark(f"{'Kept, but check it' if item.picked else 'Dropped'}: {item.text}", f"  {item.remark}")
    for item in _left_out(draft)[:_FEW]:
        remark(f"Left out: {item.text}", f"  {item.remark}")
    if not yes and confirmed(path, output_format):
        checkpoints.save_checkpoint(project, draft)
        yes = True
    if yes:
        remark(f"{'Refreshed' if draft.note else 'Created'} {path}.")


def _changes(draft: Draft) -> dict[str, Any]:
    def listed(items: list[Item]) -> list[dict[str, Any]]:
        return [{"topic": item.fact.topic.value, "text": item.text, "remark": item.remark or None} for item in items]

    return {"added": listed(draft.added), "dropped": listed(draft.dropped), "left_out": listed(_left_out(draft))}


def _left_out(draft: Draft) -> list[Item]:
    """What might have been picked, but for a warning."""
    doubted = (item for item in draft.items if item.remark and not item.fact.minor)
    return [item for item in doubted if not (item.picked or item.held or item.private)]


def _report(comparison: Comparison, output_format: str) -> None:
    if output_format == "json":
        changes = [{"change": each.kind, **each._asdict()} for each in comparison.differences]
        echo_json({"path": comparison.path, "commit": comparison.commit, "changes": changes})
    else:
        show(comparison.text)
