"""The one module that changes a user's files."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.store.lock import locked
from stilltrue.text.edits import FileChange
from stilltrue.text.errors import StilltrueError


class ConflictError(StilltrueError):
    """The file is no longer what was read."""


class _Write(NamedTuple):
    name: str
    target: Path
    old: bytes | None
    new: bytes

    @property
    def staged(self) -> Path:
        # Always the same name, so that the next write clears away what a killed one left.
        return self.target.with_name(f".{self.target.name[:100]}.stilltrue-tmp")


def write(root: Path, changes: Sequence[FileChange]) -> None:
    """Make all the changes, or raise StilltrueError and make none. Each file is replaced in one step."""
    writes = [_planned(root, change) for change in changes]
    writes = [each for each in writes if each.old != each.new]
    if len({each.target for each in writes}) < len(writes):
        raise StilltrueError("Two of the files to change are links to the same file. Nothing was written.")
    replaced: list[_Write] = []
    with locked(root):
        try:
            for each in writes:
                with _explained(each):
                    _verify(each)
                    _stage(each)
            for each in writes:
                with _explained(each):
                    _verify(each)  # again: staging waits for the disk, and editors take no lock
                    each.staged.replace(each.target)
                replaced.append(each)
        except BaseException:
            for each in replaced:
                _undo(each)
            raise
        finally:
            for each in writes:
                with suppress(OSError):
                    each.staged.unlink()


def checked_target(root: Path, path: str) -> Path:
    """The real file behind a path. Raises StilltrueError unless it lies in the project and may be changed."""
    top, target = Path(os.path.realpath(root)), Path(os.path.realpath(root / path))
    if not target.is_relative_to(top) or ".git" in (part.lower() for part in target.relative_to(top).parts):
        raise StilltrueError(f"{path} leads out of the project's files. Nothing was written.")
    with suppress(OSError):
        # Replacing needs only the folder's permission, and root may write anything: ask the file itself.
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise StilltrueError(f"{path} is read-only. Nothing was written.")
    return target


def _planned(root: Path, change: FileChange) -> _Write:
    before = change.before
    old = before.to_bytes() if before.exists else None
    return _Write(before.path, checked_target(root, before.path), old, change.after.to_bytes())


@contextmanager
def _explained(each: _Write) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StilltrueError(f"Cannot write {each.name}: {error.strerror or error}. Nothing was written.") from None


def _verify(each: _Write) -> None:
    if each.old is None:
        unchanged = not os.path.lexists(each.target)
    else:
        unchanged = each.target.is_file() and each.target.read_bytes() == each.old
    if not unchanged:
        raise ConflictError(f"{each.name} changed after it was read. Nothing was written; try again.")


def _stage(each: _Write) -> None:
    each.target.parent.mkdir(parents=True, exist_ok=True)
    each.staged.unlink(missing_ok=True)
    with each.staged.open("xb") as file:
        if each.old is not None:
            original = each.target.stat()
            if sys.platform != "win32":
                with suppress(OSError):
                    os.fchown(file.fileno(), original.st_uid, original.st_gid)
            each.staged.chmod(stat.S_IMODE(original.st_mode))
        file.write(each.new)
        file.flush()
        os.fsync(file.fileno())


def _undo(each: _Write) -> None:
    with suppress(OSError, ConflictError):
        back = each._replace(old=each.new, new=each.old or b"")
        _verify(back)
        if each.old is None:
            each.target.unlink()
        else:
            _stage(back)
            back.staged.replace(back.target)
