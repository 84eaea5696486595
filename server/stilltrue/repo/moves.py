"""Where files and folders went."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from stilltrue.repo.history import Commit, History
from stilltrue.repo.listing import PathIndex
from stilltrue.repo.tree import Tree

_LARGE_ENDINGS = (".mp4", ".mov", ".webm", ".mp3", ".wav", ".gif", ".png", ".jpg", ".pdf", ".zip", ".gz", ".bin", ".db")
_SMALL_FILE = 2000
_MAX_FILES_COMPARED = 20
# Git takes any two empty files for one that moved.
KEEPERS = ("/.gitkeep", "/.keep")  # they only hold a folder open
_OFTEN_EMPTY = (*KEEPERS, "/__init__.py")


class Moves:
    def __init__(self, tree: Tree, history: History) -> None:
        self._tree, self._history = tree, history

    def successor(self, path: str) -> str | None:
        """Where a file or folder that is gone went, through every rename. None if it was deleted in the end."""
        last = self.trail(path)[-1]
        # Git shows no rename where a folder stood in two letter cases for a while.
        namesakes = [last] if last in self._tree.listing else self._tree.listing.named(posixpath.basename(last))
        return next((each for each in namesakes if each.lower() == last.lower()), None)

    def trail(self, path: str) -> list[str]:
        """The path, and each name that it has had since."""
        names = [path]
        while names[-1] not in self._tree.listing and (moved := self._next_name(names[-1])) and moved not in names:
            names.append(moved)
        return names

    def _next_name(self, path: str) -> str | None:
        head, commit = self._tree.head, None
        if head and path in self._history.files_at(head):
            renames = self._uncommitted_renames
        elif commit := self._history.departure(path):
            # Git would read every film and archive of the commit to compare it, and a clone may lack the largest.
            is_text = path in self._history.departed.files and not path.lower().endswith(_LARGE_ENDINGS)
            others = [f":(exclude,icase)*{ending}" for ending in _LARGE_ENDINGS if is_text]
            listing = ("-z", "--format=", "--name-status", "-M", "--relative")
            renames = _renames(self._history.ask("show", *listing, commit.sha, "--", *others))
        else:
            return None
        if path in renames:
            # Git may pair it with an archived copy, where the file itself only changed its ending.
            stem = posixpath.splitext(path)[0]
            twins = [each for each in self._history.added_in(commit) if posixpath.splitext(each)[0] == stem]
            is_a_copy = len(twins) == 1 and posixpath.basename(twins[0]) == posixpath.basename(renames[path])
            return twins[0] if is_a_copy else renames[path]
        if rewritten := self._rewritten_as(path, commit, renames.values()):
            return rewritten
        # A folder went where most of its files did.
        inside = [
            (old.removeprefix(path), new)
            for old, new in renames.items()
            if old.startswith(f"{path}/") and not old.endswith(_OFTEN_EMPTY)
        ]
        folders = Counter(new.removesuffix(rest) for rest, new in inside if new.endswith(rest))
        gone = (old for old, when in self._history.departures_below(path).items() if when == commit)
        total = sum(not old.endswith(_OFTEN_EMPTY) for old in gone) if commit else len(inside)
        return next((folder for folder, count in folders.most_common(1) if count * 2 > total), None)

    def _rewritten_as(self, path: str, commit: Commit | None, taken: Collection[str]) -> str | None:
        """Git compares whole lines, so it loses a small file that was moved and edited. Its words still tell."""
        name, ending = posixpath.basename(path), posixpath.splitext(path)[1]
        if not ending or path.endswith(_OFTEN_EMPTY):
            return None
        old = self._history.document_at(f"{commit.sha}^" if commit else self._tree.head or "", path)
        if old is None or len(old.text) > _SMALL_FILE:
            return None
        from rapidfuzz.fuzz import ratio

        added = [each for each in self._history.added_in(commit) if each.endswith(ending) and each not in taken]
        added = ([each for each in added if posixpath.basename(each) == name] or added)[:_MAX_FILES_COMPARED]
        new = (
            self._history.documents_at([(commit.sha, each) for each in added])
            if commit
            else map(self._tree.read, added)
        )
        words = re.findall(r"\w+", old.text)
        alike = [
            each.path
            for each in new
            if each and words
            if ratio(words, re.findall(r"\w+", each.text)) >= (60 if posixpath.basename(each.path) == name else 80)
        ]
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        """Those that are staged, and files that turned up elsewhere under the same name."""
        git, head, listing = self._tree.git, self._tree.head, self._tree.listing
        if git is None or head is None:
            return {}
        committed = self._history.files_at(head)
        new = PathIndex(listing.files - committed.files)
        same_name = {path: new.named(path.rpartition("/")[2]) for path in committed.files - listing.files}
        staged = git.text("diff", "--cached", "-z", "--name-status", "-M", "--relative", head, "--")
        return {old: found[0] for old, found in same_name.items() if len(found) == 1} | _renames(staged or "")


def _renames(name_status: str) -> dict[str, str]:
    renames, fields = {}, iter(name_status.strip("\n\0").split("\0"))
    for status in fields:
        path = next(fields, "")
        if status.startswith("R"):
            renames[path] = next(fields, "")
    return renames
