"""Runs the real Claude Code, Codex and Gemini CLI against a mock model, and checks what they send to it.

The clients are a separate install. Each run has an empty environment, a new home folder, and no network but loopback.
Needs Linux, `unshare`, `ip`, git and npm.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from clients import CLIENTS, PACKAGES

HERE = Path(__file__).resolve().parent
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def passes(name: str, modules: Path, program: Path) -> bool:
    folder = Path(tempfile.mkdtemp(prefix="stilltrue-agents-")).resolve()
    for each in ("home", "project", "bin", "tmp"):
        (folder / each).mkdir()
    (folder / "bin/stilltrue").symlink_to(program.absolute())
    (folder / "bin/node").symlink_to(shutil.which("node") or "node")
    environment = {"HOME": folder / "home", "TMPDIR": folder / "tmp", "PATH": f"{folder / 'bin'}:{SYSTEM_PATH}"}
    isolated = ["unshare", "--net", *["--map-root-user"] * (os.geteuid() != 0)]
    done = subprocess.run(
        [*isolated, sys.executable, HERE / "session.py", name, modules],
        cwd=folder / "project",
        env=environment | {"LANG": "C.UTF-8", "SHELL": "/bin/bash", "TERM": "xterm-256color"},
        check=False,
    )
    for address in folder.glob("home/.cache/stilltrue/worker/*.address"):
        address.unlink()  # which ends the hooks' worker
    if done.returncode:
        print(f"The files of this run are in {folder}.")
    else:
        shutil.rmtree(folder, ignore_errors=True)
    return not done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CLIENT", help=f"of {', '.join(CLIENTS)}; by default all")
    parser.add_argument("--clients", type=Path, default=HERE.parents[1] / "build/clients", help="where to install them")
    parser.add_argument("--program", type=Path, default=Path(sys.executable).with_name("stilltrue"))
    options = parser.parse_args()
    if unknown := set(options.names) - CLIENTS.keys():
        parser.error(f"no such client: {', '.join(unknown)}")
    modules = options.clients.resolve() / "node_modules"
    if not modules.is_dir():
        subprocess.run(["npm", "install", "--ignore-scripts", "--prefix", options.clients, *PACKAGES], check=True)
    results = [passes(name, modules, options.program) for name in options.names or CLIENTS]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
