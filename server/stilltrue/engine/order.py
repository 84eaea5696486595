"""Which of two entries is newer: by date, then id, then git blame. Position in the file says nothing."""

import datetime as dt
import re

from stilltrue.claims.citations import log_of
from stilltrue.engine.privacy import is_private
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry

_MARK = re.compile(r"~~|\((?:supersede[sd]|amend(?:s|ed))\b")


def newer(snapshot: Snapshot, a: Entry, b: Entry) -> Entry | None:
    """None where the order is unknown."""
    if recorded := recorded_as_newer(a, b):
        return recorded
    history = snapshot.repo.history
    commits = history.written_in(a.location), history.written_in(b.location)
    if commits[0] and commits[1]:
        return None if commits[0].time == commits[1].time else a if commits[0].time > commits[1].time else b
    # A line that is not committed yet is newer, unless its whole file is out of git.
    uncommitted = a if commits[1] else b if commits[0] else None
    head = snapshot.tree.head
    return uncommitted if uncommitted and head and uncommitted.note.path in history.files_at(head) else None


def recorded_as_newer(a: Entry, b: Entry) -> Entry | None:
    """By what the notes themselves say."""
    for first, second in (_dates(a, b), _numbers(a, b)):
        if first != second:
            return a if first > second else b
    return None


def outlives(snapshot: Snapshot, new: Entry, old: Entry) -> bool:
    """True if `new` is known to be the newer, and so may win with nobody choosing."""
    if is_private(snapshot, new.note.path) and not is_private(snapshot, old.note.path):
        return False  # one person's note does not overrule the team's
    # Marking a line makes it new to git blame.
    is_marked = _MARK.search(new.document.line_text(new.location.line))
    return (recorded_as_newer(new, old) if is_marked else newer(snapshot, new, old)) is new


def _dates(a: Entry, b: Entry) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if not (a.date and b.date):
        return (), ()
    # A date without a time is no earlier than a time on that day.
    places = 3 if dt.time() in (a.date.time(), b.date.time()) else 6
    return tuple(a.date.timetuple()[:places]), tuple(b.date.timetuple()[:places])


def _numbers(a: Entry, b: Entry) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if not (a.id and b.id and a.id.key[0] == b.id.key[0] and log_of(a) == log_of(b)):
        return (), ()
    return tuple(map(int, re.findall(r"\d+", a.id.key[1]))), tuple(map(int, re.findall(r"\d+", b.id.key[1])))
