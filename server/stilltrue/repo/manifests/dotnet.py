"""MSBuild project files, and the props files that they share."""

import re

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, group_at
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document
from stilltrue.text.xml_tree import read_xml

# `net48` and `netstandard2.0` are not versions of .NET.
_FRAMEWORK = re.compile(r"\bnet(?:coreapp)?(\d+\.\d+)")


def read_msbuild(document: Document) -> Manifest:
    project = read_xml(document)
    stem, _, suffix = document.path.rpartition("/")[2].rpartition(".")
    manifest = Manifest(document, Ecosystem.NUGET, None if suffix == "props" else stem)
    for element in project.walk():
        if element.key_at.text in ("PackageReference", "PackageVersion") and (name := element.under("@Include").string):
            version = element.under("@Version").string or element.under("Version").string
            if version and version.text.startswith("$("):
                version = next((each.at for each in project.find("PropertyGroup", version.text[2:-1])), None)
            requirement = Requirement(version.text if version else "")
            dev = bool(element.get("@PrivateAssets") or element.get("PrivateAssets"))
            manifest.dependencies.append(Dependency(Ecosystem.NUGET, name.text, name, requirement, version, dev))
        elif element.key_at.text in ("TargetFramework", "TargetFrameworks"):
            for found in _FRAMEWORK.finditer(element.at.text):
                number = group_at(document, found, 1, element.at.span.start)
                manifest.runtimes.append(Runtime("dotnet", element.key_at, Requirement(number.text), number))
    return manifest
