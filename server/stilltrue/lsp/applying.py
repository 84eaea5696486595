"""Carries out file changes: in the editor where the file is open, and on disk where it is not."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager

from lsprotocol import types

from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Server
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.edits import FileChange
from stilltrue.text.errors import StilltrueError

# A project's lock belongs to a thread, so the one that holds it must also write.
_WRITER = ThreadPoolExecutor(1, "stilltrue-writer")
_ONE_AT_A_TIME = asyncio.Lock()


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


async def apply(server: Server, folder: Folder, changes: Sequence[FileChange], *, save: bool = True) -> None:
    """Raises StilltrueError if a file is no longer as it was read.

    With `save`, an open file that had no unsaved text is saved again, so that an agent reads what the user sees.
    """
    paths = [change.before.path for change in changes]
    unsaved = await folder.run(lambda snapshot: snapshot.tree.unsaved.keys() & paths)
    buffers = folder.buffers
    opened = [change for change in changes if change.before.path in buffers]
    edits = [_versioned_edit(folder, change, buffers[change.before.path]) for change in opened]

    # The disk goes first: it is likelier to refuse, and then nothing has changed.
    if closed := [change for change in changes if change.before.path not in buffers]:
        try:
            await asyncio.wrap_future(_WRITER.submit(write, folder.root, closed))
        finally:
            server.changed(folder, disk=True)
    if not edits:
        return
    answer = await server.workspace_apply_edit_async(
        types.ApplyWorkspaceEditParams(types.WorkspaceEdit(document_changes=edits), label="Stilltrue")
    )
    if not answer.applied:
        names = ", ".join(change.before.path for change in opened)
        raise StilltrueError(f"The editor did not take the edit to {names}. Try again.")
    if save and server.is_our_client:
        uris = [buffers[change.before.path].uri for change in opened if change.before.path not in unsaved]
        await server.ask("stilltrue/save", folder, {"uris": uris})


def _versioned_edit(folder: Folder, change: FileChange, buffer: Buffer) -> types.TextDocumentEdit:
    before = change.before
    if not buffer.reads_as(before.text):
        raise StilltrueError(f"{before.path} changed in the meantime, so nothing was written. Try again.")
    return types.TextDocumentEdit(
        types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version),
        [types.TextEdit(folder.range(before.at(edit.span)), edit.new_text) for edit in change.edits],
    )
