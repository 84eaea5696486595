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
tests"), are passed over.

A ticked heading over tasks that are mostly open is reported too, once a file.

## Fixes

- **Tick** the open one, or **reopen** the one that is done.
- **Both hold** records the pair in `.stilltrue/dismissed.jsonl`.
"""

from collections.abc import Hashable, Iterator
from functools import partial

from stilltrue.claims.grammar import stem
from stilltrue.claims.readers.work import WorkState
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Note, Part, Progress, Shape
from stilltrue.rules.marking import set_progress, strike
from stilltrue.rules.model import Finding, Fix, Group, Related, Rule
from stilltrue.rules.pairs import pair_key, quoted
from stilltrue.rules.snapshot import Snapshot
from stilltrue.text.edits import Edit

_RECURRING = frozenset(map(stem, WORDS.raw("recurring")))


def check(snapshot: Snapshot) -> Iterator[Finding]:
    states = snapshot.ledger.claims(WorkState)
    by_work: dict[Hashable, list[WorkState]] = {}
    for state in states:
        by_work.setdefault(state.label or state.wording, []).append(state)
    for state in (state for state in states if not state.done):
        same = by_work[state.label or state.wording]
        if done := next((other for other in same if other.done and _is_same_work(state, other, same)), None):
            yield Finding(
                rule=RULE.name,
                message=f"This is open here, and done in {done.location}: {quoted(done)}. Update one of them.",
                at=state.location,
                key=pair_key(state, done),
                related=(Related(done.location, "Done here.", other_side=True),),
                fixes=partial(_either, state, done),
            )
    for note in snapshot.notes:
        yield from _ticked_headings(note)


def _is_same_work(a: WorkState, b: WorkState, all_alike: list[WorkState]) -> bool:
    if a.entry is b.entry or a.entry.note.folder != b.entry.note.folder or b.entry is a.entry.parent:
        return False
    if a.label:
        # Several tasks that open with one label are steps of it, and two plans each have a Phase 1.
        steps = [each for each in all_alike if each.entry.kind is Kind.TASK and each.entry.shape is Shape.ITEM]
        is_step = any(sum(each.entry.note is side.entry.note for each in steps) > 1 for side in (a, b) if side in steps)
        shared = a.wording & b.wording
        is_alike = not (a.wording and b.wording) or len(shared) * 2 >= min(len(a.wording), len(b.wording))
        return is_alike and (not is_step or a.wording == b.wording)
    is_distinct = len(a.wording - _RECURRING) >= 2
    is_repeated = sum(not each.done for each in all_alike if each.entry.note is a.entry.note) > 1
    are_boxes = all(each.entry.progress_at for each in (a, b))
    is_per_section = a.entry.note is b.entry.note and are_boxes and not _has_own_state(a, b)
    return (
        is_distinct and not is_repeated and not is_per_section and (a.within == b.within or not (a.within and b.within))
    )


def _has_own_state(a: WorkState, b: WorkState) -> bool:
    """True if one is under "Done" and the other under "Next", and not under two features with like steps."""
    return (
        a.entry.passages[0].part is Part.FUTURE
        and a.entry.passages[0].headings[:-1] == b.entry.passages[0].headings[:-1]
    )


def _either(still_open: WorkState, done: WorkState) -> Iterator[Fix]:
    yield Fix(f"Mark it as done in {still_open.location}", _changed(still_open, Progress.DONE))
    yield Fix(f"Reopen it in {done.location}", _changed(done, Progress.OPEN))


def _changed(state: WorkState, progress: Progress) -> tuple[Edit, ...]:
    return set_progress(state.entry, progress) if state.entry.kind is Kind.TASK else strike(state.entry, state.span)


def _ticked_headings(note: Note) -> Iterator[Finding]:
    found = []
    for heading in note.entries:
        if heading.live and heading.shape is Shape.HEADING and heading.progress is Progress.DONE:
            tasks = [entry for entry in note.entries if _is_box_under(entry, heading)]
            still_open = [task for task in tasks if task.progress is Progress.OPEN]
            if len(still_open) * 2 > len(tasks):
                found.append((heading, still_open))
    if found:
        (heading, tasks), *rest = found
        more = f" So are {len(rest)} more headings in this file." if rest else ""
        yield Finding(
            rule=RULE.name,
            message=f"This is marked as done, over {len(tasks)} open tasks.{more} Tick them, or reopen it.",
            at=heading.location,
            key=(heading.title.plain,),
            related=(
                Related(tasks[0].location, "The first open task."),
                *(Related(other.location, f"Done, over {len(boxes)} open tasks.", again=True) for other, boxes in rest),
            ),
            fixes=partial(_tick_or_reopen, found),
        )


def _is_box_under(entry: Entry, heading: Entry) -> bool:
    passage = entry.passages[0]
    is_box = entry.live and entry.shape is Shape.ITEM and entry.progress_at is not None
    return is_box and passage.part in (Part.BODY, Part.HISTORY) and heading.passages[0].prose in passage.headings


def _tick_or_reopen(found: list[tuple[Entry, list[Entry]]]) -> Iterator[Fix]:
    tasks = dict.fromkeys(task for _, boxes in found for task in boxes)
    yield Fix(
        f"Tick all {len(tasks)} tasks", tuple(edit for task in tasks for edit in set_progress(task, Progress.DONE))
    )
    reopened = tuple(edit for heading, _ in found for edit in set_progress(heading, Progress.OPEN))
    yield Fix("Reopen the heading" if len(found) == 1 else f"Reopen all {len(found)} headings", reopened)


RULE = Rule(
    name="status-conflict", group=Group.NOTES, summary="one piece of work, done here and open there", check=check
)
