"""What wastes the window: rereading, dumps of files, and one compaction after another."""

from collections import deque
from collections.abc import Iterator

from stilltrue.features.meter.signals.model import Signal, Watcher, rough_tokens, turns_named
from stilltrue.transcripts.events import Action, Compaction, Event, Outcome, Prompt, ToolUse
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.recent import Recent

REREADS, REREAD_TURNS = 3, 10
DUMP_FILES, DUMP_FILES_TOKENS = 20, 10_000
DUMP_TOKENS, SINGLE_DUMP_TOKENS = 50_000, 25_000


class Rereads(Watcher):
    def __init__(self) -> None:
        # By path and part: what the read gave, and the turns of the reads that gave it.
        self._reads: Recent[tuple[str, str], tuple[int, list[int]]] = Recent(200)

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Compaction):
            self._reads.clear()
        if not isinstance(event, ToolUse):
            return
        if event.is_edit:
            for key in [key for key in self._reads if key[0] == event.target]:
                del self._reads[key]
        elif event.action is Action.RUN and event.outcome is Outcome.UNKNOWN:
            self._reads.clear()  # with no results to compare, any command may have changed the file
        elif event.action is Action.READ and event.took_effect:
            yield from self._read(event, turn)

    def _read(self, read: ToolUse, turn: int) -> Iterator[Signal]:
        digest, turns = self._reads.get((read.target, read.part), (0, []))
        if read.output and hash(read.output) != digest:
            digest, turns = hash(read.output), []
        turns = [*(earlier for earlier in turns[-REREADS:] if turn - earlier < REREAD_TURNS), turn]
        self._reads[read.target, read.part] = (digest, turns)
        if len(turns) == REREADS:
            message = f"The agent read {read.target} {REREADS} times, and it had not changed."
            yield Signal("reread", turn, message, (f"read in {turns_named(turns)}",))


class Dumps(Watcher):
    """At most once a turn. Reading between edits is work, so an edit starts the count again."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._told = -1

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Prompt) or (isinstance(event, ToolUse) and event.is_edit):
            self._sizes = {}
        if turn != self._told and (signal := self._dump(event, turn)):
            self._told = turn
            yield signal

    def _dump(self, event: Event, turn: int) -> Signal | None:
        if isinstance(event, Prompt) and (tokens := rough_tokens(event.text)) >= SINGLE_DUMP_TOKENS:
            return Signal("file-dump", turn, f"One prompt held about {tokens:,} tokens.", (excerpt(event.text),))
        if not isinstance(event, ToolUse):
            return None
        if (tokens := rough_tokens(event.output)) >= SINGLE_DUMP_TOKENS:
            return Signal("file-dump", turn, f"One result held about {tokens:,} tokens.", (excerpt(event.target),))
        if event.action is not Action.READ or not event.took_effect:
            return None
        self._sizes[event.target] = self._sizes.get(event.target, 0) + tokens
        total = sum(self._sizes.values())
        is_many = len(self._sizes) >= DUMP_FILES and (total >= DUMP_FILES_TOKENS or not total)
        if not is_many and (total < DUMP_TOKENS or len(self._sizes) == 1):
            return None
        size = f", about {total:,} tokens" if total else ""
        largest = sorted(self._sizes, key=self._sizes.__getitem__, reverse=True)[:3]
        return Signal("file-dump", turn, f"The agent read {len(self._sizes)} files in a row{size}.", tuple(largest))


class CompactionChain(Watcher):
    def __init__(self) -> None:
        self._turns: deque[int] = deque(maxlen=5)

    def see(self, event: Event, turn: int) -> Iterator[Signal]:
        if isinstance(event, Compaction):
            self._turns.append(turn)
            if len(self._turns) > 1:
                message = "The context was compacted again, so the agent now works from a summary of a summary."
                yield Signal("compaction-chain", turn, message, (f"compacted in {turns_named(self._turns)}",))
