"""What a session has been told, and what it is still owed."""

import time
import zlib
from dataclasses import asdict, dataclass, field

from stilltrue.hooks.calls import Call
from stilltrue.hooks.payloads import Moment
from stilltrue.store.cache import Cache

BRIEF_EVERY_TURNS = 30
_ECHO_SECONDS = 10


@dataclass
class Memory:
    owes_brief: bool = False
    owes_reminder: str = ""
    unchecked: dict[str, list[int]] = field(default_factory=dict)  # edited files, with the lines that were written
    told: list[str] = field(default_factory=list)  # fingerprints, and the keys of other things that are said once
    turns_since_brief: int = 0
    compactions: int = 0
    last_event: str = ""
    last_registered: str = ""
    last_time: float = 0

    @classmethod
    def load(cls, cache: Cache, call: Call) -> "Memory":
        try:
            return cls(**cache.get(_name(call)))
        except TypeError:
            return cls()

    def save(self, cache: Cache, call: Call) -> None:
        cache.put(_name(call), asdict(self))

    def is_first(self, key: str) -> bool:
        is_new = key not in self.told
        self.told += [key] * is_new
        return is_new

    def see(self, call: Call) -> bool:
        """Keep count. False for an event that has just come in through another of the agent's settings files."""
        event = f"{call.moment.name} {call.source} {call.turn} {zlib.crc32(call.prompt.encode('utf-8', 'replace'))}"
        is_echo = event == self.last_event and time.time() - self.last_time < _ECHO_SECONDS
        if call.moment is Moment.PROMPT and not call.turn and call.registered == self.last_registered:
            is_echo = False  # the user said the same thing twice
        self.last_event, self.last_registered, self.last_time = event, call.registered, time.time()
        if not is_echo and not call.subagent:
            self._count(call)
        return not is_echo

    def _count(self, call: Call) -> None:
        if call.moment is Moment.START:
            self.owes_brief = True
            if call.source not in ("resume", "compact"):
                self.told = []
        elif call.moment is Moment.BEFORE_COMPACTION:
            self.owes_brief = True
        elif call.moment is Moment.PROMPT and not call.prompt.startswith("<task-notification"):
            self.turns_since_brief += 1
            self.owes_brief = self.owes_brief or self.turns_since_brief >= BRIEF_EVERY_TURNS


def _name(call: Call) -> str:
    return f"hook session {call.session} {call.subagent}"
