"""The ways to reach a model. Each takes a prompt and gives text back; none can do anything else."""

import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from enum import StrEnum
from typing import NamedTuple, Protocol, TypeVar

from stilltrue.text.errors import StilltrueError

T = TypeVar("T")

_POLL_SECONDS = 0.05
# Services have no common code for these, so their words are all that there is to go by.
_BUSY = re.compile(r"\b(?:429|503|529)\b|rate.?limit|overloaded", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|(?:prompt|input|message|request)s?\b.{0,20}too (?:long|large)"
    r"|exceed.{0,40}tokens?\b|too many (?:input )?tokens|maximum prompt length",
    re.IGNORECASE,
)
_OVER_THE_RATE = re.compile(r"request too large", re.IGNORECASE)  # a question that no wait would let through
_ANSWER_TOO_LONG = re.compile(r"(?:response|answer|output)\b.{0,20}too long|output tokens?\b", re.IGNORECASE)


class Reply(NamedTuple):
    text: str
    model: str | None = None  # the name that the model's server reports
    tokens: int | None = None  # what it charged for, hidden reasoning included


class Model(Protocol):
    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        """Blocks. Raises CancelledError soon after `cancelled` is set."""


class CancelledError(Exception):
    pass


class Cure(StrEnum):
    """What the user would have to change. The editor has a button for each."""

    KEY = "key"
    ENDPOINT = "endpoint"
    MODEL = "model"


class ModelError(StilltrueError):
    """Asking again would fail in the same way: a wrong key, an unknown model, a missing program."""

    was_read = False  # and so paid for

    def __init__(self, message: str, cure: Cure = Cure.MODEL) -> None:
        super().__init__(message)
        self.cure = cure


class DeclinedError(ModelError):
    """The model or a filter would not answer this question. It may answer the next."""

    was_read = True


class BusyError(ModelError):
    """A rate limit or a passing failure."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooMuchError(ModelError):
    """A time-out or a cut-off answer: a smaller question may work."""

    was_read = True


class TooLongError(ModelError):
    """The question does not fit the model's window, and nor will another of its size."""


class WindowError(TooLongError):
    """The model read only `window` tokens of the question."""

    was_read = True

    def __init__(self, message: str, window: int) -> None:
        super().__init__(message)
        self.window = window


def failure(message: str, said: str, *, busy: bool = False) -> ModelError:
    """The kind of error that a service's own words describe."""
    if busy or _BUSY.search(said):
        return TooLongError(message) if _OVER_THE_RATE.search(said) else BusyError(message)
    if _ANSWER_TOO_LONG.search(said):
        return TooMuchError(message)
    return TooLongError(message) if _TOO_LONG.search(said) else ModelError(message)


def wait_for(work: "Future[T]", cancelled: threading.Event, seconds: float) -> T:
    deadline = time.monotonic() + seconds
    while not work.done():
        if cancelled.wait(_POLL_SECONDS):
            raise CancelledError
        if time.monotonic() > deadline:
            raise TooMuchError(f"The model did not answer within {seconds:g} s.")
    return work.result()


def in_background(work: Callable[[], T]) -> "Future[T]":
    """On a daemon thread: an executor's would keep a cancelled command from exiting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
