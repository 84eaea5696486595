"""A live entry gives a version that every manifest has left.

An agent writes code for the version that it is told.

```markdown
- Vite 5 for the build
```

> Vite 5 here, but now ^7.0.4 in package.json.

## Evidence

Every manifest that names the package or the runtime rules that version out. A note about today needs nothing more
for a major version. A minor version, or any version in a log or a plan, must also have been right when the line was
written. So must a version ahead of the manifest's in running text, which may be a wish. "3.4 or later" is stale only
when the project has raised its lowest supported runtime. A package that gives no version has that of its catalog,
workspace, parent or bill of materials.

In any wording and language, a version is also stale if the repository had exactly that one when the line was written,
and has it nowhere now: in a manifest, an image's tag, a workflow, or a property such as `jooq.version`. So is the
project's own version, after its name or a label such as "Version". "Since 1.2" dates something, and stays true.

A note that quotes the manifest's range, such as `>=22`, is taken to mean any other version that it gives.
A version that the note holds the project to ("stay on", "pinned to") is the business of
[version-drift](version-drift.md).

## Fixes

- **Change to …** writes the manifest's version, to as many places as the note had. `check --fix` leaves this to you,
  since the manifest may be the wrong one.
- **Remove** the line, or strike it through.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.doubts import UNCLEAR, Doubt
from stilltrue.claims.figures import Figure
from stilltrue.claims.lexicon import Kind
from stilltrue.claims.mentions import quotes_the_range
from stilltrue.claims.model import Bound, Version
from stilltrue.claims.placement import is_tooling
from stilltrue.claims.references import relying_passages
from stilltrue.engine.finding import Finding, Related, Rule
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.usage import Declared, declared_versions
from stilltrue.notes.model import Role, Shape
from stilltrue.repo.manifests.versions import Number
from stilltrue.repo.past_manifests import manifests_at
from stilltrue.rules.stale.changed_versions import changed_versions
from stilltrue.rules.stale.place import Stale
from stilltrue.rules.stale.reporting import stale_findings, witness
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit

# No product is at version 3000, but a port may be.
MAX_MAJOR_AHEAD = 100
MAX_MAJOR_AHEAD_OF_ZERO = 2
MAX_MAJORS_APART = 4  # further off, and with no history, it is more likely another package of that name
_SIDES = {"frontend", "backend"}


def check(snapshot: Snapshot) -> Iterator[Finding]:
    if not all(manifest.parsed for manifest in snapshot.repo.manifests.all):
        return
    places: list[Stale] = []
    held = set()
    for claim in snapshot.ledger.claims(Version):
        is_held = claim.held or claim.bound is Bound.BELOW
        found = [] if is_held else list(_stale(snapshot, claim))
        places += found
        if is_held:
            held.add((claim.entry, claim.number_at))
    figures = (each for each in snapshot.ledger.claims(Figure) if (each.entry, each.span) not in held)
    places += [each for each in changed_versions(snapshot, figures) if not _is_among(each, places)]
    yield from stale_findings(
        snapshot, RULE.name, (each for each in places if not (_is_a_namesake(each) or _is_known(each)))
    )


def _is_a_namesake(place: Stale) -> bool:
    """True if the manifest gives the note's very version under that name, and the package that moved is another."""
    name, _, number = place.cause.rpartition(" ")
    given = rf"(?im)^\W*{re.escape(name.rpartition(':')[2])}\W+{re.escape(number)}\b"
    return number.count(".") > 1 and re.search(given, place.evidence[0].at.document.text) is not None


def _is_known(place: Stale) -> bool:
    return quotes_the_range(place.claim.entry.note, place.evidence[0].at.text)


def _is_among(place: Stale, places: list[Stale]) -> bool:
    return any(each.claim.entry is place.claim.entry and each.claim.span.covers(place.claim.span) for each in places)


def _stale(snapshot: Snapshot, claim: Version) -> Iterator[Stale]:
    declared = declared_versions(snapshot, claim.technology, claim.scope, snapshot.repo.manifests.all)
    if claim.bound is Bound.AT_LEAST:  # a newer pin for development says nothing of what is supported
        declared = [each for each in declared if each.is_floor] or declared
    floor = declared[0].requirement.floor if declared else None
    if floor is None or claim.number[0] > floor[0] + MAX_MAJOR_AHEAD or any(_agrees(claim, each) for each in declared):
        return
    if floor[0] == 0 and claim.number[0] > MAX_MAJOR_AHEAD_OF_ZERO:
        return  # Windows 10 is no version of the `windows` crate
    if is_tooling(declared[0].at.path.removeprefix(claim.entry.note.folder)):
        return  # an example or the manual's site has its own
    if len(declared[0].at.text) > 3 and declared[0].at.text in claim.sentence.text:
        return  # the note knows
    # A runtime's minor version is its release: Python 3.12, Go 1.22.
    is_runtime = claim.technology.kind in (Kind.LANGUAGE, Kind.RUNTIME) and not claim.technology.packages
    places = 2 if is_runtime or floor[0] == 0 else 1
    has_moved = (
        claim.entry.note.role is Role.STANDING
        and floor[:places] != claim.number[:places]
        and (not claim.scope.qualifiers or (len(declared) == 1 and not is_runtime and claim.scope.qualifiers <= _SIDES))
        and (is_runtime or abs(floor[0] - claim.number[0]) <= MAX_MAJORS_APART)
        and not _may_be_a_wish(claim, floor)
        and not _is_one_of_two(snapshot, claim, declared)
    )
    if not has_moved and floor[:2] != claim.number[:2]:
        then = manifests_at(snapshot.tree, snapshot.repo.history, witness(snapshot, claim))
        has_moved = any(
            _agrees(claim, each) for each in declared_versions(snapshot, claim.technology, claim.scope, then)
        )
    if not has_moved:
        return
    at = declared[0].at
    said = claim.sentence.within(claim.span).plain.replace(" | ", " ")
    new = ".".join(map(str, floor[: len(claim.number)]))
    for each in (claim, *_echoes(claim)):
        yield Stale(
            each,
            claim.summary,
            f"{said} here, but now {at.text} in {at.file_name}.",
            evidence=(Related(at, "The manifest's version."),),
            update=Edit(claim.entry.document, each.number_at, new),
            title=f"Change to {claim.technology.name} {new}",
            is_loose=Doubt.LONG in claim.doubts,
        )


def _may_be_a_wish(claim: Version, floor: Number) -> bool:
    """True for a version ahead of the manifest's, in running text and not in a line of the stack."""
    return claim.number > floor and not (
        not claim.doubts & UNCLEAR and len(claim.entry.passage_at(claim.span).prose.sentences) == 1
    )


def _is_one_of_two(snapshot: Snapshot, claim: Version, declared: list[Declared]) -> bool:
    """True if its section also gives the manifest's version, so that this one is for something else, such as tests."""
    section = claim.entry.passages[0].headings
    return any(
        other.technology == claim.technology and any(_agrees(other, each) for each in declared)
        for other in snapshot.ledger.claims(Version)
        if other.entry.note is claim.entry.note and other.entry.passages[0].headings == section
    )


def _agrees(claim: Version, declared: Declared) -> bool:
    floor = declared.requirement.floor
    if floor is None or declared.requirement.admits(claim.number) or floor == claim.number[: len(floor)]:
        return True
    return claim.bound is Bound.AT_LEAST and not declared.is_floor and floor >= claim.number


def _echoes(claim: Version) -> Iterator[Version]:
    """The same words in the note's code blocks, as in the remarks of a tree drawing."""
    document = claim.entry.document
    words = re.compile(rf"(?<![\w.]){re.escape(document.slice(claim.span))}(?![\w]|\.\d)")
    for entry in (entry for entry in claim.entry.note.entries if entry.live and entry.shape is Shape.CODE):
        for passage in relying_passages(entry):
            for found in words.finditer(document.text, *passage.prose.span):
                span, shift = Span(*found.span()), found.start() - claim.span.start
                number_at = Span(claim.number_at.start + shift, claim.number_at.end + shift)
                yield replace(claim, entry=entry, span=span, sentence=passage.prose.within(span), number_at=number_at)


RULE = Rule(name="stale-version", summary="the manifest has another version", check=check)
