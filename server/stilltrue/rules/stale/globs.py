"""Globs that match no file: in a rule file's front matter, and in check comments."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from stilltrue.claims.paths import literal_head
from stilltrue.claims.scope import Scope
from stilltrue.engine.finding import Finding, Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Location, Span
from stilltrue.text.edits import Edit

Scopes = frozenset[Scope]
_GLOB_KEY = rf"(?im:^(?:{'|'.join(WORDS.raw('glob_keys'))}):)"


def finds_files(snapshot: Snapshot, scopes: Scopes) -> bool:
    tree = snapshot.tree
    is_found = tree.memo.get(("scope finds", scopes), tree.listing, partial(_finds, scopes, tree.listing.files))
    return is_found or _finds(scopes, tree.unsaved)


def found_files(snapshot: Snapshot, scopes: Scopes, at: Location) -> bool:
    """True if they did when that line was written."""
    history = snapshot.repo.history
    written = history.written_in(at)
    return written is not None and _finds(scopes, history.files_at(written.sha).files)


def moved_to(snapshot: Snapshot, folder: str, head: str) -> str | None:
    """Where the fixed part of a glob went, spelt as the glob spells it."""
    for base in dict.fromkeys((folder, "")) if head.strip("/") else ():
        if new := snapshot.repo.moves.successor(base + head.strip("/")):
            return head.replace(head.strip("/"), new.removeprefix(base).rstrip("/"), 1)
    return None


def lost_rule_globs(snapshot: Snapshot, rule: str) -> Iterator[Finding]:
    """The agent never loads a rule for files that have moved away from its glob."""
    for note in (each for each in snapshot.notes if each.globs and any(entry.live for entry in each.entries)):
        for head in filter(None, dict.fromkeys(map(literal_head, note.globs))):
            scopes = frozenset({Scope(note.folder, tuple(glob for glob in note.globs if glob.startswith(head)))})
            listed = re.search(rf"{_GLOB_KEY}(?s:.*?)(?<![\w/])({re.escape(head)})", note.document.text)
            if listed is None or finds_files(snapshot, scopes):
                continue
            at = note.document.at(Span(*listed.span(1)))
            if found_files(snapshot, scopes, at) and not snapshot.tree.ignored([head.strip("/")]):
                new = moved_to(snapshot, note.folder, head)
                yield _finding(rule, at, None if new == head else new)


def _finding(rule: str, at: Location, new: str | None) -> Finding:
    moved = f" They moved to `{new}`." if new else ""
    return Finding(
        rule=rule,
        message=f"This rule is for files in `{at.text}`, and its glob matches none any more.{moved}",
        advice="Update the glob.",
        at=at,
        key=("glob", at.text),
        fixes=lambda: [Fix(f"Change to {new}", (Edit(at.document, at.span, new),), safe=True)] if new else [],
    )


def _finds(scopes: Scopes, paths: Iterable[str]) -> bool:
    return any(scope.holds_for(path) for path in paths for scope in scopes)
