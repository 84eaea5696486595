"""Writing a handoff."""

from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.engine.privacy import is_private, view_for, without
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.copies import handoff_span
from stilltrue.features.drafts.session import About, SessionFact
from stilltrue.features.drafts.target import to_edit
from stilltrue.features.drafts.trial import blamed_lines, caveats, local_now, masker_for, note_warnings, save
from stilltrue.features.drafts.wording import block_after, gist, note_line
from stilltrue.features.handoff.draft import Draft, Told, session_points
from stilltrue.features.handoff.points import KEPT, NOTES, TOLD, Point
from stilltrue.features.handoff.redraft import Redraft, marked
from stilltrue.features.plan.plans import find_plan
from stilltrue.store.cache import digest
from stilltrue.store.lock import locked
from stilltrue.store.records import Record, Records
from stilltrue.store.writer import ConflictError
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import count_tokens

__all__ = ["Told"]

DEFAULT_PATH = "HANDOFF.md"


class Handoff(NamedTuple):
    document: Document  # as it was read
    text: str  # our section, with its markers
    records: list[Record]  # of the lines that were drafted
    left_out: list[str]  # drafted lines that would have raised a warning
    caveats: list[str]

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)


def handoff(project: Project, told: Told | None = None, said: Sequence[SessionFact] = (), plan: str = "") -> Handoff:
    """Draft a handoff and save it."""
    with locked(project.root):
        project.refresh()
        snapshot = project.snapshot()
        draft = draft_handoff(snapshot, told, said, plan)
        save(project, handoff_edits(snapshot, draft.text, draft.records, section_in(draft.document)))
    return draft


def draft_handoff(
    snapshot: Snapshot, told: Told | None = None, said: Sequence[SessionFact] = (), plan: str = ""
) -> Handoff:
    """`said` is what the user has approved of the session. `plan` is the one to follow, if not the likeliest."""
    document = _document(snapshot)
    view, records = view_for(snapshot, document.path), _records(snapshot, document).all
    given = [*(told or Told()).points(masker_for(snapshot, document.path)), *session_points(said)]
    # How the last session ended is out of date once anything is taken from a later one.
    refreshed = {point.source for point in given} - {TOLD, KEPT}
    refreshed |= {NOTES, *((About.FAILURE, About.REPLY) if said else ())}
    # Its reader has the rest of the file, and its drafted lines are only copies.
    others = without(view, [document.path] if view.note(document.path) else [])
    may_follow = plan and (is_private(snapshot, document.path) or not is_private(snapshot, plan))
    followed = find_plan(others, plan) if may_follow else None
    standing = Redraft(document, records).standing(refreshed)
    draft = Draft(others, note_warnings(others), [*given, *standing], followed, document.path)
    drafted = draft.points([fact.text for fact in said if fact.about is About.FILES])

    def laid_out(points: Sequence[Point]) -> tuple[str, list[Record]]:
        return Redraft(document, records).update(_title(snapshot), [*given, *points], refreshed)

    trial = [_edit(document, laid_out(drafted)[0])]
    blamed = {gist(line) for line, _ in blamed_lines(snapshot, trial, document.path)}
    left_out = [point.text for point in drafted if gist(point.text) in blamed]
    return Handoff(
        document, *laid_out([point for point in drafted if point.text not in left_out]), left_out, caveats(view)
    )


def section_in(document: Document) -> str:
    """A digest of our section, by which a draft that was open for a while knows what it may replace."""
    span = handoff_span(document)
    return digest(" ".join(document.slice(span).split())) if span else ""


def handoff_edits(snapshot: Snapshot, text: str, records: Sequence[Record], base: str) -> list[Edit]:
    """The handoff's edit comes first. `text` may be corrected. `base` is `section_in` of it when the draft was made."""
    document = _document(snapshot)
    if section_in(document) != base:
        raise ConflictError(f"The handoff in {document.path} changed after this draft was made. Nothing was written.")
    stored = _records(snapshot, document)
    return [_edit(document, marked(text)), *stored.edits(records, stored.all)]


def _edit(document: Document, text: str) -> Edit:
    span = handoff_span(document)
    return Edit(document, span, text) if span else block_after(document, len(document.text), text)


def _document(snapshot: Snapshot) -> Document:
    """The project's handoff, wherever it is kept, or a new HANDOFF.md."""
    note = work.handoff_note(snapshot)
    if note and note.problems:
        raise StilltrueError(f"Mend {note.path} first. {note.problems[0].message}")
    return note.document if note else to_edit(snapshot, DEFAULT_PATH)


def _records(snapshot: Snapshot, document: Document) -> Records:
    return Records("handoff", snapshot.tree.document_or_absent, private=is_private(snapshot, document.path))


def _title(snapshot: Snapshot) -> str:
    head, branch = snapshot.tree.head, work.branch(snapshot)
    return note_line(
        f"## Handoff ({local_now(snapshot):%Y-%m-%d}{f', {branch}' * bool(branch)}{f' at {head[:7]}' if head else ''})"
    )
