"""The commands. Each loads on demand, so that none pays for the libraries of another."""

import importlib
import pkgutil

import click

from stilltrue import __version__
from stilltrue.cli import commands
from stilltrue.text.errors import StilltrueError, reraise_if_debugging
from stilltrue.text.gaps import collecting, gap_lines, git_failure
from stilltrue.text.printing import printable

COULD_NOT_RUN = 2
_SHOW_THEIR_OWN_GAPS = ("check", "hook", "lsp", "mcp", "statusline")
# A command that has written a file has done its job, and would do it twice if it were tried again.
_FAIL_WITH_GIT = ("brief", "decisions")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Whatever a command could not see follows its result, on standard error."""
        with collecting() as gaps:
            try:
                result = super().invoke(ctx)
            finally:
                if ctx.invoked_subcommand not in _SHOW_THEIR_OWN_GAPS:
                    for line in gap_lines(gaps):
                        click.echo(line, err=True)
        if git_failure(gaps) and ctx.invoked_subcommand in _FAIL_WITH_GIT:
            ctx.exit(COULD_NOT_RUN)
        return result


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="stilltrue", message="%(prog)s %(version)s")
def cli() -> None:
    """Keep the notes that you write for AI coding agents true."""


def run(arguments: list[str] | None, kept_projects: object = None) -> int:
    """Gives the exit code. With no arguments it takes those of the process."""
    try:
        cli(arguments, prog_name="stilltrue", obj=kept_projects)
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except StilltrueError as error:
        return _fail(str(error))
    except Exception as error:
        reraise_if_debugging()
        return _fail(f"internal error ({type(error).__name__}: {error}). Set STILLTRUE_DEBUG=1 to see where.")
    return 0


def _fail(message: str) -> int:
    click.echo(f"stilltrue: {printable(message)}", err=True)
    return COULD_NOT_RUN
