"""`stilltrue mcp`, driven by the SDK's client."""

import os
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ListRootsResult, Root

from tests.support import code_reviews, reviews
from tests.support.hooking import BANNED
from tests.support.repos import build

WRITING = {
    "confirm_entry",
    "settle",
    "record_decision",
    "write_checkpoint",
    "write_handoff",
    "submit_review",
    "accept_checks",
}


@asynccontextmanager
async def serving(root):
    arguments = ["-m", "stilltrue", "mcp", str(root)]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool, fails=False, **given):
            result = await client.call_tool(tool, given)
            assert result.is_error == fails, result
            return result.content[0].text

        yield client, call


async def test_a_session_of_work(root, agent):
    async with serving(root) as (client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == WRITING

        assert "Do not use axios" in await call("brief")
        assert (await call("decisions", path="legacy/new.js")).startswith("- Out of scope: `legacy/`")
        assert "legacy" not in await call("decisions", path=str(root / "src"))
        about_http = await call("decisions", topic="HTTP client")
        assert "D-1" in about_http
        assert "D-2" not in about_http
        assert "`formatCurrency`, defined at src/money.js:1" in await call("canonical_name", name="currencyFormat")
        assert "no name like" in await call("canonical_name", name="sendMail")
        assert "no session" in await call("budget")
        assert "fits in one session" in await call("budget", plan="PLAN.md")

        assert "Confirmed" in await call("confirm_entry", entry="D-2", code="src/money.js:1")
        assert '"holds"' in (root / ".stilltrue/code.jsonl").read_text()

        agent.put("src/api.js", BANNED)
        assert "warning: src/api.js:1 dependency-drift" in await call("check", path="src")
        assert (await call("check", path="legacy")).startswith("0 findings in legacy")

        decision = {"text": "Use axios for HTTP calls", "because": "we need interceptors"}
        assert "- D-1 (DECISIONS.md:3): Do not use axios" in await call("record_decision", **decision)
        assert "Marked D-1 as superseded" in await call("record_decision", **decision, supersedes="D-1")
        assert "D-3" in await call("record_decision", **decision)
        assert (root / "DECISIONS.md").read_text().count("Use axios") == 1
        assert "warning" not in await call("check")

        assert "Wrote .checkpoints/main" in await call("write_checkpoint", next_actions=["Add retries"])
        assert "Add retries" in (root / ".checkpoints/main.checkpoint.json").read_text()
        await call("write_handoff", do_not_redo=["Polling was too slow"], files={"src/api.js": "the new client"})
        assert all(words in (root / "HANDOFF.md").read_text() for words in ("Polling was too slow", "the new client"))

        assert "not in the project" in await call("check", fails=True, path="../elsewhere")
        assert "not a commit" in await call("check", fails=True, since="--output=x")
        assert "no entry D-9" in await call("record_decision", fails=True, text="Use Redis", supersedes="D-9")
        agent.put("stilltrue.toml", "[hook]\n")
        assert "stilltrue.toml" in await call("write_handoff", fails=True)


async def record_from(start, roots, mode="auto"):
    """With no PATH. A client whose `roots` is None has no such capability."""

    async def list_roots(_context):
        return ListRootsResult(roots=[Root(uri=root.as_uri()) for root in roots])

    arguments = ["-m", "stilltrue", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=start)
    async with Client(server, list_roots_callback=None if roots is None else list_roots, mode=mode) as client:
        assert not any("roots" in tool.input_schema["properties"] for tool in (await client.list_tools()).tools)
        return await client.call_tool("record_decision", {"text": "Use Redis for queues"})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_started_at_home_it_serves_the_clients_root(home, mode):
    build(home, "=== commit 2026-01-01\n--- .profile\n")
    build(project := home / "my shop", "=== commit 2026-01-01\n--- a.txt\n")
    await record_from(home, [project], mode)
    assert list(home.rglob("DECISIONS.md")) == [project / "DECISIONS.md"]


@pytest.mark.parametrize("roots", [None, [""], ["a", "b"]])
async def test_started_at_home_it_does_not_guess(home, roots):
    build(home, "--- a/a.txt\n--- b/b.txt\n")
    result = await record_from(home, roots and [home / name for name in roots])
    assert list(home.rglob("DECISIONS.md")) == []
    assert result.is_error
    assert "stilltrue mcp PATH" in result.content[0].text


async def test_a_plain_folder_is_served_from_where_it_starts(tmp_path):
    await record_from(tmp_path, None)
    assert (tmp_path / "DECISIONS.md").exists()


async def test_no_notes_and_then_a_review(tmp_path):
    async with serving(tmp_path) as (_, call):
        assert (await call("check")).startswith("Nothing was checked")
        build(tmp_path, reviews.NOTES)
        assert "needs a button press" in await call("fetch_review")
        await call("submit_review", fails=True, answer="I found nothing.")
        assert "found 1 conflict" in await call("submit_review", answer=reviews.answer(reviews.conflict()), model="m")
        assert reviews.REASON in await call("check")
        proposing = reviews.answer(checks=[{"decision": reviews.LOGS, "forbid": "console.log"}])
        assert "would flag 1 place" in await call("submit_review", answer=proposing)
        assert "would flag 1 place" in await call("accept_checks")
        await call("accept_checks", ids=["all"])
        assert "This uses `console.log`" in await call("check")
        look = {"Logs": {"look": [{"search": "console"}]}}
        answer = code_reviews.reply(await call("fetch_review", code=True), look)
        assert 'search "console": src/game.js (1)' in await call("submit_review", answer=answer)
