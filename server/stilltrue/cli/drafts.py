"""What the writing commands share: they show a draft, and write it only on a yes."""

import sys
from pathlib import Path

import click

from stilltrue.cli.projects import project_at
from stilltrue.engine.check import require_usable
from stilltrue.engine.project import Project
from stilltrue.text.printing import printable, printable_lines

yes_option = click.option("--yes", "-y", is_flag=True, help="Write without asking.")


def open_project() -> Project:
    project = project_at(Path())
    require_usable(project.snapshot())
    return project


def can_ask(output_format: str) -> bool:
    return output_format == "text" and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def show(text: str) -> None:
    """The draft goes to standard output, so that it can be piped."""
    click.echo(printable_lines(text.replace("\r\n", "\n").rstrip("\n")))


def remark(*lines: str) -> None:
    if lines:
        click.echo("\n".join(map(printable, lines)), err=True)


def confirmed(path: str, output_format: str) -> bool:
    if can_ask(output_format):
        return click.confirm(f"\nWrite {printable(path)}?", default=True)
    if output_format == "text":
        remark(f"Nothing was written. Add --yes to write {path}.")
    return False
