"""The language server as an editor sees it, with an empty cache and the meter on."""

import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from lsprotocol import types

from scripts.bench.measuring import Row, copy_of
from stilltrue.engine.project import Project
from stilltrue.lsp.features.diagnostics import QUIET_SECONDS
from tests.support.lsp import Editor, editing

EDITS = 30
IDLE_SECONDS = 4
BODY = "its text"
# Where to type. Near the top nearly every entry moves, and all that is under a heading is read again.
PLACES: dict[str, Callable[[str], int]] = {
    BODY: lambda text: text.index("\n\n", len(text) // 50),
    "its last heading": lambda text: text.index("\n", text.rindex("\n#") + 1),
    "its title": lambda text: text.index("\n", text.index("# ")),
}
# So that there is a diagnostic to wait for.
CONTRADICTION = "# Decisions\n\n- Uploads are limited to 5 MB.\n- Uploads are limited to 10 MB.\n"


@dataclass
class Visit:
    """In seconds, but for the last two."""

    first_diagnostics: float = 0
    all_diagnostics: float = 0
    edits: dict[str, list[float]] = field(default_factory=dict)
    hovers_at_rest: list[float] = field(default_factory=list)
    hovers_in_a_check: list[float] = field(default_factory=list)
    megabytes: float = 0
    idle_share: float = 0


def rows(large: Path, log: Path) -> Iterator[Row]:
    with copy_of(large) as copy:
        (copy.root / "DECISIONS.md").write_text(CONTRADICTION)
        in_large = asyncio.run(visit(copy.root, copy.note, [BODY]))
    project = Project.open(log)
    in_log = asyncio.run(visit(project.root, project.relative(log), list(PLACES)))
    size = f"{log.stat().st_size / 1000:.0f} KB"
    yield from (percentile(f"edit to diagnostics in a log of {size}, in {at}", in_log.edits[at], 25) for at in PLACES)
    yield percentile(f"edit to diagnostics in the large repository's {copy.note}", in_large.edits[BODY])
    yield percentile("hover at rest, in both", in_log.hovers_at_rest + in_large.hovers_at_rest, 10)
    yield percentile("hover while a check runs, in both", in_log.hovers_in_a_check + in_large.hovers_in_a_check, 10)
    first, megabytes, idle = in_large.first_diagnostics, in_large.megabytes, in_large.idle_share
    yield Row("server start to first diagnostics", f"{first:.2f} s", "1 s", first <= 1)
    yield Row("server start to the diagnostics of every rule", f"{in_large.all_diagnostics:.2f} s")
    yield Row("server memory, after the edits", f"{megabytes:.0f} MB", "200 MB", megabytes <= 200)
    yield Row("idle CPU", f"{idle:.1%}", "about none", idle < 0.01)


def percentile(work: str, times: list[float], limit: int | None = None) -> Row:
    p95 = statistics.quantiles(times, n=20)[-1] * 1000
    measured = f"p95 {p95:.1f} ms, median {statistics.median(times) * 1000:.1f} ms"
    return Row(work, measured, f"p95 {limit} ms", p95 < limit) if limit else Row(work, measured)


async def visit(root: Path, note: str, places: list[str]) -> Visit:
    seen, checked, moments = Visit(), asyncio.Event(), []

    def prepare(editor: Editor) -> None:
        editor.client.feature("stilltrue/checked")(lambda _: checked.set())
        start_io = editor.client.start_io

        async def timed_start(*command: str) -> None:
            moments.append(time.perf_counter())
            await start_io(*command)

        editor.client.start_io = timed_start

    with tempfile.TemporaryDirectory() as empty:
        async with editing(Path(empty)):
            pass  # the client here is slow in its first session, as it builds its converters
    async with editing(root, prepare=prepare) as editor:
        while not (editor.client.diagnostics or checked.is_set()):
            await asyncio.sleep(0.002)
        seen.first_diagnostics = time.perf_counter() - moments[0]
        await checked.wait()
        seen.all_diagnostics = time.perf_counter() - moments[0]
        editor.open(note)
        await asyncio.sleep(1)
        saved = editor.texts[note]

        def type_at(place: str, number: int) -> float:
            cut = PLACES[place](saved)
            checked.clear()
            editor.change(note, f"{saved[:cut]} and batch {number}{saved[cut:]}")
            return time.perf_counter() + QUIET_SECONDS

        for place, number in product(places, range(EDITS)):
            start = type_at(place, number)
            await checked.wait()
            seen.edits.setdefault(place, []).append(time.perf_counter() - start)
        for number in range(EDITS // 2):
            type_at(BODY, number)
            await asyncio.sleep(QUIET_SECONDS)
            await hover_until(checked, editor, note, seen.hovers_in_a_check)
        checked.clear()
        asyncio.get_running_loop().call_later(1, checked.set)
        await hover_until(checked, editor, note, seen.hovers_at_rest)

        _, before = usage(pid := editor.client._server.pid)
        await asyncio.sleep(IDLE_SECONDS)
        seen.megabytes, after = usage(pid)
        seen.idle_share = (after - before) / IDLE_SECONDS
    return seen


async def hover_until(done: asyncio.Event, editor: Editor, note: str, times: list[float]) -> None:
    lines = editor.texts[note].count("\n")
    while not done.is_set():
        params = types.HoverParams(editor.document(note), types.Position(len(times) * 37 % lines, 12))
        start = time.perf_counter()
        await editor.client.text_document_hover_async(params)
        times.append(time.perf_counter() - start)
        await asyncio.sleep(0.01)


def usage(pid: int) -> tuple[float, float]:
    """Resident megabytes, and seconds of CPU."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    resident = int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return resident, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
