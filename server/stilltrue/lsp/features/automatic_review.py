"""Review by itself: after the user's yes, of a note when it is saved and of the code at each commit."""

import asyncio
import datetime as dt
import logging
import threading
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import cattrs

from stilltrue.engine.privacy import shared_view
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.consent import ConsentFile, ModelName
from stilltrue.features.review.models import Cure
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.messages import Notification, Question
from stilltrue.lsp.reviewing import Access, Reached, Trouble, run_review
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.text.errors import StilltrueError

DAILY_TOKENS = 300_000
_MOST_PAUSES = 3  # an agent that never stops writing must not put a review off for ever

log = logging.getLogger(__name__)


@dataclass
class Allowance:
    model: ModelName | None = None  # none withdraws the consent
    code: bool = False


@dataclass
class Pause:
    paused: bool


@dataclass
class Reach:
    """The extension's answer, if the model is at hand."""

    access: Access
    quiet_seconds: float  # longer where the editor saves as the user types


class Offer(NamedTuple):
    entries: int
    notes: list[str]
    notes_tokens: int
    code_tokens: int
    cap: int


class AutomaticStatus(NamedTuple):
    state: Literal["unasked", "off", "on", "running", "paused", "capped", "failed"]
    model: ModelName | None
    code: bool
    spent: int
    cap: int
    trouble: Trouble | None
    last: list[str]  # what the latest reviews came to


STATUS = Notification[AutomaticStatus]("stilltrue/automaticReview")
REACH_MODEL = Question[ModelName]("stilltrue/reachModel")


def register(server: Server) -> None:
    watchers: dict[Folder, _Watcher] = {}

    def watcher(folder: Folder) -> _Watcher:
        if not (folder.trusted and server.is_our_client):
            raise StilltrueError("Review runs by itself only in a workspace that you trust.")
        return watchers.get(folder) or watchers.setdefault(folder, _Watcher(server, folder))

    @server.on(Event.CHECKED)
    async def checked(folder: Folder) -> None:
        if folder.trusted and server.is_our_client and folder in server.folders:
            watcher(folder).notice()

    @server.on(Event.CLOSED)
    async def closed(folder: Folder) -> None:
        if folder in watchers:
            watchers.pop(folder).stop()

    @server.request("stilltrue/offerReview", Access)
    async def offer(folder: Folder, access: Access) -> Offer:
        """Sizes the first reviews, and sends nothing."""
        own = watcher(folder)

        def size(snapshot: Snapshot) -> Offer:
            from stilltrue.features.review.automatic import planned

            notes, code = (planned(snapshot, access.model.name, access.limit, code=each) for each in (False, True))
            if entries := len(shared_view(snapshot).ledger.live):
                own.file.set(offered=True)
            return Offer(entries, notes.notes, notes.tokens, code.tokens, own.cap())

        return await asyncio.to_thread(size, await folder.run(Snapshot.as_saved))

    @server.request("stilltrue/allowReview", Allowance)
    async def allow(folder: Folder, params: Allowance) -> None:
        code = params.code and params.model is not None
        await watcher(folder).change(offered=True, model=params.model, code=code, paused=False, verified_at=None)

    @server.request("stilltrue/pauseReview", Pause)
    async def pause(folder: Folder, params: Pause) -> None:
        await watcher(folder).change(paused=params.paused)

    @server.request("stilltrue/retryReview", NoParams)
    async def retry(folder: Folder, params: NoParams) -> None:
        watcher(folder).start_afresh()


@dataclass
class _Track:
    """The notes and the code are reviewed side by side, so that a saved note never waits for a commit's review."""

    code: bool
    is_busy: bool = False
    is_outdated: bool = False
    tried: set[Hashable] = field(default_factory=set)  # and not asked again until something else is new
    running: threading.Event | None = None
    capped: bool = False
    trouble: Trouble | None = None
    summary: str = ""


class _Watcher:
    def __init__(self, server: Server, folder: Folder) -> None:
        self._server, self._folder = server, folder
        self.file = ConsentFile(folder.root)
        self._tracks = [_Track(code=False), _Track(code=True)]
        self._generation: int | None = None
        self._budget = dt.date.today(), self.cap()
        self._shown: AutomaticStatus | None = None

    def cap(self) -> int:
        match self._server.settings:
            case {"review": {"dailyTokens": int(tokens)}}:
                return tokens
        return DAILY_TOKENS

    def notice(self) -> None:
        """Typing alone starts nothing: only a change on disk does, or a new day's tokens."""
        generation = self._folder.last_checked.tree.generation if self._folder.last_checked else None
        if self._budget != (budget := (dt.date.today(), self.cap())):
            self._budget = budget
            self.start_afresh()
        elif generation != self._generation:
            self._generation = generation
            self._wake()

    async def change(self, **fields: object) -> None:
        self.stop()
        await asyncio.to_thread(self.file.set, **fields)
        self.start_afresh()

    def start_afresh(self) -> None:
        for track in self._tracks:
            track.tried.clear()
            track.capped, track.trouble = False, None
        self._wake()

    def stop(self) -> None:
        for track in self._tracks:
            if track.running:
                track.running.set()

    def _wake(self) -> None:
        self._show()
        for track in self._tracks:
            track.is_outdated = True
            if not track.is_busy:
                track.is_busy = True
                self._server.spawn(self._keep_up(track))

    async def _keep_up(self, track: _Track) -> None:
        try:
            while track.is_outdated:
                track.is_outdated = False
                try:
                    await self._look(track)
                except StilltrueError as error:
                    track.trouble = Trouble(str(error), Cure.MODEL)
                finally:
                    track.running = None
                    self._show()
        finally:
            track.is_busy = False

    def _allowed(self, track: _Track) -> ModelName | None:
        consent = self.file.read()
        is_on = not consent.paused and (consent.code or not track.code)
        return consent.model if is_on and self._folder in self._server.folders else None

    async def _look(self, track: _Track) -> None:
        if not (model := self._allowed(track)) or not (await self._new(track))[1]:
            return
        answer = await self._server.ask(REACH_MODEL, self._folder, model)
        reach = cattrs.structure(answer, Reach) if answer else None
        if reach is None or reach.access.model != model:
            raise StilltrueError(f"{model.name} is not at hand.")
        await self._quiet(reach.quiet_seconds)
        snapshot, reasons = await self._new(track)
        if reasons and self._allowed(track) == model:
            track.tried |= reasons
            await self._review(track, snapshot, reach.access)

    async def _new(self, track: _Track) -> tuple[Snapshot, set[Hashable]]:
        def look(now: Snapshot) -> tuple[Snapshot, set[Hashable], bool]:
            from stilltrue.features.review.automatic import git_is_midway, waiting

            reasons = waiting(saved := now.as_saved(), self.file.read(), code=track.code)
            return saved, reasons, bool(reasons) and git_is_midway(saved)

        snapshot, reasons, is_held = await self._folder.run(look)
        track.tried &= reasons
        if not reasons:
            track.capped, track.trouble = False, None
        return snapshot, set() if is_held else reasons - track.tried

    async def _review(self, track: _Track, snapshot: Snapshot, access: Access) -> None:
        from stilltrue.features.review.automatic import Metered, planned
        from stilltrue.features.review.questions import LEAST_TOKENS

        track.running, track.capped, track.trouble = threading.Event(), False, None
        limit = min(access.limit, max(LEAST_TOKENS, self.cap() - self.file.read().spent_today))
        review = await asyncio.to_thread(planned, snapshot, access.model.name, limit, code=track.code)
        reached = Reached(self._server, self._folder, access)
        model = Metered(reached, access.model, self.file, code=track.code, cap=self.cap)
        outcome = await run_review(
            self._server, self._folder, review, model, track.running, lambda _: self._show(), Snapshot.as_saved
        )
        track.capped, track.trouble = model.capped, reached.trouble(outcome)
        if track.code and not (outcome.problems or outcome.cancelled):
            await asyncio.to_thread(self.file.set, verified_at=snapshot.tree.head or "")
        if outcome.answers:
            summary = await self._folder.run(lambda now: outcome.summary(now.as_saved()))
            track.summary = f"{'Code' if track.code else 'Notes'}, at {dt.datetime.now():%H:%M}: {summary}"
            log.info("%s", track.summary)

    async def _quiet(self, seconds: float) -> None:
        for _ in range(_MOST_PAUSES):
            seen = self._folder.revision
            await asyncio.sleep(seconds)
            if seen == self._folder.revision:
                return

    def _show(self) -> None:
        status = _status(self.file, self._tracks, self.cap())
        if status != self._shown and self._folder in self._server.folders:
            self._shown = status
            self._server.notify(STATUS, self._folder, status)


def _status(file: ConsentFile, tracks: list[_Track], cap: int) -> AutomaticStatus:
    consent = file.read()
    trouble = next((track.trouble for track in tracks if track.trouble), None)
    last = [track.summary for track in tracks if track.summary]
    status = AutomaticStatus("on", consent.model, consent.code, consent.spent_today, cap, None, last)
    if consent.model is None:
        return status._replace(state="off" if consent.offered or not file.is_outside else "unasked")
    if consent.paused:
        return status._replace(state="paused")
    if any(track.running for track in tracks):
        return status._replace(state="running")
    if trouble:
        return status._replace(state="failed", trouble=trouble)
    return status._replace(state="capped") if any(track.capped for track in tracks) else status
