"""Searches the project's source files as bytes, so that only those that matter are decoded and parsed."""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from typing import Any, TypeVar

from stilltrue.repo.code.authorship import is_generated, is_own_path
from stilltrue.repo.tree import MAX_FILE_BYTES, Stamp, Tree, too_large
from stilltrue.text.decoding import decode
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import record, unread
from stilltrue.text.stopping import stop_if_asked

T = TypeVar("T")
Files = dict[str, bytes]

# Each name that is typed into a note, letter by letter, is a scan that nobody repeats.
MAX_SCANS_KEPT = 4096
_OPENING_BYTES = 4096
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
_NAMES_ONLY = bytes(byte if byte in _NAME_BYTES else 32 for byte in range(256))
_NAMES_IN_ANY_SCRIPT = _NAMES_ONLY[:128] + bytes(range(128, 256))


class Corpus:
    def __init__(self, tree: Tree, label: str, paths: tuple[str, ...]) -> None:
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

    def scan(self, name: Hashable, read: Callable[[str, bytes], T]) -> dict[str, T]:
        """What `read` finds in each file's UTF-8, leaving out empty results.

        A saved file is read once, until it changes, so `name` must hold all else that the result depends on.
        """
        found: dict[str, T] = self._tree.memo.get(("scans", self._label), None, _Scans).updated(name, self.saved, read)
        if not self._unsaved:
            return found
        edited = {path: result for path, data in self._unsaved.items() if (result := read(path, data))}
        return {path: result for path, result in found.items() if path not in self._unsaved} | edited

    @cached_property
    def saved(self) -> Files:
        tree = self._tree

        def load() -> Files:
            stamps = ((path, tree.stamps.get(path)) for path in self._paths)
            return {path: content_of(tree, path, stamp) for path, stamp in stamps if stamp}

        return tree.memo.get(("corpus", self._label), (tree.generation, self._paths), load)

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
    return tree.memo.get(("bytes", path), stamp, partial(_load, tree, path, stamp))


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


def _holds(word: bytes, _path: str, data: bytes) -> bool:
    return word in data


def _matches(patterns: list[re.Pattern[bytes]], _path: str, data: bytes) -> bool:
    return all(pattern.search(data) for pattern in patterns)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
