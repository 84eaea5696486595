"""Freezes the server into a folder, so that the extension needs no Python: `freeze.py FOLDER`."""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples" / "invoicer"
WORK = ROOT / "build" / "freeze"
# Optional imports of our libraries, which would bring in the development tools.
LEFT_OUT = ("tkinter", "mypy", "pytest", "hypothesis", "setuptools", "pydantic.mypy", "pydantic.v1", "readline")


def main(folder: Path) -> None:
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
    shutil.copytree(WORK / "dist" / "stilltrue", folder, symlinks=False)
    _try_out(folder / "stilltrue")


def _try_out(program: Path) -> None:
    """A module or data file that was left out would otherwise show only on a user's machine."""
    frozen, source = (
        subprocess.run([*command, "check", "--all", "--format=json"], cwd=EXAMPLE, capture_output=True, check=False)
        for command in ([program], [sys.executable, "-m", "stilltrue"])
    )
    if not frozen.stdout or frozen.stdout != source.stdout:
        sys.exit(f"The frozen server does not give the same findings as the source. {frozen.stderr.decode()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
