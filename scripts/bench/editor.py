"""The language server as an editor sees it, with an empty cache and the meter on."""

import asyncio
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from scripts.bench.measuring import Row
from stilltrue.engine.project import Project
from stilltrue.lsp.features.diagnostics import QUIET_SECONDS
from tests.support.lsp import Editor, editing, until

EDITS = 60
IDLE_SECONDS = 10
# So that there is a diagnostic to wait for.
CONTRADICTION = "# Decisions\n\n- Uploads are limited to 5 MB.\n- Uploads are limited to 10 MB.\n"


@dataclass
class Visit:
    """In seconds, but for the last two."""

    first_diagnostics: float = 0
    all_diagnostics: float = 0
    edits: list[float] = field(default_factory=list)
    hovers_at_rest: list[float] = field(default_factory=list)
    hovers_in_a_check: list[float] = field(default_factory=list)
    megabytes: float = 0
    idle_share: float = 0


def rows(large: Path, log: Path) -> Iterator[Row]:
    rulebook = next(name for name in ("AGENTS.md", "CLAUDE.md") if (large / name).is_file())
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(large, Path(folder).resolve() / "project", symlinks=True))
        (copy / "DECISIONS.md").write_text(CONTRADICTION)
        subprocess.run(["git", "status"], cwd=copy, capture_output=True, check=True)  # copying made the index stale
        in_large = asyncio.run(visit(copy, rulebook))
    project = Project.open(log)
    in_log = asyncio.run(visit(project.root, project.relative(log)))
    yield percentile(f"edit to diagnostics in a log of {log.stat().st_size / 1000:.0f} KB", in_log.edits, 50)
    yield percentile(f"the same in the large repository's {rulebook}", in_large.edits)
    yield percentile("hover at rest, in both", in_log.hovers_at_rest + in_large.hovers_at_rest, 10)
    yield percentile("hover while a check runs, in both", in_log.hovers_in_a_check + in_large.hovers_in_a_check, 10)
    first, megabytes, idle = in_large.first_diagnostics, in_large.megabytes, in_large.idle_share
    yield Row("server start to first diagnostics", f"{first:.2f} s", "1.5 s", first < 1.5)
    yield Row("server start to the diagnostics of every rule", f"{in_large.all_diagnostics:.2f} s")
    yield Row("server memory, after the edits", f"{megabytes:.0f} MB", "200 MB", megabytes < 200)
    yield Row("idle CPU", f"{idle:.1%}", "about none", idle < 0.01)


def percentile(work: str, times: list[float], limit: int | None = None) -> Row:
    p95 = statistics.quantiles(times, n=20)[-1] * 1000
    measured = f"p95 {p95:.1f} ms, median {statistics.median(times) * 1000:.1f} ms"
    return Row(work, measured, f"p95 {limit} ms", p95 < limit) if limit else Row(work, measured)


async def visit(root: Path, note: str) -> Visit:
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
        await until(lambda: editor.client.diagnostics or checked.is_set())
        seen.first_diagnostics = time.perf_counter() - moments[0]
        await checked.wait()
        seen.all_diagnostics = time.perf_counter() - moments[0]
        editor.open(note)
        await asyncio.sleep(3)
        saved = editor.texts[note]
        # Near the top, so that nearly every entry moves.
        cut = saved.index("\n\n", len(saved) // 50)
        for number in range(2 * EDITS):
            checked.clear()
            editor.change(note, f"{saved[:cut]} The importer reads batch {number}.{saved[cut:]}")
            start = time.perf_counter() + QUIET_SECONDS
            if number % 2:
                await asyncio.sleep(QUIET_SECONDS)
                await hover_until(checked, editor, note, seen.hovers_in_a_check)
            else:
                await checked.wait()
                seen.edits.append(time.perf_counter() - start)
        checked.clear()
        asyncio.get_running_loop().call_later(2, checked.set)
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
