"""The one git runner. It reads, and it never runs a program that the repository's config names."""

import io
import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue.text.errors import StilltrueError
from stilltrue.text.stopping import stop_if_asked

TIME_LIMIT_SECONDS = 20
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "log.showSignature": "false",
    "blame.ignoreRevsFile": "",
    "color.ui": "false",
    "diff.autoRefreshIndex": "false",
    "submodule.recurse": "false",
}
_DIFF_GUARDS = ("--no-textconv", "--no-ext-diff", "--ignore-submodules")
_GUARDS = {
    "diff": _DIFF_GUARDS,
    "log": _DIFF_GUARDS,
    "show": _DIFF_GUARDS,
    "blame": ("--no-textconv",),
    "grep": ("--no-textconv",),
    "status": ("--ignore-submodules",),
}
# Hooks inherit variables that point git at another repository or index.
_KEPT_VARIABLES = {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"}
# We give these only commits, so they answer the same for as long as `History.state` holds.
_ABOUT_THE_PAST = {"log", "show", "blame", "grep", "ls-tree", "cat-file", "merge-base", "rev-list"}


class Question(NamedTuple):
    command: str
    args: tuple[str, ...]
    stdin: bytes
    ok: tuple[int, ...]


class Git:
    """Runs in `root`, which may lie below the top of the work tree."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.about_the_present: dict[Question, bytes | None] = {}  # what was asked, and the answer
        self.was_cut_short = False  # then some evidence is missing, and no answer should be kept
        self._hanging: set[str] = set()  # the commands that ran out of time once, and would again

    def run(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes | None:
        """Return the output, or None if git is absent, fails or runs out of time."""
        stop_if_asked()
        if command in self._hanging:
            return None
        reads_work_tree = command in ("diff", "status", "blame", "ls-files")
        settings = _SETTINGS | self._filters_off if reads_work_tree else _SETTINGS
        try:
            done = subprocess.run(
                ["git", "--no-pager", "--no-optional-locks", command, *_GUARDS.get(command, ()), *args],
                cwd=self.root,
                env=_environment(settings),
                input=stdin,
                capture_output=True,
                timeout=TIME_LIMIT_SECONDS,
                check=False,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            if isinstance(error, subprocess.TimeoutExpired):
                self._hanging.add(command)
            self.was_cut_short = True
            return None
        self.was_cut_short |= done.returncode < 0
        answer = done.stdout if done.returncode in ok else None
        if command not in _ABOUT_THE_PAST:
            self.about_the_present[Question(command, args, stdin, ok)] = answer
        return answer

    def text(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> str | None:
        output = self.run(command, *args, stdin=stdin, ok=ok)
        return None if output is None else output.decode("utf-8", "replace")

    def fields(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> list[str]:
        """The NUL-separated output of a command run with `-z`; nothing if it fails."""
        return [field for field in (self.text(command, *args, stdin=stdin, ok=ok) or "").split("\0") if field]

    def commit_of(self, ref: str) -> str | None:
        found = self.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return found.strip() if found else None

    def checked_commit(self, ref: str) -> str:
        """The commit for a ref that a user gave. Only this reaches other git commands."""
        if commit := self.commit_of(ref):
            return commit
        raise StilltrueError(f"{ref!r} is not a commit, branch or tag of this repository.")

    def fetched_so_far(self) -> str:
        """Empty for a whole clone. For a shallow or partial one, it changes when more is fetched."""
        is_shallow = (self.text("rev-parse", "--is-shallow-repository") or "").strip() == "true"
        is_partial = self.run("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
        return self.text("count-objects", "-v") or "" if is_shallow or is_partial else ""

    def files_at(self, versions: list[tuple[str, str]]) -> list[bytes | None]:
        """The content of each (commit, path), or None where there is no such file."""
        asked = "".join(f"{commit}:./{' '.join(path.splitlines())}\n" for commit, path in versions)
        output = io.BytesIO(self.run("cat-file", "--batch", stdin=asked.encode("utf-8", "replace")) or b"")
        contents: list[bytes | None] = []
        while header := output.readline().split():
            content = output.read(int(header[-1]) + 1)[:-1] if header[-1].isdigit() else None
            contents.append(content if header[-2] == b"blob" else None)
        return contents

    @cached_property
    def _filters_off(self) -> dict[str, str]:
        names = self.fields("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        return {name: "false" if name.endswith(".required") else "" for name in names}


def child_environment() -> dict[str, str]:
    """The environment for another program. A frozen server's own libraries must not leak into it."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def _environment(settings: dict[str, str]) -> dict[str, str]:
    environment = {
        name: value
        for name, value in child_environment().items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    # A partial clone would otherwise fetch the blobs that it lacks.
    offline = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
    return environment | offline | {"GIT_CONFIG_COUNT": str(len(settings)), "LC_ALL": "C"}
