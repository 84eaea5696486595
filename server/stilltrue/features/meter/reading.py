"""What the meter shows at one moment."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stilltrue.features.meter.session import Session
from stilltrue.features.meter.signals.model import Signal
from stilltrue.features.meter.timeline import Share
from stilltrue.features.meter.zones import Zone, judge
from stilltrue.text.plurals import counted
from stilltrue.transcripts.gauge import Gauge
from stilltrue.transcripts.windows import Window, window_for

_FRESH_TURNS = 5


class Stamp(NamedTuple):
    """When a checkpoint was written, and the turn that it gives."""

    at: dt.datetime
    turn: int | None = None


class NoteCost(NamedTuple):
    path: str
    tokens: int
    is_plan: bool


@dataclass
class Reading:
    """With no `source`, no session was found, and `notes` holds what there is to show."""

    window: Window
    zone: Zone = Zone.UNKNOWN
    reason: str = "no session was found for this workspace"
    source: str | None = None
    title: str = ""
    session: str | None = None
    pinned: bool = False
    as_of: dt.datetime | None = None
    model: str = ""
    used: int | None = None
    estimated: bool = False
    turns: int = 0
    compactions: int = 0
    checkpoints: list[int] = field(default_factory=list)  # their turns
    signals: list[Signal] = field(default_factory=list)
    checkpoint_prompts: list[Signal] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    notes: list[NoteCost] | None = None

    @property
    def percent(self) -> int | None:
        # Rounded down, so that the figure and the zone change together.
        return None if self.used is None else self.used * 100 // self.window.tokens

    @property
    def turns_since_checkpoint(self) -> int:
        return self.turns - max(self.checkpoints, default=0)

    @property
    def is_advised(self) -> bool:
        """False in the amber zone just after a checkpoint: all that the zone asks for has been done."""
        return not (self.zone is Zone.AMBER and self.checkpoints and self.turns_since_checkpoint < _FRESH_TURNS)

    @property
    def note_shares(self) -> list[Share]:
        return [Share(note.path, note.tokens) for note in self.notes or ()]

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "session": self.session,
            "as_of": self.as_of.astimezone(dt.UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if self.as_of else None,
            "model": self.model or None,
            "used": self.used,
            "used_is_estimate": self.estimated,
            "window": self.window.tokens,
            "window_is_guess": self.window.is_guess,
            "window_from": self.window.basis.value,
            "percent": self.percent,
            "zone": self.zone.value,
            "reason": self.reason,
            "turns": self.turns,
            "turns_since_checkpoint": self.turns_since_checkpoint,
            "compactions": self.compactions,
            "pinned": self.pinned,
            "signals": [signal._asdict() for signal in self.signals],
            "checkpoint_prompts": [prompt._asdict() for prompt in self.checkpoint_prompts],
            "caveats": self.caveats,
            "notes": None if self.notes is None else [note._asdict() for note in self.notes],
        }


def reading_of(session: Session, stamps: Iterable[Stamp], setting: int | None, hook: int | None) -> Reading:
    gauge = session.gauge
    turns = {*gauge.checkpoint_turns, *(_turn_of(stamp, session) for stamp in stamps)}
    reading = Reading(
        window_for(session.source, gauge, setting, hook),
        source=session.source,
        title=session.title,
        session=session.id,
        as_of=session.as_of,
        model=gauge.model,
        used=gauge.used,
        estimated=gauge.estimated or gauge.carried,
        turns=gauge.turns,
        compactions=gauge.compactions,
        checkpoints=sorted(turn for turn in turns if 0 < turn <= gauge.turns),
        caveats=_caveats(session),
    )
    reading.zone, reading.reason = judge(
        reading.percent,
        reading.compactions,
        reading.turns_since_checkpoint,
        estimated=reading.estimated,
        guessed=reading.window.is_guess,
    )
    return reading


def reading_without_session(notes: list[NoteCost], setting: int | None) -> Reading:
    return Reading(window_for(None, Gauge(), setting), notes=notes)


def _turn_of(stamp: Stamp, session: Session) -> int:
    if (turn := session.gauge.turn_at(stamp.at)) is not None:
        return turn
    return session.gauge.turns if stamp.at >= session.transcript.modified else stamp.turn or 0


def _caveats(session: Session) -> list[str]:
    transcript = session.transcript
    caveats = [transcript.problem] if transcript.problem else []
    if session.gauge.estimated:
        caveats.append(
            "The transcript has no counts. This estimate of its text misses the system prompt and compactions."
        )
    if session.gauge.carried:
        caveats.append("The last count leaves out the cache, so this is the one before it.")
    if transcript.skipped:
        caveats.append(f"Skipped {counted(transcript.skipped, 'damaged or oversized record')}, so the figures may lag.")
    if session.analysis and session.skimmed_turns:
        caveats.append(f"The transcript is large, so signals up to turn {session.skimmed_turns} are left out.")
    return caveats
