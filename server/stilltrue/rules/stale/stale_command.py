"""A script, task, flag or subcommand that a live entry says to run is not there.

```markdown
Fill the database with `npm run seed:demo`.
```

> The script `seed:demo` was renamed to `db:seed` in 51c0de2 on 2026-05-08.

Commands are read from code spans and shell blocks. Nothing is run.

## Evidence

- A manifest had the script when the line was written, and none has now. That covers npm, pnpm, Yarn, Bun, uv, Poetry,
  PDM, `make` and `just`.
- No manifest has an `npm run` or `pnpm run` script, or a target, that a note about today
  [plainly relies](stale-path.md#evidence) on.
- The project's own program declared the flag or subcommand when the line was written, and takes it nowhere now.
- A task of Gradle, Maven, Rake, Task, Composer, Deno, mise, Poe, Hatch, tox or Nox, or its plugin, has gone.
- The file that `git submodule`, `docker compose`, `pre-commit` or the like needs was deleted.
- The project has another package manager's lock file, and none of this one's. Either it had one when the line was
  written, or the line installs with it.

The rule is quiet about scripts while a manifest does not parse, and where a Makefile's includes or patterns could
supply the target.

## Fixes

- **Change to …** follows a rename, where a new script runs the same command. `check --fix` applies it.
  For a flag or subcommand it offers the one that stands in its place.
- **Remove** the line, or strike it through.
"""

import re
from collections.abc import Iterator

from stilltrue.claims.references import CommandReference
from stilltrue.engine.finding import Finding, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.manifests import Manifest, Script
from stilltrue.repo.past_manifests import manifests_at
from stilltrue.rules.stale.departures import departure
from stilltrue.rules.stale.options import lost_options, search_ahead
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.programs import lost_programs
from stilltrue.rules.stale.reliance import is_plainly_meant
from stilltrue.rules.stale.reporting import PLACEHOLDER, stale_findings, witness
from stilltrue.text.edits import Edit

_OF_PACKAGES = ("npm", "python")
_FILES = {
    "npm": ("package.json", ("package.json",)),
    "make": ("Makefile", ("Makefile", "makefile", "Makefile.in", "Makefile.am")),
    "just": ("justfile", ("justfile", "Justfile")),
}


def check(snapshot: Snapshot) -> Iterator[Finding]:
    manifests = snapshot.repo.manifests
    present: set[tuple[str, str]] = {(script.runner, script.name) for script in manifests.scripts}
    unknown = {manifest.runner for manifest in manifests.all if not manifest.scripts_complete}
    # `pnpm vitest` and `uv run pytest` run a package's own program.
    programs = {dependency.name for dependency in manifests.dependencies}
    claims = [
        claim
        for claim in snapshot.ledger.claims(CommandReference)
        if (claim.runner, claim.script) not in present and unknown.isdisjoint((claim.runner, None))
        if claim.is_only_a_script or claim.script not in programs
    ]
    scripts = [stale for claim in claims if (stale := _stale(snapshot, claim))]
    told = {(each.claim.entry, each.claim.sentence.span.start) for each in scripts}
    others = (*lost_programs(snapshot), *lost_options(snapshot))
    apart = (each for each in others if (each.claim.entry, each.claim.sentence.span.start) not in told)
    return stale_findings(snapshot, RULE.name, [*scripts, *apart])


def _stale(snapshot: Snapshot, claim: CommandReference) -> Stale | None:
    repo, name = snapshot.repo, claim.script
    noun = "script" if claim.runner in _OF_PACKAGES else "target"
    commit = witness(snapshot, claim)
    then = manifests_at(snapshot.tree, repo.history, commit)
    old = _named(then, claim)
    if old is None:
        return _never_was(snapshot, claim)
    path = old.name_at.path
    in_head = _named(manifests_at(snapshot.tree, repo.history, snapshot.tree.head), claim) is not None
    when = departure(snapshot, name, [path], in_head=in_head, after=commit)
    earlier = {script.name for manifest in then for script in manifest.scripts}
    same = [each for each in repo.manifests.scripts if each.name not in earlier and _body(each) == _body(old) != ""]
    if len(same) != 1 or same[0].name_at.path != path:
        return Stale(claim, f"{claim.runner} {name}", f"The {noun} `{name}` was removed from {path} {when}.", left=when)
    new = same[0]
    return Stale(
        claim,
        f"{claim.runner} {name}",
        f"The {noun} `{name}` was renamed to `{new.name}` {when}.",
        evidence=(Related(new.name_at, f"The {noun} is here."),),
        update=Edit(
            claim.entry.document,
            claim.span,
            new.name if " run " in claim.command or not claim.command.startswith("npm") else f"run {new.name}",
        ),
        title=f"Change to {new.name}",
        safe=True,
    )


def _never_was(snapshot: Snapshot, claim: CommandReference) -> Stale | None:
    tree, manifests = snapshot.tree, snapshot.repo.manifests.all
    if not claim.is_only_a_script or PLACEHOLDER.search(claim.command) or not is_plainly_meant(snapshot, claim):
        return None
    # A template's or an example's manifest may have it, and so may a submodule's or one that a tool writes.
    kind, names = _FILES[claim.runner]
    paths = [path for name in names for path in tree.listing.named(name)]
    declared = re.compile(rf'(?:^|"){re.escape(claim.script)}[":]', re.MULTILINE)
    if any(each and declared.search(each.text) for each in map(tree.read, paths)):
        return None
    if not any(each.runner == claim.runner for each in manifests):
        is_another_kind = claim.runner == "npm" and any(each.ecosystem for each in manifests)
        if paths or not is_another_kind or ".gitmodules" in tree.listing or tree.on_disk(kind):
            return None
        message = f"The project has no {kind}, so `{claim.command}` cannot run."
        return Stale(claim, claim.command, message, event=f"no {kind}")
    noun = "script" if claim.runner == "npm" else "target"
    return Stale(claim, claim.command, f"No {kind} has the {noun} `{claim.script}`.")


def _named(manifests: list[Manifest], claim: CommandReference) -> Script | None:
    """Of the manifests that have it, the note's own comes first."""
    nearest = sorted(manifests, key=lambda each: each.folder != claim.entry.note.folder)
    scripts = (script for manifest in nearest for script in manifest.scripts)
    return next((each for each in scripts if (each.runner, each.name) == (claim.runner, claim.script)), None)


def _body(script: Script) -> str:
    """What it runs: the rest of its line in a manifest, or the first line of a recipe."""
    document, line = script.name_at.document, script.name_at.line
    if script.runner in _OF_PACKAGES:
        return document.text[script.name_at.span.end : document.line_span(line).end].strip(' ":,=')
    return document.line_text(line + 1).strip() if line < document.line_count else ""


RULE = Rule(
    name="stale-command",
    summary="a script or target that a live entry says to run is gone",
    check=check,
    ask_ahead=search_ahead,
)
