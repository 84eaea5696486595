"""Gradle builds, as far as they are literal, and version catalogs."""

import re

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, group_at, java_requirement
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location
from stilltrue.text.structured import Node
from stilltrue.text.toml_tree import read_toml

_STRING_OR_COMMENT = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?P<comment>//.*|/\*[\s\S]*?(?:\*/|\Z))""")
_CONFIGURATION = (
    r"\b(?P<use>\w{0,60}(?:[iI]mplementation|[aA]pi|Only|[pP]rocessor|[cC]ompile)|kapt|ksp|classpath|mavenBom)"
)
_COORDINATES = r"(?P<name>(?P<group>[\w.-]+):(?P<artifact>[\w.-]+))(?::(?P<version>[^:@\"'\n]+))?"
_DEPENDENCIES = (
    re.compile(rf"""{_CONFIGURATION}[ \t(]*(?:\w{{0,20}}[pP]latform[ \t(]*)?["']{_COORDINATES}"""),
    re.compile(
        rf"""{_CONFIGURATION}[ \t(]*group\s*[:=]\s*["'](?P<group>[\w.-]+)["'],\s*name\s*[:=]\s*["']
             (?P<name>(?P<artifact>[\w.-]+))["'](?:,\s*version\s*[:=]\s*["'](?P<version>[^"'\n]+))?""",
        re.VERBOSE,
    ),
)
_PLUGIN = re.compile(
    r"""\bid[ \t(]*["'](?P<name>[\w-]+\.[\w.-]+)["']\)?(?:[ \t]+version[ \t(]*["'](?P<version>[^"'\n]+))?"""
)
_JAVA = re.compile(
    r"""\b(?P<key>sourceCompatibility|JavaLanguageVersion\.of|jvmToolchain)[ \t=(]*(?:JavaVersion\.VERSION_)?["']?
        (?P<version>\d+(?:[._]\d+)?)""",
    re.VERBOSE,
)


def read_gradle(document: Document) -> Manifest:
    code = _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]) if found["comment"] else found[0], document.text)
    manifest = Manifest(document, Ecosystem.MAVEN)
    for found in (found for pattern in _DEPENDENCIES for found in pattern.finditer(code)):
        name, dev = f"{found['group']}:{found['artifact']}", "test" in found["use"].lower()
        manifest.dependencies.append(
            _dependency(name, group_at(document, found, "name"), _version(document, code, found), dev)
        )
    for found in _PLUGIN.finditer(code):
        manifest.dependencies.append(_plugin(group_at(document, found, "name"), _version(document, code, found)))
    # A toolchain may be newer than the language level that it compiles for.
    for found in sorted(_JAVA.finditer(code), key=lambda found: found["key"] != "sourceCompatibility")[:1]:
        key, version = group_at(document, found, "key"), group_at(document, found, "version")
        manifest.runtimes.append(Runtime("java", key, java_requirement(version.text), version))
    return manifest


def read_version_catalog(document: Document) -> Manifest:
    root = read_toml(document)
    manifest = Manifest(document, Ecosystem.MAVEN)
    for library in root.under("libraries").values:
        written, group, artifact = (
            library.string or library.under("module").string,
            *map(library.under, ("group", "name")),
        )
        version = _catalog_version(root, library)
        if written and (found := re.match(_COORDINATES, written.text)):
            if found["version"]:
                version = group_at(document, found, "version", written.span.start)
            name_at = group_at(document, found, "name", written.span.start)
            manifest.dependencies.append(_dependency(found["name"], name_at, version))
        elif group.string and artifact.string:
            manifest.dependencies.append(_dependency(f"{group.text}:{artifact.text}", artifact.string, version))
    for plugin in root.under("plugins").values:
        if name := plugin.under("id").string:
            manifest.dependencies.append(_plugin(name, _catalog_version(root, plugin)))
    return manifest


def _catalog_version(root: Node, entry: Node) -> Location | None:
    version = entry.under("version")
    if reference := version.under("ref").text:
        version = root.under("versions", reference)
    return version.string or version.under("strictly").string or version.under("require").string


def _version(document: Document, code: str, found: re.Match[str]) -> Location | None:
    """The version as written, or the literal that its variable is given in this file."""
    if not found["version"]:
        return None
    if not found["version"].startswith("$"):
        return group_at(document, found, "version")
    assigned = re.search(rf"""\b{re.escape(found["version"].strip("${}"))}\s*=\s*["']([^"'$\n]+)["']""", code)
    return group_at(document, assigned, 1) if assigned else None


def _plugin(name: Location, version: Location | None) -> Dependency:
    return _dependency(f"{name.text}:{name.text}.gradle.plugin", name, version, dev=True)


def _dependency(name: str, name_at: Location, version: Location | None, dev: bool = False) -> Dependency:
    return Dependency(Ecosystem.MAVEN, name, name_at, Requirement(version.text if version else ""), version, dev)
