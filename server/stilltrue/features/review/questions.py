"""Turns the notes into the questions that a model is asked."""

import hashlib
import json
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from string import Template

from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Verdict
from stilltrue.features.review import proposals
from stilltrue.features.review.batches import Batch, Batcher
from stilltrue.features.review.evidence import Evidence
from stilltrue.features.review.sheet import Sheet, inert
from stilltrue.notes.model import Entry
from stilltrue.text.errors import StilltrueError
from stilltrue.text.masking import mask, mask_quote
from stilltrue.text.tokens import count_tokens

LEAST_TOKENS = 3000
WINDOW_SHARE = 0.75  # other vendors' models count more tokens in the same text

_INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
_SECTIONS = tomllib.loads(Path(__file__).with_name("sections.toml").read_text(encoding="utf-8"))
_EVIDENCE_SHARE = 0.04
_MARGIN_SHARE = 0.06  # for the days written and the gaps, which depend on what is shown


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    batch: Batch
    source: "Questions"

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text)


def require_room(limit: int) -> None:
    if limit < LEAST_TOKENS:
        raise StilltrueError(f"A review needs at least {LEAST_TOKENS:,} tokens a question.")


def refitted(questions: Iterable[Question], limit: int) -> list[Question]:
    """Questions on the same entries, for a window that has turned out to be smaller."""
    fitting = []
    for source, group in groupby(questions, lambda question: question.source):
        batches = [question.batch for question in group]
        focus = [entry for batch in batches for entry in batch.focus]
        fitting += source.within(limit).about(focus, [verdict for batch in batches for verdict in batch.verdicts])
    return fitting


class Questions:
    """`limit` is the most tokens that one question may take."""

    def __init__(self, snapshot: Snapshot, limit: int) -> None:
        require_room(limit)
        self._snapshot, self.limit = snapshot, limit
        self._sheet, self._evidence = Sheet(snapshot), Evidence(snapshot)
        spare = limit - count_tokens("".join([_INSTRUCTIONS, *_SECTIONS.values()]))
        self._evidence_room = int(spare * _EVIDENCE_SHARE)
        self._batcher = Batcher(self._sheet, int(spare * (1 - _EVIDENCE_SHARE - _MARGIN_SHARE)))

    def about(self, focus: Sequence[Entry], verdicts: Sequence[Verdict]) -> list[Question]:
        return [self._question(batch) for batch in self._batcher.batches(focus, verdicts)]

    def within(self, limit: int) -> "Questions":
        return Questions(self._snapshot, limit)

    @cached_property
    def known(self) -> set[EntryKey]:
        """The entries that these questions may show."""
        return set(map(EntryKey.of, self._snapshot.ledger.live))

    def halves(self, question: Question) -> list[Question]:
        """Smaller questions on the same entries, which show only the entries most related to them."""
        focus, verdicts = question.batch.focus, question.batch.verdicts
        entries, earlier = len(focus) // 2, (len(verdicts) + 1) // 2
        parts = [(focus[:entries], verdicts[:earlier]), (focus[entries:], verdicts[earlier:])]
        return [self._question(batch) for part in parts for batch in self._batcher.grouped(*part)]

    def _question(self, batch: Batch) -> Question:
        partial = len(batch.focus) < len(batch.shown)
        notes = self._sheet.show(batch.shown, batch.focus if partial else ())
        sections = "\n".join(self._sections(batch, partial))
        # A note cannot hold its own digest, so it cannot forge the line that ends the data.
        keys = sorted(map(EntryKey.of, batch.focus)), sorted(map(verdict_id, batch.verdicts)), notes
        id_ = _digest(keys, 12)
        opening = Template(_INSTRUCTIONS).substitute(id=id_)
        closing = Template(_SECTIONS["notes"]).substitute(id=id_, notes=notes)
        return Question(id_, f"{opening}\n{sections}\n{closing}", batch, self)

    def _sections(self, batch: Batch, partial: bool) -> Iterator[str]:
        if partial:
            yield _SECTIONS["only_new" if batch.focus else "only_opinions"]
        if batch.verdicts:
            yield "\n".join([_SECTIONS["verdicts"], *map(_verdict_line, batch.verdicts), ""])
        if batch.focus and self._snapshot.repo.code.paths:
            yield proposals.INSTRUCTIONS
        if facts := list(self._facts(batch)):
            yield "\n".join([_SECTIONS["evidence"], *facts, ""])

    def _facts(self, batch: Batch) -> Iterator[str]:
        room = self._evidence_room
        for fact in self._evidence.about(batch.shown):
            if (room := room - count_tokens(fact) - 2) < 0:
                return
            yield inert(f"- {mask(fact)}")


def verdict_id(verdict: Verdict) -> str:
    return f"v{_digest(sorted(verdict.lead.pair), 6)}"


def _verdict_line(verdict: Verdict) -> str:
    lead = verdict.lead
    a, b = (f'{side.at} "{mask(mask_quote(side.quote, side.at))[:200]}"' for side in (lead.a, lead.b))
    return inert(f"- {verdict_id(verdict)}, {lead.rule}: {a} against {b}")


def _digest(value: object, length: int) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:length]
