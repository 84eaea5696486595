"""Reviews that keep up with the notes: only new and due entries, and no more tokens than are allowed."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.asking import Progress
from stilltrue.features.review.code.reviews import CodeReview
from stilltrue.features.review.models import Model, ModelError, Reply
from stilltrue.features.review.questions import LEAST_TOKENS
from stilltrue.features.review.reviews import TOKENS, Commit, Outcome, Review
from stilltrue.text.tokens import count_tokens

CAP_REACHED = "The rest would take more tokens than are allowed."
_QUESTION_SHARE = 0.6  # of the cap; the rest is for answers and look-ups


class Pending(NamedTuple):
    entries: int
    files: list[str]  # the notes first
    tokens: int  # of the first questions. Answers and look-ups come on top
    description: list[str]


class Spent(NamedTuple):
    outcome: Outcome
    tokens: int  # of questions and answers, failed questions included
    capped: bool  # it stopped at the cap, which is not among the outcome's problems


def pending(snapshot: Snapshot, asked_as: str, *, code: bool, tokens: int = TOKENS) -> Pending:
    """What a review would send. `tokens` is the most in one question."""
    review = _review(snapshot, asked_as, code, tokens)
    entries = sum(len(question.batch.focus) for question in review.questions)
    return Pending(entries, review.files, review.tokens, review.description())


def catch_up(
    snapshot: Snapshot,
    asked_as: str,
    model: Model,
    commit: Commit,
    *,
    code: bool,
    cap: int,
    tokens: int = TOKENS,
    tell: Callable[[Progress], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> Spent:
    """Blocks. No question is sent that would go past `cap`, though the last answer may. Private notes stay out."""
    review = _review(snapshot, asked_as, code, min(tokens, max(int(cap * _QUESTION_SHARE), LEAST_TOKENS)))
    metered = _Metered(model, cap)
    outcome = review.ask(metered, commit, tell, stop or threading.Event())
    capped = CAP_REACHED in outcome.problems
    outcome.problems = [problem for problem in outcome.problems if problem != CAP_REACHED]
    return Spent(outcome, metered.spent, capped)


def _review(snapshot: Snapshot, asked_as: str, code: bool, tokens: int) -> Review:
    return CodeReview(snapshot, asked_as, tokens) if code else Review(snapshot, asked_as, tokens, opinions=False)


class _Metered:
    def __init__(self, model: Model, cap: int) -> None:
        self._model, self._cap = model, cap
        self.spent = 0

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        if self.spent + (tokens := count_tokens(prompt)) > self._cap:
            raise ModelError(CAP_REACHED)
        self.spent += tokens
        reply = self._model.ask(prompt, cancelled)
        self.spent += count_tokens(reply.text)
        return reply
