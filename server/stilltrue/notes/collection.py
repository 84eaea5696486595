"""All the notes of a project, and the files that look like notes and are left out."""

import datetime as dt
import re
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from stilltrue.notes.discovery import (
    INSTALLED,
    Skipped,
    Source,
    classify,
    guide_of,
    included,
    is_a_tools_own,
    loaded,
    looks_like_a_note,
    reason_to_skip,
)
from stilltrue.notes.imports import Import, hops_from, imports_in
from stilltrue.notes.model import Note, Reach, Role
from stilltrue.notes.packs import is_installed
from stilltrue.notes.reading import read_note, unreadable_note
from stilltrue.text.document import Document
from stilltrue.text.errors import UnreadableError
from stilltrue.text.memo import Memo

WORKED_ON_WITHIN = 20  # commits
MAX_PAGE_CHARACTERS = 100_000
UNKNOWN = "of no kind that is known; `include` in stilltrue.toml has it read"
_UNDATED = dt.datetime.min


class Files(NamedTuple):
    """What finding notes needs to know of a project."""

    include: Callable[[str], bool]
    left_out: Callable[[str], str | None]  # why the project does not want a file read
    real_path: Callable[[str], str | None]
    existing: Callable[[str], str | None]  # the real path of a file that is there, in the project
    is_recent: Callable[[str], bool]
    document: Callable[[str], Document]
    read: Callable[[str], Document | None]


class Found(NamedTuple):
    sources: tuple[Source, ...]
    skipped: tuple[Skipped, ...]
    known: frozenset[str]


def find_notes(paths: Iterable[str], files: Files) -> Found:
    """By their paths alone."""
    include, left_out = files.include, files.left_out
    ordered = sorted(paths)
    known = frozenset(ordered)
    sources, skipped = [], []
    for path in ordered:
        wanted = include(path)
        if (source := included(path) if wanted else classify(path)) is None:
            if looks_like_a_note(path):
                skipped.append(Skipped(path, left_out(path) or (INSTALLED if is_a_tools_own(path) else UNKNOWN)))
            continue
        reason = None if wanted else left_out(path) or reason_to_skip(source) or _finished(source, known)
        target = files.real_path(path)
        if not reason and target is None:
            reason = "a link that leads out of the project"
        elif not reason and target and target != path and target in known and (classify(target) or include(target)):
            reason = f"a link to {target}"
        if reason:
            skipped.append(Skipped(path, reason))
        else:
            sources.append(source)
    return Found(tuple(sources), tuple(skipped), known)


def read_notes(found: Found, files: Files, memo: Memo) -> tuple[list[Note], list[Skipped]]:
    skipped = dict(found.skipped)
    sources = []
    for source in found.sources:
        if reason := None if files.include(source.path) else _reason_not_to_read(source, found.known, files):
            skipped[source.path] = reason
        else:
            sources.append(source._replace(hops=hops_from(source.path)))
    notes = _with_imports(sources, skipped, files, memo)
    skipped |= _older_checkpoints(notes) | _of_finished_features(notes)
    return [note for note in notes if note.path not in skipped], sorted(Skipped(*each) for each in skipped.items())


def _reason_not_to_read(source: Source, known: frozenset[str], files: Files) -> str | None:
    if is_installed(source.path, known, files.read):
        return INSTALLED
    if (guide := guide_of(source.path)) and guide.project and f"{guide.project}__init__.py" in known:
        return "shipped in a package, for its users' projects"
    is_old = source.reach is Reach.WORK and not files.is_recent(source.path)
    return f"a plan that none of the last {WORKED_ON_WITHIN} commits worked on" if is_old else None


def _with_imports(sources: list[Source], skipped: dict[str, str], files: Files, memo: Memo) -> list[Note]:
    """Those notes, and the files that they have the agent load, which are taken out of `skipped`."""
    notes = {source.path: _read(source, files.document, memo) for source in sources}
    by_path = {source.path: source for source in sources}
    # A file that several notes load governs what the widest of them does.
    waiting = deque(sorted(notes.values(), key=lambda note: (len(note.folder), bool(note.globs))))
    while waiting:
        note = waiting.popleft()
        for each in sorted(imports_of(note, memo), key=lambda each: (each.is_optional, each.is_mention)):
            if each.written.startswith("~/"):
                skipped[each.written] = "imported from outside the project"
            path = next(filter(None, map(files.existing, each.places(note))), None)
            source = loaded(path, note, is_mention=each.is_mention, is_optional=each.is_optional) if path else None
            if source is None:
                continue
            if known := by_path.get(source.path):
                is_promoted = known.reach is Reach.GUIDE and source.reach is Reach.PROJECT
                if source.hops <= known.hops and not is_promoted:
                    continue
                source = (source if is_promoted else known)._replace(hops=max(source.hops, known.hops))
            elif reason := _reason_not_to_load(source, each, skipped, files):
                skipped[source.path] = reason
                continue
            skipped.pop(source.path, None)
            by_path[source.path], notes[source.path] = source, _read(source, files.document, memo)
            waiting.append(notes[source.path])
    return [notes[path] for path in sorted(notes)]


def imports_of(note: Note, memo: Memo) -> list[Import]:
    if not (note.hops or (note.rulebook and note.reach is Reach.PROJECT)):
        return []
    return memo.get(("imports", note.path), note, lambda: imports_in(note))


def _reason_not_to_load(source: Source, by: Import, skipped: dict[str, str], files: Files) -> str | None:
    """An import is loaded whatever its name and folder say of it."""
    before = skipped.get(source.path)
    if before == INSTALLED or is_a_tools_own(source.path):
        return INSTALLED
    if by.is_mention and (reason := before if before not in (None, UNKNOWN) else reason_to_skip(source)):
        return reason
    document = files.read(source.path) if by.is_mention else None
    if document and len(document.text) > MAX_PAGE_CHARACTERS:
        return "a page too long for an agent to read whole"
    return files.left_out(source.path)


def _of_finished_features(notes: list[Note]) -> dict[str, str]:
    """A feature's plan and design are over once the tasks beside them are."""
    plans = {note.path: note for note in notes if note.reach is Reach.WORK}
    beside = {path: plans.get(f"{path.rpartition('/')[0]}/tasks.md") for path in plans}
    return {
        path: "a finished plan" for path, tasks in beside.items() if tasks and tasks.historical and tasks.path != path
    }


def _older_checkpoints(notes: list[Note]) -> dict[str, str]:
    newest: dict[tuple[str, str], Note] = {}
    for note in sorted(notes, key=_age):
        if note.checkpoint:
            newest[note.folder, note.checkpoint.name] = note
    return {
        note.path: f"older than {latest.path}"
        for note in notes
        if note.checkpoint and _age(latest := newest[note.folder, note.checkpoint.name]) > _age(note) > _UNDATED
    }


def _age(note: Note) -> dt.datetime:
    return (note.checkpoint and note.checkpoint.date) or _UNDATED


def _read(source: Source, open_document: Callable[[str], Document], memo: Memo) -> Note:
    try:
        document = open_document(source.path)
    except UnreadableError as error:
        return unreadable_note(source, error)
    return memo.get(("note", source.path), (document, source), lambda: read_note(document, source))


def _finished(source: Source, paths: frozenset[str]) -> str | None:
    """In .planning/, a plan gets a summary beside it once it has been carried out."""
    if source.role is not Role.PLAN or ".planning/" not in source.path or not source.path.endswith("PLAN.md"):
        return None
    # 04-02-forms-PLAN.md may be summed up in 04-02-SUMMARY.md.
    stems = (source.path.removesuffix("PLAN.md"), re.sub(r"(/(?:\d[\d.]*-)+)[^/]*$", r"\1", source.path))
    return "a finished plan" if any(f"{stem}SUMMARY.md" in paths for stem in stems) else None
