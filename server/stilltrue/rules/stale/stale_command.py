"""A script or target that a live entry says to run is gone.

```markdown
Fill the database with `npm run seed:demo`.
```

> The script `seed:demo` was renamed to `db:seed` in 51c0de2 on 2026-05-08. Update the note.

It reads `npm`, `pnpm`, `yarn`, `bun`, `make`, `just`, and the `run` of `uv`, `poetry` and `pdm`, in code spans and
shell blocks. Nothing is run.

## Evidence

A manifest had the script when the line was written, and now no package.json, pyproject.toml, Makefile or justfile
of the project has it. An `npm run` script that no manifest is known to have had is reported only where the
history is missing, as in a shallow clone. The rule is quiet while a manifest does not parse, and where a Makefile's
includes or patterns could supply the target.

## Fixes

- **Change to …** follows a rename, where a new script runs the same command. `check --fix` applies it.
- **Remove** the line, or strike it through.
"""

from collections.abc import Iterator

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.references import CommandReference
from stilltrue.engine.finding import Finding, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Kind, Role
from stilltrue.repo.manifests import Manifest, Script
from stilltrue.repo.past_manifests import manifests_at
from stilltrue.rules.stale.reporting import PLACEHOLDER, Stale, can_judge, departure, stale_findings, witness
from stilltrue.text.edits import Edit

_OF_PACKAGES = ("npm", "python")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    manifests = snapshot.repo.manifests
    present: set[tuple[str, str]] = {(script.runner, script.name) for script in manifests.scripts}
    unknown = {manifest.runner for manifest in manifests.all if not manifest.scripts_complete}
    # `pnpm vitest` and `uv run pytest` run a package's own program.
    present |= {(runner, dependency.name) for dependency in manifests.dependencies for runner in _OF_PACKAGES}
    claims = [
        claim
        for claim in snapshot.ledger.claims(CommandReference)
        if (claim.runner, claim.script) not in present and unknown.isdisjoint((claim.runner, None))
    ]
    return stale_findings(snapshot, RULE.name, filter(None, (_stale(snapshot, claim) for claim in claims)))


def _stale(snapshot: Snapshot, claim: CommandReference) -> Stale | None:
    repo, name = snapshot.repo, claim.script
    noun = "script" if claim.runner in _OF_PACKAGES else "target"
    commit = witness(snapshot, claim)
    then = manifests_at(snapshot.tree, repo.history, commit)
    old = _named(then, claim)
    if old is None:
        is_today = claim.entry.note.role is Role.STANDING and claim.entry.kind is not Kind.TASK
        is_npm_run = claim.runner == "npm" and " run " in claim.command
        if is_today and is_npm_run and any(each.runner == "npm" for each in repo.manifests.all):
            return Stale(
                claim,
                claim.command,
                f"No package.json has the script `{name}`. Update the note.",
                Doubt.NEVER_SEEN.when(not (repo.history.is_missing and _is_plainly_a_script(claim))),
            )
        return None
    path = old.name_at.path
    in_head = _named(manifests_at(snapshot.tree, repo.history, snapshot.tree.head), claim) is not None
    when = departure(snapshot, name, [path], in_head=in_head, after=commit)
    earlier = {script.name for manifest in then for script in manifest.scripts}
    same = [each for each in repo.manifests.scripts if each.name not in earlier and _body(each) == _body(old) != ""]
    if len(same) != 1 or same[0].name_at.path != path:
        return Stale(claim, f"{claim.runner} {name}", f"The {noun} `{name}` left {path} {when}. Update the note.")
    new = same[0]
    return Stale(
        claim,
        f"{claim.runner} {name}",
        f"The {noun} `{name}` was renamed to `{new.name}` {when}. Update the note.",
        evidence=(Related(new.name_at, f"The {noun} is here."),),
        update=Edit(
            claim.entry.document,
            claim.span,
            new.name if " run " in claim.command or not claim.command.startswith("npm") else f"run {new.name}",
        ),
        title=f"Change to {new.name}",
        safe=True,
    )


def _is_plainly_a_script(claim: CommandReference) -> bool:
    """Yarn and Bun also run a package's programs, and npm has a script `env` of its own."""
    if claim.may_be_to_come or Doubt.BACKGROUND in claim.doubts or PLACEHOLDER.search(claim.command):
        return False
    return can_judge(claim) and claim.command.startswith(("npm", "pnpm")) and claim.script != "env"


def _named(manifests: list[Manifest], claim: CommandReference) -> Script | None:
    scripts = (script for manifest in manifests for script in manifest.scripts)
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
)
