"""Hovers, in code and in notes."""

from lsprotocol import types

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.navigation import ids, names
from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.markdown import code, link, text
from stilltrue.lsp.server import Server
from stilltrue.text.document import Document


def register(server: Server) -> None:
    @server.document_request(types.TEXT_DOCUMENT_HOVER)
    async def hover(folder: Folder, path: str, params: types.HoverParams) -> types.Hover | None:
        line, column = params.position.line, params.position.character

        def find(snapshot: Snapshot, line_there: int = line) -> types.Hover | None:
            document = snapshot.tree.document(path)
            offset = folder.offset(document, types.Position(line_there, column))
            found = ids.hover(snapshot, path, offset) or names.hover(snapshot, path, offset)
            if found is None:
                return None
            place = folder.range(document.at(found.span))
            for end in (place.start, place.end):
                end.line += line - line_there
            return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, _rendered(folder, found)), place)

        # Reading a long note again takes longer than a hover may, and a running check is already at it.
        earlier, buffer = folder.last_checked, folder.buffers.get(path)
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


def _rendered(folder: Folder, hover: names.Hover) -> str:
    heading = [f"**{text(hover.title)}**"]
    if hover.code:
        heading.append(code(hover.code))
    if hover.defined_at:
        heading.append(f"in {link(folder, hover.defined_at.path, hover.defined_at)}")
    sources = []
    for source in hover.sources:
        where = link(folder, source.label, source.at)
        sources.append(f"From {where}" if source.quote in ("", hover.code) else f"{where}: {text(source.quote)}")
    return "\n\n".join(filter(None, [" ".join(heading), text(hover.detail), *sources]))
