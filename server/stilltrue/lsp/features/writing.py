"""The requests behind Record Decision, Write Handoff, Copy Brief and the plans; their code actions and inline costs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lsprotocol import types

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.brief import briefs
from stilltrue.features.brief.text import Brief
from stilltrue.features.decision import recorder
from stilltrue.features.decision.series import WhichSeriesError
from stilltrue.features.drafts.session import SessionFact, session_facts
from stilltrue.features.handoff import handoffs
from stilltrue.features.navigation.names import symbol_at
from stilltrue.features.plan import plans
from stilltrue.lsp.applying import apply, taking_a_turn
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.text.document import Location
from stilltrue.text.edits import by_file
from stilltrue.text.tokens import count_tokens

# The findings whose fix is one of the extension's commands.
_COMMANDS = {
    "stale-checkpoint": ("Refresh this checkpoint", "stilltrue.refreshCheckpoint"),
    "long-checkpoint": ("Choose what this checkpoint keeps", "stilltrue.refreshCheckpoint"),
    "over-budget": ("Split this plan", "stilltrue.splitPlan"),
}


@dataclass
class Decision:
    text: str
    because: str = ""
    supersedes: str = ""
    amends: str = ""
    series: str = ""


@dataclass
class Text:
    text: str = ""


@dataclass
class HandoffSources:
    said: list[int] = field(default_factory=list)  # which of the lines that were last offered, by their place
    plan: str = ""  # the URI of the file in the editor, which may be no plan


@dataclass
class CorrectedHandoff:
    text: str
    base: str = ""
    records: str = "[]"


@dataclass
class Plan:
    plan: str = ""  # the URI of the file in the editor, which may be no plan
    audience: str = "start"
    chunk: int = 1
    tokens: int = briefs.DEFAULT_TOKENS


class RelatedEntry(NamedTuple):
    name: str
    title: str
    place: str


class Recorded(NamedTuple):
    summary: str
    at: Location
    warnings: int


class OfferedLine(NamedTuple):
    kind: str
    text: str


class Offered(NamedTuple):
    source: str
    lines: list[OfferedLine]


class HandoffDraft(NamedTuple):
    path: str
    text: str
    base: str  # what the handoff must still hold for this draft to replace it
    records: str  # what was drafted, to be given back with the corrected text
    caveats: list[str]


class SavedHandoff(NamedTuple):
    uri: str
    base: str


class Chunk(NamedTuple):
    tokens: int
    files: list[str]


class PlanCost(NamedTuple):
    plan: str
    message: str
    chunks: list[Chunk]


def register(server: Server) -> None:
    _register_decisions(server)
    _register_handoffs(server)
    _register_plans(server)

    async def actions(folder: Folder, path: str, params: types.CodeActionParams) -> list[types.CodeAction]:
        if not server.is_our_client:
            return []
        return await folder.run(lambda snapshot: _actions(snapshot, folder, path, params), Lane.QUICK)

    server.code_actions.append(actions)


def _register_decisions(server: Server) -> None:
    @server.request("stilltrue/relatedEntries", Text)
    async def related(folder: Folder, params: Text) -> list[RelatedEntry]:
        entries = await folder.run(lambda snapshot: recorder.related_entries(snapshot, params.text))
        return [RelatedEntry(each.name, recorder.headline(each), str(each.location)) for each in entries]

    async def write(folder: Folder, params: Decision) -> Recorded:
        async with taking_a_turn(server, folder):
            recorded = await folder.run(lambda snapshot: recorder.draft_decision(snapshot, **vars(params)))
            await apply(server, folder, by_file(recorded.edits))
        return Recorded(recorded.summary, recorded.entry.location, len(recorded.warnings))

    @server.request("stilltrue/recordDecision", Decision)
    async def record(folder: Folder, params: Decision) -> Recorded:
        try:
            return await write(folder, params)
        except WhichSeriesError as error:
            choices = [types.MessageActionItem(prefix) for prefix in error.last]
            question = types.ShowMessageRequestParams(types.MessageType.Warning, error.question, choices)
            if (chosen := await server.window_show_message_request_async(question)) is None:
                raise
            return await write(folder, replace(params, series=chosen.title))


def _register_handoffs(server: Server) -> None:
    # The session goes on while the user picks, so a pick counts in the list that they saw.
    offered: dict[Folder, Sequence[SessionFact]] = {}

    @server.request("stilltrue/sessionFacts", NoParams)
    async def offer(folder: Folder, _: NoParams) -> Offered:
        source, offered[folder] = await folder.run(session_facts)
        return Offered(source, [OfferedLine(fact.label, fact.text) for fact in offered[folder]])

    @server.request("stilltrue/draftHandoff", HandoffSources)
    async def draft(folder: Folder, params: HandoffSources) -> HandoffDraft:
        said = [fact for index, fact in enumerate(offered.pop(folder, ())) if index in params.said]
        made = await folder.run(lambda s: handoffs.draft_handoff(s, said=said, plan=_plan_path(s, folder, params.plan)))
        base = handoffs.section_in(made.document)
        return HandoffDraft(made.document.path, made.text, base, json.dumps(made.records), list(made.caveats))

    @server.request("stilltrue/saveHandoff", CorrectedHandoff)
    async def save(folder: Folder, params: CorrectedHandoff) -> SavedHandoff:
        edits = await folder.run(
            lambda s: handoffs.handoff_edits(s, params.text, json.loads(params.records), params.base)
        )
        await apply(server, folder, changes := by_file(edits))
        return SavedHandoff(folder.uri(changes[0].before.path), handoffs.section_in(changes[0].after))

    @server.request("stilltrue/countTokens", Text)
    async def count(folder: Folder, params: Text) -> int:
        return await folder.run(lambda _: count_tokens(params.text), Lane.QUICK)


def _plan_path(snapshot: Snapshot, folder: Folder, uri: str) -> str:
    path = folder.path(uri) if uri else ""
    return path if plans.is_plan(snapshot, path) else ""


def _register_plans(server: Server) -> None:
    @server.request("stilltrue/newPlan", Text)
    async def new(folder: Folder, params: Text) -> str:
        edit = await folder.run(lambda snapshot: plans.draft_plan(snapshot, params.text))
        await apply(server, folder, by_file([edit]))
        if missing := await folder.run(lambda snapshot: plans.plan_caveats(snapshot, edit.document.path)):
            message = " ".join(missing).replace("](", "] (")  # a notification would make a link of a file's name
            server.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
        return folder.uri(edit.document.path)

    @server.request("stilltrue/planCost", Plan)
    async def cost(folder: Folder, params: Plan) -> PlanCost:
        found = await folder.run(lambda s: plans.plan_cost(s, _plan_path(s, folder, params.plan)))
        chunks = [Chunk(chunk.tokens, list(map(str, chunk.pieces))) for chunk in found.chunks]
        return PlanCost(found.plan.path, found.advice_text, chunks)

    @server.request("stilltrue/splitPlan", Plan)
    async def split(folder: Folder, params: Plan) -> list[str]:
        edits = await folder.run(
            lambda s: plans.draft_chunks(s, plans.plan_cost(s, _plan_path(s, folder, params.plan)))
        )
        await apply(server, folder, by_file(edits))
        return [folder.uri(edit.document.path) for edit in edits]

    @server.request("stilltrue/brief", Plan)
    async def brief(folder: Folder, params: Plan) -> Brief:
        audience = briefs.Audience(params.audience)
        return await folder.run(
            lambda s: briefs.brief(
                s, audience, params.tokens, plan=_plan_path(s, folder, params.plan), chunk=params.chunk
            )
        )

    @server.document_request(types.TEXT_DOCUMENT_INLAY_HINT)
    async def costs(folder: Folder, path: str, _: types.InlayHintParams) -> object:
        if not path.lower().endswith(".md"):
            return None
        labels = await folder.run(lambda snapshot: plans.cost_labels(snapshot, path))
        return [types.InlayHint(folder.range(at).end, label, padding_left=True) for at, label in labels]

    @server.on(Event.CHECKED)
    async def refresh_costs(folder: Folder) -> None:
        """A listed file may have grown."""
        has_plan = await folder.run(lambda s: any(plans.is_plan(s, path) for path in folder.buffers), Lane.QUICK)
        if has_plan and server.supports("workspace.inlay_hint.refresh_support"):
            await server.workspace_inlay_hint_refresh_async(None)


def _actions(snapshot: Snapshot, folder: Folder, path: str, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, uri = snapshot.tree.read(path), params.text_document.uri
    if document is None:
        return []
    span = folder.span(document, params.range)
    offers: list[tuple[str, str, object, types.CodeActionKind]] = [
        (*_COMMANDS[code], uri, types.CodeActionKind.QuickFix)
        for code in dict.fromkeys(str(each.code) for each in params.context.diagnostics)
        if code in _COMMANDS
    ]
    if text := recorder.from_selection(document.slice(span)):
        offers.append(("Record as decision", "stilltrue.recordDecision", text, types.CodeActionKind.Refactor))
    # Finding a symbol's definition reads other files, which is too much for every move of the cursor.
    asked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if asked and (symbol := symbol_at(snapshot, path, span.start)) and not symbol.canonical:
        named = {"name": symbol.name, "path": symbol.path, "kind": symbol.kind}
        offers.append(("Checkpoint this name", "stilltrue.checkpointName", named, types.CodeActionKind.Refactor))
    return [
        types.CodeAction(title, kind=kind, command=types.Command(title=title, command=command, arguments=[argument]))
        for title, command, argument, kind in offers
    ]
