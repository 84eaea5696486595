"""Freezes the server into a folder, so that the extension needs no Python: `freeze.py FOLDER [GLIBC]`.

With GLIBC, such as 2.28, it fails if the result needs a newer one.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples" / "invoicer"
WORK = ROOT / "build" / "freeze"
# Optional imports of our libraries, which would bring in the development tools.
LEFT_OUT = ("tkinter", "mypy", "pytest", "hypothesis", "setuptools", "pydantic.mypy", "pydantic.v1", "readline")
# Wheels for Linux are built to use the system's own, and this machine's would need this machine's glibc.
EVERY_LINUX_HAS = ("libstdc++.so.6", "libgcc_s.so.1")


def main(folder: Path, glibc: str = "") -> None:
    # Commands, rules, readers, features and grammars are all imported by name, where PyInstaller cannot see it.
    grammars = [name for name in metadata.packages_distributions() if name.startswith("tree_sitter_")]
    PyInstaller.__main__.run(
        [
            os.fspath(ROOT / "server" / "stilltrue" / "__main__.py"),
            *("--name", "stilltrue", "--onedir", "--noconfirm", "--noupx", "--log-level", "ERROR"),
            *("--workpath", os.fspath(WORK), "--specpath", os.fspath(WORK), "--distpath", os.fspath(WORK / "dist")),
            *("--collect-submodules", "stilltrue", "--collect-data", "stilltrue"),
            f"--additional-hooks-dir={ROOT / 'scripts' / 'pyinstaller'}",
            *(f"--hidden-import={name}" for name in grammars),
            *(f"--exclude-module={name}" for name in LEFT_OUT),
            *(["--strip"] if sys.platform == "linux" and shutil.which("strip") else []),
        ]
    )
    # A .vsix cannot hold links.
    shutil.copytree(
        WORK / "dist" / "stilltrue", folder, symlinks=False, ignore=shutil.ignore_patterns(*EVERY_LINUX_HAS)
    )
    _try_out(folder / "stilltrue")
    if sys.platform == "linux":
        minor, file = _glibc_needed(folder)
        if glibc and minor > int(glibc.removeprefix("2.")):
            sys.exit(f"{file} needs glibc 2.{minor}, so the frozen server would not start on {glibc}.")
        print(f"The frozen server needs glibc 2.{minor} or later.")


def _glibc_needed(folder: Path) -> tuple[int, Path]:
    """The newest version of a symbol that any file asks for, and that file."""

    def minor(file: Path) -> int:
        listed = subprocess.run(["objdump", "--private-headers", file], capture_output=True, text=True, check=False)
        return max(map(int, re.findall(r"GLIBC_2\.(\d+)", listed.stdout)), default=0)

    return max((minor(file), file) for file in (folder / "stilltrue", *folder.rglob("*.so*")))


def _try_out(program: Path) -> None:
    """A module or data file that was left out would otherwise show only on a user's machine."""
    frozen, source = _check_example(program), _check_example(sys.executable, "-m", "stilltrue")
    if not frozen.stdout or frozen.stdout != source.stdout:
        sys.exit(f"The frozen server does not give the same findings as the source. {frozen.stderr.decode()}")


def _check_example(*command: str | Path) -> "subprocess.CompletedProcess[bytes]":
    """In an empty home folder, so that neither run takes its answers from the other's cache."""
    with tempfile.TemporaryDirectory() as home:
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), home)
        alone = {"STILLTRUE_NO_WORKER": "1"}
        arguments = [*command, "check", "--all", "--format=json"]
        return subprocess.run(arguments, cwd=EXAMPLE, env=kept | homes | alone, capture_output=True, check=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
