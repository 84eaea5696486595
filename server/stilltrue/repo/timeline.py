"""Every commit with the files that it changed: one walk of the history, which is extended as HEAD moves on."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from stilltrue.repo.git import Git
from stilltrue.repo.old_words import BLOB_ID_LENGTH
from stilltrue.store.facts import Table
from stilltrue.text.gaps import Cause, Gap, record

MAX_COMMITS = 30_000
_LOG = ("-z", "--format=%x01%H %at %P%x02%s", "--raw", "--no-abbrev", "--root", "--no-renames", "--relative")
_NO_BLOB = "0" * BLOB_ID_LENGTH
_STATE = "state"


class Commit(NamedTuple):
    sha: str
    time: int
    subject: str = ""

    @property
    def date(self) -> dt.date:
        return dt.datetime.fromtimestamp(self.time, dt.UTC).date()

    def __str__(self) -> str:
        return f"{self.sha[:7]} on {self.date}"


class Revision(NamedTuple):
    """What a commit did to a file. A merge has none."""

    number: int  # of the commit, from the oldest
    old: str  # the id of its content, or nothing where there was no file
    new: str


class Timeline:
    def __init__(self, commits: list[list[Any]], revisions: dict[str, str]) -> None:
        """The oldest first. Each commit is its id, time, subject and parents; each path has its revisions as text."""
        self._commits, self._revisions = commits, revisions
        self._ancestors: dict[str, bytearray] = {}

    @classmethod
    def read(cls, git: Git, head: str, table: Table) -> "Timeline":
        with table.turn(_STATE):
            commits, revisions = table.peek(_STATE) or ([], {})
            if (last := commits[-1][0] if commits else None) != head:
                newer = _log(git, head, "--ignore-missing", f"^{last}") if last else []
                # The commits of a merged branch would have to go between those that are known.
                is_line = [each[3] for each, _ in newer] == [last, *(each[0] for each, _ in newer[:-1])]
                if not is_line or len(commits) + len(newer) > MAX_COMMITS:
                    commits, revisions, newer = [], {}, _log(git, head)
                commits, revisions = _extended(commits, revisions, newer)
                table.put(_STATE, [commits, revisions])
        if len(commits) == MAX_COMMITS:
            record(Gap(Cause.LIMIT, f"Only the newest {MAX_COMMITS:,} commits were searched."))
        return cls(commits, revisions)

    def __len__(self) -> int:
        return len(self._commits)

    def commit(self, number: int) -> Commit:
        return Commit(*self._commits[number][:3])

    @property
    def commits(self) -> list[Commit]:
        """The oldest first."""
        return [self.commit(number) for number in range(len(self._commits))]

    def revisions_of(self, path: str) -> list[Revision]:
        """The oldest first."""
        fields = (each.split(",") for each in self._revisions.get(path, "").split())
        return [Revision(int(number), old, new) for number, old, new in fields]

    def shortcuts(self, commit: str, path: str, blob: str) -> Iterator[tuple[str, str]]:
        """From a commit at which a file is that blob to the one that made it so, and on back to the file's first.

        They end where that is in doubt: at a content that a merge made, or that the file had twice.
        """

        @cache
        def by_content(path: str) -> dict[str, list[Revision]]:
            found: dict[str, list[Revision]] = {}
            for each in self.revisions_of(path):
                found.setdefault(each.new, []).append(each)
            return found

        before = len(self)
        while len(makers := by_content(path).get(blob, [])) == 1 and blob:
            number, old, _ = makers[0]
            if number >= before:
                return
            maker, _, _, parent = self._commits[before := number]
            if maker != commit:
                yield commit, maker
            if old:
                commit, blob = maker, old
            elif len(sources := self._deleted_in(number, blob)) == 1:
                commit, path = parent, sources[0]  # the parent stays, for git to see the move
            else:
                return

    def _deleted_in(self, number: int, blob: str) -> list[str]:
        deletion = f" {number},{blob}, "
        return [path for path in self._departed if deletion in self._revisions[path]]

    def is_after(self, number: int, commit: str) -> bool:
        """True unless it is that commit or one of its ancestors."""
        return not self._ancestors_of(commit)[number]

    def changed_after(self, commit: str) -> frozenset[str]:
        """The paths with a revision from the first commit on that `is_after` it."""
        first = (self._ancestors_of(commit) + b"\0").index(0)
        last = ((path, int(each.rsplit(None, 1)[-1].partition(",")[0])) for path, each in self._revisions.items())
        return frozenset(path for path, number in last if number >= first)

    def _ancestors_of(self, commit: str) -> bytearray:
        if commit not in self._ancestors:
            reached, waiting = bytearray(len(self._commits)), [commit]
            while waiting:
                if (each := self._numbers.get(waiting.pop())) is not None and not reached[each]:
                    reached[each] = True
                    waiting += self._commits[each][3].split()
            self._ancestors[commit] = reached
        return self._ancestors[commit]

    @cached_property
    def departures(self) -> dict[str, Commit]:
        """Each path that was ever deleted, in order, with the commit that last did so."""
        deleted = sorted(path for path, revisions in self._revisions.items() if ", " in revisions)
        last = {path: max(each.number for each in self.revisions_of(path) if not each.new) for path in deleted}
        return {path: self.commit(number) for path, number in last.items()}

    def departures_below(self, folder: str) -> dict[str, Commit]:
        paths = self._departed
        below = paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]  # "0" follows "/"
        return {path: self.departures[path] for path in below}

    @cached_property
    def _departed(self) -> list[str]:
        return list(self.departures)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {commit[0]: number for number, commit in enumerate(self._commits)}


def _log(git: Git, head: str, *more: str) -> list[tuple[list[Any], str]]:
    """Each commit with git's list of its changes, the oldest first."""
    commits = []
    for entry in reversed(
        f"\0{git.text('log', *_LOG, f'-{MAX_COMMITS}', *more, head, '--') or ''}".split("\0\x01")[1:]
    ):
        line, _, changes = entry.partition("\0")
        ids, _, subject = line.partition("\x02")
        sha, time, parents = ids.split(" ", 2)
        commits.append(([sha, int(time or 0), subject.strip(), parents], changes))
    return commits


def _extended(
    commits: list[list[Any]], revisions: dict[str, str], newer: list[tuple[list[Any], str]]
) -> tuple[list[list[Any]], dict[str, str]]:
    added: dict[str, list[str]] = {}
    for number, (_, changes) in enumerate(newer, len(commits)):
        fields = changes.split("\0")
        for change, path in zip(fields[::2], fields[1::2], strict=False):
            _, _, old, new, _ = change.split(" ")
            added.setdefault(path, []).append(f"{number},{old[:BLOB_ID_LENGTH]},{new[:BLOB_ID_LENGTH]} ")
    joined = {path: revisions.get(path, "") + "".join(each).replace(_NO_BLOB, "") for path, each in added.items()}
    return [*commits, *(commit for commit, _ in newer)], revisions | joined
