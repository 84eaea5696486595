"""pyproject.toml, Pipfile, requirements files, setup.cfg and setup.py."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, Script, group_at
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location
from stilltrue.text.structured import Node
from stilltrue.text.toml_tree import read_toml

_REQUIREMENT = re.compile(
    r"""\s*+(?P<name>[A-Za-z0-9][\w.-]*)\s*+(?:\[[^\]]*\]\s*+)?
        (?:\(?\s*+(?P<version>[<>=!~][^;#)\\]{0,300}?)\)?)?\s*+(?:$|[;#@\\]|--)""",
    re.VERBOSE,
)
_LINE = re.compile(r"[^\r\n]+")
_ARCHIVES = (".whl", ".zip", ".tar.gz", ".txt")
# pip-compile and uv note under each pin what asked for it.
_PIN_NOTES = re.compile(r"[^\r\n]*(?:\r?\n[ \t]+[#-][^\r\n]*)*")
_ASKED_BY_PROJECT = re.compile(r"\s-r |\((?:\S*/)?(?:pyproject\.toml|setup\.py|setup\.cfg)\b")
_DEV = re.compile(r"dev|test|lint|docs?\b|typing|\bci\b", re.IGNORECASE)
_INI_OPTION = re.compile(
    r"^\[(?P<section>[^\]\r\n]+)\]|^(?P<key>[\w.-]+)[ \t]*[=:][ \t]*(?P<value>.*(?:\n(?:[ \t\r#].*|(?=\n)))*)", re.M
)
_SETUP_LIST = re.compile(r"""\binstall_requires\s*=\s*\[((?:"[^"\n]*"|'[^'\n]*'|\#.*|[\s,])*+)\]""")
_SETUP_STRING = re.compile(r"""\#.*|(["'])(?P<text>.*?)\1""")
_SETUP_PYTHON = re.compile(r"""\b(?P<key>python_requires)\s*=\s*["'](?P<version>[^"'\n]+)""")


def read_pyproject(document: Document) -> Manifest:
    root = read_toml(document)
    project, tool = root.under("project"), root.under("tool")
    poetry = tool.under("poetry")
    manifest = Manifest(document, Ecosystem.PYPI, project.under("name").text or poetry.under("name").text)
    manifest.dependencies += _listed(project.under("dependencies").strings, dev=False)
    for extra in project.under("optional-dependencies").values:
        manifest.dependencies += _listed(extra.strings, dev=bool(_DEV.search(extra.key_at.text)))
    for group in (
        *root.under("dependency-groups").values,
        *tool.under("pdm", "dev-dependencies").values,
        *(environment.under("dependencies") for environment in tool.under("hatch", "envs").values),
        tool.under("uv", "dev-dependencies"),
        root.under("build-system", "requires"),
    ):
        manifest.dependencies += _listed(group.strings, dev=True)
    manifest.dependencies += _tabled(poetry.under("dependencies"), dev=False)
    for group in (
        poetry.under("dev-dependencies"),
        *(each.under("dependencies") for each in poetry.under("group").values),
    ):
        manifest.dependencies += _tabled(group, dev=True)
    manifest.runtimes = _python(project.under("requires-python")) or _python(poetry.under("dependencies", "python"))
    tables = (
        project.under("scripts"),
        project.under("gui-scripts"),
        poetry.under("scripts"),
        tool.under("pdm", "scripts"),
    )
    manifest.scripts = [Script("python", key.value, key.at) for table in tables for key, _ in table.members]
    manifest.runner = "python"
    manifest.workspaces = [member.text for member in tool.under("uv", "workspace", "members").strings]
    return manifest


def read_pipfile(document: Document) -> Manifest:
    root = read_toml(document)
    dependencies = [*_tabled(root.under("packages"), dev=False), *_tabled(root.under("dev-packages"), dev=True)]
    runtimes = _python(root.under("requires", "python_version"), pinned=True)
    return Manifest(document, Ecosystem.PYPI, dependencies=dependencies, runtimes=runtimes)


def read_requirements(document: Document) -> Manifest:
    manifest = Manifest(document, Ecosystem.PYPI)
    dev = bool(_DEV.search(document.path.rpartition("/")[2]))
    for dependency in _listed((group_at(document, line, 0) for line in _LINE.finditer(document.text)), dev=dev):
        notes = _PIN_NOTES.match(document.text, dependency.name_at.span.start)
        indirect = notes and "# via" in notes[0] and not _ASKED_BY_PROJECT.search(notes[0])
        (manifest.indirect if indirect else manifest.dependencies).append(dependency)
    return manifest


def read_setup_cfg(document: Document) -> Manifest:
    manifest = Manifest(document, Ecosystem.PYPI)
    section = ""
    for option in _INI_OPTION.finditer(document.text):
        if option["section"]:
            section = option["section"]
            continue
        found = (group_at(document, line, 0, option.start("value")) for line in _LINE.finditer(option["value"]))
        lines = [document.at(document.trimmed(line.span)) for line in found]
        if section == "options.extras_require" or (section, option["key"]) == ("options", "install_requires"):
            manifest.dependencies += _listed(lines, dev=bool(_DEV.search(option["key"])))
        elif lines and (section, option["key"]) == ("options", "python_requires"):
            key = group_at(document, option, "key")
            manifest.runtimes.append(Runtime("python", key, Requirement(lines[0].text), lines[0]))
        elif lines and (section, option["key"]) == ("metadata", "name"):
            manifest.name = lines[0].text
    return manifest


def read_setup_py(document: Document) -> Manifest:
    """Only what is written out as a literal: the file is never run."""
    manifest = Manifest(document, Ecosystem.PYPI)
    if listed := _SETUP_LIST.search(document.text):
        strings = (found for found in _SETUP_STRING.finditer(listed[1]) if found["text"])
        manifest.dependencies += _listed((group_at(document, s, "text", listed.start(1)) for s in strings), dev=False)
    if python := _SETUP_PYTHON.search(document.text):
        version = group_at(document, python, "version")
        manifest.runtimes = [Runtime("python", group_at(document, python, "key"), Requirement(version.text), version)]
    return manifest


def _listed(requirements: Iterable[Location], *, dev: bool) -> Iterator[Dependency]:
    for at in requirements:
        found = _REQUIREMENT.match(at.text)
        if found and not found["name"].endswith(_ARCHIVES):
            name_at = group_at(at.document, found, "name", at.span.start)
            version_at = group_at(at.document, found, "version", at.span.start) if found["version"] else None
            local = "file:" in at.text
            yield Dependency(
                Ecosystem.PYPI, found["name"], name_at, Requirement(found["version"] or ""), version_at, dev, local
            )


def _tabled(table: Node, *, dev: bool) -> Iterator[Dependency]:
    for place in table.values:
        if (name := place.key_at.text) != "python":
            version = place.string or place.under("version").string
            requirement = Requirement(version.text if version else "")
            yield Dependency(
                Ecosystem.PYPI, name, place.key_at, requirement, version, dev, place.get("path") is not None
            )


def _python(place: Node, *, pinned: bool = False) -> list[Runtime]:
    return (
        [Runtime("python", place.key_at, Requirement(place.string.text), place.string, pinned)] if place.string else []
    )
