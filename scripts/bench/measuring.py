"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

STILLTRUE = (sys.executable, "-m", "stilltrue")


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


def cost(command: tuple[str, ...], folder: Path, home: str) -> Cost:
    """Wall time, and the peak memory of the largest process. Exit code 1 only says that something was found."""
    environment, start = {"PATH": os.environ["PATH"], "HOME": home}, time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} ended with code {child.returncode}.")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
