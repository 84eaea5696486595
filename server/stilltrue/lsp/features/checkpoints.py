"""The requests behind Create, Refresh, Copy and Compare Checkpoint, and "Checkpoint this name"."""

import datetime as dt
from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.checkpoint.checkpoints import Draft, Given
from stilltrue.features.checkpoint.content import label_of
from stilltrue.lsp.applying import apply
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Server
from stilltrue.text.edits import by_file


@dataclass
class WhichCheckpoint:
    name: str = ""  # or a path
    ref: str = ""


@dataclass
class Picks:
    name: str = ""
    picks: dict[str, bool] = field(default_factory=dict)
    next_action: str = ""


@dataclass
class CodeSymbol:
    name: str
    path: str
    kind: str


class ListedCheckpoint(NamedTuple):
    path: str
    uri: str
    name: str
    turn: int | None
    date: dt.datetime | None


class DraftItem(NamedTuple):
    id: str
    label: str
    text: str
    source: str
    picked: bool
    remark: str


class CheckpointDraft(NamedTuple):
    path: str
    exists: bool
    items: list[DraftItem]
    caveats: list[str]


class SavedCheckpoint(NamedTuple):
    path: str
    uri: str
    added: int
    dropped: int


def register(server: Server) -> None:
    async def save(folder: Folder, draft: Draft) -> SavedCheckpoint:
        await apply(server, folder, by_file(checkpoints.checkpoint_edits(draft)))
        path = draft.document.path
        return SavedCheckpoint(path, folder.uri(path), len(draft.added), len(draft.dropped))

    @server.request("stilltrue/checkpoints", WhichCheckpoint)
    async def listed(folder: Folder, _: WhichCheckpoint) -> list[ListedCheckpoint]:
        notes = await folder.run(checkpoints.checkpoints)
        return [
            ListedCheckpoint(note.path, folder.uri(note.path), stamp.name, stamp.turn, stamp.date)
            for note in notes
            if (stamp := note.checkpoint)
        ]

    @server.request("stilltrue/draftCheckpoint", WhichCheckpoint)
    async def drafted(folder: Folder, params: WhichCheckpoint) -> CheckpointDraft:
        draft = await folder.run(lambda snapshot: _draft(snapshot, Picks(params.name)))
        items = [
            DraftItem(
                id=item.id,
                label=label_of(item.fact.topic),
                text=item.fact.reasoned if item.private else item.fact.text,
                source="in the checkpoint" if item.held else str(item.fact.at or item.fact.path),
                picked=item.picked,
                remark=item.remark,
            )
            for item in draft.items
        ]
        return CheckpointDraft(draft.document.path, draft.document.exists, items, list(draft.caveats))

    @server.request("stilltrue/writeCheckpoint", Picks)
    async def written(folder: Folder, params: Picks) -> SavedCheckpoint:
        return await save(folder, await folder.run(lambda snapshot: _draft(snapshot, params)))

    @server.request("stilltrue/checkpointName", CodeSymbol)
    async def named(folder: Folder, symbol: CodeSymbol) -> SavedCheckpoint:
        def draft(snapshot: Snapshot) -> Draft:
            from stilltrue.features.meter.meters import current_turn

            return checkpoints.draft_name(snapshot, symbol.name, symbol.path, symbol.kind, current_turn(snapshot))

        return await save(folder, await folder.run(draft))

    @server.request("stilltrue/checkpointText", WhichCheckpoint)
    async def text(folder: Folder, params: WhichCheckpoint) -> str:
        return await folder.run(lambda snapshot: checkpoints.checkpoint_text(snapshot, params.name))

    @server.request("stilltrue/checkpointVersions", WhichCheckpoint)
    async def versions(folder: Folder, params: WhichCheckpoint) -> list[checkpoints.Version]:
        return await folder.run(lambda snapshot: checkpoints.versions(snapshot, params.name))

    @server.request("stilltrue/compareCheckpoint", WhichCheckpoint)
    async def compared(folder: Folder, params: WhichCheckpoint) -> str:
        return await folder.run(lambda snapshot: checkpoints.compare(snapshot, params.name, params.ref).text)


def _draft(snapshot: Snapshot, params: Picks) -> Draft:
    from stilltrue.features.meter.meters import chat_decisions, current_turn  # the first check does not wait for these

    said = [decision.text for decision in chat_decisions(snapshot)]
    given = Given(next_actions=[params.next_action])
    draft = checkpoints.draft_checkpoint(snapshot, params.name, given, turn=current_turn(snapshot), said=said)
    return draft.with_picks(params.picks)
