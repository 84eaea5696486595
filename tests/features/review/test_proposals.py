import pytest

from tests.support.repos import build
from tests.support.reviews import answer, give, report, run

NOTES = """\
# Shop

- The shop window knows nothing of the stock room.
- Nothing is swallowed in silence.
- What has run once is history.
- Never call `alert()`.
"""
CODE = """\
--- window/show.js
import { count } from "../stock/count";
try { count(); } catch (error) {}
--- stock/count.js
export const count = () => 1;
--- steps/001.sql
select 1;
"""


def check(line, **keys):
    return {"decision": {"path": "CLAUDE.md", "line": line, "quote": NOTES.splitlines()[line - 1][2:]}, **keys}


CHECKS = [
    check(3, forbid_imports="stock/", **{"in": "window/"}),
    check(4, forbid_pattern=["catch ($E) {}"], **{"except": None}),
    check(4, forbid="process.exit()"),
    check(5, append_only="steps/"),
]


@pytest.fixture
def shop(root):
    build(root, f"--- CLAUDE.md\n{NOTES}{CODE}")
    return root


def test_proposals_are_dry_run_and_accepted_singly_or_all_at_once(shop):
    proposed = give(answer(checks=CHECKS))["proposals"]
    assert [[at["line"] for at in each["would_flag"]] for each in proposed] == [[1], [2], [], []]
    assert (shop / "CLAUDE.md").read_text() == NOTES

    first, *rest = (each["id"] for each in proposed)
    assert report("review", "--accept", first)["accepted"] == first
    assert report("review", "--proposals")["proposals"][0]["id"] == rest[0]
    assert report("review", "--accept", "all")["added"] == rest
    assert (shop / "CLAUDE.md").read_text().count("<!-- check:") == 4
    assert sorted(each["rule"] for each in report("check")["findings"]) == ["dependency-drift", "pattern-drift"]
    assert "No proposed check is waiting" in str(run("review", "--accept", "all").exception)


def test_one_unknown_id_accepts_none(shop):
    first = give(answer(checks=CHECKS))["proposals"][0]["id"]
    assert "ffffff" in str(run("review", "--accept", f"{first},ffffff").exception)
    assert (shop / "CLAUDE.md").read_text() == NOTES


def test_what_is_invalid_invented_or_checked_already_is_dropped(shop):
    invented = {"decision": {"path": "CLAUDE.md", "line": 3, "quote": "No fetch in the window"}, "forbid": "fetch()"}
    invalid = [
        check(3, forbid="fetch()", exept="api/"),
        check(3, allow="fetch()"),
        check(3, forbid="fetch()", **{"in": "nowhere/"}),
        check(4, forbid_pattern="catch ($E"),
    ]
    outcome = give(answer(checks=[invented, *invalid, check(6, forbid="alert()")]))
    assert (outcome["proposals"], outcome["dropped"]["not_quoted"], outcome["dropped"]["malformed"]) == ([], 1, 4)
