"""What git remembers. Every answer is empty where git, or the object that it needs, is missing."""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any

from stilltrue.repo.background import in_background
from stilltrue.repo.blame import Blame, blame
from stilltrue.repo.code.languages import PARSED_ENDINGS
from stilltrue.repo.git import Git
from stilltrue.repo.listing import PathIndex
from stilltrue.repo.old_words import BLOB_ID_LENGTH, OldWords
from stilltrue.repo.timeline import Commit, Revision, Timeline
from stilltrue.repo.tree import MAX_FILE_BYTES, Tree
from stilltrue.store.cache import content_id
from stilltrue.store.facts import Table
from stilltrue.text.document import Document, Location
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import Cause

__all__ = ["Commit", "History"]

_MAX_COMMITS_FOLLOWED = 200  # when HEAD has moved further, git is asked afresh
_REVISIONS_AT_ONCE = 16
_WITH_PATHS = ("-z", "--format=%x01%H %at %s", "--name-only", "--no-renames", "--relative")
_PULL_REQUEST = re.compile(r"^Merge pull request #(\d+)\b|^Merged PR (\d+)\b|\(#(\d+)\)$")


def _is_code(path: str) -> bool:
    return path.endswith(PARSED_ENDINGS) or (path.startswith(".github/") and path.endswith((".yml", ".yaml")))


class History:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._expected: dict[str, None] = {}
        self._asked_ahead: list[Future[object]] = []
        self._is_walking = False

    @property
    def is_missing(self) -> bool:
        """True where not all the commits can be seen. One lost object hides none, and a folder without git has none."""
        causes = {gap.cause for gap in self._tree.gaps}
        return Cause.NO_HISTORY in causes or (Cause.GIT_FAILED in causes and not self._timeline.commits)

    def written_in(self, at: Location) -> Commit | None:
        """The commit that last wrote a line, white space and moves aside. None if it is not committed."""
        line = at.line
        versions = self._blame(at.path).get(_words_on(at.document, line), [])
        after = bisect_left(versions, line, key=lambda each: each[0])
        nearest = versions[max(0, after - 1) : after + 1]
        return Commit(*min(nearest, key=lambda each: abs(each[0] - line))[1:]) if nearest else None

    def files_at(self, commit: str) -> PathIndex:
        def list_files() -> PathIndex:
            git = self._tree.git
            return PathIndex(map(sys.intern, git.fields("ls-tree", "-r", "-z", "--name-only", commit) if git else ()))

        return self._tree.memo.get(("files at", commit), self.depth, list_files)

    def document_at(self, commit: str, path: str) -> Document | None:
        """None unless it exists and is text. It is one object for all commits at which it was the same."""
        git, memo = self._tree.git, self._tree.memo

        def read() -> Document | None:
            data = next(git.objects([f"{commit}:./{path}"]), None) if git else None
            if data is not None and len(data) <= MAX_FILE_BYTES:
                with suppress(UnreadableError):
                    return memo.get(("old text", path, content_id(data)), None, lambda: Document.from_bytes(path, data))
            return None

        return memo.get(("old document", commit, path), self.depth, read)

    def documents_at(self, versions: Iterable[tuple[str, str]]) -> Iterator[Document]:
        """Each (commit, path) that exists and is text."""
        return filter(None, (self.document_at(commit, path) for commit, path in versions))

    @cached_property
    def departed(self) -> PathIndex:
        """Every path that was once deleted or moved. Some have come back since."""
        return self._tree.memo.get("departed", self._timeline, lambda: PathIndex(self._timeline.departures))

    def departure(self, path: str) -> Commit | None:
        """The commit that last took a file away, or the last file of a folder."""
        gone = (self._timeline.departures.get(path), *self.departures_below(path).values())
        return max(filter(None, gone), key=lambda commit: commit.time, default=None)

    def times_deleted(self, path: str) -> int:
        return sum(not each.new for each in self._timeline.revisions_of(path))

    def departures_below(self, folder: str) -> dict[str, Commit]:
        return self._timeline.departures_below(folder)

    def changed_after(self, commits: Set[str]) -> frozenset[str]:
        """The files that a later commit than one of these has changed, and perhaps some more."""
        timeline, base = self._timeline, self.ask("merge-base", "--octopus", *sorted(commits)).strip()
        return self._tree.memo.get("changed after", (timeline, base), partial(timeline.changed_after, base))

    def expect(self, words: Iterable[str]) -> None:
        """Reading old files is most of a search, so these words will be looked for along with the next one."""
        self._expected = self._expected | dict.fromkeys(words)

    def files_with(self, word: str, commit: str, among: Callable[[str], bool] = _is_code) -> list[str]:
        """The files that held a whole word at a commit, in order. `among` goes by their paths, and has a name."""
        if (git := self._tree.git) is None or self._tree.head is None or not word:
            return []

        def find() -> list[str]:
            blobs = _blobs_at(git, commit, among)
            found = self._old_words(git, whole=True).counts(word, blobs.keys(), files)
            return sorted(path for blob in found for path in blobs[blob])

        files = f"{among.__module__}.{among.__qualname__} at {commit}"
        return list(self.remembered(f"{word} in {files}", find))

    def added_in(self, commit: Commit | None) -> list[str]:
        """The paths that are new in a commit, or with None since HEAD."""
        if commit is None:
            return sorted(self._tree.listing.files - self.files_at(self._tree.head or "").files)
        asked = ("--diff-filter=A", f"{commit.sha}^!", "--")
        return [path for _, paths in _with_paths(self.ask("log", *_WITH_PATHS, *asked)) for path in paths]

    def last_change_of(self, text: str, paths: Iterable[str], *, after: str | None = None) -> Commit | None:
        """The newest commit that added or removed the text in those files, and left it as it is today."""
        timeline = self._timeline

        def last_in(path: str) -> int:
            revisions = [
                each for each in timeline.revisions_of(path) if not after or timeline.is_after(each.number, after)
            ]
            today = self.document_at(self._tree.head or "", path) if revisions else None
            is_there = today is not None and text in today.text
            changes = self._changes_of(text, revisions[::-1])
            return next((number for number, count in changes if is_there or not count), -1)

        def find() -> Commit | None:
            return timeline.commit(last) if (last := max(map(last_in, files), default=-1)) >= 0 else None

        files = tuple(paths)
        return self._tree.memo.get(("last change", text, files, after), timeline, find)

    def first_mention(self, text: str, path: str) -> Commit | None:
        """The commit that first put the text in a file."""
        timeline, path = self._timeline, self._behind(path)

        def find() -> Commit | None:
            return next(
                (timeline.commit(each) for each, _ in self._changes_of(text, timeline.revisions_of(path))), None
            )

        return self._tree.memo.get(("first mention", text, path), timeline, find)

    def commits_touching(self, paths: Iterable[str], limit: int) -> list[tuple[Commit, list[str]]]:
        """Newest first, each with those of the paths that it changed."""
        files = tuple(paths)

        def ask(git: Git, head: str) -> str:
            return (
                git.text("log", *_WITH_PATHS, f"-{limit}", head, "--", *(f":(literal){each}" for each in files)) or ""
            )

        return _with_paths(self._until_touched(f"last {limit} commits", files, ask) or "") if files else []

    @cached_property
    def merged_pull_requests(self) -> dict[int, Commit]:
        def find() -> dict[int, Commit]:
            numbered = ((_PULL_REQUEST.search(commit.subject), commit) for commit in reversed(self._timeline.commits))
            return {int(number[number.lastindex or 0]): commit for number, commit in numbered if number}

        return self._tree.memo.get("merged pull requests", self._timeline, find)

    @cached_property
    def tags(self) -> frozenset[str]:
        # `git tag` sorts as the config says, and sorting by signature runs a program.
        git, listing = self._tree.git, ("for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags")
        return self._tree.memo.get("tags", git, lambda: frozenset(((git and git.text(*listing)) or "").split()))

    @cached_property
    def depth(self) -> str:
        """All that an answer about a named commit depends on: it changes when a shallow or partial clone grows."""
        git = self._tree.git
        return self._tree.memo.get("depth", git, git.fetched_so_far) if git else "no git"

    @property
    def state(self) -> tuple[str | None, str]:
        """What any answer about the past depends on."""
        return self._tree.head, self.depth

    def remembered(self, name: str, compute: Callable[[], Any]) -> Any:
        """A JSON value that depends only on the commits that its name gives. It is kept on disk too."""
        return self._table("history").get(name, compute)

    def ask(self, command: str, *args: str) -> str:
        """Git's answer about a named commit."""
        git = self._tree.git
        return str(self.remembered("\0".join((command, *args)), lambda: (git and git.text(command, *args)) or ""))

    def ask_ahead(self, name: Hashable, ask: Callable[[], object]) -> None:
        """Run questions in the background, once for each name. Whoever asks them later gets the answers, or waits."""
        if self._tree.head:
            self._tree.memo.get(("asked ahead", name), self.state, lambda: self._asked_ahead.append(in_background(ask)))

    def ask_ahead_about(self, notes: Callable[[], Iterable[str]]) -> None:
        """What checking those notes is likely to need. Git walks the history while they are read."""
        self._is_walking = True
        self.ask_ahead("timeline", lambda: self._timeline)
        spare = Git(self._tree.root)  # where it fails, the check is not incomplete: the answer may never be needed
        for path in notes():
            self.ask_ahead(("blame", path), partial(self._blame, path, spare))

    def rest(self) -> None:
        """Drop the questions that were asked ahead and not needed."""
        while self._asked_ahead:
            self._asked_ahead.pop().cancel()
        if self._tree.git:
            self._tree.git.rest()

    def _table(self, name: str) -> Table:
        return self._tree.facts.table(name, self.depth)

    @property
    def _timeline(self) -> Timeline:
        git, head = self._tree.git, self._tree.head

        def read() -> Timeline:
            return Timeline.read(git, head, self._table("timeline")) if git and head else Timeline([], {})

        return self._tree.memo.get("timeline", self.state, read)

    def _old_words(self, git: Git, *, whole: bool) -> OldWords:
        return OldWords(git, self._table("old words" if whole else "old texts"), self._expected, whole=whole)

    def _changes_of(self, text: str, revisions: list[Revision]) -> Iterator[tuple[int, int]]:
        """The number of each commit that changed how often the text stands in the file, and how often it then did."""
        for start in range(0, len(revisions) if text else 0, _REVISIONS_AT_ONCE):
            some, git = revisions[start : start + _REVISIONS_AT_ONCE], self._tree.git
            blobs = {blob for each in some for blob in (each.old, each.new) if blob}
            counts = self._old_words(git, whole=False).counts(text, blobs) if git else {}
            yield from ((at, counts.get(new, 0)) for at, old, new in some if counts.get(old) != counts.get(new))

    def _until_touched(
        self, what: str, paths: tuple[str, ...], ask: Callable[[Git, str], Any], spare: Git | None = None
    ) -> Any:
        """An answer about the past of some files or folders, which holds until a commit changes one of them."""
        git, head = spare or self._tree.git, self._tree.head
        if git is None or head is None:
            return None
        table, key = self._table("history"), "\0".join((what, *paths))
        if (kept := table.peek(key)) and kept[0] == head:
            return kept[1]
        with table.turn(key):
            then, answer = table.peek(key) or (None, None)
            if then != head:
                touched = then and self._tree.memo.get(("touched", then), head, lambda: _touched(git, then, head))
                if not touched or "." in paths or any(path in touched for path in paths):
                    answer = ask(git, head)
                if not (spare and spare.failures):
                    table.put(key, [head, answer])
        return answer

    def _behind(self, path: str) -> str:
        """A link's own history is only that of where it points."""
        return self._tree.memo.get(("behind", path), self._tree.generation, lambda: self._tree.real_path(path) or path)

    def _blame(self, path: str, spare: Git | None = None) -> Blame:
        path = self._behind(path)

        def ask(git: Git, head: str) -> Blame:
            # The first warnings about the notes alone must not wait for the whole history.
            return blame(git, head, path, self._timeline if self._is_walking else None)

        return self._until_touched("blame", (path,), ask, spare) or {}


@lru_cache(maxsize=4)  # a minified checkpoint has all its entries on one line
def _words_on(document: Document, line: int) -> str:
    return " ".join(document.line_text(line).split())


@lru_cache(maxsize=4)
def _blobs_at(git: Git, commit: str, among: Callable[[str], bool]) -> dict[str, list[str]]:
    """The paths of each content."""
    blobs: dict[str, list[str]] = {}
    start = len("100644 blob ")
    for entry in git.fields("ls-tree", "-r", "-z", commit):
        if entry.startswith("100") and among(path := entry.partition("\t")[2]):
            blobs.setdefault(entry[start : start + BLOB_ID_LENGTH], []).append(path)
    return blobs


def _touched(git: Git, old: str, head: str) -> PathIndex | None:
    """What has changed on the way from one commit to another. None unless first parents lead back to it."""
    asked = ("--first-parent", "--diff-merges=first-parent", "--ignore-missing", f"-{_MAX_COMMITS_FOLLOWED}")
    output = git.text("log", *_WITH_PATHS, "--format=%x01%H %at %P", *asked, head, f"^{old}", "--")
    commits = _with_paths(output or "")
    is_reached = commits and commits[-1][0].subject.startswith(old)
    return PathIndex(path for _, paths in commits for path in paths) if is_reached else None


def _commit(line: str) -> Commit:
    sha, time, subject = f"{line.strip()} ".split(" ", 2)
    return Commit(sha, int(time), subject.strip())


def _with_paths(output: str) -> list[tuple[Commit, list[str]]]:
    records = (entry.split("\0") for entry in output.split("\x01")[1:])
    return [(_commit(head), [path.lstrip("\n") for path in paths if path]) for head, *paths in records]
