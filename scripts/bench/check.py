"""The commands that read, beside a peer and in turns, so that all meet the same machine."""

import shlex
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scripts.bench.measuring import STILLTRUE, Copy, Row, copy_of, cost, empty_home

RUNS = 5
RUNS_WITHOUT_A_WORKER = 2
COLD, SAME = "`check`, empty cache", "`check`, nothing changed"
ALONE = "with no worker"


def rows(project: Path, peer: str) -> Iterator[Row]:
    times: dict[str, list[float]] = defaultdict(list)
    with copy_of(project) as copy:
        for run in range(RUNS):
            with empty_home() as home:
                times["the peer"] += (cost(tuple(shlex.split(peer)), copy.root, home).seconds for _ in range(3))
                for work, seconds in one_run(copy, home, with_alone=run < RUNS_WITHOUT_A_WORKER):
                    times[work].append(seconds)
    theirs = statistics.median(times.pop("the peer"))
    yield Row("the peer", f"{theirs:.2f} s")
    for work, seconds in zip(times, map(statistics.median, times.values()), strict=True):
        measured, limit = f"{seconds:.2f} s, {seconds / theirs:.1f} times", {COLD: 6, SAME: 1.5}.get(work, 3)
        yield Row(work, measured) if ALONE in work else Row(work, measured, f"{limit} times", seconds <= limit * theirs)


def one_run(copy: Copy, home: str, *, with_alone: bool) -> Iterator[tuple[str, float]]:
    def timed(command: str, **variables: str) -> float:
        return cost((*STILLTRUE, command), copy.root, home, **variables).seconds

    yield COLD, timed("check")
    yield SAME, timed("check")
    yield "the first `brief` after that", timed("brief")
    for command in ("check", "brief", "decisions"):
        for what, change in (("code", copy.edit_code), ("a note", copy.edit_note)):
            change()
            yield f"`{command}`, after an edit of {what}", timed(command)
        copy.commit()
        yield f"`{command}`, after a commit", timed(command)
    copy.add_name()
    yield "`check`, after an edit that adds a canonical name", timed("check")
    if with_alone:
        copy.edit_code()
        copy.commit()
        yield f"`check`, after a commit, {ALONE}", timed("check", STILLTRUE_NO_WORKER="1")
