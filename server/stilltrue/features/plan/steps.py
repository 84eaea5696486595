"""The parts of a plan that go to one chunk or another. All else goes to every chunk."""

from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import Entry, Kind, Note, Part, Shape
from stilltrue.rules.form.plan_cost import named_by, open_tasks
from stilltrue.text.document import Span


class Step(NamedTuple):
    """An outermost task, with all that is written under it."""

    span: Span  # whole lines
    tasks: list[Entry]  # the open ones
    paths: list[str]  # the files of the plan that it names, unless it is done


def steps_of(snapshot: Snapshot, plan: Note, planned: Collection[str]) -> list[Step]:
    tasks = [
        e for e in plan.entries if e.kind is Kind.TASK and e.passages[0].part in (Part.BODY, Part.FUTURE, Part.FILES)
    ]
    spans = {task: extent(plan, task.passages[0].prose.start) for task in tasks}
    # A phase with tasks of its own is only their heading.
    tasks = [t for t in tasks if t.shape is not Shape.HEADING or sum(map(spans[t].covers, spans.values())) == 1]
    still_open, steps = open_tasks(plan), list[Step]()
    for span in sorted({spans[task] for task in tasks}, key=lambda span: (span.start, -span.end)):
        if steps and span.start < steps[-1].span.end:
            continue
        own = [task for task in still_open if span.covers(task.title.span)]
        inside = (entry for entry in plan.entries if own and span.covers(entry.title.span))
        named = [each.pieces[0].path for entry in inside for each in named_by(snapshot.tree, entry)]
        named += [path for path in planned if own and path in plan.document.slice(span)]
        steps.append(Step(span, own, [path for path in dict.fromkeys(named) if path in planned]))
    return steps


def extent(plan: Note, offset: int) -> Span:
    """The lines of the innermost block there: an item with what is nested in it, or a heading with its section."""
    document, blocks = plan.document, parse_markdown(plan.document.text).blocks
    index = bisect_right(blocks, offset, key=lambda block: block.span.start) - 1
    block = blocks[index] if blocks[index].shape is Shape.ITEM else blocks[index].parent or blocks[index]
    later = (each.span.start for each in blocks[index + 1 :] if 0 < each.level <= block.level)
    end = next(later, len(document.text)) if block.level else block.span.end
    return document.whole_lines(document.trimmed(Span(block.span.start, end)))
