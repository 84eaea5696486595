"""What hooks and the status line need of a project: its settings and one transcript, with no notes read."""

import datetime as dt
from contextlib import suppress
from pathlib import Path

from stilltrue.engine.project import Project
from stilltrue.engine.registry import rule_names
from stilltrue.features.meter.reading import Reading, Stamp, reading_of
from stilltrue.features.meter.session import Session
from stilltrue.settings import FILE, Settings
from stilltrue.settings.loading import load_settings
from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError
from stilltrue.transcripts.reader import children
from stilltrue.transcripts.records import count


def settings_of(root: Path) -> Settings:
    """The defaults, if the file has a mistake."""
    document = Project(root, trusted=False).tree().read(FILE)
    return load_settings(document, rule_names()).settings if document else Settings()


def glance(root: Path, transcript: Path | None) -> Reading | None:
    """Zone, turns and compactions, without signals. None if the transcript is not there yet.

    A checkpoint counts from when its file was last written.
    """
    if transcript is None:
        return None
    try:
        session = Session(transcript, root, skim_above=0)
    except StilltrueError:
        return None
    stamps = []
    for path in (*children(root / ".checkpoints", ".json", ".yaml", ".yml", ".md"), root / "CHECKPOINT.md"):
        with suppress(OSError):
            stamps.append(Stamp(written_at(path)))
    return reading_of(session, stamps, settings_of(root).meter.window, recorded_window(root, session.id))


def record_window(root: Path, session_id: str, tokens: int) -> None:
    """Keep the window that a hook was told, for every later reading of that session."""
    if count(tokens) and recorded_window(root, session_id) != tokens:
        Cache(root).put(f"window {session_id}", tokens)


def recorded_window(root: Path, session_id: str) -> int | None:
    return count(Cache(root).get(f"window {session_id}")) or None


def written_at(path: Path) -> dt.datetime:
    return dt.datetime.fromtimestamp(path.stat().st_mtime, dt.UTC)
