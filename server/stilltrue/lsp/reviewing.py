"""Runs a review for the editor. The server asks, and reaches the editor's models through the extension."""

import asyncio
import itertools
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.consent import ModelName
from stilltrue.features.review.models import Cure, Model, ModelError, Reply
from stilltrue.lsp.applying import apply, taking_a_turn
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.messages import Notification, Question
from stilltrue.lsp.server import Server
from stilltrue.text.edits import Edit, by_file

if TYPE_CHECKING:
    from stilltrue.features.review.asking import Progress
    from stilltrue.features.review.reviews import Outcome, Review

Work = Callable[[Snapshot], list[Edit]]


@dataclass
class Access:
    """A model, and what only the editor knows of it."""

    model: ModelName
    key: str | None = field(default=None, repr=False)
    window: int | None = None  # the most input that it takes
    tokens: int | None = None  # the most that the user wants in one question

    @property
    def limit(self) -> int:
        from stilltrue.features.review.reviews import token_limit

        return token_limit(self.tokens, self.window, endpoint=self.model.through == "endpoint")


class Prompt(NamedTuple):
    id: int
    model: str
    text: str


class Trouble(NamedTuple):
    message: str
    cure: Cure


ASK_MODEL = Question[Prompt]("stilltrue/askModel")
DROP_PROMPT = Notification[int]("stilltrue/dropPrompt")

_ids = itertools.count()


class Reached:
    """The model behind an `Access`. It remembers what would cure its last failure."""

    def __init__(self, server: Server, folder: Folder, access: Access) -> None:
        self._server, self._folder, self._access = server, folder, access
        self._loop = asyncio.get_running_loop()
        self._cure = Cure.MODEL

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        try:
            return self._model().ask(prompt, cancelled)
        except ModelError as error:
            self._cure = error.cure
            raise

    def trouble(self, outcome: "Outcome") -> Trouble | None:
        return Trouble(" ".join(outcome.problems), self._cure) if outcome.problems else None

    def _model(self) -> Model:
        from stilltrue.features.review.models.agents import AGENTS
        from stilltrue.features.review.models.editor import EditorModel
        from stilltrue.features.review.models.endpoint import KEY_VARIABLE, Endpoint
        from stilltrue.features.review.reviews import SECONDS

        model, key = self._access.model, self._access.key
        if model.through == "agent" and model.name in AGENTS:
            return AGENTS[model.name](None, SECONDS)
        if model.through != "endpoint":
            return EditorModel(lambda text: asyncio.run_coroutine_threadsafe(self._send(text), self._loop), SECONDS)
        if not key and (inherited := os.environ.get(KEY_VARIABLE)):
            return Endpoint(model.address, model.name, inherited, SECONDS)
        return Endpoint(model.address, model.name, key, SECONDS, "“Stilltrue: Set Review Endpoint”")

    async def _send(self, text: str) -> Any:
        prompt = Prompt(next(_ids), self._access.model.address, text)
        try:
            # Shielded: pygls cannot take the answer to a request that was cancelled on our side.
            return await asyncio.shield(self._server.ask(ASK_MODEL, self._folder, prompt))
        except asyncio.CancelledError:
            self._server.notify(DROP_PROMPT, self._folder, prompt.id)
            raise


async def commit(server: Server, folder: Folder, work: Work) -> None:
    async with taking_a_turn(server, folder):
        await apply(server, folder, by_file(await folder.run(work)))


async def run_review(
    server: Server,
    folder: Folder,
    review: "Review",
    model: Model,
    cancelled: threading.Event,
    tell: Callable[["Progress"], None],
    view: Callable[[Snapshot], Snapshot] = lambda snapshot: snapshot,
) -> "Outcome":
    """On a thread of its own, so that no request waits for a model. Answers are verified against `view`."""
    loop = asyncio.get_running_loop()

    def store(work: Work) -> None:
        asyncio.run_coroutine_threadsafe(commit(server, folder, lambda now: work(view(now))), loop).result()

    def told(progress: "Progress") -> None:
        loop.call_soon_threadsafe(tell, progress)

    try:
        return await asyncio.to_thread(review.ask, model, store, told, cancelled)
    finally:
        cancelled.set()
