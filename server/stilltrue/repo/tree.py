"""The work tree as one run sees it: a file reads the same throughout, and unsaved text wins over the disk."""

import os
import stat
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from stilltrue.repo.git import Git
from stilltrue.repo.listing import Listing, Survey, ignored_by, walk
from stilltrue.repo.stamps import Stamp
from stilltrue.store.cache import content_id, digest
from stilltrue.store.facts import Facts
from stilltrue.text.document import Document
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import Gap, record, unread
from stilltrue.text.memo import Memo

MAX_FILE_BYTES = 2 * 1024 * 1024
# Git is asked about a file inside a folder, since a blank CRLF line in .gitignore matches every "folder/".
_PROBE = "any"
_IDS: WeakKeyDictionary[Document, str] = WeakKeyDictionary()


class Tree:
    """`generation` changes whenever the disk may have. `git`, `listing` and `stamps` stay equal unless it has."""

    def __init__(
        self, root: Path, git: Git | None, unsaved: Mapping[str, str], memo: Memo, generation: int = 0
    ) -> None:
        self.root = root
        self.git = git
        self.unsaved = unsaved
        self.memo = memo
        self.generation = generation
        self.written: Collection[str] | None = None  # see `Project.refresh`
        self.outside: set[str] = set()  # the only files beyond the root that may be read: an agent's own memory
        self.searched: dict[str, bytes] = {}  # the source files that have been read for a search
        self._read: dict[str, Document] = {}
        self._real_folder = cache(os.path.realpath)
        self._prefix = os.path.join(root, "")  # noqa: PTH118 - pathlib is too slow for thousands of files

    @property
    def gaps(self) -> set[Gap]:
        """What has been missed so far, in all that was asked of this tree."""
        return self.memo.gaps | (self.git.failures if self.git else set())

    @cached_property
    def facts(self) -> Facts:
        return self.memo.get("facts", None, lambda: Facts(self.root))

    def fact(self, what: str, document: Document, compute: Callable[[], Any]) -> Any:
        """A JSON value that depends on a file's path and text alone, and is kept on disk by them."""
        return self.facts.table("files").get(f"{what} {document_id(document)}", compute)

    @cached_property
    def listing(self) -> Listing:
        return self.survey.listing

    @cached_property
    def survey(self) -> Survey:
        def survey() -> Survey:
            made = Survey(self.root, self.git)
            made.listing = self.memo.same("listing", made.listing)
            return made

        return self.memo.get("survey", self.generation, survey, lambda last: last.holds(self.git))

    @cached_property
    def head(self) -> str | None:
        """The commit that is checked out; None without git, or before the first commit."""
        return self.memo.get("head", self.git, lambda: self.git.head() if self.git else None)

    @cached_property
    def stamps(self) -> dict[str, Stamp]:
        """Those of the listed files that are regular files, reached through no link, in order."""
        every = self.all_stamps
        return self.memo.get("stamps", every, lambda: {path: it for path, it in every.items() if stat.S_ISREG(it.mode)})

    @cached_property
    def all_stamps(self) -> dict[str, Stamp]:
        """Those of links and submodules too."""
        return self.memo.get("all stamps", self.generation, lambda: self.memo.same("last stamps", self._stamp_all()))

    def content(self, path: str, most: int = -1) -> bytes:
        """The saved bytes of a file in `stamps`, which are not kept. Empty if it has gone, or cannot be read."""
        try:
            with open(self._prefix + path, "rb", buffering=0, opener=_without_blocking) as file:
                return file.read(most) or b""
        except FileNotFoundError:
            return b""
        except OSError as error:
            record(unread(path, f"cannot be opened ({error.strerror})"))
            return b""

    def walk(self, folder: str) -> list[str]:
        """The files below a folder that is not listed."""
        return list(walk(self.root, folder))

    def document(self, path: str) -> Document:
        """Raises UnreadableError. An unchanged file is the same object in every snapshot, so it can key a memo."""
        if path not in self._read:
            self._read.setdefault(path, self._open(path))
        return self._read[path]

    def read(self, path: str) -> Document | None:
        try:
            return self.document(path)
        except UnreadableError:
            return None

    def document_or_absent(self, path: str) -> Document:
        """The file to edit, or an empty one to create."""
        return self.document(path) if path in self.unsaved or self.on_disk(path) else Document.absent(path)

    def on_disk(self, path: str) -> bool:
        return os.path.lexists(self._prefix + path)

    def real_path(self, path: str) -> str | None:
        """The path with its links resolved, or None if that leaves the root."""
        folder, _, name = path.rpartition("/")
        if name in ("", ".", "..") or os.path.islink(self._prefix + path) or sys.platform == "win32":  # noqa: PTH114
            real = os.path.realpath(self.root / path)
        else:  # most files share their folders
            real = f"{self._real_folder(self._prefix + folder).removesuffix('/')}/{name}"
        return real.removeprefix(self._prefix).replace(os.sep, "/") if real.startswith(self._prefix) else None

    def link_at(self, path: str) -> str | bool | None:
        """`real_path` of a link. For anything else, whether it exists."""
        return self.real_path(path) if os.path.islink(self._prefix + path) else self.on_disk(path)  # noqa: PTH114

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that git would ignore, as a file or as a folder, whether or not they exist."""
        asked = sorted({form for path in paths for form in (path, f"{path}/{_PROBE}") if self.real_path(path) == path})
        if not asked:
            return set()
        return self.memo.get("ignored", (self.generation, asked), lambda: self._ask_ignored(asked))

    def _ask_ignored(self, paths: list[str]) -> set[str]:
        if self.git is None:
            found = ignored_by(self.root / ".gitignore", paths)
        else:
            stdin = "\0".join(f"./{path}" for path in paths).encode("utf-8", "replace")
            found = self.git.fields("check-ignore", "--no-index", "-z", "--stdin", stdin=stdin, ok=(0, 1))
        return {path.removeprefix("./").removesuffix(f"/{_PROBE}") for path in found}

    def _stamp_all(self) -> dict[str, Stamp]:
        last = self.memo.get("stamped", self.listing, list[dict[str, Stamp]])
        if last and self.written is not None and all(path in last[0] for path in self.written):
            stamps = last[0] | self._stamps_of(self.written, ())
        else:
            linked = tuple(f"{each}/" for each in self.listing.folders if os.path.islink(self._prefix + each))  # noqa: PTH114
            stamps = self._stamps_of(self.listing.ordered, linked)
        last[:] = [stamps]
        return stamps

    def _stamps_of(self, paths: Iterable[str], linked: tuple[str, ...]) -> dict[str, Stamp]:
        stamps = {}
        for path in paths:
            try:
                info = os.lstat(self._prefix + path)
            except (OSError, ValueError):
                continue
            if not path.startswith(linked):
                stamps[path] = Stamp.of(info)
        return stamps

    def _open(self, path: str) -> Document:
        if path in self.unsaved:
            text = self.unsaved[path]
            if len(text) > MAX_FILE_BYTES:
                raise too_large()
            return self.memo.get(("unsaved", path), text, lambda: Document(path, text))
        try:
            info = os.stat(self._prefix + path)  # noqa: PTH116
            # Opening a FIFO or a device would block.
            if not stat.S_ISREG(info.st_mode):
                raise UnreadableError("is not a regular file")
            if info.st_size > MAX_FILE_BYTES:
                raise too_large()
            return self.memo.get(("saved", path), Stamp.of(info), lambda: self._load(path))
        except (OSError, ValueError) as error:
            raise UnreadableError(f"cannot be opened ({getattr(error, 'strerror', error)})") from None

    def _load(self, path: str) -> Document:
        if path not in self.outside and self.real_path(path) is None:
            raise UnreadableError("is a link that leads out of the project")
        with open(self._prefix + path, "rb", buffering=0) as file:  # noqa: PTH123
            data = file.read()
        return self.memo.get(("document", path), content_id(data), lambda: Document.from_bytes(path, data))


def document_id(document: Document) -> str:
    return _IDS.get(document) or _IDS.setdefault(document, digest(f"{document.path}\0{document.text}"))


def _without_blocking(path: str, flags: int) -> int:
    """The file may have become a FIFO since it was stamped."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def too_large() -> UnreadableError:
    return UnreadableError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
