"""Keeps the server in step with the editor: its settings, folders, buffers and disk."""

import asyncio
from pathlib import Path
from typing import Any

from lsprotocol import types

from stilltrue.engine.snapshot import Snapshot
from stilltrue.lsp.buffers import Buffer, real_path
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Event, Server
from stilltrue.repo.listing import is_vendored
from stilltrue.repo.stamps import Watch

# What git rewrites on a commit, a checkout, a reset or a change of index. The rest of .git is noise.
_GIT_STATE = {"HEAD", "index", "packed-refs", "refs", "logs", "shallow"}
_WATCHING = "workspace.did_change_watched_files.dynamic_registration"
_POLL_SECONDS = 1.0
_FILES_A_SECOND = 2000  # a large project is looked at less often


def register(server: Server) -> None:
    watched: set[Path] = set()

    def arrange() -> None:
        workspace = [folder.uri for folder in server.workspace.folders.values()]
        if not workspace and server.workspace.root_uri and not server.is_our_client:
            workspace = [server.workspace.root_uri]
        new, gone = server.folders.arrange(workspace)
        for folder in gone:
            server.emit(Event.CLOSED, folder)
        for folder in new:
            server.emit(Event.OPENED, folder)
            watch_memory(folder)
            if not server.supports(_WATCHING):
                server.spawn(_poll(server, folder))

    def watch_memory(folder: Folder) -> None:
        if folder.memory not in watched and server.supports(
            "workspace.did_change_watched_files.relative_pattern_support"
        ):
            watched.add(folder.memory)
            watch(f"memory {len(watched)}", types.RelativePattern(folder.memory.as_uri(), "*.md"))

    def watch(name: str, pattern: types.GlobPattern) -> None:
        if server.supports(_WATCHING):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
            registration = types.Registration(name, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    def touch(path: Path | None, *, disk: bool) -> None:
        for folder in server.folders.holding(path) if path else ():
            server.changed(folder, disk=disk)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = _mapping(params.initialization_options)
        server.options = options
        server.settings = _mapping(options.get("settings"))
        server.folders.trusted = options.get("trusted", True) is True
        server.folders.unit = types.PositionEncodingKind(server.workspace.position_encoding).value

    @server.feature(types.INITIALIZED)
    def initialized(_params: types.InitializedParams) -> None:
        arrange()
        watch("files", "**/*")

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configured(params: types.DidChangeConfigurationParams) -> None:
        server.settings = _mapping(_mapping(params.settings).get("stilltrue"))
        for folder in server.folders:
            server.changed(folder, disk=False)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_params: types.DidChangeWorkspaceFoldersParams) -> None:
        arrange()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        touch(server.buffers.put(Buffer(document.uri, document.version, document.text)), disk=False)
        arrange()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidChangeTextDocumentParams) -> None:
        document = params.text_document
        for change in params.content_changes[-1:]:
            touch(server.buffers.put(Buffer(document.uri, document.version, change.text)), disk=False)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        touch(real_path(params.text_document.uri), disk=True)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        touch(server.buffers.close(params.text_document.uri), disk=False)
        arrange()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def disk_changed(params: types.DidChangeWatchedFilesParams) -> None:
        changes = [(path, change.type) for change in params.changes if (path := real_path(change.uri))]
        for path, kind in changes:
            if kind == types.FileChangeType.Deleted:
                server.buffers.mark_deleted(path)
        for folder in server.folders:
            if any(_matters(folder, path) for path, _ in changes):
                server.changed(folder, disk=True)

    @server.feature("stilltrue/refresh")
    def refresh(_params: dict[str, Any]) -> None:
        """For what no watcher sees: files above the workspace folder, or the .git of a worktree."""
        for folder in server.folders:
            server.changed(folder, disk=True)


async def _poll(server: Server, folder: Folder) -> None:
    """For an editor that watches no files, where an agent's edits would go unseen until the next save."""
    watch = Watch()
    while folder in server.folders:
        paths = await folder.run(_watched)
        await asyncio.to_thread(watch.add, paths)
        while folder in server.folders:
            await asyncio.sleep(max(_POLL_SECONDS, len(paths) / _FILES_A_SECOND))
            if not await asyncio.to_thread(watch.is_quiet):
                watch = Watch()
                server.changed(folder, disk=True)
                break


def _watched(snapshot: Snapshot) -> list[Path]:
    """A new file shows in its folder, and a commit or a checkout in git's log."""
    tree = snapshot.tree
    notes = (note.path for note in snapshot.notes)
    return [tree.root / path for path in {"", ".git/logs/HEAD", *tree.listing.files, *tree.listing.folders, *notes}]


def _matters(folder: Folder, path: Path) -> bool:
    """False for the churn of builds, logs and git's own housekeeping."""
    if not path.is_relative_to(folder.root):
        return path.parent == folder.memory
    inside = path.relative_to(folder.root)
    if ".git" in inside.parts[:-1]:
        return inside.parts[inside.parts.index(".git") + 1] in _GIT_STATE and inside.suffix != ".lock"
    spellings = {inside.as_posix(), *(f"{parent.as_posix()}/" for parent in inside.parents)}
    name = inside.as_posix()
    may_be_imported = inside.suffix == ".md" and not is_vendored(name)
    is_ours = ".stilltrue" in inside.parts or may_be_imported or folder.may_be_note(name)
    return is_ours or folder.ignored.isdisjoint(spellings)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
