"""Times the language server as an editor sees it. Run: python scripts/bench/editor.py PROJECT NOTE

NOTE is the path, from the project's root, of the note to type in. Nothing in the project is changed.
"""

import asyncio
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from lsprotocol import types

from stilltrue.lsp.features.diagnostics import QUIET_SECONDS
from tests.support.lsp import Editor, editing

EDITS = 40
IDLE_SECONDS = 10


async def hover_until(done: asyncio.Event, editor: Editor, note: str) -> list[float]:
    lines, times = editor.texts[note].count("\n"), []
    while not done.is_set():
        params = types.HoverParams(editor.document(note), types.Position(len(times) * 37 % lines, 12))
        start = time.perf_counter()
        await editor.client.text_document_hover_async(params)
        times.append(time.perf_counter() - start)
        await asyncio.sleep(0.01)
    return times


def usage(pid: int) -> tuple[float, float]:
    """Resident megabytes, and seconds of CPU. The latter needs Linux."""
    resident = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return resident, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def show(name: str, times: list[float]) -> None:
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{name}: median {statistics.median(times) * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms, of {len(times)}")


async def measure(root: Path, note: str) -> None:
    checked, started = asyncio.Event(), []

    def prepare(editor: Editor) -> None:
        editor.client.feature("stilltrue/checked")(lambda _: checked.set())
        started.append(time.perf_counter())

    async with editing(root, prepare=prepare) as editor:
        await checked.wait()
        print(f"start to first diagnostics: {time.perf_counter() - started[0]:.2f} s")
        editor.open(note)
        await asyncio.sleep(3)
        saved, pid = editor.texts[note], editor.client._server.pid
        edits, hovers = [], []
        for number in range(EDITS):
            checked.clear()
            editor.change(note, f"{saved}\nThe importer reads batch {number}.\n")
            start = time.perf_counter() + QUIET_SECONDS
            if number % 2:
                await asyncio.sleep(QUIET_SECONDS)
                hovers += await hover_until(checked, editor, note)
            else:
                await checked.wait()
                edits.append(time.perf_counter() - start)
        show("edit to diagnostics, debounce aside", edits)
        show("hover while a check runs", hovers)
        checked.clear()
        asyncio.get_running_loop().call_later(2, checked.set)
        show("hover at rest", await hover_until(checked, editor, note))

        _, before = usage(pid)
        await asyncio.sleep(IDLE_SECONDS)
        megabytes, after = usage(pid)
        print(f"memory: {megabytes:.0f} MB; idle CPU: {(after - before) / IDLE_SECONDS:.1%}")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as home:
        # An empty cache, and no real agent's sessions.
        search_path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=home, PATH=search_path)
        asyncio.run(measure(Path(sys.argv[1]).resolve(), sys.argv[2]))
