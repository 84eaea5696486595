"""Where manifests and imports show a technology to be in use."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.claims.lexicon import Technology
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.modules import is_own_module
from stilltrue.repo.manifests import Dependency
from stilltrue.rules.snapshot import Snapshot
from stilltrue.text.document import Document, Location

_WORD = re.compile(r"[a-z0-9]+")
# What may be an import in any of the languages: the last two are Rust's paths and a line of Go's import block.
_IMPORTING = re.compile(r"""(?:import|require|using|from|use |extern )[^\n]*|::|\n[ \t]*[\w.]*[ \t]*"[^"\n]+"\s""")
_CRATE = re.compile(r"(?<![\w:])(\w+)::")
_HOSTS = frozenset({"github", "com", "org", "io", "microsoft", "node"})


class Sighting(NamedTuple):
    technology: Technology
    at: Location
    dependency: Dependency | None = None
    source: Source | None = None
    item: Import | None = None


def sightings(snapshot: Snapshot, technologies: Iterable[Technology]) -> dict[Technology, list[Sighting]]:
    found: dict[Technology, list[Sighting]] = {technology: [] for technology in technologies}
    if not found:
        return found
    for dependency in snapshot.repo.manifests.dependencies:
        for technology, seen in found.items():
            if not dependency.local and technology.has_package(dependency.ecosystem, dependency.name):
                seen.append(Sighting(technology, dependency.name_at, dependency))
    by_anchor: dict[str, set[Technology]] = {}
    for technology in found:
        for name in technology.imports:
            by_anchor.setdefault(_anchor(name.pattern), set()).add(technology)
    for source, anchors in _importing(snapshot, by_anchor.keys()):
        for technology in {technology for anchor in anchors for technology in by_anchor[anchor]}:
            found[technology] += (
                Sighting(technology, source.document.at(item.span), source=source, item=item)
                for item in imports_of(source, technology)
                if not is_own_module(source, item, snapshot.tree.listing)
            )
    return found


def imports_of(source: Source, technology: Technology) -> list[Import]:
    return [
        item
        for item in source.imports
        if any(technology.has_import(source.language.name, module) for module in modules_of(source, item))
    ]


def modules_of(source: Source, item: Import) -> list[str]:
    """`from google.cloud import storage` may import a module too."""
    members = item.bindings if source.language.name == "python" else ()
    return [item.module, *(f"{item.module}.{binding.name}" for binding in members)]


def _importing(snapshot: Snapshot, anchors: Iterable[str]) -> Iterator[tuple[Source, set[str]]]:
    code, wanted = snapshot.repo.code, set(anchors)
    for path in code.paths if wanted else ():
        if document := code.own_document(path):
            held = wanted & _import_words(snapshot, document)
            if held and (source := code.source(document)) and source.parses:
                yield source, held


def _import_words(snapshot: Snapshot, document: Document) -> frozenset[str]:
    def read() -> frozenset[str]:
        lines = _IMPORTING.findall(document.text)
        crates = _CRATE.findall(document.text) if document.path.endswith(".rs") else []
        return frozenset({"", *_WORD.findall(" ".join(lines + crates).lower())})

    return snapshot.tree.memo.get(("import words", document.path), document, read)


def _anchor(pattern: str) -> str:
    """A whole word that any import of the module has in it, or "" if there is none."""
    whole = re.sub(r"[a-z0-9]*\*$", "", pattern)
    return max((word for word in _WORD.findall(whole) if word not in _HOSTS), key=len, default="")
