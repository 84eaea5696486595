"""What a run could not see. Any code may `record` a gap, and whoever shows the result lists it.

`Memo` keeps the gaps of a computation with its value, and records them again whenever it hands that value out.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import NamedTuple

from stilltrue.text.printing import one_line

MOST_LISTED = 5


class Cause(StrEnum):
    """The gravest comes first."""

    GIT_FAILED = "git-failed"
    NO_HISTORY = "no-history"
    NOT_READ = "not-read"
    NOT_PARSED = "not-parsed"
    LIMIT = "limit"


class Gap(NamedTuple):
    cause: Cause
    message: str  # whole sentences, which name the file if there is one
    path: str = ""
    line: int = 0


_collected: ContextVar[set[Gap] | None] = ContextVar("gaps", default=None)


def record(*gaps: Gap) -> None:
    if (collected := _collected.get()) is not None:
        collected.update(gaps)


def recorded() -> list[Gap]:
    """Those of the innermost `collecting` block, so far."""
    return in_order(_collected.get() or ())


@contextmanager
def collecting() -> Iterator[set[Gap]]:
    """The gaps that are recorded in the block. They do not reach a block around it, unless recorded again."""
    collected: set[Gap] = set()
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def unread(path: str, reason: object) -> Gap:
    """The reason completes "This file …"."""
    return Gap(Cause.NOT_READ, f"{path} {reason}, so it was not read.", path)


def in_order(gaps: Iterable[Gap]) -> list[Gap]:
    return sorted(set(gaps), key=lambda gap: (list(Cause).index(gap.cause), gap.path, gap.line, gap.message))


def git_failure(gaps: Iterable[Gap]) -> str:
    """Empty unless git failed."""
    return next((gap.message for gap in in_order(gaps) if gap.cause is Cause.GIT_FAILED), "")


def gap_lines(gaps: Iterable[Gap], most: int | None = MOST_LISTED) -> list[str]:
    ordered = in_order(gaps)
    lines = [f"Incomplete: {one_line(gap.message)}" for gap in ordered[:most]]
    if left_out := len(ordered) - len(lines):
        lines.append(f"Incomplete in {left_out} more, which `stilltrue check --all` lists.")
    return lines


def gap_json(gap: Gap) -> dict[str, object]:
    return {"cause": gap.cause.value, "message": gap.message, "path": gap.path or None, "line": gap.line or None}
