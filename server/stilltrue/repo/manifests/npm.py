"""package.json, and pnpm's workspace file."""

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import BrokenManifestError, Dependency, Manifest, Runtime, Script
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.structured import Node, parse

_DEV_BY_SECTION = {
    "dependencies": False,
    "optionalDependencies": False,
    "peerDependencies": False,
    "devDependencies": True,
}
_LOCAL = ("workspace:", "file:", "link:", "portal:", "./", "../")


def read_package_json(document: Document) -> Manifest:
    root = parse(document)
    if not isinstance(root.value, dict):
        raise BrokenManifestError
    name = root.value.get("name")
    manifest = Manifest(document, Ecosystem.NPM, name if isinstance(name, str) else None, runner="npm")
    for section, dev in _DEV_BY_SECTION.items():
        manifest.dependencies += [_dependency(*pair, dev) for pair in _strings(document, root.get(section))]
    for section in ("engines", "volta"):
        manifest.runtimes += [
            Runtime(key.text, key, Requirement(value.text), value, pinned=section == "volta")
            for key, value in _strings(document, root.get(section))
        ]
    manifest.runtimes += [_package_manager(at) for key, at in _strings(document, root) if key.text == "packageManager"]
    manifest.scripts = [Script("npm", key.text, key) for key, _ in _strings(document, root.get("scripts"))]
    manifest.workspaces = _globs(root.get("workspaces", "packages") or root.get("workspaces"))
    return manifest


def read_pnpm_workspace(document: Document) -> Manifest:
    root = parse(document)
    named = root.get("catalogs")
    catalogs = [root.get("catalog"), *(named.children if named else ())]
    dependencies = [_dependency(*pair, dev=False) for catalog in catalogs for pair in _strings(document, catalog)]
    return Manifest(document, Ecosystem.NPM, dependencies=dependencies, workspaces=_globs(root.get("packages")))


def _dependency(name: Location, version: Location, dev: bool) -> Dependency:
    local = version.text.startswith(_LOCAL)
    return Dependency(Ecosystem.NPM, name.text, name, Requirement(version.text), version, dev, local)


def _package_manager(at: Location) -> Runtime:
    name, _, version = at.text.partition("+")[0].partition("@")
    start = at.span.start
    version_at = at.document.at(Span(start + len(name) + bool(version), start + len(at.text.partition("+")[0])))
    return Runtime(name, at.document.at(Span(start, start + len(name))), Requirement(version), version_at, pinned=True)


def _strings(document: Document, node: Node | None) -> list[tuple[Location, Location]]:
    """The keys and values, without their quotes, of a map's members that are strings."""
    members = node.members if node else []
    return [(_inside(document, key), _inside(document, value)) for key, value in members if type(value.value) is str]


def _inside(document: Document, node: Node) -> Location:
    quoted = node.source.startswith(('"', "'"))
    return document.at(Span(node.span.start + quoted, node.span.end - quoted))


def _globs(node: Node | None) -> list[str]:
    return [item.value for item in node.items if isinstance(item.value, str)] if node else []
