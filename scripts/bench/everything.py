"""Each command, hook, MCP tool and editor request, on a copy of each repository, after an edit of its code."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from mcp import Client, StdioServerParameters

from scripts.bench import hooks
from scripts.bench.measuring import (
    STILLTRUE,
    Copy,
    adopt_workers,
    copy_of,
    empty_home,
    processor_seconds,
    wait_until_idle,
)
from tests.support import lsp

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


class Times(dict[str, float]):
    """In seconds, by the clock given."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock

    @contextmanager
    def of(self, work: str) -> Iterator[None]:
        wait_until_idle()  # a server or worker may go on reading after it has answered
        start = self._clock()
        yield
        self[work] = self._clock() - start


def main(repositories: list[Path], *, processor: bool) -> None:
    adopt_workers()
    columns = [measured(each, Times(processor_seconds if processor else time.perf_counter)) for each in repositories]
    print(f"| work | {' | '.join(each.name for each in repositories)} |\n|{'---|' * (len(columns) + 1)}")
    for work in sorted(columns[0], key=lambda work: -max(times[work] for times in columns)):
        print(f"| {work} | {' | '.join(f'{times[work]:.2f}' for times in columns)} |")


def measured(repository: Path, times: Times) -> Times:
    with copy_of(repository) as copy, empty_home() as home:
        os.environ["HOME"] = home
        time_commands(copy, times)
        time_hooks(copy, times)
        asyncio.run(time_tools(copy, times))
        asyncio.run(time_requests(copy, times))
    return times


def time_commands(copy: Copy, times: Times) -> None:
    """Only the first check has an empty cache."""
    for work, command in {"`check`, empty cache": "check", **{f"`{each}`": each for each in COMMANDS}}.items():
        copy.edit_code()
        with times.of(work):
            done = subprocess.run([*STILLTRUE, *command.split()], cwd=copy.root, input=b"", capture_output=True)
        if done.returncode not in (0, 1):
            raise SystemExit(done.stderr.decode())


def time_hooks(copy: Copy, times: Times) -> None:
    session = hooks.Session(copy.root, Path(sys.executable).with_name("stilltrue"), wait_until_idle)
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
    try:
        for name, step in steps.items():
            with times.of(f"hook: {name}"):
                step()
    finally:
        session.end()


async def time_tools(copy: Copy, times: Times) -> None:
    server = StdioServerParameters(
        command=STILLTRUE[0], args=[*STILLTRUE[1:], "mcp"], cwd=copy.root, env=dict(os.environ)
    )
    async with Client(server) as client:
        with times.of("MCP: the first call"):
            await client.call_tool("check", {})
        for name, arguments in TOOLS.items():
            copy.edit_code()
            with times.of(f"MCP: `{name}`"):
                await client.call_tool(name, arguments)


async def time_requests(copy: Copy, times: Times) -> None:
    lsp.WAIT_SECONDS, checked = 600, asyncio.Event()

    def prepare(editor: lsp.Editor) -> None:
        editor.client.feature("stilltrue/checked")(lambda _: checked.set())

    async with AsyncExitStack() as session:
        with times.of("editor: from the start to the first whole check"):
            editor = await session.enter_async_context(lsp.editing(copy.root, prepare=prepare))
            await checked.wait()
        for path, what in ((copy.source, "code"), (copy.note, "a note")):
            editor.open(path)
            await asyncio.sleep(1)
            checked.clear()
            with times.of(f"editor: typing in {what}"):
                editor.change(path, f"{editor.texts[path]}\nlast_size = 1\n")
                await checked.wait()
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
            with times.of(f"editor: `{method}`"):
                await client.protocol.send_request_async(method, params)
        for name, arguments in REQUESTS.items():
            with times.of(f"editor: `{name}`"):
                await editor.request(f"stilltrue/{name}", **arguments)
