"""Times `stilltrue check` with an empty and a warm cache. Run: python scripts/bench/check.py PROJECT [PEER COMMAND ...]

A peer, such as `agnix .`, is timed in the same run. Nothing in the project is changed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 3


def seconds(command: list[str], project: str, home: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=project, env={"PATH": os.environ["PATH"], "HOME": home}, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    project, *peer = sys.argv[1:]
    check = [sys.executable, "-m", "stilltrue", "check"]
    commands = {"check, empty cache": check, "check, warm cache": check} | ({peer[0]: peer} if peer else {})
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as home:
            for name, command in commands.items():
                times[name].append(seconds(command, project, home))
    for name, taken in times.items():
        print(f"{name}: {statistics.median(taken):.2f} s, the median of {RUNS}")


if __name__ == "__main__":
    main()
