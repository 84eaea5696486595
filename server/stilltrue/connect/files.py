"""An agent's settings file, and a change to it."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import unified_diff
from enum import Enum, auto
from itertools import takewhile
from pathlib import Path
from typing import Any

from stilltrue.connect import receipts
from stilltrue.connect.formats import data_in, text_with
from stilltrue.store.writer import ConflictError, checked_target, write
from stilltrue.text.document import LINE_END, Document, Span
from stilltrue.text.edits import Edit, FileChange
from stilltrue.text.errors import StilltrueError
from stilltrue.text.masking import mask

_LONGEST_LINE_SHOWN = 4000


class Purpose(Enum):
    CONNECT = auto()
    DISCONNECT = auto()
    LAUNCHER = auto()


class _Exact(Edit):
    """Its line ends are already those of the file, which may mix them."""

    @property
    def new_text(self) -> str:
        return self.text


@dataclass(frozen=True)
class Change:
    name: str  # as the user knows the file
    target: Path  # with links resolved
    before: Document
    text: str | None  # None deletes it
    purpose: Purpose
    mode: int | None = None  # of a new file

    @property
    def action(self) -> str:
        return "delete" if self.text is None else "change" if self.before.exists else "create"

    @property
    def diff(self) -> str:
        """Masked, because the lines around ours may hold another server's key."""
        old, new = (LINE_END.split(text.rstrip()) if text else [] for text in (self.before.text, self.text))
        lines = list(unified_diff(old, new, self.name, self.name, n=2, lineterm=""))
        return "\n".join([*lines[:2], *(mask(line[:_LONGEST_LINE_SHOWN]) for line in lines[2:])])

    def verify(self) -> None:
        checked_target(self.target.parent, self.target.name)
        now = read(self.target, self.name)
        if (now.exists, now.text) != (self.before.exists, self.before.text):
            raise ConflictError(f"{self.name} changed after it was read, so it was not written. Try again.")

    def make(self) -> None:
        try:
            self._delete() if self.text is None else self._write(self.text)
        except OSError as error:
            raise StilltrueError(f"Cannot {self.action} {self.name}: {error.strerror}.") from None
        if self.purpose is Purpose.DISCONNECT:
            receipts.discard(self.target)

    def _write(self, text: str) -> None:
        new_folders = len(list(takewhile(lambda folder: not folder.exists(), self.target.parents)))
        before = replace(self.before, path=self.target.name)
        write(self.target.parent, [FileChange(before, (_Exact(before, Span(0, len(before.text)), text),))])
        if self.mode and not before.exists:
            self.target.chmod(self.mode)
        if self.purpose is Purpose.CONNECT:
            receipts.keep(self.target, before, text, new_folders)

    def _delete(self) -> None:
        self.verify()
        self.target.unlink()
        new_folders = max((each.new_folders for each in receipts.receipts_for(self.target)), default=0)
        with suppress(OSError):  # something else lives there now
            for folder in self.target.parents[:new_folders]:
                folder.rmdir()


@dataclass(frozen=True)
class SettingsFile:
    name: str
    target: Path
    document: Document
    is_shared: bool
    has_comments: bool

    @classmethod
    def open(cls, path: Path, root: Path | None, *, has_comments: bool) -> "SettingsFile":
        """A user's own file may be a link into their dotfiles. A project's must stay in the project."""
        name = path.relative_to(root).as_posix() if root else shown(path)
        target = checked_target(root, name) if root else Path(os.path.realpath(path))
        return cls(name, target, read(target, name), root is not None, has_comments)

    @property
    def data(self) -> dict[str, Any]:
        try:
            return data_in(self.document, has_comments=self.has_comments)
        except StilltrueError as error:
            raise _left_alone(self.name, error) from None

    def as_before(self) -> "SettingsFile":
        return replace(self, document=receipts.undone(self.target, self.document))

    def change_to(self, data: dict[str, Any]) -> Change | None:
        return self._change(self._text_with(data), Purpose.CONNECT)

    def change_back(self, before: "SettingsFile", data: dict[str, Any]) -> Change | None:
        """A file that `connect` made, and that holds nothing else, goes."""
        text = before._text_with(data)
        is_ours = any(not each.existed for each in receipts.receipts_for(self.target))
        is_empty = "".join(text.split()) in ("", "{}", '{"version":1}')
        return self._change(None if self.document.exists and is_ours and is_empty else text, Purpose.DISCONNECT)

    def _text_with(self, data: dict[str, Any]) -> str:
        if data == self.data:
            return self.document.text
        if (text := text_with(self.document, data, has_comments=self.has_comments)) is None:
            raise _left_alone(self.name, "is laid out in a way that cannot be changed safely")
        return text

    def _change(self, text: str | None, purpose: Purpose) -> Change | None:
        # An agent may later put keys in a user's own file.
        change = Change(self.name, self.target, self.document, text, purpose, None if self.is_shared else 0o600)
        return None if text == self.document.text else change


def read(target: Path, name: str) -> Document:
    try:
        if not os.path.lexists(target):
            return Document.absent(name)
        if not target.is_file():
            raise StilltrueError("is not a regular file")
        return Document.from_bytes(name, target.read_bytes())
    except OSError as error:
        raise _left_alone(name, f"cannot be opened ({error.strerror})") from None
    except StilltrueError as error:
        raise _left_alone(name, error) from None


def shown(path: Path) -> str:
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)


def _left_alone(name: str, why: object) -> StilltrueError:
    return StilltrueError(f"{name} {why}. It was left alone, and nothing was written.")
