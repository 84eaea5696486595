"""Cargo.toml and rust-toolchain."""

from collections.abc import Iterator

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime
from stilltrue.repo.manifests.version_files import read_version_file
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document
from stilltrue.text.structured import Node
from stilltrue.text.toml_tree import read_toml

_DEV_BY_SECTION = {"dependencies": False, "dev-dependencies": True, "build-dependencies": True}


def read_cargo(document: Document) -> Manifest:
    root = read_toml(document)
    workspace = root.under("workspace")
    manifest = Manifest(document, Ecosystem.CARGO, root.under("package", "name").text)
    for owner in (root, workspace, *root.under("target").values):
        for section, dev in _DEV_BY_SECTION.items():
            manifest.dependencies += _dependencies(owner.under(section), dev)
    for least in (root.under("package", "rust-version"), workspace.under("package", "rust-version")):
        if least.string:
            manifest.runtimes.append(Runtime("rust", least.key_at, Requirement(least.string.text, ">="), least.string))
    manifest.workspaces = [member.text for member in workspace.under("members").strings]
    return manifest


def read_rust_toolchain(document: Document) -> Manifest:
    if "[toolchain]" not in document.text:
        return read_version_file(document)
    channel = read_toml(document).under("toolchain", "channel")
    if channel.string is None:
        return Manifest(document)
    runtime = Runtime("rust", channel.key_at, Requirement(channel.string.text), channel.string, pinned=True)
    return Manifest(document, runtimes=[runtime])


def _dependencies(table: Node, dev: bool) -> Iterator[Dependency]:
    for place in table.values:
        name = place.under("package").string or place.key_at
        version = place.string or place.under("version").string
        requirement = Requirement(version.text if version else "", "^")
        yield Dependency(Ecosystem.CARGO, name.text, name, requirement, version, dev, place.get("path") is not None)
