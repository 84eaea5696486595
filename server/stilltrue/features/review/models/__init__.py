"""The ways to reach a model. Each takes a prompt and gives text back; none can do anything else."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, Protocol, TypeVar

from stilltrue.text.errors import StilltrueError

T = TypeVar("T")

_POLL_SECONDS = 0.05


class Reply(NamedTuple):
    text: str
    model: str | None = None  # the name that the model's server reports


class Model(Protocol):
    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        """Blocks. Raises CancelledError soon after `cancelled` is set."""


class CancelledError(Exception):
    pass


class ModelError(StilltrueError):
    """Asking again would fail in the same way: a wrong key, an unknown model, a missing program."""


class BusyError(ModelError):
    """A rate limit or a passing failure."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooMuchError(ModelError):
    """A time-out or a cut-off answer: a smaller question may work."""


class WindowError(ModelError):
    """The model read only `window` tokens of the question."""

    def __init__(self, message: str, window: int) -> None:
        super().__init__(message)
        self.window = window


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
