"""All the notes of a project, and the files that look like notes and are left out."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from stilltrue.notes.discovery import Skipped, Source, classify, included, reason_to_skip
from stilltrue.notes.model import Note, Role
from stilltrue.notes.reading import read_note, unreadable_note
from stilltrue.text.document import Document
from stilltrue.text.errors import UnreadableError
from stilltrue.text.memo import Memo

_UNDATED = dt.datetime.min


class Found(NamedTuple):
    sources: tuple[Source, ...]
    skipped: tuple[Skipped, ...]


def find_notes(
    paths: Iterable[str],
    *,
    include: Callable[[str], bool],
    left_out: Callable[[str], str | None],
    real_path: Callable[[str], str | None],
) -> Found:
    """`left_out` gives the reason why the project does not want a file read."""
    ordered = sorted(paths)
    known = set(ordered)
    sources, skipped = [], []
    for path in ordered:
        wanted = include(path)
        if (source := included(path) if wanted else classify(path)) is None:
            continue
        reason = None if wanted else left_out(path) or reason_to_skip(source) or _finished(source, known)
        target = real_path(path)
        if not reason and target is None:
            reason = "a link that leads out of the project"
        elif not reason and target and target != path and target in known and (classify(target) or include(target)):
            reason = f"a link to {target}"
        if reason:
            skipped.append(Skipped(path, reason))
        else:
            sources.append(source)
    return Found(tuple(sources), tuple(skipped))


def read_notes(found: Found, document: Callable[[str], Document], memo: Memo) -> tuple[list[Note], list[Skipped]]:
    notes = [_read(source, document, memo) for source in found.sources]
    newest: dict[tuple[str, str], Note] = {}
    for note in sorted(notes, key=_age):
        if note.checkpoint:
            newest[note.folder, note.checkpoint.name] = note
    older = {
        note.path: f"older than {latest.path}"
        for note in notes
        if note.checkpoint and _age(latest := newest[note.folder, note.checkpoint.name]) > _age(note) > _UNDATED
    }
    replaced = older | _overridden(notes)
    skipped = sorted([*found.skipped, *(Skipped(*each) for each in replaced.items())])
    return [note for note in notes if note.path not in replaced], skipped


def _overridden(notes: list[Note]) -> dict[str, str]:
    """An agent loads AGENTS.override.md in place of the AGENTS.md beside it, unless it is empty."""
    overrides = {
        note.path.lower().removesuffix("override.md") + "md": note.path
        for note in notes
        if note.rulebook and note.entries and note.path.lower().endswith(".override.md")
    }
    return {note.path: f"replaced by {by}" for note in notes if (by := overrides.get(note.path.lower()))}


def _age(note: Note) -> dt.datetime:
    return (note.checkpoint and note.checkpoint.date) or _UNDATED


def _read(source: Source, open_document: Callable[[str], Document], memo: Memo) -> Note:
    try:
        document = open_document(source.path)
    except UnreadableError as error:
        return unreadable_note(source, error)
    return memo.get(("note", source.path), (document, source), lambda: read_note(document, source))


def _finished(source: Source, paths: set[str]) -> str | None:
    """In .planning/, a plan gets a summary beside it once it has been carried out."""
    if source.role is not Role.PLAN or ".planning/" not in source.path or not source.path.endswith("PLAN.md"):
        return None
    # 04-02-forms-PLAN.md may be summed up in 04-02-SUMMARY.md.
    stems = (source.path.removesuffix("PLAN.md"), re.sub(r"(/(?:\d[\d.]*-)+)[^/]*$", r"\1", source.path))
    return "a finished plan" if any(f"{stem}SUMMARY.md" in paths for stem in stems) else None
