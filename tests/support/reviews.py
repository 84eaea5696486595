"""Notes with a conflict that no rule can see, and what a model might say about them."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from click.testing import CliRunner

from stilltrue.cli.group import cli

NOTES = """
--- CLAUDE.md
# Cave game

- Gems are **picked up** on contact,
  with no input from the player.
- Logs stay off stdout.
- Torches burn out after a while.
--- DECISIONS.md
# Decisions

## D-1 Collecting
Date: 2026-03-02

Collecting a gem needs a button press.

## D-2 Lighting
Status: superseded

A torch lasts for ever.
--- src/game.js
console.log("start");
"""
CONTACT = {"path": "CLAUDE.md", "line": 3, "quote": "picked up on contact"}
BUTTON = {"path": "DECISIONS.md", "line": 6, "quote": "needs a button press"}
LOGS = {"path": "CLAUDE.md", "line": 5, "quote": "Logs stay off stdout"}
REASON = "Gems are collected by touch here and by a button there."


def conflict(a=CONTACT, b=BUTTON, **changes):
    return {"a": a, "b": b, "rule": "contradiction", "confidence": "high", "reason": REASON} | changes


def answer(*findings, **more):
    return json.dumps({"findings": findings, **more})


def opinions_on(prompt, *, agrees):
    verdicts = re.findall(r"^- (v[0-9a-f]{6}),", prompt, re.M)
    return [{"verdict": each, "conflict": agrees, "confidence": "high", "reason": "I read both."} for each in verdicts]


def run(*args, stdin=None):
    """A command in this process, in the current folder. A user's error is left in `exception`."""
    return CliRunner().invoke(cli, args, input=stdin)


def report(*args, stdin=None):
    done = run(*args, "--format", "json", stdin=stdin)
    assert done.stdout, repr(done.exception)
    return json.loads(done.stdout)


def give(text, *args):
    return report("review", "--answer", "-", *args, stdin=text)


def reviewed_findings():
    return [finding for finding in report("check")["findings"] if "Found by review" in finding["message"]]


def completion(text, finish="stop", **more):
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": finish}], **more}


STALL = "stall"
HANG_UP = "hang up"


@contextmanager
def endpoint(*script, tls=None):
    """A chat server on loopback. It gives the scripted replies in turn, and then the last one again."""
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            step = script[min(len(server.requests), len(script) - 1)]
            server.requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
            if step == STALL:
                released.wait()
            elif step != HANG_UP:
                status, headers, payload = step
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(payload).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/v1"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            released.set()
            server.shutdown()


def many_notes(subjects):
    """Two notes that speak of the same subjects in opposite orders."""
    filler = "and this sentence goes on for a good while so that it takes up some room in a question"
    first = "".join(f"- The gadget{n} opens by itself, {filler}.\n" for n in range(subjects))
    second = "".join(f"- The gadget{n} needs a key.\n" for n in reversed(range(subjects)))
    return f"--- AGENTS.md\n{first}--- CLAUDE.md\n{second}"
