"""Carries out file changes. A fix goes through the editor; a command writes a closed file on disk."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import NamedTuple

from lsprotocol import types

from stilltrue.engine.finding import Fix
from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.messages import Question
from stilltrue.lsp.server import Server
from stilltrue.store.lock import locked
from stilltrue.store.writer import checked_target, write
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import FileChange, by_file
from stilltrue.text.errors import StilltrueError

# A project's lock belongs to a thread, so the one that holds it must also write.
_WRITER = ThreadPoolExecutor(1, "stilltrue-writer")
_ONE_AT_A_TIME = asyncio.Lock()
_Step = types.TextDocumentEdit | types.CreateFile


class PreviewedFile(NamedTuple):
    uri: str
    before: str | None  # None for a new file
    after: str


class Preview(NamedTuple):
    title: str
    files: list[PreviewedFile]


PREVIEW = Question[Preview]("stilltrue/preview")
SAVE = Question[list[str]]("stilltrue/save")  # takes the URIs


@asynccontextmanager
async def taking_a_turn(server: Server, folder: Folder) -> AsyncIterator[None]:
    """Hold the project's lock from reading to writing, where what is written depends on other files, as an id does."""
    async with _ONE_AT_A_TIME:
        held = ExitStack()
        try:
            await asyncio.wrap_future(_WRITER.submit(held.enter_context, locked(folder.root)))
            server.changed(folder, disk=True)  # the editor has not yet reported what the last holder wrote
            yield
        finally:
            _WRITER.submit(held.close)


async def apply(server: Server, folder: Folder, changes: Sequence[FileChange]) -> None:
    """Raises StilltrueError if a file is no longer as it was read.

    An open file that had no unsaved text is saved again, so that an agent reads what the user sees.
    """
    paths = [change.before.path for change in changes]
    unsaved = await folder.run(lambda snapshot: snapshot.tree.unsaved.keys() & paths)
    buffers = folder.buffers
    opened = [change for change in changes if change.before.path in buffers]
    edits = [_text_edit(folder, change, buffers[change.before.path]) for change in opened]

    # The disk goes first: it is likelier to refuse, and then nothing has changed.
    if closed := [change for change in changes if change.before.path not in buffers]:
        try:
            await asyncio.wrap_future(_WRITER.submit(write, folder.root, closed))
        finally:
            server.changed(folder, disk=True)
    if not edits:
        return
    await _send(server, types.WorkspaceEdit(document_changes=edits), "Stilltrue", opened)
    if server.is_our_client:
        uris = [buffers[change.before.path].uri for change in opened if change.before.path not in unsaved]
        await server.ask(SAVE, folder, uris)


async def apply_fix(server: Server, folder: Folder, fix: Fix, asked_in: str) -> bool:
    """As one edit in the editor, closed files included, so that one undo takes it back. Nothing is saved.

    False if the user turned it down.
    """
    changes = by_file(fix.edits)
    elsewhere = [change for change in changes if change.before.path != asked_in]
    if elsewhere and server.is_our_client:
        _in_the_editor(folder, changes)  # so that nothing is shown that would be refused
        files = [
            PreviewedFile(
                folder.uri(each.before.path), each.before.text if each.before.exists else None, each.after.text
            )
            for each in changes
        ]
        if not await server.ask(PREVIEW, folder, Preview(fix.title, files)):
            return False
    edit = types.WorkspaceEdit(document_changes=_in_the_editor(folder, changes))
    if elsewhere and not server.is_our_client and server.supports("workspace.workspace_edit.change_annotation_support"):
        _ask_first(edit, fix.title)
    await _send(server, edit, fix.title, changes)
    # Undo acts on the file in front, so that has to be one that changed.
    if len(elsewhere) == len(changes) and server.supports("window.show_document.support"):
        first = changes[0]
        start = first.edits[0].span.start
        at = folder.location(first.before.at(Span(start, start)))
        await server.window_show_document_async(types.ShowDocumentParams(at.uri, take_focus=True, selection=at.range))
    return True


def _in_the_editor(folder: Folder, changes: Sequence[FileChange]) -> list[_Step]:
    buffers = folder.buffers
    steps: list[_Step] = []
    for change in changes:
        before, buffer = change.before, buffers.get(change.before.path)
        if buffer is None:
            _require_as_read(folder, before)
            steps += [] if before.exists else [types.CreateFile(folder.uri(before.path))]
        steps.append(_text_edit(folder, change, buffer))
    return steps


def _require_as_read(folder: Folder, before: Document) -> None:
    target = checked_target(folder.root, before.path)
    with suppress(OSError):
        if target.read_bytes() == before.to_bytes() if before.exists else not os.path.lexists(target):
            return
    raise _changed(before)


def _ask_first(edit: types.WorkspaceEdit, title: str) -> None:
    """Has another editor show the edit in its own way."""
    edit.change_annotations = {"fix": types.ChangeAnnotation(title, needs_confirmation=True)}
    for step in edit.document_changes or ():
        if isinstance(step, types.TextDocumentEdit):
            plain = (each for each in step.edits if isinstance(each, types.TextEdit))
            step.edits = [types.AnnotatedTextEdit("fix", each.range, each.new_text) for each in plain]


async def _send(server: Server, edit: types.WorkspaceEdit, label: str, changes: Sequence[FileChange]) -> None:
    answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, label=label))
    if not answer.applied:
        names = ", ".join(change.before.path for change in changes)
        raise StilltrueError(f"The editor did not take the edit to {names}. Try again.")


def _changed(before: Document) -> StilltrueError:
    return StilltrueError(f"{before.path} changed in the meantime, so nothing was written. Try again.")


def _text_edit(folder: Folder, change: FileChange, buffer: Buffer | None) -> types.TextDocumentEdit:
    before = change.before
    if buffer and not buffer.reads_as(before.text):
        raise _changed(before)
    return types.TextDocumentEdit(
        types.OptionalVersionedTextDocumentIdentifier(folder.uri(before.path), buffer.version if buffer else None),
        [types.TextEdit(folder.range(before.at(edit.span)), edit.new_text) for edit in change.edits],
    )
