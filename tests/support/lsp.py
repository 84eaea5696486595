"""The real language server, driven as an editor drives it.

async with editing(tmp_path, "--- DECISIONS.md\\n...") as editor:
    editor.open("DECISIONS.md")
    assert await editor.request("stilltrue/decisions")
"""

import asyncio
import json
import shutil
import sys
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import register_lsp_features

from stilltrue.lsp.protocol import make_converter
from stilltrue.text.document import Document, Position
from tests.support.repos import build

WAIT_SECONDS = 30


@cache
def _converter():
    converter = make_converter()
    # lsprotocol takes a code action that has a command for the command itself.
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda data, _: converter.structure(data, types.CodeAction)
    )
    return converter


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = LanguageClient(converter_factory=_converter)
        self.texts = {}
        self.versions = {}
        self.takes_edits = True
        self.last_edit = None
        self.previews = []
        self.takes_previews = True
        self.unit = "utf-16"
        register_lsp_features(self.client)
        self.client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._apply(params))
        self.client.feature("stilltrue/preview")(lambda params: self._preview(params["value"]))
        for method in (
            types.CLIENT_REGISTER_CAPABILITY,
            types.WORKSPACE_CODE_LENS_REFRESH,
            types.WORKSPACE_INLAY_HINT_REFRESH,
            "stilltrue/save",
        ):
            self.client.feature(method)(lambda params: None)

    def uri(self, path=""):
        return from_fs_path(str(self.root / path))  # with a drive in lower case, as VS Code has it

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, path, text=None):
        self.texts[path] = (self.root / path).read_bytes().decode() if text is None else text
        self.versions[path] = 1
        item = types.TextDocumentItem(self.uri(path), "plaintext", 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, path, text):
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], self.uri(path))
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def close(self, path):
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    def changed_on_disk(self, path):
        kind = types.FileChangeType.Changed if (self.root / path).exists() else types.FileChangeType.Deleted
        event = types.FileEvent(self.uri(path), kind)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    def position(self, path, needle):
        """Where `needle` starts, in an open file."""
        line, column = Document(path, self.texts[path]).position(self.texts[path].index(needle), self.unit)
        return types.Position(line - 1, column - 1)

    def listen(self, method):
        """A list that collects the values of one of our notifications."""
        values = []
        self.client.feature(method)(lambda params: values.append(params["value"]))
        return values

    async def request(self, method, path="", **params):
        """One of our own requests, answered as plain JSON."""
        sent = self.client.protocol.send_request_async(method, {"uri": self.uri(path), **params})
        return await asyncio.wait_for(sent, WAIT_SECONDS)

    async def at(self, method, path, needle, **more):
        """One of LSP's requests about the place where `needle` starts."""
        params = types.METHOD_TO_TYPES[method][2](
            text_document=self.document(path), position=self.position(path, needle), **more
        )
        return await self.client.protocol.send_request_async(method, params)

    async def fixes(self, path, diagnostic):
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(self.document(path), diagnostic.range, context)
        actions = await self.client.text_document_code_action_async(params)
        return [action for action in actions if action.kind == types.CodeActionKind.QuickFix]

    async def take(self, action):
        params = types.ExecuteCommandParams(action.command.command, action.command.arguments)
        await self.client.workspace_execute_command_async(params)

    def diagnostics(self, path):
        return list(self.client.diagnostics.get(self.uri(path), ()))

    async def warned(self, path, *rules):
        """Wait until the file's warnings and errors are of exactly these rules, and return them."""

        def warnings():
            return [each for each in self.diagnostics(path) if each.severity <= types.DiagnosticSeverity.Warning]

        await until(lambda: sorted(each.code for each in warnings()) == sorted(rules), self.client.diagnostics)
        return warnings()

    def _preview(self, preview):
        self.previews.append(preview)
        return self.takes_previews

    def _path(self, uri):
        return Path(to_fs_path(uri)).relative_to(self.root).as_posix()

    def _apply(self, params):
        self.last_edit = params.edit
        for change in params.edit.document_changes if self.takes_edits else ():
            if isinstance(change, types.CreateFile):
                build(self.root, f"--- {self._path(change.uri)}\n")
                continue
            path = self._path(change.text_document.uri)
            assert change.text_document.version == self.versions.get(path)
            if path not in self.texts:
                self.open(path, Document.from_bytes(path, (self.root / path).read_bytes()).text)
            before = Document(path, text := self.texts[path])
            for edit in reversed(change.edits):
                start, end = (
                    before.offset(Position(at.line + 1, at.character + 1), self.unit)
                    for at in (edit.range.start, edit.range.end)
                )
                text = text[:start] + edit.new_text + text[end:]
            self.change(path, text)
        return types.ApplyWorkspaceEditResult(self.takes_edits)


def held_git(folder, monkeypatch, argument=""):
    """A `prepare` for `editing`. A git command with that argument waits while `folder` has a file named hold."""

    def prepare(_editor):
        wait = f"while [ -e '{folder}/hold' ]; do : > '{folder}/held'; sleep 0.05; done"
        script = f'#!/bin/sh\ncase "$*" in *{argument}*) {wait};; esac\nexec {shutil.which("git")} "$@"\n'
        (folder / "git").write_text(script)
        (folder / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=":")

    return prepare


async def until(holds, seen=None):
    for _ in range(WAIT_SECONDS * 50):
        if holds():
            return
        await asyncio.sleep(0.02)
    raise AssertionError(f"It never happened. Seen: {json.dumps(seen, default=repr)}")


@asynccontextmanager
async def editing(root, case="", *, folders=("",), unit="utf-16", prepare=None, watches=True, **options):
    """`prepare(editor)` runs before the server starts. `options` are initialization options, such as `settings`."""
    build(root, case)
    editor = Editor(root)
    editor.unit = unit
    if prepare:
        prepare(editor)
    capabilities = client_capabilities("visual-studio-code")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[unit])
    capabilities.workspace.did_change_watched_files.dynamic_registration = watches
    await editor.client.start_io(sys.executable, "-m", "stilltrue", "lsp")
    await editor.client.initialize_session(
        types.InitializeParams(
            capabilities=capabilities,
            workspace_folders=[types.WorkspaceFolder(editor.uri(path), path) for path in folders],
            initialization_options={"extension": True, **options},
        )
    )
    try:
        async with asyncio.timeout(3 * WAIT_SECONDS):
            yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
