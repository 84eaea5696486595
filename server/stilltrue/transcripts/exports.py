"""Chats that were pasted into a file or exported: text with speakers' labels, or JSON with a role on each message."""

import re
from collections.abc import Iterator
from typing import Any

from stilltrue.text.document import LINE_END
from stilltrue.transcripts.events import Event, Injected, Prompt, Reply
from stilltrue.transcripts.reader import Estimate
from stilltrue.transcripts.records import content, parse, string, table

_USERS = ("user", "human", "you", "me", "prompt")
_AGENTS = ("assistant", "ai", "agent", "model", "response", "claude", "chatgpt", "gemini", "copilot", "cursor", "codex")
# "User:", "**You said:**", "## Assistant", "**Cursor**"; a bare word only as a heading or in bold.
_SPEAKER = re.compile(
    rf"(?P<markup>\#{{1,4}} |\*\*)?(?:\*\*)?(?:github )?(?P<name>{'|'.join(_USERS + _AGENTS)})(?: said)?"
    r"(?:(?:\*\*)?:(?:\*\*)?|(?(markup)(?:\*\*)?\s*$|(?!)))",
    re.IGNORECASE,
)
# How Claude Code's /export marks the two sides.
_TERMINAL_PROMPTS, _TERMINAL_REPLIES = ("> ", "❯ "), ("⏺ ", "● ")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"|$)')


def read_export(text: str, suffix: str) -> Iterator[Event]:
    """JSON in an unknown or half-written form gives nothing, because its size says nothing about the chat's."""
    estimate = Estimate()
    is_json = suffix in (".json", ".jsonl") or _JSON_START.match(text)
    messages = _json_messages(text) if is_json else _labelled_messages(text)
    for speaker, words in messages:
        if words := words.strip():
            is_user, is_agent = speaker in _USERS, speaker in _AGENTS
            event = Prompt(words) if is_user else Reply(words) if is_agent else Injected("the chat", words)
            yield from estimate.following([event])


def _json_messages(text: str) -> Iterator[tuple[str, str]]:
    waiting: list[Any] = [parse(text) or [parse(line) for line in text.split("\n")]]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict):
            if speaker := string(node.get("role") or node.get("sender") or table(node, "author").get("role")):
                bodies = (node.get("content"), node.get("text"), node.get("parts"), table(node, "content").get("parts"))
                yield speaker.lower(), next(filter(None, map(content, bodies)), "")
            else:
                waiting += reversed(node.values())


def _labelled_messages(text: str) -> Iterator[tuple[str, str]]:
    from_terminal = any(f"\n{mark}" in text for mark in _TERMINAL_REPLIES)
    speaker, fenced = "", False
    lines: list[str] = []
    for line in LINE_END.split(text):
        fenced ^= line.startswith("```")
        if not fenced and (opening := _opening(line, from_terminal)):
            yield speaker, "\n".join(lines)
            speaker, lines = opening[0], [opening[1]]
        else:
            lines.append(line)
    yield speaker, "\n".join(lines)


def _opening(line: str, from_terminal: bool) -> tuple[str, str] | None:
    if from_terminal and line.startswith(_TERMINAL_PROMPTS + _TERMINAL_REPLIES):
        return "user" if line.startswith(_TERMINAL_PROMPTS) else "assistant", line[2:]
    label = _SPEAKER.match(line)
    return (label["name"].lower(), line[label.end() :]) if label else None
