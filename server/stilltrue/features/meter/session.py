"""One session, followed as its transcript grows."""

import datetime as dt
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.text.errors import StilltrueError
from stilltrue.transcripts.events import Compaction, Event, Rewind, Usage
from stilltrue.transcripts.gauge import Gauge
from stilltrue.transcripts.paths import Paths
from stilltrue.transcripts.reader import Reader
from stilltrue.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from stilltrue.features.meter.analysis import Analysis

_TAIL_BYTES = 1 << 19


class Session:
    """Of a transcript larger than `skim_above`, only the end is analysed. The gauge is right either way."""

    def __init__(
        self,
        path: Path,
        root: Path,
        kind: type[Reader] | None = None,
        *,
        analyse: "Callable[[], Analysis] | None" = None,
        skim_above: int | None = None,
    ) -> None:
        self.path = path
        self._root, self._kind, self._analyse, self._skim_above = root, kind, analyse, skim_above
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                raise StilltrueError(f"{path} is not a file. Give the path of a transcript or of an exported chat.")
            self._read_afresh(skim_above)
        except OSError as error:
            raise _unreadable(path, error) from None

    @property
    def source(self) -> str:
        return self.transcript.kind.source if self.transcript.kind else "export"

    @property
    def title(self) -> str:
        return self.transcript.kind.title if self.transcript.kind else "Chat file"

    @property
    def as_of(self) -> dt.datetime:
        return self.gauge.last_active or self.transcript.modified

    def update(self) -> bool:
        """Read what is new. False if the file has not changed."""
        try:
            if not self.transcript.has_changed():
                return False
            if self.transcript.is_rewritten():
                self._read_afresh(self._skim_above)
            else:
                self._take(self.transcript.events())
        except OSError as error:
            raise _unreadable(self.path, error) from None
        return True

    def history(self) -> Iterable[Event]:
        """Every event, read again from the start."""
        return self._paths.localised(Transcript(self.path, self._kind).events())

    def _read_afresh(self, skim_above: int | None) -> None:
        self.transcript = transcript = Transcript(self.path, self._kind)
        self.gauge = Gauge()
        self.analysis = self._analyse() if self._analyse else None
        self.skimmed_turns: int | None = None
        size = self.path.stat().st_size
        self._paths = Paths(self._root, transcript.kind.folder(self.path) if transcript.kind else None)
        if skim_above is not None and size > max(skim_above, _TAIL_BYTES) and transcript.can_skim:
            for event in transcript.events(skim_to=size - _TAIL_BYTES):
                self.gauge.see(event)
            self.skimmed_turns = self.gauge.turns
        if not self._take(transcript.events()) and self.skimmed_turns is not None:
            self._read_afresh(None)  # the last count lies in the part that was skimmed
        self.id = transcript.kind.identify(self.path) if transcript.kind else self.path.stem

    def _take(self, events: Iterable[Event]) -> bool:
        """Whether the events settle how full the window is."""
        settled = False
        for event in self._paths.localised(events):
            self.gauge.see(event)
            settled = isinstance(event, Usage | Compaction) or (settled and not isinstance(event, Rewind))
            if self.analysis:
                self.analysis.see(event, self.gauge.turns)
        return settled


def _unreadable(path: Path, error: OSError) -> StilltrueError:
    return StilltrueError(f"cannot read the transcript {path} ({error.strerror}).")
