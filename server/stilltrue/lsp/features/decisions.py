"""The Decisions view, and the lens that says how each decision is checked."""

from lsprotocol import types

from stilltrue.engine.check import Report
from stilltrue.engine.code_verdicts import ReviewState
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.decision.listing import Decision, decisions
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.notes.model import Kind

MAX_LENS_CHARACTERS = 120


def register(server: Server) -> None:
    @server.request("stilltrue/decisions", NoParams)
    async def listed(folder: Folder, _params: NoParams) -> object:
        snapshot, report = await folder.checked()
        return await folder.run(lambda _: _view(snapshot, report))

    @server.document_request(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(folder: Folder, path: str, _params: types.CodeLensParams) -> list[types.CodeLens]:
        if server.settings.get("lens") is False or not folder.may_be_note(path):
            return []
        found = await folder.run(decisions)
        return [
            types.CodeLens(folder.range(each.entry.location), types.Command(_lens_title(each), ""))
            for each in found
            # "Not checked" above every line of a rulebook would double its height. The view lists those.
            if each.entry.note.path == path and each.entry.live and _has_lens(each)
        ]

    @server.on(Event.CHECKED)
    async def refresh_lenses(_folder: Folder) -> None:
        if server.supports("workspace.code_lens.refresh_support"):
            server.workspace_code_lens_refresh(None)


def _view(snapshot: Snapshot, report: Report) -> object:
    from stilltrue.features.review.reviews import unreviewed

    return {
        "decisions": [
            {
                "id": each.entry.id.text if each.entry.id else None,
                "title": each.title,
                "state": each.state,
                "checked": bool(each.checks),
                "review": each.review,
                "how_checked": each.how_checked,
                "warnings": [finding.message for finding in each.findings],
                "path": each.entry.note.path,
                "at": each.entry.location,
            }
            for each in decisions(snapshot, report)
        ],
        "notes": report.notes,
        "skipped": report.skipped,
        "unreviewed": unreviewed(snapshot),
    }


def _has_lens(decision: Decision) -> bool:
    is_judged = decision.review in (ReviewState.VERIFIED, ReviewState.FALSE, ReviewState.DUE)
    return is_judged or bool(decision.checks) or decision.entry.kind is Kind.DECISION


def _lens_title(decision: Decision) -> str:
    title = decision.how_checked.replace("$(", "$\u200b(")  # which would draw an icon
    return title if len(title) <= MAX_LENS_CHARACTERS else f"{title[:MAX_LENS_CHARACTERS]}…"
