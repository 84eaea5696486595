"""One state for each entry, and one line for the project."""

import json

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.features.navigation import entries
from stilltrue.features.overview.cards import Cards
from stilltrue.features.overview.states import States
from stilltrue.features.overview.summary import summarise
from tests.support.code_reviews import BASKET, SHOP, review
from tests.support.commands import in_process
from tests.support.repos import build, stilltrue

LOG = "--- DECISIONS.md\n# Decisions\n\n## D-1: Never use axios\n"
MERGING = "--- PLAN.md\n<<<<<<< a\n=======\n>>>>>>> b\n"


def cards_in(root, case=""):
    build(root, case)
    snapshot = Project(root).snapshot()
    return Cards(States(snapshot, check(snapshot)))


def shown(cards):
    return {card.text: card for card in map(cards.card, cards.listed)}


@pytest.fixture
def shop(tmp_path, monkeypatch):
    build(tmp_path, SHOP)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("case", "text", "step"),
    [
        ("--- README.md\n", "No notes yet", "record"),
        (LOG, "Nothing found wrong: 1 not yet reviewed", "verify"),
        (
            f"{LOG}--- CHECKPOINT.md\n- Never use axios (from D-1)\n",
            "Nothing found wrong: 1 not yet reviewed",
            "verify",
        ),
        (f"{LOG}--- CLAUDE.md\n- Use axios.\n", "2 in conflict", "settle"),
        (f"{LOG}--- a.js\nimport axios from 'axios';\n", "1 false", "mend"),
        (f"{LOG}{MERGING}", "1 not yet reviewed, 1 other warning, check incomplete", "mend"),
        (f"{LOG}--- package.json\n{{,\n", "Check incomplete: 1 not yet reviewed", "verify"),
    ],
)
def test_the_summary_and_its_next_step(tmp_path, case, text, step):
    summary = summarise(cards_in(tmp_path, case).states)
    assert (summary.text, summary.step) == (text, step)


def test_check_and_decisions_end_with_one_line_whatever_part_is_checked(shop):
    review()
    endings = {
        stilltrue(shop, *args).stdout.splitlines()[-1]
        for args in (["check"], ["check", "src/basket.py"], ["decisions"])
    }
    assert endings == {"1 verified, 2 false. Next: mend the notes, with `stilltrue settle`."}


def test_a_tick_has_its_evidence_and_lapses_with_the_code(shop):
    review({"basket": BASKET})
    cards = cards_in(shop)
    basket = shown(cards)["A basket holds `ten` items at most."]
    assert (basket.standing, [each.label for each in basket.evidence]) == ("verified", ["basket.py:1"])
    assert summarise(cards.states).step == "review"
    assert [cards.card(each).text for each in cards.about("src/basket.py")] == [basket.text]
    assert cards.about("src/uploads.py") == []

    cards = cards_in(shop, "--- src/basket.py\nMOST_ITEMS = 25\nOTHER = 1\n")
    basket = shown(cards)[basket.text]
    assert (basket.standing, basket.why) == ("due", ["Its code has changed since the review."])
    assert [each.label for each in basket.evidence] == ["basket.py:1"]
    assert summarise(cards.states).text == "Nothing found wrong: 1 due"


def test_a_verified_entry_loses_its_tick_to_a_warning_even_one_that_is_accepted(shop):
    build(shop, "--- CLAUDE.md\n- Never use axios.\n")
    review({"axios": BASKET})
    assert shown(cards_in(shop))["Never use axios."].standing == "verified"
    assert shown(cards_in(shop, "--- AGENTS.md\n- Use axios.\n"))["Never use axios."].standing == "in conflict"
    in_process(shop, "check", "--write-baseline")
    assert shown(cards_in(shop))["Never use axios."].standing == "not verifiable"


def test_rules_alone_give_no_tick_and_bare_headings_are_left_out(tmp_path):
    case = "--- CLAUDE.md\n# Shop\n\n## Rules\n\n- Don't touch `nowhere/`.\n- Never use axios.\n\nMore to come:\n"
    cards = shown(cards_in(tmp_path, case))
    assert {text: card.standing for text, card in cards.items()} == {
        "Don't touch `nowhere/`.": "not yet reviewed",
        "Never use axios.": "not yet reviewed",
    }
    listed = json.loads(in_process(tmp_path, "decisions", "--format=json").stdout)["decisions"]
    assert {(each["state"], each["standing"]) for each in listed} == {("live", "not yet reviewed")}


def test_a_private_note_waits_for_no_review(tmp_path):
    case = "=== commit 2026-03-02\n--- .gitignore\nCLAUDE.local.md\n--- CLAUDE.local.md\n- Never use axios.\n"
    assert summarise(cards_in(tmp_path, case).states).step is None


@pytest.mark.parametrize(
    ("log", "newer", "older"),
    [
        ("## D-1: Bill monthly\nStatus: superseded by D-2\n\n## D-2: Bill by use\n", "D-2", "D-1"),
        ("## D-1: Bill monthly\nStatus: superseded\n\n## D-2: Bill by use\nSupersedes D-1.\n", "D-2", "D-1"),
        ("- Bill monthly. (superseded by “Bill by use”)\n- Bill by use.\n", "“Bill by use”", "“Bill monthly”"),
    ],
)
def test_a_history_leads_both_ways(tmp_path, log, newer, older):
    cards = shown(cards_in(tmp_path, f"--- DECISIONS.md\n{log}")).values()
    assert {(card.standing, kin.relation, kin.link.label) for card in cards for kin in card.history} == {
        ("no longer in force", "replaced by", newer),
        ("not yet reviewed", "replaces", older),
    }


def test_a_long_entry_is_shown_by_its_opening_sentences(tmp_path):
    more = "Boxes hid the price of each kind, and customers asked for it at the till. " * 2
    case = f"--- DECISIONS.md\n| date | decision |\n|-|-|\n| 2026-03-02 | Sell by weight. {more}|\n"
    [text] = shown(cards_in(tmp_path, case))
    assert text.startswith("Sell by weight.")
    assert text.count("Boxes") <= 1


def test_a_definition_shows_the_entries_that_rest_on_it(shop):
    review()
    cards, code = cards_in(shop), (shop / "src/uploads.py").read_text()
    [source] = entries.hover(cards, "src/uploads.py", code.index("save"), None).sources
    assert (source.quote, cards.states.of(source.entry)) == ("Uploads are kept on the local disk.", "false")
    assert entries.hover(cards, "src/uploads.py", code.index("size"), None) is None
