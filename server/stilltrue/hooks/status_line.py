"""The meter as one line of Claude Code's terminal."""

import datetime as dt
import os
from pathlib import Path

from stilltrue.engine.project import Project
from stilltrue.features.meter.glance import glance, record_window
from stilltrue.features.meter.wording import label
from stilltrue.features.meter.zones import Zone
from stilltrue.hooks.payloads import read_payload, text_at
from stilltrue.transcripts.records import count, table

_COLOURS = {Zone.GREEN: 32, Zone.AMBER: 33, Zone.RED: 31}
_NEXT_STEPS = {Zone.AMBER: "time for a checkpoint", Zone.RED: "time for a handoff"}


def status_line(data: bytes) -> str:
    """Nothing until the session has a transcript."""
    payload = read_payload(data)
    folder, transcript = text_at(payload, "cwd") or ".", text_at(payload, "transcript_path")
    if not (os.path.lexists(folder) and os.path.lexists(transcript)):
        return ""
    root = Project.open(Path(folder)).root
    window = count(table(payload, "context_window").get("context_window_size"))
    record_window(root, text_at(payload, "session_id"), window)
    if (reading := glance(root, Path(transcript))) is None:
        return ""
    text = label(reading, dt.datetime.now(dt.UTC))
    if reading.is_advised and (step := _NEXT_STEPS.get(reading.zone)):
        text += f" · {step} ({reading.reason})"
    colour = _COLOURS.get(reading.zone)
    return f"\x1b[{colour}m{text}\x1b[0m" if colour and not os.environ.get("NO_COLOR") else text
