"""Creating, refreshing, copying and comparing checkpoints."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stilltrue.engine.layouts import bullets_of
from stilltrue.engine.privacy import view_for
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint.content import Difference, as_bullets, differences, progress_of
from stilltrue.features.checkpoint.draft import Draft, Given, Item, session_items
from stilltrue.features.checkpoint.edits import checkpoint_edits
from stilltrue.features.checkpoint.memory import Memory
from stilltrue.features.checkpoint.picking import Picker
from stilltrue.features.drafts import work
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.session import SessionFact
from stilltrue.features.drafts.target import to_edit
from stilltrue.features.drafts.trial import after, blamed_lines, caveats, local_now, masker_for, note_warnings, save
from stilltrue.features.drafts.wording import gist, note_line
from stilltrue.notes.discovery import included
from stilltrue.notes.model import CheckpointForm, Note
from stilltrue.notes.reading import read_note
from stilltrue.store.lock import locked
from stilltrue.text.errors import StilltrueError

__all__ = ["Draft", "Given", "Item", "checkpoint_edits"]

MAX_VERSIONS = 20
_NAME = re.compile(r"\w[\w.-]{0,79}")


class Version(NamedTuple):
    commit: str
    date: str
    subject: str


class Comparison(NamedTuple):
    path: str
    commit: str
    differences: list[Difference]

    @property
    def text(self) -> str:
        """Marked as a diff is."""
        lines = [f"{self.path} since {self.commit[:7]}"]
        for kind in ("added", "dropped", "changed"):
            found = [each for each in self.differences if each.kind == kind]
            lines += ["", f"{kind.capitalize()}:"] if found else []
            for each in found:
                lines += [
                    f"{sign} {each.label}: {text}" for sign, text in (("-", each.before), ("+", each.after)) if text
                ]
        return "\n".join(lines if self.differences else [*lines, "", "Nothing was added, dropped or changed."])


def checkpoint(
    project: Project,
    name: str = "",
    given: Given | None = None,
    *,
    turn: int | None = None,
    approved: Sequence[SessionFact] = (),
) -> Draft:
    """Create or refresh a checkpoint with the default picks, and save it."""
    with locked(project.root):
        project.refresh()
        draft = draft_checkpoint(project.snapshot(), name, given, turn=turn, approved=approved)
        save_checkpoint(project, draft)
    return draft


def save_checkpoint(project: Project, draft: Draft) -> None:
    save(project, checkpoint_edits(draft))
    draft.record.save(project.root, draft.document.path)


def draft_checkpoint(
    snapshot: Snapshot,
    name: str = "",
    given: Given | None = None,
    *,
    turn: int | None = None,
    approved: Sequence[SessionFact] = (),
    offered: Sequence[SessionFact] = (),
) -> Draft:
    """`name` may also be an existing checkpoint's path. A fact that would raise a warning here is not picked.

    Of the session's facts, those that are `approved` are picked, and those that are `offered` are only listed.
    """
    draft = _empty_draft(snapshot, name, given or Given(), turn)
    path, memory = draft.document.path, Memory(snapshot, draft.note)
    view, given = view_for(snapshot, path), draft.given.through(masker_for(snapshot, path))
    said = [*session_items(approved, approved=True), *session_items(offered, approved=False)]
    own = [Item(fact, fact.text, picked=True, given=True) for fact in given.facts]
    own += [item for item in said if item.text not in (progress_of(draft.note) if draft.note else "")]
    items = Picker(snapshot, view, draft.note, note_warnings(snapshot), memory).items(own)
    draft = replace(draft, items=items, given=given, caveats=caveats(view), last=memory.record)
    _as_read(snapshot, draft)
    blamed = [(gist(line), why) for line, why in blamed_lines(snapshot, checkpoint_edits(draft), draft.document.path)]

    def tried(item: Item) -> Item:
        why = next((message for line, message in blamed if gist(item.text) in line), "")
        return replace(item, picked=item.given, remark=why) if why and item.picked and not item.held else item

    items = list(map(tried, items))
    steps = [item.fact for item in items if item.picked and item.fact.topic is Topic.NEXT]
    return replace(draft, items=items, phase=work.phase(steps))


def draft_name(snapshot: Snapshot, name: str, path: str, kind: str, turn: int | None) -> Draft:
    """Adds one name to the branch's checkpoint, and nothing else. Its stamp stays, since its facts are no newer."""
    item = Item(Fact(Topic.NAME, name, path=path, kind=kind), name, picked=True, given=True)
    draft = _empty_draft(snapshot, "", Given(), turn)
    return replace(draft, items=[item], restamp=draft.note is None)


def checkpoints(snapshot: Snapshot) -> list[Note]:
    """The branch's own first, then the newest."""
    notes = [note for note in snapshot.notes if note.checkpoint]
    notes.sort(key=lambda note: (note.checkpoint and note.checkpoint.date) or dt.datetime.min, reverse=True)
    own = _existing(snapshot, "")
    return sorted(notes, key=lambda note: note is not own)


def find_checkpoint(snapshot: Snapshot, name: str = "") -> Note:
    note = _existing(snapshot, name) if name else next(iter(checkpoints(snapshot)), None)
    if note is None:
        raise StilltrueError(
            f"There is no checkpoint {'named ' + note_line(name) if name else 'yet'}. Create one first."
        )
    return _readable(note)


def checkpoint_text(snapshot: Snapshot, name: str = "") -> str:
    """As plain bullets, for a chat."""
    return as_bullets(find_checkpoint(snapshot, name), Doubts(note_warnings(snapshot)))


def draft_text(snapshot: Snapshot, draft: Draft) -> str:
    """The same, for the checkpoint as the draft would leave it."""
    return as_bullets(_as_read(snapshot, draft), Doubts(()))


def versions(snapshot: Snapshot, name: str = "") -> list[Version]:
    """The commits that hold an earlier version, newest first."""
    note, git = find_checkpoint(snapshot, name), snapshot.tree.git
    options = ("-z", f"-{MAX_VERSIONS}", "--diff-filter=AMR", "--no-patch", "--format=%H %as %s")
    records = git.fields("log", *options, "--", f":(literal){note.path}") if git else []
    found = [Version(*note_line(f"{record} .").removesuffix(".").split(" ", 2)) for record in records]
    latest = snapshot.repo.change.at(found[0].commit, note.path) if found else None
    return found[1:] if latest and latest.text.split() == note.document.text.split() else found


def compare(snapshot: Snapshot, name: str = "", ref: str = "") -> Comparison:
    """With the version at a ref, or else with the one before this."""
    note, git = find_checkpoint(snapshot, name), snapshot.tree.git
    earlier = [] if ref else versions(snapshot, note.path)
    if git is None or not (ref or earlier):
        raise StilltrueError(f"git has no earlier version of {note.path} to compare with.")
    commit = git.checked_commit(ref) if ref else earlier[0].commit
    document = snapshot.repo.change.at(commit, note.path)
    old = read_note(document, included(note.path)) if document else None
    if old and old.checkpoint is None:
        raise StilltrueError(f"{note.path} cannot be read as it was at {commit[:7]}.")
    return Comparison(note.path, commit, differences(old, note))


def _as_read(snapshot: Snapshot, draft: Draft) -> Note:
    note = after(snapshot, checkpoint_edits(draft)).note(draft.document.path)
    if note is None:
        raise StilltrueError(f"{draft.document.path} is left out of the notes, so nothing would read it.")
    return note


def _empty_draft(snapshot: Snapshot, name: str, given: Given, turn: int | None) -> Draft:
    note = _existing(snapshot, name)
    name = name or work.default_name(snapshot)
    if note:
        document = _readable(note).document
    elif _NAME.fullmatch(name):
        document = to_edit(snapshot, f".checkpoints/{name}.checkpoint.{snapshot.settings.checkpoints.format}")
        if document.exists:
            raise StilltrueError(f"{document.path} is there, but is not among the notes. Choose another name.")
    else:
        raise StilltrueError("A checkpoint's name may hold letters, digits, dots and dashes, and 80 of them at most.")
    name = note.checkpoint.name if note and note.checkpoint else name
    project = snapshot.tree.root.name or name
    return Draft(name, document, note, [], local_now(snapshot), turn, snapshot.tree.head, project, "", given)


def _existing(snapshot: Snapshot, name: str) -> Note | None:
    """Without a name: the branch's checkpoint, or else a CHECKPOINT.md of labelled bullets."""
    wanted = (name or work.default_name(snapshot)).lower()
    for note in sorted(snapshot.notes, key=lambda note: note.path.count("/")):
        stem = note.path.rpartition("/")[2].lower().partition(".checkpoint.")
        by_file = bool(stem[1]) and stem[0] == wanted
        if (by_file and not note.folder) or (
            note.checkpoint and wanted in (note.checkpoint.name.lower(), note.path.lower())
        ):
            return note
    is_plain = (n for n in snapshot.notes if n.checkpoint and n.checkpoint.form is CheckpointForm.MARKDOWN)
    return None if name else next((n for n in is_plain if n.path.lower() == "checkpoint.md" and bullets_of(n)), None)


def _readable(note: Note) -> Note:
    if note.checkpoint is None or (note.problems and not note.entries):
        raise StilltrueError(f"Mend {note.path} first. {note.problems[0].message if note.problems else ''}")
    return note
