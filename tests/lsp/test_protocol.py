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
        assert (await editor.request("stilltrue/decisions"))["notes"] == ["DECISIONS.md"]
