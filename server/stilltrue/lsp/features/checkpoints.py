"""The requests behind Create, Refresh, Copy and Compare Checkpoint, and "Checkpoint this name"."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.checkpoint.checkpoints import Draft, Given, Item
from stilltrue.features.checkpoint.content import label_of
from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.session import SessionFact, session_facts
from stilltrue.features.meter.meters import current_turn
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
    decisions: list[str] = field(default_factory=list)  # typed by the user, as the next two are
    out_of_scope: list[str] = field(default_factory=list)
    next_actions: list[str] = field(default_factory=list)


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
    # The session goes on while the user picks, so a pick counts in the list that they saw.
    offered: dict[Folder, Sequence[SessionFact]] = {}

    async def save(folder: Folder, draft: Draft) -> SavedCheckpoint:
        await apply(server, folder, by_file(checkpoints.checkpoint_edits(draft)))
        path = draft.document.path
        if draft.restamp:
            draft.record.save(folder.root, path)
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
        offered[folder] = (await folder.run(session_facts)).facts
        draft = await folder.run(lambda snapshot: _draft(snapshot, Picks(params.name), offered[folder]))
        items = [
            DraftItem(
                id=item.id,
                label=_group(item),
                text=item.fact.reasoned if item.private else item.fact.text,
                source="in the checkpoint" if item.held else _source(item.fact),
                picked=item.picked,
                remark=item.remark,
            )
            for item in draft.items
        ]
        return CheckpointDraft(draft.document.path, draft.document.exists, items, list(draft.caveats))

    @server.request("stilltrue/writeCheckpoint", Picks)
    async def written(folder: Folder, params: Picks) -> SavedCheckpoint:
        return await save(folder, await folder.run(lambda snapshot: _draft(snapshot, params, offered.get(folder, ()))))

    @server.request("stilltrue/checkpointName", CodeSymbol)
    async def named(folder: Folder, symbol: CodeSymbol) -> SavedCheckpoint:
        def draft(snapshot: Snapshot) -> Draft:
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


def _draft(snapshot: Snapshot, params: Picks, offered: Sequence[SessionFact]) -> Draft:
    given = Given(params.decisions, out_of_scope=params.out_of_scope, next_actions=params.next_actions)
    draft = checkpoints.draft_checkpoint(snapshot, params.name, given, turn=current_turn(snapshot), offered=offered)
    return draft.with_picks(params.picks)


def _group(item: Item) -> str:
    if item.private and item.fact.entry is None:
        return "Session"
    is_other = item.fact.minor or item.fact.topic in (Topic.ABOUT, Topic.COMMAND, Topic.DESIGN)
    return "Other" if is_other else label_of(item.fact.topic)


def _source(fact: Fact) -> str:
    """With the id, so that a search finds it."""
    named = fact.entry.id.text if fact.entry and fact.entry.id else ""
    return " · ".join(filter(None, [named, str(fact.at or fact.path)]))
