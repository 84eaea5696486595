"""The user says the same thing again, at greater length each time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from stilltrue.features.meter.signals.model import Signal, Watcher
from stilltrue.features.meter.words import WORDS, content_words
from stilltrue.text.prose import Prose
from stilltrue.transcripts.events import Event, Prompt
from stilltrue.transcripts.excerpts import excerpt

CORRECTIONS, CORRECTION_TURNS = 3, 8
_LOOKED_AT = 600


class _Correction(NamedTuple):
    turn: int
    length: int
    prose: Prose
    says_again: bool


class Corrections(Watcher):
    def __init__(self) -> None:
        self._latest: list[_Correction] = []

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if not isinstance(event, Prompt):
            return
        prose = Prose(event.text[:_LOOKED_AT])
        says_again = WORDS["correction.repeating"].within(prose.keys)
        if not says_again and (
            not WORDS["correction.opening"].at(prose.keys) or WORDS["correction.polite"].at(prose.keys)
        ):
            return
        earlier = [each for each in self._latest[1 - CORRECTIONS :] if turn - each.turn < CORRECTION_TURNS]
        self._latest = run = [*earlier, _Correction(turn, len(event.text), prose, says_again)]
        if len(run) == CORRECTIONS and all(_insists(*pair) for pair in pairwise(run)):
            self._latest = []
            evidence = tuple(f"turn {each.turn}: {excerpt(each.prose.text)}" for each in run)
            message = f"You have corrected the agent {CORRECTIONS} times, at greater length each time."
            yield Signal("repeated-correction", turn, message, evidence)


def _insists(first: _Correction, second: _Correction) -> bool:
    same_point = second.says_again or bool(content_words(first.prose) & content_words(second.prose))
    return same_point and second.length > first.length
