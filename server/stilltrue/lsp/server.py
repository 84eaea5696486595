"""What a feature builds on: requests, notifications, events and background work."""

import asyncio
import functools
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from stilltrue import __version__
from stilltrue.lsp.buffers import Buffers, real_path
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.folders import Folders
from stilltrue.lsp.messages import Notification, Question
from stilltrue.lsp.protocol import Protocol, make_converter, request_failed
from stilltrue.lsp.wire import plain
from stilltrue.settings import FILE as SETTINGS_FILE
from stilltrue.text.errors import StilltrueError

P = TypeVar("P")
Handler = Callable[[Folder, P], Awaitable[object]]
DocumentHandler = Callable[[Folder, str, Any], Awaitable[object]]
ActionProvider = Callable[[Folder, str, types.CodeActionParams], Awaitable[list[types.CodeAction]]]
Listener = Callable[[Folder], Coroutine[Any, Any, None]]

log = logging.getLogger(__name__)


@dataclass
class NoParams:
    """For a request that needs only its folder."""


class Event(Enum):
    OPENED = auto()
    CHANGED = auto()  # on every keystroke
    CHECKED = auto()  # once typing has paused and the diagnostics are out
    CLOSED = auto()


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__(
            "stilltrue",
            __version__,
            types.TextDocumentSyncKind.Full,
            protocol_cls=Protocol,
            converter_factory=make_converter,
        )
        self.buffers = Buffers()
        self.folders = Folders(self.buffers)
        self.settings: dict[str, Any] = {}  # the editor's `stilltrue` section, nested
        self.options: dict[str, Any] = {}  # what the client gave at the start
        self.code_actions: list[ActionProvider] = []
        self.requests: dict[str, Handler[Any]] = {}  # our own, by method
        self._listeners: defaultdict[Event, list[Listener]] = defaultdict(list)
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_our_client(self) -> bool:
        """Only our extension understands our notifications and has our commands."""
        return self.options.get("extension") is True

    def supports(self, capability: str) -> bool:
        """Whether the client has a capability, given by its dotted name."""
        owner: object = self.client_capabilities
        for name in capability.split("."):
            owner = getattr(owner, name, None)
        return bool(owner)

    def document_request(self, method: str, options: object = None) -> Callable[[DocumentHandler], DocumentHandler]:
        """Answer one of LSP's requests about a file. The handler gets its folder, its path and the parameters."""

        def add(handler: DocumentHandler) -> DocumentHandler:
            async def answer(params: Any) -> object:
                uri = params.text_document.uri
                folder = self.folder_of(uri)
                try:
                    return await handler(folder, folder.path(uri), params) if folder else None
                except StilltrueError:
                    return None  # nobody asked for this, and the diagnostics say what is wrong

            self.feature(method, options)(without_tracebacks(answer))
            return handler

        return add

    def request(self, method: str, params_type: type[P]) -> Callable[[Handler[P]], Handler[P]]:
        """Answer one of our own requests. Its `uri` picks the folder, and its other keys fill `params_type`.

        The handler's annotations are the message's types, for the extension too.
        """

        def add(handler: Handler[P]) -> Handler[P]:
            async def answer(raw: Any) -> object:
                try:
                    folder, params = self.folder_of(raw["uri"]), cattrs.structure(raw, params_type)
                except (cattrs.BaseValidationError, KeyError, TypeError):
                    raise JsonRpcInvalidParams(f"The parameters of {method} are malformed.") from None
                if folder is None:
                    raise StilltrueError("Open a folder, or a note such as DECISIONS.md, first.")
                try:
                    return plain(await handler(folder, params), folder)
                except StilltrueError as error:
                    raise request_failed(str(error), _file_to_mend(folder, str(error))) from None

            self.feature(method)(without_tracebacks(answer))
            self.requests[method] = handler
            return handler

        return add

    def notify(self, message: Notification[P] | str, folder: Folder, payload: P) -> None:
        """Send `{root, value}` to our extension."""
        if self.is_our_client:
            method = message if isinstance(message, str) else message.method
            self.protocol.notify(method, {"root": folder.uri(), "value": plain(payload, folder)})

    async def ask(self, message: Question[P] | str, folder: Folder, payload: P) -> Any:
        """Send `{root, value}` to our extension, and wait for its answer."""
        method = message if isinstance(message, str) else message.method
        try:
            return await self.protocol.send_request_async(
                method, {"root": folder.uri(), "value": plain(payload, folder)}
            )
        except JsonRpcException as error:
            raise StilltrueError(error.message) from None

    def on(self, event: Event) -> Callable[[Listener], Listener]:
        def add(listener: Listener) -> Listener:
            self._listeners[event].append(listener)
            return listener

        return add

    def emit(self, event: Event, folder: Folder) -> None:
        for listener in self._listeners[event]:
            self.spawn(listener(folder))

    def changed(self, folder: Folder, *, disk: bool) -> None:
        """Say that a buffer or the disk changed. A check follows."""
        folder.touch(disk=disk)
        self.emit(Event.CHANGED, folder)

    def spawn(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Run in the background. A failure goes to the log."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s", error, exc_info=None if isinstance(error, StilltrueError) else error)

    def folder_of(self, uri: str) -> Folder | None:
        path = real_path(uri)
        return next(iter(self.folders.holding(path)), None) if path else None

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would pop up a message for each failed notification, which means for each keystroke."""
        if not isinstance(error, JsonRpcException) or error.data:
            log.error("%s %s", error, getattr(error, "data", ""))


def _file_to_mend(folder: Folder, message: str) -> dict[str, object] | None:
    """The note or the settings that an error names, so that the editor can offer to open it."""
    paths = [SETTINGS_FILE, *(note.path for note in (folder.last_checked.notes if folder.last_checked else ()))]
    named = max((path for path in paths if path in message and (folder.root / path).is_file()), key=len, default=None)
    return {"file": folder.uri(named)} if named else None


def without_tracebacks(handler: Callable[[P], Awaitable[object]]) -> Callable[[P], Awaitable[object]]:
    """The client gets one line that it can show. The traceback of a bug goes to the log."""

    @functools.wraps(handler)
    async def guarded(params: P) -> object:
        try:
            return await handler(params)
        except JsonRpcException:
            raise
        except StilltrueError as error:
            raise request_failed(str(error)) from None
        except Exception as error:
            log.exception("A request failed")
            raise request_failed(
                f"Internal error ({type(error).__name__}: {error}). The log says where.", {"bug": True}
            ) from None

    return guarded
