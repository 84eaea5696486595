"""The meter: which session, how full it is, and what to do next."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from stilltrue.engine.check import require_usable
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.meter.analysis import Analysis
from stilltrue.features.meter.basis import MeterBasis
from stilltrue.features.meter.chat import ChatDecision
from stilltrue.features.meter.glance import recorded_window
from stilltrue.features.meter.reading import Reading, Stamp, reading_of, reading_without_session
from stilltrue.features.meter.replay import Trace, trace
from stilltrue.features.meter.session import Session
from stilltrue.features.meter.signals.model import Signal
from stilltrue.features.meter.timeline import Point, Share
from stilltrue.features.meter.wording import age
from stilltrue.features.meter.zones import CHECKPOINT_TURNS
from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError
from stilltrue.transcripts.discovery import Finder, Found
from stilltrue.transcripts.events import Prompt
from stilltrue.transcripts.excerpts import excerpt
from stilltrue.transcripts.reader import Reader
from stilltrue.transcripts.recent import Recent
from stilltrue.transcripts.records import string
from stilltrue.transcripts.transcript import Transcript

WHOLE_UP_TO = 16 << 20
PROMPT_TURNS = 5  # how long a good moment for a checkpoint lasts
_LISTED_SESSIONS = 30
_PIN = "pinned session"


class Chosen(NamedTuple):
    path: Path
    kind: type[Reader] | None = None
    pinned: bool = False


class Listed(NamedTuple):
    path: Path
    title: str
    description: str
    pinned: bool


@dataclass
class Overview:
    points: list[Point]
    compactions: list[int]
    shares: list[Share]
    largest_files: list[Share]


class Meter:
    """Follows one session: the one that is named, else the pinned one, else the most recently active."""

    def __init__(
        self,
        basis: MeterBasis,
        *,
        session: str | None = None,
        transcript: Path | None = None,
        skim_above: int | None = WHOLE_UP_TO,
    ) -> None:
        self.basis = basis
        self._root = basis.snapshot.tree.root
        self._finder = Finder(self._root)
        self._skim_above = skim_above
        self._named = Chosen(transcript) if transcript else self._find(session) if session else None
        self._chosen: Chosen | None = None
        self._session: Session | None = None
        self._left: Recent[Path, Session] = Recent(4)  # so that two agents at work are not read again in turn
        self._stamps: set[Stamp] = set()  # a checkpoint that is written again was still written then
        self._agreed = basis.agreed.meaning
        self.choose()

    @property
    def has_session(self) -> bool:
        return self._chosen is not None

    @property
    def session(self) -> Session | None:
        return self._updated()

    def choose(self) -> None:
        """Look again for the session to follow."""
        chosen = self._named or self._pinned() or self._latest()
        if self._session:
            self._left[self._session.path] = self._session
        self._chosen, self._session = chosen, self._left.pop(chosen.path, None) if chosen else None

    def read_in_full(self) -> None:
        """Go back over what was skimmed for a quick first reading."""
        if self._chosen and self._session and self._session.skimmed_turns is not None:
            self._session = self._open(self._chosen, None)

    def reading(self) -> Reading:
        session, settings = self._updated(), self.basis.settings
        if session is None or self._chosen is None:
            return reading_without_session(self.basis.note_costs, settings.window)
        self._stamps.update(self.basis.stamps)
        reading = reading_of(session, self._stamps, settings.window, recorded_window(self._root, session.id))
        reading.pinned = self._chosen.pinned
        if session.analysis and settings.signals:
            reading.signals = session.analysis.signals
        if session.analysis and settings.prompts:
            reading.checkpoint_prompts = self._prompts(session.analysis, reading)
        return reading

    def overview(self, reading: Reading) -> Overview:
        if not (self._session and self._session.analysis):
            return Overview([], [], reading.note_shares, [])
        timeline = self._session.analysis.timeline
        used = reading.used if self._session.skimmed_turns is None else None
        points = [replace(point, prompt=excerpt(point.prompt)) for point in timeline.points]
        fill = (timeline.shares(used), timeline.largest_files(used)) if used else ([], [])
        return Overview(points, list(timeline.compactions), *fill)

    def unrecorded_decisions(self) -> list[ChatDecision]:
        """What the user decided in the chat and no note says, newest first, with secrets masked."""
        session = self._updated()
        stated = (
            {each.text.lower(): each for each in session.analysis.decisions} if session and session.analysis else {}
        )
        unrecorded = (each for each in stated.values() if not self.basis.is_recorded(each.text))
        return sorted(unrecorded, key=lambda each: -each.turn)

    def trace(self, term: str) -> Trace:
        return trace(self._session.history() if self._session else (), term)

    def sessions(self, now: dt.datetime) -> list[Listed]:
        pinned = self._pinned()
        listed = [
            self._listed(found, now, pinned=pinned is not None and found.path == pinned.path)
            for found in islice(self._finder.sessions(), _LISTED_SESSIONS)
        ]
        if pinned and not any(each.pinned for each in listed):
            listed.insert(0, Listed(pinned.path, pinned.path.name, str(pinned.path), pinned=True))
        return listed

    def pin(self, transcript: Path | None) -> None:
        """The pin is kept in the user's cache, so that the command line follows it too."""
        if transcript:
            Session(transcript, self._root, skim_above=0)  # says why, if it cannot be read
        Cache(self._root).put(_PIN, str(transcript) if transcript else None)
        self.choose()

    def _updated(self) -> Session | None:
        if self._agreed != self.basis.agreed.meaning:
            self._agreed, self._session = self.basis.agreed.meaning, None
            self._left.clear()
        try:
            if self._session:
                self._session.update()
            elif self._chosen:
                self._session = self._open(self._chosen, self._skim_above)
        except StilltrueError:
            if self._named:
                raise
            self._session = None  # it has gone since it was chosen
        return self._session

    def _open(self, chosen: Chosen, skim_above: int | None) -> Session:
        return Session(chosen.path, self._root, chosen.kind, analyse=self.basis.analysis, skim_above=skim_above)

    def _pinned(self) -> Chosen | None:
        path = Path(string(Cache(self._root).get(_PIN)))
        return Chosen(path, pinned=True) if path.is_file() else None

    def _latest(self) -> Chosen | None:
        return next((Chosen(found.path, found.kind) for found in self._finder.sessions() if not found.elsewhere), None)

    def _find(self, name: str) -> Chosen:
        by_id = {found.id: found for found in reversed(list(self._finder.sessions()))}
        matching = [by_id[name]] if name in by_id else [by_id[each] for each in by_id if each.startswith(name)]
        if len(matching) == 1:
            return Chosen(matching[0].path, matching[0].kind)
        known = ", ".join(islice(reversed(by_id), 3))
        advice = f"The latest are {known}." if known else "None was found; give its file with --transcript."
        how_many = "more than one" if matching else "no"
        raise StilltrueError(f"{how_many} session of this workspace has an id that starts with {name!r}. {advice}")

    def _prompts(self, analysis: Analysis, reading: Reading) -> list[Signal]:
        since = max(reading.turns - PROMPT_TURNS, *reading.checkpoints, 0)
        prompts = [moment for moment in analysis.moments if moment.turn > since]
        prompts += [
            Signal("decision-stated", each.turn, f"No note has this decision yet: {each.text}")
            for each in analysis.decisions
            if each.turn > since and not self.basis.is_recorded(each.text)
        ]
        if (turns := reading.turns_since_checkpoint) >= CHECKPOINT_TURNS:
            due = reading.turns - turns % CHECKPOINT_TURNS
            prompts.append(Signal("interval", due, f"{turns} turns have passed without a checkpoint."))
        return sorted(prompts, key=lambda prompt: prompt.turn)

    def _listed(self, found: Found, now: dt.datetime, *, pinned: bool) -> Listed:
        where = f"in {found.folder}" if found.folder != self._root else ""
        when = age(dt.datetime.fromtimestamp(found.modified, dt.UTC), now)
        description = " · ".join(filter(None, (found.kind.title, when, found.id, where)))
        return Listed(found.path, excerpt(next(_prompts_in(found), "")) or "(no prompt yet)", description, pinned)


def meter_for(
    snapshot: Snapshot,
    session: str | None = None,
    transcript: Path | None = None,
    window: int | None = None,
    *,
    in_full: bool = False,
) -> Meter:
    if session and transcript:
        raise StilltrueError("give either --session or --transcript, not both.")
    require_usable(snapshot)
    basis = MeterBasis(snapshot)
    basis.settings = replace(basis.settings, window=window or basis.settings.window)
    return Meter(basis, session=session, transcript=transcript, skim_above=None if in_full else WHOLE_UP_TO)


def current_turn(snapshot: Snapshot) -> int | None:
    """The turn of the session in hand. None if there is none."""
    meter = Meter(MeterBasis(snapshot), skim_above=0)
    return meter.reading().turns or None if meter.has_session else None


def _prompts_in(found: Found) -> Iterator[str]:
    with suppress(OSError):
        yield from (event.text for event in Transcript(found.path, found.kind).events() if isinstance(event, Prompt))
