"""A line on the terminal that says how far slow work has got. A pipe gets nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

SLOW_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress_if_slow(title: str) -> Iterator[Callable[[str, float], None]]:
    """Gives a function that takes the name of the step, and the share of the work that is done."""
    from_when, is_shown = time.monotonic() + SLOW_SECONDS, False

    def show(step: str, done: float) -> None:
        nonlocal is_shown
        if sys.stderr.isatty() and time.monotonic() > from_when:
            is_shown = True
            click.echo(f"{_CLEAR_LINE}{title}: {step}, {done:.0%}", err=True, nl=False)

    try:
        yield show
    finally:
        if is_shown:
            click.echo(_CLEAR_LINE, err=True, nl=False)
