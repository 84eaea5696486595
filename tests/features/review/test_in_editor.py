import asyncio

from tests.support.lsp import editing, until
from tests.support.reviews import NOTES, STALL, answer, conflict, endpoint


async def test_the_editor_s_model_reviews_unsaved_text(tmp_path):
    prompts = []

    def offer_a_model(editor):
        @editor.client.feature("stilltrue/askModel")
        def ask(params):
            prompts.append(params["value"])
            return {"text": answer(conflict())}

    async with editing(tmp_path, NOTES, prepare=offer_a_model) as editor:
        progress = editor.listen("stilltrue/reviewProgress")
        editor.open("CLAUDE.md")
        editor.change("CLAUDE.md", editor.texts["CLAUDE.md"] + "- Bats steal gems.\n")
        plan = await editor.request("stilltrue/planReview", through="editor", name="Sage", window=8000)
        assert prompts == []
        outcome = await editor.request("stilltrue/runReview")
        assert prompts == plan["questions"]
        assert "Bats steal gems" in prompts[0]
        assert (outcome["found"], progress[0]["total"]) == (1, 1)
        (warning,) = await editor.warned("CLAUDE.md", "contradiction")
        assert "Found by review (Sage)" in warning.message

        editor.change("CLAUDE.md", editor.texts["CLAUDE.md"].replace("Gems", "Coins"))
        await editor.warned("CLAUDE.md")


async def test_a_review_is_cancelled_while_the_model_stalls(tmp_path):
    with endpoint(STALL) as server:
        async with editing(tmp_path, NOTES, prepare=lambda editor: editor.listen("stilltrue/reviewProgress")) as editor:
            await editor.request("stilltrue/planReview", through="endpoint", name="sage", endpoint=server.url, key="k")
            running = asyncio.ensure_future(editor.request("stilltrue/runReview"))
            await until(lambda: server.requests)
            await editor.request("stilltrue/cancelReview")
            assert (await running)["summary"].startswith("Cancelled.")
    assert server.requests[0]["key"] == "Bearer k"
