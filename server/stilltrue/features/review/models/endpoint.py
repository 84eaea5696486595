"""A server that speaks OpenAI's chat completions, as Ollama, llama.cpp and most vendors do."""

import http.client
import json
import socket
import ssl
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore

from stilltrue import __version__
from stilltrue.engine.verdicts import capped_line
from stilltrue.features.review.models import (
    BusyError,
    ModelError,
    Reply,
    TooMuchError,
    WindowError,
    in_background,
    wait_for,
)
from stilltrue.text.tokens import count_tokens

KEY_VARIABLE = "STILLTRUE_API_KEY"

_MAX_ANSWER_BYTES = 8 * 2**20
_PASSING = frozenset({408, 429, 500, 502, 503, 504, 529})
_TOO_LONG = ("context length", "context_length", "context size", "context window", "prompt is too long")
_FEWEST_TOKENS, _MOST_TOKENS = 0.85, 1.3  # in another model's count, for each one in ours
_SMALLEST_WINDOW, _WINDOW_STEP, _WINDOW_SLACK = 500, 2048, 8


class Endpoint:
    """Redirects are not followed, so the notes and the key go only to the address that the user gave."""

    def __init__(self, url: str, model: str, key: str | None, seconds: float) -> None:
        try:
            self._url = urlsplit(url)
            self._host, self._port = self._url.hostname or "", self._url.port
        except ValueError:
            self._host = ""
        if not self._host or self._url.scheme not in ("http", "https") or self._url.username:
            raise ModelError("The endpoint must be an address such as http://localhost:11434/v1, with no password.")
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("The key holds characters that no key has. Check that it was copied whole.")
        self._model, self._seconds = model, seconds
        self.address = f"{self._url.scheme}://{self._url.netloc}"

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        body = json.dumps({"model": self._model, "messages": [{"role": "user", "content": prompt}], "stream": False})
        connection = None
        try:
            connection = self._connection()
            response, text = wait_for(in_background(lambda: self._post(connection, body)), cancelled, self._seconds)
        except ConnectionResetError:
            raise BusyError(f"{self.address} closed the connection.") from None
        except (OSError, ValueError, http.client.InvalidURL) as error:
            raise ModelError(f"Cannot reach {self.address}: {getattr(error, 'strerror', None) or error}.") from None
        except http.client.HTTPException:
            raise BusyError(f"{self.address} broke off its answer.") from None
        finally:
            if connection:
                _hang_up(connection)
        if response.status != http.client.OK:
            raise self._refusal(response, text)
        return self._reply(text, prompt)

    def _connection(self) -> http.client.HTTPConnection:
        if self._url.scheme == "http":
            return http.client.HTTPConnection(self._host, self._port)
        # A frozen server's OpenSSL would look for certificates where the machine that built it keeps them.
        context, proxy = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), getproxies().get("https")
        if not proxy or proxy_bypass(self._host):
            return http.client.HTTPSConnection(self._host, self._port, context=context)
        through = urlsplit(proxy if "://" in proxy else f"//{proxy}")
        connection = http.client.HTTPSConnection(
            through.hostname or "", through.port or http.client.HTTP_PORT, context=context
        )
        connection.set_tunnel(self._host, self._port)
        return connection

    def _post(self, connection: http.client.HTTPConnection, body: str) -> tuple[http.client.HTTPResponse, str]:
        base = self._url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        headers = {"Content-Type": "application/json", "User-Agent": f"stilltrue/{__version__}"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        connection.request("POST", f"{base}/chat/completions?{self._url.query}".rstrip("?"), body.encode(), headers)
        with connection.getresponse() as response:
            return response, response.read(_MAX_ANSWER_BYTES).decode("utf-8", "replace")

    def _refusal(self, response: http.client.HTTPResponse, text: str) -> ModelError:
        said = _field(text, "error", "message") or _field(text, "error") or response.reason
        said = capped_line(str(said).replace(self._key, "…") if self._key else str(said)).rstrip(".")
        message = f"{self.address} answered {response.status}: {said}."
        if response.status in _PASSING:
            delay = response.getheader("Retry-After", "")
            return BusyError(message, float(delay) if delay.replace(".", "", 1).isdecimal() else None)
        if response.status == http.client.REQUEST_ENTITY_TOO_LARGE or any(cue in text for cue in _TOO_LONG):
            return TooMuchError(f"{message} Lower the token limit.")
        if response.status in (http.client.UNAUTHORIZED, http.client.FORBIDDEN):
            return ModelError(f"{message} Check the key ({KEY_VARIABLE}).")
        return ModelError(message)

    def _reply(self, text: str, prompt: str) -> Reply:
        if _field(text, "choices", 0, "finish_reason") == "length":
            raise TooMuchError("The answer was cut off at the model's limit.")
        content, read = _field(text, "choices", 0, "message", "content"), _field(text, "usage", "prompt_tokens")
        if not isinstance(content, str):
            raise ModelError(f"{self.address} sent no chat completion. Check the endpoint's address.")
        # Ollama drops what does not fit its window, and says so only through this count.
        if isinstance(read, int) and _was_cut(read, count_tokens(prompt)):
            raise WindowError(f"{self.address} read only {read:,} tokens of the question.", read)
        return Reply(content)


def _was_cut(read: int, sent: int) -> bool:
    """Tokenizers differ, so a count near ours shows a cut only if it stops at the size of a window."""
    if read < _SMALLEST_WINDOW:
        return False  # a server that does not count
    return read < sent * _FEWEST_TOKENS or (read < sent * _MOST_TOKENS and -read % _WINDOW_STEP <= _WINDOW_SLACK)


def _field(text: str, *path: str | int) -> Any:
    try:
        value = json.loads(text)
        for step in path:
            value = value[step]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value


def _hang_up(connection: http.client.HTTPConnection) -> None:
    """Ends a read that another thread is blocked in, and so tells the server to stop generating."""
    with suppress(OSError):
        if connection.sock:
            connection.sock.shutdown(socket.SHUT_RDWR)
    connection.close()
