import json

import pytest

from tests.support.repos import build, stilltrue
from tests.support.reviews import BUTTON, CONTACT, answer, conflict, give, report, reviewed_findings, run

GOOD = answer(conflict())


@pytest.mark.parametrize(
    "text",
    [
        f"Here is my review.\n```json\n{GOOD}\n```\nAsk if {{anything}} is unclear.",
        f'<think>Perhaps {{"findings": [</think>{GOOD}',
        f'A draft: {{"findings": []}}. In the end: {GOOD}',
        GOOD.replace('"high"', '"High"').replace('"line": 3', '"line": "3"').encode("utf-16"),
    ],
)
def test_an_answer_may_be_wrapped(game, text):
    assert len(give(text)["findings"]) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "it is empty"),
        ("I cannot help with that.", "no JSON object"),
        (GOOD[:-30], "cut off"),
        (GOOD.replace(', "b"', ' "b"'), "JSON is broken"),
        ('{"findings": "none"}', "findings: input should be a valid list"),
        (answer({"a": CONTACT}), "b: field required"),
        ('{"findings": ' + "[" * 5000, "cannot be read"),
    ],
)
def test_what_is_no_review_is_refused_and_writes_nothing(game, text, reason):
    assert reason in str(run("review", "--answer", "-", stdin=text).exception)
    assert not (game / ".stilltrue").exists()


def test_the_refusal_is_one_line_and_exit_2(game):
    done = stilltrue(game, "review", "--answer", "-", stdin="Sorry!")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("quote", "marked"),
    [
        ("are PICKED up on contact, with no input", "are **picked up** on contact,\n  with no input"),
        ("3| - Gems are **picked up** on contact,\n4|   with no", "- Gems are **picked up** on contact,\n  with no"),
    ],
)
def test_a_quote_is_found_across_wrapping_and_emphasis(game, quote, marked):
    (finding,) = give(answer(conflict(CONTACT | {"quote": quote, "line": 40})))["findings"]
    lines = (game / "CLAUDE.md").read_text().split("\n")
    assert f"{lines[2][finding['column'] - 1 :]}\n{lines[3][: finding['end_column'] - 1]}" == marked


def test_what_cannot_be_verified_is_dropped_and_counted(game):
    told = give(
        answer(
            conflict(),
            conflict(CONTACT | {"quote": "picked up by magnets"}),
            conflict(CONTACT | {"path": "src/game.js", "quote": "console.log"}),
            conflict(CONTACT | {"quote": "**"}),
            conflict(b=BUTTON | {"quote": "A torch lasts for ever", "line": 11}),
            conflict(b=CONTACT),
            conflict(rule="stale-path"),
        )
    )
    assert told["dropped"] == {"not_quoted": 3, "not_live": 1, "malformed": 2}
    assert len(reviewed_findings()) == 1


def test_an_answer_with_only_invented_quotes_reviews_nothing(game):
    assert give(answer(conflict(CONTACT | {"quote": "picked up by magnets"})))["unreviewed"] > 0
    assert not (game / ".stilltrue").exists()


def test_the_line_chooses_among_repeats(root):
    build(
        root,
        "--- CLAUDE.md\n# Boats\n- It is painted red.\n# Carts\n- It is painted red.\n- Carts are never painted.\n",
    )
    a = {"path": "CLAUDE.md", "line": 4, "quote": "It is painted red"}
    give(answer(conflict(a, a | {"line": 5, "quote": "never painted"})))
    assert [finding["line"] for finding in reviewed_findings()] == [4]


def test_an_entry_edited_after_the_question_is_not_judged_by_the_answer(game):
    (question,) = report("review", "--prompt")["questions"]
    note = game / "CLAUDE.md"
    note.write_text(note.read_text().replace("Gems are", "In the tutorial, gems are"))
    told = give(answer(conflict(), question=question["id"]))
    assert (told["findings"], told["dropped"]["not_live"], told["unreviewed"]) == ([], 1, 1)


def test_an_answer_to_an_unknown_question_keeps_its_verdicts_and_covers_nothing(game):
    told = give(answer(conflict(), question="0123456789ab"))
    assert len(told["findings"]) == 1
    assert not (game / ".stilltrue/reviewed.jsonl").exists()


def test_an_answer_can_write_only_its_verdicts(game):
    before = {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}
    obeying = conflict(reason="Done.\x1b[2J\n::error::x \ud800", fix={"path": "CLAUDE.md", "text": ""})
    give(answer(obeying, run="touch ran", write={"path": "new.txt", "text": "x"}))
    after = {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}
    assert before.items() <= after.items()
    assert {path.parent.name for path in after.keys() - before.keys()} == {".stilltrue"}
    assert json.loads(after[game / ".stilltrue/verdicts.jsonl"].splitlines()[1])["reason"].isprintable()


def test_a_quote_that_runs_over_a_masked_secret_is_kept_without_it(game):
    build(game, "--- AGENTS.md\nGems open with password: hunter2hunter2 only.\n")
    give(answer(conflict({"path": "AGENTS.md", "line": 1, "quote": "Gems open with password: [secret] only"})))
    assert len(reviewed_findings()) == 1
    assert "hunter2" not in (game / ".stilltrue/verdicts.jsonl").read_text()
