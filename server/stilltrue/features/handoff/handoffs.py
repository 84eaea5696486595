"""Writing a handoff."""

import hashlib
from typing import NamedTuple

from stilltrue.engine.privacy import view_for
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.copies import handoff_span
from stilltrue.features.drafts.target import to_edit
from stilltrue.features.drafts.trial import blamed_lines, caveats, masker_for, note_warnings, save
from stilltrue.features.drafts.wording import gist
from stilltrue.features.handoff.draft import DEFAULT_PATH, Told, drafted_sections, handoff_edit, section_text
from stilltrue.store.lock import locked
from stilltrue.store.writer import ConflictError
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import count_tokens

__all__ = ["Told"]


class Handoff(NamedTuple):
    document: Document  # as it was read
    text: str  # our section, with its markers
    left_out: list[str]  # drafted lines that would have raised a warning
    caveats: list[str]

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @property
    def edits(self) -> list[Edit]:
        return [handoff_edit(self.document, self.text)]


def handoff(project: Project, told: Told | None = None) -> Handoff:
    """Draft a handoff and save it."""
    with locked(project.root):
        project.refresh()
        draft = draft_handoff(project.snapshot(), told)
        save(project, draft.edits)
    return draft


def draft_handoff(snapshot: Snapshot, told: Told | None = None) -> Handoff:
    document, told = handoff_document(snapshot), told or Told()
    view, given = view_for(snapshot, document.path), told.sections(masker_for(snapshot, document.path))
    sections = drafted_sections(view, note_warnings(view))
    draft = Handoff(document, section_text(snapshot, document, sections, given), [], [])
    blamed = {gist(line) for line, _ in blamed_lines(snapshot, draft.edits, document.path)}
    left_out = [line for lines in sections.values() for line in lines if gist(line) in blamed]
    sections = {heading: [line for line in lines if line not in left_out] for heading, lines in sections.items()}
    return Handoff(document, section_text(snapshot, document, sections, given), left_out, caveats(view))


def section_in(document: Document) -> str:
    """A digest of our section, by which a draft that was open for a while knows what it may replace."""
    span = handoff_span(document)
    return hashlib.sha256(" ".join(document.slice(span).split()).encode("utf-8", "replace")).hexdigest() if span else ""


def corrected(snapshot: Snapshot, text: str, base: str) -> Edit:
    """`base` is `section_in` of the handoff when the draft was made."""
    document = handoff_document(snapshot)
    if section_in(document) != base:
        raise ConflictError(f"The handoff in {document.path} changed after this draft was made. Nothing was written.")
    return handoff_edit(document, text)


def handoff_document(snapshot: Snapshot) -> Document:
    """The project's handoff, wherever it is kept, or a new HANDOFF.md."""
    note = work.handoff_note(snapshot)
    if note and note.problems:
        raise StilltrueError(f"Mend {note.path} first. {note.problems[0].message}")
    return note.document if note else to_edit(snapshot, DEFAULT_PATH)
