"""What a model is shown of the code, and what it may look up."""

import json

import pytest

from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.project import Project
from stilltrue.features.review.answer import Search
from stilltrue.features.review.code import lookups
from stilltrue.features.review.code.excerpts import Excerpts, Pages
from tests.support.code_reviews import (
    ALL,
    BASKET,
    BOTH,
    ROUTES,
    UPLOADS,
    edit,
    questions,
    reply,
    review,
    states,
    warnings,
)
from tests.support.repos import build, git
from tests.support.reviews import give, report, run

KEY = "sk-ant-api03-Zq8vN2mK4xR7tY1wB5cD9fG3hJ6lP0aS"


def looked_up(*looks):
    return review({"basket": {"look": looks}})["questions"][0]["text"]


def test_the_evidence_is_related_code_and_a_plain_review_has_none(shop):
    assert "bucket.put" in questions()[0]
    assert "keys.py" not in questions()[0]
    assert "bucket.put" not in run("review", "--prompt").stdout


def test_a_due_entry_is_shown_its_code_and_its_record_is_replaced(shop):
    review()
    edit(shop / "src/basket.py", "10", "12")
    edit(shop / "CLAUDE.md", "kind in", "very kind in")
    assert "MOST_ITEMS = 12" in questions()[0]
    review({"basket": BASKET | {"on": [["src/basket.py", 1, "MOST_ITEMS = 12"]]}})
    assert len((shop / ".stilltrue/code.jsonl").read_text().splitlines()) == 6


def test_look_ups_are_answered_in_the_next_question_until_the_last_round(shop):
    look = {"basket": {"look": [{"search": "most_items"}, {"read": "./src/uploads.py", "from": 6}, {"list": "src"}]}}
    second = run("review", "--answer", "-", stdin=reply(questions()[0], ALL | look)).stdout
    assert second == questions()[0] + "\n"
    for text in (
        'search "most_items": src/basket.py (1)',
        "7|    return len(",
        "list src: basket.py routes/ uploads.py",
    ):
        assert text in second
    assert "Every route" not in second
    third = give(reply(second, look))["questions"][0]["text"]
    assert "last round" in third
    assert give(reply(third, look))["questions"] == []
    assert states(shop)["A basket"] == "cannot tell"


def test_a_look_up_that_is_answered_in_full_is_not_called_cut(shop):
    text = looked_up({"search": "most_items"}, {"search": "nowhere"}, {"read": "src/uploads.py"}, {"list": "src"})
    assert "cut short" not in text
    assert "cut:" not in text


def test_the_model_is_told_what_the_limits_on_a_look_up_left_out(shop):
    (shop / "src/long.py").write_text("".join(f"n{number} = 0\n" for number in range(200)))
    (shop / "src/calls.py").write_text("ring()\n" * 30)
    (shop / "many").mkdir()
    for number in range(125):
        (shop / f"many/{number}.py").write_text("")
    looks = [{"read": "src/long.py"}, {"search": "ring()"}, {"list": "many"}, *[{"list": "src"}] * 4]
    text = looked_up(*looks)
    assert "Look-ups cut short: 3 of 4. What they leave out may still exist. To see it, ask again" in text
    assert "cut: read src/long.py: from 161 to 200 not shown" in text
    assert 'cut: search "ring()": 6 matching lines not shown' in text
    assert "cut: list many: 5 names not shown" in text
    assert "only the first 6 of your 7 look-ups were taken, so ask for the rest again" in text
    last = give(reply(text, {"basket": {"look": [{"read": "src/long.py", "from": 161}]}}))["questions"][0]["text"]
    assert "200|n199 = 0" in last
    assert "Look-ups cut short: 2 of 5. What they leave out may still exist. Say `cannot tell`" in last


def test_the_model_is_told_where_the_budget_ended_a_look_up(shop):
    (shop / "src/wide.py").write_text(f"row = {list(range(30))}\n" * 100)
    text = looked_up({"read": "src/wide.py"})
    assert "\n20|row" in text
    assert "\n21|row" not in text
    assert "cut: read src/wide.py: from 21 to 100 not shown" in text


@pytest.mark.parametrize(("room", "told"), [(0, False), (100, True)])
def test_a_look_up_with_no_room_at_all_is_still_counted(shop, room, told):
    excerpts = Excerpts(Pages(Codebase(Project.open(shop).snapshot())))
    lookups.show(excerpts, [Search(search="most_items")], 0, room, "$count of $all")
    assert list(excerpts.remarks) == ["1 of 1", *['cut: search "most_items": not answered'] * told]


@pytest.mark.parametrize(
    ("later", "count"),
    [(UPLOADS | {"wrong": "are kept", "reason": "Nothing is kept."}, 2), (BASKET, 1), ({"verdict": "cannot tell"}, 1)],
)
def test_a_fault_is_kept_while_the_rest_of_its_entry_is_looked_into(shop, later, count):
    second = review(ALL | {"Uploads": UPLOADS | {"look": [{"search": "most_items"}]}})["questions"][0]["text"]
    assert "is noted as false" in second
    assert warnings() == BOTH
    assert give(reply(second, {"Uploads": later}))["questions"] == []
    assert (
        len(
            [
                fault
                for fault in CodeVerdicts(Project.open(shop).snapshot()).faults()
                if "Uploads" in fault.entry.title.text
            ]
        )
        == count
    )


def test_a_folder_with_committed_files_is_evidence_though_its_name_is_ignored(shop):
    edit(shop / ".gitignore", "local", "routes/\nlocal")
    review({"basket": BASKET | {"on": [{"list": "src/routes"}]}})
    assert states(shop)["A basket"] == "verified"


def test_look_ups_reach_nothing_private(shop):
    (shop.parent / "outside.txt").write_text("beyond the root")
    (shop / "link.txt").symlink_to(shop.parent / "outside.txt")
    (shop / "inner.txt").symlink_to(shop / "local/keys.py")
    (shop / ".env").write_text("WORD=beyond all\n")
    (shop / "CLAUDE.local.md").write_text("- This goes beyond the team.\n")
    (shop / "src/client.py").write_text(f'token = "{KEY}"\n')
    paths = [
        "../outside.txt",
        str(shop.parent / "outside.txt"),
        "link.txt",
        "inner.txt",
        "local/keys.py",
        ".git/config",
    ]
    text = looked_up(*({"read": path} for path in paths))
    assert text.count("refused") == len(paths)
    more = [{"read": ".env"}, {"read": "CLAUDE.local.md"}, {"list": "local"}, {"search": "beyon"}]
    text += give(reply(text, {"basket": {"look": [*more, {"search": KEY[:12]}, {"read": "src/client.py"}]}}))[
        "questions"
    ][0]["text"]
    assert 'token = "[secret]"' in text
    assert f'search "{KEY[:12]}": nothing' in text
    assert not any(secret in text for secret in ("beyond", "only on this", KEY, "[core]"))


def test_questions_keep_to_the_limit_and_cover_every_entry(shop):
    (shop / "AGENTS.md").write_text("".join(f"- Upload number {n} goes to the bucket.\n" for n in range(120)))
    asked = report("review", "--code", "--prompt", "--tokens", "4000")["questions"]
    assert max(each["tokens"] for each in asked) <= 4000
    assert sum(len(json.loads(reply(each["text"], {}))["skip"]) for each in asked) == 125


def test_since_shows_the_diff_and_the_rules_that_went(shop):
    review({"basket": BASKET})
    build(
        shop, "=== commit 2026-03-03\n--- src/routes/ping.js\nexport function ping() {}\n--- src/uploads.py (delete)\n"
    )
    edit(shop / "CLAUDE.md", "- Be kind in reviews.\n", "")
    (question,) = questions("--since", "HEAD~1")
    for text in ("+1|export function ping", "src/uploads.py is deleted", "R1 CLAUDE.md:6: - Be kind in reviews."):
        assert text in question
    drift = ROUTES | {"on": [["src/routes/ping.js", 1, "function ping()"]]}
    done = give(reply(question, {"route": drift}, rules=[{"id": 1, "reason": "It is gone."}, {"id": 9, "reason": "x"}]))
    assert [(each["line"], each["reason"]) for each in done["rules_changed"]] == [(6, "It is gone.")]
    assert warnings() == [("decision-drift", "src/routes/ping.js")]
    assert states(shop)["A basket"] == "verified"
    assert questions("--since", "HEAD~1") == []


def test_since_sends_nothing_for_no_change_and_no_text_of_a_file_that_became_private(shop):
    assert questions("--since", "HEAD") == []
    assert "nowhere" in str(run("review", "--since", "nowhere").exception)
    git(shop, "rm", "--cached", "src/basket.py")
    edit(shop / ".gitignore", "local/", "local/\nbasket.py")
    assert "MOST_ITEMS" not in "".join(questions("--since", "HEAD"))


def test_a_name_that_no_code_holds_comes_with_the_deleted_file_that_bore_it(shop):
    git(shop, "rm", "-q", "src/basket.py")
    git(shop, "commit", "-m", "Drop it")
    (shop / "CLAUDE.md").write_text("- Orders go through Basket first.\n")
    assert "no code holds Basket, and src/basket.py was deleted" in questions()[0]


def test_a_rule_about_a_folder_comes_with_what_that_imports_and_where_its_code_is(root):
    build(
        root,
        """
        --- CLAUDE.md
        - Never talk to the database from `core/`.
        - Never add `# nosec` without a reason.
        --- app/core/fares.py
        import psycopg
        --- app/a.py
        first = 1  # nosec
        --- app/b.py
        second = 2  # nosec
        """,
    )
    assert "app/core/ imports psycopg" in questions()[0]
    assert 'search "# nosec": app/a.py (1), app/b.py (1)' in questions()[0]
