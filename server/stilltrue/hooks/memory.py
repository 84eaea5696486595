"""What a session has been told, and what it is still owed."""

import time
import zlib
from dataclasses import dataclass, field

from stilltrue.features.advice.notices import Heard
from stilltrue.hooks.calls import Call
from stilltrue.hooks.payloads import Moment
from stilltrue.store.cache import Cache

BRIEF_EVERY_TURNS = 30
_ECHO_SECONDS = 10


@dataclass
class Memory(Heard):
    owes_brief: bool = False
    owed: list[str] = field(default_factory=list)  # struck off once delivered, so that a late answer is not lost
    commit: str | None = None  # at the turn's start
    turns_since_brief: int = 0
    compactions: int = 0
    last_event: str = ""
    last_registered: str = ""
    last_time: float = 0

    @classmethod
    def load(cls, cache: Cache, session: str, subagent: str = "") -> "Memory":
        try:
            return cls(**cache.get(_name(session, subagent)))
        except TypeError:
            return cls()

    def save(self, cache: Cache, session: str, subagent: str = "") -> None:
        cache.put(_name(session, subagent), vars(self))

    def see(self, call: Call) -> bool:
        """Keep count. False for an event that has just come in through another of the agent's settings files."""
        event = f"{call.moment.name} {call.source} {call.turn} {zlib.crc32(call.prompt.encode('utf-8', 'replace'))}"
        is_echo = event == self.last_event and time.time() - self.last_time < _ECHO_SECONDS
        if call.moment is Moment.PROMPT and not call.turn and call.registered == self.last_registered:
            is_echo = False  # the user said the same thing twice
        self.last_event, self.last_registered, self.last_time = event, call.registered, time.time()
        if not is_echo:
            self._count(call)
        return not is_echo

    def forget(self) -> None:
        """As the agent does in a compaction."""
        self.owes_brief, self.rules = True, []

    def _count(self, call: Call) -> None:
        if call.moment in (Moment.START, Moment.SUBAGENT_START, Moment.BEFORE_COMPACTION):
            self.owes_brief = True
            if call.source != "resume":
                self.forget()
            if call.moment is Moment.START and call.source not in ("resume", "compact"):
                self.told = []
        elif call.moment is Moment.PROMPT and call.prompt:
            self.turns_since_brief += 1
            self.owes_brief = self.owes_brief or self.turns_since_brief >= BRIEF_EVERY_TURNS


def _name(session: str, subagent: str) -> str:
    return f"hook session {session} {subagent}"
