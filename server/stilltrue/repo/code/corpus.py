"""Searches the project's files as bytes, so that only those that matter are decoded and parsed."""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from stilltrue.repo.code.authorship import is_generated, is_own_path
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.stamps import Stamp
from stilltrue.repo.tree import MAX_FILE_BYTES, Tree, too_large
from stilltrue.text.decoding import decode
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import record, unread
from stilltrue.text.stopping import stop_if_asked

T = TypeVar("T")
Files = dict[str, bytes]
Stamps = dict[str, Stamp]
Holds = Callable[[bytes, str, bytes], bool]  # of a name, a path and its content

# Each name that is typed into a note, letter by letter, is a scan that nobody repeats.
MAX_SCANS_KEPT = 4096
_OPENING_BYTES = 4096
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
_NAMES_ONLY = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(256))
_NAMES_IN_ANY_SCRIPT = _NAMES_ONLY[:128] + bytes(range(128, 256))
# Cutting a file into words costs as much as about this many searches.
_SEARCHES_PER_CUT = 16


class _Search(NamedTuple):
    """The files that were searched for a name, and the first that held it."""

    files: Stamps
    holder: str | None = None


class Corpus:
    """Some files, with unsaved text on top. A saved one is searched for a thing once, until it changes."""

    def __init__(self, tree: Tree, label: Hashable, paths: tuple[str, ...]) -> None:
        self._tree = tree
        self._label = label
        self._paths = paths

    def holding(self, words: Iterable[str]) -> list[str]:
        """The files whose text holds one of the words, in order."""
        scans = (self.scan(("holds", word), partial(_holds, _utf8(word))) if word else self._paths for word in words)
        return sorted({path for found in scans for path in found})

    def matching(self, *patterns: str) -> list[str]:
        """The files in which all these regular expressions match, in order. They see bytes, so `\\w` is ASCII."""
        return sorted(self.scan(patterns, partial(_matches, [re.compile(_utf8(each)) for each in patterns])))

    def matching_word(self, word: str, pattern: str) -> list[str]:
        """`matching`, for a pattern that holds a whole word. It builds an index, so it pays only for many words."""
        name, saved = _utf8(word), self.saved
        index, key = self._scans.updated("words", saved, _words), b" %s " % b"".join(names_in(name)[:1])

        def read(path: str, data: bytes) -> bool:
            is_ruled_out = key != b"  " and data is saved.get(path) and key not in index[path]
            return not is_ruled_out and bool(re.search(_utf8(pattern), data))

        return sorted(self.scan((pattern,), read))

    def scan(self, name: Hashable, read: Callable[[str, bytes], T]) -> dict[str, T]:
        """What `read` finds in each file's UTF-8, leaving out empty results.

        A saved file is read once, until it changes, so `name` must hold all else that the result depends on.
        """
        found: dict[str, T] = self._scans.updated(name, self.saved, read)
        if not self._unsaved:
            return found
        edited = {path: result for path, data in self._unsaved.items() if (result := read(path, data))}
        return {path: result for path, result in found.items() if path not in self._unsaved} | edited

    def lacking(self, names: Collection[str], holds: Holds) -> set[str]:
        """Those that no file holds. Files are read in order, and only until all are found."""
        searches: dict[str, _Search] = self._tree.memo.get(("name searches", self._label, holds), None, dict)
        files, absent, nothing = self._unedited, set(), Stamps()
        unsettled: dict[int, tuple[Stamps, set[str]]] = {}  # by the files that are known to lack them
        for name in names:
            searched, holder = searches.get(name, _Search(nothing))
            if holder is None and searched is files:
                absent.add(name)
            elif holder is None or searched[holder] != files.get(holder):
                lacking = nothing if holder else searched
                unsettled.setdefault(id(lacking), (lacking, set()))[1].add(name)
        for lacking, wanted in unsettled.values():
            paths = (path for path, stamp in files.items() if lacking.get(path) != stamp)
            holders = _holders(wanted, ((path, content_of(self._tree, path, files[path])) for path in paths), holds)
            searches.update({name: _Search(files, holders.get(name)) for name in wanted})
            absent |= wanted - holders.keys()
        return absent - _holders(absent, self._unsaved.items(), holds).keys()

    @cached_property
    def saved(self) -> Files:
        def load() -> Files:
            return {path: content_of(self._tree, path, stamp) for path, stamp in self._stamps().items()}

        return self._tree.memo.get(("corpus", self._label), (self._tree.generation, self._paths), load)

    @property
    def _scans(self) -> "_Scans":
        return self._tree.memo.get(("scans", self._label), None, _Scans)

    def _stamps(self) -> Stamps:
        stamps = self._tree.stamps
        return {path: stamps[path] for path in self._paths if path in stamps}

    @property
    def _unedited(self) -> Stamps:
        def choose() -> Stamps:
            return {path: stamp for path, stamp in self._stamps().items() if path not in self._unsaved}

        inputs = (self._tree.generation, self._paths, frozenset(self._unsaved))
        return self._tree.memo.get(("unedited", self._label), inputs, choose)

    @cached_property
    def _unsaved(self) -> Files:
        return {path: _utf8(text) for path, text in self._tree.unsaved.items() if path in self._paths}


def names_in(data: bytes, *, any_script: bool = False) -> list[bytes]:
    """The runs of ASCII letters, digits, `_` and `$`. With `any_script`, all beyond ASCII is a letter too."""
    return data.translate(_NAMES_IN_ANY_SCRIPT if any_script else _NAMES_ONLY).split()


class _Scans:
    """The result of each scan, with the files that it came from."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[Files, dict[str, Any]]] = OrderedDict()
        self._keeping = threading.Lock()

    def updated(self, name: Hashable, files: Files, read: Callable[[str, bytes], Any]) -> dict[str, Any]:
        before, found = self._kept.get(name, ({}, {}))
        if before is not files:
            known, found = found, {}
            for path, data in files.items():
                stop_if_asked()
                if result := known.get(path) if before.get(path) is data else read(path, data):
                    found[path] = result
        with self._keeping:
            self._kept[name] = (files, found)
            self._kept.move_to_end(name)
            if len(self._kept) > MAX_SCANS_KEPT:
                self._kept.popitem(last=False)
        return found


def content_of(tree: Tree, path: str, stamp: Stamp) -> bytes:
    """Source files are kept, as UTF-8. Data can be ten times their size, and is not."""
    if language_for(path):
        return tree.memo.get(("bytes", path), stamp, partial(_load, tree, path, stamp))
    return tree.content(path) if stamp.size <= MAX_FILE_BYTES else b""


def _load(tree: Tree, path: str, stamp: Stamp) -> bytes:
    """Empty for a file that cannot be read. That is a gap, unless a tool made the file."""
    try:
        if stamp.size > MAX_FILE_BYTES:
            raise too_large()
        text, encoding = decode(data := tree.content(path))
    except UnreadableError as error:
        if is_own_path(path) and not is_generated(tree.content(path, _OPENING_BYTES).decode("latin-1")):
            record(unread(path, error))
        return b""
    return data if encoding.codec == "utf-8" else _utf8(text)


def _holders(names: set[str], contents: Iterable[tuple[str, bytes]], holds: Holds) -> dict[str, str]:
    wanted, holders = {name.encode() for name in names}, {}
    uncut = [name for name in wanted if names_in(name) != [name]]
    for path, content in contents if wanted else ():
        stop_if_asked()
        is_many = len(wanted) > _SEARCHES_PER_CUT
        likely = wanted.intersection(names_in(content) + uncut) if is_many else wanted
        if held := {name for name in likely if holds(name, path, content)}:
            holders.update({name.decode(): path for name in held})
            if not (wanted := wanted - held):
                break
    return holders


def _words(_path: str, data: bytes) -> bytes:
    """Each word once, between spaces: a small part of the file's size."""
    return b" %s " % b" ".join(set(names_in(data)))


def _holds(word: bytes, _path: str, data: bytes) -> bool:
    return word in data


def _matches(patterns: list[re.Pattern[bytes]], _path: str, data: bytes) -> bool:
    return all(pattern.search(data) for pattern in patterns)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
