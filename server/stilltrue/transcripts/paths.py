"""The paths in tool calls, as the user knows them."""

import posixpath
from collections.abc import Iterable
from pathlib import Path

from stilltrue.text.printing import one_line
from stilltrue.transcripts.events import Action, Event, ToolUse


class Paths:
    def __init__(self, root: Path, started_in: Path | None) -> None:
        inside = started_in is None or started_in.is_relative_to(root)
        self._start = (started_in or root).as_posix()
        # A transcript from another machine or worktree is read as if its own folder were the root.
        self._root = f"{root.as_posix() if inside else self._start}/"

    def localised(self, events: Iterable[Event]) -> Iterable[Event]:
        for event in events:
            if isinstance(event, ToolUse) and event.action in (Action.READ, Action.EDIT, Action.WRITE):
                event.target = self._relative(event.target)
            yield event

    def _relative(self, path: str) -> str:
        path = one_line(path[:1000]).replace("\\", "/")
        path = posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(self._start, path))
        # Windows clients differ in how they spell the drive letter.
        return path[len(self._root) :] if path.lower().startswith(self._root.lower()) else path
