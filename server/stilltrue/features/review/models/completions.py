"""What a chat server sent back, in the shapes that servers use: an answer, a refusal or an error."""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import httpx2

from stilltrue.engine.verdicts import capped_line
from stilltrue.features.review.models import (
    BusyError,
    Cure,
    DeclinedError,
    ModelError,
    Reply,
    TooLongError,
    TooMuchError,
    WindowError,
    failure,
)
from stilltrue.text.tokens import count_tokens

_PASSING = frozenset({408, 429, 500, 502, 503, 504, 529})
_FEWEST_TOKENS, _MOST_TOKENS = 0.85, 1.3  # in another model's count, for each one in ours
_SMALLEST_WINDOW, _WINDOW_STEP, _WINDOW_SLACK = 500, 2048, 8


class Completion:
    def __init__(self, response: httpx2.Response, body: bytes, address: str, key: str, key_home: str) -> None:
        self._response, self._address, self._key, self._key_home = response, address, key, key_home
        self._body: Any = body.decode("utf-8-sig", "replace")
        with suppress(ValueError, RecursionError):
            self._body = json.loads(self._body)
        self._body = _at(self._body, 0) or self._body  # Google puts an error in a list

    def reply(self, prompt: str) -> Reply:
        choice = _at(self._body, "choices", 0)
        # A gateway sends its status before the model has run, so an error may come with 200.
        error = _at(self._body, "error") or _at(choice, "error")
        if error or not self._response.is_success:
            raise self._error(error or self._body)
        message, finish = _at(choice, "message"), _at(choice, "finish_reason")
        content = _at(message, "content")
        if refusal := _at(message, "refusal") or _chunks(content, "refusal"):
            raise DeclinedError(f"The model declined: {self._printable(refusal)}.")
        if finish == "content_filter":
            raise DeclinedError(f"The content filter at {self._address} withheld the answer.")
        if finish in ("length", "model_length"):
            raise TooMuchError("The answer was cut off at the model's limit.")
        if not isinstance(message, dict):
            raise ModelError(f"{self._address} sent no chat completion. Check the endpoint's address.", Cure.ENDPOINT)
        text = content if isinstance(content, str) else _chunks(content, "text")
        if not text.strip() and (content or message.get("reasoning_content") or message.get("reasoning")):
            raise TooMuchError("The model reasoned, and gave no answer.")
        read, spent = (_at(self._body, "usage", name) for name in ("prompt_tokens", "total_tokens"))
        # Ollama drops what does not fit its window, and says so only through this count.
        if isinstance(read, int) and _was_cut(read, count_tokens(prompt)):
            raise WindowError(f"{self._address} read only {read:,} tokens of the question.", read)
        return Reply(text, tokens=spent if isinstance(spent, int) else None)

    def _error(self, error: Any) -> ModelError:
        status, code = self._response.status_code, str(_at(error, "code"))
        if self._response.is_success and code.isdecimal() and len(code) == len("200"):
            status = int(code)
        texts = (error, _at(error, "message"), _at(error, "detail"), _at(error, "detail", 0, "msg"))
        said = next((text for text in texts if isinstance(text, str) and text.strip()[:1] not in "<"), None)
        said = self._printable(said or self._response.reason_phrase or "no reason given")
        message = f"{self._address} answered {'with an error' if status == HTTPStatus.OK else status}: {said}."
        if status == HTTPStatus.UNAUTHORIZED or (status == HTTPStatus.FORBIDDEN and self._key):
            advice = "Check the key in" if self._key else "It needs a key: give one in"
            return ModelError(f"{message} {advice} {self._key_home}.", Cure.KEY)
        if self._response.is_redirect:
            return ModelError(f"{message} A redirect is not followed: give the final address.", Cure.ENDPOINT)
        told = failure(message, f"{said} {code} {_at(error, 'type')}", busy=status == HTTPStatus.TOO_MANY_REQUESTS)
        if isinstance(told, TooLongError) or status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return TooLongError(message)
        if status in _PASSING or (self._response.is_success and isinstance(told, BusyError)):
            delay = self._response.headers.get("Retry-After", "")
            return BusyError(message, float(delay) if delay.replace(".", "", 1).isdecimal() else None)
        return ModelError(message, Cure.ENDPOINT)

    def _printable(self, said: object) -> str:
        return capped_line(str(said).replace(self._key, "…") if self._key else str(said)).rstrip(".")


def _chunks(content: object, field: str) -> str:
    """Joins that field of each chunk. Chunks of reasoning are no part of the answer."""
    chunks = content if isinstance(content, list) else []
    parts = (_at(chunk, field) for chunk in chunks if _at(chunk, "type") in (field, f"output_{field}", None))
    return "".join(part for part in parts if isinstance(part, str))


def _was_cut(read: int, sent: int) -> bool:
    """Tokenizers differ, so a count near ours shows a cut only if it stops at the size of a window."""
    if read < _SMALLEST_WINDOW:
        return False  # a server that does not count
    return read < sent * _FEWEST_TOKENS or (read < sent * _MOST_TOKENS and -read % _WINDOW_STEP <= _WINDOW_SLACK)


def _at(value: Any, *path: str | int) -> Any:
    with suppress(LookupError, TypeError):
        for step in path:
            value = None if isinstance(value, str) else value[step]
        return value
    return None
