"""Whether code does the same after one name takes another's place. What cannot be shown counts as no."""

import re
from collections.abc import Sequence

from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source, SymbolKind
from stilltrue.rules.drift.canon import Symbol
from stilltrue.text.document import Span, with_plain_ends
from stilltrue.text.edits import Edit, by_file

_VISIBILITY = re.compile(r"\s*(?:(?:export|pub)\s+)?")
# These differ from file to file, though nothing defines them.
_OF_THE_FILE = {"__dirname", "__file__", "__filename", "__name__", "globals", "import", "module", "require", "super"}


def is_copy(copy: Symbol, original: Symbol) -> bool:
    """True for a function or a type that is spelt the same but for its name, and whose words mean the same there."""
    if copy.definition.kind not in (SymbolKind.FUNCTION, SymbolKind.TYPE) or _spelling(copy) != _spelling(original):
        return False
    if copy.source is original.source:
        return True
    words = set(re.findall(r"[\w$]+", " ".join(_spelling(copy))))
    return all(words.isdisjoint(_OF_THE_FILE) and not _takes_from_its_file(each, words) for each in (copy, original))


def is_exported(symbol: Symbol) -> bool:
    """True if another file can import it by its name."""
    source, name = symbol.source, re.escape(symbol.definition.name)
    if source.language.family == "rust":
        return "pub" in _lead(symbol)
    listed = rf"\bexports?\s*(?:=\s*)?\{{(?:[^{{}}]*,)?\s*{name}\s*[,}}]|\bexports\.{name}\s*="
    is_declared = re.match(r"\s*export\s+(?!default\b)", _lead(symbol))
    return source.language.family != "javascript" or bool(is_declared or re.search(listed, source.bare))


def leaves_no_use(snapshot: Snapshot, name: str, edits: Sequence[Edit]) -> bool:
    """True if only comments hold the name afterwards. A string may look it up, and generated code may call it."""
    code = snapshot.repo.code
    changed = {change.before.path: Source.of(change.after) for change in by_file(edits)}
    after = (changed.get(each.path) or each for each in code.sources(code.corpus.naming(name)))
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    return not code.is_in_foreign_code(name) and all(
        source.in_comment(found.start()) for source in after for found in word.finditer(source.document.text)
    )


def is_decorated(symbol: Symbol) -> bool:
    source = symbol.source
    start = source.document.whole_lines(symbol.definition.whole).start
    return source.bare[:start].rstrip().rpartition("\n")[2].lstrip().startswith(("@", "#["))


def _lead(symbol: Symbol) -> str:
    """What stands before the name on its line."""
    document, span = symbol.source.document, symbol.definition.span
    return document.slice(Span(document.whole_lines(span).start, span.start))


def _spelling(symbol: Symbol) -> tuple[str, str]:
    """What stands before and after its name."""
    rest = symbol.source.document.slice(Span(symbol.definition.span.end, symbol.definition.whole.end))
    return _VISIBILITY.sub("", _lead(symbol), count=1), with_plain_ends(rest)


def _takes_from_its_file(symbol: Symbol, words: set[str]) -> bool:
    """True if one of the words may stand for something that the file imports, or defines outside the symbol."""
    source, whole = symbol.source, symbol.definition.whole
    outside = [each for each in source.definitions if not whole.covers(each.span)]
    functions = [each.whole for each in outside if each.kind in (SymbolKind.FUNCTION, SymbolKind.METHOD)]
    names = {
        each.name
        for each in outside
        if each.kind not in (SymbolKind.FIELD, SymbolKind.METHOD)
        if not (each.local and any(span.covers(each.span) and not span.covers(whole) for span in functions))
    }
    for item in source.imports:
        names |= {binding.local for binding in item.bindings} or set(re.findall(r"\w+", item.module))
    return is_decorated(symbol) or not words.isdisjoint(names) or "wildcard-import" in source.captures("constructs")
