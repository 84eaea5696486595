"""What the project has lived with for a while. That is counted in commits, so the clock changes nothing."""

from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_a_backlog, is_in_a_bank, is_side_page
from stilltrue.notes.model import Note, Progress, Reach, Role, Shape
from stilltrue.repo.history import Commit
from stilltrue.text.document import Location

RECENT_COMMITS = 10
LATEST_COMMITS = 2
MAX_EDITS_READ = 10
MAX_IDLE_BOXES = 8
MAX_RULE_LINES = 2000  # a longer rule file is a tool's bundle


def is_recent(snapshot: Snapshot, commit: Commit | None, commits: int = RECENT_COMMITS) -> bool:
    """None stands for what is not committed. In a project's first ten commits, everything is recent."""
    if commit is None:
        return True
    recent = _recent(snapshot)
    window = recent if len(recent) < RECENT_COMMITS else recent[:commits]
    return any(commit.sha == each.sha for each, _ in window)


def has_long_stood(snapshot: Snapshot, line: Location, commits: int = RECENT_COMMITS) -> bool:
    """For a line of a note. This asks for blame."""
    return not is_recent(snapshot, snapshot.repo.history.written_in(line), commits)


def is_long_standing_code(snapshot: Snapshot, place: Location, commits: int) -> bool:
    if len(_recent(snapshot)) < RECENT_COMMITS:
        return False
    recent = _recent(snapshot)[:commits]
    if place.path not in snapshot.repo.change.paths and not any(place.path in paths for _, paths in recent):
        return True
    if place.line in snapshot.repo.change.added_lines(place.path):  # a branch may be longer than that
        return False
    then = snapshot.repo.history.document_at(recent[-1][0].sha, place.path)
    return then is not None and place.document.line_text(place.line).strip() in then.text


def recently_touched(snapshot: Snapshot) -> frozenset[str] | None:
    """The files of the change and of the last ten commits. None where that is all of them."""
    recent = _recent(snapshot)
    paths = frozenset(snapshot.repo.change.paths).union(*(paths for _, paths in recent))
    return paths if len(recent) == RECENT_COMMITS else None


def is_left_behind(snapshot: Snapshot, note: Note) -> bool:
    """True for a finished plan, one for a piece of work, a side page or a copied pack of rules that nobody keeps up."""
    is_one_plan = note.role is Role.PLAN and is_in_a_bank(note) and "roadmap" not in note.path.lower()
    is_in_a_pack = note.rulebook and note.path.partition("/rules/")[2].count("/") > 1
    is_in_a_pack = is_in_a_pack or (note.rulebook and note.path[0] == "." and note.document.line_count > MAX_RULE_LINES)
    is_a_page = is_one_plan or is_in_a_pack or is_side_page(note)
    is_finished = note.role is Role.PLAN and not (note.has_open_tasks or is_a_backlog(note))
    if not (is_a_page or is_finished or note.reach is Reach.WORK):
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


def _recent(snapshot: Snapshot) -> list[tuple[Commit, list[str]]]:
    history = snapshot.repo.history
    return snapshot.tree.memo.get("recent", history.state, lambda: history.commits_touching(["."], RECENT_COMMITS))
