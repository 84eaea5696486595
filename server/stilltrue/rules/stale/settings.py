"""The project's settings, today and at an earlier commit: constants, tool settings, workflows and images."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.claims.figures import name_stems
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.assignments import Assignment, assignments_in, is_a_program
from stilltrue.repo.code.corpus import Corpus
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "figures.toml")
MAX_SETTINGS_BYTES = 48 * 1024  # a larger file is data
_NO_SETTINGS = re.compile(r"[-.]lock\b|\.stilltrue/|/values-[^/]+/strings\.xml")  # the last are Android's translations


class Setting(NamedTuple):
    path: str
    given: Assignment


class _Index:
    """Settings by the stems of their names. It shares with the last one every set that no changed file is in."""

    def __init__(self, by_path: dict[str, list[Assignment]], last: "_Index | None") -> None:
        self.by_path = by_path
        before = last.by_path if last else {}
        changed = [path for path in by_path.keys() | before.keys() if by_path.get(path) != before.get(path)]
        gone, new = _by_stem(before, changed), _by_stem(by_path, changed)
        self.by_stem: dict[str, set[Setting]] = dict(last.by_stem) if last else {}
        for stem in gone.keys() | new.keys():
            if gone.get(stem) != new.get(stem):
                self.by_stem[stem] = (
                    self.by_stem.get(stem, set()).difference(gone.get(stem, ())).union(new.get(stem, ()))
                )


class _Seen(NamedTuple):
    """The settings that a choice was made among."""

    by_stem: dict[str, set[Setting] | None]
    by_file: dict[str, list[Setting]]


class Settings:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._seen = _Seen({}, {})

    def with_any(self, stems: Iterable[str]) -> set[Setting]:
        """Today's, that have one of the stems in their name or in that of their table."""
        found = {stem: self._index.by_stem.get(stem) for stem in stems}
        self._seen.by_stem.update(found)
        return set().union(*filter(None, found.values()))

    def in_file(self, tail: str) -> list[Setting]:
        paths = self._snapshot.tree.listing.ending_with(tail.removeprefix("./"))
        found = [Setting(paths[0], each) for each in self._index.by_path.get(paths[0], ())] if len(paths) == 1 else []
        self._seen.by_file[tail] = found
        return found

    def chosen(self, key: Hashable, choose: Callable[[], list[Setting]]) -> list[Setting]:
        """Kept until a setting that it asked for changes, so `key` must hold all else that the choice depends on."""

        def work_out() -> tuple[_Seen, list[Setting]]:
            self._seen = seen = _Seen({}, {})
            try:
                return seen, choose()
            finally:
                self._seen = _Seen({}, {})

        def holds(last: tuple[_Seen, list[Setting]]) -> bool:
            by_stem, by_file = last[0]
            is_same = all(self._index.by_stem.get(stem) is found for stem, found in by_stem.items())
            return is_same and all(self.in_file(tail) == found for tail, found in by_file.items())

        tree = self._snapshot.tree
        return tree.memo.get(("chosen settings", key), (self._index, tree.listing), work_out, holds)[1]

    def location(self, setting: Setting) -> Location | None:
        """None in a file that a tool made."""
        if (document := self._snapshot.repo.code.own_document(setting.path)) is None:
            return None
        start = document.line_span(min(setting.given.line, document.line_count)).start + setting.given.column
        at = document.at(Span(start, start + len(setting.given.value)))
        return at if at.text == setting.given.value else None

    def earlier(self, settings: list[Setting], commit: str) -> Iterator[tuple[Setting, Assignment]]:
        """Each with what it was at the commit, if it can be told from the others of its name."""
        tree, history, moves = self._snapshot.tree, self._snapshot.repo.history, self._snapshot.repo.moves
        paths = tuple(sorted({each.path for each in settings}))

        def read() -> dict[str, Document]:
            found = {each.path: each for each in history.documents_at([(commit, path) for path in paths])}
            for path in (path for path in paths if path not in found):
                namesakes = history.departed.named(path.rpartition("/")[2])[:3]
                moved = (history.document_at(commit, old) for old in namesakes if moves.successor(old) == path)
                if old_document := next(filter(None, moved), None):
                    found[path] = old_document
            return found

        inputs = (history.state, tree.listing)
        then = tree.memo.get(("settings at", commit, paths), inputs, read) if paths else {}
        for setting in settings:
            if (old := then.get(setting.path)) and (today := self._snapshot.repo.code.own_document(setting.path)):
                slot = ("setting at", commit, setting.path)
                known: dict[Assignment, Assignment | None] = tree.memo.get(slot, (today, old), dict)
                if setting.given not in known:
                    known[setting.given] = self._in_old(setting, old)
                if before := known[setting.given]:
                    yield setting, before

    def _in_old(self, setting: Setting, old: Document) -> Assignment | None:
        if not ((at := self.location(setting)) and _may_have_changed(at, old)):
            return None
        parsed = self._snapshot.tree.memo.get(
            ("old assignments", old), None, lambda: assignments_in(old.path, old.text)
        )
        now, before = _alike(setting.given, self._index.by_path[setting.path]), _alike(setting.given, parsed)
        return before[now.index(setting.given)] if len(now) == len(before) else None

    @cached_property
    def _index(self) -> _Index:
        snapshot, tree = self._snapshot, self._snapshot.tree
        own, notes = snapshot.repo.code.own_paths, frozenset(note.path for note in snapshot.notes)

        def choose() -> tuple[str, ...]:
            sizes = {path: stamp.size for path, stamp in tree.stamps.items()}
            return tuple(path for path in own if path not in notes and _holds_settings(path, sizes.get(path, 0)))

        paths = tree.memo.get("settings paths", (own, notes, tree.stamps), choose)
        found = Corpus(tree, "settings", paths).scan("assignments", _scan)
        last: list[_Index] = tree.memo.get("last settings", None, list)

        def index() -> _Index:
            last[:] = [made := _Index({path: _revived(each) for path, each in found.items()}, next(iter(last), None))]
            return made

        return tree.memo.get("settings index", found, index)


def _by_stem(by_path: dict[str, list[Assignment]], paths: list[str]) -> dict[str, set[Setting]]:
    by_stem: dict[str, set[Setting]] = {}
    for setting in (Setting(path, given) for path in paths for given in by_path.get(path, ())):
        for stem in name_stems(setting.given.name) | table_stems(setting):
            by_stem.setdefault(stem, set()).add(setting)
    return by_stem


def _may_have_changed(at: Location, old: Document) -> bool:
    """Most have not, and this spares reading the old file."""
    line = at.document.line_text(at.line) + at.document.newline
    return old.text.count(line) != at.document.text.count(line) or line not in old.text


def _alike(given: Assignment, listed: list[Assignment]) -> list[Assignment]:
    placed = [
        each for each in listed if (each.name, each.unit, each.parents) == (given.name, given.unit, given.parents)
    ]
    return placed if len(placed) == 1 else [each for each in placed if each.lead == given.lead]


def table_stems(setting: Setting) -> frozenset[str]:
    """Only a number is taken for what its table is about."""
    return name_stems(" ".join(setting.given.parents[:2]) if setting.given.value[0].isdigit() else "")


def _scan(path: str, data: bytes) -> list[Assignment]:
    return assignments_in(path, data.decode("utf-8-sig", "replace"))


def _revived(listed: list[Assignment]) -> list[Assignment]:
    """From the cache they come as lists."""
    return [each if isinstance(each, Assignment) else Assignment(*each[:-1], tuple(each[-1])) for each in listed]


def _holds_settings(path: str, size: int) -> bool:
    *folders, name = path.lower().split("/")
    if not WORDS["not_ours"].isdisjoint(folders) or (is_test(path) and not path.startswith(".github/workflows/")):
        return False
    is_settings = (
        name.rpartition(".")[2] in WORDS["settings_endings"]
        or name.partition(".")[0] in WORDS["settings_files"]
        or (name.startswith(".") and not name.startswith(".env") and not name.endswith(("ignore", ".md")))
    )
    return is_a_program(path) or (is_settings and size <= MAX_SETTINGS_BYTES and not _NO_SETTINGS.search(path))
