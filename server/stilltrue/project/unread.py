"""What hooks and the status line need of a project without reading its notes."""

from pathlib import Path

from stilltrue.project.glancing import glance
from stilltrue.project.project import Project
from stilltrue.rules.registry import rule_names
from stilltrue.sessions.reading import Reading
from stilltrue.settings import FILE, Settings
from stilltrue.settings.loading import load_settings


def settings_of(root: Path) -> Settings:
    """The defaults, if the file has a mistake."""
    document = Project(root, trusted=False).tree().read(FILE)
    return load_settings(document, rule_names()).settings if document else Settings()


def glance_at(root: Path, transcript: Path | None) -> Reading | None:
    return glance(root, transcript, settings_of(root).meter.window) if transcript else None
