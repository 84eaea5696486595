"""Hovers, in code and in notes."""

from lsprotocol import types

from stilltrue.lsp.buffers import Buffer
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.markdown import code, link, text
from stilltrue.lsp.server import Server
from stilltrue.project import ids, names
from stilltrue.rules.snapshot import Snapshot


def register(server: Server) -> None:
    @server.document_request(types.TEXT_DOCUMENT_HOVER)
    async def hover(folder: Folder, path: str, params: types.HoverParams) -> types.Hover | None:
        def find(snapshot: Snapshot) -> types.Hover | None:
            document = snapshot.tree.document(path)
            offset = folder.offset(document, params.position)
            found = ids.hover(snapshot, path, offset) or names.hover(snapshot, path, offset)
            if found is None:
                return None
            content = types.MarkupContent(types.MarkupKind.Markdown, _rendered(folder, found))
            return types.Hover(content, folder.range(document.at(found.span)))

        # Reading a long note again takes longer than a hover may, and a running check is already at it.
        earlier, buffer = folder.last_checked, folder.buffers.get(path)
        if earlier is not None and buffer is not None:
            will_do = await Lane.QUICK.run(lambda: _has_line(earlier, path, buffer, params.position.line))
            if will_do:
                return await Lane.QUICK.run(lambda: find(earlier))
        return await folder.run(find, Lane.QUICK)


def _has_line(snapshot: Snapshot, path: str, buffer: Buffer, line: int) -> bool:
    """True if the snapshot has the file as the editor has it, down to this line, which counts from 0."""
    document = snapshot.tree.read(path)
    if document is None or line >= document.line_count:
        return False
    end = document.line_span(line + 1, with_end=True).end
    return buffer.reads_as(document.text) or (end < len(document.text) and buffer.text.startswith(document.text[:end]))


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
