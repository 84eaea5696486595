"""A file or folder that a live entry relies on is gone.

An agent that is sent to it searches, guesses, or makes it again.

```markdown
Opening hours are worked out in `src/hours.ts`.
```

> `src/hours.ts` was renamed to `src/calendar/hours.ts` in 3f2a1c9 on 2026-04-22.

Paths are read from code spans, links, plain text, shell commands, tree drawings and a checkpoint's lists.
A subagent, a skill or a slash command is known by its name alone, as in `db-reviewer` and `/ship`.
`src/jobs/*.py` relies on its folder. A rule file's glob counts once the files that it matched have moved or gone.

## Evidence

Most things that look like a missing path are routes, packages, branches or plans. So a warning needs one of these:

- the path was there when the line was written, or came and went after that;
- a note about today names a path that was renamed, or plainly relies on one that was deleted;
- it never existed, its first folder does, and its parts lead to exactly one real file
  (`src/core/models.py` for `src/shop/core/models.py`);
- it never existed, and a note about today plainly relies on it: the note links to it, one other file has its name,
  or a short sentence names it as a file below a folder that exists;
- it opens a line of a list, a table or a drawing in which three others, and two in three, are real, and it is a
  source file, which may have moved into a subfolder, or was once there;
- a link leads to a heading that its Markdown page does not have, but for one within a skill's side page.

A note does not plainly rely on a placeholder such as `src/[name].ts`, an example, an output, a plan or another
repository's file. Nor does a note that misses with most of the paths and scripts that it names, as a copied guide does,
unless the history is missing, as in a shallow clone.

A path counts as present if any file ends with its parts, or if git ignores it. These are passed over:

- a sentence that narrates, plans or rules something out, but for [a mention in passing](../sentences.md#in-passing);
- a bare name after a folder outside the project, such as `~/guides/`;
- a file that comes and goes, that the note says to write, or that is in a tool's hidden folder;
- a path that leaves out three parts or more, such as `src/main/java/`;
- a path in a folder that the note says is gone (in a rulebook, the same entry must say it);
- a side page, a finished plan or one for a piece of work that nobody has edited in the last ten commits, or, in a
  memory bank or `.planning/`, since its first day;
- a rule file of over 2,000 lines that nobody keeps up, which is a tool's bundle;
- a memory or a side page that is named after a piece of work, such as `search_plan.md`;
- a bare file name in a skill, and a path in brackets, in a long sentence or far down in an ADR.

What left [long ago](../sentences.md#confidence) may be only a hint. More than five things that one commit took from a
note, or any that it took from one ADR, make one finding.

**A denial**, such as "there is no `Makefile`" or "this project has no tests", is a warning if it was true when it was
written, and the file or a test has been added since. Tests that a script or a workflow runs need no history.

## Fixes

- **Change to …** follows the rename, also of a small file that was edited as it moved. `check --fix` applies it.
  For a path that never existed, or a heading, it is only offered.
- **Remove** the line, or strike it through.
"""

import posixpath
from collections.abc import Iterator

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.placement import is_specimen
from stilltrue.claims.records import is_a_record
from stilltrue.claims.references import PathReference
from stilltrue.engine.finding import Finding, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.front_matter import has_choices, too_many_choices
from stilltrue.notes.model import Progress, Role, Shape
from stilltrue.repo.code import spans_of
from stilltrue.repo.history import Commit
from stilltrue.repo.listing import is_vendored
from stilltrue.repo.moves import KEEPERS
from stilltrue.rules.stale.absent_paths import never_was, never_was_but_listed
from stilltrue.rules.stale.denials import disproved_denials
from stilltrue.rules.stale.departures import Departure
from stilltrue.rules.stale.globs import lost_rule_globs
from stilltrue.rules.stale.guides import lost_guides
from stilltrue.rules.stale.headings import lost_headings
from stilltrue.rules.stale.inventories import missing_from_inventories
from stilltrue.rules.stale.path_doubts import doubts_about, is_loosely_named
from stilltrue.rules.stale.path_lookup import candidates, in_order, resolve, respelt
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reliance import describes_today, is_plainly_meant
from stilltrue.rules.stale.reporting import is_understood, named_in_passing, stale_findings, stood_before, witnesses
from stilltrue.text.gaps import record


def check(snapshot: Snapshot) -> Iterator[Finding]:
    tree = snapshot.tree
    claims = [*snapshot.ledger.claims(PathReference), *named_in_passing(snapshot, PathReference)]
    cut = {claim for claim in claims if has_choices(claim.path) and not claim.is_link}
    record(*(too_many_choices(claim.entry.note.path) for claim in cut))
    claims = [claim for claim in claims if claim not in cut]
    missing = [claim for claim in claims if not _is_there(snapshot, claim)]
    listed = missing_from_inventories(claims, set(missing))
    missing = [claim for claim in _not_under_the_projects_name(snapshot, claims, missing) if not is_a_record(claim)]
    found = [(claim, stale) for claim in missing if (stale := _stale(snapshot, claim, is_listed=claim in listed))]
    meant = {claim: (stale.cause, *candidates(claim), *_in_packages(snapshot, claim)) for claim, stale in found}
    ignored = tree.ignored(path for paths in meant.values() for path in paths)
    found = [(claim, stale) for claim, stale in found if ignored.isdisjoint(meant[claim])]
    # In a drawing, what is under a missing folder is the same fault.
    folders = {(claim.entry, f"{claim.path.rstrip('/')}/") for claim, stale in found if not stale.doubts}
    places = [stale for claim, stale in found if (claim.entry, claim.drawn_under) not in folders]
    yield from stale_findings(snapshot, RULE.name, places)
    yield from stale_findings(snapshot, RULE.name, lost_headings(snapshot))
    yield from stale_findings(snapshot, RULE.name, disproved_denials(snapshot))
    yield from stale_findings(snapshot, RULE.name, lost_guides(snapshot))
    yield from lost_rule_globs(snapshot, RULE.name)


def _not_under_the_projects_name(
    snapshot: Snapshot, claims: list[PathReference], missing: list[PathReference]
) -> Iterator[PathReference]:
    """A drawing may hang from the project's name. A folder may have had that name too, or have it now: `shop/shop/`."""
    tree, drawn = snapshot.tree, [each for each in claims if each.drawn_root and each.drawn_under]
    roots = {(each.entry, each.drawn_under) for each in set(drawn).difference(missing)}
    doubled = {
        each.entry
        for each in drawn
        if each.path == each.drawn_under * 2 or f"{tree.root.name}/".endswith(each.drawn_under)
    }
    for claim in missing:
        is_at_the_top = claim.entry in doubled and claim.path.partition("/")[2].rstrip("/") in tree.listing
        if not is_at_the_top and (claim.drawn_under or (claim.entry, claim.path) not in roots):
            yield claim


def _in_packages(snapshot: Snapshot, claim: PathReference) -> list[str]:
    """`vendor/bin/` may be the build output of one package."""
    is_output = is_vendored(claim.path) and not claim.is_link
    return [each.folder + claim.path.strip("/") for each in snapshot.repo.manifests.all] if is_output else []


def _is_there(snapshot: Snapshot, claim: PathReference) -> bool:
    tree = snapshot.tree
    # A `.gitkeep` only stands for its folder.
    if resolve(claim, tree.listing) or f"/{claim.path}".endswith(KEEPERS):
        return True
    # A note that is a link was written where its file is.
    real = tree.real_path(claim.entry.note.path) or ""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(real), claim.path))
    if beside in tree.listing or beside.startswith("../"):  # or in another repository
        return True
    # What lies below a submodule or a link is not listed.
    opaque = (parent for path in candidates(claim) for parent in _parents(path) if parent in tree.listing.files)
    return any(opaque) or any(path in tree.unsaved or tree.on_disk(path) for path in candidates(claim))


def _parents(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path


def _stale(snapshot: Snapshot, claim: PathReference, *, is_listed: bool) -> Stale | None:
    if (found := _gone(snapshot, claim, is_listed=is_listed)) or Doubt.IN_PASSING in claim.doubts:
        return found
    return never_was(snapshot, claim) or (never_was_but_listed(snapshot, claim) if is_listed else None)


def _gone(snapshot: Snapshot, claim: PathReference, *, is_listed: bool) -> Stale | None:
    history, head = snapshot.repo.history, snapshot.tree.head
    uncommitted = resolve(claim, history.files_at(head)) if head else None
    departed = uncommitted or resolve(claim, history.departed)
    if departed is None:
        return None
    known = next(filter(None, (resolve(claim, history.files_at(each)) for each in witnesses(snapshot, claim))), None)
    old = uncommitted or known or departed
    commit = None if uncommitted else history.departure(old)
    new = snapshot.repo.moves.successor(old)
    note = claim.entry.note
    if new == note.path and claim.entry.passage_at(claim.span).shape is Shape.HEADING:
        return None  # its own old title misleads nobody
    if new and "/" in new and f"`{new}`" in claim.entry.passage_at(claim.span).prose.text.replace("/`", "`"):
        return None  # the note knows
    is_relied_on = Doubt.IN_PASSING not in claim.doubts
    if not (known or (is_relied_on and (is_listed or _was_meant(snapshot, claim, old, new, commit)))):
        return None
    doubts, when = doubts_about(snapshot, claim, old, new), Departure(commit)
    found = Stale(
        claim, old, "", doubts, left=when, is_loose=is_loosely_named(snapshot, claim, old, new, is_listed=is_listed)
    )
    if new is None:
        message = f"`{_shown(claim)}` was deleted {when}."
        return found._replace(message=message, evidence=_echoes(snapshot, claim), home=old)
    message, edit = f"`{_shown(claim)}` was renamed to `{new}` {when}.", respelt(claim, old, new)
    is_in_use = is_specimen(old) or not is_specimen(new)  # what went to an archive is as good as deleted
    return found._replace(message=message, update=edit, title=f"Change to {new}", safe=True, is_renamed=is_in_use)


def _echoes(snapshot: Snapshot, claim: PathReference) -> tuple[Related, ...]:
    """The file's bare name elsewhere in the note, which is to be mended with it but would prove nothing alone."""
    document, name = claim.entry.document, posixpath.basename(claim.path)
    if name == claim.path or "." not in name or snapshot.tree.listing.named(name):
        return ()
    spans = (span for span in spans_of(name, document.text) if document.text[span.start - 1] not in "/-.")
    return tuple(Related(document.at(span), "It is named here too.") for span in spans)


def _was_meant(snapshot: Snapshot, claim: PathReference, old: str, new: str | None, commit: Commit | None) -> bool:
    """For a path that was not there when its line was written."""
    is_spelt_out = "/" in claim.path.strip("/")
    if claim.entry.note.role is not Role.LOG and is_spelt_out and (not commit or stood_before(snapshot, claim, commit)):
        return True
    # A project that was once a folder may still be called by that folder's name.
    if new == old.partition("/")[2] or not (describes_today(claim) or claim.entry.progress is Progress.OPEN):
        return False
    # Many folders end in `domain/models/`.
    is_that_one = is_spelt_out and (old in candidates(claim) or old in snapshot.repo.history.departed.files)
    # `infra/db.rs` for `crates/infra/src/db.rs` is shorthand, whatever was once there.
    if new and old not in candidates(claim) and in_order(claim.path.split("/"), new):
        return False
    return bool(new and is_that_one and describes_today(claim)) or _is_still_counted_on(snapshot, claim, old, commit)


def _is_still_counted_on(snapshot: Snapshot, claim: PathReference, old: str, deletion: Commit | None) -> bool:
    """For a path that had gone before its line was last edited. A bare `RULES.md` may be any file of that kind."""
    is_one_file = old in candidates(claim) and not posixpath.splitext(claim.path)[0].isalpha()
    is_exact = "/" in claim.path.strip("/") or is_one_file
    if not is_exact or Doubt.LONG in claim.doubts or not is_understood(claim):
        return False
    if is_plainly_meant(snapshot, claim):
        return True
    # A line from the very commit that deleted the file was written while it was there.
    written = snapshot.repo.history.written_in(claim.location)
    return bool(written and deletion and written.sha == deletion.sha)


def _shown(claim: PathReference) -> str:
    return claim.path.removeprefix("./")


RULE = Rule(
    name="stale-path",
    summary="a file or folder that a live entry relies on is gone",
    check=check,
)
