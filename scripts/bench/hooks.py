"""Times `stilltrue hook` as an agent runs it, on a copy of a repository.

It adds a ban to the copy's notes, and checks that every edit which breaks the ban is told.
"""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scripts.bench.measuring import processor_seconds

RUNS = 21
BAN = "\n\n## Rules for the benchmark\n\n- Do not use cheerio.\n"


class Session:
    def __init__(self, root: Path, program: Path, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` comes before a prompt that asks again for a late brief."""
        self.root, self._program, self._pause = root, program, pause
        self._worker: subprocess.Popen[bytes] | None = None
        self._environment = {**os.environ, "HOME": os.fspath(root.parent)}
        subprocess.run([program, "connect", "claude", "--yes"], env=self._environment, capture_output=True, check=True)
        settings = json.loads((root.parent / ".claude/settings.json").read_text())
        self._command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]

    def hook(self, event: str, **fields: object) -> str:
        payload = json.dumps({"hook_event_name": event, "session_id": "bench", "cwd": os.fspath(self.root), **fields})
        return subprocess.check_output(["sh", "-c", self._command], input=payload, env=self._environment, text=True)

    def append(self, path: str, text: str) -> str:
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(text)
        return self.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": path, "new_string": text})

    def briefed(self) -> None:
        told = self.hook("SessionStart", source=str(time.time()))
        while not told:
            self._pause()
            told = self.hook("UserPromptSubmit", prompt="Go on")

    def drift(self, run: int) -> None:
        if "dependency-drift" not in self.append(f"scrape{run}.js", 'import * as cheerio from "cheerio";\n'):
            raise SystemExit("A banned import was not told in time.")

    def revalue(self, run: int) -> None:
        """In a file that was there when the turn began, so that the notes are held to the code again."""
        (self.root / "limits.js").write_text(f"export const limit = {run + 1};\n")
        self.hook("PostToolUse", tool_name="Write", tool_input={"file_path": "limits.js"})

    def start(self) -> None:
        """A hook would start the worker itself. As our own child, its processor time can be read."""
        self._worker = subprocess.Popen([self._program, "hook", "--worker"], env=self._environment)
        while self._worker.poll() is None and not any(self.root.parent.glob(".cache/stilltrue/worker/*.address")):
            time.sleep(0.01)
        self.briefed()

    def end(self) -> None:
        if self._worker:
            self._worker.terminate()
            self._worker.wait()


def measure(session: Session, title: str, work: Callable[[int], object], runs: int = RUNS) -> None:
    times, used = [], processor_seconds()
    for run in range(runs):
        start = time.perf_counter()
        work(run)
        times.append((time.perf_counter() - start) * 1000)
    each = (processor_seconds() - used) * 1000 / runs
    print(f"| {title} | {statistics.median(times):.0f} ms | {max(times):.0f} ms | {each:.0f} ms |", flush=True)


def main(repository: Path, program: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        root = Path(shutil.copytree(repository, Path(home).resolve() / "project", symlinks=True))
        subprocess.run(["git", "status"], cwd=root, capture_output=True, check=True)  # copying made the index stale
        with (root / "CLAUDE.md").open("a", encoding="utf-8") as note:
            note.write(BAN)
        for name in ("bench.js", "limits.js"):
            (root / name).write_text("export const limit = 0;\n")
        session = Session(root, program)
        hook, append = session.hook, session.append
        print("| hook | median | longest | mean CPU |\n|---|---|---|---|")
        try:
            measure(session, "the first brief, from cold", lambda _: session.start(), runs=1)
            time.sleep(5)  # the model's first reply
            measure(session, "after an edit of code", lambda run: append("bench.js", f"export const n{run} = 1;\n"))
            measure(session, "after an edit that changes a value", session.revalue)
            measure(session, "at a turn's end", lambda _: hook("Stop"))
            measure(session, "after an edit with a banned import", session.drift)
            measure(session, "after an edit of a note", lambda run: append("CLAUDE.md", f"- Keep {run} tidy.\n"))
            measure(session, "a later brief", lambda _: session.briefed())
            measure(session, "nothing to do: a prompt", lambda run: hook("UserPromptSubmit", prompt=str(run)))
            edit = {"tool_name": "Write", "tool_input": {"file_path": "bench.js", "content": ""}}
            measure(session, "nothing to do: before an edit", lambda _: hook("PreToolUse", **edit))
            read = {"tool_name": "Read", "tool_input": {"file_path": "bench.js"}}
            measure(session, "nothing to do: after a read", lambda _: hook("PostToolUse", **read))
            shell = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
            measure(session, "nothing to do: after a shell command", lambda _: hook("PostToolUse", **shell))
        finally:
            session.end()
