"""The text of a new plan, and of the chunks that an oversized one is cut into."""

from collections.abc import Iterable, Sequence

from stilltrue.engine.layouts import sections_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.wording import note_line, sentence, shortened
from stilltrue.features.plan.chunks import Chunk, PlanCost
from stilltrue.notes.model import Entry
from stilltrue.rules.form.plan_cost import named_by, open_tasks

NOTHING = "None"


def section(heading: str, lines: Iterable[str], empty: str = NOTHING) -> str:
    return "\n".join([heading, "", *([f"- {line}" for line in lines] or [f"- {empty}"])])


def new_plan(goal: str, files: Sequence[str], facts: Sequence[Fact]) -> str:
    decided = [fact.line for fact in facts if fact.topic is not Topic.OUT_OF_SCOPE]
    blocks = [
        f"# Plan: {shortened(goal.removesuffix('.'), 80)}",
        f"## Goal\n\n{sentence(goal)}",
        section("## Files to touch", (f"`{note_line(path)}`" for path in files), "None yet"),
        section("## Decisions already made", decided),
        section("## Out of scope", (fact.line for fact in facts if fact.topic is Topic.OUT_OF_SCOPE)),
        section("## Open questions", ()),
    ]
    return "\n\n".join(blocks) + "\n"


def chunk_path(plan_path: str, number: int) -> str:
    """Not a note's name, so that the root plan stays the only one that is checked."""
    return f"{plan_path.rpartition('.')[0]}.chunk-{number}.md"


def chunk_text(snapshot: Snapshot, cost: PlanCost, number: int) -> str:
    """Enough to work from without the root plan."""
    plan, chunk = cost.plan, cost.chunk(number)
    sections = sections_of(plan.document, "plan")
    copied = {name: f"## {name}\n\n{plan.document.slice(found.body)}" for name, found in sections.items()}
    order = f"Do it after chunk {', '.join(map(str, chunk.after))}." if chunk.after else "It waits for no other chunk."
    tasks = [f"[ ] {work.task_text(task)}" for task in tasks_in(snapshot, cost, chunk)]
    blocks = [
        f"# Chunk {number} of {len(cost.chunks)} of {plan.path}",
        f"{order} Reading it and its files takes at most {chunk.tokens:,} of {cost.window:,} tokens.",
        copied.get("Goal"),
        section("## Files to touch", file_lines(cost, chunk)),
        section("## Tasks", tasks) if tasks else None,
        *(copied.get(name) for name in ("Decisions already made", "Out of scope", "Open questions")),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def file_lines(cost: PlanCost, chunk: Chunk) -> list[str]:
    remarks = {path: each.remark for each in cost.listed for path in [each.name, *(p.path for p in each.pieces)]}
    return [note_line(f"`{piece}` {remarks.get(piece.path, '')}") for piece in chunk.pieces]


def tasks_in(snapshot: Snapshot, cost: PlanCost, chunk: Chunk) -> list[Entry]:
    """The open tasks that name a file of the chunk. One that names no file of the plan goes to the last chunk."""
    own, planned = {piece.path for piece in chunk.pieces}, {piece.path for piece in cost.files}
    found = []
    for task in open_tasks(cost.plan):
        named = {each.pieces[0].path for each in named_by(snapshot.tree, task)}
        named = (named | {path for path in planned if path in task.passages[0].prose.text}) & planned
        if named & own or (not named and chunk is cost.chunks[-1]):
            found.append(task)
    return found
