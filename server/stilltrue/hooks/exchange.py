"""One call of a hook: what is worked out at each moment of a session, and what of it can be said at once."""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from stilltrue.engine.check import require_usable
from stilltrue.engine.project import Project
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.notices import Notices, handoff_reminder
from stilltrue.features.advice.turns import Turn
from stilltrue.features.advice.warnings import refusal
from stilltrue.features.brief.briefs import DEFAULT_TOKENS, Audience, brief
from stilltrue.features.meter.glance import glance
from stilltrue.features.meter.zones import Zone
from stilltrue.hooks.calls import Call
from stilltrue.hooks.memory import Memory
from stilltrue.hooks.payloads import Moment
from stilltrue.hooks.replies import Reply, reaches_agent, rendered, steers_compaction
from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError
from stilltrue.text.gaps import Gap, collecting, gap_lines, git_failure, in_order
from stilltrue.text.printing import one_line
from stilltrue.transcripts.events import ToolUse
from stilltrue.transcripts.recent import Recent

_SUBAGENT_TOKENS = 300
# What each agent reads by itself, so that the brief leads with the rest.
_RULEBOOKS = {
    "claude": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    "codex": ("AGENTS.md",),
    "gemini": ("GEMINI.md",),
    "copilot": ("AGENTS.md", ".github/copilot-instructions.md"),
    "cursor": ("AGENTS.md",),
}
_BRIEF_BYTES = 8500  # a longer reply is cut off, and notices may follow the brief
_MOST_TOUCHED = 3  # by one step: more is a sweep, and no work on a file


class Exchange:
    """`turns` holds the files' texts, and so stays in memory. Without it, a turn counts from its commit."""

    def __init__(self, project: Project, turns: Recent[str, Turn], call: Call) -> None:
        self._project, self._turns, self._call = project, turns, call
        self._cache = Cache(project.root)
        self._memory = Memory.load(self._cache, call.session, call.subagent)
        self._edits = self._inside(call.edits)
        self._to_user: list[str] = []

    def run(self, deliver: Callable[[bytes], None]) -> None:
        """`deliver` raises if the hook is no longer there."""
        call = self._call
        is_narrow = call.moment is Moment.AFTER_TOOL and not call.may_write
        self._project.refresh([each.target for each in self._edits] if is_narrow else None)
        snapshot = self._project.snapshot()
        try:
            require_usable(snapshot)
            if call.moment is Moment.BEFORE_TOOL:
                deliver(rendered(call, Reply(refusal=refusal(snapshot, self._edits) if snapshot.notes else "")))
                return
            reply = self._reply(snapshot)
        except StilltrueError as error:
            self._memory.see(call)  # the brief stays owed
            complaint = f"Stilltrue cannot check this project: {error}"
            reply = Reply(to_user=complaint if not steers_compaction(call) and self._memory.is_first(complaint) else "")
        self._save()
        try:
            deliver(rendered(call, reply))
            if reply.to_agent and not steers_compaction(call):
                self._memory.owed = []
                self._save()
        finally:
            # The agent need not wait for this, and its first edit then finds the project read.
            if self._begins_a_turn and not snapshot.settings_complaint and snapshot.notes:
                Notices(snapshot, self._memory, self._turn(snapshot)).take_stock()
                self._save()

    @property
    def _begins_a_turn(self) -> bool:
        call = self._call
        is_a_start = call.moment is Moment.START and call.source != "compact"
        return is_a_start or (call.moment is Moment.PROMPT and bool(call.prompt))

    def _reply(self, snapshot: Snapshot) -> Reply:
        call, memory = self._call, self._memory
        since = max(call.started, memory.last_time) or time.time()
        is_new = memory.see(call)
        if steers_compaction(call):
            return Reply(
                brief(snapshot, Audience.COMPACTION, size=_BRIEF_BYTES).text if is_new and snapshot.notes else ""
            )
        self._watch_for_compaction()
        owed = len(memory.owed)
        with collecting() as gaps:
            if snapshot.notes:
                notices = Notices(snapshot, memory, self._turn(snapshot))
                self._take_steps(notices, since, is_new)
                memory.owed += notices.to_agent
                self._to_user += notices.to_user
            is_briefed = self._brief(snapshot)
        if snapshot.notes and reaches_agent(call):
            self._tell_gaps(gap for gap in gaps if is_briefed or gap.path in ("", *memory.written))
        if call.moment is Moment.TURN_END:
            return self._closing(snapshot, has_news=len(memory.owed) > owed)
        return Reply("\n\n".join(memory.owed) if reaches_agent(call) else "", "\n".join(self._to_user))

    def _take_steps(self, notices: Notices, since: float, is_new: bool) -> None:
        call, snapshot = self._call, notices.snapshot
        if self._begins_a_turn and is_new:
            notices.on_turn_end()  # of one that was interrupted, which no hook tells
            self._begin(snapshot)
            if call.prompt:
                notices.on_prompt(call.prompt)
            notices.on_worktrees()
        elif call.moment is Moment.TURN_END:
            notices.on_turn_end()
            self._begin(snapshot)
        elif call.moment is Moment.AFTER_TOOL:
            self._after_tool(notices, since)

    def _after_tool(self, notices: Notices, since: float) -> None:
        call, snapshot, turn = self._call, notices.snapshot, notices.turn
        turn.learn_from(snapshot, self._edits)
        edited = [each.target for each in self._edits]
        if call.may_write and turn.is_overtaken(snapshot):
            self._begin(snapshot)
            notices.take_stock()
            return
        written = {*edited, *(turn.changed_since(snapshot, since) if call.may_write else ())}
        notices.on_writing(sorted(written), lists_related=call.records)
        if call.subagent and written:  # its work is part of the turn that started it
            parent = Memory.load(self._cache, call.session)
            parent.written = sorted({*parent.written, *written})
            parent.save(self._cache, call.session)
        read = (each.target for each in self._inside(call.reads) if each.target in snapshot.tree.listing.files)
        notices.on_touch(list(dict.fromkeys([*edited, *read]))[:_MOST_TOUCHED])
        if call.plan:
            notices.on_plan(call.plan)

    def _turn(self, snapshot: Snapshot) -> Turn:
        if self._call.session not in self._turns:
            self._turns[self._call.session] = Turn(self._memory.commit or snapshot.tree.head)
        return self._turns[self._call.session]

    def _begin(self, snapshot: Snapshot) -> None:
        self._turns[self._call.session] = Turn.beginning(snapshot)
        self._memory.commit, self._memory.written = snapshot.tree.head, []

    def _brief(self, snapshot: Snapshot) -> bool:
        call, memory = self._call, self._memory
        if not (memory.owes_brief and reaches_agent(call)):
            return False
        tokens, own = _SUBAGENT_TOKENS if call.subagent else DEFAULT_TOKENS, _RULEBOOKS[call.sender]
        made = brief(snapshot, tokens=tokens, loaded=lambda note: note.path in own, size=_BRIEF_BYTES)
        if snapshot.notes and made.text:
            memory.owed.insert(0, f"Stilltrue's brief, from this project's own notes:\n\n{made.text}")
        memory.owes_brief, memory.turns_since_brief = False, 0
        return True

    def _closing(self, snapshot: Snapshot, *, has_news: bool) -> Reply:
        """What an agent is told now makes it carry on, so that happens once, and never for the reminder alone.

        Only Claude Code can be told without a block. The others hear it with their next turn, and their user now.
        """
        call, memory = self._call, self._memory
        is_told = has_news and not call.is_continued and (call.sender == "claude" or snapshot.settings.hooks.block)
        self._to_user += memory.owed if has_news and not is_told else ()
        reading = glance(self._project.root, call.transcript)
        step = f"red {reading.compactions} {max(reading.percent or 0, 70) // 10}" if reading else ""
        if reading and reading.zone is Zone.RED and memory.is_first(step):
            self._to_user.append(handoff_reminder(reading))
            memory.owed.append(handoff_reminder(reading))
        return Reply("\n\n".join(memory.owed) if is_told else "", "\n".join(self._to_user))

    def _watch_for_compaction(self) -> None:
        """Gemini CLI has no event for one, but its transcript shows it."""
        call, memory = self._call, self._memory
        if call.sender == "gemini" and reaches_agent(call) and (reading := glance(self._project.root, call.transcript)):
            if reading.compactions > memory.compactions:
                memory.forget()
            memory.compactions = reading.compactions

    def _tell_gaps(self, gaps: Iterable[Gap]) -> None:
        """Each once a session. Otherwise an agent would take silence for a pass."""
        if new := [gap for gap in in_order(gaps) if self._memory.is_first(f"{gap.cause} {gap.path or gap.message}")]:
            self._memory.owed.append("\n".join(["Stilltrue could not check everything.", *gap_lines(new)]))
        if failure := git_failure(new):
            self._to_user.append(one_line(f"Stilltrue's checks are incomplete: {failure}"))

    def _inside(self, uses: Iterable[ToolUse]) -> list[ToolUse]:
        real = ((use, Path(os.path.realpath(use.target))) for use in uses)
        root = self._project.root
        return [
            replace(use, target=self._project.relative(path))
            for use, path in real
            if path.is_relative_to(root) and not path.is_dir()
        ]

    def _save(self) -> None:
        self._memory.save(self._cache, self._call.session, self._call.subagent)
