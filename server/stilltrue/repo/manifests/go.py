"""go.mod."""

import re

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import BrokenManifestError, Dependency, Manifest, Runtime, group_at
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document

_MODULE = re.compile(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.M)
_GO = re.compile(r"^[ \t]*(?P<key>go|toolchain)[ \t]+(?:go)?(?P<version>\d\S*)", re.M)
_REQUIRE = re.compile(r"^[ \t]*require[ \t]*(?:\((?P<block>(?://.*|[^)])*+)\)|(?P<line>.*))", re.M)
_REQUIRED = re.compile(r'^[ \t]*"?(?P<name>[\w.~-][^\s"]*)"?[ \t]+(?P<version>v\d[^\s/]*)(?P<rest>.*)', re.M)
_REPLACED_BY_FOLDER = re.compile(r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+\.", re.M)


def read_go_mod(document: Document) -> Manifest:
    module = _MODULE.search(document.text)
    if module is None:
        raise BrokenManifestError
    manifest = Manifest(document, Ecosystem.GO, module[1])
    for found in _GO.finditer(document.text):
        pinned = found["key"] == "toolchain"
        requirement = Requirement(found["version"], "=" if pinned else ">=")
        key, version = group_at(document, found, "key"), group_at(document, found, "version")
        manifest.runtimes.append(Runtime("go", key, requirement, version, pinned))
    local = set(_REPLACED_BY_FOLDER.findall(document.text))
    for require in _REQUIRE.finditer(document.text):
        part = "line" if require["block"] is None else "block"
        if require[part].startswith("("):
            raise BrokenManifestError
        for found in _REQUIRED.finditer(require[part]):
            name, version = (group_at(document, found, group, require.start(part)) for group in ("name", "version"))
            requirement = Requirement(version.text)
            dependency = Dependency(Ecosystem.GO, name.text, name, requirement, version, local=name.text in local)
            (manifest.indirect if "// indirect" in found["rest"] else manifest.dependencies).append(dependency)
    return manifest
