import asyncio
import datetime as dt
import json

from lsprotocol import types

from stilltrue.engine.project import Project
from stilltrue.features.decision.recorder import decide
from stilltrue.store.lock import locked
from tests.support.lsp import editing, until
from tests.support.transcripts import Claude

LOG = "--- DECISIONS.md\n## D1: Ship weekly\n"


async def test_a_decision_joins_unsaved_text_and_leaves_the_disk_alone(tmp_path):
    async with editing(tmp_path, LOG) as editor:
        editor.open("DECISIONS.md", "## D1: Ship weekly\n\n## D2: Test first 😀")
        await editor.request("stilltrue/recordDecision", text="Bill monthly")
        assert editor.texts["DECISIONS.md"].endswith("## D2: Test first 😀\n\n## D3: Bill monthly")
        assert (tmp_path / "DECISIONS.md").read_text() == "## D1: Ship weekly\n"


async def test_the_editor_takes_turns_with_the_command_line_so_no_id_is_given_twice(tmp_path):
    async with editing(tmp_path, "--- adr/0001-ship-weekly.md\n# ADR-0001: Ship weekly\n") as editor:
        with locked(tmp_path):
            texts = ("Bill monthly", "Test first")
            recording = asyncio.gather(*(editor.request("stilltrue/recordDecision", text=text) for text in texts))
            await asyncio.create_task(editor.request("stilltrue/decisions"))  # as a task, it is sent after those
            decide(Project(tmp_path), "Pay on time")
        await recording
    assert sorted(path.name[:4] for path in (tmp_path / "adr").iterdir()) == ["0001", "0002", "0003", "0004"]


async def test_a_line_from_the_chat_enters_a_checkpoint_only_when_it_is_picked(tmp_path, home):
    Claude(home, tmp_path).turn("Let's use Redis for the cache.").turn("Let's use Vite for the build.")
    async with editing(tmp_path, LOG) as editor:
        items = (await editor.request("stilltrue/draftCheckpoint"))["items"]
        (redis,) = [item for item in items if item["text"].startswith("Let's use Redis")]
        assert not redis["picked"]
        saved = await editor.request("stilltrue/writeCheckpoint", picks={redis["id"]: True})
    text = (tmp_path / saved["path"]).read_text()
    assert ("Redis" in text, "Vite" in text, json.loads(text)["stilltrue"]["turn"]) == (True, False, 2)


async def test_an_info_finding_offers_its_command(tmp_path):
    async with editing(tmp_path, "--- CHECKPOINT.md\nStatus as of 2020-01-01:\n- Decision: ship weekly\n") as editor:
        editor.open("CHECKPOINT.md")
        await until(lambda: editor.diagnostics("CHECKPOINT.md"))
        (stale,) = editor.diagnostics("CHECKPOINT.md")
        params = types.CodeActionParams(editor.document("CHECKPOINT.md"), stale.range, types.CodeActionContext([stale]))
        actions = await editor.client.text_document_code_action_async(params)
        assert "stilltrue.refreshCheckpoint" in repr(actions)


async def test_a_checkpoint_is_dated_when_it_is_written_and_not_when_a_file_last_changed(tmp_path):
    async with editing(tmp_path, LOG) as editor:
        await editor.request("stilltrue/draftCheckpoint")
        drafted = dt.datetime.now(dt.UTC).replace(microsecond=0)
        await until(lambda: dt.datetime.now(dt.UTC) - drafted > dt.timedelta(seconds=1))
        saved = await editor.request("stilltrue/writeCheckpoint", decisions=["Ship weekly"])
    data = json.loads((tmp_path / saved["path"]).read_text())
    assert dt.datetime.fromisoformat(data["updated_at"]) > drafted
    assert "Ship weekly" in data["context_primer"]["key_decisions"]


async def test_the_editor_asks_which_series_a_decision_continues(tmp_path):
    def prepare(editor):
        editor.client.feature("window/showMessageRequest")(lambda params: params.actions[-1])

    log = "".join(f"## {name}: Rule {name}\n\n" for name in ("UI-1", "UI-2", "DB-1", "DB-2"))
    async with editing(tmp_path, f"--- DECISIONS.md\n{log}", prepare=prepare) as editor:
        await editor.request("stilltrue/recordDecision", text="Bill monthly")
    assert "## DB-3: Bill monthly" in (tmp_path / "DECISIONS.md").read_text()
