"""Where manifests and imports show a technology to be in use."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from stilltrue.claims.lexicon import Technology
from stilltrue.claims.lexicon.model import Name
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Import, Source
from stilltrue.repo.code.languages import language_for
from stilltrue.repo.code.modules import is_own_module
from stilltrue.repo.manifests import Dependency, Ecosystem
from stilltrue.repo.manifests.ecosystems import ecosystem_of
from stilltrue.text.document import Location

_WORD = re.compile(r"[a-z0-9]+")
_FIRST_WORD_OF_A_MODULE = re.compile(r"""['"](?:npm:)?[^a-z0-9'"./]*([a-z0-9]+)""")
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


class _Anchor(NamedTuple):
    """What tells, without a parser, that a file may import a module."""

    ecosystem: Ecosystem
    words: frozenset[str]


def sightings(
    snapshot: Snapshot, technologies: Iterable[Technology], where: Callable[[Technology, str], bool]
) -> dict[Technology, list[Sighting]]:
    """In every manifest, and in the files of code that `where` asks for. Only those are parsed."""
    found: dict[Technology, list[Sighting]] = {technology: [] for technology in technologies}
    if not found:
        return found
    for dependency in snapshot.repo.manifests.dependencies:
        for technology, seen in found.items():
            if not dependency.local and technology.has_package(dependency.ecosystem, dependency.name):
                seen.append(Sighting(technology, dependency.name_at, dependency))
    by_anchor: dict[_Anchor, set[Technology]] = {}
    for technology in found:
        for name in technology.imports:
            by_anchor.setdefault(_anchor(name), set()).add(technology)
    for source, anchors in _importing(snapshot, by_anchor.keys()):
        for technology in {
            technology for anchor in anchors for technology in by_anchor[anchor] if where(technology, source.path)
        }:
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


def _importing(snapshot: Snapshot, anchors: Iterable[_Anchor]) -> Iterator[tuple[Source, list[_Anchor]]]:
    code, wanted = snapshot.repo.code, frozenset(anchors)
    words = code.corpus.scan("import words", _import_words) if wanted else {}

    def match() -> dict[str, list[_Anchor]]:
        fitting = {kind: [each for each in wanted if each.ecosystem is kind] for kind in (*Ecosystem, None)}
        return {
            path: shared
            for path, held in sorted((path, set(listed.split())) for path, listed in words.items())
            if (language := language_for(path))
            if (shared := [each for each in fitting[ecosystem_of(language.name)] if each.words <= held])
        }

    holders = snapshot.tree.memo.get(("importing", wanted), words, match)
    return ((source, holders[source.path]) for source in code.sources(holders))


def _import_words(path: str, data: bytes) -> str:
    """After a space, so that a file with none is listed too."""
    language = language_for(path)
    pieces = (
        piece for pattern in _IMPORTING[language.family if language else ""] for piece in re.findall(pattern, data)
    )
    text = b" ".join(pieces).decode("latin-1").lower()
    firsts = (f"^{word}" for word in _FIRST_WORD_OF_A_MODULE.findall(text))
    return " " + " ".join(dict.fromkeys([*_WORD.findall(text), *firsts]))


def _anchor(name: Name) -> _Anchor:
    """Where a module is one string, all its words are on one line. Elsewhere its last parts may be listed below."""
    words = _WORD.findall(re.sub(r"[a-z0-9]*\*$", "", name.pattern))
    if name.ecosystem is Ecosystem.NPM:  # "@shop/postgres" is not "postgres"
        words += [f"^{word}" for word in words[:1]]
    elif name.ecosystem is not Ecosystem.GO:
        words = sorted((word for word in words if word not in _HOSTS), key=len, reverse=True)[:1]
    return _Anchor(name.ecosystem, frozenset(words))
