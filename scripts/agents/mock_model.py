"""A scripted model on loopback that speaks the APIs of Anthropic, OpenAI and Google, and keeps what it is sent."""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

Json = dict[str, Any]

SUMMARY = "The mock's summary of the earlier work."
# Words by which each client asks for a summary.
_ASKS_FOR_SUMMARY = ("<summary> block", "CONTEXT CHECKPOINT COMPACTION", "state_snapshot>")
_serial = count(1)


@dataclass(frozen=True)
class Step:
    """One reply: a call of a tool, or else the end of the turn."""

    tool: str = ""
    arguments: Json | str = ""
    tokens: int = 20_000  # what the reply says the context holds
    meanwhile: Callable[[], object] = tuple
    text: str = "Done."


class MockModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, *steps: Step) -> None:
        self._steps = iter(steps)
        self.requests: list[str] = []  # those of the main conversation
        self.summary_requests: list[str] = []

    def step_for(self, body: Json) -> Step:
        messages = body.get("messages") or body.get("input") or body.get("contents") or []
        spoken = [message for message in messages if message.get("role") not in ("system", "developer")]
        is_gemini_turn = "contents" in body and body.get("tools")
        if any(words in json.dumps(spoken[-1:]) for words in _ASKS_FOR_SUMMARY) and not is_gemini_turn:
            self.summary_requests.append(json.dumps(body, ensure_ascii=False))
            return Step(text=f"<summary>{SUMMARY}</summary>")
        if not body.get("tools") and "input" not in body:
            return Step()  # a title, or some such side question
        self.requests.append(json.dumps(body, ensure_ascii=False))
        step = next(self._steps, Step())
        step.meanwhile()
        return step


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if "counttokens" in self.path.lower().replace("_", ""):
            self._send("application/json", json.dumps({"input_tokens": 100, "totalTokens": 100}))
            return
        speak = _anthropic if "/messages" in self.path else _openai if "/responses" in self.path else _google
        events = list(speak(self.server.step_for(body), f"mock_{next(_serial)}", body))
        if body.get("stream") or "stream" in self.path:
            self._send("text/event-stream", "".join(map(_as_event, events)))
        else:
            self._send("application/json", json.dumps(events[0].get("message", events[0])))

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_args: object) -> None:
        pass


def _as_event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _anthropic(step: Step, name: str, body: Json) -> Iterator[Json]:
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": name, "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    yield {"type": "message_start", "message": message | {"content": []}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    ending = {"stop_reason": "tool_use" if step.tool else "end_turn"}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def _openai(step: Step, name: str, _body: Json) -> Iterator[Json]:
    item = {"type": "message", "id": name, "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
    if step.tool:
        item = {"type": "custom_tool_call", "call_id": name, "name": step.tool, "input": step.arguments}
    if "." in step.tool:
        space, _, tool = step.tool.partition(".")
        call = {"name": tool, "namespace": space, "arguments": json.dumps(step.arguments)}
        item = {"type": "function_call", "call_id": name, **call}
    usage = {"input_tokens": step.tokens, "output_tokens": 10, "total_tokens": step.tokens + 10}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name, "usage": usage}}


def _google(step: Step, _name: str, _body: Json) -> Iterator[Json]:
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if step.tool else {"text": step.text}
    usage = {"promptTokenCount": step.tokens, "candidatesTokenCount": 10, "totalTokenCount": step.tokens + 10}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }
