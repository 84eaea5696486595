"""Writes a scripted session in each agent's format, where that agent would put it."""

import datetime as dt
import json
import re
import sys
from pathlib import Path

from stilltrue.claims.lexicon import load_lexicon
from stilltrue.features.meter.analysis import Analysis
from stilltrue.features.meter.session import Session

START = dt.datetime(2026, 3, 2, 9, tzinfo=dt.UTC)


def follow(chat, **options):
    return Session(chat.path, chat.folder, analyse=lambda: Analysis(load_lexicon()), **options)


def figures(session):
    return session.gauge.used, session.gauge.turns, session.gauge.compactions


class Chat:
    """Each step appends to the file at once. The clock moves a second a record."""

    def __init__(self, home, folder, name="s1"):
        self.folder, self.name, self.serial, self.used = Path(folder), name, 0, 20_000
        self.path = self.place(Path(home))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(b"")
        self.begin()

    def begin(self):
        pass

    @property
    def now(self):
        return START + dt.timedelta(seconds=self.serial)

    def add(self, *records):
        with self.path.open("a", encoding="utf-8", newline="") as file:
            for record in records:
                self.serial += 1
                file.write(json.dumps(self.wrap(record), separators=(",", ":")) + "\n")
        return self

    def wrap(self, record):
        return record

    def turn(self, prompt="Go on", used=None):
        return self.prompt(prompt).reply("Done.", used)

    def write(self, path, text):
        return self.tool("Write", {"file_path": path, "content": text}, "Written")


class Claude(Chat):
    model = "claude-sonnet-4-6"

    def place(self, home):
        return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.folder)) / f"{self.name}.jsonl"

    def wrap(self, record):
        stamp = {"timestamp": self.now.isoformat(), "cwd": str(self.folder), "sessionId": self.name}
        return {"parentUuid": f"u{self.serial}", "isSidechain": False} | record | stamp

    def prompt(self, text, **extra):
        return self.add({"type": "user", "message": {"role": "user", "content": text}, **extra})

    def reply(self, text, used=None, **extra):
        return self._assistant({"type": "text", "text": text}, used, **extra)

    def _assistant(self, block, used=None, **extra):
        self.used = used or self.used
        usage = {"input_tokens": 10, "cache_creation_input_tokens": 90, "cache_read_input_tokens": self.used - 100}
        message = {"model": self.model, "content": [block], "usage": usage | {"output_tokens": 50}}
        return self.add({"type": "assistant", "message": message, **extra})

    def tool(self, name, arguments, output, failed=False, **extra):
        call = f"t{self.serial}"
        self._assistant({"type": "tool_use", "id": call, "name": name, "input": arguments})
        result = {"tool_use_id": call, "type": "tool_result", "content": output, "is_error": failed}
        return self.prompt([result], **extra)

    def read(self, path, text="x = 1\n", **part):
        return self.tool("Read", {"file_path": str(self.folder / path), **part}, text)

    def edit(self, path, old, new, failed=False):
        arguments = {"file_path": str(self.folder / path), "old_string": old, "new_string": new}
        return self.tool("Edit", arguments, "String to replace not found" if failed else "Updated", failed)

    def run(self, command, failed=False, output="ok", **extra):
        return self.tool("Bash", {"command": command}, output, failed, **extra)

    def compact(self):
        self.add({"type": "system", "subtype": "compact_boundary", "compactMetadata": {"postTokens": 2000}})
        return self.prompt("The story so far", isCompactSummary=True)


class Codex(Chat):
    def place(self, home):
        return home / f".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-{self.name}.jsonl"

    def begin(self):
        self.add({"type": "session_meta", "payload": {"id": self.name, "cwd": str(self.folder)}})

    def wrap(self, record):
        return {"timestamp": self.now.isoformat()} | record

    def event(self, kind, **fields):
        return self.add({"type": "event_msg", "payload": {"type": kind, **fields}})

    def response(self, kind, **fields):
        return self.add({"type": "response_item", "payload": {"type": kind, **fields}})

    def item(self, kind, **fields):
        return self.event("item_completed", item={"type": kind, **fields})

    def count(self, total, given):
        usage = {"last_token_usage": {"input_tokens": given, "total_tokens": total}}
        totals = {"total_token_usage": {"total_tokens": 9_000_000}, "model_context_window": 258_400}
        return self.event("token_count", info=usage | totals)

    def prompt(self, text):
        self.response("message", role="user", content=[{"type": "input_text", "text": text}])
        return self.item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text, used=None):
        self.used = used or self.used
        return self.item("AgentMessage", content=[{"type": "Text", "text": text}]).count(self.used, self.used - 50)

    def run(self, command, failed=False, output="ok", step=None):
        fields = {"command": ["/bin/bash", "-lc", command], "parsed_cmd": [step or {"type": "unknown"}]}
        status = {"status": "failed" if failed else "completed", "exit_code": int(failed)}
        return self.item("CommandExecution", aggregated_output=output, **fields, **status)

    def read(self, path, text="x = 1\n"):
        return self.run(f"cat {path}", output=text, step={"type": "read", "cmd": f"cat {path}", "path": path})

    def edit(self, path, old, new, failed=False):
        diff, call = f"@@\n-{old}\n+{new}\n", f"c{self.serial}"
        patch = json.dumps(f"*** Begin Patch\n*** Update File: {path}\n{diff}*** End Patch")
        self.response("custom_tool_call", call_id=call, name="exec", input=f"await tools.apply_patch({patch})")
        if not failed:
            change = {"type": "update", "unified_diff": diff}
            self.item("FileChange", changes={str(self.folder / path): change}, status="completed")
        output = "Script failed\napply_patch verification failed" if failed else "Script completed"
        return self.response("custom_tool_call_output", call_id=call, output=[{"text": output}])

    def compact(self):
        return self.add({"type": "compacted", "payload": {"message": "The story so far"}}).count(11_000, 0)


class Gemini(Chat):
    def place(self, home):
        (home / ".gemini").mkdir(exist_ok=True)
        (home / ".gemini/projects.json").write_text(json.dumps({"projects": {str(self.folder): "demo"}}))
        return home / f".gemini/tmp/demo/chats/session-{self.name}.jsonl"

    def begin(self):
        self.ids, self.asked = [], ""
        self.add({"sessionId": self.name, "projectHash": "0"}).message("user", [{"text": "<session_context>x"}])

    def message(self, kind, content, again=False, **fields):
        self.ids += [] if again else [f"m{self.serial}"]
        head = {"id": self.ids[-1], "timestamp": self.now.isoformat(), "type": kind, "content": content}
        return self.add(head | fields, {"$set": {"lastUpdated": "now"}})

    def prompt(self, text):
        self.asked = text
        return self.message("user", [{"text": text}, {"text": "<hook_context>A brief</hook_context>"}])

    def reply(self, text, used=None, **fields):
        self.used = used or self.used
        return self.message("gemini", text, tokens={"input": self.used, "cached": 9}, model="gemini-2.5-pro", **fields)

    def tool(self, name, arguments, output, failed=False):
        answer = [{"functionResponse": {"response": {"error" if failed else "output": output}}}]
        call = {"id": f"c{self.serial}", "name": name, "args": arguments}
        self.reply("").reply("", again=True, toolCalls=[call | {"status": "scheduled"}])
        for _ in range(2):
            self.reply(
                "", again=True, toolCalls=[call | {"status": "error" if failed else "success", "result": answer}]
            )
        return self.message("user", answer)

    def read(self, path, text="x = 1\n"):
        return self.tool("read_file", {"file_path": path}, text)

    def edit(self, path, old, new, failed=False):
        return self.tool("replace", {"file_path": path, "old_string": old, "new_string": new}, "Replaced", failed)

    def run(self, command, failed=False, output="ok"):
        return self.tool("run_shell_command", {"command": command}, f"{output}\nExit Code: {int(failed)}")

    def compact(self, summary="<state_snapshot>The story so far</state_snapshot>"):
        old, self.ids = self.ids, []
        self.message("user", [{"text": summary}]).message("gemini", [{"text": "Got it."}]).prompt(self.asked)
        return self.add({"$patch": {"removeIds": old}})


class Copilot(Chat):
    def place(self, home):
        settings = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}.get(sys.platform, ".config")
        user = home / settings / "Code/User"
        (user / "workspaceStorage/abc").mkdir(parents=True, exist_ok=True)
        (user / "workspaceStorage/abc/workspace.json").write_text(json.dumps({"folder": self.folder.as_uri()}))
        return user / f"workspaceStorage/abc/chatSessions/{self.name}.jsonl"

    def begin(self):
        self.last, self.metadata = -1, {}
        model = {"metadata": {"maxInputTokens": 112_000, "maxOutputTokens": 16_000}}
        self.add({"kind": 0, "v": {"requests": [], "inputState": {"selectedModel": model}}})

    def set(self, key, value):
        return self.add({"kind": 1, "k": ["requests", self.last, key], "v": value})

    def prompt(self, text, **extra):
        self.last, self.metadata = extra.get("i", self.last + 1), {"toolCallRounds": [], "toolCallResults": {}}
        request = {"message": {"text": text}, "timestamp": self.now.timestamp() * 1000, "modelId": "copilot/gpt-5"}
        return self.add({"kind": 2, "k": ["requests"], "v": [request], **extra})

    def reply(self, text, used=None):
        self.used = used or self.used
        self.metadata["toolCallRounds"].append({"response": text})
        self.add({"kind": 2, "k": ["requests", self.last, "response"], "v": [{"value": text}]})
        self.set("promptTokens", self.used - 50).set("completionTokens", 50)
        return self.set("result", {"metadata": self.metadata})

    def tool(self, name, arguments, output):
        call = f"c{len(self.metadata['toolCallRounds'])}"
        step = {"toolCalls": [{"id": call, "name": name, "arguments": json.dumps(arguments)}]}
        self.metadata["toolCallRounds"].append(step)
        self.metadata["toolCallResults"][call] = {"content": [{"value": {"node": {"children": [{"text": output}]}}}]}
        return self

    def read(self, path, text="x = 1\n"):
        return self.tool("read_file", {"filePath": str(self.folder / path)}, text)

    def edit(self, path, old, new):
        return self.tool("replace_string_in_file", {"filePath": path, "oldString": old, "newString": new}, "Edited")

    def run(self, command, output="ok"):
        return self.tool("run_in_terminal", {"command": command}, output)

    def compact(self):
        summaries = [{"toolCallRoundId": f"r{self.serial}", "text": "The story so far"}]
        return self.prompt("/compact").set("result", {"metadata": {"summaries": summaries}})


class Cursor(Chat):
    def place(self, home):
        project = re.sub(r"[^A-Za-z0-9]+", "-", str(self.folder)).strip("-")
        return home / f".cursor/projects/{project}/agent-transcripts/{self.name}/{self.name}.jsonl"

    def say(self, role, block):
        return self.add({"role": role, "message": {"content": [block]}})

    def prompt(self, text):
        return self.say("user", {"type": "text", "text": f"<user_query>\n{text}\n</user_query>"})

    def reply(self, text, used=None):
        return self.say("assistant", {"type": "text", "text": text})

    def tool(self, name, arguments):
        return self.say("assistant", {"type": "tool_use", "name": name, "input": arguments})

    def read(self, path):
        return self.tool("Read", {"path": str(self.folder / path)})

    def edit(self, path, old, new):
        return self.tool("StrReplace", {"path": path, "old_string": old, "new_string": new})

    def run(self, command):
        return self.tool("Shell", {"command": command})


COUNTING = [Claude, Codex, Gemini, Copilot]
ALL = [*COUNTING, Cursor]
