"""What a hook has to say, in the shape that each agent reads."""

import json
from typing import NamedTuple

from stilltrue.hooks.calls import Call
from stilltrue.hooks.payloads import Moment

# Claude Code, Codex and Copilot each cut at 10,000, of characters or of bytes.
MAX_BYTES = 9500
_FAILURE = "PostToolUseFailure"
_EVENT_NAMES = {
    Moment.START: ("SessionStart", "SessionStart"),
    Moment.SUBAGENT_START: ("SubagentStart", "SubagentStart"),
    Moment.TURN_END: ("Stop", "AfterAgent"),
    Moment.PROMPT: ("UserPromptSubmit", "BeforeAgent"),
    Moment.BEFORE_TOOL: ("PreToolUse", "BeforeTool"),
    Moment.AFTER_TOOL: ("PostToolUse", "AfterTool"),
}


class Reply(NamedTuple):
    to_agent: str = ""
    to_user: str = ""
    refusal: str = ""


def reaches_agent(call: Call) -> bool:
    """Whether the model gets to read what is said at this moment."""
    if call.moment is Moment.PROMPT:
        return call.sender not in ("copilot", "cursor")
    return call.moment in (Moment.START, Moment.AFTER_TOOL) or (
        call.moment is Moment.SUBAGENT_START and call.sender in ("claude", "codex")
    )


def steers_compaction(call: Call) -> bool:
    return call.moment is Moment.BEFORE_COMPACTION and call.sender == "claude"


def rendered(call: Call, reply: Reply) -> bytes:
    reply = Reply(*map(_capped, reply))
    if steers_compaction(call):
        return reply.to_agent.encode()
    shape = _for_cursor(call, reply) if call.sender == "cursor" else _for_others(call, reply)
    return f"{json.dumps(shape)}\n".encode() if shape else b""


def _for_cursor(call: Call, reply: Reply) -> dict[str, object]:
    if reply.refusal:
        return {"permission": "deny", "agent_message": reply.refusal, "user_message": reply.refusal}
    key = "followup_message" if call.moment is Moment.TURN_END else "additional_context"
    return {key: reply.to_agent} if reply.to_agent else {}


def _for_others(call: Call, reply: Reply) -> dict[str, object]:
    is_gemini = call.sender == "gemini"
    if reply.refusal and is_gemini:
        return {"decision": "deny", "reason": reply.refusal}
    said = {"additionalContext": reply.to_agent} if reply.to_agent else {}
    if reply.refusal:
        said = {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
    shape: dict[str, object] = {"systemMessage": reply.to_user} if reply.to_user else {}
    if said and call.moment is Moment.TURN_END and call.sender != "claude":
        return shape | {"decision": "deny" if is_gemini else "block", "reason": reply.to_agent}
    if said:
        event = call.event if call.event == _FAILURE else _EVENT_NAMES[call.moment][is_gemini]
        shape["hookSpecificOutput"] = {"hookEventName": event, **said}
    # Of Copilot's two harnesses, one reads Claude Code's shape and the other the top level.
    return shape | said if call.sender == "copilot" else shape


def _capped(text: str) -> str:
    data = text.encode("utf-8", "replace")
    return data.decode() if len(data) <= MAX_BYTES else f"{data[: MAX_BYTES - 3].decode('utf-8', 'ignore')}…"
