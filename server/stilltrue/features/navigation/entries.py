"""The entry under the cursor in a note, or the entries that rest on the code under it."""

from stilltrue.features.navigation.names import MAX_SOURCES, Hover, Source
from stilltrue.features.overview.cards import Cards
from stilltrue.repo.code import Definition
from stilltrue.text.document import Location, Span


def hover(cards: Cards, path: str, offset: int, named: Hover | None) -> Hover | None:
    """What `named` says already is left out."""
    snapshot = cards.states.snapshot
    if note := snapshot.note(path):
        entry = note.entry_at(offset)
        is_on_it = entry and not named and note.document.line_of(offset) == entry.location.line
        line = note.document.trimmed(note.document.line_span(note.document.line_of(offset)))
        return Hover(line, "", None, about=entry) if entry and is_on_it and cards.is_marked(entry) else None
    anchored = list(cards.anchored_in(path))
    source = snapshot.repo.code.source(anchored[0][1].document) if anchored else None
    definitions = [each for each in source.definitions if not each.local] if source else []
    told = {each.entry for each in named.sources} if named else set()
    found = {
        entry: span
        for entry, at in anchored
        if entry not in told and (span := _handle(at, definitions, offset)) is not None
    }
    sources = [(cards.card(entry), entry) for entry in list(found)[:MAX_SOURCES]]
    shown = tuple(Source(card.place.at, card.id or card.place.label, card.text, entry) for card, entry in sources)
    return Hover(next(iter(found.values())), "What the notes say", None, sources=shown) if found else None


def _handle(at: Location, definitions: list[Definition], offset: int) -> Span | None:
    """The quoted code itself, or the name of the innermost definition around it, if the cursor is there."""
    around = (each for each in definitions if each.whole.overlaps(at.span))
    inner = min(around, key=lambda each: each.whole.end - each.whole.start, default=None)
    return next((span for span in (*([inner.span] if inner else []), at.span) if span.holds(offset)), None)
