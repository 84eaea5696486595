"""A note's decisions and tasks, as a tree."""

from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.quotes import title_of
from stilltrue.notes.model import Entry, Kind


class Branch(NamedTuple):
    entry: Entry
    children: list["Branch"]


def outline(snapshot: Snapshot, path: str) -> list[Branch]:
    note = snapshot.note(path)
    branches = {each: Branch(each, []) for each in (note.entries if note else ()) if each.kind is not Kind.STATEMENT}
    top: list[Branch] = []
    for entry, branch in branches.items():
        (branches[entry.parent].children if entry.parent in branches else top).append(branch)
    return top


def title(entry: Entry) -> str:
    """A title that is struck through is blank as prose, and is given as it is written."""
    return title_of(entry).plain or entry.document.line_text(entry.location.line).strip("#-*|~ ")


def standing(entry: Entry) -> str:
    state = entry.progress if entry.live and entry.progress else entry.status
    return f"{state}, {entry.date:%Y-%m-%d}" if entry.date else str(state)
