"""stilltrue lsp"""

import click


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients always add it
def command() -> None:
    """Run the language server on standard input and output."""
    from stilltrue.lsp.main import serve

    serve()
