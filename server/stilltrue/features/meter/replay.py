"""Where a term first entered a session, from whom, and what came just before."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.transcripts.events import Action, Compaction, Event, Injected, Outcome, Prompt, Reply, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.gauge import Gauge

_BEFORE = 4
_LISTED_TURNS = 50
_VERBS = {Action.READ: "read", Action.EDIT: "edited", Action.WRITE: "wrote", Action.RUN: "ran", Action.OTHER: "called"}
_ENDINGS = {Outcome.FAILED: ", which failed", Outcome.TIMED_OUT: ", which timed out", Outcome.DENIED: " (denied)"}


class Step(NamedTuple):
    turn: int
    by: str  # user, agent, file, tool or client
    what: str
    text: str


@dataclass
class Trace:
    term: str
    first: Step | None = None
    before: list[Step] = field(default_factory=list)
    used: int | None = None  # how full the window was then
    compactions: int = 0  # how many had happened by then
    # Where the agent took it up, if it came from elsewhere or the agent only spoke of it at first.
    first_acted_on: Step | None = None
    turns: list[int] = field(default_factory=list)  # the first of those that mention it
    mentions: int = 0


def trace(events: Iterable[Event], term: str) -> Trace:
    # Whole words, so that "pg" is not found in "upgrade"; an underscore or a hyphen ends a word.
    pattern = re.compile(rf"(?<![^\W_]){re.escape(term)}(?![^\W_])", re.IGNORECASE)
    found, gauge = Trace(term), Gauge()
    latest: deque[tuple[int, Event]] = deque(maxlen=_BEFORE)
    for event in events:
        gauge.see(event)
        for by, what, text in _parts(event):
            if term.lower() not in text.lower() or not (match := pattern.search(text)):
                continue
            found.mentions += 1
            if gauge.turns not in found.turns[-1:] and len(found.turns) < _LISTED_TURNS:
                found.turns.append(gauge.turns)
            acts = by == "agent" and isinstance(event, ToolUse)
            if found.first is None:
                found.first = Step(gauge.turns, by, what, _around(text, match))
                found.before = [_summary(*each) for each in latest]
                found.used, found.compactions = gauge.used, gauge.compactions
            if acts and found.first_acted_on is None:
                found.first_acted_on = Step(gauge.turns, by, what, _around(text, match))
            break
        if found.first is None and isinstance(event, Prompt | Reply | ToolUse | Compaction):
            latest.append((gauge.turns, event))
    return found


def _parts(event: Event) -> list[tuple[str, str, str]]:
    """Each text in an event, after who it came from and what it is."""
    if isinstance(event, Prompt):
        return [("user", "said", event.text)]
    if isinstance(event, Reply):
        return [("agent", "said", event.text)]
    if isinstance(event, Injected):
        return [("client", f"added text from {event.origin}", event.text)]
    if not isinstance(event, ToolUse):
        return []
    is_file = event.is_edit or event.action is Action.READ
    did = _VERBS[event.action] + (f" {event.target}" if is_file else "")
    source = ("file", event.target) if is_file else ("tool", "answered")
    return [(*source, event.old), ("agent", did, event.new), ("agent", did, event.target), (*source, event.output)]


def _around(text: str, match: re.Match[str]) -> str:
    start = max(text.rfind("\n", 0, match.start()) + 1, match.start() - 1000)
    end = text.find("\n", match.end())
    return excerpt(text[start : end if end >= 0 else None], 120, around=match[0])


def _summary(turn: int, event: Event) -> Step:
    if isinstance(event, ToolUse):
        what = f"{_VERBS[event.action]} {excerpt(event.target, 60)}{_ENDINGS.get(event.outcome, '')}"
        return Step(turn, "agent", what, excerpt(event.output) if event.outcome in _ENDINGS else "")
    if isinstance(event, Prompt | Reply):
        return Step(turn, "user" if isinstance(event, Prompt) else "agent", "said", excerpt(event.text))
    return Step(turn, "client", "compacted the context", "")
