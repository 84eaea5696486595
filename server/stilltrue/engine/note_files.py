"""Tells the search for notes what the disk, git and the settings say of a project's files."""

import datetime as dt
import math
import re
from contextlib import suppress
from functools import cached_property

from stilltrue.claims.scope import matches
from stilltrue.engine.agent_memory import memory_pages
from stilltrue.notes.collection import WORKED_ON_WITHIN, Files, Found, find_notes, read_notes
from stilltrue.notes.discovery import (
    Skipped,
    classify,
    is_agents_folder,
    may_hold_notes,
    memory_page,
    places_in_agents_folders,
)
from stilltrue.notes.model import Note, Reach
from stilltrue.repo.facts import Repo
from stilltrue.repo.git import is_top
from stilltrue.repo.history import Commit
from stilltrue.repo.listing import is_out_of_reach, is_vendored
from stilltrue.repo.tree import Tree
from stilltrue.settings import FILE, Settings

MAX_PLANS_AT_WORK = 6
PLAN_LIFETIME = dt.timedelta(days=30)
_DATE = re.compile(r"20\d\d-\d\d-\d\d")


class NoteFiles:
    def __init__(self, tree: Tree, repo: Repo, settings: Settings) -> None:
        self._tree, self._repo, self._wanted = tree, repo, settings.notes

    def read(self) -> tuple[list[Note], list[Skipped]]:
        tree = self._tree
        files = Files(
            self._is_included, self._left_out, tree.real_path, self._existing, self._is_recent, tree.document, tree.read
        )
        inputs = (self._paths, self._wanted, frozenset(tree.unsaved), tree.memo.get("links", self._when, self._links))
        found = tree.memo.get("found notes", inputs, lambda: find_notes(self._paths[0], files))
        return read_notes(self._with_memory(found), files, tree.memo)

    def _with_memory(self, found: Found) -> Found:
        pages = [path for path in memory_pages(self._tree) if path not in found.known]
        reasons = {path: self._excluded(path) for path in pages}
        return found._replace(
            sources=(*found.sources, *(memory_page(path) for path in pages if not reasons[path])),
            skipped=(*found.skipped, *(Skipped(path, reason) for path, reason in reasons.items() if reason)),
        )

    def _excluded(self, path: str) -> str | None:
        return f"excluded in {FILE}" if self._wanted.exclude and matches(self._wanted.exclude, path) else None

    @cached_property
    def _paths(self) -> tuple[set[str], tuple[str, ...]]:
        """The files that may be notes, and the folders that are projects of their own."""
        memo = self._tree.memo
        return memo.get("possible notes", self._when, lambda: memo.same("last possible notes", self._list()))

    @property
    def _when(self) -> object:
        return self._tree.generation, frozenset(self._tree.unsaved), self._wanted

    def _links(self) -> dict[str, object]:
        """What stands at each path that is not known to be a plain file."""
        tree = self._tree
        return {path: tree.link_at(path) for path in self._paths[0].difference(tree.stamps)}

    def _list(self) -> tuple[set[str], tuple[str, ...]]:
        tree = self._tree
        paths = {*tree.listing.files, *tree.unsaved}
        # People often keep their notes out of git.
        for path in tree.listing.ignored:
            if not path.endswith("/"):
                paths.add(path)
            elif may_hold_notes(path) or any(each.lstrip("/").startswith(path) for each in self._wanted.include):
                paths.update(tree.walk(path))
            elif is_agents_folder(path.split("/")[-2]):
                paths.update(filter(tree.on_disk, (path + name for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"))))
                for place in (path + name for name in places_in_agents_folders()):
                    paths.update(
                        tree.walk(f"{place}/") if tree.on_disk(place) and tree.real_path(place) == place else ()
                    )
        return paths, tuple(path.removesuffix(FILE) for path in paths if path.endswith(f"/{FILE}"))

    def _is_included(self, path: str) -> bool:
        return bool(self._wanted.include) and matches(self._wanted.include, path)

    def _left_out(self, path: str) -> str | None:
        tree = self._tree
        if excluded := self._excluded(path):
            return excluded
        if path.startswith(self._paths[1]):
            return f"in a project with its own {FILE}"
        if path not in tree.unsaved and not tree.on_disk(path) and not is_out_of_reach(tree.root / path):
            return "not checked out"
        return "vendored" if is_vendored(path) else None

    def _existing(self, path: str) -> str | None:
        tree = self._tree
        real = tree.real_path(path) if path in tree.unsaved or tree.on_disk(path) else None
        if real is None or real in self._paths[0]:
            return real
        # What lies in a submodule or a nested repository is somebody else's.
        folders = (real[:end] for end, character in enumerate(real) if character == "/")
        return real if tree.on_disk(real) and not any(is_top(tree.root / each) for each in folders) else None

    def _is_recent(self, path: str) -> bool:
        tree = self._tree
        if tree.head is None or path in tree.unsaved:
            return True
        if path in self._repo.history.files_at(tree.head).files:
            return path in self._edited_plans or path in self._repo.change.uncommitted
        since = self._commits[-1][0].time if len(self._commits) == WORKED_ON_WITHIN else -math.inf
        with suppress(OSError):
            return (tree.root / path).stat().st_mtime >= since
        return True

    @cached_property
    def _edited_plans(self) -> set[str]:
        """A commit that edits many plans at once, or one long after the date in its name, only tidies up."""
        edits = (
            (commit, [path for path in paths if (source := classify(path)) and source.reach is Reach.WORK])
            for commit, paths in self._commits
        )
        return {
            path
            for commit, plans in edits
            for path in (plans if len(plans) <= MAX_PLANS_AT_WORK else ())
            if not (named := _DATE.search(path)) or named[0] >= (commit.date - PLAN_LIFETIME).isoformat()
        }

    @cached_property
    def _commits(self) -> list[tuple[Commit, list[str]]]:
        commits, git = self._repo.history.commits_touching(["."], WORKED_ON_WITHIN + 1), self._tree.git
        # The oldest commit of a shallow clone seems to have added every file.
        return commits[:-1] if git and git.is_shallow else commits[:WORKED_ON_WITHIN]
