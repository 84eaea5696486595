"""Shows that slow work is under way, and lets the user cancel it."""

import asyncio
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from lsprotocol import types

from stilltrue.lsp.server import Server

SLOW_SECONDS = 1.0
# VS Code shows work that can be cancelled as a pop-up, and other work in the status bar.
CANCELLABLE_AFTER_SECONDS = 10.0


class Progress:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._cancellers: dict[int | str, Callable[[], None]] = {}

        @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
        def cancelled(params: types.WorkDoneProgressCancelParams) -> None:
            if cancel := self._cancellers.get(params.token):
                cancel()

    @contextmanager
    def if_slow(self, title: str, cancel: Callable[[], None]) -> Iterator[None]:
        finished = asyncio.Event()
        if self._server.supports("window.work_done_progress"):
            self._server.spawn(self._follow(title, cancel, finished))
        try:
            yield
        finally:
            finished.set()

    async def _follow(self, title: str, cancel: Callable[[], None], finished: asyncio.Event) -> None:
        await _wait(finished, SLOW_SECONDS)
        for seconds in (CANCELLABLE_AFTER_SECONDS, None):
            if finished.is_set():
                return
            token = str(uuid.uuid4())
            await self._server.window_work_done_progress_create_async(types.WorkDoneProgressCreateParams(token))
            self._cancellers[token] = cancel
            begin = types.WorkDoneProgressBegin(title, cancellable=seconds is None)
            self._server.progress(types.ProgressParams(token, begin))
            await _wait(finished, seconds)
            self._server.progress(types.ProgressParams(token, types.WorkDoneProgressEnd()))
            del self._cancellers[token]


async def _wait(event: asyncio.Event, seconds: float | None) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
