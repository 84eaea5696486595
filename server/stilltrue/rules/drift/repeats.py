"""New functions that say what a canonical one already says."""

import re
from collections.abc import Iterator

from stilltrue.claims.conventions import Name
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import SymbolKind
from stilltrue.rules.drift.canon import Canon, Symbol

MIN_TOKENS = 25
MIN_SIMILARITY = 0.9
_TOKEN = re.compile(r"[\w$]+|[^\s;]")
_FUNCTIONS = (SymbolKind.FUNCTION, SymbolKind.METHOD)


def repeats(snapshot: Snapshot, canon: Canon) -> Iterator[tuple[Symbol, Name, Symbol]]:
    """Each new function, with the claim and the definition of the one that it repeats."""
    new = [
        (symbol, tokens) for symbol in _new_functions(snapshot, canon) if len(tokens := _tokens(symbol)) >= MIN_TOKENS
    ]
    if not new:
        return
    from rapidfuzz.distance import Indel

    for claim, *_ in canon.claims.values():
        home = canon.home(claim)
        theirs = _tokens(home) if home and home.definition.kind in _FUNCTIONS else []
        for symbol, ours in new:
            if home and claim.name not in ours and Indel.normalized_similarity(ours, theirs) >= MIN_SIMILARITY:
                yield symbol, claim, home


def _new_functions(snapshot: Snapshot, canon: Canon) -> Iterator[Symbol]:
    change = snapshot.repo.change
    for source in snapshot.repo.code.mentioning([""], set(change.paths).__contains__) if canon.claims else ():
        added = change.added_lines(source.path)
        for definition in source.definitions:
            is_new = source.document.line_of(definition.span.start) in added
            if is_new and definition.kind in _FUNCTIONS and definition.name not in canon.claims:
                yield Symbol(source, definition)


def _tokens(symbol: Symbol) -> list[str]:
    """From the name on, with the function's own names numbered, so that renaming them hides nothing."""
    source, (_, end) = symbol.source, symbol.definition.whole
    start = symbol.definition.span.start
    own = dict.fromkeys(item.name for item in source.definitions if item.local and start <= item.span.start < end)
    numbers = {name: f"${number}" for number, name in enumerate([symbol.definition.name, *own])}
    found = _TOKEN.finditer(source.document.text, start, end)
    return [numbers.get(token.group(), token.group()) for token in found if not source.in_comment(token.start())]
