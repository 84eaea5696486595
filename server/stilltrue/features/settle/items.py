"""A finding in the notes, with the ways to settle it."""

from dataclasses import dataclass
from functools import cached_property

from stilltrue.engine.code_verdicts import STALE_CLAIM
from stilltrue.engine.finding import Finding, Fix, Severity
from stilltrue.engine.marking import strike
from stilltrue.engine.order import newer
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.facts import sides
from stilltrue.features.drafts.trial import after
from stilltrue.features.settle.carrying import entry_at, still_standing
from stilltrue.features.settle.changes import Changes, by_path
from stilltrue.notes.model import Entry, Shape
from stilltrue.store.records import FOLDER
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit

_FEW_WORDS = 3


@dataclass(eq=False)
class Item:
    id: str  # its fingerprint before anything was settled
    finding: Finding
    snapshot: Snapshot
    has_turned: bool = False  # an edit has changed which side git blame takes for the newer

    @property
    def sides(self) -> list[Location]:
        return sides(self.finding)

    @cached_property
    def entries(self) -> list[Entry]:
        return list(filter(None, map(self.entry_at, self.sides)))

    @cached_property
    def choices(self) -> list[Fix]:
        """None of them edits code, or removes a line of a note."""
        fixes = map(self._without_removal, self.finding.fixes())
        return [fix for fix in fixes if fix.edits and self._only_mends_notes(fix)]

    @property
    def is_sure(self) -> bool:
        return self.finding.is_repeat or self.finding.severity.reaches(Severity.WARNING)

    @cached_property
    def safe(self) -> Fix | None:
        """What `check --fix` takes."""
        safe = [fix for fix in self.choices if fix.safe]
        return safe[0] if self.is_sure and len(safe) == 1 else None

    @cached_property
    def proposed(self) -> Fix | None:
        """The newer one wins, or the words are corrected."""
        settling = (fix for fix in self.choices if fix.settles or self._corrects(fix))
        return self.safe or (next(settling, None) if self.is_sure and not self.has_turned else None)

    @property
    def outdated(self) -> Location:
        return (self.proposed and self.proposed.settles) or self.finding.at

    @property
    def winner(self) -> Location | None:
        """The words that have to stand for this to be settled."""
        if not (self.proposed or (self.is_sure and self.finding.rule == "unmarked-reversal")):
            return None
        return next((at for at in self.sides if self.entry_at(at) is not self.entry_at(self.outdated)), None)

    def would_retire(self, at: Location) -> bool:
        """True if the proposed fix ends what these words say."""
        entry = self.entry_at(at)
        return bool(entry and self._outcome and not still_standing(at, entry, *self._outcome))

    @cached_property
    def _outcome(self) -> tuple[Snapshot, Changes] | None:
        edits = self.proposed.edits if self.proposed else ()
        return (after(self.snapshot, edits), by_path(edits)) if edits else None

    @property
    def why_not_proposed(self) -> str:
        if not self.is_sure:
            return "it is not sure enough for a warning"
        if len(self.entries) != 2:
            return "no fix is known to be the right one"
        if self.has_turned or newer(self.snapshot, *self.entries) is None:
            return "nothing shows which is newer"
        return "the newer one may be the wrong one"

    def entry_at(self, at: Location) -> Entry | None:
        return entry_at(self.snapshot, at)

    def quote(self, at: Location) -> str:
        """Its words, or their sentence where they are too few to say anything."""
        words, entry = at.text.split(), self.entry_at(at)
        sentences = entry.passage_at(at.span).prose.sentences if entry and len(words) < _FEW_WORDS else ()
        return next((each.plain for each in sentences if each.span.overlaps(at.span)), " ".join(words))

    def _corrects(self, fix: Fix) -> bool:
        """True if a review found the words false, and this rewrites them or ticks their task."""
        if self.finding.rule != STALE_CLAIM:
            return False
        spans = [self.finding.at.span, *(entry.progress_at for entry in self.entries if entry.progress_at)]
        return all(edit.span.end > edit.span.start and any(map(edit.span.overlaps, spans)) for edit in fix.edits)

    def _without_removal(self, fix: Fix) -> Fix:
        """What would be removed from a note is struck through instead."""
        edits: list[Edit] = []
        for edit in fix.edits:
            at = edit.document.at(edit.document.trimmed(edit.span))
            entry = None if edit.text else self.entry_at(edit.document.at(Span(at.span.end, at.span.end)))
            edits += strike(entry, entry.passages[0].prose.span) if entry and entry.shape is Shape.ITEM else [edit]
        return fix if tuple(edits) == fix.edits else Fix("Strike it through", tuple(edits))

    def _only_mends_notes(self, fix: Fix) -> bool:
        edits = (edit for edit in fix.edits if not edit.document.path.startswith(f"{FOLDER}/"))
        return all(edit.text and self.snapshot.note(edit.document.path) for edit in edits)
