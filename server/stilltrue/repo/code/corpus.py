"""Searches the project's files as bytes, so that only those that matter are decoded and parsed."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, KeysView
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from stilltrue.repo.code.authorship import is_generated, is_own_path
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.source import whole_word
from stilltrue.repo.search import Search, utf8
from stilltrue.repo.stamps import Stamp
from stilltrue.repo.tree import MAX_FILE_BYTES, Tree, too_large
from stilltrue.store.cache import content_id
from stilltrue.text.decoding import decode
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import unread
from stilltrue.text.stopping import stop_if_asked

T = TypeVar("T")
Holds = Callable[[bytes, str, bytes], bool]  # of a name, a path and its content
Contents = Iterable[tuple[str, bytes]]

_OPENING_BYTES = 4096
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
_NAMES_ONLY = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(128)) + bytes(range(128, 256))
_FILES = "files"  # the table's one entry that is no result


class _Files(NamedTuple):
    """A result holds for every file whose content is no newer than the revision at which it was worked out."""

    revision: int
    versions: dict[str, list[Any]]  # by path: the hash of its stamp, the id of its content, and that content's revision

    def newer_than(self, revision: int) -> KeysView[str]:
        """In the corpus's order."""
        return (
            {path: it for path, it in self.versions.items() if it[2] > revision} if revision else self.versions
        ).keys()


class Corpus:
    """Some files, with unsaved text on top. A saved one is searched for a thing once, until its content changes."""

    def __init__(self, tree: Tree, label: str, paths: tuple[str, ...]) -> None:
        self._tree = tree
        self._label = label
        self._paths = paths
        self._table = tree.facts.table(f"corpus {label}")

    def holding(self, words: Iterable[str]) -> list[str]:
        """The files whose text holds one of the words, in order."""
        if "" in (wanted := set(words)):
            return sorted(self._paths)
        return sorted(set().union(*self.search(wanted).values()))

    def search(self, words: Collection[str]) -> dict[str, dict[str, bool]]:
        """The files that hold each word, all in one pass."""

        def find(group: list[str], contents: Contents) -> Iterator[tuple[str, str, bool]]:
            search = Search(group)
            return ((word, path, True) for path, data in contents for word in search.held_by(data))

        return self._results("holds", words, find)

    def naming(self, word: str, followed_by: str = "") -> list[str]:
        """The files that hold a whole word, in order. `followed_by` sees bytes, so its `\\w` is ASCII."""
        pattern = whole_word(word) + followed_by
        found = self.scan(pattern, lambda _, data: bool(re.search(utf8(pattern), data)), lambda: self.holding([word]))
        return sorted(found)

    def scan(
        self, name: str, read: Callable[[str, bytes], T], among: Callable[[], Iterable[str]] | None = None
    ) -> dict[str, T]:
        """What `read` finds in each file's UTF-8, as JSON, leaving out empty results.

        A saved file is read once, so `name` must hold all else that the result depends on.
        `among` spares the reading of files in which nothing can be found.
        """

        def find(_: list[str], contents: Contents) -> Iterator[tuple[str, str, T]]:
            return ((name, path, result) for path, data in contents if (result := read(path, data)))

        return self._results("scan", [name], find, among)[name]

    def lacking(self, names: Collection[str], holds: Holds) -> set[str]:
        """Those that no file holds. Files are read in order, and only until all are found."""
        files, kind, absent = self.files(), f"{holds.__module__}.{holds.__qualname__}", set()
        unsettled: dict[int, set[str]] = {}  # by the revision up to which no file is known to hold them
        for name in names:
            revision, holder = self._kept(f"{kind} {name}", files) or (0, "")
            if not holder and revision == files.revision:
                absent.add(name)
            elif holder not in files.versions or files.versions[holder][2] > revision:
                unsettled.setdefault(0 if holder else revision, set()).add(name)
        for revision, wanted in unsettled.items():
            holders = _holders(wanted, self._contents(files.newer_than(revision)), holds)
            for name in wanted:
                self._table.put(f"{kind} {name}", [files.revision, holders.get(name, "")])
            absent |= wanted - holders.keys()
        return absent - _holders(absent, self._unsaved.items(), holds).keys() if self._unsaved else absent

    def files(self) -> _Files:
        """The saved ones. Asking records the gap for each that cannot be read."""
        inputs = (self._tree.stamps, self._paths, self._unsaved.keys(), self._table)
        return self._tree.memo.get(("corpus", self._label), inputs, self._revise)

    def _revise(self) -> _Files:
        stamps, table = self._tree.stamps, self._table
        with table.turn(_FILES):
            last = _Files(*table.peek(_FILES) or (0, {}))
            # By the clock, so that a table that has lost this entry cannot give out a revision twice.
            revision, versions = max(last.revision + 1, time.time_ns() // 1000), {}
            for path in self._paths:
                if (stamp := stamps.get(path)) and path not in self._unsaved:
                    old = last.versions.get(path)
                    is_untouched = old and old[0] == hash(stamp)
                    versions[path] = old if old and is_untouched else self._version(path, stamp, old, revision)
            if last.revision and versions == last.versions:
                return _Files(last.revision, versions)
            table.put(_FILES, files := _Files(revision, versions))
            return files

    def _version(self, path: str, stamp: Stamp, old: list[Any] | None, revision: int) -> list[Any]:
        """Data can be ten times the size of the code, so its stamp stands for its content."""
        if language_for(path):
            is_readable, content = bool(data := self._content(path)), content_id(data)
        else:
            is_readable = os.access(f"{self._tree.root}/{path}", os.R_OK) or bool(self._tree.content(path, 1))
            content = str(hash(stamp))
        # With no stamp it is tried again at each revision, which records its gap.
        return [hash(stamp) * is_readable, content, old[2] if old and old[1] == content else revision]

    def _results(
        self,
        kind: str,
        names: Collection[str],
        find: Callable[[list[str], Contents], Iterator[tuple[str, str, T]]],
        among: Callable[[], Iterable[str]] | None = None,
    ) -> dict[str, dict[str, T]]:
        """For each name, its result in each file. `find` gets the files that have changed, and yields what is there."""
        files, results = self.files(), dict[str, dict[str, T]]()
        behind: dict[int, list[str]] = {}
        for name in names:
            revision, results[name] = self._kept(f"{kind} {name}", files) or (0, {})
            if revision != files.revision:
                behind.setdefault(revision, []).append(name)
        for revision, group in behind.items():
            changed = files.newer_than(revision)
            kept = {name: _without(results[name], changed, files) for name in group}
            wanted = [path for path in among() if path in changed] if among else changed
            for name, path, result in find(group, self._contents(wanted)):
                kept[name][path] = result
            for name in group:
                self._table.put(f"{kind} {name}", [files.revision, kept[name]])
            results |= kept
        if self._unsaved and names:
            results = {name: dict(found) for name, found in results.items()}
            for name, path, result in find(list(names), self._unsaved.items()):
                results[name][path] = result
        return results

    def _kept(self, key: str, files: _Files) -> Any:
        """A result that another thread has for later files is of no use."""
        kept = self._table.peek(key)
        return kept if kept and kept[0] <= files.revision else None

    def _contents(self, paths: Iterable[str]) -> Contents:
        return ((path, self._content(path)) for path in paths)

    def _content(self, path: str) -> bytes:
        return content_of(self._tree, path)

    @cached_property
    def _unsaved(self) -> dict[str, bytes]:
        return {path: utf8(text) for path, text in self._tree.unsaved.items() if path in self._paths}


def names_in(data: bytes) -> list[bytes]:
    """The runs of letters, digits, `_` and `$`. All beyond ASCII is a letter."""
    return data.translate(_NAMES_ONLY).split()


def content_of(tree: Tree, path: str) -> bytes:
    """Programs are kept while the check lasts. Data can be ten times their size, and is not."""
    if kept := tree.searched.get(path):  # one that could not be read is tried again, which records its gap
        return kept
    stop_if_asked()
    stamp = tree.stamps[path]
    if language_for(path):
        data = _load(tree, path, stamp)
    else:
        data = tree.content(path) if stamp.size <= MAX_FILE_BYTES else b""
    if path.endswith(PROGRAM_ENDINGS):
        tree.searched[path] = data
    return data


def _load(tree: Tree, path: str, stamp: Stamp) -> bytes:
    """Empty for a file that cannot be read. That is a gap, unless a tool made the file."""
    try:
        if stamp.size > MAX_FILE_BYTES:
            raise too_large()
        text, encoding = decode(data := tree.content(path))
    except UnreadableError as error:
        if is_own_path(path) and not is_generated(tree.content(path, _OPENING_BYTES).decode("latin-1")):
            tree.memo.record(unread(path, error))
        return b""
    return data if encoding.codec == "utf-8" else utf8(text)


def _without(found: dict[str, T], changed: Collection[str], files: _Files) -> dict[str, T]:
    return {path: result for path, result in found.items() if path not in changed and path in files.versions}


def _holders(names: set[str], contents: Contents, holds: Holds) -> dict[str, str]:
    holders: dict[str, str] = {}
    search = Search(names)
    for path, data in contents if names else ():
        for name in search.held_by(data):
            if name not in holders and holds(utf8(name), path, data):
                holders[name] = path
        if not (left := len(names) - len(holders)):
            break
        # The names that are found first are the common ones, and each hit on them costs time.
        if left < 0.8 * len(search.words):
            search = Search(name for name in search.words if name not in holders)
    return holders
