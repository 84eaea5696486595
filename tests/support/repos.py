"""Tiny repositories, written as text.

    === commit 2026-03-02 Optional subject
    --- CLAUDE.md
    Prices are formatted in `src/money.ts`. ⟦stale-path⟧
    --- src/money.ts
    === uncommitted
    --- src/money.ts -> src/lib/money.ts
    --- old.txt (delete)

Text before the first file describes the case. With no `===` step the folder has no git.
A mark ends a line that a warning of that rule must touch: `⟦a|b⟧` takes either rule, `⟦a?⟧` allows the
warning without asking for it, and `⟦a*⟧` takes it anywhere in the file.
"""

import os
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

_MARK = re.compile(r" ?⟦([a-z|-]+)([?*]?)⟧")


class Mark(NamedTuple):
    path: str
    line: int
    rules: list
    mode: str


def git(root, *args, day="2026-01-01"):
    when = f"{day}T12:00:00Z"
    settings = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "-c", "maintenance.auto=false"]
    environment = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    done = subprocess.run(["git", *settings, *args], cwd=root, env=environment, check=True, capture_output=True)
    return done.stdout.decode().strip()


def build(root, case):
    """Write the case into `root`, and return its marks."""
    marks = {}
    root.mkdir(parents=True, exist_ok=True)
    opening, *steps = re.split(r"^=== (.*)\n", textwrap.dedent(case), flags=re.M)
    _write_files(root, opening, marks)
    if steps and not (root / ".git").exists():
        git(root, "init", "-b", "main")
    for head, files in zip(steps[::2], steps[1::2], strict=True):
        _write_files(root, files, marks)
        if head.startswith("commit"):
            _, day, *subject = head.split()
            git(root, "add", "-A")
            git(root, "commit", "--allow-empty", "-m", " ".join(subject) or "Work", day=day)
    return [Mark(path, *mark) for path, found in marks.items() for mark in found]


def stilltrue(root, *args, stdin=""):
    """Run the real command line."""
    command = [sys.executable, "-m", "stilltrue", *args]
    # As bytes, or Windows would change the input's line ends.
    done = subprocess.run(command, cwd=root, input=stdin.encode(), capture_output=True, check=False)
    done.stdout, done.stderr = (re.sub(r"\r\n?", "\n", each.decode()) for each in (done.stdout, done.stderr))
    return done


def _write_files(root, text, marks):
    _, *files = re.split(r"^--- (\S.*)\n?", text, flags=re.M)
    for head, body in zip(files[::2], files[1::2], strict=True):
        old, _, name = head.removesuffix(" (delete)").rpartition(" -> ")
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if head.endswith(" (delete)"):
            (root / name).unlink()
            marks.pop(name, None)
            _prune(root, name)
        elif old:
            (root / old).rename(root / name)
            marks[name] = marks.pop(old, [])
            _prune(root, old)
        else:
            lines = enumerate(body.split("\n"), 1)
            marks[name] = [(n, rules.split("|"), mode) for n, line in lines for rules, mode in _MARK.findall(line)]
            (root / name).write_bytes(_MARK.sub("", body).encode())


def _prune(root, gone):
    folder = (root / gone).parent
    while folder != root and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent
