"""Dependencies that a change adds where the notes allow none."""

import sys
from collections.abc import Iterator
from functools import partial

from stilltrue.claims.conventions import NoNewDependencies
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.lexicon import Kind
from stilltrue.claims.model import Uses
from stilltrue.claims.scope import is_test
from stilltrue.claims.strictness import asks_first
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.modules import is_own_module
from stilltrue.repo.manifests import Dependency, Ecosystem, is_manifest, parse_manifest
from stilltrue.repo.manifests.ecosystems import ecosystem_of
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.recording import Recording
from stilltrue.rules.drift.removal import remove_dependency, remove_imports
from stilltrue.rules.drift.reporting import Breach

MAX_DEPENDENCIES_OF_FEW = 5


def breaches(snapshot: Snapshot) -> Iterator[Breach]:
    for claim in snapshot.ledger.claims(NoNewDependencies):
        # Before the first commit everything is new, the note included.
        if (snapshot.tree.git is None or snapshot.repo.change.base) and _is_about_the_project(snapshot, claim):
            yield from _declared(snapshot, claim)
            yield from _undeclared(snapshot, claim)


def _is_about_the_project(snapshot: Snapshot, claim: NoNewDependencies) -> bool:
    """ "Zero-dependency" under a topic, in a project that has many, is said of one feature."""
    needed = [each for each in snapshot.repo.manifests.dependencies if not each.dev]
    is_remark = Doubt.BACKGROUND in claim.doubts or (Doubt.ASIDE in claim.doubts and claim.runtime_only)
    return not is_remark and not (Doubt.LOCAL in claim.doubts and len(needed) > MAX_DEPENDENCIES_OF_FEW)


def _declared(snapshot: Snapshot, claim: NoNewDependencies) -> Iterator[Breach]:
    change, manifests = snapshot.repo.change, snapshot.repo.manifests
    changed = set(filter(is_manifest, change.paths))
    earlier = [parse_manifest(document) for path in changed if (document := change.before(path))]
    earlier += [manifest for manifest in manifests.all if manifest.path not in changed]
    known = {each.key for manifest in earlier for each in (*manifest.dependencies, *manifest.indirect)}
    unreadable = {manifest.path for manifest in earlier if not manifest.parsed}
    for dependency in manifests.dependencies:
        path = dependency.name_at.path
        if (
            dependency.key in known
            or path in unreadable
            or not governs(claim, path)
            or _is_exempt(snapshot, claim, dependency)
        ):
            continue
        yield Breach(
            claim=claim,
            cause=_cause(snapshot, dependency),
            places=[dependency.name_at],
            what=f"`{dependency.name}` is a new dependency",
            remedy="Do without it",
            otherwise=_way_out(claim),
            code_fixes=partial(remove_dependency, [dependency]),
        )


def _way_out(claim: NoNewDependencies) -> str:
    return "ask first" if asks_first(claim.statement) else "record a decision to use it"


def _cause(snapshot: Snapshot, dependency: Dependency) -> str:
    """As a ban would name it, so that a package which is both banned and new is reported once."""
    technology = snapshot.vocabulary.lexicon.for_package(dependency.ecosystem, dependency.name)
    return technology.name if technology else dependency.name


def _is_exempt(snapshot: Snapshot, claim: NoNewDependencies, dependency: Dependency) -> bool:
    if dependency.local or dependency.name.startswith(("@types/", "types-")):
        return True
    if claim.scope.languages and dependency.ecosystem not in map(ecosystem_of, claim.scope.languages):
        return True
    if dependency.dev and (claim.runtime_only or claim.scope.except_tests):
        return True
    if any(use.technology.has_package(dependency.ecosystem, dependency.name) for use in snapshot.ledger.claims(Uses)):
        return True
    then = Recording(snapshot, claim).document(dependency.name_at.path)
    return then is not None and any(each.key == dependency.key for each in parse_manifest(then).dependencies)


def _undeclared(snapshot: Snapshot, claim: NoNewDependencies) -> Iterator[Breach]:
    """An import may come before its line in the manifest, and a script may have no manifest at all."""
    changed = set(snapshot.repo.change.paths)
    for source in snapshot.repo.code.mentioning(
        [""], lambda path: path in changed and governs(claim, path) and not is_test(path)
    ):
        added = snapshot.repo.change.added_lines(source.path)
        for item in source.imports:
            if source.document.line_of(item.span.start) in added and (name := _outside_library(snapshot, source, item)):
                yield Breach(
                    claim=claim,
                    cause=name,
                    places=[source.document.at(item.span)],
                    what=f"This imports {name}, which is a new dependency",
                    remedy="Do without it",
                    otherwise=_way_out(claim),
                    code_fixes=partial(remove_imports, source, [item]),
                )


def _outside_library(snapshot: Snapshot, source: Source, item: Import) -> str | None:
    """A known library that nothing declares, chooses, imports or could have brought along."""
    language, declared = source.language.name, snapshot.repo.manifests.dependencies
    technology = snapshot.vocabulary.lexicon.for_import(language, item.module)
    if technology is None or technology.kind is not Kind.LIBRARY or is_own_module(source, item, snapshot.tree.listing):
        return None
    if source.language.family == "python":
        brought_along = any(each.ecosystem is Ecosystem.PYPI and not each.dev for each in declared)
        if brought_along or item.module.partition(".")[0] in sys.stdlib_module_names:
            return None
    elif source.language.family != "javascript":
        return None
    change = snapshot.repo.change
    used_before = any(
        technology.has_import(other.language.name, each.module)
        and other.document.line_of(each.span.start) not in change.added_lines(other.path)
        for other in snapshot.repo.code.mentioning([item.module])
        for each in other.imports
    )
    chosen = any(use.technology == technology for use in snapshot.ledger.claims(Uses))
    listed = any(technology.has_package(each.ecosystem, each.name) for each in declared)
    return None if used_before or chosen or listed else technology.name
