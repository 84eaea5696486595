"""Where manifests and imports show a technology to be in use."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.claims.lexicon import Technology
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.modules import is_own_module
from stilltrue.repo.manifests import Dependency
from stilltrue.text.document import Location

_WORD = re.compile(r"[a-z0-9]+")
# What may be an import. Each pattern that can opens with fixed text, which is searched for many times faster.
_IMPORTING = {
    "python": (rb"import.*", rb"from.*"),
    "javascript": (rb"import.*", rb"from\s*.*", rb"require\s*\(\s*.*"),
    "go": (rb"import.*", rb'\n[ \t]*[\w.]*[ \t]*"[^"\n]+"'),
    "rust": (rb"use .*", rb"extern .*", rb"(?<![\w:])\w+(?=::)"),
    "java": (rb"import.*",),
    "csharp": (rb"using.*",),
    "ruby": (rb"require.*",),
    "": (),
}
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
    words = code.corpus.scan("import words", _import_words) if wanted else {}

    def match() -> dict[str, set[str]]:
        return {
            path: shared for path, held in sorted(words.items()) if (shared := wanted.intersection(held.split(" ")))
        }

    holders = snapshot.tree.memo.get(("importing", frozenset(wanted)), words, match)
    return ((source, holders[source.path]) for source in code.sources(holders))


def _import_words(path: str, data: bytes) -> str:
    """Each between spaces, so that the empty word is among them."""
    language = language_for(path)
    pieces = (
        piece for pattern in _IMPORTING[language.family if language else ""] for piece in re.findall(pattern, data)
    )
    return " " + " ".join(dict.fromkeys(_WORD.findall(b" ".join(pieces).decode("latin-1").lower())))


def _anchor(pattern: str) -> str:
    """A whole word that any import of the module has in it, or "" if there is none."""
    whole = re.sub(r"[a-z0-9]*\*$", "", pattern)
    return max((word for word in _WORD.findall(whole) if word not in _HOSTS), key=len, default="")
