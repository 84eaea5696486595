"""What every writing command does: learn what is in doubt, try its draft before it is written, and save it."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial

from stilltrue.engine.check import check, fingerprint
from stilltrue.engine.finding import Finding, Group, Severity
from stilltrue.engine.privacy import hidden_from, is_private
from stilltrue.engine.project import Project
from stilltrue.engine.registry import group_of, rule_names
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.copies import is_outdated
from stilltrue.features.drafts.facts import DISPUTES, sides
from stilltrue.notes.discovery import may_hold_notes
from stilltrue.notes.model import Note
from stilltrue.store.writer import write
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.masking import mask

# A wrong id casts no doubt on what its entry says.
_ABOUT_IDS = {"duplicate-id", "unknown-id"}
_LISTED = 5


def local_now(snapshot: Snapshot) -> dt.datetime:
    """Notes are dated by the user's own calendar."""
    return snapshot.now.astimezone()


def note_warnings(snapshot: Snapshot, least: Severity = Severity.WARNING) -> list[Finding]:
    """What is wrong with the notes themselves. A baseline hides a warning, but does not make the entry true."""
    rules = [name for name in rule_names() if group_of(name) in (Group.NOTES, Group.REPO)]
    report = check(snapshot, set(rules) - _ABOUT_IDS)
    return [
        each
        for each in (*report.findings, *report.baselined)
        if each.severity.reaches(least)
        if each.rule not in DISPUTES or not any(is_outdated(snapshot, at) for at in sides(each))
    ]


def unread_notes(snapshot: Snapshot) -> list[Note]:
    """Those of which some or all could not be read. A checkpoint that only breaks its schema was read."""
    return [note for note in snapshot.notes if any(not (each.in_checkpoint and note.entries) for each in note.problems)]


def caveats(view: Snapshot) -> list[str]:
    """Sentences on the notes that are missing from whatever is made of this view."""
    unread = [note.path for note in unread_notes(view)]
    unread += sorted({gap.path for gap in view.gaps if gap.path.endswith("/") and may_hold_notes(gap.path)})
    return [
        *([f"Left out as private: {_listed(private)}."] if (private := hidden_from(view)) else []),
        *([f"Left out as unreadable: {_listed(unread)}. `stilltrue check` says why."] if unread else []),
    ]


def _listed(paths: Sequence[str]) -> str:
    return ", ".join(paths[:_LISTED]) + (f" and {len(paths) - _LISTED:,} more" if paths[_LISTED:] else "")


def masker_for(snapshot: Snapshot, path: str) -> Callable[[str], str]:
    """For the caller's own words, which an agent may have taken from a private note or the chat."""
    return str if is_private(snapshot, path) else partial(mask, random_words=False)


def after(snapshot: Snapshot, edits: Sequence[Edit]) -> Snapshot:
    """The project as it would be."""
    return snapshot.with_unsaved({change.before.path: change.after.text for change in by_file(edits)})


def new_warnings(snapshot: Snapshot, edits: Sequence[Edit], path: str = "") -> list[Finding]:
    """The warnings that the edits would bring, or those that touch one file. Their places are in the edited text."""
    found = [each for each in check(after(snapshot, edits)).findings if each.severity.reaches(Severity.WARNING)]
    found = [each for each in found if not path or any(at.path == path for at in _places(each))]
    known = {fingerprint(each) for each in check(snapshot, {each.rule for each in found}).findings}
    return [each for each in found if fingerprint(each) not in known]


def blamed_lines(snapshot: Snapshot, edits: Sequence[Edit], path: str) -> list[tuple[str, str]]:
    """Each source line of `path` that would bring a new warning, with the warning's message."""
    return [
        (at.document.line_text(at.line), finding.message)
        for finding in new_warnings(snapshot, edits, path)
        for at in _places(finding)
        if at.path == path
    ]


def _places(finding: Finding) -> list[Location]:
    return [finding.at, *(related.at for related in finding.related)]


def save(project: Project, edits: Sequence[Edit]) -> None:
    write(project.root, by_file(edits))
    project.refresh()
