"""What the benchmarks share."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

STILLTRUE = (sys.executable, "-m", "stilltrue")
# A child's peak memory starts at its parent's size, so a small process starts the command.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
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


def cost(command: tuple[str, ...], folder: Path, home: str) -> Cost:
    """Wall time, and the peak memory of the largest process. Exit code 1 only says that something was found."""
    environment = {"PATH": os.environ["PATH"], "HOME": home}
    said = subprocess.check_output([sys.executable, "-c", _TIMER, *command], cwd=folder, env=environment)
    code, seconds, kilobytes = map(float, said.split())
    if code not in (0, 1):
        raise SystemExit(f"{' '.join(command)} ended with code {code:.0f}.")
    return Cost(seconds, kilobytes / 1024)
