"""Stored verdicts on the code: what they show, and how long they last."""

import json

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.project import Project
from stilltrue.text.edits import by_file
from tests.support.code_reviews import (
    ALL,
    BASKET,
    BOTH,
    ROUTES,
    UPLOADS,
    edit,
    questions,
    review,
    states,
    warnings,
)
from tests.support.repos import build, git
from tests.support.reviews import report, run


def first_fix(root):
    finding = next(each for each in check(Project.open(root).snapshot()).findings if each.rule == "stale-claim")
    fix = next(iter(finding.fixes()))
    return fix.title, by_file(fix.edits)[0].after.text


def test_verdicts_become_findings_and_states_and_are_not_asked_again(shop):
    assert set(states(shop).values()) == {"not reviewed"}
    assert review()["verdicts"] == {"holds": 1, "false": 2, "cannot_tell": 2}
    assert warnings() == BOTH
    assert list(states(shop).values()) == ["cannot tell", "false", "false", "verified", "cannot tell"]
    assert questions() == []
    assert "Uploads are kept in a **bucket**.\n" in first_fix(shop)[1]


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


def test_verdicts_of_two_branches_merge(shop):
    for branch in ("one", "two"):
        git(shop, "checkout", "-b", branch, "main")
        review(ALL | {"Uploads": UPLOADS | {"reason": f"Said on {branch}."}})
        build(shop, "=== commit 2026-03-03\n")
    git(shop, "merge", "one")
    assert warnings() == BOTH
    assert questions() == []


def test_decisions_give_each_state_and_list_what_was_sorted_as_a_rule(shop):
    review(ALL | {"basket": BASKET | {"kind": "decision"}})
    assert {"verified", "false"} <= {each["review"] for each in report("decisions")["decisions"]}
    edit(shop / "CLAUDE.md", "`ten`", "`nine`")
    text = run("decisions").stdout
    assert "It was changed since the review." in text
    assert "2 false, 1 due. Next:" in text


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


def test_tasks_that_were_never_ticked_make_one_warning_and_are_settled_together(shop):
    (shop / "PLAN.md").write_text("".join(f"- [ ] Keep **{name}** files\n" for name in ("png", "gif", "pdf", "zip")))
    review({"files": UPLOADS | {"wrong": "[ ]", "fix": "[x]"}})
    findings = report("check")["findings"]
    assert [each["severity"] for each in findings] == ["warning", "info", "info", "info"]
    assert [at["line"] for at in findings[0]["related"] if at["path"] == "PLAN.md"] == [2, 3, 4]
    run("settle", "--all", "--yes")
    assert (shop / "PLAN.md").read_text().count("[x]") == 4


def test_one_line_that_breaks_two_entries_is_one_warning(shop):
    (shop / "AGENTS.md").write_text("- Throttle each endpoint.\n")
    review({"route": ROUTES, "Throttle": ROUTES | {"wrong": "Throttle each endpoint"}})
    (warning,) = [each for each in report("check")["findings"] if each["severity"] == "warning"]
    assert {each["path"] for each in warning["related"]} == {"AGENTS.md", "CLAUDE.md"}
