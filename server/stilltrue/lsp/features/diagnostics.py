"""Checks a project once typing has paused, and publishes what changed."""

import asyncio
import logging
import time
from typing import NamedTuple

from lsprotocol import types

from stilltrue.engine.check import Report
from stilltrue.features.overview.summary import lasting_gaps
from stilltrue.lsp.findings import diagnostics
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.messages import Notification
from stilltrue.lsp.progress import Progress
from stilltrue.lsp.server import Event, Server
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Gap, gap_lines
from stilltrue.text.stopping import StoppedError

QUIET_SECONDS = 0.2
MAX_WAIT_SECONDS = 2.0  # a disk that never goes quiet must not put the check off for ever

log = logging.getLogger(__name__)


class Checked(NamedTuple):
    notes: int


CHECKED = Notification[Checked]("stilltrue/checked")
TROUBLE = Notification[str]("stilltrue/trouble")
CLOSED = Notification[None]("stilltrue/closed")


def register(server: Server) -> None:
    checker = _Checker(server)
    server.on(Event.OPENED)(checker.keep_checked)
    server.on(Event.CHANGED)(checker.keep_checked)
    server.on(Event.CLOSED)(checker.forget)


class _Checker:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._progress = Progress(server)
        self._busy: set[Folder] = set()
        self._found: dict[Folder, dict[str, list[types.Diagnostic]]] = {}
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._troubles: dict[Folder, set[str]] = {}
        self._logged: dict[Folder, set[Gap]] = {}

    async def keep_checked(self, folder: Folder) -> None:
        if folder in self._busy:
            return
        self._busy.add(folder)
        try:
            done = None
            while done != folder.revision and folder in self._server.folders:
                if folder in self._found:
                    await _quiet(folder)
                done = folder.revision
                await self._check(folder)
        finally:
            self._busy.discard(folder)

    async def forget(self, folder: Folder) -> None:
        folder.cancel_check()
        self._found.pop(folder, None)
        self._troubles.pop(folder, None)
        self._logged.pop(folder, None)
        self._publish()
        self._server.notify(CLOSED, folder, None)

    async def _check(self, folder: Folder) -> None:
        buffers = folder.buffers

        def show(report: Report) -> bool:
            is_stale = any(buffers.get(path, now) != now for path, now in folder.buffers.items())
            if is_stale or folder not in self._server.folders:
                return False
            self._found[folder] = diagnostics(folder, report.findings, self._server.options.get("rulePages"))
            self._publish()
            return True

        try:
            with self._progress.if_slow(f"Checking the notes of {folder.root.name}", folder.cancel_check):
                _, report = await folder.checked(early=None if folder in self._found else show)
            troubles = {f"{line} The check is incomplete." for line in report.failure_lines}
        except StoppedError:
            return
        except Exception as error:
            if not isinstance(error, StilltrueError):
                log.exception("The check failed")
            folder.last_cards = None
            report, troubles = Report([], []), {f"Stilltrue could not check {folder.root.name}: {error}"}
        if not show(report):
            return
        self._tell_once(folder, troubles)
        self._log_gaps(folder, report)
        self._server.notify(CHECKED, folder, Checked(len(report.notes)))
        self._server.emit(Event.CHECKED, folder)

    def _log_gaps(self, folder: Folder, report: Report) -> None:
        """For editors that have no place for the summary."""
        gaps = set(lasting_gaps(folder.last_checked, report)) if folder.last_checked else set()
        for line in gap_lines(gaps - self._logged.get(folder, set()), None):
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Warning, line))
        self._logged[folder] = gaps

    def _publish(self) -> None:
        """A file in a nested project gets only that project's findings."""
        wanted = {
            uri: found
            for folder, by_uri in self._found.items()
            for uri, found in by_uri.items()
            if self._server.folder_of(uri) in (folder, None)
        }
        versions = {buffer.uri: buffer.version for buffer in self._server.buffers}
        # Clearing goes first, because the client may know a file by two spellings.
        for uri in [*self._published.keys() - wanted.keys(), *wanted]:
            if wanted.get(uri) != self._published.get(uri):
                params = types.PublishDiagnosticsParams(uri, wanted.get(uri, []), versions.get(uri))
                self._server.text_document_publish_diagnostics(params)
        self._published = wanted

    def _tell_once(self, folder: Folder, troubles: set[str]) -> None:
        told = self._troubles.setdefault(folder, set())
        for trouble in sorted(troubles - told):
            log.error("%s", trouble)
            if not told and self._server.is_our_client:
                self._server.notify(TROUBLE, folder, trouble)
            elif not told:
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, trouble))
            told.add(trouble)


async def _quiet(folder: Folder) -> None:
    deadline, seen = time.monotonic() + MAX_WAIT_SECONDS, None
    while seen != folder.revision and time.monotonic() < deadline:
        seen = folder.revision
        await asyncio.sleep(QUIET_SECONDS)
