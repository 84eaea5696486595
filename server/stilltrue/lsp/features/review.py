"""Deep Review, as the user starts it."""

import threading
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.lsp.folder import Folder
from stilltrue.lsp.messages import Notification
from stilltrue.lsp.reviewing import Access, Reached, Trouble, commit, run_review
from stilltrue.lsp.server import Event, NoParams, Server
from stilltrue.text.document import Location
from stilltrue.text.errors import StilltrueError

if TYPE_CHECKING:
    from stilltrue.features.review.asking import Progress  # noqa: F401 - in a quoted type
    from stilltrue.features.review.reviews import Outcome, Review


@dataclass
class Choice:
    access: Access
    code: bool = False
    everything: bool = False
    include: list[str] = field(default_factory=list)  # the private notes that the user has ticked


@dataclass
class Text:
    text: str


class ReviewPlan(NamedTuple):
    description: list[str]
    questions: list[str]
    withheld: list[str]


class ProposedCheck(NamedTuple):
    id: str
    at: Location
    decision: str
    comment: str
    would_flag: list[Location]


class ReviewResult(NamedTuple):
    summary: str
    found: int
    proposals: list[ProposedCheck]
    trouble: Trouble | None = None
    next_question: str | None = None  # for a chat that has asked to see more code


PROGRESS = Notification["Progress"]("stilltrue/reviewProgress")


def register(server: Server) -> None:
    planned: dict[Folder, tuple[Review, Access]] = {}
    running: dict[Folder, threading.Event] = {}

    @server.on(Event.CLOSED)
    async def stop(folder: Folder) -> None:
        if folder in running:
            running[folder].set()

    @server.request("stilltrue/reviewAgents", NoParams)
    async def agents(folder: Folder, params: NoParams) -> list[str]:
        from stilltrue.features.review.models.agents import installed

        return installed()

    @server.request("stilltrue/planReview", Choice)
    async def plan(folder: Folder, choice: Choice) -> ReviewPlan:
        def make(snapshot: Snapshot) -> ReviewPlan:
            from stilltrue.features.review.code.reviews import CodeReview
            from stilltrue.features.review.reviews import CHAT, Review

            access, is_chat = choice.access, choice.access.model.through == "chat"
            kind = partial(CodeReview, resume=is_chat) if choice.code else partial(Review)
            name = access.model.name or CHAT
            review = kind(snapshot, name, access.limit, everything=choice.everything, include=choice.include)
            planned[folder] = review, access
            questions = review.hand_out() if is_chat else review.questions
            return ReviewPlan(review.description(), [question.text for question in questions], review.withheld)

        return await folder.run(make)

    @server.request("stilltrue/runReview", NoParams)
    async def run(folder: Folder, params: NoParams) -> ReviewResult:
        if folder in running or folder not in planned:
            raise StilltrueError("A review is running already." if folder in running else "Start Deep Review again.")
        review, access = planned.pop(folder)
        model, tell = Reached(server, folder, access), partial(server.notify, PROGRESS, folder)
        running[folder] = threading.Event()
        try:
            outcome = await run_review(server, folder, review, model, running[folder], tell)
        finally:
            del running[folder]
        return (await folder.run(partial(_result, outcome)))._replace(trouble=model.trouble(outcome))

    @server.request("stilltrue/cancelReview", NoParams)
    async def cancel(folder: Folder, params: NoParams) -> None:
        await stop(folder)

    @server.request("stilltrue/answerReview", Text)
    async def answer(folder: Folder, params: Text) -> ReviewResult:
        from stilltrue.features.review.code.reviews import next_round
        from stilltrue.features.review.reviews import Outcome, take_answer

        outcome = Outcome()
        await commit(server, folder, lambda snapshot: take_answer(snapshot, outcome, params.text, None))
        later = await folder.run(lambda snapshot: next_round(snapshot, outcome))
        return (await folder.run(partial(_result, outcome)))._replace(next_question=later[0].text if later else None)

    @server.request("stilltrue/acceptCheck", Text)
    async def accept(folder: Folder, params: Text) -> None:
        from stilltrue.features.review import proposals

        await commit(server, folder, lambda snapshot: proposals.accept(snapshot, params.text.split(",")))


def _result(outcome: "Outcome", snapshot: Snapshot) -> ReviewResult:
    proposals = [
        ProposedCheck(each.id, each.at, each.decision, each.comment, list(each.would_flag))
        for each in outcome.proposals
    ]
    summary = outcome.summary(snapshot) if outcome.answers or not outcome.problems else ""
    return ReviewResult(summary, len(outcome.findings(snapshot)), proposals)
