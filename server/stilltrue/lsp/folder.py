"""One project, as the editor has it: the disk, with unsaved text on top."""

import asyncio
import datetime as dt
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.uris import from_fs_path

from stilltrue.engine.agent_memory import is_outside, memory_folder
from stilltrue.engine.check import Report, check
from stilltrue.engine.finding import Group
from stilltrue.engine.project import Project
from stilltrue.engine.registry import rules_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.overview.cards import Cards
from stilltrue.features.overview.states import States
from stilltrue.lsp.buffers import Buffer, Buffers, real_path
from stilltrue.notes.discovery import classify
from stilltrue.text.document import ColumnUnit, Document, Location, Position, Span
from stilltrue.text.errors import StilltrueError
from stilltrue.text.stopping import StoppedError, stopped_by

T = TypeVar("T")


class Lane(Enum):
    """Each lane is one thread, so that a check or a long command never holds up a hover."""

    CHECK = auto()
    COMMAND = auto()
    QUICK = auto()

    async def run(self, work: Callable[[], T]) -> T:
        """If the caller is cancelled, the work stops at its next step."""
        signal = threading.Event()

        def until_stopped() -> T:
            with stopped_by(signal):
                return work()

        try:
            return await asyncio.get_running_loop().run_in_executor(_THREADS[self], until_stopped)
        except asyncio.CancelledError:
            signal.set()
            raise


_THREADS = {lane: ThreadPoolExecutor(1, f"stilltrue-{lane.name.lower()}") for lane in Lane}


class Folder:
    """`root` has its links resolved; `client_root` is the same folder as the client spells it."""

    def __init__(
        self, project: Project, client_root: Path, buffers: Buffers, unit: ColumnUnit, *, trusted: bool
    ) -> None:
        self.root = project.root
        self.memory = memory_folder(self.root)
        self.trusted = trusted
        self.revision = 0  # grows with every change, in a buffer or on disk
        self.ignored: frozenset[str] = frozenset()  # by git, at the last look
        self.last_checked: Snapshot | None = None  # perhaps out of date, but with its notes read
        self.last_cards: Cards | None = None  # of that check; None once one has failed
        self._client_root = client_root
        self._buffers = buffers
        self._unit = unit
        self._disk_revision = 0
        self._opening = threading.Lock()
        self._project = project
        self._refreshed_at = 0
        self._latest: tuple[int, Snapshot] | None = None
        self._checking: tuple[int, asyncio.Future[tuple[Snapshot, Report]]] | None = None

    @property
    def buffers(self) -> dict[str, Buffer]:
        return self._buffers.below(self.root)

    def touch(self, *, disk: bool) -> None:
        self.revision += 1
        self._disk_revision += disk

    async def run(self, work: Callable[[Snapshot], T], lane: Lane = Lane.COMMAND) -> T:
        """Run `work` off the loop, on a snapshot that holds the editor's text as it is now."""
        # Copied here, on the loop, because nothing that the loop changes is locked.
        state = (self.revision, self._disk_revision, self.buffers)
        return await lane.run(lambda: work(self._snapshot(*state)))

    async def checked(self, early: Callable[[Report], object] | None = None) -> tuple[Snapshot, Report]:
        """The findings for the editor's text as it is now. All who ask share one run.

        `early` gets those that need only the main notes, on the loop, before the rest is read.
        """
        if self._checking is None or self._checking[0] != self.revision:
            loop = asyncio.get_running_loop()
            tell = None if early is None else lambda report: loop.call_soon_threadsafe(early, report)
            self._checking = (self.revision, asyncio.ensure_future(self.run(partial(self._check, tell), Lane.CHECK)))
        running = self._checking[1]
        await asyncio.wait([running])  # which, unlike a plain await, never cancels it
        if running.cancelled():
            raise StoppedError("The check was cancelled. It runs again at the next change.")
        return running.result()

    async def cards(self) -> Cards:
        """How the entries stand in the editor's text as it is now."""
        snapshot, report = await self.checked()
        last = self.last_cards
        return last if last and last.states.report is report else Cards(States(snapshot, report))

    def cancel_check(self) -> None:
        if self._checking:
            self._checking[1].cancel()

    def _check(self, early: Callable[[Report], object] | None, snapshot: Snapshot) -> tuple[Snapshot, Report]:
        if early:
            early(check(snapshot.first_look(), rules_of(Group.NOTES)))
        report = check(snapshot)
        self.last_checked, self.last_cards = snapshot, Cards(States(snapshot, report))
        return snapshot, report

    def _snapshot(self, revision: int, disk_revision: int, buffers: dict[str, Buffer]) -> Snapshot:
        with self._opening:
            if self._latest and self._latest[0] == revision:
                self._latest[1].now = dt.datetime.now(dt.UTC)  # no file has changed, but what is written is dated
                return self._latest[1]
            if disk_revision > self._refreshed_at:
                self._project.refresh()
                self._refreshed_at = disk_revision
            saved = self._project.tree()
            self.ignored = frozenset(saved.listing.ignored)
            unsaved = {path: buffer.text for path, buffer in buffers.items() if buffer.is_unsaved(saved, path)}
            self._latest = (revision, self._project.snapshot(unsaved))
            return self._latest[1]

    def may_be_note(self, path: str) -> bool:
        """Answers at once, so that typing in code never waits for us."""
        return bool(classify(path) or (self.last_checked and self.last_checked.note(path)))

    def path(self, uri: str) -> str:
        """The engine's name for a file."""
        real = real_path(uri)
        if real is None or not real.is_relative_to(self.root):
            raise StilltrueError(f"This file is not in the project {self.root.name}.")
        return real.relative_to(self.root).as_posix()

    def uri(self, path: str = "") -> str:
        """The client's name for a file, or for the root."""
        base = self.root if is_outside(path) else self._client_root
        buffer = self.buffers.get(path)
        return buffer.uri if buffer else from_fs_path(os.path.normpath(base / path))

    def offset(self, document: Document, position: types.Position) -> int:
        return document.offset(Position(position.line + 1, position.character + 1), self._unit)

    def span(self, document: Document, range_: types.Range) -> Span:
        return Span(self.offset(document, range_.start), self.offset(document, range_.end))

    def range(self, at: Location) -> types.Range:
        start, end = (at.document.position(offset, self._unit) for offset in at.span)
        return types.Range(*(types.Position(line - 1, column - 1) for line, column in (start, end)))

    def location(self, at: Location) -> types.Location:
        return types.Location(self.uri(at.path), self.range(at))
