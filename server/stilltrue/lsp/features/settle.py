"""Settle Findings: the list, and one or all of them as a single edit with a preview."""

from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.engine.check import require_usable
from stilltrue.engine.finding import Fix
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.settle.settlement import Settlement
from stilltrue.lsp.applying import apply_fix
from stilltrue.lsp.findings import without_backticks
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import NoParams, Server
from stilltrue.text.document import Location
from stilltrue.text.plurals import counted


@dataclass
class ToSettle:
    take: list[str] = field(default_factory=list)  # as for `settle --take`
    all: bool = False


class SettleChoice(NamedTuple):
    title: str
    proposed: bool


class QuotedSide(NamedTuple):
    place: str
    quote: str


class Unsettled(NamedTuple):
    id: str
    message: str
    at: Location
    sides: list[QuotedSide]
    choices: list[SettleChoice]
    needs_choice: str  # why settling all would leave it
    not_alone: str  # why its proposed fix should not be taken by itself


class Settled(NamedTuple):
    applied: bool
    summary: str


def register(server: Server) -> None:
    @server.request("stilltrue/unsettled", NoParams)
    async def unsettled(folder: Folder, _: NoParams) -> list[Unsettled]:
        return await folder.run(_listed)

    @server.request("stilltrue/settle", ToSettle)
    async def settle(folder: Folder, chosen: ToSettle) -> Settled:
        def settled(snapshot: Snapshot) -> Settlement:
            settlement = Settlement(snapshot)
            settlement.take_named(chosen.take)
            if chosen.all:
                settlement.take_all()
            return settlement

        settlement = await folder.run(settled)
        taken = settlement.taken
        title = taken[0].fix.title if len(taken) == 1 else f"Settle {counted(len(taken), 'finding')}"
        # Asked in no file, so it is always shown first.
        is_applied = bool(taken) and await apply_fix(server, folder, Fix(title, settlement.edits), asked_in="")
        return Settled(is_applied, settlement.summary())


def _listed(snapshot: Snapshot) -> list[Unsettled]:
    require_usable(snapshot)
    settlement = Settlement(snapshot)
    return [
        Unsettled(
            item.id,
            without_backticks(item.finding.message),
            item.finding.at,
            [QuotedSide(str(at), item.quote(at)) for at in item.sides],
            [SettleChoice(fix.title, fix is item.proposed) for fix in item.choices],
            settlement.why_left(item),
            settlement.why_not_alone(item),
        )
        for item in settlement.open
    ]
