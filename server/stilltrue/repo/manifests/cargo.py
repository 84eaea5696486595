"""Cargo.toml and rust-toolchain."""

from collections.abc import Iterator

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime
from stilltrue.repo.manifests.toml_places import Place, read_toml
from stilltrue.repo.manifests.version_files import read_version_file
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document

_DEV_BY_SECTION = {"dependencies": False, "dev-dependencies": True, "build-dependencies": True}


def read_cargo(document: Document) -> Manifest:
    root = read_toml(document)
    workspace = root.get("workspace")
    manifest = Manifest(document, Ecosystem.CARGO, root.get("package", "name").text)
    for owner in (root, workspace, *root.get("target").children):
        for section, dev in _DEV_BY_SECTION.items():
            manifest.dependencies += _dependencies(owner.get(section), dev)
    for least in (root.get("package", "rust-version"), workspace.get("package", "rust-version")):
        if least.string:
            manifest.runtimes.append(Runtime("rust", least.key, Requirement(least.string.text, ">="), least.string))
    manifest.workspaces = [member.text for member in workspace.get("members").strings]
    return manifest


def read_rust_toolchain(document: Document) -> Manifest:
    if "[toolchain]" not in document.text:
        return read_version_file(document)
    channel = read_toml(document).get("toolchain", "channel")
    if channel.string is None:
        return Manifest(document)
    runtime = Runtime("rust", channel.key, Requirement(channel.string.text), channel.string, pinned=True)
    return Manifest(document, runtimes=[runtime])


def _dependencies(table: Place, dev: bool) -> Iterator[Dependency]:
    for place in table.children:
        name = place.get("package").string or place.key
        version = place.string or place.get("version").string
        requirement = Requirement(version.text if version else "", "^")
        yield Dependency(Ecosystem.CARGO, name.text, name, requirement, version, dev, "path" in place.members)
