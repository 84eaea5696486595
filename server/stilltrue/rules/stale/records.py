"""Whether a line tells of its own day, so that what it names need not be there now."""

from functools import partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.figures import Count, Figure, name_parts
from stilltrue.claims.model import Claim
from stilltrue.claims.references import SymbolReference, ValueReference, removed_paths
from stilltrue.engine.recency import is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_in_a_bank, is_side_page
from stilltrue.notes.model import Note, Part, Progress, Reach, Role, Shape

MAX_EDITS_READ = 10
MAX_IDLE_BOXES = 8
PASSAGES_OF_A_DECISION = 6


def tells_of_its_day(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """`home` is the file that was the thing, or held it."""
    entry = claim.entry
    # In another language, nothing tells a log's account of one day from what it lays down.
    may_be_a_report = entry.note.role is Role.LOG and not entry.note.english and bool(entry.date) and not entry.id
    return (
        may_be_a_report
        or _is_in_passing(claim)
        or _is_a_reading(claim)
        or is_left_behind(snapshot, entry.note)
        or _is_said_to_be_gone(snapshot, claim, home)
    )


def _is_in_passing(claim: Claim) -> bool:
    """An ADR is seldom edited. Its asides, and the names far down in a long one, are how the code stood then."""
    entry = claim.entry
    is_in_an_adr = entry.note.role is Role.LOG and entry.shape is Shape.FILE and not claim.in_title
    if not is_in_an_adr or isinstance(claim, Figure | ValueReference):  # a value is what was decided
        return False
    earlier = sum(each.part is Part.BODY and each.prose.span.end < claim.span.start for each in entry.passages)
    is_a_detail = isinstance(claim, SymbolReference) and earlier > PASSAGES_OF_A_DECISION
    return is_a_detail or not claim.doubts.isdisjoint((Doubt.LONG, Doubt.ASIDE))


def _is_a_reading(claim: Claim) -> bool:
    """In a log, a count, a figure in brackets, a step such as "2.2 → 2.3" and a version's number are of their day."""
    if claim.entry.note.role is not Role.LOG or not isinstance(claim, Count | Figure | ValueReference):
        return False
    names = claim.names if isinstance(claim, Figure) else [claim.name] if isinstance(claim, ValueReference) else []
    is_a_counter = any("version" in name_parts(name) for name in names)
    is_an_aside = Doubt.ASIDE in claim.doubts and not names and claim.location.text[0].isdigit()
    return isinstance(claim, Count) or is_a_counter or is_an_aside or not {"→", "->"}.isdisjoint(claim.sentence.keys)


def is_left_behind(snapshot: Snapshot, note: Note) -> bool:
    """True for a plan for one piece of work, a side page or a copied pack of rules that nobody keeps up."""
    is_one_plan = note.role is Role.PLAN and is_in_a_bank(note) and "roadmap" not in note.path.lower()
    is_in_a_pack = note.rulebook and note.path.partition("/rules/")[2].count("/") > 1
    is_a_page = is_one_plan or is_in_a_pack or is_side_page(note)
    if not (is_a_page or note.reach is Reach.WORK):
        return False
    # An agent that carries a long plan out seldom ticks it, and the plan's own steps move the files that it names.
    boxes = [entry.progress for entry in note.entries if entry.progress_at and entry.shape is Shape.ITEM]
    if note.reach is Reach.WORK and len(boxes) > MAX_IDLE_BOXES and Progress.DONE not in boxes:
        return True
    history = snapshot.repo.history
    edits = [commit for commit, _ in history.commits_touching([note.path], MAX_EDITS_READ)]
    if is_a_page and len({commit.date for commit in edits}) == 1:
        return True
    return bool(edits) and not is_recent(snapshot, edits[0]) and note.path not in snapshot.repo.change.paths


def _is_said_to_be_gone(snapshot: Snapshot, claim: Claim, home: str) -> bool:
    """True if the note says that a folder above it is gone. In a rulebook the same entry must say so."""
    note, tree = claim.entry.note, snapshot.tree
    removed = tree.memo.get(("said to be removed", note.path), note, partial(removed_paths, note)) if home else ()
    return any(
        home.startswith(f"{folder}/") and folder not in tree.listing
        for entry, folder in removed
        if entry is claim.entry or not (note.rulebook or entry.span.start > claim.span.start)
    )
