"""How entries stand: the summary, the Decisions view, the marks in the gutter and the lenses."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from lsprotocol import types

from stilltrue.features.overview.cards import Card, Cards, Link
from stilltrue.features.overview.states import WRONG, Standing
from stilltrue.features.overview.summary import Summary, summarise
from stilltrue.lsp.folder import Folder, Lane
from stilltrue.lsp.messages import Notification
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.notes.discovery import Skipped
from stilltrue.notes.model import Entry
from stilltrue.text.document import Location, Span
from stilltrue.text.plurals import counted

SUMMARY = Notification[Summary | None]("stilltrue/summary")


@dataclass
class InFile:
    uri: str = ""  # every request has one, so the client need not give it again


class Listing(NamedTuple):
    cards: list[Card]
    notes: list[Link]
    skipped: list[Skipped]


class Mark(NamedTuple):
    at: Location
    standing: Standing


def register(server: Server) -> None:
    @server.on(Event.CHECKED)
    async def summarised(folder: Folder) -> None:
        if server.supports("workspace.code_lens.refresh_support"):
            server.workspace_code_lens_refresh(None)
        if server.is_our_client:
            cards = folder.last_cards
            summary = await Lane.CHECK.run(partial(summarise, cards.states)) if cards else None
            if folder in server.folders:
                server.notify(SUMMARY, folder, summary)

    @server.request("stilltrue/decisions", NoParams)
    async def listed(folder: Folder, _params: NoParams) -> Listing:
        cards = await folder.cards()
        snapshot = cards.states.snapshot
        notes = [Link(note.path, note.document.at(Span(0, 0))) for note in snapshot.notes]
        return Listing(await Lane.COMMAND.run(lambda: list(map(cards.card, cards.listed))), notes, snapshot.skipped)

    @server.request("stilltrue/decisionsAbout", InFile)
    async def about(folder: Folder, file: InFile) -> list[Card]:
        cards, path = await folder.cards(), folder.path(file.uri)
        if cards.states.snapshot.note(path):
            return []
        return await Lane.COMMAND.run(lambda: list(map(cards.card, cards.about(path))))

    @server.request("stilltrue/marks", InFile)
    async def marks(folder: Folder, file: InFile) -> list[Mark]:
        if not folder.may_be_note(path := folder.path(file.uri)):
            return []
        cards = await folder.cards()
        return await Lane.COMMAND.run(lambda: _marks(cards, path))

    @server.document_request(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(folder: Folder, path: str, _params: types.CodeLensParams) -> list[types.CodeLens]:
        if server.settings.get("lens") is False or not server.is_our_client or not folder.may_be_note(path):
            return []
        cards = await folder.cards()
        found = await Lane.COMMAND.run(lambda: _things_to_do(folder, cards, path))
        return [types.CodeLens(folder.range(at), command) for at, command in found]


def _entries(cards: Cards, path: str) -> list[Entry]:
    note = cards.states.snapshot.note(path)
    return [entry for entry in cards.states.counted if entry.note is note]


def _marks(cards: Cards, path: str) -> list[Mark]:
    return [Mark(entry.location, cards.states.of(entry)) for entry in _entries(cards, path) if cards.is_marked(entry)]


def _things_to_do(folder: Folder, cards: Cards, path: str) -> list[tuple[Location, types.Command]]:
    """One lens for each cause, and one for all that are due, so that a note is never full of them."""
    states, snapshot, found, told = cards.states, cards.states.snapshot, [], set()
    entries = _entries(cards, path)
    for entry in (each for each in entries if states.of(each) in WRONG):
        first = states.warnings(entry)[0]
        if id(first) in told or first.is_repeat:
            continue
        told.add(id(first))
        card = cards.card(entry)
        if card.finding:
            title = "Settle this conflict" if states.of(entry) is Standing.CONFLICT else "Correct this"
            found.append((card.opens, types.Command(title, "stilltrue.settle", arguments=[{"finding": card.finding}])))
        else:
            places = [folder.location(each.at) for each in cards.places(entry) if not snapshot.note(each.at.path)]
            title = f"Show the code that breaks this ({counted(len(places), 'place')})"
            command = types.Command(title, "stilltrue.showPlaces", arguments=[folder.location(entry.location), places])
            found += [(entry.location, command)] if places else []
    if due := [entry for entry in entries if states.of(entry) is Standing.DUE]:
        title = "Verify this again" + (f", and {len(due) - 1} more below" if due[1:] else "")
        found.append((due[0].location, types.Command(title, "stilltrue.deepReview", arguments=[{"code": True}])))
    return found
