"""One client's sessions, judged by what reaches the model. run.py starts this, cut off from the machine."""

import os
import socket
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clients import CLIENTS, Claude, Client, Gemini, run
from mock_model import SUMMARY, MockModel, Step

Checks = Iterator[tuple[str, bool]]

# No client loads this file by itself, so only Stilltrue can have sent its words.
LOG = Path("DECISIONS.md")
DECISIONS = """\
# Decisions

## D-1: Do not use axios

## D-2: Call it `formatCurrency`, not `moneyText`
"""
BANNED = 'import axios from "axios";\n'
BRIEF = "Stilltrue's brief"


def sessions(client: Client, model: MockModel) -> Checks:
    yield from _first_turn(client, model)
    yield from _compaction(client, model)
    yield from _refusal(client, model)
    if client.red:
        model.play(Step(tokens=client.red))
        client.ask("Think it over.")
        model.play()
        client.ask("Carry on.", resume=True)
        yield "the reminder to hand off, after a turn in the red zone", "is in the red zone" in model.requests[0]


def _first_turn(client: Client, model: MockModel) -> Checks:
    question = client.tool("canonical_name", {"name": "moneyText"})
    model.play(client.write("api.js", BANNED), client.shell("cp api.js copy.js"), question)
    client.ask("Add an API client.")
    first, after_edit, after_shell, last = model.requests
    yield "the brief at the start, once", "Do not use axios" in first and last.count(BRIEF) == 1
    yield "the warning after a banned import, once", after_edit.count("api.js:1 dep") == 1 == last.count("api.js:1 dep")
    yield "the warning after a shell command that writes one", "copy.js:1 dependency-drift" in after_shell
    yield "the answer of an MCP tool", "in favour of the canonical `formatCurrency`" in last


def _compaction(client: Client, model: MockModel) -> Checks:
    """A decision is added as the window fills, so that no earlier brief can pass for the new one."""

    def fill(library: str) -> Step:
        text = f"{LOG.read_text()}\n## D-{LOG.read_text().count('##') + 1}: Do not use {library}\n"
        return replace(client.shell("ls"), tokens=client.full, meanwhile=lambda: LOG.write_text(text))

    model.play(fill("lodash"), client.write("next.js", "export const next = 1;\n"))
    client.ask("Carry on.", resume=True)
    after = [request for request in model.requests if SUMMARY in request]
    # Gemini CLI has no event for it, so there the brief comes with the next edit or prompt.
    yield "the brief after a compaction", bool(after) and "not use lodash" in after[isinstance(client, Gemini)]
    if isinstance(client, Claude):
        asked = "".join(model.summary_requests)
        yield "the compaction brief, in the request for a summary", "keep these word for word" in asked
    if isinstance(client, Gemini):
        model.play(fill("moment"))
        client.ask("Carry on.", resume=True)
        settings = Path.home() / ".gemini/settings.json"
        connected = settings.read_text()
        # Each prompt here is a new process, whose start would bring a brief anyway.
        settings.write_text(connected.replace('"SessionStart"', '"Notification"'))
        model.play()
        client.ask("And the rest.", resume=True)
        settings.write_text(connected)
        yield "the brief at the first prompt after a compaction", "not use moment" in model.requests[0]


def _refusal(client: Client, model: MockModel) -> Checks:
    Path("stilltrue.toml").write_text("[hooks]\ndeny = true\n")
    model.play(client.write("denied.js", BANNED), client.write("allowed.js", "export const a = 1;\n"))
    client.ask("Add another client.")
    written = sorted(path.name for path in Path().glob("*ed.js"))
    yield "the refusal of a banned import", "stopped this edit" in model.requests[1] and written == ["allowed.js"]


def main(name: str, modules: str) -> bool:
    if [each for _, each in socket.if_nameindex()] != ["lo"] or any(Path.home().iterdir()):
        raise SystemExit("This runs only on a loopback network, with an empty home folder. Use run.py.")
    run("ip", "link", "set", "lo", "up")
    LOG.write_text(DECISIONS)
    run("git", "init")
    model = MockModel()
    client = CLIENTS[name](Path(modules), model.url)
    client.set_up()
    if client.agent:
        run("stilltrue", "connect", client.agent, "--yes")
        (Path(os.environ["PATH"].split(os.pathsep)[0]) / "stilltrue").unlink()  # only the launcher is left
    client.after_connect()
    results = []
    for what, passed in sessions(client, model):
        print(f"{'ok' if passed else 'FAILED':<6} {name}: {what}", flush=True)
        results.append(passed)
        if not passed:
            Path(f"../failure-{len(results)}.jsonl").write_text("\n".join(model.requests))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
