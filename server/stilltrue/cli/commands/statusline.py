"""stilltrue statusline"""

import sys

import click

from stilltrue.hooks.status_line import status_line


@click.command(short_help="Print the meter for Claude Code's status line.")
def command() -> None:
    """Print the meter for Claude Code's status line, from the JSON on standard input."""
    if line := status_line(sys.stdin.buffer.read()):
        click.echo(line, color=True)
