"""`stilltrue check` beside a peer, in turns, so that both meet the same machine."""

import shlex
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.bench.measuring import STILLTRUE, Row, cost

RUNS = 7


def rows(project: Path, peer: str) -> Iterator[Row]:
    check = (*STILLTRUE, "check")
    # Another flag is another request, so only git's answers are warm, as after an edit.
    commands = (tuple(shlex.split(peer)), check, check, (*check, "--all"))
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as home:
            runs.append([cost(command, project, home).seconds for command in commands])
    theirs, cold, warm, history_only = map(statistics.median, zip(*runs, strict=True))

    def row(work: str, seconds: float, limit: int | None = None) -> Row:
        measured = f"{seconds:.2f} s, {seconds / theirs:.1f} times"
        return (
            Row(work, measured, f"{limit} times the peer", seconds <= limit * theirs) if limit else Row(work, measured)
        )

    yield Row("the peer", f"{theirs:.2f} s")
    yield row("`check`, empty cache", cold, 5)
    yield row("`check`, warm cache", warm, 2)
    yield row("`check`, with only the history warm, as after an edit", history_only)
