"""The meter's answers as the editor and `--format json` take them."""

import datetime as dt
from dataclasses import asdict
from typing import Any, NamedTuple

from stilltrue.features.meter import wording
from stilltrue.features.meter.meters import Meter
from stilltrue.features.meter.reading import NoteCost, Reading
from stilltrue.features.meter.replay import Step, Trace
from stilltrue.features.meter.signals.model import Signal
from stilltrue.features.meter.timeline import Point, Share
from stilltrue.features.meter.zones import AMBER_PERCENT, RED_PERCENT, Zone

RECENT_SIGNAL_TURNS, RECENT_SIGNALS = 10, 3


class Status(NamedTuple):
    """What the editor needs of a reading, with the words for the status bar and its tooltip."""

    session: str | None
    used: int | None
    window: int
    percent: int | None
    zone: Zone
    reason: str
    turns: int
    notes: list[NoteCost] | None
    signals: list[Signal]
    recent_signals: list[Signal]
    checkpoint_prompts: list[Signal]
    label: str
    details: list[str]
    idle: bool


class Page(NamedTuple):
    reading: Status
    checkpoints: list[int]
    amber_percent: int
    red_percent: int
    points: list[Point]
    compactions: list[int]
    shares: list[Share]
    largest_files: list[Share]


def status(reading: Reading, now: dt.datetime) -> Status:
    recent = [signal for signal in reading.signals if reading.turns - signal.turn < RECENT_SIGNAL_TURNS]
    return Status(
        session=reading.session,
        used=reading.used,
        window=reading.window.tokens,
        percent=reading.percent,
        zone=reading.zone,
        reason=reading.reason,
        turns=reading.turns,
        notes=reading.notes,
        signals=reading.signals,
        recent_signals=recent[-RECENT_SIGNALS:],
        checkpoint_prompts=reading.checkpoint_prompts,
        label=wording.label(reading, now),
        details=wording.details(reading, now),
        idle=wording.is_idle(reading, now),
    )


def page(meter: Meter, now: dt.datetime) -> Page:
    reading = meter.reading()
    return Page(status(reading, now), reading.checkpoints, AMBER_PERCENT, RED_PERCENT, **vars(meter.overview(reading)))


def timeline_json(meter: Meter, reading: Reading) -> dict[str, Any]:
    overview = meter.overview(reading)
    return reading.to_json() | {
        "timeline": [asdict(point) for point in overview.points],
        "checkpoints": reading.checkpoints,
        "window_holds": [share._asdict() for share in overview.shares],
    }


def trace_json(found: Trace, reading: Reading) -> dict[str, Any]:
    def step(each: Step | None) -> dict[str, Any] | None:
        return each._asdict() if each else None

    return {
        "source": reading.source,
        "session": reading.session,
        "term": found.term,
        "first": step(found.first),
        "before": [step(each) for each in found.before],
        "used_then": found.used,
        "compactions_then": found.compactions,
        "first_acted_on": step(found.first_acted_on),
        "mentions": found.mentions,
        "mentioned_in": found.turns,
    }
