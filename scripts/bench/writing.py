"""Runs the writing commands on a copy of each repository in a folder.

Prints each command's CPU seconds, the lines that were removed or changed, and the warnings that are new.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

COMMANDS = {
    "decide": ["decide", "Exports are written as CSV, not XLSX", "--because", "auditors open them in plain editors"],
    "checkpoint": ["checkpoint", "--yes"],
    "handoff": ["handoff", "--yes"],
    "brief": ["brief"],
}


def run(root: Path, *command: str) -> tuple[str, float]:
    environment = {"PATH": os.environ["PATH"], "HOME": str(root.parent / "home"), "LANG": "C.UTF-8"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        print(f"  {root.name}: {done.stderr.strip()}")
    return done.stdout, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def stilltrue(root: Path, *arguments: str) -> tuple[str, float]:
    return run(root, sys.executable, "-m", "stilltrue", *arguments)


def warnings(root: Path) -> dict[str, str]:
    findings = json.loads(stilltrue(root, "check", "--format", "json")[0])["findings"]
    return {
        each["fingerprint"]: f"{each['path']}:{each['line']} {each['message']}"
        for each in findings
        if each["severity"] in ("warning", "error")
    }


def measure(original: Path, root: Path) -> dict[str, float]:
    shutil.copytree(original, root, symlinks=True)
    known = warnings(root)
    seconds = {name: stilltrue(root, *arguments)[1] for name, arguments in COMMANDS.items()}
    difference = run(root, "diff", "-r", "--no-dereference", "--exclude=.git", str(original.resolve()), ".")[0]
    removed = sum(line.startswith("<") for line in difference.splitlines())
    new = [message for fingerprint, message in warnings(root).items() if fingerprint not in known]
    times = " ".join(f"{name} {value:.1f}" for name, value in seconds.items())
    print(f"{root.name}: {times}; {removed} lines removed; {len(new)} new warnings", *new, sep="\n  ", flush=True)
    return seconds


def main(folder_of_clones: Path, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        clones = sorted(path for path in folder_of_clones.iterdir() if path.is_dir())
        runs = [measure(clone, folder / clone.name) for clone in clones]
    for name in COMMANDS:
        seconds = [each[name] for each in runs]
        print(f"{name}: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")
