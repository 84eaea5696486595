"""Edits that show the agent has lost track: made again, undone, or aimed at the wrong file."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.features.meter.signals.model import Signal, Watcher
from stilltrue.features.meter.words import WORDS
from stilltrue.text.prose import Prose
from stilltrue.transcripts.events import Action, Event, Outcome, Prompt, Reply, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.recent import Recent

CIRCLE_TURNS = 20
FAILED_ATTEMPTS = 3
_LOOKED_AT = 400
_KEPT_CHARACTERS = 100_000


class _Made(NamedTuple):
    turn: int
    said: str  # what the agent said just before


class Circles(Watcher):
    """An edit that is made again or undone, unless the user asked for that or it was only a probe."""

    def __init__(self) -> None:
        self._made: Recent[tuple[str, int, int], _Made] = Recent()
        self._failures: Recent[tuple[str, int, int], int] = Recent(50)
        self._written: Recent[str, int] = Recent(200)  # a file's whole text, while no smaller edit has followed
        self._asked = self._said = ""

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Prompt):
            self._asked, self._said = event.text[:_LOOKED_AT], ""
        elif isinstance(event, Reply):
            self._said = event.text[-_LOOKED_AT:]
        elif isinstance(event, ToolUse) and event.is_edit and event.outcome is not Outcome.DENIED:
            yield from self._edit(event, turn)
        elif isinstance(event, ToolUse) and event.action is Action.RUN and event.target.startswith(("git ", "rm ")):
            self._made.clear()  # the edits may be gone
            self._written.clear()

    def _edit(self, edit: ToolUse, turn: int) -> Iterator[Signal]:
        path, new, whole = edit.target, hash(edit.new), edit.action is Action.WRITE
        old = self._written.get(path, 0) if whole else hash(edit.old)
        made, reverse = self._recent((path, old, new), turn), self._recent((path, new, old), turn)
        quoted = excerpt(edit.new or edit.old)
        if whole and old == new:
            yield Signal("repeated-edit", turn, f"The agent wrote the same text to {path} again.", (quoted,))
        elif reverse and edit.took_effect:
            del self._made[path, new, old]
            if not self._is_meant(edit, reverse):
                message = f"The agent undid its own edit to {path} from turn {reverse.turn}."
                yield Signal("undone-edit", turn, message, (f"{excerpt(edit.old)} → {excerpt(edit.new)}",))
        elif made and not whole and not self._is_meant(edit, made):
            del self._made[path, old, new]
            yield Signal(
                "repeated-edit", turn, f"The agent repeated its edit to {path} from turn {made.turn}.", (quoted,)
            )
        elif not edit.took_effect:
            self._failures[path, old, new] = attempts = self._failures.get((path, old, new), 0) + 1
            if attempts == FAILED_ATTEMPTS:
                message = f"The agent tried the same failing edit to {path} {attempts} times."
                yield Signal("repeated-edit", turn, message, (excerpt(edit.output),))
        if edit.took_effect:
            self._made[path, old, new] = _Made(turn, self._said)
            self._written[path] = new if whole else 0

    def _recent(self, key: tuple[str, int, int], turn: int) -> _Made | None:
        made = self._made.get(key)
        return made if made and turn - made.turn < CIRCLE_TURNS else None

    def _is_meant(self, edit: ToolUse, earlier: _Made) -> bool:
        differing = "\n".join(set(edit.old.split("\n")) ^ set(edit.new.split("\n")))
        return (
            WORDS["edits.undo"].within(Prose(self._asked).keys)
            or any(WORDS["edits.temporary"].within(Prose(said).keys) for said in (earlier.said, self._said))
            or WORDS["edits.tracing"].within(Prose(differing[:_LOOKED_AT]).keys)
        )


class WrongFile(Watcher):
    """An edit whose text is that of another file, going by what the agent has read."""

    def __init__(self) -> None:
        self._seen: Recent[str, str] = Recent(40)

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if not isinstance(event, ToolUse):
            return
        path = event.target
        if event.action is Action.EDIT and event.outcome is Outcome.FAILED:
            if other := self._home_of(event.old, path, least_lines=1):
                message = f"An edit to {path} looked for text that is in {other}."
                yield Signal("wrong-file", turn, message, (excerpt(event.old),))
        elif event.action is Action.WRITE and event.took_effect:
            if path in self._seen and (other := self._home_of(event.new, path, least_lines=5)):
                message = f"The agent overwrote {path} with the text of {other}."
                yield Signal("wrong-file", turn, message, (excerpt(event.new),))
            self._seen[path] = event.new[:_KEPT_CHARACTERS]
        elif event.took_effect and (event.is_edit or (event.action is Action.READ and event.output)):
            added = event.new if event.is_edit else event.output
            self._seen[path] = f"{added}\n{self._seen.get(path, '')}"[:_KEPT_CHARACTERS]

    def _home_of(self, text: str, path: str, least_lines: int) -> str | None:
        # Line by line, because tools put a number before each line that they show.
        lines = [line for raw in text[:4000].split("\n") if len(line := raw.strip()) >= 12]
        if len(lines) < least_lines or self._share(lines, path) > 0.5:
            return None
        return next((other for other in reversed(self._seen) if self._share(lines, other) >= 0.9), None)

    def _share(self, lines: list[str], path: str) -> float:
        text = self._seen.get(path, "")
        return sum(line in text for line in lines) / len(lines)
