"""The command line without the cost of starting Python, which is most of what a small command takes."""

import subprocess
from contextlib import chdir

import click
from click.testing import CliRunner

from stilltrue.cli.group import run


def in_process(root, *args, stdin=""):
    """Answers as `repos.stilltrue` does. Each command keeps a test that uses that, since it imports on demand."""
    entry = click.Command("", callback=lambda: click.get_current_context().exit(run(list(args))))
    with chdir(root):
        done = CliRunner().invoke(entry, input=stdin, catch_exceptions=False)
    return subprocess.CompletedProcess(args, done.exit_code, done.stdout, done.stderr)
