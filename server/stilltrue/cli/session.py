"""How the writing commands offer what the session says."""

from collections.abc import Sequence

import click

from stilltrue.cli.drafts import remark
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.session import About, SessionFact, session_facts
from stilltrue.text.plurals import counted
from stilltrue.text.printing import printable

session_option = click.option(
    "--from-session",
    type=click.Choice(["all", *(about.value for about in About), "none"]),
    multiple=True,
    help="Take this from the agent's session, with secrets masked, without being asked.",
)


def approved(snapshot: Snapshot, kinds: Sequence[str], *, ask: bool) -> list[SessionFact]:
    """The facts of the kinds that `--from-session` names. Without it, each is asked about, or else none is taken."""
    if "none" in kinds:
        return []
    source, facts = session_facts(snapshot)
    if kinds:
        remark(f"From the session: {source}." if source else "No session of this project was found.")
        return [fact for fact in facts if "all" in kinds or fact.about in kinds]
    if not facts:
        return []
    offer = f"The session ({source}) offers {counted(len(facts), 'line')}"
    if not ask:
        remark(f"{offer}. Nothing is taken from it without `--from-session all`.")
        return []
    remark(f"{offer}. Each that you take goes into the file.")
    return [fact for fact in facts if click.confirm(printable(f"  {fact.label}: {fact.text}"), default=False)]
