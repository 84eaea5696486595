"""The files that a review may see: those that git does not ignore, less the notes and the stores of secrets."""

import re
from collections.abc import Iterable
from functools import cached_property

from stilltrue.engine.privacy import hidden_from, is_private
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code.authorship import is_own_path, may_hold_names
from stilltrue.repo.code.corpus import Corpus
from stilltrue.repo.search import utf8
from stilltrue.store.records import FOLDER
from stilltrue.text.document import Document
from stilltrue.text.gaps import git_failure

_SECRETS = re.compile(
    r"""(?:^|/)(?: \.env(?:\.(?!.*(?:example|sample|template|dist)).*)? | [^/]+\.env | \.envrc | \.dev\.vars
                 | \.(?:netrc|npmrc|pypirc|htpasswd|pgpass|git-credentials) | id_(?:rsa|dsa|ecdsa|ed25519)
                 | [^/]*\.(?:pem|key|p12|pfx|jks|keystore|tfstate) )$""",
    re.VERBOSE | re.IGNORECASE,
)
_LOCK_FILE = re.compile(r"(?:[.-]lock(?:\.json|\.yaml|b|file)?|(?:^|/)go\.sum|\.map|\.svg|\.snap)$")


class Codebase:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self.tree = snapshot, snapshot.tree
        self._expected: set[str] = set()

    @cached_property
    def paths(self) -> dict[str, None]:
        """In order. Links are not among them, so none leads out of the project or to an ignored file."""
        snapshot, listed = self._snapshot, self.tree.stamps
        notes = {each.path for each in snapshot.notes} | {each.path for each in snapshot.skipped}
        notes.update(hidden_from(snapshot))
        is_blind = self.tree.git is None or bool(git_failure(snapshot.gaps))
        return dict.fromkeys(
            path
            for path in listed
            if path not in notes
            and not (f"/{FOLDER}/" in f"/{path}" or _SECRETS.search(path))
            and not ((is_blind or ".local." in path.lower()) and is_private(snapshot, path))
        )

    @cached_property
    def written(self) -> tuple[str, ...]:
        """Those that people wrote, going by their paths."""
        return tuple(path for path in self.paths if is_own_path(path) and not _LOCK_FILE.search(path))

    def document(self, path: str) -> Document | None:
        return self.tree.read(path) if path in self.paths else None

    def expect(self, texts: Iterable[str]) -> None:
        """They will be searched for in one pass, when any text is next asked about."""
        self._expected.update(map(_lowered, texts))

    def holding(self, text: str, within: str = "") -> list[str]:
        """The files that hold a text, in any letter case. Prose counts only inside a file or folder that is named."""
        expected, self._expected = self._expected, set()
        self._corpus.search(expected)
        found = self._corpus.holding([_lowered(text)])
        if not within:
            return sorted(filter(may_hold_names, found))
        if within not in self.written and (document := self.document(within)):
            return [within] * (text.lower() in document.text.lower())
        return sorted(path for path in found if is_within(path, within))

    def names_in(self, folder: str) -> list[str]:
        """What is directly in a folder, notes included. A folder's name ends in `/`."""
        start = f"{folder}/" if folder else ""
        below = (path.removeprefix(start).partition("/") for path in self.named if path.startswith(start))
        return sorted({name + slash for name, slash, _ in below})

    @cached_property
    def named(self) -> list[str]:
        """The files whose names may be told, though some may not be read."""
        snapshot = self._snapshot
        listed = (path for path in self.tree.listing.ordered if f"/{FOLDER}/" not in f"/{path}")
        return [path for path in listed if path in self.paths or not is_private(snapshot, path)]

    @cached_property
    def _corpus(self) -> Corpus:
        return _Lowered(self.tree, "review", self.written)


def is_within(path: str, place: str) -> bool:
    return not place or path == place or path.startswith(f"{place}/")


def _lowered(text: str) -> str:
    return text.encode("utf-8", "replace").lower().decode()


class _Lowered(Corpus):
    """A review asks about many names in turn, so the files are kept for as long as it lasts."""

    @cached_property
    def _kept_files(self) -> dict[str, bytes]:
        return {}

    def _content(self, path: str) -> bytes:
        if path not in self._kept_files:
            data = super()._content(path)
            self._tree.searched.pop(path, None)
            self._kept_files[path] = b"" if b"\0" in data[:1024] else data.lower()
        return self._kept_files[path]

    @cached_property
    def _unsaved(self) -> dict[str, bytes]:
        return {path: utf8(text).lower() for path, text in self._tree.unsaved.items() if path in self._paths}
