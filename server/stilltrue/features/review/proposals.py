"""Check comments that a model proposes for decisions that nothing checks. Only the user can put one into a note."""

import hashlib
import json
from dataclasses import dataclass

from stilltrue.engine.quotes import places_of
from stilltrue.engine.registry import rule_named
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Reviews, Side
from stilltrue.features.review.answer import Check
from stilltrue.notes.model import Entry, Shape
from stilltrue.store.cache import Cache
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError

MOST_A_QUESTION = 5


@dataclass(frozen=True)
class Proposal:
    id: str
    at: Location
    decision: str
    comment: str
    would_flag: list[Location]


def propose(snapshot: Snapshot, side: Side, check: Check) -> Proposal | None:
    """None if the decision is checked already, or if the comment would not work there."""
    comment = _comment(check)
    edit = _insertion(side, comment)
    if edit is None or _is_checked(snapshot, side.entry):
        return None
    tree, key = snapshot.tree, EntryKey.of(side.entry)
    trial = snapshot.with_unsaved({key.path: by_file([edit])[0].after.text})
    entry = Reviews(trial).live_entry(key)
    if entry is None or not _is_checked(trial, entry):
        return None
    flagged = _flagged(snapshot)
    would_flag = [at for place, at in _flagged(trial).items() if place not in flagged]
    held = {**key._asdict(), "quote": side.quote, "comment": comment}
    id_ = hashlib.sha256(json.dumps(held).encode()).hexdigest()[:6]
    Cache(tree.root).put(f"proposal {id_}", held)
    return Proposal(id_, side.at, side.quote, comment, would_flag)


def accept(snapshot: Snapshot, id_: str) -> Edit:
    held = Cache(snapshot.tree.root).get(f"proposal {id_}")
    if held is None:
        raise StilltrueError(f"No review on this machine proposed a check {id_}.")
    entry = Reviews(snapshot).live_entry(EntryKey.read(held))
    places = places_of(held["quote"], entry.document, entry.span) if entry else []
    edit = _insertion(Side(entry, places[0]), held["comment"]) if entry and places else None
    if entry is None or edit is None:
        raise StilltrueError(f"The decision in {held['path']} has changed since check {id_} was proposed.")
    if any(held["comment"] == entry.document.slice(comment) for comment in entry.comments):
        raise StilltrueError(f"{entry.location} has this check already.")
    return edit


def _is_checked(snapshot: Snapshot, entry: Entry) -> bool:
    return any(claim.checked for claim in snapshot.ledger.claims_of(entry))


def _comment(check: Check) -> str:
    lists = {"forbid": check.forbid, "in": check.within, "except": check.excepted}
    members = [f"{key}: {json.dumps(texts[0] if len(texts) == 1 else texts)}" for key, texts in lists.items() if texts]
    body = ", ".join(members)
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


def _flagged(snapshot: Snapshot) -> dict[object, Location]:
    places = [
        at
        for finding in rule_named("pattern-drift").check(snapshot)
        for at in (finding.at, *(related.at for related in finding.related if related.again))
    ]
    return {(at.path, at.span): at for at in places}
