"""The outcome of the last check, kept for as long as nothing that it looked at has changed.

Finding that out needs no rule and no reader, so none is imported.
"""

import datetime as dt
import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from stilltrue.repo.git import Answer, Git, Question
from stilltrue.repo.stamps import Stamp
from stilltrue.repo.tree import Tree
from stilltrue.store.build import build_id
from stilltrue.store.cache import Cache, digest

# A file that is written twice within one tick of the file system's clock may keep its stamp.
_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


class LastRun:
    """Make this before the check, on the tree that the check will use. `request` holds all that shapes the outcome."""

    def __init__(self, tree: Tree, request: object, now: dt.datetime) -> None:
        self._tree = tree
        self._name = f"check {request!r}"
        self._basis = f"{now.date()} {build_id()}"
        self._started = time.time_ns()

    def outcome(self) -> Any:
        """None unless a check now would give the same."""
        tree = self._tree
        kept = Cache(tree.root).get(self._name) if tree.git else None
        if not kept or kept["basis"] != self._basis or digest(repr(self._stamps(kept["paths"]))) != kept["stamps"]:
            return None
        git = Git(tree.root)
        for command, args, stdin, ok, answer in kept["git"]:
            if _digest_of(git.ask(command, *args, stdin=stdin.encode("latin-1"), ok=tuple(ok))) != answer:
                return None
        for top in kept["walked"]:
            tree.walk(top)
        is_same = not git.failures and all(tree.walked[top] == seen for top, seen in kept["walked"].items())
        return kept["outcome"] if is_same else None

    def keep(self, outcome: object) -> None:
        """Does nothing if a file changed while the check ran, or git did not answer."""
        tree, git = self._tree, self._tree.git
        if git is None or git.failures:
            return
        paths = sorted(tree.looked_at | tree.listing.files)
        stamps = self._stamps(paths)
        # A file that went during the check shows in the folder that held it.
        # Beyond the root only what was read matters, and folders such as the home change all the time.
        missing = (
            path
            for path, stamp in zip(paths, stamps, strict=True)
            if not stamp and (path in tree.outside or not path.startswith("../"))
        )
        holders = self._stamps({folder for path in missing for folder in _above(path)})
        if any(self._is_too_new(stamp) for each in (*stamps, *holders) for stamp in each):
            return
        questions = [_as_json(*asked) for asked in dict(git.about_the_present).items()]
        seen = {"basis": self._basis, "paths": paths, "stamps": digest(repr(stamps)), "walked": tree.walked}
        Cache(tree.root).put(self._name, {**seen, "git": questions, "outcome": outcome})

    def _stamps(self, paths: Iterable[str]) -> list[tuple[Stamp, ...]]:
        return [_stamps_of(f"{self._tree.root}/{path}") for path in paths]

    def _is_too_new(self, stamp: Stamp) -> bool:
        tick = _TICK_NS if stamp.changed % 1_000_000_000 else _COARSE_TICK_NS
        return max(stamp.changed, stamp.modified) + tick > self._started


def _stamps_of(path: str) -> tuple[Stamp, ...]:
    """Its own, and for a link that of its target too."""
    found = []
    with suppress(OSError, ValueError):
        found.append(os.lstat(path))
        if stat.S_ISLNK(found[0].st_mode):
            found.append(os.stat(path))  # noqa: PTH116 - as the line above
    return tuple(Stamp.of(each)._replace(taken=0) for each in found)


def _above(path: str) -> Iterable[str]:
    while path:
        yield (path := path.rpartition("/")[0])


def _as_json(question: Question, answer: Answer) -> list[object]:
    return [question.command, question.args, question.stdin.decode("latin-1"), question.ok, _digest_of(answer)]


def _digest_of(answer: Answer) -> str:
    """Git's complaints count: they name the folders that it could not read."""
    return digest(repr(answer))
