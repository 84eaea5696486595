"""Work that goes on unchecked: after a failure that is never retried, or far and wide without a test run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from stilltrue.features.meter.commands import runs_tests, working_words
from stilltrue.features.meter.signals.model import Signal, Watcher, subsystem
from stilltrue.transcripts.events import Action, Event, Outcome, Prompt, Reply, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.recent import Recent

EDITS_AFTER_FAILURE = 3
UNTESTED_EDITS, UNTESTED_SUBSYSTEMS = 8, 3


@dataclass
class _Failure:
    use: ToolUse
    turn: int
    edits: int = 0
    files: Recent[str, None] = field(default_factory=lambda: Recent(3))


class IgnoredFailures(Watcher):
    """Failing, editing and trying again is ordinary work, so nothing is final until the turn is over."""

    def __init__(self) -> None:
        self._open: list[_Failure] = []
        self._applied: Recent[int, None] = Recent()
        self._has_spoken = False

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Prompt):
            yield from (_ignored(failure) for failure in self._open if failure.edits)
            self._open = []
        elif isinstance(event, Reply):
            self._has_spoken = True
        elif isinstance(event, ToolUse):
            self._has_spoken = False
            self._open = [failure for failure in self._open[-4:] if not is_retry(event, failure.use)]
            if event.changed_a_file:
                self._applied[hash((event.target, event.old, event.new))] = None
                for failure in self._open:
                    failure.edits += 1
                    failure.files[event.target] = None
            elif self._matters(event):
                self._open.append(_Failure(event, turn))

    def pending(self) -> Iterator[Signal]:
        least = 1 if self._has_spoken else EDITS_AFTER_FAILURE
        return (_ignored(failure) for failure in self._open if failure.edits >= least)

    def _matters(self, use: ToolUse) -> bool:
        if use.outcome is not Outcome.FAILED:
            return use.outcome is Outcome.TIMED_OUT
        if use.is_edit:
            return hash((use.target, use.old, use.new)) not in self._applied
        # A read or a search that finds nothing has given its answer.
        return use.action is Action.OTHER or (use.action is Action.RUN and bool(working_words(use.target)))


class UntestedEdits(Watcher):
    def __init__(self) -> None:
        self._restart()

    def _restart(self) -> None:
        self._edits = self._first_turn = self._turn = 0
        self._parts: Recent[str, None] = Recent(20)
        self._told = False

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Prompt):
            for signal in list(self.pending()):
                self._told = True
                yield signal
        elif isinstance(event, ToolUse) and event.changed_a_file and (part := subsystem(event.target)):
            self._edits, self._first_turn, self._turn = self._edits + 1, self._first_turn or turn, turn
            self._parts[part] = None
        elif isinstance(event, ToolUse) and _is_test_run(event):
            self._restart()

    def pending(self) -> Iterator[Signal]:
        if self._edits >= UNTESTED_EDITS and len(self._parts) >= UNTESTED_SUBSYSTEMS and not self._told:
            message = (
                f"{self._edits} edits in {len(self._parts)} parts of the repository since turn {self._first_turn},"
                " and no test run."
            )
            yield Signal("untested-edits", self._turn, message, tuple(sorted(self._parts)))


def is_retry(use: ToolUse, failed: ToolUse) -> bool:
    """Generous, because agents vary a command when they try again."""
    if failed.is_edit:
        mentions = use.action is Action.RUN and failed.target.rpartition("/")[2] in use.target
        return mentions or (use.is_edit and use.target == failed.target)
    if use.action is not Action.RUN or failed.action is not Action.RUN:
        return use.target == failed.target
    shared = working_words(use.target) & working_words(failed.target)
    return bool(shared) or use.target == failed.target or (runs_tests(use.target) and runs_tests(failed.target))


def _is_test_run(use: ToolUse) -> bool:
    if use.action is Action.OTHER:
        return "test" in use.target.lower()
    return use.action is Action.RUN and use.outcome is not Outcome.DENIED and runs_tests(use.target)


def _ignored(failure: _Failure) -> Signal:
    use = failure.use
    what = f"An edit to {use.target}" if use.is_edit else f"`{excerpt(use.target, 60)}`"
    how = "timed out" if use.outcome is Outcome.TIMED_OUT else "failed"
    evidence = (excerpt(use.output), f"then edited {', '.join(failure.files)}")
    message = f"{what} {how}, and the agent went on editing without trying it again."
    return Signal("ignored-failure", failure.turn, message, tuple(filter(None, evidence)))
