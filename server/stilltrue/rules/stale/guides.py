"""Subagents, skills and slash commands that a note calls by name, and that the project no longer has."""

from collections.abc import Iterator

from stilltrue.claims.readers.labels import Label
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.discovery import guide_of
from stilltrue.repo.listing import PathIndex
from stilltrue.rules.stale.departures import Departure
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import can_judge, witness
from stilltrue.text.edits import Edit


def lost_guides(snapshot: Snapshot) -> Iterator[Stale]:
    tree, history = snapshot.tree, snapshot.repo.history
    labels = [each for each in snapshot.ledger.claims(Label) if can_judge(each) and not _named(each.name, tree.listing)]
    for claim in labels if tree.head else ():
        now = history.files_at(tree.head or "")
        commit = witness(snapshot, claim) if _guides(claim.name, now) or _guides(claim.name, history.departed) else None
        old = next(iter(_guides(claim.name, history.files_at(commit))), None) if commit else None
        # One that is installed from elsewhere is ignored by git, or listed in the agent's settings.
        if old is None or tree.ignored([old]) or tree.on_disk(old) or not snapshot.absent_names([claim.name]):
            continue
        when = Departure(None if old in now else history.departure(old))
        moved = snapshot.repo.moves.successor(old)
        if moved and guide_of(moved):
            new = moved.rpartition("/")[2].partition(".")[0]
            edit = Edit(claim.entry.document, claim.span, new)
            message = f"`{claim.name}` was renamed to `{new}` {when}."
            yield Stale(claim, old, message, update=edit, title=f"Change to {new}", left=when, is_renamed=True)
        else:
            # It may have gone into a plugin, or into its user's own folder.
            yield Stale(claim, old, f"`{claim.name}` is gone: {old} was deleted {when}.", left=when, is_loose=True)


def _named(name: str, index: PathIndex) -> list[str]:
    return [path for ending in ("", ".md", ".prompt.md", ".agent.md", ".toml") for path in index.named(name + ending)]


def _guides(name: str, index: PathIndex) -> list[str]:
    return [path for path in _named(name, index) if (guide := guide_of(f"{path}/")) and guide.top == path]
