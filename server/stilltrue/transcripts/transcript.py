"""A transcript on disk, read a little further each time. Nothing of it is copied anywhere."""

import datetime as dt
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from stilltrue.text.decoding import decode
from stilltrue.text.errors import UnreadableError
from stilltrue.transcripts.events import Event
from stilltrue.transcripts.exports import read_export
from stilltrue.transcripts.reader import Reader
from stilltrue.transcripts.readers import all_readers
from stilltrue.transcripts.records import (
    LONGEST_RECORD,
    MOST_VALUES,
    Record,
    first_records,
    has_too_many_values,
    parse,
    table,
)

MOST_CHAT_LINES = 500_000
_BUFFER = 1 << 18
_ANCHOR = 4096


def recognise(path: Path) -> type[Reader] | None:
    """The reader for a file of one record a line. A pasted chat may quote such records, and has none."""
    if path.suffix in (".md", ".txt"):
        return None
    return next(filter(None, map(_reader_of, first_records(path))), None)


class Transcript:
    """Holds its place until `is_rewritten`; then the caller starts again with a new one."""

    def __init__(self, path: Path, kind: type[Reader] | None = None) -> None:
        self.path = path
        # A .json file is one document, which its agent writes anew each time.
        self.kind = kind or recognise(path)
        self._reader = self.kind() if self.kind and (path.suffix != ".json" or _is_lines(path)) else None
        self.skipped = 0  # records that were damaged or too large
        self.problem = ""
        self._offset = 0
        self._anchors = (b"", b"")
        self._stamp: tuple[int, int, int] | None = None

    @property
    def can_skim(self) -> bool:
        return bool(self._reader and self._reader.skims)

    @property
    def modified(self) -> dt.datetime:
        return dt.datetime.fromtimestamp(self._stamp[2] / 1e9 if self._stamp else 0, dt.UTC)

    def has_changed(self) -> bool:
        return _stamp(self.path.stat()) != self._stamp

    def is_rewritten(self) -> bool:
        """Whether the change is anything but an append."""
        if self._stamp is None:
            return False
        with self.path.open("rb") as file:
            inode, size, _ = _stamp(os.fstat(file.fileno()))
            appended = inode == self._stamp[0] and size > self._stamp[1] and self._read_anchors(file) == self._anchors
        return not (self._reader and appended)

    def events(self, skim_to: int | None = None) -> Iterator[Event]:
        """What is new. With `skim_to`, only the turns and compactions up to about that byte."""
        with self.path.open("rb", buffering=_BUFFER) as file:
            status = os.fstat(file.fileno())
            if self._reader is None:
                yield from self._document(file, status.st_size)
            else:
                wanted = self._reader.counts if skim_to else None
                for record in self._records(file, skim_to or status.st_size, wanted):
                    yield from self._reader.read(record)
                self._anchors = self._read_anchors(file)
            self._stamp = _stamp(status)

    def _records(self, file: BinaryIO, stop: int, wanted: Callable[[bytes], bool] | None) -> Iterator[Record]:
        offset = file.seek(self._offset)
        for line in iter(partial(file.readline, LONGEST_RECORD), b""):
            if line[-1] != ord("\n"):
                if len(line) == LONGEST_RECORD:
                    if not _skip_line(file):
                        break
                    self.skipped += 1
                elif isinstance(record := parse(line), dict):
                    yield record  # no part of an object is valid JSON, so only its line end is missing
                else:
                    break
                offset = file.tell()
                continue
            offset += len(line)
            if not line.isspace() and (wanted is None or wanted(line)):
                if isinstance(record := parse(line), dict):
                    yield record
                else:
                    self.skipped += 1
            if offset >= stop:
                break
        self._offset = offset

    def _document(self, file: BinaryIO, size: int) -> Iterator[Event]:
        if size > LONGEST_RECORD:
            self.problem = f"The file is larger than {LONGEST_RECORD >> 20} MB, and was not read."
            return
        try:
            text, _ = decode(file.read())
        except UnreadableError as error:
            self.problem = f"The file {error}."
            return
        document = table(parse(text))
        self.kind = self.kind or _reader_of(document)
        if self.kind:
            yield from self.kind().read(document)
        elif max(map(text.count, "\r\n")) > MOST_CHAT_LINES:
            self.problem = f"The file has more than {MOST_CHAT_LINES:,} lines, and was not read."
        elif has_too_many_values(text):
            self.problem = f"The file holds more than {MOST_VALUES:,} values, and was not read."
        else:
            yield from read_export(text, self.path.suffix)

    def _read_anchors(self, file: BinaryIO) -> tuple[bytes, bytes]:
        """The first and the last of the bytes that have been read."""
        length = min(_ANCHOR, self._offset)
        file.seek(0)
        first = file.read(length)
        file.seek(self._offset - length)
        return first, file.read(length)


def _reader_of(record: Record) -> type[Reader] | None:
    return next((reader for reader in all_readers() if reader.recognises(record)), None)


def _is_lines(path: Path) -> bool:
    records = first_records(path)
    return next(records, None) is not None and next(records, None) is not None


def _skip_line(file: BinaryIO) -> bool:
    """False if the line has no end yet."""
    return any(piece.endswith(b"\n") for piece in iter(partial(file.readline, _BUFFER), b""))


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns
