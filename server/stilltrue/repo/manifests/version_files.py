"""The files in which version managers pin runtimes."""

import re

from stilltrue.repo.manifests.model import Manifest, Runtime, group_at, java_requirement
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location
from stilltrue.text.toml_tree import read_toml

RUNTIME_BY_FILE = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".bun-version": "bun",
    ".python-version": "python",
    ".ruby-version": "ruby",
    ".go-version": "go",
    ".java-version": "java",
    "rust-toolchain": "rust",
    "rust-toolchain.toml": "rust",
}
_USUAL_NAMES = {"nodejs": "node", "golang": "go", "dotnet-core": "dotnet"}
# A vendor's name may stand before the number. PyPy, JRuby and the like count their own versions, and are left out.
_VERSION = r"(?:v|(?:ruby|c?python|temurin|openjdk|corretto|zulu|liberica)[-@])?(?P<version>\d[\w.+-]*)"
_ALONE = re.compile(rf"^[ \t]*{_VERSION}", re.M)
_NAMED = re.compile(rf"^[ \t]*(?P<name>[\w-]+)[ \t]+{_VERSION}", re.M)


def read_version_file(document: Document) -> Manifest:
    name = RUNTIME_BY_FILE[document.path.rpartition("/")[2].lower()]
    versions = [group_at(document, found, "version") for found in _ALONE.finditer(document.text)]
    return Manifest(document, runtimes=[_pin(name, version, version) for version in versions])


def read_tool_versions(document: Document) -> Manifest:
    runtimes = [
        _pin(found["name"], group_at(document, found, "name"), group_at(document, found, "version"))
        for found in _NAMED.finditer(document.text)
    ]
    return Manifest(document, runtimes=runtimes)


def read_mise(document: Document) -> Manifest:
    manifest = Manifest(document)
    for key, tool in read_toml(document).under("tools").members:
        written = tool.string or tool.under("version").string
        if written and (found := _ALONE.match(written.text)):
            manifest.runtimes.append(_pin(key.value, key.at, group_at(document, found, "version", written.span.start)))
    return manifest


def _pin(name: str, name_at: Location, version: Location) -> Runtime:
    requirement = java_requirement(version.text) if name == "java" else Requirement(version.text)
    return Runtime(_USUAL_NAMES.get(name, name), name_at, requirement, version, pinned=True)
