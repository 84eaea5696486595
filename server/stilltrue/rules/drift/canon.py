"""The canonical names, and where each is defined."""

import re
from functools import cached_property
from typing import NamedTuple

from stilltrue.claims.conventions import Name
from stilltrue.claims.near_miss import Miss, NameIndex, words_of
from stilltrue.claims.scope import is_test
from stilltrue.repo.code import Definition, Source, SymbolKind
from stilltrue.rules.snapshot import Snapshot
from stilltrue.text.document import Document, Location

_IDENTIFIER = re.compile(r"(?<![\w$])(?:[^\W\d]|\$)[\w$]{2,63}(?![\w$])")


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
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.claims: dict[str, list[Name]] = {}
        for claim in snapshot.ledger.claims(Name):
            self.claims.setdefault(claim.name, []).append(claim)
        self._ruled_out = {
            words_of(name): claim for claims in self.claims.values() for claim in claims for name in claim.ruled_out
        }
        self._seen: set[str] = set()
        self._alike: set[str] = set()
        self._homes: dict[Name, Symbol | None] = {}

    def likeness(self, name: str) -> Likeness | None:
        if name in self.claims:
            return None
        if claim := self._ruled_out.get(words_of(name)):
            return Likeness(claim, None)
        missed = self._index.missed_by(name)
        return Likeness(self.claims[missed[0]][0], missed[1]) if missed else None

    def suspects_in(self, document: Document) -> list[str]:
        """The words of a file that are like a canonical name. No parser is needed for this."""
        memo = self._snapshot.tree.memo
        words = memo.get(("words", document.path), document, lambda: frozenset(_IDENTIFIER.findall(document.text)))
        inputs = (document, self._index, frozenset(self._ruled_out))
        return memo.get(("suspects", document.path), inputs, lambda: self._suspects(words))

    def _suspects(self, words: frozenset[str]) -> list[str]:
        """Files share most of their words, so each is compared once."""
        self._alike.update(filter(self.likeness, words - self._seen))
        self._seen.update(words)
        return sorted(words & self._alike)

    def home(self, claim: Name) -> Symbol | None:
        """Its definition: in the file that the note gives, if it is still there."""
        if claim not in self._homes:
            stated = symbols(self._snapshot, claim.name, claim.path) if claim.path else []
            found = stated or symbols(self._snapshot, claim.name)
            self._homes[claim] = min(found, key=_rank, default=None)
        return self._homes[claim]

    @cached_property
    def _index(self) -> NameIndex:
        names = frozenset(self.claims)
        return self._snapshot.tree.memo.get("name index", names, lambda: NameIndex(names))


def symbols(snapshot: Snapshot, name: str, path: str | None = None) -> list[Symbol]:
    """The definitions of a name that other code can reach, perhaps only in files whose path ends so."""
    return [
        Symbol(source, definition)
        for source in snapshot.repo.code.mentioning([name], lambda each: not path or f"/{each}".endswith(f"/{path}"))
        for definition in source.definitions
        if definition.name == name and not definition.local
    ]


def _rank(symbol: Symbol) -> tuple[bool, bool]:
    return is_test(symbol.source.path), symbol.definition.kind is SymbolKind.FIELD
