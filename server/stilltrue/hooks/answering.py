"""Answers a call. What is owed is saved first and struck off once delivered, so a late answer is never lost."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from stilltrue.engine.identity import fingerprint
from stilltrue.engine.project import Project, find_root
from stilltrue.features.advice import notices
from stilltrue.features.meter.glance import glance, record_window, settings_of
from stilltrue.features.meter.zones import Zone
from stilltrue.hooks.calls import Call, read_call
from stilltrue.hooks.memory import Memory
from stilltrue.hooks.payloads import Moment
from stilltrue.hooks.replies import Reply, reaches_agent, rendered, steers_compaction
from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Gap, collecting, git_failure, in_order
from stilltrue.text.printing import one_line
from stilltrue.transcripts.events import ToolUse

PROJECTS_KEPT = 6


class _Held:
    def __init__(self, root: Path) -> None:
        self.project = Project(root)
        self.lock = threading.Lock()
        self.is_warm = False


class Answerer:
    def __init__(self, *, warms_up: bool = False) -> None:
        self._warms_up = warms_up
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
            _Exchange(held.project, call).run(deliver)
            if self._warms_up and call.moment in (Moment.START, Moment.PROMPT) and not held.is_warm:
                held.is_warm = True
                notices.warm_up(held.project)


class _Exchange:
    def __init__(self, project: Project, call: Call) -> None:
        self._project, self._call = project, call
        self._cache = Cache(project.root)
        self._memory = Memory.load(self._cache, call)

    def run(self, deliver: Callable[[bytes], None]) -> None:
        call, memory = self._call, self._memory
        if call.moment is Moment.BEFORE_TOOL:
            deliver(rendered(call, Reply(refusal=notices.refusal(self._project, list(self._edits())))))
            return
        try:
            with collecting() as gaps:
                is_new = self._take_note()
                memory.save(self._cache, call)
                about = None if memory.owes_brief else {"", *memory.unchecked}
                reply = self._reply(is_new)
            reply = self._with_gaps(reply, [gap for gap in gaps if about is None or gap.path in about])
        except StilltrueError as error:
            complaint = f"Stilltrue cannot check this project: {error}"
            reply = Reply(to_user=complaint if not steers_compaction(call) and memory.is_first(complaint) else "")
        deliver(rendered(call, reply))
        memory.save(self._cache, call)

    def _with_gaps(self, reply: Reply, gaps: list[Gap]) -> Reply:
        """Each is told once a session. Otherwise an agent would take silence for a pass."""
        if not (gaps and reaches_agent(self._call) and self._project.snapshot().notes):
            return reply
        new = [gap for gap in in_order(gaps) if self._memory.is_first(f"{gap.cause} {gap.path or gap.message}")]
        failure = git_failure(new)
        return reply._replace(
            to_agent="\n\n".join(filter(None, [reply.to_agent, notices.gaps_text(new)])),
            to_user=reply.to_user or (failure and one_line(f"Stilltrue's checks are incomplete: {failure}")),
        )

    def _take_note(self) -> bool:
        call, memory = self._call, self._memory
        written = notices.written_lines(self._project, list(self._edits()))
        if call.ran_shell:
            since = max(call.started, memory.last_time) or time.time()
            written |= {path: [] for path in notices.changed_since(self._project, since)}
        for path, lines in written.items():
            memory.unchecked[path] = sorted({*memory.unchecked.get(path, ()), *lines})
        # Gemini CLI has no event for a compaction, but its transcript shows one.
        is_blind = call.sender == "gemini" and reaches_agent(call)
        if is_blind and (reading := glance(self._project.root, call.transcript)):
            memory.owes_brief = memory.owes_brief or reading.compactions > memory.compactions
            memory.compactions = reading.compactions
        return memory.see(call)

    def _reply(self, is_new: bool) -> Reply:
        call = self._call
        if steers_compaction(call):
            return Reply(notices.compaction_brief(self._project) if is_new else "")
        if call.moment is Moment.TURN_END:
            return Reply(to_user=self._red_zone())
        return Reply("\n\n".join(filter(None, self._what_is_owed()))) if reaches_agent(call) else Reply()

    def _what_is_owed(self) -> Iterator[str]:
        memory = self._memory
        if memory.unchecked:
            found = notices.new_findings(self._project, memory.unchecked)
            untold = [finding for finding in found if fingerprint(finding) not in memory.told]
            memory.told += map(fingerprint, untold[: notices.MOST_FINDINGS])
            yield notices.findings_text(untold)
        if memory.owes_brief:
            yield notices.session_brief(self._project)
            memory.turns_since_brief = 0
        yield memory.owes_reminder
        memory.unchecked, memory.owes_brief, memory.owes_reminder = {}, False, ""

    def _red_zone(self) -> str:
        """The user is told now, and the agent when it next runs: telling it now would make it carry on."""
        reading = glance(self._project.root, self._call.transcript)
        if reading is None or reading.zone is not Zone.RED:
            return ""
        if not self._memory.is_first(f"red {reading.compactions} {max(reading.percent or 0, 70) // 10}"):
            return ""
        self._memory.owes_reminder = notices.handoff_reminder(reading)
        return self._memory.owes_reminder

    def _edits(self) -> Iterator[ToolUse]:
        for use in self._call.edits:
            path = Path(os.path.realpath(use.target))
            if path.is_relative_to(self._project.root) and not path.is_dir():
                yield replace(use, target=self._project.relative(path))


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
