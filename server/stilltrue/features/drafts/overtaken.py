"""Signs that the code has moved on from a sentence which tells how it is. An order is never overtaken."""

import re
from functools import cached_property, partial

from stilltrue.claims.scope import is_test
from stilltrue.engine.code_verdicts import CodeVerdicts, ReviewState
from stilltrue.engine.recency import has_long_stood
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.clarity import is_an_order
from stilltrue.features.drafts.facts import Sieve
from stilltrue.features.drafts.wording import WORDS, gist
from stilltrue.language import rules
from stilltrue.notes.model import Entry, Kind
from stilltrue.repo.code import Definition, SymbolKind
from stilltrue.repo.code.corpus import Corpus
from stilltrue.repo.code.declarations import likely_declarations
from stilltrue.text.document import Location
from stilltrue.text.languages import language_of
from stilltrue.text.prose import Prose

_CALL = re.compile(r"`([a-z]+[A-Z_]\w+)\(\)`")
_NAME = re.compile(r"`(?:\w+\.)?([A-Za-z][a-z]+[A-Z_]\w+)(?:\(\))?`")
_DENIED = re.compile(r"\b(?:neither|nor|(?:never|not) (?:import|use|call|read)s?|(?:import|use)s no) `([\w@/.-]{4,})`")
_COMPOUND = re.compile(r"(?<![\w/.-])[a-z]+(?:[-_][a-z]+)+(?![\w/-])")


class StillSo(Sieve):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._code, self._history = snapshot, snapshot.repo.code, snapshot.repo.history
        self._verdicts = CodeVerdicts.of(snapshot)

    def wants(self, entry: Entry, said: Prose, place: int) -> bool:
        is_checked = self._verdicts.state(entry) in (ReviewState.VERIFIED, ReviewState.FALSE)
        return is_checked or not self._is_overtaken(entry, said, place)

    def _is_overtaken(self, entry: Entry, said: Prose, place: int) -> bool:
        if is_an_order(said):
            return False
        if entry.kind is Kind.DECISION:  # which stands for what it decided, but not for the details that it foresaw
            is_sweeping = place > 1 and WORDS["totals"].within(said.keys)  # after the title and the choice
            return is_sweeping and has_long_stood(self._snapshot, entry.document.at(said.span))
        if self._denies_what_came_since(entry, said):
            return True
        if rules.lays_down(said):
            return False
        calls_nothing = any(not self._definitions_of(name) for name in _CALL.findall(said.text))
        return calls_nothing or self._is_of_rewritten_code(entry, said) or self._is_of_a_lost_module(said)

    def _is_of_rewritten_code(self, entry: Entry, said: Prose) -> bool:
        for name in _NAME.findall(said.text):
            now = [(at, found) for at, found in self._definitions_of(name) if found.kind is SymbolKind.FUNCTION]
            if len(now) == 1 and (written := self._history.written_in(entry.document.at(said.span))):
                at, found = now[0]
                then = self._history.document_at(written.sha, at.path)
                if then and gist(at.document.slice(found.whole)) not in gist(then.text):
                    return True
        return False

    def _definitions_of(self, name: str) -> list[tuple[Location, Definition]]:
        """Many files use a name, and parsing is slow, so only those are parsed in which a line may define it."""
        places = partial(likely_declarations, name=name, of_functions=True)

        def may_define(path: str, data: bytes) -> bool:
            # A byte a character, which is many times as quick as UTF-8.
            return any(places(path, data.decode("latin-1"), name=name.encode().decode("latin-1")))

        paths = self._corpus.scan(f"may define {name}", may_define, lambda: self._corpus.holding([name]))
        return [
            (each.document.at(found.span), found)
            for each in self._code.sources(sorted(paths))
            for found in each.definitions_at([*places(each.path, each.document.text)])
        ]

    @cached_property
    def _corpus(self) -> Corpus:
        """Searched in one pass for all that may be asked about."""
        told = (each.document.slice(each.span) for each in self._snapshot.ledger.live if each.kind is not Kind.DECISION)
        self._code.expect({name for text in told for name in _NAME.findall(text)})
        return self._code.corpus

    def _denies_what_came_since(self, entry: Entry, said: Prose) -> bool:
        """True for "The site never imports `db`", once a file that did not name it does."""
        for name in _DENIED.findall(" ".join(said.text.split())):
            if written := self._history.written_in(entry.document.at(said.span)):
                paths = (path for path in self._code.corpus.naming(name) if not is_test(path))
                olds = (self._history.document_at(written.sha, path) for path in paths)
                if any(old is None or name not in old.text for old in olds):
                    return True
        return False

    def _is_of_a_lost_module(self, said: Prose) -> bool:
        """True for "the rate-limiter", when `rate-limiter.ts` was deleted and no code names it."""
        names = set(_COMPOUND.findall(said.text))
        return bool(names) and any(not self._code.corpus.holding([name]) for name in names & self._lost)

    @cached_property
    def _lost(self) -> set[str]:
        gone = {_stem(path) for path in self._history.departed.files if language_of(path)}
        return gone - {_stem(path) for path in self._snapshot.tree.listing.files}


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
