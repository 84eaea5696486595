"""`stilltrue mcp`, driven by the SDK's client."""

import os
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.agents.hooking import BANNED
from tests.support import reviews
from tests.support.repos import build

WRITING = {"record_decision", "write_checkpoint", "write_handoff", "submit_review"}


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
        assert (await call("decisions", path="legacy/new.js")).startswith("- PLAN.md:4")
        assert "legacy" not in await call("decisions", path=str(root / "src"))
        about_http = await call("decisions", topic="HTTP client")
        assert "D-1" in about_http
        assert "D-2" not in about_http
        assert "`formatCurrency`, defined at src/money.js:1" in await call("canonical_name", name="currencyFormat")
        assert "no name like" in await call("canonical_name", name="sendMail")
        assert "no session" in await call("budget")
        assert "fits in one session" in await call("budget", plan="PLAN.md")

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


async def test_no_notes_and_then_a_review(tmp_path):
    async with serving(tmp_path) as (_, call):
        assert (await call("check")).startswith("Nothing was checked")
        build(tmp_path, reviews.NOTES)
        assert "needs a button press" in await call("fetch_review")
        await call("submit_review", fails=True, answer="I found nothing.")
        assert "found 1 conflict" in await call("submit_review", answer=reviews.answer(reviews.conflict()), model="m")
        assert reviews.REASON in await call("check")
