"""stilltrue mcp"""

from pathlib import Path

import click


@click.command(short_help="Run the MCP server on standard input and output.")
@click.argument("path", type=click.Path(path_type=Path), required=False)
def command(path: Path | None) -> None:
    """Serve the project that holds PATH to an agent, over MCP on standard input and output.

    Without PATH it is the current folder's repository, or else the client's root, and never a home folder.
    """
    from stilltrue.mcp.server import serve  # `stilltrue --help` loads this file, and the SDK takes a second

    serve(path)
