"""stilltrue mcp"""

from pathlib import Path

import click


@click.command(short_help="Run the MCP server on standard input and output.")
@click.argument("path", type=click.Path(path_type=Path), default=".")
def command(path: Path) -> None:
    """Serve the project that holds PATH to an agent, over MCP on standard input and output."""
    from stilltrue.agents.mcp_server import serve  # `stilltrue --help` loads this file, and the SDK takes a second

    serve(path)
