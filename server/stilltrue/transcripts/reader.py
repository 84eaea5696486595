"""What an agent's reader provides. A reader is one file in readers/ that defines `READER`."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, NamedTuple

from stilltrue.text.tokens import count_tokens
from stilltrue.transcripts.events import Event, Usage, text_of
from stilltrue.transcripts.records import Record

# Past this many characters, an estimate goes on at the rate seen so far.
_COUNTED_CHARACTERS = 2_000_000


class Candidate(NamedTuple):
    """A transcript that may belong to the workspace. `folder` is where the agent ran, if the place already tells."""

    path: Path
    folder: Path | None = None


class Reader(ABC):
    """Reads one transcript, record by record."""

    source: ClassVar[str]
    title: ClassVar[str]
    skims: ClassVar[bool] = False  # whether `counts` rules lines out

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Whether only this agent writes such a record."""

    @staticmethod
    @abstractmethod
    def candidates(roots: Sequence[Path]) -> Iterable[Candidate]:
        """At least the main transcripts of sessions that started in or below these folders."""

    def counts(self, line: bytes) -> bool:
        """Whether the line may start a turn, compact or rewind. Early in a large transcript, no other is parsed."""
        return True

    @staticmethod
    def folder(path: Path) -> Path | None:
        """Where the session started, by the transcript itself. None for a subagent's."""
        return None

    @staticmethod
    def identify(path: Path) -> str:
        return path.stem

    @abstractmethod
    def read(self, record: Record) -> Iterable[Event]: ...


class Estimate:
    """A running count for transcripts that hold none."""

    def __init__(self) -> None:
        self.tokens = 0
        self._characters = 0

    def following(self, events: Iterable[Event], model: str = "") -> Iterator[Event]:
        """The events, then the count that includes them."""
        before = self.tokens
        for event in events:
            self.add(text_of(event))
            yield event
        if self.tokens > before:
            yield Usage(self.tokens, model, estimated=True)

    def add(self, text: str) -> None:
        counted = text[: max(0, _COUNTED_CHARACTERS - self._characters)]
        self.tokens += count_tokens(counted)
        self._characters += len(counted)
        if rest := len(text) - len(counted):
            self.tokens += round(rest * self.tokens / self._characters)
            self._characters += rest


def agent_home(variable: str, *default: str) -> Path:
    return Path(given).expanduser() if (given := os.environ.get(variable)) else Path.home().joinpath(*default)


def children(folder: Path, *suffixes: str) -> list[Path]:
    """What a folder holds, by suffix if any is given; nothing if it cannot be listed."""
    with suppress(OSError), os.scandir(folder) as entries:
        return [folder / entry.name for entry in entries if entry.name.endswith(suffixes or "")]
    return []


def slug(folder: Path | str) -> str:
    """A folder as agents spell it in a directory's name: a dash for each UTF-16 unit but letters and digits."""
    return re.sub(r"[^A-Za-z0-9]", lambda found: "--" if ord(found[0]) > 0xFFFF else "-", str(folder)).lower()
