"""stilltrue connect"""

from pathlib import Path

import click

from stilltrue.cli.connections import agent_argument, offer, project_option
from stilltrue.cli.drafts import yes_option
from stilltrue.cli.output import format_option
from stilltrue.connect import plan_connect
from stilltrue.engine.project import Project
from stilltrue.text.errors import StilltrueError


@click.command()
@agent_argument
@project_option
@click.option("--status-line", is_flag=True, help="Also show the meter in Claude Code's status line.")
@yes_option
@format_option()
def command(agent: str, shared: bool, status_line: bool, yes: bool, output_format: str) -> None:
    """Add Stilltrue's hooks and MCP server to an agent's settings. The change is shown first."""
    if status_line and agent != "claude":
        raise StilltrueError("--status-line is for Claude Code only.")
    plan = plan_connect(agent, Project.open(Path()).root if shared else None, status_line=status_line)
    offer(plan, agent, "connected", shared=shared, yes=yes, output_format=output_format)
