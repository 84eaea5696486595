"""A reading in words, the same in the editor and in a terminal."""

import datetime as dt
import math

from stilltrue.features.meter.reading import Reading
from stilltrue.features.meter.zones import Zone
from stilltrue.text.plurals import counted
from stilltrue.text.printing import one_line
from stilltrue.transcripts.windows import Basis

IDLE_AFTER = dt.timedelta(minutes=30)
_CELLS = 5
_WINDOW_SOURCES = {
    Basis.SETTING: "as you set it",
    Basis.TRANSCRIPT: "as the agent gives it",
    Basis.HOOK: "as the agent's hook gives it",
    Basis.MODEL: "guessed from the model",
    Basis.DEFAULT: "a guess",
    Basis.USAGE: "a guess, raised to hold what is in use",
}
_ADVICE = {Zone.AMBER: " Create a checkpoint.", Zone.RED: " Write a handoff and start a new session."}
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def label(reading: Reading, now: dt.datetime) -> str:
    """Such as `▰▰▰▱▱ 54% · 108k/200k`."""
    if reading.source is None:
        notes, plan = _note_totals(reading)
        return f"No session · notes: ~{short(notes + plan)} tokens"
    doubt = "?" if reading.window.is_guess else ""
    window = short(reading.window.tokens) + doubt
    if reading.used is None:
        text = f"{bar(0)} {'compacted' if reading.compactions else 'no count yet'} · –/{window}"
    else:
        about = "~" if reading.estimated else ""
        filled = bar(reading.used / reading.window.tokens)
        text = f"{filled} {about}{reading.percent or '<1'}% · {about}{short(reading.used)}/{window}"
    return f"{text} · idle {_span(now - reading.as_of)}" if reading.as_of and is_idle(reading, now) else text


def details(reading: Reading, now: dt.datetime) -> list[str]:
    """The reason for the colour first, then the figures, then the session and its age."""
    if reading.source is None or reading.as_of is None:
        notes, plan = _note_totals(reading)
        cost = f"The notes cost about {counted(notes, 'token')}" + (f", and the plan {plan:,}." if plan else ".")
        return [f"Session unknown: {reading.reason}.", cost, *reading.caveats]
    used = "An unknown part" if reading.used is None else f"{'About ' if reading.estimated else ''}{reading.used:,}"
    counts = [counted(reading.turns, "turn"), counted(reading.compactions, "compaction")]
    counts.append(f"last checkpoint in turn {reading.checkpoints[-1]}" if reading.checkpoints else "no checkpoint")
    name = ", ".join(filter(None, (reading.session, one_line(reading.model)[:60])))
    return [
        f"{reading.zone.title()}: {reading.reason}.{_ADVICE.get(reading.zone, '') * reading.is_advised}",
        f"{used} of {reading.window.tokens:,} tokens; the window is {_WINDOW_SOURCES[reading.window.basis]}.",
        f"{', '.join(counts)}.",
        f"{reading.title} ({name}), {'pinned, ' if reading.pinned else ''}active {age(reading.as_of, now)}.",
        *reading.caveats,
    ]


def is_idle(reading: Reading, now: dt.datetime) -> bool:
    return reading.as_of is not None and now - reading.as_of >= IDLE_AFTER


def age(moment: dt.datetime, now: dt.datetime) -> str:
    return f"{span} ago" if (span := _span(now - moment)) else "just now"


def bar(share: float, cells: int = _CELLS) -> str:
    filled = min(cells, math.ceil(share * cells))
    return "▰" * filled + "▱" * (cells - filled)


def short(tokens: int) -> str:
    if tokens >= 999_500:
        return f"{tokens / 1e6:.1f}".removesuffix(".0") + "M"
    if tokens >= 1000:
        return f"{tokens / 1000:.{0 if tokens >= 10_000 else 1}f}".removesuffix(".0") + "k"
    return str(tokens)


def _span(length: dt.timedelta) -> str:
    seconds = int(length.total_seconds())
    return next((counted(seconds // size, unit) for unit, size in _UNITS if seconds >= size), "")


def _note_totals(reading: Reading) -> tuple[int, int]:
    plan = sum(note.tokens for note in reading.notes or () if note.is_plan)
    return sum(note.tokens for note in reading.notes or ()) - plan, plan
