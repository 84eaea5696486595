"""What the benchmarks share."""

import ctypes
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.engine.project import Project

STILLTRUE = (sys.executable, "-m", "stilltrue")
_PR_SET_CHILD_SUBREAPER = 36
# A child's peak memory starts at its parent's size, so a small process starts the command.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    is_met: bool | None = None

    @property
    def verdict(self) -> str:
        return {None: "", True: "yes", False: "**no**"}[self.is_met]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: tuple[str, ...], folder: Path, home: str, **variables: str) -> Cost:
    """Wall time, and the peak memory of the largest process. Exit code 1 only says that something was found."""
    environment = {**os.environ, "HOME": home, **variables}
    said = subprocess.check_output([sys.executable, "-c", _TIMER, *command], cwd=folder, env=environment)
    code, seconds, kilobytes = map(float, said.split())
    if code not in (0, 1):
        raise SystemExit(f"{' '.join(command)} ended with code {code:.0f}.")
    return Cost(seconds, kilobytes / 1024)


def adopt_workers() -> None:
    """They outlive the commands that start them, and would be lost to `processor_seconds`."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)


def processor_seconds() -> float:
    """What all the processes that this one started have used so far, git and workers among them."""
    children: dict[int, list[tuple[int, int]]] = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = file.read_text().rpartition(")")[2].split()
            children.setdefault(int(fields[1]), []).append((int(file.parent.name), sum(map(int, fields[11:15]))))

    def ticks_below(parent: int) -> int:
        return sum(ticks + ticks_below(child) for child, ticks in children.get(parent, ()))

    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime + ticks_below(os.getpid()) / os.sysconf("SC_CLK_TCK")


def wait_until_idle() -> None:
    used = None
    while used != (used := processor_seconds()):
        time.sleep(0.3)


@contextmanager
def empty_home() -> Iterator[str]:
    """A worker ends when its cache goes."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        yield home


class Copy:
    """A repository that may be changed. Each edit is a line that no run has seen before."""

    def __init__(self, root: Path) -> None:
        self.root, self._edits = root, 0
        self.note = next(name for name in ("AGENTS.md", "CLAUDE.md") if (root / name).is_file())
        sources = Project(root).snapshot().repo.code.paths
        self.source = sources[len(sources) // 2]

    def edit_code(self) -> None:
        self._append(self.source, "batch_size_{0} = {0}")

    def edit_note(self) -> None:
        self._append(self.note, "- Queue {0} is drained every {0} minutes, and never by hand.")

    def add_name(self) -> None:
        self._append(self.note, "- Imports go through `read_batch_{0}()`.")

    def commit(self) -> None:
        """Without `git commit`, which would run the repository's hooks."""
        self.git("add", "--update")
        commit = self.git("commit-tree", "-p", "HEAD", "-m", "Work", self.git("write-tree", "--missing-ok"))
        self.git("update-ref", "HEAD", commit)

    def git(self, *arguments: str) -> str:
        settings = ("user.name=dev", "user.email=dev@example.invalid", f"core.hooksPath={os.devnull}")
        command = ["git", *(word for each in settings for word in ("-c", each)), *arguments]
        return subprocess.check_output(command, cwd=self.root, text=True).strip()

    def _append(self, path: str, line: str) -> None:
        self._edits += 1
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(f"\n{line.format(self._edits)}\n")


@contextmanager
def copy_of(repository: Path) -> Iterator[Copy]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Copy(Path(shutil.copytree(repository, Path(folder).resolve() / "project", symlinks=True)))
        copy.git("status")  # copying made the index stale
        yield copy
