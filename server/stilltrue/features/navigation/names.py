"""Canonical names, libraries, paths and check comments under the cursor, as plain data."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from stilltrue.claims.check_comments import KEYS, OPENING
from stilltrue.claims.conventions import Name
from stilltrue.claims.model import Claim
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.references import SymbolReference
from stilltrue.engine.check import check
from stilltrue.engine.finding import Group
from stilltrue.engine.registry import rules_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.navigation.subjects import claims_about_import, claims_about_package, claims_about_path
from stilltrue.notes.model import Entry, Kind
from stilltrue.repo.code.source import IDENTIFIER
from stilltrue.rules.drift.canon import Canon, Likeness, symbols
from stilltrue.rules.drift.near_names import is_foreign_here
from stilltrue.rules.drift.reporting import quote
from stilltrue.text.document import Document, Location, Span

MAX_SOURCES = 8
_CHECK_TEMPLATE = 'check: {forbid: "", in: "src/**"}'


class Source(NamedTuple):
    """An entry that a hover cites. `label` says which, and when it was written."""

    at: Location
    label: str
    quote: str
    entry: Entry | None = None  # whose state is shown


@dataclass(frozen=True)
class Hover:
    span: Span
    title: str
    code: str | None
    detail: str = ""
    defined_at: Location | None = None
    sources: tuple[Source, ...] = ()
    about: Entry | None = None  # whose state, evidence and history follow


class Completions(NamedTuple):
    span: Span
    items: list[tuple[str, str]]  # each text, and what it is


class Symbol(NamedTuple):
    name: str
    path: str
    kind: str
    canonical: bool


def hover(snapshot: Snapshot, path: str, offset: int) -> Hover | None:
    document = snapshot.tree.read(path)
    if document is None:
        return None
    if found := _check_key_hover(snapshot, document, offset) or _name_hover(snapshot, document, offset):
        return found
    for about in (claims_about_import, claims_about_package, claims_about_path):
        if subject := about(snapshot, document, offset):
            return Hover(subject.span, "Decisions about", subject.name, sources=_sources(snapshot, subject.claims))
    return None


def definition(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    """From a note to the code. In code, an answer beside that of the language's own server would open a list."""
    note = snapshot.note(path)
    named = _named_at(snapshot, note.document, offset) if note else None
    home = named and named.canon.home(named.claims[0])
    return [home.location] if home else declaration(snapshot, path, offset) if named else []


def declaration(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    """The notes that fix a name."""
    document = snapshot.tree.read(path)
    named = _named_at(snapshot, document, offset) if document else None
    return [claim.location for claim in named.claims] if named else []


def references(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    """For a name, the notes that fix it and the code that uses it. For a decision, the code that breaks it."""
    document, note = snapshot.tree.read(path), snapshot.note(path)
    found = []
    if named := _named_at(snapshot, document, offset) if document else None:
        name = named.claims[0].name
        found += [claim.location for claim in named.claims]
        sources = snapshot.repo.code.mentioning([name]) if note else ()
        found += [source.document.at(span) for source in sources for span in source.places_of(name)]
    if entry := note.entry_at(offset) if note else None:
        for finding in check(snapshot, rules_of(Group.CODE)).findings:
            if finding.at.path == path and entry.span.covers(finding.at.span):  # so many break it that it is doubted
                found += [each.at for each in finding.related]
            elif any(each.at.path == path and entry.span.covers(each.at.span) for each in finding.related):
                found += [finding.at, *(each.at for each in finding.related if each.again)]
    return list(dict.fromkeys(found))


def completions(snapshot: Snapshot, path: str, offset: int) -> Completions | None:
    note = snapshot.note(path)
    if note is None:
        return None
    document = note.document
    line = document.line_span(document.line_of(offset))
    before = document.text[line.start : offset]
    word = _word_at(document, offset) or Span(offset, offset)
    comment = before.rpartition("-->")[2]
    if opening := OPENING.search(comment):
        inside = re.sub(r""""[^"]*"|'[^']*'|\[[^\]]*\]""", "", comment[opening.end() :])
        if "[" in inside or not re.search(r"(?:^|[{,])\s*\w*$", inside) or re.search("[\"']", inside):
            return None
        unused = [key for key in KEYS if not re.search(rf"\b{key}\s*:", document.slice(line))]
        return Completions(word, [(f"{key}: ", KEYS[key]) for key in unused])
    if re.search(r"<!--\s*\w*$", comment):
        return Completions(word, [(_CHECK_TEMPLATE, "an exact claim about the entry above")])
    names = {claim.name: claim for claim in snapshot.ledger.claims(Name) if claim.location != document.at(word)}
    items = [(name, f"canonical name, from {claim.location.path}") for name, claim in sorted(names.items())]
    return Completions(word, items) if items else None


def symbol_at(snapshot: Snapshot, path: str, offset: int) -> Symbol | None:
    """The project's own function, type or constant under the cursor, at its definition or at a use."""
    document = snapshot.tree.read(path)
    source = snapshot.repo.code.source(document) if document else None
    span = _word_at(source.document, offset) if source else None
    if source is None or span is None or not source.bare[span.start : span.end].strip():
        return None
    name = source.document.slice(span)
    here = source.definitions_of(name)
    if (here and all(item.local for item in here)) or is_foreign_here(snapshot, source, name):
        return None
    found = list(symbols(snapshot, name, path if here else None))
    if not found or (not here and len({symbol.source.path for symbol in found}) > 1):
        return None
    is_canonical = any(claim.name == name for claim in snapshot.ledger.claims(Name))
    return Symbol(name, found[0].source.path, found[0].definition.kind.value, is_canonical)


class _Named(NamedTuple):
    span: Span
    canon: Canon
    claims: list[Name]
    likeness: Likeness | None


def _named_at(snapshot: Snapshot, document: Document, offset: int) -> _Named | None:
    span = _word_at(document, offset)
    if span is None:
        return None
    word, canon = document.slice(span), Canon(snapshot)
    likeness = canon.likeness(word)
    claims = canon.claims.get(likeness.claim.name if likeness else word, [])
    is_note = snapshot.note(document.path) is not None
    claims = claims if is_note else [claim for claim in claims if claim.scope.holds_for(document.path)]
    if claims and (not likeness or _could_be_meant(snapshot, document, span, likeness)):
        return _Named(span, canon, claims, likeness)
    claims = _mentions(snapshot, word)
    return _Named(span, canon, claims, None) if claims and canon.home(claims[0]) else None


def _mentions(snapshot: Snapshot, name: str) -> list[Name]:
    """Where a checkpoint or a decision names it, in words that do not fix the name."""
    return [
        Name(entry=each.entry, span=each.span, sentence=each.sentence, name=name)
        for each in snapshot.ledger.claims(SymbolReference)
        if each.name == name and (each.entry.note.checkpoint or each.entry.kind is Kind.DECISION)
    ]


def _could_be_meant(snapshot: Snapshot, document: Document, span: Span, likeness: Likeness) -> bool:
    """False for an everyday word, a library's own name, and a variable that is named after its class."""
    word, canonical = document.slice(span), likeness.claim.name
    if likeness.miss is None:
        return word in likeness.claim.ruled_out or len(words_of(word)) > 1
    source = snapshot.repo.code.source(document)
    if source and is_foreign_here(snapshot, source, word):
        return False
    return len(words_of(word)) > 1 and word[1:] != canonical[1:]


def _name_hover(snapshot: Snapshot, document: Document, offset: int) -> Hover | None:
    named = _named_at(snapshot, document, offset)
    if named is None:
        return None
    claim, word, detail = named.claims[0], document.slice(named.span), ""
    if named.likeness:
        miss = named.likeness.miss
        detail = f"{word} is {miss} of this name." if miss else f"{word} is a name that the notes have given up."
    home = named.canon.home(claim)
    if home is None and claim.path:
        detail = f"{detail} Recorded in {claim.path}.".strip()
    return Hover(
        named.span, "Canonical name", claim.name, detail, home and home.location, _sources(snapshot, named.claims)
    )


def _check_key_hover(snapshot: Snapshot, document: Document, offset: int) -> Hover | None:
    note, span = snapshot.note(document.path), _word_at(document, offset)
    if note is None or span is None or (key := document.slice(span)) not in KEYS:
        return None
    comments = (comment for entry in note.entries for comment in entry.comments if comment.covers(span))
    if document.text[span.end : span.end + 1] == ":" and any(OPENING.match(document.text, at.start) for at in comments):
        return Hover(span, "Check comment key", key, f"{KEYS[key][0].upper()}{KEYS[key][1:]}.")
    return None


def _sources(snapshot: Snapshot, claims: list[Name] | list[Claim]) -> tuple[Source, ...]:
    by_entry = {claim.entry: claim for claim in reversed(claims)}
    chosen = list(reversed(by_entry.values()))[:MAX_SOURCES]
    return tuple(Source(claim.location, _label(snapshot, claim), quote(claim), claim.entry) for claim in chosen)


def _label(snapshot: Snapshot, claim: Claim) -> str:
    entry = claim.entry
    stamp = entry.note.checkpoint
    date = entry.date or (stamp and stamp.date)
    written = None if date or (stamp and stamp.turn) else snapshot.repo.history.written_in(claim.location)
    when = [
        f"turn {stamp.turn}" if stamp and stamp.turn else "",
        f"{date:%Y-%m-%d}" if date else str(written.date) if written else "",
    ]
    return ", ".join(filter(None, [entry.id.text if entry.id and entry.id.key[0] else entry.note.path, *when]))


def _word_at(document: Document, offset: int) -> Span | None:
    line = document.line_span(document.line_of(offset))
    words = IDENTIFIER.finditer(document.text, max(line.start, offset - 200), min(line.end, offset + 200))
    return next((Span(*word.span()) for word in words if word.start() <= offset <= word.end()), None)
