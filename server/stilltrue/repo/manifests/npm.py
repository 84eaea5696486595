"""package.json, and pnpm's workspace file."""

import re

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
_ALIAS = re.compile(r"^npm:@?[^@]+@")  # another package, installed under this name
_LOCAL = ("workspace:", "file:", "link:", "portal:", "./", "../")


def read_package_json(document: Document) -> Manifest:
    root = parse(document)
    if not isinstance(root.value, dict):
        raise BrokenManifestError("holds no JSON object")
    manifest = Manifest(document, Ecosystem.NPM, root.under("name").text, runner="npm")
    for section, dev in _DEV_BY_SECTION.items():
        manifest.dependencies += [_dependency(*pair, dev) for pair in _strings(root.under(section))]
    for section in ("engines", "volta"):
        manifest.runtimes += [
            Runtime(key.text, key, Requirement(value.text), value, pinned=section == "volta")
            for key, value in _strings(root.under(section))
        ]
    manifest.runtimes += [_package_manager(at) for key, at in _strings(root) if key.text == "packageManager"]
    manifest.scripts = [Script("npm", key.text, key) for key, _ in _strings(root.under("scripts"))]
    manifest.workspaces = _globs(root.get("workspaces", "packages") or root.get("workspaces"))
    return manifest


def read_pnpm_workspace(document: Document) -> Manifest:
    root = parse(document)
    catalogs = [root.under("catalog"), *root.under("catalogs").values]
    dependencies = [_dependency(*pair, dev=False) for catalog in catalogs for pair in _strings(catalog)]
    return Manifest(document, Ecosystem.NPM, dependencies=dependencies, workspaces=_globs(root.get("packages")))


def _dependency(name: Location, version: Location, dev: bool) -> Dependency:
    local = version.text.startswith(_LOCAL)
    return Dependency(Ecosystem.NPM, name.text, name, Requirement(_ALIAS.sub("", version.text)), version, dev, local)


def _package_manager(at: Location) -> Runtime:
    name, _, version = at.text.partition("+")[0].partition("@")
    start = at.span.start
    version_at = at.document.at(Span(start + len(name) + bool(version), start + len(at.text.partition("+")[0])))
    return Runtime(name, at.document.at(Span(start, start + len(name))), Requirement(version), version_at, pinned=True)


def _strings(node: Node) -> list[tuple[Location, Location]]:
    """The keys and values of a map's members that are strings."""
    return [(key.at, value.at) for key, value in node.members if value.string]


def _globs(node: Node | None) -> list[str]:
    return [at.text for at in node.strings] if node else []
