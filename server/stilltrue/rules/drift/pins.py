"""Code and manifests against the versions that the notes pin."""

import re
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.doubts import Doubt
from stilltrue.claims.mentions import quotes_the_range
from stilltrue.claims.model import Bound, Version
from stilltrue.engine.finding import Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Reach as NoteReach
from stilltrue.notes.model import Role
from stilltrue.repo.code import Source
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.modules import is_own_module
from stilltrue.repo.manifests import Dependency, Runtime, parse_manifest
from stilltrue.repo.manifests.versions import Number
from stilltrue.rules.drift.features import Feature, Reach, newer_features
from stilltrue.rules.drift.ground import WORDS, depth, governs
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.reporting import Breach
from stilltrue.text.document import Document
from stilltrue.text.edits import Edit

_RUNTIMES = {"python": "Python", "javascript": "Node.js", "java": "Java", "go": "Go"}
_SCRIPT_WITH_ITS_OWN_PIN = re.compile(r"^# requires-python\s*=", re.MULTILINE)
_BROWSER_GLOBALS = re.compile(r"\b(?:document|window|navigator|localStorage|chrome|self)\.\w")


def code_breaches(snapshot: Snapshot) -> Iterator[Breach]:
    for family, runtime in _RUNTIMES.items():
        claims = [claim for claim in _binding(snapshot) if claim.technology.name == runtime]
        if not claims:
            continue
        said = [(claim.scope, claim.number, claim.bound, claim.held) for claim in claims]
        inputs = (said, snapshot.repo.code.paths, snapshot.vocabulary, snapshot.repo.manifests.all)
        pins = snapshot.tree.memo.get(("pins", family), inputs, partial(_pins, snapshot, claims, family))
        for source in snapshot.repo.code.sources(pins):
            claim = claims[pins[source.path]]
            for feature in _features(snapshot, source, _newest_allowed(claim)):
                yield Breach(
                    claim=claim,
                    cause=feature.what,
                    places=[source.document.at(span) for span in feature.places],
                    what=f"{feature.what[0].upper()}{feature.what[1:]} needs {runtime} {_spelt(feature.since)}",
                    remedy=f"Write it for {runtime} {_spelt(_newest_allowed(claim))}",
                )


def _binding(snapshot: Snapshot) -> list[Version]:
    """A skill pins nothing, and nor does a long sentence of a log, which reasons about versions."""
    return [
        claim
        for claim in snapshot.ledger.claims(Version)
        if claim.entry.note.reach is NoteReach.PROJECT
        and not (claim.entry.note.role is Role.LOG and Doubt.LONG in claim.doubts and not claim.in_title)
    ]


def _pins(snapshot: Snapshot, claims: list[Version], family: str) -> dict[str, int]:
    """For each file of a language, which of the claims pins it."""
    return {
        path: claims.index(claim)
        for path in snapshot.repo.code.paths
        if (language := language_for(path)) and language.family == family and not path.endswith((".pyi", ".d.ts"))
        if (claim := _pin_for(snapshot, claims, path))
    }


def manifest_breaches(snapshot: Snapshot) -> Iterator[Breach]:
    claims = _binding(snapshot)
    for claim in claims:
        if not (claim.held or claim.bound is Bound.BELOW):
            continue
        peers = [other for other in claims if other.technology == claim.technology]
        for declared in _declarations(snapshot, claim):
            at, floor = declared.version_at, declared.requirement.floor
            if not (at and floor and governs(claim, at.path) and _rules_out(claim, floor)):
                continue
            if isinstance(declared, Runtime) and _is_one_of_several_targets(snapshot, claim, declared):
                continue
            if isinstance(declared, Runtime) and declared.pinned and claim.bound is Bound.AT_LEAST:
                continue
            if not claim.is_exact and quotes_the_range(claim.entry.note, at.text):
                continue
            if claim.bound is Bound.BELOW and _is_a_ban_on_the_past(snapshot, claim, declared):
                continue
            has_nearer_pin = any(depth(other) > depth(claim) and governs(other, at.path) for other in peers)
            if not (has_nearer_pin or _is_a_packages_own_pin(snapshot, claim, declared)):
                yield Breach(
                    claim=claim,
                    cause=claim.technology.name,
                    places=[at],
                    what=f"This asks for {claim.technology.name} {_spelt(floor)}",
                    remedy="Go back",
                    code_fixes=partial(_go_back, snapshot, claim, declared),
                )


def _is_one_of_several_targets(snapshot: Snapshot, claim: Version, declared: Runtime) -> bool:
    beside = (each for each in _declarations(snapshot, claim) if each.name_at.path == declared.name_at.path)
    same_line = (each for each in beside if each.version_at and each.version_at.line == declared.name_at.line)
    return claim.bound is not Bound.BELOW and any(
        each.requirement.floor and not _rules_out(claim, each.requirement.floor) for each in same_line
    )


def _is_a_ban_on_the_past(snapshot: Snapshot, claim: Version, declared: Dependency | Runtime) -> bool:
    """True for "don't use Vue 2" in a project that is on a later one, and was on no earlier one then."""
    then = _as_in(Recording(snapshot, claim).document(declared.name_at.path), declared)
    was_below = any(not _rules_out(claim, old.requirement.floor or ()) for old in then)
    return (declared.requirement.floor or ())[:1] > claim.number[:1] and not was_below


def _is_a_packages_own_pin(snapshot: Snapshot, claim: Version, declared: Dependency | Runtime) -> bool:
    """True for a package of a monorepo that was ahead of the others when the note was written."""
    path = declared.name_at.path
    floors = (each.requirement.floor for each in _declarations(snapshot, claim))
    if "/" not in path.removeprefix(claim.scope.folder) or all(not each or _rules_out(claim, each) for each in floors):
        return False
    return any(
        _rules_out(claim, old.requirement.floor or ())
        for old in _as_in(Recording(snapshot, claim).document(path), declared)
    )


def _as_in(document: Document | None, declared: Dependency | Runtime) -> list[Dependency | Runtime]:
    """The same declaration in another version of its manifest."""
    manifest = parse_manifest(document) if document else None
    listed: list[Dependency | Runtime] = [*manifest.dependencies, *manifest.runtimes] if manifest else []
    return [each for each in listed if each.name == declared.name]


def _features(snapshot: Snapshot, source: Source, pin: Number) -> list[Feature]:
    reach = _node_reach(snapshot, source) if source.language.family == "javascript" else Reach()
    inputs = (source, pin, reach)
    found = snapshot.tree.memo.get(("features", source.path), inputs, lambda: newer_features(source, pin, reach))
    if not found or _SCRIPT_WITH_ITS_OWN_PIN.search(source.document.text):
        return []
    return [feature for feature in found if not _is_provided(snapshot, source, feature)]


def _is_provided(snapshot: Snapshot, source: Source, feature: Feature) -> bool:
    """True if the project has a module, a function or a package of its own under that name, or asks for it first."""
    name = feature.what.strip("`")
    if re.search(rf"""(?:has|get)attr\([^()]*["']{re.escape(name.rpartition(".")[2])}["']""", source.document.text):
        return True
    imported = [item for item in source.imports if item.statement.covers(feature.places[0])]
    if source.language.name == "python" and any(
        is_own_module(source, each, snapshot.tree.listing) for each in imported
    ):
        return True
    if any(dependency.name == name for dependency in snapshot.repo.manifests.dependencies):
        return True
    return (
        not imported
        and name.isidentifier()
        and any(not found.local for _, found in snapshot.repo.code.definitions_of(name))
    )


def _node_reach(snapshot: Snapshot, source: Source) -> Reach:
    inputs = (source, snapshot.vocabulary, snapshot.repo.manifests.all)
    return snapshot.tree.memo.get(("reach", source.path), inputs, partial(_work_out_reach, snapshot, source))


def _work_out_reach(snapshot: Snapshot, source: Source) -> Reach:
    lexicon = snapshot.vocabulary.lexicon
    around = [each for m in snapshot.repo.manifests.all if source.path.startswith(m.folder) for each in m.dependencies]
    jobs = {found.job for each in around if (found := lexicon.for_package(each.ecosystem, each.name))}
    in_node = (
        jobs.isdisjoint(WORDS.raw("browser_jobs"))
        and source.path.endswith(("js", "ts"))
        and not _BROWSER_GLOBALS.search(source.document.text)
        and not any(folder in WORDS["browser_folders"] for folder in source.path.split("/")[:-1])
    )
    polyfilled = any(each.name in WORDS["polyfills"] for each in around)
    return Reach(syntax=in_node and source.language.name == "javascript", builtins=in_node and not polyfilled)


def _pin_for(snapshot: Snapshot, claims: list[Version], path: str) -> Version | None:
    """The nearest pin. None where a manifest asks for more: then the code follows it, and the fault lies there."""
    holding = [claim for claim in claims if governs(claim, path)]
    deepest = max(map(depth, holding), default=None)
    nearest = [claim for claim in holding if depth(claim) == deepest]
    floors = [claim for claim in nearest if claim.bound is Bound.AT_LEAST]
    claim = max(floors or nearest, key=_newest_allowed, default=None)
    if claim is None:
        return None
    for declared in _declarations(snapshot, claim):
        folder = declared.name_at.path[: declared.name_at.path.rfind("/") + 1]
        to_develop_with = isinstance(declared, Runtime) and declared.pinned and (claim.held or floors)
        overrides = not to_develop_with or len(folder) > len(claim.scope.folder)
        if overrides and path.startswith(folder) and _rules_out(claim, declared.requirement.floor or ()):
            return None
    return claim


def _declarations(snapshot: Snapshot, claim: Version) -> list[Dependency | Runtime]:
    inputs = (snapshot.vocabulary, snapshot.repo.manifests.all)
    return snapshot.tree.memo.get(("declarations", claim.technology), inputs, partial(_declared, snapshot, claim))


def _declared(snapshot: Snapshot, claim: Version) -> list[Dependency | Runtime]:
    manifests, technology = snapshot.repo.manifests, claim.technology
    return [
        *(each for each in manifests.runtimes if snapshot.vocabulary.lexicon.named(each.name) == technology),
        *(each for each in manifests.dependencies if technology.versioned_by(each.ecosystem, each.name)),
    ]


def _number(claim: Version) -> Number:
    """Java 8 is also written 1.8."""
    return claim.number[1:] if claim.technology.name == "Java" and claim.number[0] == 1 else claim.number


def _newest_allowed(claim: Version) -> Number:
    number = _number(claim)
    return (*number[:-1], number[-1] - 1) if claim.bound is Bound.BELOW else number


def _rules_out(claim: Version, floor: Number) -> bool:
    return floor[: len(_number(claim))] > _newest_allowed(claim)


def _go_back(snapshot: Snapshot, claim: Version, declared: Dependency | Runtime) -> Iterator[Fix]:
    """To what the manifest asked for before the change, or else when the decision was made."""
    path, at = declared.name_at.path, declared.version_at
    documents = (snapshot.repo.change.before(path), Recording(snapshot, claim).document(path))
    for old in (old for document in documents for old in _as_in(document, declared)):
        if at and old.version_at and old.requirement.floor and not _rules_out(claim, old.requirement.floor):
            version = old.version_at.text
            yield Fix(f"Go back to {declared.name} {version}", (Edit(at.document, at.span, version),))
            return


def _spelt(number: Number) -> str:
    return ".".join(map(str, number))
