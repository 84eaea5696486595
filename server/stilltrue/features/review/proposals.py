"""Check comments into which a model translates rules. Only the user can put one into a note."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stilltrue.claims.ledger import C, Ledger
from stilltrue.claims.model import Claim
from stilltrue.engine.quotes import places_of
from stilltrue.engine.registry import rule_named
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Reviews, Side
from stilltrue.features.review.answer import Check
from stilltrue.notes.model import Shape
from stilltrue.store.cache import Cache
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted

INSTRUCTIONS = Path(__file__).with_name("translation.md").read_text(encoding="utf-8")
NONE_WAITING = "No proposed check is waiting. A review proposes them."
MOST_A_QUESTION = 20  # as the instructions say
PLACES_SHOWN = 5
_ENFORCING = ("dependency-drift", "pattern-drift", "scope-drift", "style-drift")
_WAITING = "proposals"

# What the cache keeps of a proposal: its entry's key, the quote and the comment.
_Held = dict[str, Any]


@dataclass(frozen=True)
class Proposal:
    id: str
    at: Location
    decision: str
    comment: str
    would_flag: list[Location]

    def lines(self) -> list[str]:
        flagged = self.would_flag
        return [
            f"Proposed check {self.id} for “{self.decision}” ({self.at}):",
            f"  {self.comment}",
            f"  Today it would flag {counted(len(flagged), 'place')}{':' if flagged else '.'}",
            *(f"    {at}: {at.document.line_text(at.line).strip()[:80]}" for at in flagged[:PLACES_SHOWN]),
        ]


def propose(snapshot: Snapshot, checks: Sequence[tuple[Side, Check]]) -> tuple[list[Proposal], int]:
    """Those that would check something new, which then wait to be accepted; and how many would not work."""
    found: dict[str, Proposal] = {}
    held, invalid = _held(snapshot), 0
    for side, check in checks[:MOST_A_QUESTION]:
        known = [claim for claim in snapshot.ledger.claims_of(side.entry) if claim.checked and not claim.doubts]
        if any(claim.is_exact for claim in known):
            continue
        new = {**EntryKey.of(side.entry)._asdict(), "quote": side.quote, "comment": _comment(check)}
        id_ = hashlib.sha256(json.dumps(new).encode()).hexdigest()[:6]
        trial = _Trial.of(snapshot, side, new["comment"])
        invalid += trial is None
        if trial and not set(map(_gist, trial.claims)) <= set(map(_gist, known)):
            held[id_], found[id_] = new, trial.run(id_)
    if found:
        Cache(snapshot.tree.root).put(_WAITING, held)
    return list(found.values()), invalid


def waiting(snapshot: Snapshot) -> list[Proposal]:
    """Those that can still be accepted, with what each would flag now."""
    return [trial.run(id_) for id_, trial in _trials(snapshot).items()]


def named(snapshot: Snapshot, ids: Sequence[str]) -> list[str]:
    """`all` stands for all that wait."""
    if "all" not in ids:
        return [id_.strip() for id_ in ids]
    if not (trials := _trials(snapshot)):
        raise StilltrueError(NONE_WAITING)
    return list(trials)


def accept(snapshot: Snapshot, ids: Sequence[str]) -> list[Edit]:
    """All of them, or an error."""
    held = _held(snapshot)
    if unknown := [id_ for id_ in ids if id_ not in held]:
        raise StilltrueError(f"No review on this machine proposed a check {unknown[0]}.")
    return [_resumed(snapshot, id_, held[id_]).edit for id_ in dict.fromkeys(ids)]


def decline(snapshot: Snapshot, id_: str) -> None:
    Cache(snapshot.tree.root).put(_WAITING, {key: each for key, each in _held(snapshot).items() if key != id_})


@dataclass(frozen=True)
class _Trial:
    """The project as it would be with one comment in its note."""

    snapshot: Snapshot
    side: Side
    edit: Edit
    claims: list[Claim]

    @classmethod
    def of(cls, snapshot: Snapshot, side: Side, comment: str) -> "_Trial | None":
        """None if the comment has no room there, is invalid, or is about files that do not exist."""
        if (edit := _insertion(side, comment)) is None:
            return None
        key, added = EntryKey.of(side.entry), Span(edit.span.start, edit.span.start + len(edit.text))
        trial = snapshot.with_unsaved({key.path: by_file([edit])[0].after.text})
        entry = Reviews(trial).live_entry(key)
        claims = [claim for claim in trial.ledger.claims_of(entry) if added.covers(claim.span)] if entry else []
        faults = (each for each in rule_named("invalid-check-comment").check(trial) if each.key[0] != "except")
        is_faulty = any(each.at.path == key.path and added.covers(each.at.span) for each in faults)
        return cls(trial, side, edit, claims) if claims and not is_faulty else None

    def run(self, id_: str) -> Proposal:
        self.snapshot.ledger = _Only(self.claims)
        places = [
            at
            for rule in _ENFORCING
            for finding in rule_named(rule).check(self.snapshot)
            for at in (finding.at, *(related.at for related in finding.related if related.again))
        ]
        flagged = sorted({(at.path, at.span): at for at in places}.items())
        return Proposal(id_, self.side.at, self.side.quote, self.edit.text.strip(), [at for _, at in flagged])


class _Only(Ledger):
    """A ledger of some claims, so that the rules judge those alone."""

    def __init__(self, claims: list[Claim]) -> None:
        self._claims = claims

    def claims(self, kind: type[C]) -> list[C]:
        return [claim for claim in self._claims if isinstance(claim, kind)]


def _gist(claim: Claim) -> object:
    return claim.summary, claim.scope


def _held(snapshot: Snapshot) -> dict[str, _Held]:
    return dict(Cache(snapshot.tree.root).get(_WAITING) or {})


def _trials(snapshot: Snapshot) -> dict[str, _Trial]:
    trials = {}
    for id_, held in _held(snapshot).items():
        with suppress(StilltrueError):
            trials[id_] = _resumed(snapshot, id_, held)
    return trials


def _resumed(snapshot: Snapshot, id_: str, held: _Held) -> _Trial:
    entry = Reviews(snapshot).live_entry(EntryKey.read(held))
    places = places_of(held["quote"], entry.document, entry.span) if entry else []
    if entry is None or not places:
        raise StilltrueError(f"The decision in {held['path']} has changed since check {id_} was proposed.")
    if any(held["comment"] == entry.document.slice(comment) for comment in entry.comments):
        raise StilltrueError(f"{entry.location} has this check already.")
    if (trial := _Trial.of(snapshot, Side(entry, places[0]), held["comment"])) is None:
        raise StilltrueError(f"The files of check {id_} have gone since it was proposed.")
    return trial


def _comment(check: Check) -> str:
    given = {key: texts[0] if len(texts) == 1 else texts for key, texts in check.members.items() if texts}
    body = ", ".join(f"{key}: {json.dumps(value)}" for key, value in given.items())
    # Inside JSON's quotes an escape is the same text, and it can end neither the comment nor a table's cell.
    for mark, escaped in (("--", r"-\u002d"), ("|", r"\u007c"), ("`", r"\u0060")):
        body = body.replace(mark, escaped)
    return f"<!-- check: {{{body}}} -->"


def _insertion(side: Side, comment: str) -> Edit | None:
    """At the end of the passage that is quoted. JSON, YAML and code blocks have no room for a comment."""
    passage = next((each for each in side.entry.passages if each.prose.span.overlaps(side.at.span)), None)
    if passage is None or passage.shape in (Shape.CODE, Shape.VALUE):
        return None
    document = side.entry.document
    line = document.line_span(document.line_of(passage.prose.span.end))
    content = document.slice(line).rstrip(" \t\\" + "|" * (passage.shape is Shape.ROW))
    return Edit.insert(document, line.start + len(content), f" {comment}")
