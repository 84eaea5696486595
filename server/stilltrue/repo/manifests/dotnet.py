"""MSBuild project files, and the props files that they share."""

import re

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, group_at
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.repo.manifests.xml_places import read_xml
from stilltrue.text.document import Document

# `net48` and `netstandard2.0` are not versions of .NET.
_FRAMEWORK = re.compile(r"\bnet(?:coreapp)?(\d+\.\d+)")


def read_msbuild(document: Document) -> Manifest:
    project = read_xml(document)
    stem, _, suffix = document.path.rpartition("/")[2].rpartition(".")
    manifest = Manifest(document, Ecosystem.NUGET, None if suffix == "props" else stem)
    for element in project.walk():
        if element.tag.text in ("PackageReference", "PackageVersion") and (name := element.attributes.get("Include")):
            version = element.attributes.get("Version") or element.value("Version")
            if version and version.text.startswith("$("):
                version = project.value("PropertyGroup", version.text[2:-1])
            requirement = Requirement(version.text if version else "")
            dev = "PrivateAssets" in element.attributes or bool(element.find("PrivateAssets"))
            manifest.dependencies.append(Dependency(Ecosystem.NUGET, name.text, name, requirement, version, dev))
        elif element.tag.text in ("TargetFramework", "TargetFrameworks"):
            for found in _FRAMEWORK.finditer(element.content.text):
                number = group_at(document, found, 1, element.content.span.start)
                manifest.runtimes.append(Runtime("dotnet", element.tag, Requirement(number.text), number))
    return manifest
