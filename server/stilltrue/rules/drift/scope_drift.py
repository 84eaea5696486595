"""A change to a path that is out of scope. As info, a change to a file that the active plan does not list.

```markdown
## Files to touch
- app/routes.py

## Out of scope
- `migrations/`
```

The change is what is uncommitted or unsaved, with the branch's own commits. `stilltrue check --since main` holds a
whole pull request, or a worker agent's branch, to the notes. What was changed before the limit was written is fine.

Paths come from an "Out of scope" list or label, a checkpoint's `out_of_scope`, and sentences such as "don't touch
`legacy/`". A finished plan and an older checkpoint no longer bind. Notes, tests and lock files need not be in a plan's
list, and a change with more than ten other files is not held to it.

A path may be spelt from a slash or from another folder, such as `/admin/` for `src/admin/`, if only one fits.

Where a path is "append-only", or a note says never to edit an existing migration, new files are fine. A numbered script
must stay as it is, and a log may only gain lines.

**Fixes.** Undo the change to the file; add the file to the plan; lift the limit; ignore it in this file.

**Limits.** A topic that is out of scope, such as "pagination", cannot be checked. Neither can "don't edit it by hand".
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from stilltrue.claims.conventions import AppendOnly, OutOfScope, PlannedFile
from stilltrue.claims.scope import is_test, matches
from stilltrue.engine.finding import Finding, Fix, Related, Rule, Severity
from stilltrue.engine.order import newer
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.background import is_background
from stilltrue.notes.model import Shape
from stilltrue.repo.code.authorship import is_own_path
from stilltrue.rules.drift.ground import from_root, governs, is_numbered, rooted
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import Breach, report
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.edits import Edit
from stilltrue.text.languages import NOT_PROGRAMS, language_of

# A change with more files than this outside a plan is some other piece of work.
MAX_UNPLANNED = 10
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")


def check(snapshot: Snapshot) -> Iterable[Finding]:
    excluded = list(report(snapshot, RULE.name, _out_of_scope(snapshot)))
    unplanned = list(_unplanned(snapshot, {finding.at.path for finding in excluded}))
    return [*excluded, *(unplanned if len(unplanned) <= MAX_UNPLANNED else ())]


def _out_of_scope(snapshot: Snapshot) -> Iterator[Breach]:
    change = snapshot.repo.change
    for written in snapshot.ledger.claims(OutOfScope):
        if _has_ended(snapshot, written) or (is_background(written.entry.note) and not written.is_exact):
            continue
        claim = replace(rooted(snapshot, written), pattern=from_root(snapshot, written, written.pattern))
        for path in change.paths if claim.is_exact else _changed_work(snapshot):
            if not (_names(claim, path) and governs(claim, path) and _came_after(snapshot, claim, path)):
                continue
            if _is_undone(snapshot, path):
                continue
            is_new, is_gone = change.before(path) is None, not _exists(snapshot, path)
            if (is_new and claim.edits_only) or _is_planned_by_name(snapshot, path):
                continue
            if isinstance(claim, AppendOnly) and not _is_rewritten(snapshot, claim, path):
                continue
            happened = "deleted" if is_gone else "added" if is_new else "changed"
            yield Breach(
                claim=claim,
                cause=path if is_gone else written.pattern,
                places=[claim.location if is_gone else _first_change(snapshot, path)],
                what=f"`{path}` was {happened}",
                says="makes it append-only:" if isinstance(claim, AppendOnly) else "puts it out of scope:",
                of_file=not is_gone,
                remedy="Undo that",
                otherwise="lift the limit",
                code_fixes=partial(_undo, snapshot, path),
            )


def _is_rewritten(snapshot: Snapshot, claim: AppendOnly, path: str) -> bool:
    """A migration must stay as it is, and any other file may gain lines.

    Said of other code, "append-only" is about what that code stores. Nor does it mean a tool's index of migrations.
    """
    language = language_of(path)
    is_code = language == "sql" or (language is not None and language not in NOT_PROGRAMS)
    is_a_step = is_code and is_numbered(path)
    if not claim.is_exact and not is_a_step and (is_code or "migrat" in path.lower()):
        return False
    before, now = snapshot.repo.change.before(path), snapshot.tree.read(path)
    if before is None or now is None or before.path != path:
        return True
    old, new = ([line.rstrip() for line in each.text.splitlines() if line.strip()] for each in (before, now))
    remaining = iter(new)
    return old != new if is_a_step else not all(line in remaining for line in old)


def _unplanned(snapshot: Snapshot, reported: set[str]) -> Iterator[Finding]:
    planned = snapshot.ledger.claims(PlannedFile)
    changed = _changed_work(snapshot) if planned else []
    # A plan is in hand once the change touches one of its files.
    active = {claim.entry.note for claim in planned if any(_names(claim, path) for path in changed)}
    for path in changed:
        listed = [claim for claim in planned if claim.entry.note in active and governs(claim, path)]
        exempt = path in reported or is_test(path) or path.endswith(_LOCK_FILES) or not is_own_path(path)
        exempt = exempt or _is_undone(snapshot, path)
        if listed and not exempt and _exists(snapshot, path) and not any(_names(claim, path) for claim in planned):
            last = listed[-1]
            yield Finding(
                rule=RULE.name,
                message=f"`{path}` was changed, but is not among the files of {last.location.file_name}.",
                advice="Add it to the plan, or undo the change.",
                of_file=True,
                at=_first_change(snapshot, path),
                key=("unplanned",),
                severity=Severity.INFO,
                related=(Related(last.location, "The plan's files"),),
                fixes=partial(_plan_or_undo, snapshot, last, path),
            )


def _has_ended(snapshot: Snapshot, claim: OutOfScope) -> bool:
    """A limit "for this session" ends with the next checkpoint."""
    others = (note for note in snapshot.notes if note.checkpoint and note is not claim.entry.note)
    stamps = (next((entry for entry in note.entries if entry.live), None) for note in others)
    return claim.for_session and any(stamp and newer(snapshot, stamp, claim.entry) is stamp for stamp in stamps)


def _changed_work(snapshot: Snapshot) -> list[str]:
    notes = {note.path for note in snapshot.notes}
    return [path for path in snapshot.repo.change.paths if path not in notes and not path.startswith(".stilltrue/")]


def _is_undone(snapshot: Snapshot, path: str) -> bool:
    """Unsaved text may have taken back what git still sees on the disk."""
    before = snapshot.repo.change.before(path) if path in snapshot.tree.unsaved else None
    return bool(before and before.path == path and before.text.splitlines() == snapshot.tree.unsaved[path].splitlines())


def _names(claim: OutOfScope | PlannedFile, path: str) -> bool:
    return any(matches((claim.pattern,), form) for form in (path, path.removeprefix(claim.scope.folder)))


def _is_planned_by_name(snapshot: Snapshot, path: str) -> bool:
    """One file that a plan lists is an exception to the folder that it rules out."""
    return any(claim.pattern == path for claim in snapshot.ledger.claims(PlannedFile))


def _came_after(snapshot: Snapshot, claim: OutOfScope, path: str) -> bool:
    change = snapshot.repo.change
    if path in change.uncommitted:
        return snapshot.tree.git is None or change.base is not None
    commit = Recording(snapshot, claim).commit
    return commit is not None and path in change.committed_after(commit)


def _exists(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.tree.unsaved or snapshot.tree.on_disk(path)


def _first_change(snapshot: Snapshot, path: str) -> Location:
    document = snapshot.tree.read(path) or Document(path, "")
    lines = (document.trimmed(document.line_span(line)) for line in sorted(snapshot.repo.change.added_lines(path)))
    return document.at(next((span for span in lines if span.start < span.end), document.line_span(1)))


def _undo(snapshot: Snapshot, path: str) -> Iterator[Fix]:
    before, now = snapshot.repo.change.before(path), snapshot.tree.read(path)
    if before and now and before.path == path:
        yield Fix(f"Undo all changes to {path}", (Edit(now, Span(0, len(now.text)), before.text),))


def _plan_or_undo(snapshot: Snapshot, last: PlannedFile, path: str) -> Iterator[Fix]:
    document = last.entry.document
    opening = document.text[document.line_span(last.location.line).start : last.span.start]
    if last.entry.shape is Shape.ITEM and len(opening.split()) <= 2:
        item = f"\n{opening}{path}{'`' if opening.endswith('`') else ''}"
        end = document.line_span(document.line_of(last.entry.span.end - 1)).end
        yield Fix(f"Add {path} to the plan", (Edit.insert(document, end, item),))
    else:
        ticks = "`" if opening.endswith("`") else ""
        yield Fix(f"Add {path} to the plan", (Edit.insert(document, last.span.start, f"{path}{ticks}, {ticks}"),))
    yield from _undo(snapshot, path)


RULE = Rule(
    name="scope-drift",
    summary="a change to a path that is out of scope; as info, to a file outside the plan's list",
    check=check,
)
