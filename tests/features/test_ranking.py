import json

import pytest

from stilltrue.engine.anchors import Anchors
from stilltrue.engine.code_verdicts import entry_digest
from stilltrue.engine.codebase import Codebase
from stilltrue.features.brief.briefs import brief
from stilltrue.features.drafts.facts import Topic
from stilltrue.features.drafts.ranking import fitted, ranked
from stilltrue.features.drafts.trial import note_warnings
from stilltrue.text.document import Span
from tests.support.shop import now


def texts(snapshot, topic=None, **about):
    facts = ranked(snapshot, note_warnings(snapshot), **about)
    return [fact.text for fact in fitted(facts, 5000) if topic in (None, fact.topic)]


def commits(count, month):
    return "".join(f"=== commit 2026-{month}-{n + 1:02}\n--- app/m{n}.py\nx = 1\n" for n in range(count))


def test_plain_rules_are_given_in_the_users_words(tmp_path):
    rules = ["Python over Bash for new scripts.", "All imports go at the top of the file."]
    snapshot = now(tmp_path, "--- CLAUDE.md\n" + "".join(f"- {rule}\n" for rule in rules))
    assert sorted(texts(snapshot)) == sorted(rules)


def test_a_decision_is_the_sentence_that_decides(tmp_path):
    adr = "# 2. Caching strategy\n\nCreated: 2026-01-05\n\n## Context\n\nIt was slow. We looked.\n\n## Decision\n\n"
    case = f"--- docs/adr/0002-a.md\n{adr}Pages are cached for a day.\n--- docs/adr/0003-b.md\n# 3. Data management\n"
    assert texts(now(tmp_path, case)) == ["Caching strategy: Pages are cached for a day."]


def test_a_long_passage_keeps_its_rule_with_the_exception_and_no_sentence_is_cut(tmp_path):
    first, rule = "The importer reads the " + "very " * 50 + "old files.", "Never import twice. Unless it crashed."
    story = "Ana wrote most of that code in a week, and " + "then some more " * 20 + "later."
    assert texts(now(tmp_path, f"--- CLAUDE.md\n{first} {story} {rule}\n")) == [f"{first} {rule}"]


def test_items_keep_the_words_that_they_stand_under(tmp_path):
    rules = "## Billing\n\nNever without approval:\n- Refund an order that is more than a year old\n"
    rules += "\n## Never do this\n- Push to main on a Friday afternoon\n\nReviews take a day, as a rule of thumb.\n"
    assert sorted(texts(now(tmp_path, f"--- CLAUDE.md\n{rules}"))) == [
        "Billing: Never without approval: Refund an order that is more than a year old",
        "Never do this: Push to main on a Friday afternoon",
        "Reviews take a day, as a rule of thumb.",
    ]


def test_the_repository_says_what_the_notes_do_not(tmp_path):
    manifest = {"scripts": {"test": "vitest", "deploy": "x"}, "dependencies": {"react": "^19.0.0"}}
    readme = "# Till\n\n[![CI](a.svg)](b)\n\nTill is a cash register for market stalls.\n\n"
    readme += "## Thanks\n\nOur thanks go to all who helped us to build it.\n"
    case = f"--- README.md\n{readme}--- package.json\n{json.dumps(manifest)}\n--- pnpm-lock.yaml\n--- a.ts\n"
    assert texts(now(tmp_path, case)) == [
        "Till is a cash register for market stalls.",
        "`pnpm run test`",
        "TypeScript, React 19",
    ]
    noted = "--- CLAUDE.md\n## Commands\n```sh\npnpm test --run  # once\n```\n"
    assert texts(now(tmp_path, noted), Topic.COMMAND) == ["`pnpm test --run` (once)"]


def test_a_rule_for_a_corner_of_the_code_comes_last_until_the_work_is_there(tmp_path):
    case = (
        "--- CLAUDE.md\n- Never log tokens.\n--- .cursor/rules/sh.mdc\n---\nglobs: '*.sh'\n---\n- NEVER use `eval`.\n"
    )
    snapshot = now(tmp_path, case + "--- run.sh\n" + "".join(f"--- m{n}.py\n" for n in range(9)))
    assert "tokens" in texts(snapshot, paths=[])[0]
    assert "eval" in texts(snapshot, paths=["run.sh"])[0]


def test_what_bears_on_a_text_moves_up_and_what_is_loaded_comes_last(tmp_path):
    log = "## D1: Invoices are numbered yearly\n\n## D2: Stock is counted nightly\n"
    snapshot = now(tmp_path, f"--- CLAUDE.md\n- NEVER log tokens.\n--- DECISIONS.md\n{log}")
    assert [text.split()[0] for text in texts(snapshot)] == ["Stock", "Invoices", "NEVER"]
    assert [text.split()[0] for text in texts(snapshot, text="mend an invoice")] == ["Invoices", "Stock", "NEVER"]
    assert texts(snapshot, loaded=lambda _: False)[0] == "NEVER log tokens."


def test_a_ban_in_other_words_is_given_once(tmp_path):
    case = "--- CLAUDE.md\n- Never commit generated bundles.\n--- AGENTS.md\n- Generated bundles: never commit them.\n"
    assert len(texts(now(tmp_path, case))) == 1


@pytest.mark.parametrize(
    ("note", "since", "steps"),
    [
        ("--- memory-bank/activeContext.md\n## Next steps\n- Add the map\n", 3, ["Add the map"]),
        ("--- memory-bank/activeContext.md\n## Next steps\n- Add the map\n", 16, []),
        ("--- PLAN.md\n- [x] Set up the project\n- [ ] Add the map\n", 12, ["Add the map"]),
        ("--- PLAN.md\n- [ ] Set up the project\n- [ ] Add the map\n", 12, []),
    ],
    ids=["fresh", "left behind", "followed", "never ticked"],
)
def test_only_a_note_that_keeps_up_gives_the_next_step(tmp_path, note, since, steps):
    assert texts(now(tmp_path, f"=== commit 2026-01-01\n{note}{commits(since, '02')}"), Topic.NEXT) == steps


def reviewed(root, *records):
    entries = now(root).note("CLAUDE.md").entries
    lines = [
        json.dumps({"path": "CLAUDE.md", "entry": entry_digest(entry), "verdict": "cannot tell", **record})
        for entry, record in zip(entries, records, strict=True)
    ]
    return now(root, '--- .stilltrue/code.jsonl\n{"format": 1}\n' + "\n".join(lines) + "\n")


def test_a_reviews_weight_and_its_sentence_count(tmp_path):
    story = "The till has " + "a long " * 40 + "history."
    now(tmp_path, f"--- CLAUDE.md\n- Never sign commits.\n- {story} Ana wrote it. Cents are whole numbers.\n")
    assert "Cents" not in "".join(texts(now(tmp_path)))
    sortings = [("Never sign commits.", 1), ("Cents are whole numbers.", 3)]
    snapshot = reviewed(tmp_path, *({"kind": "rule", "says": says, "weight": weight} for says, weight in sortings))
    assert texts(snapshot) == [f"{story} Cents are whole numbers.", "Never sign commits."]


def test_the_figures_of_a_tale_are_left_off_a_reviewed_rule(tmp_path):
    rule, tale, fact = "Never read every page.", "One large list took 40 requests.", "A page holds 100 rows."
    now(tmp_path, f"--- CLAUDE.md\n- {rule} {tale} {fact}\n")
    record = {"verdict": "holds", "kind": "rule", "says": f"{rule} {tale} {fact}", "weight": 3}
    assert texts(reviewed(tmp_path, record)) == [f"{rule} {fact}"]


def test_what_a_review_found_false_gives_way_to_what_it_found(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n- The pool holds ten connections.\n- Exports are in XML.\n--- db.py\n")
    false = {"verdict": "false", "rule": "stale-claim", "sure": True, "says": "", "kind": "fact", "weight": 2}
    false["on"] = [Anchors(Codebase(now(tmp_path))).of_search("xml", "")]
    text = brief(
        reviewed(
            tmp_path,
            false | {"wrong": "ten", "fix": "four", "reason": "It holds four."},
            false | {"wrong": "XML", "reason": "Nothing is exported."},
        )
    ).text
    assert "- The pool holds four connections. [as corrected by review; CLAUDE.md:1 is out of date]\n" in text
    assert "- CLAUDE.md:2 is out of date: Nothing is exported.\n" in text
    assert ("ten" in text.split(), "XML" in text) == (False, False)


@pytest.mark.parametrize(
    ("verdict", "kind", "weight", "is_given"),
    [("holds", "fact", 1, True), ("cannot tell", "fact", 2, False), ("cannot tell", "rule", 1, True)],
)
def test_after_a_review_a_description_must_be_verified(tmp_path, verdict, kind, weight, is_given):
    now(tmp_path, "--- CLAUDE.md\n- Orders go through a queue.\n--- db.py\n")
    on = [Anchors(Codebase(now(tmp_path))).of_search("xml", "")]
    snapshot = reviewed(tmp_path, {"verdict": verdict, "kind": kind, "weight": weight, "says": "", "on": on})
    assert ("queue" in brief(snapshot).text) == is_given


@pytest.mark.parametrize(
    ("heading", "reason", "given"),
    [
        ("D1", "The label printer takes 40 mm rolls.", "Receipts go to buyers by mail: Each must be signed. (D1)\n"),
        (
            "D1",
            "Receipts reach buyers by mail in a day.",
            "(D1) [changed since: Receipts reach buyers by mail in a day]",
        ),
        ("2026-03-01", "Receipts no longer go by mail.", "is out of date: Receipts no longer go by mail."),
    ],
)
def test_a_fault_in_words_that_are_not_quoted_counts_only_if_it_bears_on_them(tmp_path, heading, reason, given):
    log = f"## {heading} Receipts go to buyers by mail\n\nEach must be signed.\n\nThe wait was 5 days.\n"
    entry = now(tmp_path, f"--- DECISIONS.md\n{log}--- db.py\n").notes[0].entries[0]
    record = {"path": "DECISIONS.md", "entry": entry_digest(entry), "verdict": "false", "rule": "stale-claim"}
    record |= {"sure": True, "says": "", "kind": "decision", "weight": 2, "wrong": "5 days", "reason": reason}
    record["on"] = [Anchors(Codebase(now(tmp_path))).of_search("xml", "")]
    text = brief(now(tmp_path, f'--- .stilltrue/code.jsonl\n{{"format": 1}}\n{json.dumps(record)}\n')).text
    assert (given in text, "signed" in text) == (True, heading == "D1")


def test_a_correction_that_only_says_the_rest_is_old_does_not_carry_the_rest(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n- The export of the orders is very slow. It must run at night.\n--- db.py\n")
    false = {"verdict": "false", "rule": "stale-claim", "sure": True, "says": "", "kind": "fact", "weight": 2}
    false |= {"wrong": "The export of the orders is very slow.", "fix": "What follows is of the old export."}
    false |= {"reason": "It takes a second.", "on": [Anchors(Codebase(now(tmp_path))).of_search("xml", "")]}
    text = brief(reviewed(tmp_path, false)).text
    assert ("at night" in text, "CLAUDE.md:1 is out of date: It takes a second." in text) == (False, True)


def test_a_sentence_that_a_review_doubts_does_not_cost_the_rule_around_it(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n- Never mail from a request. A worker sends it hourly.\n--- db.py\n")
    false = {"verdict": "false", "rule": "stale-claim", "sure": False, "says": "", "kind": "rule", "weight": 3}
    false |= {"wrong": "hourly", "reason": "Daily?", "on": [Anchors(Codebase(now(tmp_path))).of_search("xml", "")]}
    assert "- Never mail from a request.\n" in brief(reviewed(tmp_path, false)).text


def record_on(root, path, **more):
    entry = next(each for each in now(root).note(path).entries if each.shape != "heading" or path != "CLAUDE.md")
    on = [Anchors(Codebase(now(root))).of_search("xml", "")]
    return {"path": path, "entry": entry_digest(entry), "says": "", "weight": 2, "on": on, **more}


def brief_after(root, *records):
    lines = "".join(f"{json.dumps(each)}\n" for each in records)
    return brief(now(root, f'--- .stilltrue/code.jsonl\n{{"format": 1}}\n{lines}')).text


def test_a_description_is_corrected_wherever_the_code_belies_it(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n- The pool serves all queries and holds ten connections.\n--- db.py\nPOOL_SIZE = 4\n")
    false = record_on(tmp_path, "CLAUDE.md", verdict="false", sure=True, kind="fact")
    code = now(tmp_path).tree.read("db.py")
    on = [Anchors(Codebase(now(tmp_path))).of_quote(code.at(Span(0, 13)))]
    text = brief_after(
        tmp_path,
        false | {"rule": "stale-claim", "wrong": "ten", "fix": "four"},
        false | {"rule": "decision-drift", "wrong": "all queries", "fix": "most queries", "on": on},
    )
    assert "- The pool serves most queries and holds four connections. [as corrected" in text


def test_a_trap_that_a_review_only_doubts_stays_and_says_so(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n## Gotchas\n- A voided sale is not a refund.\n--- db.py\n")
    doubt = record_on(tmp_path, "CLAUDE.md", verdict="false", sure=False, kind="fact", rule="stale-claim")
    text = brief_after(tmp_path, doubt | {"wrong": "not a refund", "reason": "One report adds them up."})
    assert "- A voided sale is not a refund. [a review was unsure: One report adds them up]\n" in text


def test_a_verified_flow_is_given_on_one_line(tmp_path):
    now(tmp_path, "--- CLAUDE.md\n## Data flow\n```\nscanner\n  → basket\n  → ledger\n```\n--- db.py\n")
    assert "ledger" not in brief(now(tmp_path)).text
    verified = record_on(tmp_path, "CLAUDE.md", verdict="holds", kind="fact")
    assert "- scanner → basket → ledger\n" in brief_after(tmp_path, verified)


def test_a_verified_entry_of_a_diary_comes_with_what_its_title_means(tmp_path):
    log = "## 2026-03-01 Till warm-starts drawer + float\n\n**Resolution:** Two changes:\n"
    log += "1. **Warm start.** The till counts its drawer when it boots.\n2. **Float.** It stays overnight.\n"
    now(tmp_path, f"--- DECISIONS.md\n{log}--- db.py\n")
    text = brief_after(tmp_path, record_on(tmp_path, "DECISIONS.md", verdict="holds", kind="decision"))
    assert "Two changes, including: Warm start. The till counts its drawer when it boots.\n" in text
    assert "Decided:\n" in text


@pytest.mark.parametrize(
    ("title", "is_given"), [("The outage today stopped the till", True), ("Stage B launch; drill skipped", False)]
)
def test_a_vital_rule_outlasts_its_day_but_not_its_stage(tmp_path, title, is_given):
    rule = "Never store a card number."
    now(tmp_path, f"--- DECISIONS.md\n## 2026-03-01 {title}\n\n**Decision:** {rule}\n--- db.py\n")
    verified = record_on(tmp_path, "DECISIONS.md", verdict="holds", kind="decision", says=rule, weight=3)
    text = brief_after(tmp_path, verified)
    assert (f"- {rule}" in text, title in text) == (is_given, False)


@pytest.mark.parametrize(
    ("note", "is_given"),
    [
        ("## Checks\n| Check | Effect |\n|---|---|\n| Licence scan | Stops a bad licence |\n", False),
        ("- Never ship a bad licence.\n", True),
    ],
)
def test_a_doubted_rule_stays_only_if_it_is_worded_as_one(tmp_path, note, is_given):
    now(tmp_path, f"--- CLAUDE.md\n{note}--- db.py\nPOOL_SIZE = 4\n")
    sound = record_on(tmp_path, "CLAUDE.md", verdict="holds", kind="rule", weight=3)
    assert "a bad licence" in brief_after(tmp_path, sound)
    on = [Anchors(Codebase(now(tmp_path))).of_quote(now(tmp_path).tree.read("db.py").at(Span(0, 13)))]
    doubt = {"verdict": "false", "sure": False, "rule": "decision-drift", "wrong": "a bad licence", "on": on}
    assert ("a bad licence" in brief_after(tmp_path, sound | doubt)) == is_given


@pytest.mark.parametrize(
    ("said", "given"),
    [
        (
            "The till hides small faults on purpose — paper jams, slow scans, coin counts. Always read its log.",
            "The till hides small faults on purpose. Always read its log.",
        ),
        (
            "`till.py`: Main loop, coin counts, retries (3, a second apart), error page",
            "`till.py`: card checks, retries (3, a second apart)",
        ),
        (
            "The till hides small faults on purpose — paper jams, coin counts, but never a failed sale.",
            "The till hides small faults on purpose — paper jams, card checks, but never a failed sale.",
        ),
        ("Nightly jobs — backups, coin counts, reports.", "Nightly jobs — backups, card checks, reports."),
        (
            "The till does backups, coin counts, reports and `sync`.",
            "The till does backups, card checks, reports and `sync`.",
        ),
    ],
)
def test_a_list_with_one_stale_item_loses_those_that_nothing_checked(tmp_path, said, given):
    now(tmp_path, f"--- CLAUDE.md\n## Inside `src/`\n- {said}\n--- db.py\n")
    false = record_on(tmp_path, "CLAUDE.md", verdict="false", sure=True, kind="fact", rule="stale-claim")
    text = brief_after(tmp_path, false | {"wrong": "coin counts", "fix": "card checks"})
    assert f"{given} [as corrected" in text


@pytest.mark.parametrize(("weight", "is_given"), [(1, False), (2, True)])
def test_a_line_of_a_file_map_needs_weight(tmp_path, weight, is_given):
    now(tmp_path, "--- CLAUDE.md\n## Design\n- `db.py` — the pool that every query goes through\n--- db.py\n")
    verified = record_on(tmp_path, "CLAUDE.md", verdict="holds", kind="fact", weight=weight)
    assert ("the pool" in brief_after(tmp_path, verified)) == is_given


def test_a_list_of_places_is_no_list_of_traps(tmp_path):
    note = "## Important\n### Locations\n- Every query goes through the pool in `db.py`.\n"
    now(tmp_path, f"--- CLAUDE.md\n{note}--- db.py\n")
    text = brief_after(tmp_path, record_on(tmp_path, "CLAUDE.md", verdict="holds", kind="fact"))
    assert text.startswith("How it works:\n")


def test_the_rest_of_an_overview_comes_before_other_descriptions(tmp_path):
    note = "## Design\nReceipts go through a queue.\n## Overview\nTill is a register for stalls.\n\n"
    found = texts(now(tmp_path, f"--- CLAUDE.md\n{note}Sales live in one ledger.\n"), Topic.DESIGN)
    assert found == ["Sales live in one ledger.", "Receipts go through a queue."]
