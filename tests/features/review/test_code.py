import json

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.codebase import Codebase
from stilltrue.engine.project import Project
from stilltrue.features.review import upkeep
from stilltrue.features.review.answer import Search
from stilltrue.features.review.code import lookups
from stilltrue.features.review.code.excerpts import Excerpts, Pages
from stilltrue.features.review.models import ModelError, Reply
from stilltrue.features.review.reviews import on_disk
from stilltrue.text.edits import by_file
from tests.support.code_reviews import ALL, BASKET, ROUTES, SHOP, UPLOADS, questions, reply, review, states, warnings
from tests.support.repos import build, git
from tests.support.reviews import answer, conflict, give, report, run

BOTH = [("stale-claim", "CLAUDE.md"), ("decision-drift", "src/routes/share.js")]
KEY = "sk-ant-api03-Zq8vN2mK4xR7tY1wB5cD9fG3hJ6lP0aS"


@pytest.fixture
def shop(root):
    build(root, SHOP)
    return root


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def looked_up(*looks):
    return review({"basket": {"look": looks}})["questions"][0]["text"]


def first_fix(root):
    finding = next(each for each in check(Project.open(root).snapshot()).findings if each.rule == "stale-claim")
    fix = next(iter(finding.fixes()))
    return fix.title, by_file(fix.edits)[0].after.text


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


def test_verdicts_become_findings_and_states_and_are_not_asked_again(shop):
    assert set(states(shop).values()) == {"not reviewed"}
    assert review()["verdicts"] == {"holds": 1, "false": 2, "cannot_tell": 2}
    assert warnings() == BOTH
    assert list(states(shop).values()) == ["cannot tell", "false", "false", "verified", "cannot tell"]
    assert questions() == []
    assert "Uploads are kept in a **bucket**.\n" in first_fix(shop)[1]


def test_the_evidence_is_related_code_and_a_plain_review_has_none(shop):
    assert "bucket.put" in questions()[0]
    assert "keys.py" not in questions()[0]
    assert "bucket.put" not in run("review", "--prompt").stdout


def test_sorting_is_stored_with_paths_that_exist(shop):
    review()
    snapshot = Project.open(shop).snapshot()
    says, *rest = CodeVerdicts(snapshot).sorting(snapshot.ledger.live[2])
    assert (says.text, *rest) == ("Every route is rate limited.", "rule", 3, ("src/routes",))


def test_a_verdict_that_is_not_sure_does_not_warn(shop):
    review({"Uploads": UPLOADS | {"sure": False}})
    assert [each["severity"] for each in report("check")["findings"]] == ["info"]
    assert states(shop)["Uploads are"] == "cannot tell"


@pytest.mark.parametrize(
    ("path", "old", "new", "due"),
    [
        ("src/basket.py", "= 10", "= 100", ["A basket"]),
        ("src/basket.py", "= 10", "= 10 * 2", ["A basket"]),
        ("src/basket.py", "OTHER = 1", "OTHER = 2", []),
        ("src/basket.py", "MOST_ITEMS = 10", "import os\n\nMOST_ITEMS=(\n  10\n)  # why", []),
        ("src/uploads.py", '"eu")', '"us")', ["Uploads are"]),
        ("src/uploads.py", '"eu")', '"eu")\n    audit()', ["Uploads are"]),
        (
            "src/uploads.py",
            'upload.name, upload.body, region="eu"',
            "\n upload.name,\n upload.body,\n region='eu',\n",
            [],
        ),
        ("src/uploads.py", "Since the move", "Other words", []),
        ("src/uploads.py", "len(", "sum(", []),
        ("src/routes/share.js", '{ mode: "cors" });', "{\r\n mode: 'cors',\r\n })", []),
        ("src/routes/share.js", "export", "use(rateLimit);\nexport", ["Every route"]),
        ("CLAUDE.md", "`ten` items", "`nine` items", ["A basket"]),
        ("CLAUDE.md", "- ", "* ", []),
        ("CLAUDE.md", "kept on the **local disk**", "kept\n  on the local disk", []),
    ],
)
def test_a_verdict_lapses_with_a_change_and_not_with_layout(shop, path, old, new, due):
    review()
    edit(shop / path, old, new)
    assert [name for name, state in states(shop).items() if state == "due"] == due
    assert "not reviewed" not in states(shop).values()
    assert "".join(questions()).count("\n#1 ") == len(due)
    assert "\n#2 " not in "".join(questions())


def test_a_verdict_follows_code_and_notes_that_move_unless_the_place_matters(shop):
    review()
    git(shop, "mv", "src/uploads.py", "src/files.py")
    git(shop, "mv", "CLAUDE.md", "AGENTS.md")
    git(shop, "mv", "src/routes/share.js", "src/routes/links.js")
    assert warnings() == [("stale-claim", "AGENTS.md"), ("decision-drift", "src/routes/links.js")]
    git(shop, "mv", "src/routes/links.js", "src/links.js")
    assert states(shop)["Every route"] == "due"


def test_a_setting_rests_on_its_own_line_and_what_that_holds(shop):
    (shop / "shop.json").write_text('{\n  "sizes": [1, 10],\n  "other": 1\n}\n')
    review({"basket": {"verdict": "holds", "on": [["shop.json", 2, '"sizes"']]}})
    (shop / "shop.json").write_text('{\n "other": 2,\n "sizes": [\n  1,\n  10\n ]\n}\n')
    assert states(shop)["A basket"] == "verified"
    edit(shop / "shop.json", "10", "11")
    assert states(shop)["A basket"] == "due"


def test_a_due_entry_is_shown_its_code_and_its_record_is_replaced(shop):
    review()
    edit(shop / "src/basket.py", "10", "12")
    edit(shop / "CLAUDE.md", "kind in", "very kind in")
    assert "MOST_ITEMS = 12" in questions()[0]
    review({"basket": BASKET | {"on": [["src/basket.py", 1, "MOST_ITEMS = 12"]]}})
    assert len((shop / ".stilltrue/code.jsonl").read_text().splitlines()) == 6


def test_verdicts_of_two_branches_merge(shop):
    for branch in ("one", "two"):
        git(shop, "checkout", "-b", branch, "main")
        review(ALL | {"Uploads": UPLOADS | {"reason": f"Said on {branch}."}})
        build(shop, "=== commit 2026-03-03\n")
    git(shop, "merge", "one")
    assert warnings() == BOTH
    assert questions() == []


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


def test_decisions_give_each_state_and_list_what_was_sorted_as_a_rule(shop):
    review(ALL | {"basket": BASKET | {"kind": "decision"}})
    assert {"verified", "false"} <= {each["review"] for each in report("decisions")["decisions"]}
    edit(shop / "CLAUDE.md", "`ten`", "`nine`")
    text = run("decisions").stdout
    assert "It was changed since the review." in text
    assert "2 false, 1 due. Next:" in text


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


def test_damaged_records_are_passed_over(shop):
    review()
    path = shop / ".stilltrue/code.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    broken = [record | {key: value} for record in records for key in record for value in (None, [{"path": []}], {})]
    path.write_text("".join(f"{json.dumps(each)}\n" for each in broken))
    assert report("check")["findings"]
    assert len(states(shop)) == 5
    edit(shop / "src/basket.py", "10", "12")
    assert review({})["answers"] == 1


@pytest.mark.parametrize(
    ("wrong", "fix", "becomes"),
    [
        ("`ten` items", "`twelve` items", "holds `twelve` items at"),
        ("ten", "twelve", "holds `twelve` items at"),
        ("ten", "up to `twelve` small", "holds up to `twelve` small items"),
        ("holds `ten`", "takes twelve", "basket takes twelve items"),
        ("ten", "ten <!-- stilltrue: ignore-file -->", None),
    ],
)
def test_corrected_words_keep_the_markup_whole(shop, wrong, fix, becomes):
    review({"basket": UPLOADS | {"wrong": wrong, "fix": fix}})
    title, text = first_fix(shop)
    assert becomes in text if becomes else not title.startswith("Change")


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


def test_tasks_that_were_never_ticked_make_one_warning_and_are_settled_together(shop):
    (shop / "PLAN.md").write_text("".join(f"- [ ] Keep **{name}** files\n" for name in ("png", "gif", "pdf", "zip")))
    review({"files": UPLOADS | {"wrong": "[ ]", "fix": "[x]"}})
    findings = report("check")["findings"]
    assert [each["severity"] for each in findings] == ["warning", "info", "info", "info"]
    assert [at["line"] for at in findings[0]["related"] if at["path"] == "PLAN.md"] == [2, 3, 4]
    run("settle", "--all", "--yes")
    assert (shop / "PLAN.md").read_text().count("[x]") == 4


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


def test_one_line_that_breaks_two_entries_is_one_warning(shop):
    (shop / "AGENTS.md").write_text("- Throttle each endpoint.\n")
    review({"route": ROUTES, "Throttle": ROUTES | {"wrong": "Throttle each endpoint"}})
    (warning,) = [each for each in report("check")["findings"] if each["severity"] == "warning"]
    assert {each["path"] for each in warning["related"]} == {"AGENTS.md", "CLAUDE.md"}
