"""Puts questions to a model one after another, and gets past what can be got past."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from stilltrue.features.review.answer import Answer, CutOffError, NoReviewError, read_answer
from stilltrue.features.review.models import (
    BusyError,
    CancelledError,
    DeclinedError,
    Model,
    ModelError,
    Reply,
    TooLongError,
    TooMuchError,
    WindowError,
)
from stilltrue.features.review.questions import LEAST_TOKENS, WINDOW_SHARE, Question, refitted

_WAITS = (2, 8, 30)  # seconds, where the server does not say
_LONGEST_WAIT = 120
_MOST_FAILURES_IN_A_ROW = 2


class Progress(NamedTuple):
    done: int
    total: int
    message: str


class Asking:
    """`take` stores an answer at once."""

    def __init__(
        self,
        model: Model,
        *,
        take: Callable[[Question, Answer, str | None], None],
        tell: Callable[[Progress], None],
        cancelled: threading.Event,
    ) -> None:
        self._model, self._take, self._tell, self._cancelled = model, take, tell, cancelled
        self._waiting: deque[Question] = deque()
        self.problems: list[str] = []
        self._done = 0

    def run(self, questions: Sequence[Question]) -> None:
        """Raises CancelledError. Whatever else goes wrong with the model is left in `problems`."""
        self._waiting.extend(questions)
        may_split, failures = {question.id for question in questions}, 0
        while self._waiting and failures < _MOST_FAILURES_IN_A_ROW:
            question = self._waiting[0]
            try:
                reply = self._ask(question)
                self._take(question, read_answer(reply.text), reply.model)
                failures = 0
            except (TooMuchError, NoReviewError, DeclinedError) as error:
                if isinstance(error, TooMuchError | CutOffError) and question.id in may_split:
                    may_split.remove(question.id)
                    if parts := _parts(question):
                        self._say(f"{error} Asking again in smaller parts.")
                        self._waiting.popleft()
                        self._waiting.extendleft(reversed(parts))
                        continue
                self.problems.append(str(error))
                failures += 1
            except TooLongError as error:
                limit = int(error.window * WINDOW_SHARE) if isinstance(error, WindowError) else _half(question)
                fits = LEAST_TOKENS <= limit < min(question.tokens, question.source.limit)
                self._waiting = deque(refitted(self._waiting, limit) if fits else ())
                if self._waiting:
                    self._say(f"{error} Asking again in parts of {limit:,} tokens.")
                else:
                    self.problems.append(f"{error} Raise its context length, or choose another model.")
                may_split = {question.id for question in self._waiting}
                continue
            except ModelError as error:
                self.problems.append(str(error))
                return
            self._waiting.popleft()
            self._done += 1

    def _ask(self, question: Question) -> Reply:
        self._say(f"Question {self._done + 1} of {self._done + len(self._waiting)} ({question.tokens:,} tokens)")
        for usual in _WAITS:
            try:
                return self._ask_once(question)
            except BusyError as error:
                seconds = usual if error.retry_after is None else error.retry_after
                if seconds > _LONGEST_WAIT:
                    raise ModelError(f"{error} It asks to wait {seconds:g} s.") from None
                self._say(f"{error} Trying again in {seconds:g} s.")
                self._cancelled.wait(seconds)
        return self._ask_once(question)

    def _ask_once(self, question: Question) -> Reply:
        if self._cancelled.is_set():
            raise CancelledError
        return self._model.ask(question.text, self._cancelled)

    def _say(self, message: str) -> None:
        self._tell(Progress(self._done, self._done + len(self._waiting), message))


def _half(question: Question) -> int:
    return max(LEAST_TOKENS, question.tokens // 2)


def _parts(question: Question) -> list[Question]:
    """Of half the size. Where that is too small for a question, on half the entries, which shortens the answer."""
    if question.tokens > LEAST_TOKENS:
        return refitted([question], _half(question))
    return question.source.halves(question)
