"""One piece of work is done in one place and open in another.

The next session does it again, or builds on work that was never finished.

```markdown
<!-- HANDOFF.md, under "Done" -->  - Added CSV export for members
<!-- PLAN.md -->                   - [ ] Add CSV export for members
```

## Evidence

Two places speak of the same work if they have the same label (Phase 2, Sprint 3, M4, ABC-12) or the same wording. The
state comes only from a checkbox, a status cell, a mark, a section such as "Done", or a word next to the label. A log
may say that work is done, never that it is open. Checklists that are open by design, and chores that recur ("run the
tests"), are passed over. A tick on a side page of a memory bank counts only on that page.

A ticked heading over tasks that are mostly open is reported too, once a file. So is a decision with two status fields,
of which one retires it and the other says that it is accepted, and a record whose status is another in the index of
its ADR folder. A plan for one piece of work shares no labels with other notes.

## Fixes

- **Tick** the open one, or **reopen** the one that is done.
- **Change** the status that says accepted to the other one.
- **Both hold** records the pair in `.stilltrue/dismissed.jsonl`.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache, partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.readers.work import RECURRING, WorkState, names_work
from stilltrue.engine.finding import Finding, Fix, Related, Rule
from stilltrue.engine.marking import set_progress, strike
from stilltrue.engine.pairs import pair_key, quoted, where
from stilltrue.engine.recency import has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.adr_index import listed_statuses
from stilltrue.notes.background import are_alternatives, is_in_a_bank, is_side_page
from stilltrue.notes.model import Entry, Kind, Note, Part, Progress, Reach, Shape, Status
from stilltrue.text.document import Location
from stilltrue.text.edits import Edit
from stilltrue.text.gaps import Cause, Gap, record
from stilltrue.text.plurals import counted

MAX_ALIKE = 200  # done ones that an open one is compared with
MAX_APART = 3
DISTINCT_STEMS = 3
MAX_STATUS_WORDS = 8
_RETIRED = {Status.SUPERSEDED, Status.REJECTED}
_Pair = tuple[WorkState, WorkState]
_Row = tuple[Location, Location, Entry]  # a status in an index, that in the record, and the record


class _Alike:
    """The states that have one label or wording."""

    def __init__(self, states: list[WorkState]) -> None:
        self._done: dict[Hashable, list[WorkState]] = {}
        for each in (each for each in states if each.done):
            for key in (each.entry.note.folder, (each.entry.note.folder, each.wording)):
                self._done.setdefault(key, []).append(each)
        self.open_in = Counter(each.entry.note for each in states if not each.done)
        items = [each for each in states if each.entry.kind is Kind.TASK and each.entry.shape is Shape.ITEM]
        items_in = Counter(each.entry.note for each in items)
        # Several tasks that open with one label are steps of it.
        self.steps = {each for each in items if items_in[each.entry.note] > 1}

    def done_as(self, state: WorkState) -> WorkState | None:
        """The first place where an open piece of work is done."""
        note = state.entry.note
        if not state.label and (len(state.wording - RECURRING) < 2 or self.open_in[note] > 1):
            return None
        is_step = bool(state.label) and state in self.steps  # which only its own wording can match
        likely = self._done.get((note.folder, state.wording) if is_step else note.folder, [])
        done = next((other for other in likely[:MAX_ALIKE] if _is_same_work(state, other, self)), None)
        if done is None and len(likely) > MAX_ALIKE:
            message = f"Open work in {note.path} was compared with only the first {MAX_ALIKE} like it that are done."
            record(Gap(Cause.LIMIT, message, note.path))
        return done


def check(snapshot: Snapshot) -> Iterator[Finding]:
    states = snapshot.ledger.claims(WorkState)
    by_work: dict[Hashable, list[WorkState]] = {}
    for state in states:
        for key in {state.label or state.wording, *([state.name] if state.done and not state.label else [])}:
            by_work.setdefault(key, []).append(state)
    alike = cache(lambda key: _Alike(by_work[key]))
    by_notes: dict[tuple[Note, Note], list[_Pair]] = {}
    for state in (state for state in states if not state.done and (state.label or state.wording)):
        if done := alike(state.label or state.wording).done_as(state):
            by_notes.setdefault((state.entry.note, done.entry.note), []).append((state, done))
    for pairs in by_notes.values():
        by_cause: dict[Hashable, list[_Pair]] = {}
        for pair in pairs:
            by_cause.setdefault(pair[0].label or pair[0].wording, []).append(pair)
        # A note that nobody keeps up is one fault, however many lines it has.
        yield from map(partial(_finding, snapshot), by_cause.values() if len(by_cause) <= MAX_APART else [pairs])
    for note in (each for each in snapshot.notes if each.reach in (Reach.PROJECT, Reach.WORK)):
        yield from _ticked_headings(note)
        yield from filter(None, map(_two_statuses, note.entries))
    yield from _against_records(snapshot.notes)


def _against_records(notes: list[Note]) -> Iterator[Finding]:
    """An index that nobody keeps up is one fault, however many rows it has."""
    by_index: dict[Note, list[_Row]] = {}
    for index, status, status_at, adr in listed_statuses(notes):
        if adr.status_at is None or status is adr.status or {status, adr.status} == _RETIRED:
            continue
        own = adr.document.at(adr.status_at)
        listed = index.document.at(status_at)
        # A longer one is a remark on what came later, and a title's word may be about its subject.
        is_plain = len(own.text.split()) <= MAX_STATUS_WORDS and not adr.title.span.covers(own.span)
        # "Proposed (decided…)", and a successor that has a remark such as "(in one detail)".
        is_qualified = "(" in own.text or f"{listed.text} ({own.text}" in adr.document.line_text(own.line)
        if is_plain and not is_qualified:
            by_index.setdefault(index, []).append((listed, own, adr))
    for rows in by_index.values():
        yield from map(_lagging, [[row] for row in rows] if len(rows) <= MAX_APART else [rows])


def _lagging(rows: list[_Row]) -> Finding:
    (at, own, adr), *rest = rows
    more = f" The same goes for {len(rest)} more." if rest else ""
    edits = tuple(Edit(listed.document, listed.span, status.text) for listed, status, _ in rows)
    return Finding(
        rule=RULE.name,
        message=f"Status of {adr.name}: “{at.text}” in the index, “{own.text}” in the record itself.{more}",
        advice="Update one.",
        at=at,
        key=(adr.title.plain, "index"),
        related=(
            Related(own, "The record's own status.", other_side=True),
            *(Related(listed, f"The record says “{status.text}”.", again=True) for listed, status, _ in rest),
        ),
        fixes=lambda: [Fix(f"Change to “{own.text}”" + (f", and follow {len(rest)} more" if rest else ""), edits)],
    )


def _two_statuses(entry: Entry) -> Finding | None:
    if not (entry.status_at and entry.other_status_at):
        return None
    document, live_at = entry.document, entry.other_status_at
    live, retired = document.slice(live_at), document.slice(entry.status_at)
    return Finding(
        rule=RULE.name,
        message=f"This entry has two statuses: “{live}” and “{retired}”.",
        advice="Update one.",
        at=document.at(live_at),
        key=(entry.title.plain, "status"),
        related=(Related(document.at(entry.status_at), "The other status."),),
        fixes=lambda: [Fix(f"Change to “{retired}”", (Edit(document, live_at, retired),))],
    )


def _finding(snapshot: Snapshot, pairs: list[_Pair]) -> Finding:
    (still_open, done), *rest = pairs
    more = f" The same goes for {len(rest)} more." if rest else ""
    work = quoted(still_open) if any(map(str.isalpha, still_open.sentence.text)) else still_open.label.capitalize()
    mirrored = f"{work}: done here, open {where(still_open.location, done.location)}."
    # A memory bank has many plans, each with a Phase 2 and tests to write.
    notes = {still_open.entry.note, done.entry.note}
    is_old = len(notes) > 1 and all(has_long_stood(snapshot, each.location) for each in pairs[0])
    return Finding(
        rule=RULE.name,
        doubts=(Doubt.LIVED_WITH if any(map(is_in_a_bank, notes)) else Doubt.LONG_STOOD).when(is_old),
        message=f"{work}: open here, done {where(done.location, still_open.location)}.{more}",
        advice="Update one.",
        at=still_open.location,
        key=pair_key(still_open, done),
        related=(
            Related(done.location, "Done here.", other_side=True, mirrored=mirrored),
            *(Related(box.location, "An open task of it.") for state, _ in pairs for box in _boxes_of(state)),
            *(Related(each.location, f"Open here, and done in {other.location}.", again=True) for each, other in rest),
        ),
        fixes=partial(_either, pairs),
    )


def _is_same_work(a: WorkState, b: WorkState, alike: _Alike) -> bool:
    if a.entry is b.entry or b.entry is a.entry.parent:
        return False
    # A side page ticks off the steps of its own subject, which often read like another's.
    is_aside = is_side_page(b.entry.note) or (bool(a.label) and is_side_page(a.entry.note))  # it has its own phases
    if is_aside and a.entry.note is not b.entry.note:
        return False
    if a.entry.note is not b.entry.note and not _may_share_work(a, b):
        return False
    if a.label:
        is_step = a in alike.steps or b in alike.steps
        shared = a.wording & b.wording  # two plans each have a Phase 1
        is_alike = not (a.wording and b.wording) or len(shared) >= min(len(a.wording), len(b.wording), 6) / 2
        return is_alike and (not is_step or a.wording == b.wording)
    are_boxes = all(each.entry.progress_at for each in (a, b))
    is_per_section = a.entry.note is b.entry.note and are_boxes and not _has_own_state(a, b)
    return not is_per_section and (a.within == b.within or not (a.within and b.within))


def _may_share_work(a: WorkState, b: WorkState) -> bool:
    """Each plan for one piece of work has its own Phase 1, and its own "set up the tests"."""
    notes = (a.entry.note, b.entry.note)
    one_offs = sum(note.reach is not Reach.PROJECT for note in notes)
    is_distinct = not a.label and sum(map(str.isalpha, a.wording)) >= DISTINCT_STEMS
    return not are_alternatives(*notes) and one_offs < (2 if is_distinct else 1)


def _has_own_state(a: WorkState, b: WorkState) -> bool:
    """True if one is under "Done" and the other under "Next", and not under two features with like steps."""
    return (
        a.entry.passages[0].part is Part.FUTURE
        and a.entry.passages[0].headings[:-1] == b.entry.passages[0].headings[:-1]
    )


def _either(pairs: list[_Pair]) -> Iterator[Fix]:
    for side, verb, progress in ((0, "Mark as done", Progress.DONE), (1, "Reopen", Progress.OPEN)):
        states = [pair[side] for pair in pairs]
        edits = tuple(edit for state in states for edit in _changed(state, progress))
        yield Fix(f"{verb} in {states[0].location}" + (f", and {len(states) - 1} more" if states[1:] else ""), edits)


def _changed(state: WorkState, progress: Progress) -> tuple[Edit, ...]:
    entry = state.entry
    if boxes := _boxes_of(state):
        return tuple(edit for task in boxes for edit in set_progress(task, progress))
    if entry.kind is Kind.TASK and state.span.start == entry.title.start:
        return set_progress(entry, progress)
    return strike(entry.note.entry_at(state.span.start) or entry, state.span)


def _boxes_of(state: WorkState) -> list[Entry]:
    """The tasks that a bare heading takes its state from."""
    entry = state.entry
    is_bare = entry.shape is Shape.HEADING and entry.kind is Kind.STATEMENT and state.span == entry.title.span
    return list(filter(_is_box, entry.note.under(entry))) if is_bare else []


def _ticked_headings(note: Note) -> Iterator[Finding]:
    found = []
    for heading in note.entries:
        if heading.live and heading.shape is Shape.HEADING and heading.progress is Progress.DONE:
            tasks = [task for task in filter(_is_box, note.under(heading)) if _is_a_step_of(task, heading)]
            still_open = [task for task in tasks if task.progress is Progress.OPEN]
            if len(still_open) * 2 > len(tasks):
                found.append((heading, still_open))
    if found:
        (heading, tasks), *rest = found
        more = f" So are {len(rest)} more headings in this file." if rest else ""
        yield Finding(
            rule=RULE.name,
            message=f"This is marked as done, but has {counted(len(tasks), 'open task')} under it.{more}",
            advice="Tick them, or reopen it.",
            at=heading.location,
            key=(heading.title.plain,),
            related=(
                Related(tasks[0].location, "The first open task."),
                *(Related(other.location, f"Done, over {len(boxes)} open tasks.", again=True) for other, boxes in rest),
            ),
            fixes=partial(_tick_or_reopen, found),
        )


def _is_a_step_of(task: Entry, heading: Entry) -> bool:
    """A tick before a topic is often an ornament, so a subsection's tasks count only under "Phase 2" and the like."""
    return task.passages[0].headings[-1] is heading.passages[0].prose or names_work(heading.title)


def _is_box(entry: Entry) -> bool:
    is_item = entry.live and entry.shape is Shape.ITEM and entry.progress_at is not None
    return is_item and entry.passages[0].part in (Part.BODY, Part.HISTORY)


def _tick_or_reopen(found: list[tuple[Entry, list[Entry]]]) -> Iterator[Fix]:
    tasks = dict.fromkeys(task for _, boxes in found for task in boxes)
    yield Fix(
        f"Tick all {len(tasks)} tasks", tuple(edit for task in tasks for edit in set_progress(task, Progress.DONE))
    )
    reopened = tuple(edit for heading, _ in found for edit in set_progress(heading, Progress.OPEN))
    yield Fix("Reopen the heading" if len(found) == 1 else f"Reopen all {len(found)} headings", reopened)


RULE = Rule(name="status-conflict", summary="one piece of work, done here and open there", check=check)
