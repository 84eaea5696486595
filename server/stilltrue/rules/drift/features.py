"""Finds syntax, standard modules and built-in names that are newer than a runtime."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.repo.code import Import, Source
from stilltrue.repo.manifests.versions import Number
from stilltrue.rules.drift.literals import code_places, uses_of
from stilltrue.text.document import Span

# These fail only when they run, so a test around them makes them safe. Other syntax fails when the file is read.
_EVALUATED = frozenset({"builtin-generic", "union-type", "zip-strict", "dataclass-option"})
_ANNOTATIONS = frozenset({"builtin-generic", "union-type"})
_LAZY_ANNOTATIONS = re.compile(r"^from __future__ import [^#]*?\bannotations\b", re.MULTILINE)
_GO_BUILD_TAG = re.compile(r"^//go:build .*\bgo1\.\d", re.MULTILINE)


class Feature(NamedTuple):
    since: Number
    what: str
    places: list[Span]


class Reach(NamedTuple):
    """What of a file the runtime itself has to provide. A compiler or a browser may stand in for the rest."""

    syntax: bool = True
    builtins: bool = True


def newer_features(source: Source, pin: Number, reach: Reach) -> list[Feature]:
    """Parses the file only if its text hints at one."""
    if source.language.name == "go" and _GO_BUILD_TAG.search(source.document.text):
        return []
    found = [
        *(_syntax(source, pin) if reach.syntax else ()),
        *_modules(source, pin),
        *(_builtins(source, pin) if reach.builtins else ()),
    ]
    return sorted((feature for feature in found if feature.places), key=lambda feature: feature.places[0])


def _syntax(source: Source, pin: Number) -> Iterator[Feature]:
    for since, listed in _after(source, "syntax", pin):
        for name, _, what in (item.strip().partition(": ") for item in listed.split(",")):
            is_lazy = name in _ANNOTATIONS and _LAZY_ANNOTATIONS.search(source.document.text)
            if is_lazy or not re.search(_tables()["hints"].get(name, ""), source.document.text):
                continue
            places = source.captures("versions").get(name, [])
            if name == "type-default":
                places = [span for span in places if source.document.slice(span) == "="]
            elif name in _ANNOTATIONS:
                places = _outside(source, "unevaluated", places)
            yield Feature(since, what, _outside(source, "guard", places) if name in _EVALUATED else places)


def _modules(source: Source, pin: Number) -> Iterator[Feature]:
    for since, listed in _after(source, "modules", pin):
        for name in listed.split():
            if all(word in source.document.text for word in name.removeprefix("node:").split(".")[-2:]):
                places = [span for item in source.imports for span in _reaching(source, item, name)]
                yield Feature(since, f"`{name}`", _outside(source, "guard", sorted(set(places))))


def _reaching(source: Source, item: Import, name: str) -> list[Span]:
    """Where an import brings in a module or member, or where the code reaches it through that import."""
    module = item.module if name.startswith("node:") else item.module.removeprefix("node:")
    if module == name or module.startswith(f"{name}."):
        return [item.span]
    if not name.startswith(f"{module}."):
        return []
    rest = name.removeprefix(f"{module}.")
    member, _, inner = rest.partition(".")
    reached = []
    for binding in item.bindings:
        if binding.name == member:
            reached += code_places(source.bare, f"{binding.local}.{inner}") if inner else [binding.span]
        elif binding.name == item.module or source.language.family in ("javascript", "java"):
            reached += code_places(source.bare, f"{binding.local}.{rest}")
    if not item.bindings:
        qualifier = "" if source.language.name == "java" else f"{module.rpartition('/')[2]}."
        reached += code_places(source.bare, qualifier + rest)
    return reached


def _builtins(source: Source, pin: Number) -> Iterator[Feature]:
    for since, listed in _after(source, "builtins", pin):
        for name in listed.split():
            word = name.strip(".(")
            if word in source.document.text and not _imports_name(source, word):
                yield Feature(since, f"`{word}`", _outside(source, "guard", uses_of(source, name)))


def _imports_name(source: Source, name: str) -> bool:
    return any(binding.local == name for item in source.imports for binding in item.bindings)


def _outside(source: Source, region: str, places: list[Span]) -> list[Span]:
    regions = source.captures("versions").get(region, ()) if places else ()
    return [span for span in places if not any(each.covers(span) for each in regions)]


def _after(source: Source, kind: str, pin: Number) -> Iterator[tuple[Number, str]]:
    """A pin of 20 allows all that any 20.x has."""
    for version, listed in _tables()[source.language.family].get(kind, {}).items():
        since = tuple(map(int, version.split(".")))
        if since[: len(pin)] > pin:
            yield since, listed


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("versions.toml").read_text(encoding="utf-8"))
