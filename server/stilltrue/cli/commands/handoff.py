"""stilltrue handoff"""

from typing import Any

import click

from stilltrue.cli.drafts import can_ask, confirmed, open_project, remark, show, yes_option
from stilltrue.cli.output import echo_json, format_option
from stilltrue.cli.session import approved, session_option
from stilltrue.features.drafts.trial import save
from stilltrue.features.handoff.handoffs import Told, draft_handoff, handoff, handoff_edits, section_in


@click.command()
@click.option("--goal", default="", metavar="TEXT", help="Say what the work is for.")
@click.option("--done", multiple=True, metavar="TEXT", help="Add something that is finished.")
@click.option("--in-progress", multiple=True, metavar="TEXT", help="Add something that is under way.")
@click.option("--next", "next_steps", multiple=True, metavar="TEXT", help="Add a next step.")
@click.option("--limit", "limits", multiple=True, metavar="TEXT", help="Add something that must or must not be done.")
@click.option("--question", "open_questions", multiple=True, metavar="TEXT", help="Add an open question.")
@click.option("--do-not-redo", multiple=True, metavar="TEXT", help="Add something that was tried, or is settled.")
@click.option("--plan", default="", metavar="FILE", help="The plan to follow, from the project's root.")
@session_option
@yes_option
@format_option()
def command(plan: str, from_session: tuple[str, ...], yes: bool, output_format: str, **told: Any) -> None:
    """Draft a handoff from the notes, git and the session. What others wrote in HANDOFF.md is kept."""
    project = open_project()
    snapshot = project.snapshot()
    given = Told(**told), approved(snapshot, from_session, ask=not yes and can_ask(output_format)), plan
    draft = handoff(project, *given) if yes else draft_handoff(snapshot, *given)
    path = draft.document.path
    if output_format == "json":
        missing = {"left_out": draft.left_out, "caveats": draft.caveats}
        echo_json({"path": path, "written": yes, "text": draft.text, "tokens": draft.tokens, **missing})
        return
    show(draft.text)
    for line in draft.left_out:
        remark(f"Left out, because it would raise a warning: {line}")
    remark(*draft.caveats, f"About {draft.tokens:,} tokens.")
    if not yes and can_ask(output_format) and click.confirm("Correct it in your editor first?"):
        draft = draft._replace(text=click.edit(draft.text, extension=".md") or draft.text)
    if not yes and confirmed(path, output_format):
        project.refresh()
        save(project, handoff_edits(project.snapshot(), draft.text, draft.records, section_in(draft.document)))
        yes = True
    if yes:
        remark(f"Wrote {path}.")
