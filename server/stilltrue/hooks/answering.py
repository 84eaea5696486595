"""Hands each call to its project, one at a time."""

import os
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from stilltrue.engine.project import Project, find_root
from stilltrue.features.advice.turns import Turn
from stilltrue.features.meter.glance import record_window, settings_of
from stilltrue.hooks.calls import Call, read_call
from stilltrue.hooks.exchange import Exchange
from stilltrue.hooks.payloads import Moment
from stilltrue.transcripts.recent import Recent

PROJECTS_KEPT = 6
_SESSIONS_KEPT = 20


class _Held:
    def __init__(self, root: Path) -> None:
        self.project = Project(root)
        self.lock = threading.Lock()
        self.turns: Recent[str, Turn] = Recent(_SESSIONS_KEPT)


class Answerer:
    def __init__(self) -> None:
        self._opening = threading.Lock()
        self._held = lru_cache(PROJECTS_KEPT)(_Held)

    def answer(self, request: bytes, deliver: Callable[[bytes], None]) -> None:
        """`deliver` raises if the hook is no longer there."""
        call = read_call(request)
        root = _root_for(call) if call else None
        if call is None or root is None:
            deliver(b"")
            return
        record_window(root, call.session, 0 if call.subagent else call.window)
        if call.moment is Moment.BEFORE_TOOL and not (call.edits and settings_of(root).hooks.deny):
            deliver(b"")
            return
        with self._opening:
            held = self._held(root)
        with held.lock:
            Exchange(held.project, held.turns, call).run(deliver)


def _root_for(call: Call) -> Path | None:
    """The project of the edited file, which may be another worktree; else that of the agent's folder."""
    places = [*(Path(use.target).parent for use in call.edits), call.folder]
    for place in (Path(os.path.realpath(each)) for each in places):
        if top := find_root(place):
            return _root_of(next(each for each in (place, *place.parents) if each.is_dir()), top)
    # Without a repository the folder is walked, and these are no project.
    return None if place in (Path.home().resolve(), Path(place.anchor)) else place


@lru_cache(256)
def _root_of(folder: Path, _top: Path) -> Path:
    """This asks git. `_top` is in the key, so that a new repository or stilltrue.toml is noticed."""
    return Project.open(folder).root
