"""The meter's answers as the editor and `--format json` take them."""

import datetime as dt
from dataclasses import asdict
from typing import Any

from stilltrue.features.meter import wording
from stilltrue.features.meter.meters import Meter
from stilltrue.features.meter.reading import Reading
from stilltrue.features.meter.replay import Step, Trace
from stilltrue.features.meter.zones import AMBER_PERCENT, RED_PERCENT

RECENT_SIGNAL_TURNS, RECENT_SIGNALS = 10, 3


def status(reading: Reading, now: dt.datetime) -> dict[str, Any]:
    """The reading, with the words for the status bar and its tooltip."""
    recent = [signal for signal in reading.signals if reading.turns - signal.turn < RECENT_SIGNAL_TURNS]
    return reading.to_json() | {
        "label": wording.label(reading, now),
        "details": wording.details(reading, now),
        "idle": wording.is_idle(reading, now),
        "recent_signals": [signal._asdict() for signal in recent[-RECENT_SIGNALS:]],
    }


def page(meter: Meter, now: dt.datetime) -> dict[str, Any]:
    reading = meter.reading()
    zones = {"amber_percent": AMBER_PERCENT, "red_percent": RED_PERCENT}
    return {
        "reading": status(reading, now),
        "checkpoints": reading.checkpoints,
        **zones,
        **vars(meter.overview(reading)),
    }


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
