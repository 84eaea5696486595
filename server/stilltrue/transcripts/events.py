"""What every agent's transcript is read into."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.notes.model import Progress


@dataclass(slots=True)
class Prompt:
    """What the user typed. Each starts a turn."""

    text: str
    at: dt.datetime | None = None


@dataclass(slots=True)
class Reply:
    text: str


@dataclass(slots=True)
class Injected:
    """Text that the client put into the context: an instruction file, a hook's output, a compaction's summary."""

    origin: str
    text: str


@dataclass(slots=True)
class Usage:
    """How full the window is now."""

    tokens: int
    model: str = ""
    at: dt.datetime | None = None
    estimated: bool = False
    carried: bool = False  # the reply's own count was incomplete, so this is the one before it


@dataclass(slots=True)
class WindowSize:
    """The window as the transcript states it; None once that no longer holds."""

    tokens: int | None


@dataclass(slots=True)
class Compaction:
    at: dt.datetime | None = None


@dataclass(slots=True)
class Rewind:
    """The last turns were taken back."""

    turns: int


class Action(StrEnum):
    READ = auto()
    EDIT = auto()  # replaces `old` with `new`
    WRITE = auto()  # the whole file becomes `new`
    RUN = auto()
    OTHER = auto()


class Outcome(StrEnum):
    OK = auto()
    FAILED = auto()
    TIMED_OUT = auto()
    DENIED = auto()  # by the user or a hook
    UNKNOWN = auto()  # the transcript holds no results


class Task(NamedTuple):
    """An item of the agent's own task list. A call that changes one may give only its key and what is new."""

    key: str
    text: str
    progress: Progress | None


@dataclass(slots=True)
class ToolUse:
    """A call together with its result. `target` is a path, a command line, or else the tool's name."""

    action: Action
    target: str
    old: str = ""
    new: str = ""
    part: str = ""  # which lines a read asked for
    output: str = ""
    outcome: Outcome = Outcome.UNKNOWN
    tasks: tuple[Task, ...] = ()
    is_whole_list: bool = False  # whether `tasks` takes the place of all earlier ones

    @property
    def is_edit(self) -> bool:
        return self.action in (Action.EDIT, Action.WRITE)

    @property
    def took_effect(self) -> bool:
        return self.outcome in (Outcome.OK, Outcome.UNKNOWN)

    @property
    def changed_a_file(self) -> bool:
        return self.is_edit and self.took_effect


Event = Prompt | Reply | Injected | Usage | WindowSize | Compaction | Rewind | ToolUse


def text_of(event: Event) -> str:
    """What the event adds to the context."""
    if isinstance(event, ToolUse):
        return "\n".join(filter(None, (event.target, event.old, event.new, event.output)))
    return event.text if isinstance(event, Prompt | Reply | Injected) else ""
