"""Hovers, in code and in notes."""

from lsprotocol import types

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.decision.listing import enforced
from stilltrue.features.navigation import entries, ids, names
from stilltrue.features.overview.cards import Cards
from stilltrue.features.overview.states import Standing
from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.findings import marked_places
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.markdown import code, link, text
from stilltrue.lsp.server import Server
from stilltrue.notes.model import Entry
from stilltrue.text.document import Document, Location, Span

_MEANINGS = {
    Standing.FALSE: "**✗ False**",
    Standing.CONFLICT: "**≠ In conflict** with another entry",
    Standing.DUE: "**Due** for review",
    Standing.VERIFIED: "**✓ Verified** against the code",
    Standing.NOT_REVIEWED: "**Not yet reviewed** against the code",
    Standing.UNVERIFIED: "**Not verifiable** from the code",
}
_IN_SHORT = {Standing.FALSE: "✗ false", Standing.CONFLICT: "≠ in conflict", Standing.VERIFIED: "✓ verified"}


def register(server: Server) -> None:
    @server.document_request(types.TEXT_DOCUMENT_HOVER)
    async def hover(folder: Folder, path: str, params: types.HoverParams) -> types.Hover | None:
        line, column = params.position.line, params.position.character
        last = folder.last_cards

        def find(snapshot: Snapshot, line_there: int = line) -> types.Hover | None:
            document = snapshot.tree.document(path)
            offset = folder.offset(document, types.Position(line_there, column))
            cards = last if last and last.states.snapshot is snapshot else None
            named = ids.hover(snapshot, path, offset) or names.hover(snapshot, path, offset)
            judged = cards and entries.hover(cards, path, offset, named)
            if not (found := [each for each in (named, judged) if each]):
                return None
            place = folder.range(document.at(found[0].span))
            for end in (place.start, place.end):
                end.line += line - line_there
            shown = "\n\n---\n\n".join(
                _rendered(folder, cards, each, document.at(Span(offset, offset))) for each in found
            )
            return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, shown), place)

        # Reading a long note again takes longer than a hover may, and a running check is already at it.
        earlier, buffer = last and last.states.snapshot, folder.buffers.get(path)
        if earlier and buffer and (line_there := _same_line(earlier, path, buffer, line)) is not None:
            return await Lane.QUICK.run(lambda: find(earlier, line_there))
        return await folder.run(find, Lane.QUICK)


def _same_line(snapshot: Snapshot, path: str, buffer: Buffer, line: int) -> int | None:
    """Where the snapshot has this line of the buffer, counting from 0. None if it was edited since."""
    document = snapshot.tree.read(path)
    if document is None:
        return None
    now = Document(path, buffer.text)
    if line >= now.line_count:
        return None
    text, places = now.line_text(line + 1), (line, line + document.line_count - now.line_count)
    return next((at for at in places if 0 <= at < document.line_count and document.line_text(at + 1) == text), None)


def _rendered(folder: Folder, cards: Cards | None, hover: names.Hover, pointer: Location) -> str:
    heading = [f"**{text(hover.title)}**"] if hover.title else []
    if hover.code:
        heading.append(code(hover.code))
    if hover.defined_at:
        heading.append(f"in {link(folder, hover.defined_at.path, hover.defined_at)}")
    lines = [" ".join(heading), text(hover.detail)]
    for source in hover.sources:
        where = link(folder, source.label, source.at)
        line = f"From {where}" if source.quote in ("", hover.code) else f"{where}: {text(source.quote)}"
        standing = cards and source.entry and cards.states.of(source.entry)
        lines.append(f"{line} — *{_IN_SHORT.get(standing, standing)}*" if standing else line)
    if cards and hover.about:
        lines += _details(folder, cards, hover.about, pointer)
    return "\n\n".join(filter(None, lines))


def _details(folder: Folder, cards: Cards, entry: Entry, pointer: Location) -> list[str]:
    card, checks = cards.card(entry), enforced(cards.states.snapshot, entry)
    lines = [_MEANINGS.get(card.standing, "")]
    # On a warning's own words, the editor shows its message and places itself.
    marked = (at for finding in cards.states.warnings(entry) for at in marked_places(finding))
    if not any(at.path == pointer.path and at.span.holds(pointer.span.start) for at in marked):
        lines += map(text, card.why)
        lines += [f"See {', '.join(link(folder, *each) for each in card.evidence)}"] if card.evidence else []
    lines += [f"{kin.relation.capitalize()} {link(folder, *kin.link)}" for kin in card.history]
    return [*lines, f"Checked as you type: {text(checks)}" if checks else ""]
