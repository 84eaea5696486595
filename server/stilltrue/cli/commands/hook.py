"""stilltrue hook. Only its help goes through here: see cli/main.py."""

import click

from stilltrue.hooks import AGENTS
from stilltrue.hooks.main import run_hook


@click.command(short_help="Answer an agent's hook event.")
@click.argument("agent", type=click.Choice(AGENTS))
def command(agent: str) -> None:
    """Answer one of an agent's hook events, which comes on standard input.

    It always exits 0, within 2 seconds. `stilltrue connect` makes the agent run it.
    """
    run_hook([agent])
