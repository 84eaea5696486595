import asyncio
import threading
from concurrent.futures import Future

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.review.models.editor import EditorModel
from stilltrue.features.review.reviews import Review, on_disk, unreviewed
from stilltrue.text.tokens import count_tokens
from tests.support.code_reviews import SHOP, UPLOADS, reply
from tests.support.lsp import editing, until
from tests.support.repos import build
from tests.support.reviews import NOTES, STALL, answer, conflict, endpoint, many_notes


def at(server):
    return {"model": {"through": "endpoint", "name": "sage", "address": server.url}, "key": "typed"}


async def test_the_editor_s_model_reviews_unsaved_text(tmp_path):
    prompts = []

    def offer_a_model(editor):
        @editor.client.feature("stilltrue/askModel")
        def ask(params):
            prompts.append(params["value"]["text"])
            return {"text": answer(conflict())}

    async with editing(tmp_path, NOTES, prepare=offer_a_model) as editor:
        progress = editor.listen("stilltrue/reviewProgress")
        editor.open("CLAUDE.md")
        editor.change("CLAUDE.md", editor.texts["CLAUDE.md"] + "- Bats steal gems.\n")
        plan = await editor.request(
            "stilltrue/planReview", access={"model": {"through": "editor", "name": "Sage"}, "window": 8000}
        )
        assert prompts == []
        outcome = await editor.request("stilltrue/runReview")
        assert prompts == plan["questions"]
        assert "Bats steal gems" in prompts[0]
        assert (outcome["found"], progress[0]["total"]) == (1, 1)
        (warning,) = await editor.warned("CLAUDE.md", "contradiction")
        assert "Found by review (Sage)" in warning.related_information[0].message

        editor.change("CLAUDE.md", editor.texts["CLAUDE.md"].replace("Gems", "Coins"))
        await editor.warned("CLAUDE.md")


async def test_a_review_is_cancelled_while_the_model_stalls(tmp_path):
    with endpoint(STALL) as server:
        async with editing(tmp_path, NOTES, prepare=lambda editor: editor.listen("stilltrue/reviewProgress")) as editor:
            await editor.request("stilltrue/planReview", access=at(server))
            running = asyncio.ensure_future(editor.request("stilltrue/runReview"))
            await until(lambda: server.requests)
            await editor.request("stilltrue/cancelReview")
            assert (await running)["summary"].startswith("Cancelled.")
    assert server.requests[0]["key"] == "Bearer typed"


async def test_a_refused_key_is_named_by_where_the_user_typed_it(tmp_path):
    with endpoint((401, {}, {"error": "Bad key"})) as server:
        async with editing(tmp_path, NOTES, prepare=lambda editor: editor.listen("stilltrue/reviewProgress")) as editor:
            await editor.request("stilltrue/planReview", access=at(server))
            trouble = (await editor.request("stilltrue/runReview"))["trouble"]
    assert trouble["cure"] == "key"
    assert trouble["message"].endswith("Check the key in “Stilltrue: Set Review Endpoint”.")


async def test_a_chat_reviews_the_code_round_by_round_and_the_question_is_no_answer(tmp_path):
    async with editing(tmp_path, SHOP) as editor:
        for code in (False, True):
            plan = await editor.request("stilltrue/planReview", access={"model": {"through": "chat"}}, code=code)
            with pytest.raises(Exception, match="it is the question"):
                await editor.request("stilltrue/answerReview", text=plan["questions"][0])
        looking = reply(plan["questions"][0], {"Uploads": {"look": [{"search": "bucket"}]}})
        later = (await editor.request("stilltrue/answerReview", text=looking))["next_question"]
        assert (await editor.request("stilltrue/answerReview", text=reply(later, {"Uploads": UPLOADS})))["found"] == 1


@pytest.mark.parametrize("error", ["Response too long.", "Message exceeds token limit."])
def test_the_editor_s_model_gets_a_smaller_question(root, error):
    build(root, many_notes(160))
    sizes = []

    def send(prompt):
        sizes.append(count_tokens(prompt))
        (reply := Future()).set_result({"text": answer()} if sizes[1:] else {"error": error, "kind": "Error"})
        return reply

    project = Project.open(root)
    review = Review(project.snapshot(), "Sage", 50_000)
    outcome = review.ask(EditorModel(send, 30), on_disk(project), lambda _: None, threading.Event())
    assert (outcome.problems, unreviewed(project.snapshot())) == ([], 0)
    assert max(sizes[1:]) <= sizes[0] / 2
