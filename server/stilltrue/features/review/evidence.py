"""What the repository says about the terms in some entries. No source text is given but numbers and booleans."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from stilltrue.claims.lexicon import Kind, Technology
from stilltrue.engine.snapshot import Snapshot
from stilltrue.notes.model import Entry
from stilltrue.text.prose import TokenKind

_MOST_CONSTANTS = 40
_CONSTANT = re.compile(r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b")
_SECRET = re.compile(r"PASS|SECRET|PIN\b|KEY\b")
_PLAIN_VALUE = re.compile(r"[\d_.*/ +-]{1,24}|[Tt]rue|[Ff]alse")


class Evidence:
    def __init__(self, snapshot: Snapshot) -> None:
        self._repo, self._lexicon = snapshot.repo, snapshot.vocabulary.lexicon
        self._values = cache(self._values_of)

    def about(self, entries: Iterable[Entry]) -> Iterator[str]:
        """One fact a line, the most telling first."""
        tokens = [token for entry in entries for passage in entry.passages for token in passage.prose.tokens]
        for runtime in self._repo.manifests.runtimes:
            if runtime.requirement.floor:
                yield f"{runtime.name_at.path} asks for {runtime.name} {runtime.requirement.text}"
        yield from self._libraries({token.text.lower() for token in tokens})
        constants = (name for token in tokens if token.kind is TokenKind.CODE for name in _CONSTANT.findall(token.text))
        for name in list(dict.fromkeys(constants))[:_MOST_CONSTANTS]:
            yield from self._values(name)

    def _libraries(self, words: set[str]) -> Iterator[str]:
        lexicon, manifests = self._lexicon, self._repo.manifests
        named = {technology for word in words if not lexicon.is_ordinary(word) and (technology := lexicon.named(word))}
        declared: set[Technology] = set()
        listed = set()
        for dependency in manifests.dependencies:
            technologies = lexicon.all_for_package(dependency.ecosystem, dependency.name)
            declared.update(technologies)
            if (dependency.name.lower() in words or named.intersection(technologies)) and dependency.key not in listed:
                listed.add(dependency.key)
                version = f" {dependency.requirement.text}" if dependency.requirement.floor else ""
                yield f"{dependency.name_at.path} depends on {dependency.name}{version}"
        ecosystems = {manifest.ecosystem for manifest in manifests.all}
        absent = [each.name for each in named - declared if each.kind is Kind.LIBRARY and each.ecosystems & ecosystems]
        if absent and all(manifest.parsed for manifest in manifests.all):
            yield f"No manifest lists: {', '.join(sorted(absent))}"

    def _values_of(self, name: str) -> list[str]:
        found = [] if _SECRET.search(name) else self._repo.code.definitions_of(name)
        values = [(at, at.document.slice(definition.value)) for at, definition in found if definition.value]
        return [f"{at.path} sets {name} to {value}" for at, value in values[:2] if _PLAIN_VALUE.fullmatch(value)]
