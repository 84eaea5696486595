"""Carries out file changes: in the editor where the file is open, and on disk where it is not."""

import asyncio
from collections.abc import Sequence

from lsprotocol import types

from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Server
from stilltrue.store.writer import write
from stilltrue.text.edits import FileChange
from stilltrue.text.errors import StilltrueError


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
            await asyncio.to_thread(write, folder.root, closed)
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
    if save:
        uris = [buffers[change.before.path].uri for change in opened if change.before.path not in unsaved]
        server.notify("stilltrue/save", folder, {"uris": uris})


def _versioned_edit(folder: Folder, change: FileChange, buffer: Buffer) -> types.TextDocumentEdit:
    before = change.before
    if not buffer.reads_as(before.text):
        raise StilltrueError(f"{before.path} changed in the meantime, so nothing was written. Try again.")
    return types.TextDocumentEdit(
        types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version),
        [types.TextEdit(folder.range(before.at(edit.span)), edit.new_text) for edit in change.edits],
    )
