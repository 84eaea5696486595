"""Plans: a new one, what one costs, and its chunks."""

import itertools
from collections.abc import Sequence
from typing import Any

from stilltrue.engine.layouts import MAX_CHECKPOINT_FACTS, sections_of
from stilltrue.engine.privacy import is_private, view_for
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import work
from stilltrue.features.drafts.bearing import bearing_on
from stilltrue.features.drafts.facts import Topic
from stilltrue.features.drafts.ranking import ranked
from stilltrue.features.drafts.target import to_edit
from stilltrue.features.drafts.trial import blamed_lines, caveats, masker_for, note_warnings
from stilltrue.features.drafts.wording import gist, note_line, slug
from stilltrue.features.plan.chunks import PlanCost, cost_of
from stilltrue.features.plan.text import chunk_path, chunk_text, is_untouched, new_plan, seal_of, sealed
from stilltrue.notes.discovery import Source
from stilltrue.notes.model import Note, Role
from stilltrue.notes.reading import read_note
from stilltrue.rules.form.plan_cost import listed_in, tokens_of, window_of
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError, UnreadableError
from stilltrue.text.masking import mask

__all__ = ["PlanCost", "window_of"]

DEFAULT_PATH = "PLAN.md"
_SETTLED = (Topic.LIMIT, Topic.DECISION, Topic.TRAP, Topic.STYLE)


def plan_cost(snapshot: Snapshot, path: str = "", window: int | None = None) -> PlanCost:
    """Of any Markdown file, or else of the plan in hand."""
    return cost_of(snapshot, find_plan(snapshot, path), window_of(snapshot, window))


def cost_json(cost: PlanCost) -> dict[str, Any]:
    return {
        "plan": cost.plan.path,
        "window": cost.window,
        "total": cost.total,
        "plan_tokens": cost.own_tokens,
        "files": [{"path": piece.path, "lines": piece.lines, "tokens": tokens} for piece, tokens in cost.files.items()],
        "advice": cost.advice.value,
        "message": cost.advice_text,
        "chunks": [
            {"tokens": chunk.tokens, "files": list(map(str, chunk.pieces)), "after": chunk.after}
            for chunk in cost.chunks
        ],
    }


def is_plan(snapshot: Snapshot, path: str) -> bool:
    note = snapshot.note(path)
    return note is not None and note.role is Role.PLAN


def cost_labels(snapshot: Snapshot, path: str) -> list[tuple[Location, str]]:
    """What to show after each file under "Files to touch", and after that heading."""
    note = snapshot.note(path)
    if note is None or note.role is not Role.PLAN or not listed_in(snapshot.tree, note):
        return []
    cost, labels = plan_cost(snapshot, path), []
    if section := sections_of(note.document, "plan").get("Files to touch"):
        guess = "" if snapshot.settings.meter.window else " of a guessed window"
        total = f"{cost.total:,} of {cost.window:,} tokens in all ({cost.total / cost.window:.0%}{guess})"
        labels.append((note.document.at(section.heading.prose.span), total))
    for each in cost.listed:
        tokens = f"{sum(tokens_of(snapshot.tree, piece) for piece in each.pieces):,} tokens"
        files = f" in {len(each.pieces):,} files" if len(each.pieces) > 1 else ""
        labels.append((each.at, tokens + files if each.pieces else "new file"))
    return labels


def draft_plan(snapshot: Snapshot, goal: str, files: Sequence[str] = (), path: str = "") -> Edit:
    """The decisions filled in are those that bear on the goal or the files. No file is ever replaced."""
    goal = note_line(goal)
    if not gist(goal):
        raise StilltrueError("Say what the plan is to achieve.")
    elsewhere = f"docs/plans/{slug(mask(goal), 40)}/{DEFAULT_PATH}"
    path = path or (elsewhere if snapshot.tree.on_disk(DEFAULT_PATH) else DEFAULT_PATH)
    if snapshot.tree.on_disk(path):
        raise StilltrueError(f"{path} is there already. Give the plan another file.")
    document, view, goal = to_edit(snapshot, path), view_for(snapshot, path), masker_for(snapshot, path)(goal)
    facts = ranked(view, note_warnings(view), paths=files, text=goal)
    facts = [fact for fact in facts if not (fact.doubt or fact.minor) and fact.entry]
    picked = bearing_on(view, [fact for fact in facts if fact.topic in _SETTLED], goal, files)[:MAX_CHECKPOINT_FACTS]
    picked += [fact for fact in facts if fact.topic is Topic.OUT_OF_SCOPE and fact.entry and fact.entry.note.rulebook]
    first = Edit.insert(document, 0, new_plan(goal, files, picked))
    blamed = {gist(line) for line, _ in blamed_lines(snapshot, [first], path)}
    return first._replace(text=new_plan(goal, files, [fact for fact in picked if gist(fact.line) not in blamed]))


def plan_caveats(snapshot: Snapshot, path: str) -> list[str]:
    """What a new plan in that file lacks."""
    return caveats(view_for(snapshot, path))


def draft_chunks(snapshot: Snapshot, cost: PlanCost) -> list[Edit]:
    """One file a chunk, beside the plan, which stays as it is. Those of an earlier split are replaced."""
    plan, count = cost.plan.path, len(cost.chunks)
    if count == 1:
        raise StilltrueError(f"{plan} takes {cost.total:,} of {cost.window:,} tokens. {cost.advice_text}")
    edits = []
    for number in itertools.count(1):
        document = to_edit(snapshot, chunk_path(plan, number))
        if number > count and not document.exists:
            break
        if is_private(snapshot, plan) and not is_private(snapshot, document.path):
            pattern = chunk_path(plan, "*")
            raise StilltrueError(f"{plan} is private, and its chunks would not be. Have git ignore {pattern} first.")
        surplus = f"{plan} now has {count} chunks, and this is none of them. It can be deleted."
        text = chunk_text(cost, number) if number <= count else sealed(surplus)
        if seal_of(document.text) == seal_of(text):
            edits.append(Edit.insert(document, 0, ""))  # what was written in it still stands
        elif document.exists and not is_untouched(document.text):
            raise StilltrueError(f"{document.path} has been edited, and may hold your notes. Move or delete it first.")
        else:
            edits.append(Edit(document, Span(0, len(document.text)), text))
    return edits


def find_plan(snapshot: Snapshot, path: str) -> Note:
    note = snapshot.note(path) if path else work.active_plan(snapshot)
    if note is None and not path:
        raise StilltrueError("There is no unfinished plan. Start one with `stilltrue plan` or New Plan.")
    if note is None or note.role is not Role.PLAN:
        try:
            note = read_note(snapshot.tree.document(path), Source(path, Role.PLAN))
        except UnreadableError as error:
            raise StilltrueError(f"{path} {error}.") from None
    if note.problems:
        raise StilltrueError(f"Mend {note.path} first. {note.problems[0].message}")
    return note
