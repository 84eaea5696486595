"""Which moment of a session a payload stands for, and which agent really sent it."""

import json
from enum import Enum, auto

Payload = dict[str, object]


class Moment(Enum):
    START = auto()
    SUBAGENT_START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    BEFORE_COMPACTION = auto()
    TURN_END = auto()


# Not Gemini's PreCompress, which fires before every request.
_EVENTS = {
    Moment.START: ("sessionstart",),
    Moment.SUBAGENT_START: ("subagentstart",),
    Moment.PROMPT: ("userpromptsubmit", "beforeagent", "beforesubmitprompt"),
    Moment.BEFORE_TOOL: ("pretooluse", "beforetool"),
    Moment.AFTER_TOOL: ("posttooluse", "posttoolusefailure", "aftertool"),
    Moment.BEFORE_COMPACTION: ("precompact",),
    Moment.TURN_END: ("stop", "afteragent"),
}
# Copilot's camel-case payloads do not name their event. The first of these keys that is there tells it.
_TELLING_KEYS = {
    "error": None,
    "agentName": None,
    "transformedPrompt": None,
    "toolResult": Moment.AFTER_TOOL,
    "toolName": Moment.BEFORE_TOOL,
    "stopReason": Moment.TURN_END,
    "trigger": Moment.BEFORE_COMPACTION,
    "source": Moment.START,
    "prompt": Moment.PROMPT,
}
# Some agents ignore matchers. Only a tool with one of these in its name is of interest.
_ACTING = ("edit", "write", "patch", "replace", "create", "delete", "bash", "shell", "terminal")
_TOOLS = {Moment.BEFORE_TOOL: _ACTING, Moment.AFTER_TOOL: (*_ACTING, "read", "plan", "mcp", "record_decision")}


def read_payload(data: bytes) -> Payload:
    try:
        payload = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}


def moment_of(payload: Payload) -> Moment | None:
    """None if there is nothing to do."""
    if event := text_at(payload, "hook_event_name", "hookEventName").lower():
        moment = next((moment for moment, names in _EVENTS.items() if event in names), None)
    else:
        moment = next((moment for key, moment in _TELLING_KEYS.items() if key in payload), None)
    if moment in _TOOLS:
        tool = text_at(payload, "tool_name", "toolName").lower()
        return moment if any(word in tool for word in _TOOLS[moment]) else None
    return moment


def sender_of(payload: Payload, registered: str) -> str:
    """Cursor and Copilot also run the hooks in Claude Code's settings, and want their own kind of answer."""
    if "conversation_id" in payload or "cursor_version" in payload:
        return "cursor"
    if "sessionId" in payload or "toolName" in payload or (registered == "claude" and "timestamp" in payload):
        return "copilot"
    return registered


def text_at(payload: Payload, *keys: str) -> str:
    """The text under the first of the keys that has any."""
    return next((value for key in keys if isinstance(value := payload.get(key), str) and value), "")
