"""A library that a live entry says is in use has left every manifest and import.

An agent that is told to use it installs it again.

```markdown
We use `marked` to render the newsletter.
```

> The note says that marked is in use, but it left package.json in 7d41b0a on 2026-07-30. Update the note.

## Evidence

The entry states that the library is in use; a bare mention is not enough. A manifest listed it while the line stood,
and now no manifest, import or settings file of its own shows it. A library that is in a note's stack and was never
seen in a manifest is passed over. So are databases, hosts and other services, since they need no package.

## Fixes

- **Remove** the line, strike it through, or mark the decision as superseded.
"""

from collections.abc import Iterator

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Kind
from stilltrue.claims.model import Bans, Uses
from stilltrue.engine.finding import Finding, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import dependency_on, sign_of
from stilltrue.notes.model import Role
from stilltrue.repo.past_manifests import manifests_at, past_packages
from stilltrue.rules.stale.reporting import Stale, departure, stale_findings, stood_before, witness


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
    if claims and all(manifest.parsed for manifest in manifests):
        unlisted = (claim for claim in claims if not dependency_on(claim.technology, manifests))
        yield from stale_findings(snapshot, RULE.name, filter(None, (_stale(snapshot, claim) for claim in unlisted)))


def _stale(snapshot: Snapshot, claim: Uses) -> Stale | None:
    repo, technology = snapshot.repo, claim.technology
    paths = [manifest.path for manifest in repo.manifests.all]
    then = dependency_on(technology, manifests_at(snapshot.tree, repo.history, witness(snapshot, claim)))
    once = (
        name
        for ecosystem, name in past_packages(repo.history, repo.manifests)
        if technology.has_package(ecosystem, name)
    )
    name = then.name if then else next(once, None)
    if name is None:
        ecosystems = {manifest.ecosystem for manifest in repo.manifests.all}
        is_expected = claim.chosen and claim.entry.note.role is Role.STANDING and technology.kind is Kind.LIBRARY
        if is_expected and not technology.ecosystems.isdisjoint(ecosystems) and not sign_of(snapshot, technology):
            message = f"The note says that {technology.name} is in use, but no manifest or import shows it."
            return Stale(claim, technology.name, message, frozenset({Doubt.NEVER_SEEN}))
        return None
    if sign_of(snapshot, technology) or (technology.kind is Kind.TOOL and _is_still_named(snapshot, name)):
        return None
    in_head = dependency_on(technology, manifests_at(snapshot.tree, repo.history, snapshot.tree.head))
    when = departure(snapshot, name, [*paths, *([then.name_at.path] if then else [])], in_head=in_head is not None)
    where = then.name_at.path if then else "the manifests"
    return Stale(
        claim,
        technology.name,
        f"The note says that {technology.name} is in use, but it left {where} {when}. Update the note.",
        Doubt.GONE_BEFORE.when(not then and not (when.commit and stood_before(snapshot, claim, when.commit))),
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
