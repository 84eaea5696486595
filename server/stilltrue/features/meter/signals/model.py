"""A signal, and what watchers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.claims.scope import is_test
from stilltrue.features.meter.words import WORDS
from stilltrue.text.languages import language_of
from stilltrue.transcripts.events import Event

_NOT_CODE = (None, "markdown", "json", "yaml")
_CHARACTERS_A_TOKEN = 4


class Signal(NamedTuple):
    kind: str
    turn: int
    message: str
    evidence: tuple[str, ...] = ()


class Watcher(ABC):
    """Paths in the events that it sees are relative to the root, if they lie inside it."""

    @abstractmethod
    def see(self, event: Event, turn: int) -> Iterable[Signal]: ...

    def pending(self) -> Iterable[Signal]:
        """What holds now, but the agent may still put right within this turn."""
        return ()


def rough_tokens(text: str) -> int:
    """Good enough for shares and thresholds, at no cost."""
    return len(text) // _CHARACTERS_A_TOKEN


def turns_named(turns: Iterable[int]) -> str:
    *earlier, last = sorted(set(turns))
    return f"turns {', '.join(map(str, earlier))} and {last}" if earlier else f"turn {last}"


def subsystem(path: str) -> str | None:
    """The part of the repository that a source file is in. None for tests, docs, data and outside files."""
    if path.startswith(("/", "..")) or language_of(path) in _NOT_CODE or is_test(path):
        return None
    folders = path.split("/")[:-1]
    depth = next((n for n, name in enumerate(folders, 1) if name not in WORDS["folders.containers"]), len(folders))
    return "/".join(folders[:depth]) or "."
