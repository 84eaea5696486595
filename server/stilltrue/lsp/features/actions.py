"""The light bulb: each finding's fixes, and what other features offer."""

import uuid
from collections.abc import Iterable

from lsprotocol import types

from stilltrue.engine.finding import Finding, Fix
from stilltrue.lsp.applying import apply_fix
from stilltrue.lsp.findings import SOURCE, marked_places
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Server, without_tracebacks
from stilltrue.text.errors import StilltrueError

# A fix is a command, not an edit, so that it can be shown first, and refused if a file has changed.
APPLY_FIX = "stilltrue.applyFix"
MAX_OFFERS = 100
_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor]


def register(server: Server) -> None:
    offers: dict[str, tuple[Folder, Fix, str]] = {}

    def offer(folder: Folder, path: str, fix: Fix, diagnostics: list[types.Diagnostic]) -> types.CodeAction:
        offers[key := str(uuid.uuid4())] = (folder, fix, path)
        if len(offers) > MAX_OFFERS:
            del offers[next(iter(offers))]
        return types.CodeAction(
            fix.title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=diagnostics,
            is_preferred=fix.safe,
            command=types.Command(fix.title, APPLY_FIX, arguments=[key]),
        )

    async def fixes(folder: Folder, path: str, params: types.CodeActionParams) -> list[types.CodeAction]:
        # The editor asks at every move of the cursor, which must not start a check.
        ours = [each for each in params.context.diagnostics if each.source == SOURCE]
        if not ours:
            return []
        _, report = await folder.checked()
        meant = [(finding, shown) for finding in report.findings if (shown := _shown_as(folder, path, finding, ours))]
        found = await folder.run(lambda _: [(fix, shown) for finding, shown in meant for fix in finding.fixes()])
        # An editor preselects the first, and Enter must not delete a line.
        ordered = sorted(dict(found).items(), key=lambda each: _only_deletes(each[0]))
        return [offer(folder, path, fix, shown) for fix, shown in ordered]

    @server.document_request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_KINDS))
    async def actions(folder: Folder, path: str, params: types.CodeActionParams) -> list[types.CodeAction]:
        return [action for provider in (fixes, *server.code_actions) for action in await provider(folder, path, params)]

    @server.command(APPLY_FIX)
    @without_tracebacks
    async def take(key: str) -> None:
        if key not in offers:
            raise StilltrueError("This fix is out of date. Open the menu again.")
        await apply_fix(server, *offers.pop(key))


def _only_deletes(fix: Fix) -> bool:
    return not fix.safe and not any(edit.text for edit in fix.edits)


def _shown_as(
    folder: Folder, path: str, finding: Finding, diagnostics: Iterable[types.Diagnostic]
) -> list[types.Diagnostic]:
    ranges = [folder.range(at) for at in marked_places(finding) if at.path == path]
    return [each for each in diagnostics if each.code == finding.rule and each.range in ranges]
