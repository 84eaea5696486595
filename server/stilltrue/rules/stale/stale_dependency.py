"""A library that a live entry says is in use has left every manifest and import.

An agent that is told to use it installs it again.

```markdown
We use `marked` to render the newsletter.
```

> marked is no longer a dependency: it was removed from package.json in 7d41b0a on 2026-07-30.

## Evidence

The entry states that the library is in use, or runs it, as in `npx jest`; a bare mention is not enough. A manifest
listed it while the line stood, and now no manifest, import or settings file of its own shows it. A package manager is
reported once another's lock file has replaced its own. Databases, hosts and other services are left alone, since they
need no package. So is a library that left over ten commits ago and that the code still names: it may come with another.

A tool that a note about today names is gone when a settings file or workflow of that name, such as `netlify.toml`, was
deleted after the line was written, and only prose still names it.

A package of the project's own, such as `@shop/ui` or the one after `cargo -p` or `pnpm --filter`, is gone when a
manifest had that name as the line was written, and no file but prose has it now.

## Fixes

- **Change to …** follows a package's rename.
- **Remove** the line, strike it through, or mark the decision as superseded.
"""

from collections.abc import Iterator

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Kind, Technology
from stilltrue.claims.mentions import is_one_of_a_choice
from stilltrue.claims.model import Bans, Uses
from stilltrue.claims.readers.commands import Invocation
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.recency import is_recent
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import dependency_on, sign_of
from stilltrue.notes.model import Role
from stilltrue.repo.past_manifests import manifests_at, past_packages
from stilltrue.rules.stale.departures import departure
from stilltrue.rules.stale.own_packages import lost_packages
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.programs import replaced_manager
from stilltrue.rules.stale.reporting import can_judge, stale_findings, stood_before, witness
from stilltrue.rules.stale.tools import departed_tools


def check(snapshot: Snapshot) -> Iterator[Finding]:
    manifests = snapshot.repo.manifests.all
    # Where a note says that it was dropped, the fault is between the notes.
    dropped = {
        ban.technology for ban in snapshot.ledger.claims(Bans) if ban.dropped and ban.entry.note.role is Role.LOG
    }
    claims = [
        claim
        for claim in snapshot.ledger.claims(Uses)
        if claim.technology.kind in (Kind.LIBRARY, Kind.TOOL) and claim.technology.packages
        if not (claim.technology in dropped and claim.entry.note.role is Role.LOG)
    ]
    if not all(manifest.parsed for manifest in manifests):
        return
    unlisted = (claim for claim in claims if not dependency_on(claim.technology, manifests))
    places = [_stale(snapshot, claim, claim.technology) for claim in unlisted]
    today = (claim for claim in snapshot.ledger.claims(Uses) if claim.entry.note.role is Role.STANDING)
    places += [replaced_manager(snapshot, claim, claim.technology, ever=False) for claim in today if claim.chosen]
    for run in filter(can_judge, snapshot.ledger.claims(Invocation)):
        tool = snapshot.vocabulary.named(run.program) if run.path == run.program else None
        is_ours = tool and tool.kind in (Kind.LIBRARY, Kind.TOOL) and snapshot.vocabulary.is_own(tool)
        if tool and is_ours and not dependency_on(tool, manifests):
            places.append(_stale(snapshot, run, tool))
    yield from stale_findings(
        snapshot, RULE.name, [*filter(None, places), *departed_tools(snapshot), *lost_packages(snapshot)]
    )


def _stale(snapshot: Snapshot, claim: Uses | Invocation, technology: Technology) -> Stale | None:
    repo, is_run = snapshot.repo, isinstance(claim, Invocation)
    paths = [manifest.path for manifest in repo.manifests.all]
    then = dependency_on(technology, manifests_at(snapshot.tree, repo.history, witness(snapshot, claim)))
    once = (
        name
        for ecosystem, name in past_packages(repo.history, repo.manifests)
        if technology.has_package(ecosystem, name)
    )
    name = then.name if then else next(once, None)
    if name is None or (is_run and not then) or sign_of(snapshot, technology):
        return None
    if (is_run or technology.kind is Kind.TOOL) and _is_still_named(snapshot, name):
        return None
    in_head = dependency_on(technology, manifests_at(snapshot.tree, repo.history, snapshot.tree.head))
    when = departure(snapshot, name, [*paths, *([then.name_at.path] if then else [])], in_head=in_head is not None)
    # It may come with another package or from a CDN. Just after its removal, what is left is more likely left over.
    is_long_gone = not is_recent(snapshot, when.commit)
    may_come_otherwise = is_long_gone and not snapshot.absent_names([technology.name.partition(".")[0]])
    where = then.name_at.path if then else "the manifests"
    return Stale(
        claim,
        technology.name,
        f"{technology.name} is no longer a dependency: it was removed from {where} {when}.",
        Doubt.GONE_BEFORE.when(not then and not (when.commit and stood_before(snapshot, claim, when.commit)))
        | Doubt.MAY_BE_ELSEWHERE.when(may_come_otherwise)
        | Doubt.EXAMPLE.when(is_one_of_a_choice(claim)),
        left=when,
    )


def _is_still_named(snapshot: Snapshot, package: str) -> bool:
    """A tool may be run from a script, a hook or CI, with no manifest to list it."""
    word = package.rpartition("/")[2].partition("-")[0]
    return not snapshot.absent_names([word])


RULE = Rule(
    name="stale-dependency",
    summary="a library listed as in use has left every manifest and import",
    check=check,
)
