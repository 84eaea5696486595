"""pom.xml."""

from stilltrue.repo.manifests.ecosystems import Ecosystem
from stilltrue.repo.manifests.model import Dependency, Manifest, Runtime, java_requirement
from stilltrue.repo.manifests.versions import Requirement
from stilltrue.text.document import Document, Location
from stilltrue.text.structured import Node
from stilltrue.text.xml_tree import read_xml

# The first of these that is set decides the language level.
_JAVA_PROPERTIES = ("maven.compiler.release", "maven.compiler.source", "java.version", "maven.compiler.target")


def read_pom(document: Document) -> Manifest:
    project = read_xml(document)
    group, artifact = (
        project.under("groupId").string or project.under("parent", "groupId").string,
        project.under("artifactId").string,
    )
    name = f"{group.text}:{artifact.text}" if group and artifact else None
    manifest = Manifest(document, Ecosystem.MAVEN, name, runtimes=_java(project))
    manifest.workspaces = [module.at.text for module in project.find("modules", "module")]
    for element in project.walk():
        owner, artifact = element.under("groupId").string, element.under("artifactId").string
        if element.key_at.text in ("dependency", "parent", "plugin") and owner and artifact:
            version, scope = _resolved(project, element.under("version").string), element.under("scope").string
            manifest.dependencies.append(
                Dependency(
                    Ecosystem.MAVEN,
                    f"{owner.text}:{artifact.text}",
                    artifact,
                    Requirement(version.text if version else ""),
                    version,
                    dev=element.key_at.text == "plugin" or (scope is not None and scope.text == "test"),
                    local=owner.text in ("${project.groupId}", group and group.text),
                )
            )
    return manifest


def _java(project: Node) -> list[Runtime]:
    compilers = [
        plugin
        for plugin in project.find("build", "plugins", "plugin")
        if (artifact := plugin.under("artifactId").string) and artifact.text == "maven-compiler-plugin"
    ]
    settings = [
        *(
            found
            for plugin in compilers
            for tag in ("release", "source")
            for found in plugin.find("configuration", tag)
        ),
        *(found for name in _JAVA_PROPERTIES for found in project.find("properties", name)),
    ]
    for setting in settings:
        if version := _resolved(project, setting.at):
            return [Runtime("java", setting.key_at, java_requirement(version.text), version)]
    return []


def _resolved(project: Node, value: Location | None) -> Location | None:
    """Follow `${name}` to the property, if this file sets it."""
    seen = set()
    while value and value.text.startswith("${"):
        if value.text in seen:
            return None
        seen.add(value.text)
        value = project.under("properties", value.text[2:-1]).string
    return value
