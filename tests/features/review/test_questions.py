import re

from tests.support.repos import build
from tests.support.reviews import answer, conflict, give, many_notes, report, run


def questions(*args):
    return report("review", "--prompt", *args)["questions"]


def test_a_question_shows_live_entries_with_lines_ids_and_dates(game):
    (question,) = questions()
    assert "{D-1, dated 2026-03-02}\n3| ## D-1 Collecting" in question["text"]
    assert "6| Collecting a gem needs a button press." in question["text"]
    assert "A torch lasts for ever" not in question["text"]
    assert questions() == [question]
    assert not (game / ".stilltrue").exists()


def test_it_says_what_will_be_sent_and_prints_only_the_question(game):
    done, (question,) = run("review", "--prompt"), questions()
    assert done.stdout == question["text"] + "\n"
    assert f"About {question['tokens']:,} tokens in 1 question" in done.stderr
    assert "CLAUDE.md, DECISIONS.md" in done.stderr


def test_it_tells_what_git_and_the_repository_know(root):
    build(
        root,
        """
        === commit 2026-02-03
        --- CLAUDE.md
        Zod checks input, Luxon formats dates, `MAX_GEMS` caps the bag, and `SHOP_URL` and `ADMIN_PIN` are set.
        --- package.json
        {"dependencies": {"zod": "^3.22.0", "unmentioned": "1.0.0"}}
        --- bag.js
        const MAX_GEMS = 12, SHOP_URL = "https://shop.example", ADMIN_PIN = 4711;
        """,
    )
    text = questions()[0]["text"]
    assert "{written 2026-02-03}" in text
    assert re.findall(r"^- (?:package.json|bag.js|No manifest).*", text, re.M) == [
        "- package.json depends on zod ^3.22.0",
        "- No manifest lists: Luxon",
        "- bag.js sets MAX_GEMS to 12",
    ]


def test_secrets_are_masked_and_no_file_is_mentioned_to_an_agent(root):
    build(root, "--- CLAUDE.md\nLog in with password: hunter2hunter2 and read @docs/private.txt first.\n")
    text = questions()[0]["text"]
    assert "hunter2" not in text
    assert "@" not in text


def test_a_later_review_asks_only_about_what_changed(game):
    give(answer(conflict()))
    assert questions() == []
    assert "nothing new" in run("review").stdout
    with (game / "CLAUDE.md").open("a") as note:
        note.write("- Bats steal gems.\n")
    (question,) = questions()
    assert re.findall(r"^\+\d+\| .*", question["text"], re.M) == ["+7| - Bats steal gems."]
    assert "needs a button press" in question["text"]
    assert not re.search(r"^\+\d", questions("--all")[0]["text"], re.M)


def test_batches_keep_to_the_limit_and_related_entries_meet(root):
    build(root, many_notes(120))
    batches = questions("--tokens", "4000")
    assert len(batches) > 2
    assert all(batch["tokens"] <= 4000 for batch in batches)
    for number in range(120):
        assert any(
            f"gadget{number} opens" in each["text"] and f"gadget{number} needs" in each["text"] for each in batches
        )


def test_answering_batch_after_batch_reviews_everything(root):
    build(root, many_notes(60))
    left = [give(answer(question=batch["id"]))["unreviewed"] for batch in questions("--tokens", "3000")]
    assert left == sorted(left, reverse=True)
    assert left[0] > left[-1] == 0


def test_an_entry_that_cannot_fit_is_named_as_left_out(root):
    build(root, "--- CLAUDE.md\n- Short.\n- " + "word " * 4000)
    assert "left out: 1 entry" in run("review", "--tokens", "3000").stdout


def test_without_notes_nothing_is_asked(root):
    assert "no note" in run("review", "--prompt").stderr
    assert questions() == []
