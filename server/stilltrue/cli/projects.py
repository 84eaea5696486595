"""How a command gets its project."""

from pathlib import Path

import click

from stilltrue.engine.project import Project


def project_at(path: Path) -> Project:
    """The one that holds a file or folder. The worker keeps it from one command to the next."""
    project = Project.open(path)
    if kept := click.get_current_context().obj:
        project = kept(project.root)
        project.refresh()
    return project
