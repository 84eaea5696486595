"""Tokens by turn, and what fills the window."""

from collections import Counter, deque
from dataclasses import dataclass
from typing import NamedTuple

from stilltrue.features.meter.signals.model import rough_tokens
from stilltrue.transcripts.events import Action, Compaction, Event, Prompt, Reply, Rewind, ToolUse, Usage, text_of
from stilltrue.transcripts.recent import Recent

MOST_POINTS = 1000
FILES, TOOLS, CHAT, REST = "files", "tool output", "chat", "instructions and the rest"


@dataclass(slots=True)
class Point:
    """The last count of a turn. A turn with a compaction in it has one on each side."""

    turn: int
    used: int | None
    prompt: str = ""  # its start, not yet masked
    after_compaction: bool = False


class Share(NamedTuple):
    name: str
    tokens: int


class Timeline:
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.compactions: deque[int] = deque(maxlen=MOST_POINTS)
        self._stride = 1
        self._sizes: Counter[str] = Counter()
        self._files: Recent[str, int] = Recent()

    def see(self, event: Event, turn: int) -> None:
        if isinstance(event, Usage):
            if not self.points:
                self._add(Point(turn, None))
            self.points[-1].used = event.tokens
        elif isinstance(event, Compaction):
            self.compactions.append(turn)
            self._add(Point(turn, None, after_compaction=True))
            self._sizes.clear()
            self._files.clear()
        elif isinstance(event, Rewind):
            self.points = [point for point in self.points if point.turn <= turn]
            self.compactions = deque((at for at in self.compactions if at <= turn), MOST_POINTS)
        elif isinstance(event, ToolUse):
            tokens, is_file = rough_tokens(text_of(event)), event.is_edit or event.action is Action.READ
            self._sizes[FILES if is_file else TOOLS] += tokens
            if is_file:
                self._files[event.target] = self._files.get(event.target, 0) + tokens
        elif isinstance(event, Prompt | Reply):
            self._sizes[CHAT] += rough_tokens(event.text)
            if isinstance(event, Prompt):
                self._add(Point(turn, None, event.text[:400]))

    def shares(self, used: int) -> list[Share]:
        """Estimates that add up to `used`. What the transcript does not show is the rest."""
        shares = [Share(name, self._scaled(self._sizes[name], used)) for name in (FILES, TOOLS, CHAT)]
        return [*shares, Share(REST, used - sum(share.tokens for share in shares))]

    def largest_files(self, used: int) -> list[Share]:
        sizes = Counter(self._files).most_common(5)
        return [Share(path, scaled) for path, tokens in sizes if (scaled := self._scaled(tokens, used))]

    def _scaled(self, tokens: int, used: int) -> int:
        return tokens * used // max(self._sizes.total(), used, 1)

    def _add(self, point: Point) -> None:
        """A very long session keeps every second turn, then every fourth, and so on."""
        if self.points and self.points[-1].turn % self._stride:
            self.points.pop()
        self.points.append(point)
        if len(self.points) > MOST_POINTS:
            self._stride *= 2
            self.points = [
                *[each for each in self.points[:-1] if not each.turn % self._stride][-MOST_POINTS // 2 - 1 :],
                point,
            ]
