"""Which files and folders there are."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from stilltrue.repo.git import Git, is_top
from stilltrue.repo.stamps import Watch
from stilltrue.text.gaps import Cause, Gap, collecting, record, unread
from stilltrue.text.plurals import counted
from stilltrue.text.words import WordLists

MAX_WALKED_FILES = 50_000
_NOT_OPENED = re.compile(r"^warning: could not open directory '(.*?)/?': (.*)$", re.MULTILINE)
_WORDS = WordLists(__file__, "words.toml")


class PathIndex:
    """A set of file paths, with their folders, searchable by how they end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def folders(self) -> frozenset[str]:
        folders: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        return frozenset(folders)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(self.files | self.folders):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending_with(self, tail: str) -> list[str]:
        return [path for path in self.named(tail.rpartition("/")[2]) if path == tail or path.endswith(f"/{tail}")]


class Listing(PathIndex):
    """The files that git tracks or would track. `ignored` holds the top of each ignored thing; folders end in `/`."""

    def __init__(self, files: Iterable[str], ignored: Iterable[str] = (), unwatched: Iterable[str] = ()) -> None:
        super().__init__(files)
        self.ignored = tuple(ignored)
        self.unwatched = frozenset(unwatched)  # git was told not to look at them, as in a sparse checkout

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listing) and self._contents == other._contents

    def __hash__(self) -> int:
        return hash(self.files)

    @property
    def _contents(self) -> object:
        return self.files, self.ignored, self.unwatched

    @cached_property
    def ordered(self) -> tuple[str, ...]:
        return tuple(sorted(self.files))


def list_files(root: Path, git: Git | None) -> tuple[Listing, frozenset[str]]:
    """With those of the files that git does not track yet."""
    if git is None:
        return _walk_without_git(root), frozenset()
    answer = git.ask("ls-files", "-z", "-v", "--cached", "--deleted", "--others", "--exclude-standard")
    if not answer.output:
        return _walk_without_git(root), frozenset()  # git failed, as it does with a damaged index
    tagged = answer.output.decode("utf-8", "replace").split("\0")[:-1]
    record(*(_unread_folder(*found) for found in _NOT_OPENED.findall(answer.complaints)))
    # Git takes a file that it may not look at for deleted.
    deleted = {field[2:] for field in tagged if field[0] in "Rr" and not is_out_of_reach(root / field[2:])}
    if absent := sum(field[0] in "Ss" and not os.path.lexists(f"{root}/{field[2:]}") for field in tagged):
        record(Gap(Cause.NOT_READ, f"This is a sparse checkout, which leaves {counted(absent, 'file')} unread."))
    # A nested repository or worktree is listed as a folder, and is somebody else's.
    files = {field[2:] for field in tagged if not field.endswith("/")} - deleted
    ignored = git.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    untracked = frozenset(field[2:] for field in tagged if field[0] == "?" and not field.endswith("/"))
    return Listing(files, ignored, (field[2:] for field in tagged if field[0] in "Ssh")), untracked


class Survey:
    """A listing, with the means to tell without git whether it is still right."""

    def __init__(self, root: Path, git: Git | None) -> None:
        self._root, self._git, self._watch = root, git, Watch()
        listing, self.untracked = list_files(root, git)
        self.listing = listing
        self._watch.add(root / path for path in (*listing.files, *listing.ignored) if path.endswith(".gitignore"))
        self._absent = {path for path in listing.unwatched if not os.path.lexists(f"{root}/{path}")}

    def holds(self, git: Git | None) -> bool:
        if git is None or git is not self._git or not self._watch.is_quiet():
            return False
        expected, closed = self._expected
        found, folders = set(), [""]
        try:
            while folders:
                folder = folders.pop()
                with os.scandir(f"{self._root}/{folder}") as entries:
                    inside = {folder + entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
                if inside.pop(f"{folder}.git", None) is not None and folder and folder[:-1] not in self.listing.folders:
                    continue  # a nested repository
                for path, is_folder in inside.items():
                    if is_folder and path not in closed:
                        folders.append(f"{path}/")
                    else:
                        found.add(path)
        except OSError:
            return False
        return found == expected

    @cached_property
    def _expected(self) -> tuple[set[str], set[str]]:
        """All that a walk should find, and the part of it that is not entered: ignored folders and submodules."""
        listing = self.listing
        # Git also lists a folder whose files happen to be all ignored, and the next one there may not be.
        folders = "\0".join(f"./{path[:-1]}" for path in listing.ignored if path.endswith("/")).encode()
        asked = ("check-ignore", "--no-index", "-z", "--stdin")
        ruled_out = self._git.fields(*asked, stdin=folders, ok=(0, 1)) if self._git and folders else []
        closed = {*listing.files, *(path.removeprefix("./") for path in ruled_out)}
        return closed.union(path for path in listing.ignored if not path.endswith("/")) - self._absent, closed


def walk(root: Path, folder: str = "") -> Iterator[str]:
    """The files below a folder, leaving out installed packages, links to folders and nested repositories."""
    count = 0

    def on_error(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            record(_unread_folder(Path(error.filename).relative_to(root).as_posix(), error.strerror))

    for parent, folders, files in os.walk(root / folder, onerror=on_error):
        here = Path(parent)
        folders[:] = sorted(name for name in folders if name not in _WORDS["installed"] and not is_top(here / name))
        prefix = "" if here == root else f"{here.relative_to(root).as_posix()}/"
        yield from (prefix + name for name in sorted(files))
        if (count := count + len(files)) > MAX_WALKED_FILES:
            where = folder or "This folder, which git does not list,"
            record(
                Gap(Cause.LIMIT, f"{where} has more than {MAX_WALKED_FILES:,} files. The rest were not read.", folder)
            )
            return


def is_out_of_reach(path: Path) -> bool:
    """True if a folder above it may not be searched, so that it is not known whether it exists."""
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return False


def _unread_folder(folder: str, reason: str | None) -> Gap:
    return unread(f"{folder}/", f"cannot be opened ({reason})")


def is_vendored(path: str) -> bool:
    """True for somebody else's files, and for build output."""
    return any(name in _WORDS["installed"] or name in _WORDS["vendored"] for name in path.lower().split("/")[:-1])


def _walk_without_git(root: Path) -> Listing:
    with collecting() as gaps:
        files = list(walk(root))
    ignored: set[str] = set()
    for rules in (path for path in files if path.rpartition("/")[2] == ".gitignore"):
        folder = rules.removesuffix(".gitignore")
        inside = [path.removeprefix(folder) for path in files if path.startswith(folder)]
        ignored.update(folder + path for path in ignored_by(root / rules, inside))
    unwanted = ignored_by(root / ".gitignore", (gap.path for gap in gaps)) if gaps else ()
    record(*(gap for gap in gaps if gap.path not in unwanted))
    return Listing(set(files) - ignored, sorted(ignored))


def ignored_by(rules: Path, paths: Iterable[str]) -> list[str]:
    """The paths that a .gitignore file matches, for a folder where git cannot be asked."""
    from pathspec import GitIgnoreSpec

    try:
        lines = rules.read_text(encoding="utf-8", errors="replace").splitlines() if rules.is_file() else []
        spec = GitIgnoreSpec.from_lines(lines)
    except (OSError, ValueError):
        return []
    return [path for path in paths if spec.match_file(path)]
