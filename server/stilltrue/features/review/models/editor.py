"""A model that the editor offers. `send` carries a prompt there, and gives `{text}` or `{error, kind}` back."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from stilltrue.engine.verdicts import capped_line
from stilltrue.features.review.models import Reply, failure, wait_for


class EditorModel:
    def __init__(self, send: Callable[[str], "Future[Any]"], seconds: float) -> None:
        self._send, self._seconds = send, seconds

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        sent = self._send(prompt)
        try:
            reply = wait_for(sent, cancelled, self._seconds)
        finally:
            sent.cancel()
        if "text" in reply:
            return Reply(reply["text"])
        message = f"The model failed: {capped_line(reply['error']).rstrip('.')}."
        raise failure(message, f"{reply.get('kind')} {message}")
