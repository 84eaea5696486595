"""Good moments for a checkpoint: a long detour has ended, or the work has moved."""

from collections import deque
from collections.abc import Iterator

from stilltrue.features.meter.commands import runs_tests, working_words
from stilltrue.features.meter.signals.model import Signal, Watcher, subsystem
from stilltrue.transcripts.events import Action, Event, Outcome, ToolUse
from stilltrue.transcripts.excerpts import excerpt

DETOUR_FAILURES, DETOUR_PAUSE_TURNS = 4, 10
SETTLED_EDITS, MOVED_EDITS = 5, 3


class DetourEnd(Watcher):
    """A command that failed again and again, with edits in between, now passes."""

    def __init__(self) -> None:
        self._failing: ToolUse | None = None
        self._failures = self._first_turn = self._last_turn = 0
        self._edited = False

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if not isinstance(event, ToolUse):
            return
        self._edited |= event.changed_a_file
        if event.action is not Action.RUN or not working_words(event.target):
            return
        is_same = self._failing and turn - self._last_turn < DETOUR_PAUSE_TURNS and _is_same(event, self._failing)
        if event.outcome in (Outcome.FAILED, Outcome.TIMED_OUT):
            if is_same:
                self._failures, self._last_turn = self._failures + 1, turn
            elif self._failures < 2 or turn > self._last_turn:
                self._failing, self._failures, self._edited = event, 1, False
                self._first_turn = self._last_turn = turn
        elif is_same and event.outcome is Outcome.OK:
            if self._failures >= DETOUR_FAILURES and self._edited:
                message = f"`{excerpt(event.target, 40)}` passes after {self._failures} failures. Note what fixed it."
                yield Signal("detour-ended", turn, message, (f"first failed in turn {self._first_turn}",))
            self._failing, self._failures = None, 0


class Move(Watcher):
    def __init__(self) -> None:
        self._parts: deque[str] = deque(maxlen=2 * SETTLED_EDITS + MOVED_EDITS)

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, ToolUse) and event.changed_a_file and (part := subsystem(event.target)):
            self._parts.append(part)
            before, now = list(self._parts)[:-MOVED_EDITS], list(self._parts)[-MOVED_EDITS:]
            if set(now) == {part} and part not in before and before:
                left = max(before, key=before.count)
                if before.count(left) >= SETTLED_EDITS:
                    yield Signal("work-moved", turn, f"The work has moved from {left}/ to {part}/.")


def _is_same(use: ToolUse, other: ToolUse) -> bool:
    both_test = runs_tests(use.target) and runs_tests(other.target)
    return both_test or working_words(use.target) == working_words(other.target)
