"""The one git runner. It reads, and it never runs a program that the repository's config names."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from stilltrue.repo.objects import EndedError, ObjectReader
from stilltrue.repo.stamps import Watch
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Cause, Gap, git_failure, record
from stilltrue.text.stopping import stop_if_asked

TIME_LIMIT_SECONDS = 20
# An older git ignores settings in the environment, and so would run what these switch off.
MIN_VERSION = (2, 31)
_MAX_OBJECTS_AT_ONCE = 32
_SETTINGS = {
    "core.fsmonitor": "",  # before 2.35.1, "false" is the name of a program
    "core.hooksPath": os.devnull,
    "core.longPaths": "true",  # or Git for Windows passes over paths of more than 260 characters
    "core.quotePath": "false",
    "log.showSignature": "false",
    "log.diffMerges": "separate",  # "remerge" runs merge drivers
    "blame.ignoreRevsFile": "",
    "color.ui": "false",
    "diff.autoRefreshIndex": "false",
    "submodule.recurse": "false",
}
_PROMISOR = re.compile(r"remote\..*\.promisor|extensions\.partialclone")
_INCLUDE = re.compile(r"include(?:if\..*)?\.path")
# In git's own folder. A ref is written by renaming a file, which shows in the folder that holds it.
_STATE_FILES = ("HEAD", "index", "config", "config.worktree", "packed-refs", "reftable", "shallow", "objects/pack")
_STATE_FILES_IN_INFO = ("exclude", "attributes", "grafts")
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
_ABOUT_THE_PAST = {"log", "show", "blame", "grep", "ls-tree", "cat-file", "merge-base", "rev-list"}
_NEVER_FILTERED = {"config", "rev-parse", "for-each-ref", "symbolic-ref", "count-objects", "check-ignore"}
_NEVER_FILTERED |= _ABOUT_THE_PAST - {"blame"}
# These say "no" with exit code 1. Others say it in these words, the last of a first commit's parent.
_MAY_SAY_NO = {"config", "rev-parse", "symbolic-ref", "check-ignore", "merge-base", "grep"}
_NO = re.compile(
    r"""no\ such\ path\ .*\ in\ \w+$
      | is\ outside\ repository(?:\ at\ .*)?$
      | does\ not\ have\ any\ commits\ yet$
      | (?:Not\ a\ valid\ object\ name|bad\ revision|unable\ to\ resolve\ revision:)\ '?\w+\^'?$""",
    re.MULTILINE | re.VERBOSE,
)


class Answer(NamedTuple):
    output: bytes | None  # None for "no", and for a failure
    complaints: str = ""


class _Setting(NamedTuple):
    origin: str
    name: str
    value: str


class _UnusableError(Exception):
    """It would not be safe to run git."""


class Git:
    """Runs in `root`, which may lie below the top of the work tree."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.top = top_of(root)
        self.failures: set[Gap] = set()  # with any, no answer should be kept
        self._hanging: set[str] = set()  # the commands that ran out of time once, and would again
        self._watch = Watch()
        self._reader = ObjectReader(self._start_reader, TIME_LIMIT_SECONDS)

    @cached_property
    def program(self) -> str | None:
        """Never one that came with the repository, as a bare `git` may be: Windows looks in the current folder."""
        top = self.top or self.root
        is_the_users = Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(top)  # noqa: PTH111 - never raises
        for folder in map(Path, os.get_exec_path()):
            found = folder / ("git.exe" if sys.platform == "win32" else "git")
            is_program = folder.is_absolute() and os.access(found, os.X_OK) and found.is_file()
            if is_program and (is_the_users or not folder.resolve().is_relative_to(top)):
                return str(found)
        return None

    def ask(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> Answer:
        """A failure is recorded as a gap."""
        stop_if_asked()
        if self.program is None or command in self._hanging:
            return Answer(None)
        try:
            done = subprocess.run(
                self._command_line(command, *args),
                cwd=self.root,
                env=_environment(_SETTINGS if command in _NEVER_FILTERED else _SETTINGS | self._filters_off),
                input=stdin,
                capture_output=True,
                timeout=TIME_LIMIT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return self._give_up(command)
        except (OSError, ValueError, _UnusableError) as error:
            return self.fail(f"git was not run: {error}.")
        answer = Answer(done.stdout if done.returncode in ok else None, done.stderr.decode("utf-8", "replace"))
        if answer.output is None and not self._is_expected(command, done.returncode, answer.complaints):
            return self.fail(_why_it_failed(command, done.returncode, answer.complaints))
        return answer

    def fail(self, message: str) -> Answer:
        self.failures.add(gap := Gap(Cause.GIT_FAILED, message))
        record(gap)
        return Answer(None)

    def run(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes | None:
        """Return the output, or None if git says no, is absent, fails or runs out of time."""
        return self.ask(command, *args, stdin=stdin, ok=ok).output

    def text(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> str | None:
        output = self.run(command, *args, stdin=stdin, ok=ok)
        return None if output is None else output.decode("utf-8", "replace")

    def fields(self, command: str, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> list[str]:
        """The NUL-separated output of a command run with `-z`; nothing if it fails."""
        return [field for field in (self.text(command, *args, stdin=stdin, ok=ok) or "").split("\0") if field]

    def commit_of(self, ref: str) -> str | None:
        # What is wrong with a ref, such as an upstream that is not set, is no failure of git's.
        asked = ("--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        found = (self.text("rev-parse", *asked, ok=(0, 1, 128)) or "").strip()
        return found if found.isalnum() else None

    def head(self) -> str | None:
        """None before the first commit."""
        if (commit := self.commit_of("HEAD")) is None:
            self.run("log", "-1", "--format=%H")  # which fails if HEAD is damaged instead
        return commit

    def checked_commit(self, ref: str) -> str:
        """The commit for a ref that a user gave. Only this reaches other git commands."""
        if commit := self.commit_of(ref):
            return commit
        failure = git_failure(self.failures)
        shallow = " It is a shallow clone, so that may not have been fetched." if self.is_shallow else ""
        raise StilltrueError(failure or f"{ref!r} is not a commit, branch or tag of this repository.{shallow}")

    @property
    def prefix(self) -> str | None:
        """What goes before a path of the root's to make it one of the repository. None if git does not answer."""
        return self._layout[3].removesuffix("\n") if self._layout else None

    @property
    def is_shallow(self) -> bool:
        return self._layout[:1] == ["true"]

    @cached_property
    def is_partial(self) -> bool:
        return any(_PROMISOR.fullmatch(each.name) for each in self._config or ())

    def watch(self) -> None:
        """Note the files on which git's answers rest, besides those below the root."""
        own = {self.root / folder for folder in self._layout[1:3]}
        top, home = self.top or self.root, Path(os.path.expanduser("~"))  # noqa: PTH111 - never raises
        personal = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
        files = {home / ".gitconfig", *(personal / name for name in ("config", "ignore", "attributes"))}
        for folder in own:
            files.update(folder / name for name in _STATE_FILES)
            files.update(folder / "info" / name for name in _STATE_FILES_IN_INFO)
            files.update(Path(parent) for parent, _, _ in os.walk(folder / "refs"))
        for origin, name, value in self._config or ():
            files.add(source := top / origin.removeprefix("file:"))
            if (is_included := _INCLUDE.fullmatch(name)) or name in ("core.excludesfile", "core.attributesfile"):
                files.add((source.parent if is_included else top) / os.path.expanduser(value))  # noqa: PTH111
        above = (folder for folder in self.root.parents if folder.is_relative_to(top))
        files.update(folder / name for folder in above for name in (".gitignore", ".gitattributes"))
        self._watch.add(files)

    def is_as_it_was(self) -> bool:
        """True if no commit, ref, setting or index has changed since `watch`."""
        vars(self).pop("_config", None)  # which filters to switch off is too grave a matter to go by stamps
        return top_of(self.root) == self.top and self._watch.is_quiet()

    def fetched_so_far(self) -> str:
        """Empty for a whole clone. For a shallow or partial one, it changes when more is fetched."""
        return self.text("count-objects", "-v") or "" if self.is_shallow or self.is_partial else ""

    def objects(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each blob, or None where there is no such file. It ends early if git does."""
        asked = [" ".join(name.splitlines()).encode("utf-8", "replace") for name in names]
        done = 0
        while done < len(asked) and self.program and "cat-file" not in self._hanging:
            stop_if_asked()
            try:
                contents = self._reader.read(asked[done : done + _MAX_OBJECTS_AT_ONCE])
            except EndedError as ended:
                if ended.timed_out:
                    self._give_up("cat-file")
                elif not self.is_partial:
                    self.fail(_why_it_failed("cat-file", ended.code, ""))
                return
            except (OSError, ValueError, _UnusableError) as error:
                self.fail(f"git was not run: {error}.")
                return
            done += len(contents)
            yield from contents

    def rest(self) -> None:
        """End the git that `objects` left running, as it would by itself in a moment."""
        self._reader.close()

    def _start_reader(self) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        return subprocess.Popen(
            self._command_line("cat-file", "--batch"),
            cwd=self.root,
            env=_environment(_SETTINGS),
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            bufsize=1 << 16,
        )

    def _command_line(self, command: str, *args: str) -> list[str]:
        program = str(self.program)
        _require_version(program)
        return [program, "--no-pager", "--no-optional-locks", command, *_GUARDS.get(command, ()), *args]

    def _give_up(self, command: str) -> Answer:
        self._hanging.add(command)
        return self.fail(f"git {command} did not answer in {TIME_LIMIT_SECONDS} s.")

    def _is_expected(self, command: str, code: int, complaints: str) -> bool:
        if (code == 1 and command in _MAY_SAY_NO) or _NO.search(complaints):
            return True
        # A partial clone lacks old files, and is a gap of its own.
        return code > 0 and (command in _ABOUT_THE_PAST or command == "diff") and self.is_partial

    @cached_property
    def _layout(self) -> list[str]:
        asked = ("--is-shallow-repository", "--git-dir", "--git-common-dir", "--show-prefix")
        lines = os.fsdecode(self.run("rev-parse", *asked) or b"").split("\n", len(asked) - 1)
        return lines if len(lines) == len(asked) else []

    @cached_property
    def _config(self) -> list[_Setting] | None:
        if (listed := self.run("config", "-z", "--show-origin", "--list")) is None:
            return None
        # A name that is not UTF-8 must come back as the same bytes.
        fields = os.fsdecode(listed).split("\0")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        return [_Setting(origin, *setting.partition("\n")[::2]) for origin, setting in pairs]

    @property
    def _filters_off(self) -> dict[str, str]:
        if (config := self._config) is None:
            raise _UnusableError("its config could not be read")
        names = (each.name for each in config if each.name.startswith("filter."))
        return {name: "false" if name.endswith(".required") else "" for name in names}


def top_of(folder: Path) -> Path | None:
    """The top of the work tree that a folder is in."""
    return next((each for each in (folder, *folder.parents) if is_top(each)), None)


def is_top(folder: Path) -> bool:
    """An empty `.git`, such as an agent's sandbox leaves behind, makes no repository."""
    try:
        return bool(os.listdir(folder / ".git"))  # noqa: PTH208
    except (OSError, ValueError):  # a worktree's is a file, and a transcript's folder may hold a NUL
        return os.path.lexists(folder / ".git")


@lru_cache(maxsize=4)
def _require_version(program: str) -> None:
    """Asked outside the repository. A refusal is not cached, so an upgrade needs no restart."""
    done = subprocess.run(
        [program, "--version"],
        cwd=Path(program).parent,
        env=_environment({}),
        input=b"",
        capture_output=True,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    found = re.search(r"git version (\d+)\.(\d+)", done.stdout.decode("latin-1"))
    needed = "Stilltrue needs git {}.{} or later".format(*MIN_VERSION)
    if found is None:
        raise _UnusableError(f"{program} did not say its version, and {needed}")
    if (int(found[1]), int(found[2])) < MIN_VERSION:
        raise _UnusableError(f"{needed}, and {program} is {found[1]}.{found[2]}")


def _why_it_failed(command: str, code: int, complaints: str) -> str:
    if "safe.directory" in complaints:
        advice = next((line.strip() for line in complaints.splitlines() if "safe.directory" in line), "")
        return f"git refuses this repository, which is another user's. If you trust it, run: {advice}"
    lines = [
        line for line in complaints.splitlines() if line.startswith(("fatal:", "error:"))
    ] or complaints.splitlines()
    return f"git {command} failed ({lines[-1].strip()[:200] if lines else f'exit code {code}'})."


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
    pairs = [*(("safe.directory", folder) for folder in _safe_directories()), *settings.items()]
    for index, (key, value) in enumerate(pairs):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    # A partial clone would otherwise fetch the blobs that it lacks.
    offline = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
    return environment | offline | {"GIT_CONFIG_COUNT": str(len(pairs)), "LC_ALL": "C"}


def _safe_directories() -> list[str]:
    """Those that the user gave in the environment, or to the `git -c` that runs us as a hook."""
    given = os.environ
    count = given.get("GIT_CONFIG_COUNT", "")
    numbers = range(min(int(count), len(given)) if count.isdecimal() else 0)
    settings = [f"{given.get(f'GIT_CONFIG_KEY_{n}')}={given.get(f'GIT_CONFIG_VALUE_{n}', '')}" for n in numbers]
    with suppress(ValueError):
        settings += shlex.split(given.get("GIT_CONFIG_PARAMETERS", ""))
    return [value for key, _, value in (each.partition("=") for each in settings) if key.lower() == "safe.directory"]
