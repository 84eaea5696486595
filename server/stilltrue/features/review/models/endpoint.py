"""A server that speaks OpenAI's chat completions, as Ollama, llama.cpp and most vendors do."""

import threading
from urllib.request import getproxies, proxy_bypass

import httpx2
from anyio.from_thread import start_blocking_portal

from stilltrue import __version__
from stilltrue.features.review.models import BusyError, Cure, ModelError, Reply, wait_for
from stilltrue.features.review.models.completions import Completion

KEY_VARIABLE = "STILLTRUE_API_KEY"

_MAX_ANSWER_BYTES = 8 * 2**20
_CONNECT_SECONDS = 15


class Endpoint:
    """Redirects are not followed, so the notes and the key go only to the address that the user gave.

    `key_home` is where the user gives the key, for messages.
    """

    def __init__(self, url: str, model: str, key: str | None, seconds: float, key_home: str = KEY_VARIABLE) -> None:
        self._url = _completions_url(url)
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("The key holds characters that no key has. Check that it was copied whole.", Cure.KEY)
        self._model, self._seconds, self._key_home = model, seconds, key_home
        self.address = f"{self._url.scheme}://{self._url.netloc.decode()}"

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        # An error that leaves the portal cancels the request, which tells the server to stop generating.
        with start_blocking_portal() as portal:
            response, body = wait_for(portal.start_task_soon(self._post, prompt), cancelled, self._seconds)
        return Completion(response, body, self.address, self._key, self._key_home).reply(prompt)

    async def _post(self, prompt: str) -> tuple[httpx2.Response, bytes]:
        question = {"model": self._model, "messages": [{"role": "user", "content": prompt}], "stream": False}
        body = bytearray()
        try:
            async with self._client() as client, client.stream("POST", self._url, json=question) as response:
                async for chunk in response.aiter_raw():
                    body += chunk
                    if len(body) > _MAX_ANSWER_BYTES:
                        raise ModelError(f"{self.address} sent far more than any answer takes.", Cure.ENDPOINT)
        except httpx2.ConnectTimeout:
            # llama.cpp, spoken to in TLS, waits in silence for a request that it can read.
            advice = " If it does not use TLS, its address starts with http://." * (self._url.scheme == "https")
            raise ModelError(f"Cannot reach {self.address}: it does not respond.{advice}", Cure.ENDPOINT) from None
        except (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError):
            raise BusyError(f"{self.address} closed the connection.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
            raise ModelError(f"Cannot reach {self.address}: {str(error).rstrip('.')}.", Cure.ENDPOINT) from None
        return response, bytes(body)

    def _client(self) -> httpx2.AsyncClient:
        # Not compressed, so that the bound on its size holds.
        headers = {"User-Agent": f"stilltrue/{__version__}", "Accept-Encoding": "identity"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        # A proxy could read plain HTTP, so it gets none.
        proxy = getproxies().get("https") if self._url.scheme == "https" and not proxy_bypass(self._url.host) else None
        return httpx2.AsyncClient(
            headers=headers,
            verify=httpx2.create_ssl_context(),
            proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
            trust_env=False,
            follow_redirects=False,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        )


def _completions_url(address: str) -> httpx2.URL:
    try:
        url = httpx2.URL(address.strip())
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if not url.host or url.scheme not in ("http", "https") or url.userinfo or (url.port or 0) not in range(2**16):
        wanted = "an address that starts with http:// or https://, such as http://localhost:11434/v1, with no password"
        raise ModelError(f"The endpoint must be {wanted}.", Cure.ENDPOINT)
    return url.copy_with(path=f"{url.path.rstrip('/').removesuffix('/chat/completions') or '/v1'}/chat/completions")
