"""Whether a line tells of its own day, going by its words and its place. What it names need not be there now."""

import re

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import Count, Figure, name_parts
from stilltrue.claims.model import PASSAGES_OF_A_DECISION, Claim, Version
from stilltrue.claims.references import ValueReference
from stilltrue.notes.background import is_a_page_on_one_job
from stilltrue.notes.dates import find_date, opens_with_a_date
from stilltrue.notes.model import Progress, Role

_MONTH = re.compile(r"20\d\d-[01]\d")
_STEP = re.compile(r"\d%? ?(?:→|->) ?v?\d")
_RELEASE = re.compile(r"v\d+\.\d")
_WORK_DONE = re.compile(r"\w (?:created|modified|changed|added|updated)\W*$", re.IGNORECASE)  # "Files changed"


def is_a_record(claim: Claim) -> bool:
    entry = claim.entry
    # In another language, nothing tells a log's account of one day from what it lays down.
    may_be_a_report = entry.note.role is Role.LOG and not entry.note.english and bool(entry.date) and not entry.id
    if may_be_a_report or is_a_page_on_one_job(entry.note) or _is_in_passing(claim) or _is_what_it_found(claim):
        return True
    if not isinstance(claim, Count | Figure | ValueReference | Version):
        return False
    return _is_dated(claim) or (_is_a_reading(claim) if entry.note.role is Role.LOG else _is_a_step(claim))


def becomes_a_record(claim: Claim) -> bool:
    """True in finished work, and in a plan outside its open tasks. These are about today only while they are fresh."""
    entry = claim.entry
    is_done = entry.progress is Progress.DONE or any(_WORK_DONE.search(each.plain) for each in claim.statement.context)
    return entry.progress is not Progress.OPEN and (entry.note.role is Role.PLAN or is_done)


def is_of_one_day(claim: Claim) -> bool:
    """True under "Refunds (2026-03-02)", "March 2026" and "v1.3.0 improvements", and in a dated line."""
    passage = claim.entry.passage_at(claim.span)
    above = (each.plain for each in claim.statement.context if each not in passage.headings[:1])
    date = find_date(claim.sentence.text)
    is_dated = opens_with_a_date(passage.prose) or (date and claim.sentence.text.endswith(" on ", 0, date.start))
    return bool(is_dated) or any(find_date(each) or _RELEASE.match(each) for each in above)


def _is_in_passing(claim: Claim) -> bool:
    """An ADR is seldom edited. Its asides, and all that is far down in a long one, are how the code stood then."""
    depth = claim.depth_in_a_record
    if depth is None or depth > PASSAGES_OF_A_DECISION:
        return depth is not None
    if isinstance(claim, Figure | ValueReference):  # a value is mostly what was decided
        return False
    return Doubt.ASIDE in claim.doubts or (Doubt.LONG in claim.doubts and depth > 0)


def _is_what_it_found(claim: Claim) -> bool:
    """In a log, "our current `Store`" and "Today, …" are what the decision started from, and a tick is work done."""
    is_ticked = "✅" in claim.entry.passage_at(claim.span).prose.text[:8]
    if claim.entry.note.role is not Role.LOG:
        return is_ticked and isinstance(claim, Count)
    before = claim.keys_before
    return is_ticked or before[:1] in (("today",), ("currently",)) or before[-1:] in (("current",), ("existing",))


def _is_dated(claim: Claim) -> bool:
    """True under "… as of March", and for a count under a day or in a note that is named after a month."""
    is_as_of = any(" as of " in f" {' '.join(each.keys)} " for each in claim.entry.passages[0].headings[-1:])
    is_a_dated_count = isinstance(claim, Count) and bool(_MONTH.search(claim.entry.note.path) or is_of_one_day(claim))
    return is_a_dated_count or (is_as_of and not isinstance(claim, ValueReference))


def _is_a_step(claim: Claim) -> bool:
    return isinstance(claim, Figure) and _STEP.search(claim.sentence.text) is not None


def _is_a_reading(claim: Claim) -> bool:
    """In a log, a count, a figure in brackets, a step ("2.2 → 2.3") or a release's number is of its day."""
    if isinstance(claim, Version) or (isinstance(claim, Figure) and claim.may_be_a_version and "." in claim.text):
        return claim.location.text.count(".") > 1 and not claim.in_title
    names = claim.names if isinstance(claim, Figure) else [claim.name] if isinstance(claim, ValueReference) else []
    is_a_counter = any("version" in name_parts(name) for name in names)
    is_an_aside = Doubt.ASIDE in claim.doubts and not names and claim.location.text[0].isdigit()
    return isinstance(claim, Count) or is_a_counter or is_an_aside or not {"→", "->"}.isdisjoint(claim.sentence.keys)
