"""The few figures that the meter rests on."""

import datetime as dt
from collections import deque
from typing import NamedTuple

from stilltrue.notes.discovery import Form, classify
from stilltrue.transcripts.events import Compaction, Event, Prompt, Rewind, ToolUse, Usage, WindowSize

_REMEMBERED_TURNS = 2000


class _TurnStart(NamedTuple):
    at: dt.datetime | None
    used: int | None
    compactions: int


class Gauge:
    def __init__(self) -> None:
        self.used: int | None = None  # None before the first reply, and from a compaction until the next
        self.estimated = False
        self.carried = False
        self.model = ""
        self.changed_model = False
        self.peak = 0  # the most that this model has held
        self.stated_window: int | None = None
        self.turns = 0
        self.compactions = 0
        self.last_active: dt.datetime | None = None
        self.checkpoint_turns: deque[int] = deque(maxlen=_REMEMBERED_TURNS)  # where the agent wrote one
        self._starts: deque[_TurnStart] = deque(maxlen=_REMEMBERED_TURNS)

    def see(self, event: Event) -> None:
        if isinstance(event, Usage):
            self.peak = max(event.tokens, self.peak if event.model == self.model else 0)
            self.changed_model |= self.model not in ("", event.model)
            self.used, self.estimated, self.carried = event.tokens, event.estimated, event.carried
            self.model = event.model
            self.last_active = event.at
        elif isinstance(event, Prompt):
            self._starts.append(_TurnStart(event.at, self.used, self.compactions))
            self.turns += 1
            self.last_active = event.at
        elif isinstance(event, Compaction):
            self.used, self.carried = None, False
            self.compactions += 1
            self.last_active = event.at
        elif isinstance(event, ToolUse):
            if event.changed_a_file and (source := classify(event.target)) and source.form is Form.CHECKPOINT:
                self.checkpoint_turns.append(self.turns)
        elif isinstance(event, WindowSize):
            self.stated_window = event.tokens
        elif isinstance(event, Rewind):
            self.turns = max(0, self.turns - event.turns)
            for _ in range(min(event.turns, len(self._starts))):
                _, self.used, self.compactions = self._starts.pop()

    def turn_at(self, moment: dt.datetime) -> int | None:
        """The turn that was under way, or 0 before the first. None if the transcript has no times."""
        if not any(start.at for start in self._starts):
            return None
        later = sum(start.at is not None and start.at > moment for start in self._starts)
        return self.turns - later if later < len(self._starts) else 0
