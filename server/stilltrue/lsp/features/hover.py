"""Hovers, in code and in notes."""

from lsprotocol import types

from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.markdown import code, link, text
from stilltrue.lsp.server import Server
from stilltrue.project import names
from stilltrue.rules.snapshot import Snapshot


def register(server: Server) -> None:
    @server.document_request(types.TEXT_DOCUMENT_HOVER)
    async def hover(folder: Folder, path: str, params: types.HoverParams) -> types.Hover | None:
        def find(snapshot: Snapshot) -> types.Hover | None:
            document = snapshot.tree.document(path)
            found = names.hover(snapshot, path, folder.offset(document, params.position))
            if found is None:
                return None
            content = types.MarkupContent(types.MarkupKind.Markdown, _rendered(folder, found))
            return types.Hover(content, folder.range(document.at(found.span)))

        return await folder.run(find, Lane.QUICK)


def _rendered(folder: Folder, hover: names.Hover) -> str:
    heading = [f"**{text(hover.title)}**"]
    if hover.code:
        heading.append(code(hover.code))
    if hover.defined_at:
        heading.append(f"in {link(folder, hover.defined_at.path, hover.defined_at)}")
    sources = [f"{link(folder, source.label, source.at)}: {text(source.quote)}" for source in hover.sources]
    return "\n\n".join(filter(None, [" ".join(heading), text(hover.detail), *sources]))
