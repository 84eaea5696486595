"""Each command, hook, MCP tool and editor request, on a copy of each repository, after an edit of its code."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from mcp import Client, StdioServerParameters

from scripts.bench import hooks
from scripts.bench.measuring import STILLTRUE, Copy, copy_of, cost, empty_home
from tests.support import lsp

Times = dict[str, float]

DECISION = "Use date-fns, not moment"
COMMANDS = [
    *("check", "check --since HEAD~1", "brief", "decisions", "checkpoint", "handoff", "settle --list", "budget"),
    *("review --prompt", "review --code --prompt", "plan Imports", "decide Use-date-fns"),
]
TOOLS: dict[str, dict[str, Any]] = {
    **{name: {} for name in ("check", "brief", "canonical_name", "budget", "settle", "fetch_review")},
    "decisions": {"topic": "tests"},
    "record_decision": {"text": DECISION},
    "write_checkpoint": {},
    "write_handoff": {},
}
REQUESTS: dict[str, dict[str, Any]] = {
    **{name: {} for name in ("decisions", "brief", "unsettled", "session", "checkpoints", "draftCheckpoint")},
    **{name: {"text": DECISION} for name in ("relatedEntries", "countTokens", "draftHandoff")},
}


def main(repositories: list[Path]) -> None:
    columns = [measured(each) for each in repositories]
    print(f"| work | {' | '.join(each.name for each in repositories)} |\n|{'---|' * (len(columns) + 1)}")
    for work in sorted(columns[0], key=lambda work: -max(times[work] for times in columns)):
        print(f"| {work} | {' | '.join(f'{times[work]:.2f}' for times in columns)} |")


def measured(repository: Path) -> Times:
    """In seconds. Only the first check has an empty cache."""
    with copy_of(repository) as copy, empty_home() as home:
        os.environ["HOME"] = home
        times = {"`check`, empty cache": cost((*STILLTRUE, "check"), copy.root, home).seconds}
        for command in COMMANDS:
            copy.edit_code()
            times[f"`{command}`"] = cost((*STILLTRUE, *command.split()), copy.root, home).seconds
        return times | of_hooks(copy) | asyncio.run(of_tools(copy)) | asyncio.run(of_requests(copy))


def of_hooks(copy: Copy) -> Times:
    session = hooks.Session(copy.root, Path(sys.executable).with_name("stilltrue"))
    steps: dict[str, Callable[[], object]] = {
        "the first brief": session.start,
        "a later brief": session.briefed,
        "a prompt": partial(session.hook, "UserPromptSubmit", prompt="Speed up the tests"),
        "the first edit of code": partial(session.append, copy.source, "first = 1\n"),
        "the next edit of code": partial(session.append, copy.source, "second = 1\n"),
        "an edit of a note": partial(session.append, copy.note, "- Keep it tidy.\n"),
        "a shell command": partial(session.hook, "PostToolUse", tool_name="Bash", tool_input={"command": "ls"}),
        "the end of a turn": partial(session.hook, "Stop"),
    }
    times = {}
    try:
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            times[f"hook: {name}"] = time.perf_counter() - start
            used = None
            while used != (used := session.worker_seconds()):  # it may go on reading, as the model answers
                time.sleep(0.3)
    finally:
        session.end()
    return times


async def of_tools(copy: Copy) -> Times:
    server = StdioServerParameters(
        command=STILLTRUE[0], args=[*STILLTRUE[1:], "mcp"], cwd=copy.root, env=dict(os.environ)
    )
    async with Client(server) as client:
        times = {"MCP: the first call": await timed(client.call_tool("check", {}))}
        for name, arguments in TOOLS.items():
            copy.edit_code()
            times[f"MCP: `{name}`"] = await timed(client.call_tool(name, arguments))
    return times


async def of_requests(copy: Copy) -> Times:
    lsp.WAIT_SECONDS, checked = 600, asyncio.Event()

    def prepare(editor: lsp.Editor) -> None:
        editor.client.feature("stilltrue/checked")(lambda _: checked.set())

    async with lsp.editing(copy.root, prepare=prepare) as editor:
        times = {"editor: the first whole check": await timed(checked.wait())}
        for path, what in ((copy.source, "code"), (copy.note, "a note")):
            editor.open(path)
            await asyncio.sleep(1)
            checked.clear()
            editor.change(path, f"{editor.texts[path]}\nlast_size = 1\n")
            times[f"editor: typing in {what}, with the pause"] = await timed(checked.wait())
        note, client = editor.document(copy.note), editor.client
        at = editor.position(copy.note, "last_size")
        whole = types.Range(types.Position(0, 0), at)
        standard = {
            types.TEXT_DOCUMENT_HOVER: types.HoverParams(note, at),
            types.TEXT_DOCUMENT_DEFINITION: types.DefinitionParams(note, at),
            types.TEXT_DOCUMENT_REFERENCES: types.ReferenceParams(types.ReferenceContext(True), note, at),
            types.TEXT_DOCUMENT_COMPLETION: types.CompletionParams(note, at),
            types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: types.DocumentSymbolParams(note),
            types.TEXT_DOCUMENT_CODE_LENS: types.CodeLensParams(note),
            types.TEXT_DOCUMENT_INLAY_HINT: types.InlayHintParams(note, whole),
            types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionParams(note, whole, types.CodeActionContext([])),
        }
        for method, params in standard.items():
            times[f"editor: `{method}`"] = await timed(client.protocol.send_request_async(method, params))
        for name, arguments in REQUESTS.items():
            times[f"editor: `{name}`"] = await timed(editor.request(f"stilltrue/{name}", **arguments))
    return times


async def timed(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start
