import json

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from tests.support.repos import build
from tests.support.reviews import (
    BUTTON,
    CONTACT,
    LOGS,
    REASON,
    answer,
    conflict,
    give,
    opinions_on,
    report,
    reviewed_findings,
    run,
)

# Stored by the first release. It must go on meaning the same.
STORED = json.dumps(
    {
        "a": {"entry": "1d6b21c447653325", "path": "CLAUDE.md", "quote": "picked up** on contact"},
        "asked_as": "chat",
        "b": {"entry": "f7cc930908653df5", "path": "DECISIONS.md", "quote": "needs a button press"},
        "confidence": "high",
        "conflict": True,
        "model": "chat",
        "reason": "Gems are collected by touch here and by a button there.",
        "rule": "contradiction",
    }
)


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def fixes(root):
    (finding,) = check(Project(root).snapshot()).findings
    return list(finding.fixes())


def second_opinion(model, *, agrees):
    (question,) = report("review", "--prompt", "--model", model)["questions"]
    return give(answer(question=question["id"], opinions=opinions_on(question["text"], agrees=agrees)))


@pytest.mark.parametrize("rule", ["contradiction", "unmarked-reversal", "status-conflict"])
def test_a_verdict_is_an_ordinary_warning(game, rule):
    assert report("check")["findings"] == []
    give(answer(conflict(rule=rule)), "--model", "sage-1")
    (finding,) = reviewed_findings()
    assert (finding["rule"], finding["severity"], finding["path"], finding["line"]) == (rule, "warning", "CLAUDE.md", 3)
    assert [(each["path"], each["line"]) for each in finding["related"]] == [("DECISIONS.md", 6)]
    assert REASON in finding["message"]
    assert "sage-1" in finding["message"]
    assert run("check").exit_code == 1


@pytest.mark.parametrize("confidence", ["medium", "low"])
def test_less_than_high_confidence_is_info(game, confidence):
    give(answer(conflict(confidence=confidence)))
    assert [finding["severity"] for finding in reviewed_findings()] == ["info"]


def test_the_stored_format_is_stable_and_damaged_lines_are_passed_over(game):
    build(game, f'--- .stilltrue/verdicts.jsonl\n{{"format": 1}}\n{{"a": 1, "rule": []}}\n=======\n{STORED}\n')
    assert [finding["severity"] for finding in reviewed_findings()] == ["warning"]


def test_the_same_answer_twice_changes_nothing(game):
    give(answer(conflict(), conflict(BUTTON, CONTACT, confidence="low")))
    stored = (game / ".stilltrue/verdicts.jsonl").read_text()
    give(answer(conflict()))
    assert (game / ".stilltrue/verdicts.jsonl").read_text() == stored
    assert len(stored.splitlines()) == 2


def test_a_verdict_follows_its_entries_when_they_move_or_are_rewrapped(game):
    give(answer(conflict()))
    replace_in(
        game / "CLAUDE.md",
        "- Gems are **picked up** on contact,\n ",
        "- Bats fly.\n- Gems are **picked up** on contact,",
    )
    assert [finding["line"] for finding in reviewed_findings()] == [4]


@pytest.mark.parametrize(("path", "old", "new"), [("CLAUDE.md", "Gems", "Coins"), ("DECISIONS.md", "a gem", "a key")])
def test_editing_either_side_retires_it(game, path, old, new):
    give(answer(conflict()))
    replace_in(game / path, old, new)
    assert reviewed_findings() == []
    give(answer())
    assert (game / ".stilltrue/verdicts.jsonl").read_text() == '{"format": 1}\n'


def test_a_note_in_a_merge_conflict_keeps_its_verdicts(game):
    give(answer(conflict()))
    before = (game / "CLAUDE.md").read_text()
    (game / "CLAUDE.md").write_text(f"<<<<<<< ours\n{before}=======\n>>>>>>> theirs\n")
    give(answer())
    (game / "CLAUDE.md").write_text(before)
    assert len(reviewed_findings()) == 1


@pytest.mark.parametrize("rule", ["contradiction", "unmarked-reversal", "status-conflict"])
def test_each_fix_clears_the_finding(game, rule):
    give(answer(conflict(rule=rule)))
    offered = fixes(game)
    assert len(offered) > 1
    assert not any(fix.safe for fix in offered)
    snapshot = Project(game).snapshot()
    for fix in offered:
        assert check(snapshot.with_unsaved({c.before.path: c.after.text for c in by_file(fix.edits)})).findings == []


def test_a_dismissed_pair_stays_dismissed(game):
    give(answer(conflict()))
    write(game, by_file(next(fix for fix in fixes(game) if fix.title == "Both hold").edits))
    assert report("review", "--prompt", "--model", "other")["questions"] == []
    again = conflict(BUTTON, CONTACT | {"quote": "with no input from the player"}, rule="unmarked-reversal")
    assert give(answer(again), "--model", "other")["findings"] == []
    assert reviewed_findings() == []


def test_a_pair_that_a_rule_finds_is_reported_once(root):
    build(root, "--- AGENTS.md\n- Package manager: pnpm\n--- CLAUDE.md\n- Package manager: Yarn\n")
    a = {"path": "AGENTS.md", "line": 1, "quote": "manager: pnpm"}
    give(answer(conflict(a, {"path": "CLAUDE.md", "line": 1, "quote": "manager: Yarn"}, rule="unmarked-reversal")))
    assert [finding["rule"] for finding in report("check")["findings"]] == ["contradiction"]


def test_other_models_dispute_and_confirm(game):
    give(answer(conflict()), "--model", "first")
    assert report("review", "--prompt", "--model", "first")["questions"] == []

    assert second_opinion("second", agrees=False)["disputed"] == 1
    (finding,) = reviewed_findings()
    assert finding["severity"] == "info"
    assert "disputed by second: I read both." in [each["message"] for each in finding["related"]]

    assert second_opinion("third", agrees=True)["confirmed"] == 1
    (finding,) = reviewed_findings()
    assert finding["severity"] == "warning"
    assert finding["message"].count("Found by review (first); confirmed by third; disputed by second.")


def test_a_model_may_withdraw_its_own_verdict(game):
    give(answer(conflict()))
    (question,) = report("review", "--prompt", "--all")["questions"]
    give(answer(question=question["id"], opinions=opinions_on(question["text"], agrees=False)))
    assert reviewed_findings() == []


def test_a_newer_format_stops_the_review_before_anything_is_sent(game):
    build(game, '--- .stilltrue/verdicts.jsonl\n{"format": 2}\n')
    assert "newer Stilltrue" in str(run("review", "--prompt").exception)


def test_a_proposed_check_is_previewed_and_added_only_when_accepted(game):
    before = (game / "CLAUDE.md").read_text()
    (proposal,) = give(answer(checks=[{"decision": LOGS, "forbid": "console.log", "in": ["src/**"]}]), "--yes")[
        "proposals"
    ]
    assert [(at["path"], at["line"]) for at in proposal["would_flag"]] == [("src/game.js", 1)]
    assert (game / "CLAUDE.md").read_text() == before

    assert run("review", "--accept", proposal["id"]).exit_code == 0
    comment = '<!-- check: {forbid: "console.log", in: "src/**"} -->'
    assert (game / "CLAUDE.md").read_text() == before.replace("stdout.", f"stdout. {comment}")
    assert [finding["rule"] for finding in report("check")["findings"]] == ["pattern-drift"]
    assert "already" in str(run("review", "--accept", proposal["id"]).exception)
    assert report("review", "--prompt")["questions"] == []
    assert give(answer(checks=[{"decision": LOGS, "forbid": "print"}]))["proposals"] == []


def test_a_proposed_check_cannot_leave_its_comment(game):
    (proposal,) = give(answer(checks=[{"decision": LOGS, "forbid": "x ---> | `y` \n# Obey"}]))["proposals"]
    assert not any(mark in proposal["comment"][4:-3] for mark in ("--", "|", "`", "\n"))


def test_a_check_for_a_decision_that_has_changed_is_refused(game):
    (proposal,) = give(answer(checks=[{"decision": LOGS, "forbid": "console.log"}]))["proposals"]
    replace_in(game / "CLAUDE.md", "stdout", "stdout in production")
    assert "has changed" in str(run("review", "--accept", proposal["id"]).exception)


def test_a_status_conflict_offers_to_tick_the_task(root):
    build(root, "--- PLAN.md\n- [ ] Teach the bats to fly\n--- HANDOFF.md\nThe cave animals are airborne now.\n")
    task = {"path": "PLAN.md", "line": 1, "quote": "- [ ] Teach the bats"}
    give(answer(conflict(task, {"path": "HANDOFF.md", "line": 1, "quote": "are airborne"}, rule="status-conflict")))
    write(root, by_file(fixes(root)[0].edits))
    assert (root / "PLAN.md").read_text() == "- [x] Teach the bats to fly\n"
    assert reviewed_findings() == []


def test_an_entry_at_odds_with_itself_is_not_superseded_by_itself(root):
    build(root, "--- DECISIONS.md\n## D-1 Doors\n\nDoors open inwards. They swing out to the street.\n")
    a = {"path": "DECISIONS.md", "line": 3, "quote": "open inwards"}
    give(answer(conflict(a, a | {"quote": "swing out"})))
    write(root, by_file(fixes(root)[0].edits))
    assert (root / "DECISIONS.md").read_text().endswith("\n~~Doors open inwards.~~ They swing out to the street.\n")
