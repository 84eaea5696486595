"""stilltrue disconnect"""

from pathlib import Path

import click

from stilltrue.cli.connections import agent_argument, offer, project_option
from stilltrue.cli.drafts import yes_option
from stilltrue.cli.output import format_option
from stilltrue.connect import plan_disconnect
from stilltrue.engine.project import Project


@click.command()
@agent_argument
@project_option
@yes_option
@format_option()
def command(agent: str, shared: bool, yes: bool, output_format: str) -> None:
    """Take back what `connect` added to an agent's settings. The change is shown first."""
    plan = plan_disconnect(agent, Project.open(Path()).root, shared=shared)
    offer(plan, agent, "disconnected", shared=shared, yes=yes, output_format=output_format)
