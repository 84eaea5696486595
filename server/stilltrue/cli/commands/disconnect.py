"""stilltrue disconnect"""

import click

from stilltrue.cli.connections import agent_argument, offer, project_option, root_if
from stilltrue.cli.drafts import yes_option
from stilltrue.cli.output import format_option
from stilltrue.connect import plan_disconnect


@click.command()
@agent_argument
@project_option
@yes_option
@format_option()
def command(agent: str, shared: bool, yes: bool, output_format: str) -> None:
    """Take back what `connect` added to an agent's settings. The change is shown first."""
    offer(plan_disconnect(agent, root_if(shared)), agent, "disconnected", yes=yes, output_format=output_format)
