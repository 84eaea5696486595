"""The canonical names, and where each is defined."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.claims.conventions import Name
from stilltrue.claims.near_miss import Miss, NameIndex, words_of
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.rules.drift.ground import WORDS
from stilltrue.text.document import Location


class Symbol(NamedTuple):
    source: Source
    definition: Definition

    @property
    def location(self) -> Location:
        return self.source.document.at(self.definition.span)


class Likeness(NamedTuple):
    """`miss` is None for a name that the note itself rules out."""

    claim: Name
    miss: Miss | None


class Canon:
    def __init__(self, snapshot: Snapshot, part: tuple[str, list[Name]] | None = None) -> None:
        """A `part` is some of the claims, with a label."""
        self._snapshot = snapshot
        self._label, claims = part or ("all", snapshot.ledger.claims(Name))
        self.claims: dict[str, list[Name]] = {}
        for claim in claims:
            self.claims.setdefault(claim.name, []).append(claim)
        self._ruled_out = {
            words_of(name): claim for same in self.claims.values() for claim in same for name in claim.ruled_out
        }
        self._homes: dict[Name, Symbol | None] = {}

    def likeness(self, name: str) -> Likeness | None:
        if name in self.claims:
            return None
        if claim := self._ruled_out.get(words_of(name)):
            return Likeness(claim, None)
        missed = self._index.missed_by(name)
        return Likeness(self.claims[missed[0]][0], missed[1]) if missed else None

    def home(self, claim: Name) -> Symbol | None:
        """Its definition: in the file that the note gives, if it is still there."""
        if claim not in self._homes:
            stated = _home_among(symbols(self._snapshot, claim.name, claim.path)) if claim.path else None
            self._homes[claim] = stated or _home_among(symbols(self._snapshot, claim.name))
        return self._homes[claim]

    @cached_property
    def _index(self) -> NameIndex:
        names = frozenset(self.claims)
        return self._snapshot.tree.memo.get(("name index", self._label), names, lambda: NameIndex(names))


def symbols(snapshot: Snapshot, name: str, path: str | None = None) -> Iterator[Symbol]:
    """The definitions of a name that other code can reach, perhaps only in files whose path ends so.

    The likeliest home comes first, so that a caller who wants one has few files parsed.
    """
    code = snapshot.repo.code
    paths = [each for each in code.corpus.naming(name) if not path or f"/{each}".endswith(f"/{path}")]
    after_keyword = "|".join(f"(?<={keyword} {re.escape(name)})" for keyword in WORDS.raw("defining_keywords"))
    announced = set(code.corpus.naming(name, f"(?:{after_keyword})")) if len(paths) > 1 else ()
    for source in code.sources(sorted(paths, key=lambda each: (is_test(each), each not in announced))):
        yield from (Symbol(source, definition) for definition in source.definitions_of(name) if not definition.local)


def _home_among(found: Iterator[Symbol]) -> Symbol | None:
    """A field is the home only if nothing else is, and what is in a test only if nothing outside is."""
    field = None
    for symbol in found:
        if field and is_test(symbol.source.path) and not is_test(field.source.path):
            break
        if symbol.definition.kind is not SymbolKind.FIELD:
            return symbol
        field = field or symbol
    return field
