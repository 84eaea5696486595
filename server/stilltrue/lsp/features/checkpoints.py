"""The requests behind Create, Refresh, Copy and Compare Checkpoint, and "Checkpoint this name"."""

from dataclasses import dataclass, field

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.checkpoint.checkpoints import Draft, Given
from stilltrue.features.checkpoint.content import label_of
from stilltrue.lsp.applying import apply
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Server
from stilltrue.text.edits import by_file


@dataclass
class Which:
    name: str = ""  # or a path
    ref: str = ""


@dataclass
class Picks:
    name: str = ""
    picks: dict[str, bool] = field(default_factory=dict)
    next_action: str = ""


@dataclass
class Symbol:
    name: str
    path: str
    kind: str


def register(server: Server) -> None:
    async def save(folder: Folder, draft: Draft) -> object:
        await apply(server, folder, by_file(checkpoints.checkpoint_edits(draft)))
        path = draft.document.path
        return {"path": path, "uri": folder.uri(path), "added": len(draft.added), "dropped": len(draft.dropped)}

    @server.request("stilltrue/checkpoints", Which)
    async def listed(folder: Folder, _: Which) -> object:
        notes = await folder.run(checkpoints.checkpoints)
        return [{"path": note.path, "uri": folder.uri(note.path), "stamp": note.checkpoint} for note in notes]

    @server.request("stilltrue/draftCheckpoint", Which)
    async def drafted(folder: Folder, params: Which) -> object:
        draft = await folder.run(lambda snapshot: _draft(snapshot, Picks(params.name)))
        items = [
            {
                "id": item.id,
                "label": label_of(item.fact.topic),
                "text": item.fact.reasoned if item.private else item.fact.text,
                "source": "in the checkpoint" if item.held else str(item.fact.at or item.fact.path),
                "picked": item.picked,
                "remark": item.remark,
            }
            for item in draft.items
        ]
        return {"path": draft.document.path, "exists": draft.document.exists, "items": items, "caveats": draft.caveats}

    @server.request("stilltrue/writeCheckpoint", Picks)
    async def written(folder: Folder, params: Picks) -> object:
        return await save(folder, await folder.run(lambda snapshot: _draft(snapshot, params)))

    @server.request("stilltrue/checkpointName", Symbol)
    async def named(folder: Folder, symbol: Symbol) -> object:
        def draft(snapshot: Snapshot) -> Draft:
            from stilltrue.features.meter.meters import current_turn

            return checkpoints.draft_name(snapshot, symbol.name, symbol.path, symbol.kind, current_turn(snapshot))

        return await save(folder, await folder.run(draft))

    @server.request("stilltrue/checkpointText", Which)
    async def text(folder: Folder, params: Which) -> object:
        return await folder.run(lambda snapshot: checkpoints.checkpoint_text(snapshot, params.name))

    @server.request("stilltrue/checkpointVersions", Which)
    async def versions(folder: Folder, params: Which) -> object:
        return await folder.run(lambda snapshot: checkpoints.versions(snapshot, params.name))

    @server.request("stilltrue/compareCheckpoint", Which)
    async def compared(folder: Folder, params: Which) -> object:
        return await folder.run(lambda snapshot: checkpoints.compare(snapshot, params.name, params.ref).text)


def _draft(snapshot: Snapshot, params: Picks) -> Draft:
    from stilltrue.features.meter.meters import chat_decisions, current_turn  # the first check does not wait for these

    said = [decision.text for decision in chat_decisions(snapshot)]
    given = Given(next_actions=[params.next_action])
    draft = checkpoints.draft_checkpoint(snapshot, params.name, given, turn=current_turn(snapshot), said=said)
    return draft.with_picks(params.picks)
