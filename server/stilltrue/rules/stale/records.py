"""Whether a line tells of its own day, so that what it names need not be there now."""

import re
from functools import partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import Count, Figure, name_parts
from stilltrue.claims.model import PASSAGES_OF_A_DECISION, Claim, Version
from stilltrue.claims.references import ValueReference, removed_paths
from stilltrue.engine.recency import is_left_behind
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Role

_MONTH = re.compile(r"20\d\d-[01]\d")
_STEP = re.compile(r"\d%? ?(?:→|->) ?v?\d")


def tells_of_its_day(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """`home` is the file that was the thing, or held it."""
    is_past = is_a_record(claim) or is_left_behind(snapshot, claim.entry.note)
    return is_past or _is_said_to_be_gone(snapshot, claim, home)


def is_a_record(claim: Claim) -> bool:
    """By its words and its place alone, so a rule may ask before it turns to the history."""
    entry = claim.entry
    # In another language, nothing tells a log's account of one day from what it lays down.
    may_be_a_report = entry.note.role is Role.LOG and not entry.note.english and bool(entry.date) and not entry.id
    return may_be_a_report or _is_in_passing(claim) or _is_a_reading(claim) or _is_what_it_found(claim)


def is_denied_in_passing(claim: Claim) -> bool:
    """True in the brackets of "no rule files were found (`.rules/`)", and in "does not import from `old/`"."""
    before = claim.keys_before
    is_a_detail = Doubt.ASIDE in claim.doubts or "import" in before
    return is_a_detail and not {"no", "not", "never"}.isdisjoint(before)


def _is_in_passing(claim: Claim) -> bool:
    """An ADR is seldom edited. Its asides, and all that is far down in a long one, are how the code stood then."""
    depth = claim.depth_in_a_record
    if depth is None or depth > PASSAGES_OF_A_DECISION:
        return depth is not None
    if isinstance(claim, Figure | ValueReference):  # a value is mostly what was decided
        return False
    return Doubt.ASIDE in claim.doubts or (Doubt.LONG in claim.doubts and depth > 0)


def _is_a_reading(claim: Claim) -> bool:
    """In a log or a dated note, a count, a figure in brackets, a step ("2.2 → 2.3") or a version is of its day."""
    if not isinstance(claim, Count | Figure | ValueReference | Version):
        return False
    is_as_of = any(" as of " in f" {' '.join(each.keys)} " for each in claim.entry.passages[0].headings[-1:])
    is_a_dated_count = isinstance(claim, Count) and _MONTH.search(claim.entry.note.path)
    if (is_as_of and not isinstance(claim, ValueReference)) or is_a_dated_count:
        return True
    if claim.entry.note.role is not Role.LOG:
        return isinstance(claim, Figure) and _STEP.search(claim.sentence.text) is not None
    if isinstance(claim, Version) or (isinstance(claim, Figure) and claim.may_be_a_version and "." in claim.text):
        return claim.location.text.count(".") > 1 and not claim.in_title  # the release that was installed then
    names = claim.names if isinstance(claim, Figure) else [claim.name] if isinstance(claim, ValueReference) else []
    is_a_counter = any("version" in name_parts(name) for name in names)
    is_an_aside = Doubt.ASIDE in claim.doubts and not names and claim.location.text[0].isdigit()
    return isinstance(claim, Count) or is_a_counter or is_an_aside or not {"→", "->"}.isdisjoint(claim.sentence.keys)


def _is_what_it_found(claim: Claim) -> bool:
    """In a log, "our current `Store`" and "Today, …" are what the decision started from, and a tick is work done."""
    is_ticked = "✅" in claim.entry.passage_at(claim.span).prose.text[:8]
    if claim.entry.note.role is not Role.LOG:
        return is_ticked and isinstance(claim, Count)
    before = claim.keys_before
    return is_ticked or before[:1] in (("today",), ("currently",)) or before[-1:] in (("current",), ("existing",))


def _is_said_to_be_gone(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """True if the note says that a folder above it is gone. In a rulebook the same entry must say so."""
    note, tree = claim.entry.note, snapshot.tree
    removed = tree.memo.get(("said to be removed", note.path), note, partial(removed_paths, note)) if home else ()
    return any(
        home.startswith(f"{folder}/") and folder not in tree.listing
        for entry, folder in removed
        if entry is claim.entry or not (note.rulebook or entry.span.start > claim.span.start)
    )
