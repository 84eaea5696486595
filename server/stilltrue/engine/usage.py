"""What the repository says about a technology: whether it is in use, and at which version."""

from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.claims.lexicon import Kind, Technology
from stilltrue.claims.scope import Scope
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.manifests import Dependency, Manifest, Requirement
from stilltrue.text.document import Location, Span


class Declared(NamedTuple):
    name: str
    requirement: Requirement
    at: Location
    is_floor: bool  # the range of runtimes that the project supports


def dependency_on(technology: Technology, manifests: Iterable[Manifest]) -> Dependency | None:
    listed = (dependency for manifest in manifests for dependency in manifest.dependencies)
    return next((each for each in listed if technology.has_package(each.ecosystem, each.name)), None)


def sign_of(snapshot: Snapshot, technology: Technology) -> Location | None:
    """A manifest's line, a file of its own, or an import."""
    if dependency := dependency_on(technology, snapshot.repo.manifests.all):
        return dependency.name_at
    for path in (path for name in technology.files for path in snapshot.tree.listing.named(name)):
        if document := snapshot.tree.read(path):
            return document.at(Span(0, 0))
    modules = {name.pattern.rstrip("*").rpartition("/")[2] or name.pattern.rstrip("/*") for name in technology.imports}
    for source in snapshot.repo.code.mentioning(modules) if technology.kind is not Kind.BUILTIN else ():
        for found in source.imports:
            if not found.relative and technology.has_import(source.language.family, found.module):
                return source.document.at(found.span)
    return None


def declared_versions(
    snapshot: Snapshot, technology: Technology, scope: Scope, manifests: Iterable[Manifest]
) -> list[Declared]:
    """Those of the manifests inside the note's folder, or else of all."""
    found = []
    for manifest in manifests:
        for dependency in manifest.dependencies:
            is_a_bom = dependency.name.endswith("-bom") and technology.has_package(
                dependency.ecosystem, dependency.name
            )
            if (is_a_bom or technology.versioned_by(dependency.ecosystem, dependency.name)) and not dependency.local:
                at = dependency.version_at or dependency.name_at
                found.append(Declared(dependency.name, dependency.requirement, at, False))
        for runtime in manifest.runtimes:
            if snapshot.vocabulary.lexicon.named(runtime.name) == technology:
                found.append(Declared(runtime.name, runtime.requirement, runtime.version_at, not runtime.pinned))
    # A member that gives no version takes it from a catalog, its workspace, its parent or a bill of materials.
    found = [each for each in found if each.requirement.text.partition(":")[0] not in ("", "catalog")]
    return [each for each in found if each.at.path.startswith(scope.folder)] or found
