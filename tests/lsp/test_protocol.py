import asyncio
import json

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.lsp import editing
from tests.support.repos import stilltrue


def framed(*messages):
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    return "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)


def test_malformed_parameters_get_an_answer_and_no_pop_up(tmp_path):
    sent = framed(
        {"id": 1, "method": "initialize", "params": {"capabilities": {}, "initializationOptions": 7}},
        {"method": "textDocument/didOpen", "params": {"textDocument": 3}},
        {"id": 2, "method": "textDocument/codeAction", "params": {"range": 3}},
    )
    done = stilltrue(tmp_path, "lsp", "--stdio", stdin=sent)
    answers = [json.JSONDecoder().raw_decode(part)[0] for part in done.stdout.split("\n\n")[1:]]
    assert [answer["id"] for answer in answers] == [1, 2]
    assert answers[0]["result"]["capabilities"]["textDocumentSync"]["change"] == types.TextDocumentSyncKind.Full
    assert answers[1]["error"]["code"] == types.ErrorCodes.InvalidParams
    assert done.returncode == 0


@pytest.mark.parametrize(("before", "code"), [([], 1), ([{"id": 2, "method": "shutdown"}], 0)])
def test_exit_without_shutdown_is_a_failure(tmp_path, before, code):
    sent = framed({"id": 1, "method": "initialize", "params": {"capabilities": {}}}, *before, {"method": "exit"})
    assert stilltrue(tmp_path, "lsp", stdin=sent).returncode == code


async def test_an_editor_that_watches_no_files_sees_what_an_agent_writes(tmp_path):
    async with editing(tmp_path, "--- DECISIONS.md\n- Never use axios.\n--- src/a.js\n", watches=False) as editor:
        await editor.request("stilltrue/decisions")
        (tmp_path / "src/new.js").write_text('import axios from "axios";\n')
        await editor.warned("src/new.js", "dependency-drift")
        (tmp_path / "src/new.js").write_text("")
        await editor.warned("src/new.js")


async def test_a_refusal_about_a_file_says_which(tmp_path):
    async with editing(tmp_path, "--- DECISIONS.md\n- Use Redis.\n--- stilltrue.toml\n[rules\n") as editor:
        with pytest.raises(JsonRpcException) as refusal:
            await editor.request("stilltrue/unsettled")
        assert refusal.value.data == {"file": editor.uri("stilltrue.toml")}


async def test_requests_about_no_project_are_answered(tmp_path):
    async with editing(tmp_path, "--- inside/DECISIONS.md\n- Use Redis.\n", folders=["inside"]) as editor:
        with pytest.raises(JsonRpcException, match=r"^Open a folder"):
            await editor.request("stilltrue/decisions", "elsewhere")
        with pytest.raises(JsonRpcException, match="malformed"):
            await editor.client.protocol.send_request_async("stilltrue/decisions", [])
        untitled = types.TextDocumentIdentifier("untitled:Untitled-1")
        assert await editor.client.text_document_code_lens_async(types.CodeLensParams(untitled)) is None


async def test_a_cancelled_request_leaves_the_shared_check_running(tmp_path):
    async with editing(tmp_path, "--- DECISIONS.md\n- Use Redis.\n") as editor:
        params = {"uri": editor.uri()}
        first = editor.client.protocol.send_request_async("stilltrue/decisions", params, msg_id="first")
        editor.client.cancel_request(types.CancelParams("first"))
        await asyncio.gather(first, return_exceptions=True)
        assert [each["label"] for each in (await editor.request("stilltrue/decisions"))["notes"]] == ["DECISIONS.md"]
