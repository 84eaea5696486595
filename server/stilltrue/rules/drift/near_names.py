"""Decides which look-alikes of a canonical name are drift, and which are related code or somebody else's API."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stilltrue.claims.near_miss import Miss, words_of
from stilltrue.claims.scope import is_test
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Definition, Import, Source, SymbolKind
from stilltrue.repo.code.modules import is_own_module
from stilltrue.rules.drift.canon import Canon, Likeness, Symbol, symbols
from stilltrue.rules.drift.ground import governs
from stilltrue.rules.drift.look_alikes import look_alikes
from stilltrue.rules.drift.recording import Recording
from stilltrue.text.document import Span

# One plain word in more files than this belongs to the project's vocabulary, whatever it resembles.
MAX_FILES_WITH_A_WORD = 50
_CALLABLE = frozenset({SymbolKind.FUNCTION, SymbolKind.METHOD})
_TYPES = frozenset({SymbolKind.CLASS, SymbolKind.TYPE})
_RECEIVER = re.compile(r"(?:([\w$]+)|[)\]])\s*(?:\??\.|::)\s*$")
_OVERRIDE = re.compile(r"@[Oo]verride\b|\boverride\b")
# Elsewhere a bare name may come from a wildcard import, a base class or a framework.
_EXPLICIT_IMPORTS = ("python", "javascript", "go")


@dataclass(frozen=True)
class NearName:
    name: str
    likeness: Likeness
    home: Symbol | None  # of the canonical name
    definitions: list[Symbol]
    places: dict[Source, list[Span]]


def near_names(snapshot: Snapshot, canon: Canon) -> Iterator[NearName]:
    if not canon.claims:
        return
    code, suspects = snapshot.repo.code, look_alikes(snapshot)
    code.corpus.search(suspects)
    for name, likeness in ((name, likeness) for name in sorted(suspects) if (likeness := canon.likeness(name))):
        paths = [path for path in code.corpus.naming(name) if governs(likeness.claim, path)]
        if len(paths) > MAX_FILES_WITH_A_WORD and len(words_of(name)) == 1:
            continue
        found = list(code.sources(paths))
        is_old = _is_plainly_old(snapshot, name, likeness, found)
        if not is_old and (near := judge(snapshot, canon, name, likeness, found)):
            yield near


def _is_plainly_old(snapshot: Snapshot, name: str, likeness: Likeness, holders: list[Source]) -> bool:
    """Most near misses are older than the note, which one old file can show without parsing all that hold it now."""
    if likeness.miss is None or snapshot.tree.head is None:
        return False
    smallest = min(holders, key=lambda source: len(source.document.text), default=None)
    then = Recording(snapshot, likeness.claim).source(smallest.path) if smallest else None
    return then is not None and then.has_identifier(name)


def judge(snapshot: Snapshot, canon: Canon, name: str, likeness: Likeness, holders: list[Source]) -> NearName | None:
    claim = likeness.claim
    holders = [source for source in holders if governs(claim, source.path) and source.has_identifier(name)]
    if not holders:
        return None
    home = canon.home(claim)
    if home and likeness.miss:
        holders = [source for source in holders if source.language.family == home.source.language.family]
    defined = [Symbol(source, item) for source in holders for item in source.definitions_of(name)]
    rivals = [symbol for symbol in defined if _is_rival(symbol, likeness, home)]
    if defined and not rivals:
        return None
    places = {source: spans for source in holders if (spans := _places(snapshot, source, name, likeness, rivals, home))}
    # Asked last, since it may parse every file that has the word.
    is_drift = places and (rivals or not _is_defined_elsewhere(snapshot, name))
    return NearName(name, likeness, home, rivals, places) if is_drift else None


def was_there(snapshot: Snapshot, near: NearName) -> bool:
    """A name that the note rules out is new to each file that defines it afresh, unless only as a variable."""
    recording = Recording(snapshot, near.likeness.claim)
    if near.likeness.miss or all(symbol.definition.local for symbol in near.definitions):
        return recording.had_identifier(near.name)
    earlier = (recording.source(symbol.source.path) for symbol in near.definitions)
    return any(source and source.has_identifier(near.name) for source in earlier)


def is_foreign_here(snapshot: Snapshot, source: Source, name: str) -> bool:
    """True if the file imports the name from a library."""
    return any(not is_own_module(source, item, snapshot.tree.listing) for item in _bringing(source, name))


def _bringing(source: Source, name: str) -> list[Import]:
    return [item for item in source.imports if any(name in (each.name, each.local) for each in item.bindings)]


def _is_rival(symbol: Symbol, likeness: Likeness, home: Symbol | None) -> bool:
    """True if the definition is a second name for the same kind of thing."""
    definition, canonical = symbol.definition, likeness.claim.name
    if _OVERRIDE.search(symbol.source.bare, definition.whole.start, definition.span.start):
        return False
    if likeness.miss is None:
        # A key of an object literal is often somebody else's.
        is_key = definition.kind is SymbolKind.FIELD and definition.value is not None
        return not is_key and (definition.name in likeness.claim.ruled_out or not definition.local)
    if definition.local or (is_test(symbol.source.path) and likeness.miss is not Miss.TYPO):
        return False
    # A column or a key of the wire gets the language's own case in its types.
    if definition.kind is SymbolKind.FIELD and words_of(definition.name) == words_of(canonical):
        return False
    if _shape(definition.name) != _shape(canonical) and not (home and _both(_CALLABLE, definition, home.definition)):
        return False
    if len(words_of(canonical)) == 1 and likeness.miss is not Miss.TYPO and not (home and definition.kind in _TYPES):
        return False
    if home is None:
        return definition.kind is not SymbolKind.FIELD and (
            definition.kind is not SymbolKind.CONSTANT or _shape(canonical) != "lower"
        )
    is_same_kind = (
        definition.kind is home.definition.kind
        or _both(_CALLABLE, definition, home.definition)
        or _both(_TYPES, definition, home.definition)
    )
    is_bound_function = home.definition.kind is SymbolKind.CONSTANT and definition.kind is SymbolKind.FUNCTION
    is_misspelt = likeness.miss is Miss.TYPO and definition.kind is not SymbolKind.FIELD
    return (is_same_kind or is_bound_function or is_misspelt) and not (
        _mentions(symbol, canonical) or _mentions(home, definition.name)
    )


def _both(kinds: frozenset[SymbolKind], a: Definition, b: Definition) -> bool:
    return a.kind in kinds and b.kind in kinds


def _shape(name: str) -> str:
    letters = name.lstrip("_$")
    return "upper" if letters.isupper() else "title" if letters[:1].isupper() else "lower"


def _mentions(symbol: Symbol, name: str) -> bool:
    """A function that is built on another knows of it, and does something more."""
    return any(symbol.definition.whole.covers(span) for span in symbol.source.places_of(name))


def _is_defined_elsewhere(snapshot: Snapshot, name: str) -> bool:
    """In code that is out of the name's scope, does not parse yet, or is generated or vendored."""
    return any(symbols(snapshot, name)) or snapshot.repo.code.is_in_foreign_code(name)


def _places(
    snapshot: Snapshot, source: Source, name: str, likeness: Likeness, rivals: list[Symbol], home: Symbol | None
) -> list[Span]:
    """The definitions first, then the uses."""
    bound = {binding.local: item for item in source.imports for binding in item.bindings}
    if is_foreign_here(snapshot, source, name):
        return []
    brought = _bringing(source, name)
    own = [symbol.definition.span for symbol in rivals if symbol.source is source]
    if not own and source.definitions_of(name):
        return []
    is_method = any(symbol.definition.kind in (SymbolKind.METHOD, SymbolKind.FIELD) for symbol in rivals)
    is_method = is_method or (home is not None and len(words_of(name)) > 1 and _holds_its_class(source, home))
    uses = []
    for span in source.places_of(name):
        receiver = _RECEIVER.search(source.bare, max(0, span.start - 80), span.start)
        if receiver is None:
            is_ours = bool(own or brought or rivals) or _is_a_stray(source, span, likeness)
        elif item := bound.get(receiver[1]):
            is_ours = is_own_module(source, item, snapshot.tree.listing) and (bool(rivals) or len(words_of(name)) > 1)
        else:
            is_ours = is_method or likeness.miss is Miss.TYPO or _is_own_receiver(snapshot, source, receiver[1])
        if is_ours and span not in own:
            uses.append(span)
    return [*own, *uses]


def _holds_its_class(source: Source, method: Symbol) -> bool:
    """True if the file names the class of a canonical method, so that a receiver there may be one."""
    types = (item for item in method.source.definitions if item.kind in _TYPES)
    owners = {item.name for item in types if item.whole.covers(method.definition.whole)}
    return method.definition.kind is SymbolKind.METHOD and not owners.isdisjoint(source.identifiers)


def _is_own_receiver(snapshot: Snapshot, source: Source, receiver: str | None) -> bool:
    """A package or a class of the project's own."""
    named = [item for item in source.imports if receiver and re.search(rf"\b{re.escape(receiver)}$", item.module)]
    if named:
        return is_own_module(source, named[0], snapshot.tree.listing)
    return bool(receiver and receiver[0].isupper() and any(symbols(snapshot, receiver)))


def _is_a_stray(source: Source, span: Span, likeness: Likeness) -> bool:
    """A bare name that nothing defines or imports. One word alone may well be a global, such as `Image`."""
    name, following = source.document.slice(span), source.bare[span.end : span.end + 2].lstrip()
    is_called, is_type = following.startswith("("), _shape(name) == "title"
    if not (is_called or is_type) or following.startswith(":"):
        return False
    if likeness.miss is Miss.TYPO:
        return True
    is_explicit = source.language.family in _EXPLICIT_IMPORTS and "wildcard-import" not in source.captures("constructs")
    return len(words_of(name)) > 1 and (is_explicit or (is_called and not is_type))
