"""Stand-ins for git, which run a few lines of shell and then the real one."""

import os
import shutil
import sys

import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
ANOTHER_USERS = "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1"
_REAL = shutil.which("git")


def wrap_git(folder, monkeypatch, script):
    folder.mkdir(exist_ok=True)
    (folder / "git").write_text(f'#!/bin/sh\n{script}\nexec "{_REAL}" "$@"\n')
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def failing(command, switch="/"):
    """It fails for as long as `switch` exists."""
    return f'case " $* " in *" {command} "*) [ -e "{switch}" ] && echo "fatal: disk on fire" >&2 && exit 128;; esac'
