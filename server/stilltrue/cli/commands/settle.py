"""stilltrue settle"""

from pathlib import Path
from typing import Any

import click

from stilltrue.cli.drafts import can_ask, confirmed, remark, show, yes_option
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.projects import project_at
from stilltrue.cli.reports.data import finding_json
from stilltrue.cli.reports.text import coloured_diff, finding_lines
from stilltrue.engine.check import require_usable
from stilltrue.features.drafts.trial import save
from stilltrue.features.settle import wording
from stilltrue.features.settle.changes import diff_of, preview_of
from stilltrue.features.settle.items import Item
from stilltrue.features.settle.settlement import Settlement
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.printing import printable


@click.command(short_help="Go through the findings in the notes, and mend one or all.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@click.option("--list", "only_list", is_flag=True, help="List the findings, each with its id and its choices.")
@click.option("--all", "everything", is_flag=True, help="Let the newer one win, or correct the words, wherever known.")
@click.option("--take", multiple=True, metavar="ID[:N]", help="Take a finding's proposed fix, or its Nth choice.")
@yes_option
@format_option()
def command(
    path: Path, only_list: bool, everything: bool, take: tuple[str, ...], yes: bool, output_format: str
) -> None:
    """Go through the findings in the notes of PATH. Every change is shown as a diff, and written only on a yes.

    With no option, a terminal takes you through them one at a time. Anything else gets the list.
    """
    if only_list and (everything or take):
        raise StilltrueError("--list changes nothing, so it goes with neither --all nor --take.")
    if yes and not (everything or take):
        raise StilltrueError("Say what to write: --all, or --take ID.")
    project = project_at(path)
    require_usable(snapshot := project.snapshot())
    settlement, as_json = Settlement(snapshot, project.relative(path)), output_format == "json"
    settlement.take_named(take)
    if everything:
        settlement.take_all()
    elif not take and not only_list and settlement.open and can_ask(output_format):
        _walk(settlement)
    elif not take and not as_json:
        return _list(settlement)
    if not as_json:
        if settlement.taken:
            click.echo(coloured_diff(preview_of(settlement.changes)))
        remark(*wording.gone(settlement), *(wording.left(settlement) if everything else ()))
    writes = bool(settlement.taken) and (yes or confirmed("these changes", output_format))
    if writes:
        save(project, settlement.edits)
    if as_json:
        return echo_json(_as_json(settlement) | {"written": writes})
    if writes or not settlement.taken:
        remark(settlement.summary() if settlement.taken or settlement.open else wording.tally(settlement))
    return None


def _list(settlement: Settlement) -> None:
    blocks = ["\n".join(wording.listed(settlement, item)) for item in settlement.open]
    how = "`stilltrue settle --all` shows what those would change, and `--take ID:N` picks a choice."
    show("\n\n".join([*blocks, f"{wording.tally(settlement)}\n{how}"]) if blocks else wording.tally(settlement))


def _walk(settlement: Settlement) -> None:
    click.echo(f"{wording.tally(settlement)} Nothing is written until you have seen all the changes.")
    seen: set[str] = set()
    while waiting := [item for item in settlement.open if item.id not in seen]:
        item = waiting[0]
        click.secho(f"\n[{len(seen) + 1} of {len(seen) + len(waiting)}]", bold=True)
        answer = _ask(item, settlement.why_not_alone(item))
        if answer == "a":
            settlement.take_all(lambda each: None if each.id in seen else each.proposed)
        elif answer == "q":
            break
        else:
            seen.add(item.id)
            if answer != "s":
                settlement.take(item, item.choices[int(answer) - 1])
    click.echo()


def _ask(item: Item, why_left: str) -> str:
    click.echo("\n".join(finding_lines(item.finding)))
    click.echo("\n".join(f"  {printable(line)}" for line in wording.choices(item)))
    proposed = None if why_left else item.proposed
    click.echo(coloured_diff(preview_of(by_file(proposed.edits))) if proposed else f"  Needs a choice: {why_left}.")
    return str(
        click.prompt(
            "Take a number, [s]kip, take [a]ll that are proposed from here on, or [q]uit to the preview",
            type=click.Choice([*map(str, range(1, len(item.choices) + 1)), *"saq"], case_sensitive=False),
            default=str(item.choices.index(proposed) + 1) if proposed else "s",
            show_choices=False,
        )
    )


def _as_json(settlement: Settlement) -> dict[str, Any]:
    def named(item: Item) -> dict[str, Any]:
        return {"id": item.id, **finding_json(item.finding)}

    def offered(item: Item) -> dict[str, Any]:
        choices = [{"title": fix.title, "proposed": fix is item.proposed} for fix in item.choices]
        return named(item) | {"choices": choices, "needs_choice": settlement.why_left(item) or None}

    return {
        "findings": list(map(offered, settlement.open)),
        "settled": [named(item) | {"fix": fix.title} for item, fix in settlement.taken],
        "ended": list(map(named, settlement.gone)),
        "files": [{"path": change.before.path, "diff": diff_of(change)} for change in settlement.changes],
    }
