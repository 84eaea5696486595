"""What the meter takes from the notes and the settings."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial

from stilltrue.claims.conventions import BansCode, BansConstruct, Name
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import Bans, BansJob, Claim, Uses
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter.analysis import Analysis
from stilltrue.features.meter.glance import written_at
from stilltrue.features.meter.reading import NoteCost, Stamp
from stilltrue.features.meter.signals.decisions import Agreed, Ban, BannedCode, Breaches, CanonicalName, Ground
from stilltrue.features.meter.words import content_words
from stilltrue.language.rules import forbids
from stilltrue.notes.model import Note, Role
from stilltrue.rules.drift.patterns import places_in
from stilltrue.text.prose import Prose
from stilltrue.text.tokens import count_tokens

_RECORDED_SHARE = 0.75


class MeterBasis:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.settings = snapshot.settings.meter
        self.stamps = [stamp for note in snapshot.notes if (stamp := self._stamp(note))]
        names = [claim for claim in snapshot.ledger.claims(Name) if not claim.scope.qualifiers]
        self.agreed = Agreed(
            list(self._bans()),
            list(self._banned_code()),
            [CanonicalName(claim.name, claim.path, claim.ruled_out, _ground(claim)) for claim in names],
        )

    def analysis(self) -> Analysis:
        vocabulary = self.snapshot.vocabulary
        return Analysis(vocabulary.lexicon, [Breaches(self.agreed, vocabulary)] if any(self.agreed) else [])

    @cached_property
    def note_costs(self) -> list[NoteCost]:
        """The largest first."""
        memo, costs = self.snapshot.tree.memo, []
        for note in self.snapshot.notes:
            if not note.historical:
                tokens = memo.get(("note tokens", note.path), note.document, partial(count_tokens, note.document.text))
                costs.append(NoteCost(note.path, tokens, note.role is Role.PLAN))
        return sorted(costs, key=lambda cost: (-cost.tokens, cost.path))

    def is_recorded(self, decision: str) -> bool:
        """Whether one live sentence has most of its words, and does not say the opposite."""
        words, negated = _gist(Prose(decision))
        least = len(words) * _RECORDED_SHARE
        return any(len(words & theirs) >= least and negates == negated for theirs, negates in self._gists)

    @cached_property
    def _gists(self) -> list[tuple[frozenset[str], bool]]:
        sentences = [
            each
            for entry in self.snapshot.ledger.live
            for passage in entry.passages
            for each in passage.prose.sentences
        ]
        return [_gist(sentence) for sentence in sentences]

    def _bans(self) -> Iterator[Ban]:
        ledger = self.snapshot.ledger
        # Where another entry chooses it, the notes disagree, and that is for the rules to say.
        chosen = {claim.technology for claim in ledger.claims(Uses)}
        # A ban for one purpose is left out: a tool call does not say what something is for.
        banned: list[tuple[Claim, Technology]] = [
            (claim, claim.technology)
            for claim in ledger.claims(Bans)
            if not (claim.technology.side_jobs if claim.passed_over else claim.purpose)
        ]
        for claim in ledger.claims(BansJob):
            banned += [(claim, each) for each in self.snapshot.vocabulary.lexicon.technologies if each.job == claim.job]
        for ground, technology in banned:
            if technology not in chosen and not ground.scope.qualifiers:
                yield Ban(technology, _ground(ground))

    def _banned_code(self) -> Iterator[BannedCode]:
        claims: list[BansCode | BansConstruct] = [
            *self.snapshot.ledger.claims(BansCode),
            *self.snapshot.ledger.claims(BansConstruct),
        ]
        for claim in claims:
            # The others hold or not by the code around them, which a fragment does not show.
            if (Doubt.LOCAL not in claim.doubts or claim.is_well_known) and not claim.providers:
                called = f"`{claim.literal}`" if isinstance(claim, BansCode) else claim.called
                yield BannedCode(called, _ground(claim), partial(places_in, self.snapshot, claim))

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


def _ground(claim: Claim) -> Ground:
    entry = claim.entry
    return Ground(
        entry.id.text if entry.id else entry.note.path, claim.scope, entry.date.date() if entry.date else None
    )


def _gist(sentence: Prose) -> tuple[frozenset[str], bool]:
    return content_words(sentence), forbids(sentence)
