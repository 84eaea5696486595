"""Definition, references, completion and the outline."""

from collections.abc import Callable
from functools import partial

from lsprotocol import types

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.navigation import ids, names
from stilltrue.features.navigation.outline import Branch, outline, standing, title
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.server import Server
from stilltrue.notes.model import Kind
from stilltrue.text.document import Location, Span

_Finder = Callable[[Snapshot, str, int], list[Location]]


def register(server: Server) -> None:
    server.document_request(types.TEXT_DOCUMENT_DEFINITION)(partial(_places, (ids.definition, names.definition)))
    server.document_request(types.TEXT_DOCUMENT_DECLARATION)(partial(_places, (names.declaration,)))
    server.document_request(types.TEXT_DOCUMENT_REFERENCES)(partial(_places, (ids.references, names.references)))
    server.document_request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["-"]))(_completions)

    @server.document_request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="Stilltrue"))
    async def symbols(folder: Folder, path: str, _params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        branches = await folder.run(partial(outline, path=path)) if folder.may_be_note(path) else []
        return [_symbol(folder, branch) for branch in branches]


async def _places(
    finders: tuple[_Finder, ...], folder: Folder, path: str, params: types.DefinitionParams | types.ReferenceParams
) -> list[types.Location]:
    def find(snapshot: Snapshot) -> list[Location]:
        offset = folder.offset(snapshot.tree.document(path), params.position)
        return [at for finder in finders for at in finder(snapshot, path, offset)]

    return [folder.location(at) for at in dict.fromkeys(await folder.run(find))]


async def _completions(folder: Folder, path: str, params: types.CompletionParams) -> list[types.CompletionItem]:
    # A dash also starts every bullet, where a list of names would be in the way.
    after_dash = params.context is not None and params.context.trigger_character is not None
    sources = [ids.completions] if after_dash else [ids.completions, names.completions]

    def find(snapshot: Snapshot) -> list[types.CompletionItem]:
        document = snapshot.tree.document(path)
        offset = folder.offset(document, params.position)
        found = [source(snapshot, path, offset) for source in sources]
        return [
            types.CompletionItem(
                text,
                kind=types.CompletionItemKind.Reference,
                detail=detail,
                sort_text=f"{order:05}",
                text_edit=types.TextEdit(folder.range(document.at(each.span)), text),
            )
            for each in filter(None, found)
            for order, (text, detail) in enumerate(each.items)
        ]

    return await folder.run(find, Lane.QUICK) if folder.may_be_note(path) else []


def _symbol(folder: Folder, branch: Branch) -> types.DocumentSymbol:
    entry = branch.entry
    whole = Span(min(entry.span.start, entry.title.start), max(entry.span.end, entry.title.span.end))
    return types.DocumentSymbol(
        name=": ".join(filter(None, [entry.id and entry.id.text, title(entry)])) or entry.name,
        detail=standing(entry),
        kind=types.SymbolKind.Event if entry.kind is Kind.TASK else types.SymbolKind.Key,
        tags=None if entry.live else [types.SymbolTag.Deprecated],
        range=folder.range(entry.document.at(whole)),
        selection_range=folder.range(entry.location),
        children=[_symbol(folder, child) for child in branch.children],
    )
