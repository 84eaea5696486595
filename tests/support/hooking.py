"""A scripted agent that fires hooks."""

import json
import os

from stilltrue.hooks.answering import Answerer

NOTES = """
=== commit 2026-03-02
--- DECISIONS.md
# Decisions

## D-1: Do not use axios

## D-2: Call it `formatCurrency`, not `moneyText`
--- PLAN.md
# Plan

## Out of scope
- `legacy/`

## Steps
- [ ] Send reminders
--- package.json
{
  "dependencies": {
    "left-pad": "1.0.0"
  }
}
--- src/money.js
export function formatCurrency(cents) {
  return cents / 100;
}
--- legacy/old.js
export const old = 1;
"""
BANNED = 'import axios from "axios";\n'


class Agent:
    """Answered in this process, as the worker would."""

    def __init__(self, root, name="claude", **always):
        self.root, self.name, self.answerer = root, name, Answerer()
        self.always = always or {"session_id": "s1", "cwd": str(root)}

    def send(self, event=None, deliver=None, registered=None, **fields):
        payload = self.always | ({"hook_event_name": event} if event else {}) | fields
        request = b"\0".join([(registered or self.name).encode(), os.fsencode(self.root), json.dumps(payload).encode()])
        replies = []
        self.answerer.answer(request, deliver or replies.append)
        text = b"".join(replies).decode()
        return json.loads(text) if text.startswith("{") else text

    def told(self, event, **fields):
        """What the model gets to read."""
        reply = self.send(event, **fields)
        return reply and reply["hookSpecificOutput"]["additionalContext"]

    def put(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())
        return {"tool_name": "Write", "tool_input": {"file_path": str(self.root / path), "content": text}}

    def write(self, path, text, **fields):
        return self.told("PostToolUse", **self.put(path, text), **fields)

    def edit(self, path, old, new):
        self.put(path, (self.root / path).read_text().replace(old, new, 1))
        arguments = {"file_path": path, "old_string": old, "new_string": new}
        return self.told("PostToolUse", tool_name="Edit", tool_input=arguments)

    def shell(self):
        return self.told("PostToolUse", tool_name="Bash", tool_input={"command": "make"})

    def prompt(self, text="Go on"):
        return self.told("UserPromptSubmit", prompt=text)

    def read(self, path):
        return self.told("PostToolUse", tool_name="Read", tool_input={"file_path": path})

    def stop(self, **fields):
        reply = self.send("Stop", **fields)
        return reply and reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def refused(self, tool, **arguments):
        reply = self.send("PreToolUse", tool_name=tool, tool_input=arguments)
        return reply and reply["hookSpecificOutput"]["permissionDecisionReason"]
