import heapq

from tests.support.repos import build
from tests.support.reviews import answer, give, many_notes, report


def test_an_entry_is_not_scored_against_every_other_and_still_meets_its_match(root, monkeypatch):
    scored, rank = [], heapq.nlargest
    monkeypatch.setattr(heapq, "nlargest", lambda n, among: scored.append(len(among)) or rank(n, among))
    build(root, many_notes(450))
    questions = report("review", "--prompt", "--tokens", "8000")["questions"]
    assert len(scored) == 900
    assert max(scored) < 500
    for number in range(450):
        assert any(f"gadget{number} opens" in q["text"] and f"gadget{number} needs" in q["text"] for q in questions)


def test_a_new_entry_among_many_meets_more_than_its_closest(root):
    build(root, many_notes(150))
    give(answer())
    with (root / "CLAUDE.md").open("a") as note:
        note.write("- No lock needs a key.\n")
    (question,) = report("review", "--prompt", "--tokens", "4000")["questions"]
    assert question["text"].count("needs a key") > 50
    assert question["tokens"] <= 4000
