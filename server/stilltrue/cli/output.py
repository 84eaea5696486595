"""What every command's output shares."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from stilltrue.text.gaps import gap_json, recorded

SCHEMA = 1
F = TypeVar("F", bound=Callable[..., Any])


def format_option(*others: str) -> Callable[[F], F]:
    """`--format`, passed to the command as `output_format`."""
    choices = click.Choice(["text", "json", *others])
    return click.option("--format", "output_format", type=choices, default="text", help="How to print the result.")


def echo_json(data: dict[str, Any]) -> None:
    click.echo(as_json_text(data))


def as_json_text(data: dict[str, Any]) -> str:
    """With the gaps that the command has met, unless it brings its own list."""
    incomplete = data.get("incomplete", [gap_json(gap) for gap in recorded()])
    return json.dumps({"schema": SCHEMA, **data, "incomplete": incomplete}, indent=2)
