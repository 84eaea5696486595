"""What is kept of a model's answer about the code."""

import json

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.review import upkeep
from stilltrue.features.review.models import ModelError, Reply
from stilltrue.features.review.reviews import on_disk
from tests.support.code_reviews import (
    ALL,
    BASKET,
    BOTH,
    UPLOADS,
    edit,
    questions,
    reply,
    review,
    states,
    warnings,
)
from tests.support.repos import build
from tests.support.reviews import answer, conflict, give, run


class Scripted:
    def __init__(self, *script):
        self.script, self.prompts = script, []

    def ask(self, prompt, cancelled):
        said = self.script[min(len(self.prompts), len(self.script) - 1)]
        self.prompts.append(prompt)
        if isinstance(said, Exception):
            raise said
        return Reply(reply(prompt, said))


def catch_up(root, model, cap=50_000):
    project = Project.open(root)
    return upkeep.catch_up(project.snapshot(), "m", model, on_disk(project), code=True, cap=cap)


@pytest.mark.parametrize(
    "spoilt",
    [
        {"on": [["src/uploads.py", 3, "disk.write(upload)"]]},
        {"on": [["src/basket.py", 1, "MOST_ITEMS = 1"]]},
        {"on": [["local/keys.py", 1, "HIDDEN ="]]},
        {"on": [["CLAUDE.md", 3, "Uploads are kept"]]},
        {"on": [{"absent": "bucket"}]},
        {"on": [{"absent": "bucket", "in": "nowhere"}]},
        {"on": [{"search": "bucket"}]},
        {"on": []},
        {"wrong": "Every route is rate limited"},
    ],
)
def test_what_cannot_be_verified_is_not_stored_and_is_asked_again(shop, spoilt):
    done = review({"Uploads": UPLOADS | spoilt, "basket": BASKET})
    assert done["dropped"]["not_quoted"] == 1
    assert "#1: your last answer was dropped" in done["questions"][0]["text"]
    assert (states(shop)["Uploads are"], states(shop)["A basket"]) == ("not reviewed", "verified")


def test_a_model_that_never_quotes_rightly_cannot_tell_and_is_not_asked_for_ever(shop):
    model = Scripted({"Uploads": UPLOADS | {"on": [["src/uploads.py", 3, "disk.write(upload)"]]}})
    catch_up(shop, model)
    assert (len(model.prompts), states(shop)["Uploads are"], warnings(), questions()) == (3, "cannot tell", [], [])


def test_an_at_sign_is_quoted_as_it_was_shown(shop):
    (shop / "src/basket.py").write_text("@limit(10)\ndef basket(): ...\n")
    review({"basket": {"verdict": "holds", "on": [["src/basket.py", 1, "＠limit(10)"]]}})
    assert states(shop)["A basket"] == "verified"


def test_a_line_of_few_words_can_be_quoted(root):
    build(root, "--- CLAUDE.md\n- v: 3\n- The version is 4, not 3.\n")
    short, long = ({"path": "CLAUDE.md", "line": n, "quote": q} for n, q in ((1, "v: 3"), (2, "version is 4")))
    assert give(answer(conflict(short | {"line": 2, "quote": "3"}, long)))["dropped"]["not_quoted"] == 1
    assert len(give(answer(conflict(short, long)))["findings"]) == 1


def test_holds_without_evidence_is_not_verified(shop):
    review({"basket": {"verdict": "holds"}})
    assert states(shop)["A basket"] == "cannot tell"


def test_an_answer_on_files_that_have_changed_since_is_dropped(shop):
    late = reply(questions()[0], ALL)
    edit(shop / "src/uploads.py", '"eu"', '"us"')
    edit(shop / "CLAUDE.md", "Every route is", "Every route is now")
    assert give(late)["dropped"] == {"not_quoted": 1, "not_live": 1, "malformed": 0}
    assert warnings() == []


def test_what_is_no_answer_to_this_question_stores_nothing(shop):
    question = questions()[0]
    good = reply(question, ALL)
    other_kind = json.dumps({"question": json.loads(good)["question"], "findings": []})
    for text in (good[:-40], question, reply(question, ALL, question="0" * 12), other_kind):
        assert run("review", "--answer", "-", stdin=text).exit_code
    assert not (shop / ".stilltrue").exists()


def test_a_private_note_is_asked_about_apart_and_stored_apart(shop):
    (shop / "CLAUDE.local.md").write_text("- My basket is private.\n")
    assert "is private" not in "".join(questions())
    shared, private = questions("--code", "--include", "CLAUDE.local.md")
    assert "is private" not in shared
    give(reply(private, ALL))
    assert not (shop / ".stilltrue/code.jsonl").exists()
    assert "is private" in (shop / ".stilltrue/private/code.jsonl").read_text()


def test_a_model_is_asked_round_after_round_and_a_failure_keeps_the_rest(shop):
    first = ALL | {"route": {"look": [{"list": "src/routes"}]}}
    assert catch_up(shop, Scripted(first, ModelError("Down."))).outcome.problems == ["Down."]
    assert warnings() == BOTH[:1]
    assert upkeep.pending(Project.open(shop).snapshot(), "m", code=True).entries == 1
    model = Scripted(first, ALL)
    assert catch_up(shop, model).tokens > 0
    assert "list src/routes: share.js" in model.prompts[1]
    assert warnings() == BOTH
    assert catch_up(shop, model).tokens == 0


def test_no_question_goes_past_the_cap(shop):
    model = Scripted(ALL)
    spent = catch_up(shop, model, cap=500)
    assert (spent.capped, spent.tokens, spent.outcome.problems, model.prompts) == (True, 0, [], [])
