"""The text of a new plan, and of the chunks that an oversized one is cut into."""

import re
from collections.abc import Iterable, Sequence

from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.wording import note_line, sentence
from stilltrue.features.plan.chunks import Chunk, PlanCost
from stilltrue.features.plan.steps import extent
from stilltrue.notes.markdown import parse_markdown
from stilltrue.notes.model import Part
from stilltrue.store.cache import digest
from stilltrue.text.document import LINE_END, Span

_LONGEST_TITLE = 80
_SEAL = re.compile(r"\s*<!-- stilltrue:chunk (\w+) -->")


def new_plan(goal: str, files: Sequence[str], facts: Sequence[Fact]) -> str:
    blocks = [
        f"# Plan: {goal.removesuffix('.')}" if len(goal) <= _LONGEST_TITLE else "# Plan",
        f"## Goal\n\n{sentence(goal)}",
        _section("Files to touch", (f"`{note_line(path)}`" for path in files), "None yet"),
        _section("Tasks", (), "None yet"),
        _section("Decisions already made", (fact.line for fact in facts if fact.topic is not Topic.OUT_OF_SCOPE)),
        _section("Out of scope", (fact.line for fact in facts if fact.topic is Topic.OUT_OF_SCOPE)),
        _section("Open questions", ()),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(heading: str, lines: Iterable[str], empty: str = "None") -> str:
    return "\n".join([f"## {heading}", "", *([f"- {line}" for line in lines] or [f"- {empty}"])])


def chunk_path(plan_path: str, number: int | str) -> str:
    """Not a note's name, so that the root plan stays the only one that is checked."""
    return f"{plan_path.rpartition('.')[0]}.chunk-{number}.md"


def chunk_text(cost: PlanCost, number: int) -> str:
    """The plan as it is written, less the steps and files of the other chunks."""
    plan, chunk, count = cost.plan, cost.chunk(number), len(cost.chunks)
    document, gone = plan.document, _elsewhere(cost, chunk)
    kept, done = [], 0
    for span in gone:
        kept.append(document.text[done : max(done, span.start)])
        done = max(done, span.end)
    about = [
        f"Do it after chunk {', '.join(map(str, chunk.after))}." if chunk.after else "It waits for no other chunk.",
        f"Reading it and its files takes at most {chunk.tokens:,} of {cost.window:,} tokens.",
    ]
    if any(step in other.steps for other in cost.chunks if other is not chunk for step in chunk.steps):
        about.append("Some of its tasks span several chunks: do the part that concerns these files.")
    blocks = [
        f"# Chunk {number} of {count} of {plan.path}",
        " ".join(about),
        _section("Files of this chunk", (f"`{note_line(str(piece))}`" for piece in chunk.pieces)),
        LINE_END.sub("\n", "".join([*kept, document.text[done:]])).strip("\n"),
    ]
    return sealed("\n\n".join(blocks))


def _elsewhere(cost: PlanCost, chunk: Chunk) -> list[Span]:
    """The steps and listed files that only other chunks have, and the headings that stand over nothing else."""
    plan, paths = cost.plan, {piece.path for piece in chunk.pieces}
    steps = [step for each in cost.chunks for step in each.steps]
    listed: dict[Span, set[str]] = {}
    for each in cost.listed:
        entry = plan.entry_at(each.at.span.start)
        if entry and entry.passage_at(each.at.span).part is Part.FILES:
            named = {piece.path for piece in each.pieces} or {each.name}
            listed.setdefault(extent(plan, each.at.span.start), set()).update(named - {plan.path})
    own = [*(step.span for step in chunk.steps), *(span for span in listed if listed[span] & paths or not listed[span])]
    gone = [step.span for step in steps if step not in chunk.steps]
    gone += [span for span in listed if not any(map(span.overlaps, [*own, *(step.span for step in steps)]))]
    blocks = parse_markdown(plan.document.text).blocks
    for heading in (block for block in reversed(blocks) if block.level > 1):
        section = extent(plan, heading.span.start)
        under = [block.span.start for block in blocks if heading.span.start < block.span.start < section.end]
        if under and all(any(span.start <= start < span.end for span in gone) for start in under):
            gone.append(section)
    return sorted(gone)


def file_lines(cost: PlanCost, chunk: Chunk) -> list[str]:
    remarks = {path: each.remark for each in cost.listed for path in [each.name, *(p.path for p in each.pieces)]}
    return [note_line(f"`{piece}` {remarks.get(piece.path, '')}") for piece in chunk.pieces]


def sealed(text: str) -> str:
    """With a digest, by which the next split knows that nobody has written in it."""
    return f"{text}\n\n<!-- stilltrue:chunk {_digest(text)} -->\n"


def seal_of(text: str) -> str:
    return found[1] if (found := _SEAL.search(text)) else ""


def is_untouched(text: str) -> bool:
    return seal_of(text) == _digest(_SEAL.sub("", text))


def _digest(text: str) -> str:
    return digest(" ".join(text.split()))[:8]
