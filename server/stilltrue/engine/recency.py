"""What the project has lived with for a while. That is counted in commits, so the clock changes nothing."""

from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.history import Commit
from stilltrue.text.document import Location

RECENT_COMMITS = 10


def is_recent(snapshot: Snapshot, commit: Commit | None) -> bool:
    """None stands for what is not committed."""
    return commit is None or any(commit.sha == each.sha for each, _ in _recent(snapshot))


def has_long_stood(snapshot: Snapshot, line: Location) -> bool:
    """For a line of a note. This asks for blame."""
    return not is_recent(snapshot, snapshot.repo.history.written_in(line))


def is_long_standing_code(snapshot: Snapshot, place: Location) -> bool:
    recent = _recent(snapshot)
    if len(recent) < RECENT_COMMITS:
        return False
    if place.path not in snapshot.repo.change.paths and not any(place.path in paths for _, paths in recent):
        return True
    if place.line in snapshot.repo.change.added_lines(place.path):  # a branch may be longer than that
        return False
    then = snapshot.repo.history.document_at(recent[-1][0].sha, place.path)
    return then is not None and place.document.line_text(place.line).strip() in then.text


def _recent(snapshot: Snapshot) -> list[tuple[Commit, list[str]]]:
    history = snapshot.repo.history
    return snapshot.tree.memo.get("recent", history.state, lambda: history.commits_touching(["."], RECENT_COMMITS))
