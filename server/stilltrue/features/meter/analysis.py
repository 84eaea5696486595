"""Everything that is worked out from a session's events, beyond the gauge."""

from collections import deque
from collections.abc import Iterable

from stilltrue.claims.lexicon import Lexicon
from stilltrue.features.meter.chat import ChatDecision, decisions_in
from stilltrue.features.meter.signals.checking import IgnoredFailures, UntestedEdits
from stilltrue.features.meter.signals.context import CompactionChain, Dumps, Rereads
from stilltrue.features.meter.signals.corrections import Corrections
from stilltrue.features.meter.signals.edits import Circles, WrongFile
from stilltrue.features.meter.signals.model import Signal, Watcher
from stilltrue.features.meter.signals.moments import DetourEnd, Move
from stilltrue.features.meter.timeline import Timeline
from stilltrue.transcripts.events import Event, Prompt, Rewind, Usage

_KEPT = 100


class Analysis:
    def __init__(self, lexicon: Lexicon, further: Iterable[Watcher] = ()) -> None:
        self.timeline = Timeline()
        self.moments: deque[Signal] = deque(maxlen=_KEPT)
        self.decisions: deque[ChatDecision] = deque(maxlen=_KEPT)
        self._signals: deque[Signal] = deque(maxlen=_KEPT)
        self._lexicon = lexicon
        self._watchers = [
            *(Rereads(), Dumps(), CompactionChain(), Circles(), WrongFile()),
            *(IgnoredFailures(), UntestedEdits(), Corrections(), *further),
        ]
        self._moment_watchers = [DetourEnd(), Move()]

    @property
    def signals(self) -> list[Signal]:
        pending = (signal for watcher in self._watchers for signal in watcher.pending())
        return sorted([*self._signals, *pending], key=lambda signal: signal.turn)

    def see(self, event: Event, turn: int) -> None:
        self.timeline.see(event, turn)
        if isinstance(event, Usage):
            return
        for watcher in self._watchers:
            self._signals.extend(watcher.see(event, turn))
        for watcher in self._moment_watchers:
            self.moments.extend(watcher.see(event, turn))
        if isinstance(event, Prompt):
            self.decisions.extend(decisions_in(event.text, turn, self._lexicon))
        elif isinstance(event, Rewind):
            self._signals = deque((each for each in self._signals if each.turn <= turn), _KEPT)
            self.moments = deque((each for each in self.moments if each.turn <= turn), _KEPT)
            self.decisions = deque((each for each in self.decisions if each.turn <= turn), _KEPT)
