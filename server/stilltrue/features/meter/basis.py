"""What the meter takes from the notes and the settings."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter.analysis import Analysis
from stilltrue.features.meter.glance import written_at
from stilltrue.features.meter.reading import NoteCost, Stamp
from stilltrue.features.meter.signals.decisions import Agreed, Breaches
from stilltrue.features.meter.words import content_words
from stilltrue.language.rules import forbids
from stilltrue.notes.model import Note, Reach, Role
from stilltrue.text.prose import Prose
from stilltrue.text.tokens import count_tokens

_RECORDED_SHARE = 0.75


class MeterBasis:
    def __init__(self, snapshot: Snapshot, count: Callable[[str], int] = count_tokens) -> None:
        self.snapshot = snapshot
        self._count = count
        self.settings = snapshot.settings.meter
        self.stamps = [stamp for note in snapshot.notes if (stamp := self._stamp(note))]
        self.agreed = Agreed(snapshot)

    def analysis(self) -> Analysis:
        return Analysis(self.snapshot.vocabulary.lexicon, [Breaches(self.agreed)] if self.agreed.meaning else [])

    @cached_property
    def note_costs(self) -> list[NoteCost]:
        """The largest first."""
        costs = []
        for note in self.snapshot.notes:
            if not note.historical and note.reach in (Reach.PROJECT, Reach.WORK):
                tokens = self._count(note.document.text)
                costs.append(NoteCost(note.path, tokens, note.role is Role.PLAN))
        return sorted(costs, key=lambda cost: (-cost.tokens, cost.path))

    def is_recorded(self, decision: str, *, in_a_rulebook: bool = False) -> bool:
        """Whether one live sentence has most of its words, and does not say the opposite."""
        words, negated = _gist(Prose(decision))
        least = len(words) * _RECORDED_SHARE
        gists = (gist for gist, note in self._gists if note.rulebook or not in_a_rulebook)
        return any(len(words & theirs) >= least and negates == negated for theirs, negates in gists)

    @cached_property
    def _gists(self) -> list[tuple[tuple[frozenset[str], bool], Note]]:
        return [
            (_gist(each), entry.note)
            for entry in self.snapshot.ledger.live
            for passage in entry.passages
            for each in passage.prose.sentences
        ]

    def _stamp(self, note: Note) -> Stamp | None:
        """A checkout renews a file's time, so the stamp counts where it gives an earlier one."""
        if note.checkpoint:
            with suppress(OSError, ValueError, OverflowError):
                at = written_at(self.snapshot.tree.root / note.path)
                if date := note.checkpoint.date:
                    at = min(at, _latest_meaning(date, note.document.text))
                return Stamp(at, note.checkpoint.turn)
        return None


def _latest_meaning(date: dt.datetime, text: str) -> dt.datetime:
    """A stamp is exact only where the text gives its time zone."""
    if exact := re.search(rf"{date.isoformat()}(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)", text):
        return dt.datetime.fromisoformat(exact[0]) + dt.timedelta(seconds=1)
    return date.replace(tzinfo=dt.UTC) + dt.timedelta(hours=36)


def _gist(sentence: Prose) -> tuple[frozenset[str], bool]:
    return content_words(sentence), forbids(sentence)
