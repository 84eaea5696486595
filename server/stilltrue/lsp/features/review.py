"""Deep Review. The server asks the questions, and reaches the editor's own models through the extension."""

import asyncio
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from stilltrue.engine.snapshot import Snapshot
from stilltrue.lsp.applying import apply
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError

if TYPE_CHECKING:
    from stilltrue.features.review.models import Model
    from stilltrue.features.review.reviews import Outcome, Review


@dataclass
class Choice:
    through: Literal["editor", "agent", "endpoint", "chat"]
    name: str | None = None
    endpoint: str = ""
    key: str | None = field(default=None, repr=False)
    tokens: int | None = None
    window: int | None = None  # the most input that the model takes
    everything: bool = False
    include: list[str] = field(default_factory=list)  # the private notes that the user has ticked


@dataclass
class Text:
    text: str


def register(server: Server) -> None:
    planned: dict[Folder, tuple[Review, Choice]] = {}
    running: dict[Folder, threading.Event] = {}

    async def commit(folder: Folder, work: Callable[[Snapshot], list[Edit]]) -> None:
        await apply(server, folder, by_file(await folder.run(work)))

    @server.on(Event.CLOSED)
    async def stop(folder: Folder) -> None:
        if folder in running:
            running[folder].set()

    @server.request("stilltrue/reviewAgents", NoParams)
    async def agents(folder: Folder, params: NoParams) -> object:
        from stilltrue.features.review.models.agents import installed

        return installed()

    @server.request("stilltrue/planReview", Choice)
    async def plan(folder: Folder, choice: Choice) -> object:
        def make(snapshot: Snapshot) -> object:
            from stilltrue.features.review import reviews

            tokens = reviews.token_limit(choice.tokens, choice.window, endpoint=choice.through == "endpoint")
            review = reviews.Review(
                snapshot, choice.name or reviews.CHAT, tokens, everything=choice.everything, include=choice.include
            )
            planned[folder] = review, choice
            questions = review.hand_out() if choice.through == "chat" else review.questions
            texts = [question.text for question in questions]
            return {"description": review.description(), "questions": texts, "withheld": review.withheld}

        return await folder.run(make)

    @server.request("stilltrue/runReview", NoParams)
    async def run(folder: Folder, params: NoParams) -> object:
        if folder in running or folder not in planned:
            raise StilltrueError("A review is running already." if folder in running else "Start Deep Review again.")
        review, choice = planned.pop(folder)
        loop, cancelled = asyncio.get_running_loop(), threading.Event()
        model = _model(server, folder, choice)

        def store(work: Callable[[Snapshot], list[Edit]]) -> None:
            asyncio.run_coroutine_threadsafe(commit(folder, work), loop).result()

        def tell(progress: object) -> None:
            loop.call_soon_threadsafe(server.notify, "stilltrue/reviewProgress", folder, progress)

        running[folder] = cancelled
        try:
            return await _told(folder, await asyncio.to_thread(review.ask, model, store, tell, cancelled))
        finally:
            running.pop(folder).set()

    @server.request("stilltrue/cancelReview", NoParams)
    async def cancel(folder: Folder, params: NoParams) -> None:
        await stop(folder)

    @server.request("stilltrue/answerReview", Text)
    async def answer(folder: Folder, params: Text) -> object:
        from stilltrue.features.review.reviews import Outcome, take_answer

        outcome = Outcome()
        await commit(folder, lambda snapshot: take_answer(snapshot, outcome, params.text, None))
        return await _told(folder, outcome)

    @server.request("stilltrue/acceptCheck", Text)
    async def accept(folder: Folder, params: Text) -> None:
        from stilltrue.features.review.reviews import accept_check

        await commit(folder, lambda snapshot: accept_check(snapshot, params.text))


async def _told(folder: Folder, outcome: "Outcome") -> object:
    summary, findings = await folder.run(lambda snapshot: (outcome.summary(snapshot), outcome.findings(snapshot)))
    return {"summary": summary, "found": len(findings), "problems": outcome.problems, "proposals": outcome.proposals}


def _model(server: Server, folder: Folder, choice: Choice) -> "Model":
    from stilltrue.features.review.models.agents import AGENTS
    from stilltrue.features.review.models.editor import EditorModel
    from stilltrue.features.review.models.endpoint import KEY_VARIABLE, Endpoint
    from stilltrue.features.review.reviews import SECONDS

    if choice.through == "agent" and choice.name in AGENTS:
        return AGENTS[choice.name](None, SECONDS)
    if choice.through == "endpoint":
        return Endpoint(choice.endpoint, choice.name or "", choice.key or os.environ.get(KEY_VARIABLE), SECONDS)
    loop = asyncio.get_running_loop()
    return EditorModel(
        lambda prompt: asyncio.run_coroutine_threadsafe(server.ask("stilltrue/askModel", folder, prompt), loop), SECONDS
    )
