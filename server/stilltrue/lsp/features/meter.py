"""The meter, sent to our extension whenever it changes, and the requests of the Session view and Choose Session."""

import asyncio
import datetime as dt
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.messages import Notification
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.text.errors import StilltrueError
from stilltrue.text.tokens import estimate_tokens

if TYPE_CHECKING:
    from stilltrue.features.meter.chat import ChatDecision
    from stilltrue.features.meter.meters import Listed, Meter
    from stilltrue.features.meter.views import Page, Status

T = TypeVar("T")

# Transcripts lie outside the workspace, where the editor watches nothing.
POLL_SECONDS = 0.5
SEARCH_SECONDS = 2
SEARCH_SHARE = 0.02  # of one core, where an agent has thousands of transcripts
RETRY_SECONDS = 10
_QUICK_FIRST_READING = 1 << 20

METER = Notification["Status | None"]("stilltrue/meter")

log = logging.getLogger(__name__)


@dataclass
class PinParams:
    transcript: str | None


class _Follower:
    """One folder's meter. Its work runs off the loop, one piece at a time."""

    def __init__(self, server: Server, folder: Folder) -> None:
        self._server, self._folder = server, folder
        self._meter: Meter | None = None
        self._lock = asyncio.Lock()
        self._sent: Status | None = None
        self._next_search = 0.0
        self.notes_changed = False

    @property
    def _settings(self) -> dict[str, Any]:
        return settings if isinstance(settings := self._server.settings.get("meter"), dict) else {}

    @property
    def is_enabled(self) -> bool:
        return self._settings.get("enabled") is not False

    async def follow(self) -> None:
        with suppress(Exception):  # the diagnostics come first, and say if they fail
            await self._folder.checked()
        while True:
            pause = POLL_SECONDS
            try:
                await self._poll()
            except Exception as error:
                # A reading that has stopped moving would mislead, so none is shown until the next try.
                log.error("The meter failed: %s", error, exc_info=not isinstance(error, StilltrueError))
                self._meter, pause = None, RETRY_SECONDS
                self._send(None)
            await asyncio.sleep(pause)

    async def _poll(self) -> None:
        if not self.is_enabled:
            self._meter = None
            self._send(None)
            return
        self._send(await self.run(self._status))
        await self.run(lambda meter: meter.read_in_full())

    def _status(self, meter: "Meter") -> "Status":
        from stilltrue.features.meter.views import status

        if time.monotonic() >= self._next_search:
            start = time.thread_time()
            meter.choose()
            self._next_search = time.monotonic() + max(SEARCH_SECONDS, (time.thread_time() - start) / SEARCH_SHARE)
        return status(meter.reading(), _now())

    async def run(self, work: "Callable[[Meter], T]") -> T:
        from stilltrue.features.meter.basis import MeterBasis
        from stilltrue.features.meter.meters import Meter

        async with self._lock:
            if self._meter is None or self.notes_changed:
                self.notes_changed = False
                # The last check has read the notes. The text as it is now would have to be read in mid-typing.
                checked, make = self._folder.last_checked, partial(MeterBasis, count=estimate_tokens)
                basis = await (asyncio.to_thread(make, checked) if checked else self._folder.run(make, Lane.CHECK))
                basis.settings = replace(basis.settings, **self._overrides())
                self._meter = self._meter or await asyncio.to_thread(Meter, basis, skim_above=_QUICK_FIRST_READING)
                self._meter.basis = basis
            return await asyncio.to_thread(work, self._meter)

    def _overrides(self) -> dict[str, Any]:
        """The user's own settings can set the window, and switch off what the project leaves on."""
        window = self._settings.get("window")
        switched_off = {name: False for name in ("prompts", "signals") if self._settings.get(name) is False}
        return switched_off | ({"window": window} if type(window) is int and window > 0 else {})

    def _send(self, status: "Status | None") -> None:
        if status != self._sent:
            self._sent = status
            self._server.notify(METER, self._folder, status)


def register(server: Server) -> None:
    followers: dict[Folder, _Follower] = {}
    tasks: dict[Folder, asyncio.Task[None]] = {}

    def follower(folder: Folder) -> _Follower:
        return followers.setdefault(folder, _Follower(server, folder))

    @server.on(Event.OPENED)
    async def opened(folder: Folder) -> None:
        if server.is_our_client:
            tasks[folder] = server.spawn(follower(folder).follow())

    @server.on(Event.CHECKED)
    async def checked(folder: Folder) -> None:
        if folder in followers:
            followers[folder].notes_changed = True

    @server.on(Event.CLOSED)
    async def closed(folder: Folder) -> None:
        followers.pop(folder, None)
        if task := tasks.pop(folder, None):
            task.cancel()
            server.notify(METER, folder, None)

    @server.request("stilltrue/session", NoParams)
    async def session(folder: Folder, _params: NoParams) -> "Page":
        from stilltrue.features.meter.views import page

        return await follower(folder).run(lambda meter: page(meter, _now()))

    @server.request("stilltrue/sessions", NoParams)
    async def sessions(folder: Folder, _params: NoParams) -> "list[Listed]":
        return await follower(folder).run(lambda meter: meter.sessions(_now()))

    @server.request("stilltrue/chatDecisions", NoParams)
    async def decisions(folder: Folder, _params: NoParams) -> "list[ChatDecision]":
        found = follower(folder)
        return await found.run(lambda meter: meter.unrecorded_decisions()) if found.is_enabled else []

    @server.request("stilltrue/pinSession", PinParams)
    async def pin(folder: Folder, params: PinParams) -> None:
        await follower(folder).run(lambda meter: meter.pin(Path(params.transcript) if params.transcript else None))


def _now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)
