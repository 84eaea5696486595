import json

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import Audience, brief
from stilltrue.features.checkpoint.checkpoints import checkpoint
from stilltrue.features.decision.recorder import decide
from stilltrue.features.handoff.handoffs import Told, handoff
from stilltrue.text.tokens import count_tokens
from tests.support.checking import snapshot_of
from tests.support.repos import stilltrue
from tests.support.shop import now, shop


def test_a_cold_session_gets_limits_decisions_next_steps_and_a_budget(tmp_path):
    made = brief(shop(tmp_path))
    assert made.omitted == 0
    assert made.text.split("\n\n") == [
        "Goal: Let buyers get a refund.",
        "Limits (what the notes require; the code may not keep to it):\n"
        "- Do not use `requests`.\n- Stay on pydantic 1.\n- Never push to the release branch.",
        "Out of scope:\n- `shop/legacy/` (for PLAN.md)",
        "Decided (what was intended; the code may differ):\n"
        "- Prices are kept as whole cents — why: Floats lost pennies (ADR-002)",
        "How it works:\n- We use Python 3.11 and FastAPI.",
        "Conventions (what the notes ask for; the code may differ):\n- Indent with 4 spaces.",
        "Next:\n- Work out partial refunds\n- Email the buyer\n- Show refunds on the invoice",
        "Budget: keep your working context under 100,000 tokens. The rest is in PLAN.md, CLAUDE.md, DECISIONS.md. "
        "Open only the lines that matter, and do not re-read an unchanged file.",
    ]


@pytest.mark.parametrize("audience", Audience)
def test_no_budget_is_ever_passed_and_omissions_are_counted(tmp_path, audience):
    snapshot = shop(tmp_path, "--- AGENTS.md\n" + "".join(f"- Never rename the 第{n}号 table.\n" for n in range(40)))
    briefs = {tokens: brief(snapshot, audience, tokens) for tokens in (1, 20, 37, 64, 100, 173, 300, 5000)}
    for tokens, made in briefs.items():
        assert count_tokens(made.text) <= made.tokens <= tokens
        assert (f"({made.omitted} more left out" in made.text) == (1 < tokens < 5000)
    assert briefs[100].omitted > briefs[300].omitted > briefs[5000].omitted == 0


def test_a_superseded_decision_does_not_come_back_through_its_copies(tmp_path):
    shop(tmp_path)
    checkpoint(Project(tmp_path))
    handoff(Project(tmp_path))
    decide(Project(tmp_path), "Prices are kept in tenths of a cent", supersedes="ADR-2")
    text = brief(now(tmp_path)).text
    assert (tmp_path / "HANDOFF.md").read_text(encoding="utf-8").count("(from ADR-002) (superseded by ADR-003)") == 1
    assert ("whole cents" in text, "tenths" in text, text.count("release branch")) == (False, True, 1)


def test_a_short_title_is_not_filled_out_with_its_reason_or_its_link(tmp_path):
    now(tmp_path, "--- DECISIONS.md\n## D1: Ship on Fridays\n")
    decide(Project(tmp_path), "Bill monthly", "cards expire")
    decide(Project(tmp_path), "Ship before noon", amends="D1")
    assert "- Bill monthly — why: cards expire (D2)\n- Ship before noon (D3)\n" in brief(now(tmp_path)).text


def test_a_dispute_names_its_place_once(tmp_path):
    text = brief(now(tmp_path, "--- AGENTS.md\nUse lodash.\n--- CLAUDE.md\nNever use lodash.\n")).text
    assert text.count("AGENTS.md:1") == 1


def test_the_handoffs_next_steps_come_first(tmp_path):
    shop(tmp_path)
    handoff(Project(tmp_path), Told(next_steps=["Ring the bank"]))
    assert "Next:\n- Ring the bank\n- Work out partial refunds\n- Email the buyer\n" in brief(now(tmp_path)).text


def test_superseding_raises_no_warning_in_a_checkpoint_that_copied_the_old_decision(tmp_path):
    now(tmp_path, "--- DECISIONS.md\n## D1: Use Redis for the job queue\n")
    checkpoint(Project(tmp_path))
    assert decide(Project(tmp_path), "Use RabbitMQ for the job queue", supersedes="D1").warnings == []
    assert "Redis" not in brief(now(tmp_path)).text


def test_a_dispute_is_flagged_and_neither_side_is_given_as_a_rule(tmp_path):
    text = brief(
        now(tmp_path, "--- CLAUDE.md\n- Never use Redis.\n--- DECISIONS.md\n## D1: Use Redis for queues\n")
    ).text
    assert text.startswith("Disputed, so ask first:\n")
    assert "Redis" in text


def test_items_under_a_prohibiting_heading_keep_their_sense(tmp_path):
    rules = "## What not to do\n- Add a settings page\n\n## Do and don't\n- Write the test first\n"
    text = brief(now(tmp_path, f"--- CLAUDE.md\n{rules}")).text
    assert "- What not to do: Add a settings page" in text
    assert "Don't: Write" not in text


def test_a_context_of_one_sentence_is_the_reason(tmp_path):
    adr = "--- docs/adr/000{0}-a.md\n# {0}. {1}\n\n## Context\n\n{2}\n"
    case = adr.format(1, "Bill monthly", "Fees are flat.") + adr.format(2, "Ship weekly", "We shipped daily. It hurt.")
    assert (
        "- Ship weekly (ADR-0002)\n- Bill monthly — why: Fees are flat (ADR-0001)\n" in brief(now(tmp_path, case)).text
    )


def test_compaction_names_what_to_keep(tmp_path):
    text = brief(shop(tmp_path), Audience.COMPACTION).text
    assert text.startswith("When you summarise")
    assert all(kept in text for kept in ("whole cents", "Email the buyer", "shop/refunds.py", "`requests`"))


def test_a_judge_gets_the_findings_since_a_ref(tmp_path):
    shop(tmp_path, "=== commit 2026-03-09\n--- shop/bank.py\nimport requests\n=== commit 2026-03-10\n--- notes.txt\n")

    def judged(ref):
        return json.loads(stilltrue(tmp_path, "brief", "--for", "judge", "--since", ref, "--format", "json").stdout)[
            "text"
        ]

    assert "Findings:\n- shop/bank.py:1 dependency-drift" in judged("main")
    assert "found 0 faults" in judged("HEAD~1")


def test_the_newer_side_of_a_reversal_stays_in_the_brief(tmp_path):
    log = "## D-1 Invoices are numbered per customer\n\n## D-2 One sequence for all invoices\nSupersedes: D-1\n"
    text = brief(snapshot_of(tmp_path, f"--- DECISIONS.md\n{log}")).text
    assert "):\n- One sequence for all invoices (D-2)\n\n" in text
    assert "per customer" not in text


def test_a_limit_in_bytes_costs_the_last_facts_and_not_the_ending(tmp_path):
    rules = "".join(f"- Никогда не переименовывайте таблицу {n}.\n" for n in range(40))
    text = brief(shop(tmp_path, f"--- AGENTS.md\n{rules}"), size=2000).text
    assert (1900 < len(text.encode()) <= 2000, "Work out partial refunds" in text) == (True, True)


def test_a_plan_for_one_piece_of_work_is_the_goal_only_until_it_is_left_behind(tmp_path):
    plan = "=== commit 2026-03-09\n--- memory-bank/export_plan.md\n# Export\n\n"
    plan += "**Goal:** Let buyers export orders.\n\n## Write the CSV\n"
    plan += "- [ ] Step 1: Add the failing test\n"
    (fresh := tmp_path / "fresh").mkdir()
    (left := tmp_path / "left").mkdir()
    text = brief(snapshot_of(fresh, plan)).text
    assert "Goal: Let buyers export orders." in text
    assert "- Write the CSV: Step 1: Add the failing test" in text
    snapshot = snapshot_of(left, f"{plan}=== commit 2026-03-10\n--- export.py\nx = 1\n")
    assert not any(words in brief(snapshot).text for words in ("export orders", "Step 1"))
    assert "export orders" in brief(snapshot, Audience.WORKER, plan="memory-bank/export_plan.md").text


@pytest.mark.parametrize(
    ("path", "note", "left_out", "kept"),
    [
        (
            "DECISIONS.md",
            "## 2026-03-01 Create release 1.4.2\nReason: A bug was found.\n\n## 2026-03-02 Release on Fridays\n",
            "1.4.2",
            "Release on Fridays",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Own keys\nNo shared key. Today we share one key. Callers must send theirs.\n",
            "we share",
            "Callers must send theirs",
        ),
        (
            "CLAUDE.md",
            "## Rules\n\n```\nA=1\n```\n\nThese values are fake. Never print them.\n\nThis project must run offline.\n",
            "These values",
            "This project must run offline",
        ),
        (
            "CLAUDE.md",
            "## Rules\n\nUse tabs.\n\nNever skip these steps. Never push to main.\n\nNever edit those files.\n",
            "those files",
            "Never push to main",
        ),
        (
            "CLAUDE.md",
            "# Shop\n\nNotes on the shop. Read every session.\n\n## Rules\n- Use tabs.\n",
            "Notes on",
            "tabs",
        ),
        ("CLAUDE.md", "## Architecture\n- Orders go through a queue.\n- Mail goes by SMTP (TBD).\n", "SMTP", "queue"),
        (
            "CLAUDE.md",
            "## Architecture\nOrders go through a queue.\n\n- [The big picture](/docs)\n",
            "picture",
            "queue",
        ),
        (
            "PLAN.md",
            "# Plan\n\n## Phase 1: Search [x]\n\nResults must be useful.\n\n## Phase 2: Mail\n\nMail must be signed.\n",
            "useful",
            "Mail must be signed",
        ),
        (
            "CLAUDE.md",
            "## Reset script\n\n### Safety features\n- It must ask before it drops a table.\n",
            "Safety features",
            "Reset script: It must ask",
        ),
        (
            "CLAUDE.md",
            "## Gotchas\n- **Ids are dual.** The map is in `src/ids.py`.\n- The clock runs in UTC on the server.\n"
            "--- src/ids.py\n--- src/main.py\n=== commit 2026-03-10\n--- src/ids.py (delete)\n",
            "Ids are dual",
            "UTC",
        ),
        ("CLAUDE.md", "## Architecture\n- The API has 12 routes.\n- Orders go through a queue.\n", "12", "queue"),
        ("CLAUDE.md", "## Rules\n- Do not add search in MVP-0.\n- Do not render in the cloud.\n", "search", "cloud"),
        ("CLAUDE.md", "## Rules\n- Do not undo them.\n- Write tests and run them.\n", "undo", "run them"),
        ("CLAUDE.md", "## Rules\n- Both must pass.\n- Tests must pass.\n", "Both", "Tests must pass"),
        ("CLAUDE.md", "## Rules\n- Never break the rule above.\n- Keep load below 5.\n", "above", "below 5"),
        ("CLAUDE.md", "## Workflow\n1. Make the fix\n2. Never push to main\n", "Make the fix", "Never push"),
        ("CLAUDE.md", "# Shop\n\nGuidelines for coding agents in the shop.\n\n- Use tabs.\n", "Guidelines", "tabs"),
        (
            "CLAUDE.md",
            "## Rules\n\nTwo things about reading that line:\n- Never trust its method.\n\n## Style\n- Use tabs.\n",
            "trust",
            "tabs",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Refactor the wizard to load JSON\n\n## 2026-03-02 Prices are kept in whole cents\n",
            "wizard",
            "cents",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 User keys are stored on the server\n\n"
            "## 2026-03-02 The browser is the account\nUser keys must not be stored on the server.\n",
            "are stored",
            "must not be stored",
        ),
        ("CLAUDE.md", "## Rules\n- Calls must be paced (15 a minute).\n- Use tabs.\n", "paced", "tabs"),
        (
            "CLAUDE.md",
            "## Rules\n- Use tabs.\n\nAfter each phase:\n1. Never skip the note\n2. Sum up\n",
            "skip",
            "tabs",
        ),
        (
            "CLAUDE.md",
            "## Decisions\n- Name the ticket that brought the decision\n- Never use floats\n",
            "ticket",
            "floats",
        ),
        ("CLAUDE.md", "## Gotchas\n- `findRow()` takes either id.\n- The relay drops mail.\n", "findRow", "relay"),
        (
            "CLAUDE.md",
            "## Commands\n```sh\n# Good\nnpm test\n\n# Avoid\ncd app && npm run build\n```\n",
            "build",
            "npm test",
        ),
        ("CLAUDE.md", "## Rules\n- I must read the memory bank before each task.\n- Use tabs.\n", "memory", "tabs"),
        (
            "CLAUDE.md",
            "## Testing\n```sh\ncd it\ndb up\ndb reset\ncd ..\nnpm test\ncd it\ndb stop\n```\n## Rules\n- Use tabs.\n",
            "cd it",
            "tabs",
        ),
        (
            "CLAUDE.md",
            "## Decisions\n- Facing [problem], we chose [solution] for all.\n- Never use floats\n",
            "Facing",
            "floats",
        ),
        ("memory-bank/productContext.md", "## Project Goal\n\n* Let a small shop take orders.\n", "Limits", "Project:"),
    ],
)
def test_a_line_that_would_mislead_or_say_nothing_is_left_out(tmp_path, path, note, left_out, kept):
    text = brief(now(tmp_path, f"=== commit 2026-03-09\n--- {path}\n{note}")).text
    assert (left_out in text, kept in text) == (False, True)


def test_a_description_grows_old_and_a_rule_or_a_reason_does_not(tmp_path):
    note = "## Architecture\n- Orders go through a queue.\n- Mail is sent late because the relay is slow.\n"
    note += "- Never charge a card twice.\n"
    assert "queue" in brief(now(tmp_path, f"=== commit 2026-01-01\n--- CLAUDE.md\n{note}")).text
    later = "".join(f"=== commit 2026-02-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    text = brief(now(tmp_path, later)).text
    assert ("queue" in text, "relay" in text, "twice" in text) == (False, True, True)


def test_a_version_that_is_stale_on_one_line_is_left_out_on_every_line(tmp_path):
    note = "- Language: TypeScript 5.9\n- Never use syntax beyond TypeScript 5.9 in this app.\n- Never use tabs.\n"
    manifest = '--- package.json\n{"devDependencies": {"typescript": "6.0.3"}}\n'
    text = brief(now(tmp_path, f"=== commit 2026-01-01\n--- CLAUDE.md\n{note}{manifest}")).text
    assert ("5.9" in text, "tabs" in text) == (False, True)


def test_an_old_list_of_next_steps_is_left_out(tmp_path):
    note = "--- memory-bank/activeContext.md\n## Next steps\n- Set up the database\n"
    assert "database" in brief(now(tmp_path, f"=== commit 2026-01-01\n{note}")).text
    later = "".join(f"=== commit 2026-02-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    assert "database" not in brief(now(tmp_path, later)).text


def test_lines_under_one_heading_keep_their_order(tmp_path):
    note = "## Release rules for the till\n1. Never skip the tag.\n2. NEVER publish before the tag is pushed.\n"
    text = brief(now(tmp_path, f"--- CLAUDE.md\n{note}")).text
    assert text.index("skip") < text.index("publish")


def _brief_of(tmp_path, path, note):
    return brief(now(tmp_path, f"=== commit 2026-03-09\n--- {path}\n{note}")).text


@pytest.mark.parametrize(
    ("path", "note", "line"),
    [
        (
            "CLAUDE.md",
            "## Rules\n\nThree guards protect the till:\n- The lock. Never open the drawer without it.\n"
            "- A bell\n- A camera\n",
            "- Three guards protect the till, including: The lock. Never open the drawer without it\n",
        ),
        (
            "CLAUDE.md",
            "## Card fees\n\nTwo rules follow from this:\n- Never round a fee down.\n- Never hide a fee.\n",
            "- Card fees:\n  - Never round a fee down.\n",
        ),
        (
            "CLAUDE.md",
            "## Rules\n\nYou must take these steps before a release:\n1. Never work on main\n"
            "2. Run `npm test`\n3. Ring the bell\n",
            "these steps before a release: Never work on main; Run `npm test`; Ring the bell\n",
        ),
        (
            "CLAUDE.md",
            "## Commands\n\n**One test only** — the script drops its arguments. Use `npx`:\n\n```sh\nnpx jest a\n```\n",
            "- One test only: Use `npx`: `npx jest a`",
        ),
        (
            "CLAUDE.md",
            "## Layers\n\n**Billing** — invoices and tax\n- Totals must be whole cents.\n",
            "Billing: Totals must be whole cents.",
        ),
        (
            ".cursor/rules/addon.mdc",
            "# Writing a new add-on\n\n## Rules\n- Never reuse a port.\n",
            "- Writing a new add-on: Never reuse a port.",
        ),
        (
            "CLAUDE.md",
            "## Rules\n- Always run the reset procedure before a demo.\n",
            "before a demo. (see CLAUDE.md)",
        ),
        (
            "DECISIONS.md",
            "## D1: Sell in shops and kiosks\n\nUse one till.\n\n- Bath is first. Deferred: kiosks, web shops.\n",
            "(D1) [put off at the time: kiosks, web shops]",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Always round on all three screens\n\nThe cart, the till and the bill show cents.\n",
            "The cart, the till and the bill",
        ),
        (
            "docs/adr/0001-relay.md",
            "# Postfix for Outbound Relay\n\nDate: 2026-01-05\n\n## Decision\n\nMoved the shop's mail to a relay.\n",
            "Relay: Moved the shop's mail to a relay.",
        ),
        (
            "docs/adr/0001-mail.md",
            "# Mail goes out in batches\n\nIt is slow.\n\nWe tried a pool. We decided to send mail hourly.\n",
            "We decided to send mail hourly.",
        ),
        (
            "DECISIONS.md",
            "| Id | Decision |\n|---|---|\n| D1 | The mode must be `on \\| off` |\n",
            "`on | off`",
        ),
        (
            "README.md",
            "# Shop\n\n```sh\ngit clone https://example.com/shop.git\ncd shop\nnpm test\n```\n",
            "Commands:\n- `npm test`",
        ),
    ],
)
def test_a_line_comes_with_what_it_needs(tmp_path, path, note, line):
    assert line in _brief_of(tmp_path, path, note)


@pytest.mark.parametrize(
    ("path", "note", "left_out", "kept"),
    [
        (
            "DECISIONS.md",
            "## D1: Receipts go by mail\n\n**Rejected:** a printer.\n\n**Why:** nobody asked for it.\n\n"
            "The paper worry is real and has another answer.\n\n**An old claim is wrong and best forgotten.**\n",
            ("nobody asked", "paper worry", "old claim"),
            "Receipts go by mail",
        ),
        (
            "DECISIONS.md",
            "## D1: Keep a manual\n\nWrite the manual in Markdown. Defer the index until someone asks.\n",
            ("index",),
            "in Markdown",
        ),
        (
            "DECISIONS.md",
            "## 2026-03-01 Stage B\n\nThe launch must stay closed.\n\n## 2026-03-02 Prices must be whole cents\n",
            ("launch",),
            "cents",
        ),
        (
            "PLAN.md",
            "# Plan\n\n## Tasks\n- [ ] Dark mode (deferred)\n- [ ] Send deferred mail\n**Result:** all is sent\n",
            ("Dark mode", "Result"),
            "- Send deferred mail\n",
        ),
        (
            "CLAUDE.md",
            f"## Rules\n- Never store a bare hash. (1) A {'very ' * 90}long story. Second, logs must be cleaned too.\n",
            ("Second",),
            "bare hash",
        ),
        ("CLAUDE.md", "## Rules\n- Be careful when editing things\n- Use tabs.\n", ("careful",), "tabs"),
        (
            "CLAUDE.md",
            "## Forbidden\n\nPushing, deploying.\n\nChats share one queue. Never give a chat a tool.\n",
            ("Forbidden: Chats",),
            "Never give a chat a tool",
        ),
        (
            "memory-bank/activeContext.md",
            "## Next steps\n\nAn hour in all.\n\n- Wire up the refund button\n- Buyers can now pay by card\n",
            ("An hour", "by card"),
            "refund button",
        ),
        (
            "CLAUDE.md",
            "## Rules\n- Never use tabs (see below). [Example](https://example.com)\n",
            ("below", "Exa"),
            "tabs",
        ),
    ],
)
def test_words_that_lean_on_what_is_not_given_are_left_out(tmp_path, path, note, left_out, kept):
    text = _brief_of(tmp_path, path, note)
    assert ([words for words in left_out if words in text], kept in text) == ([], True)


def test_a_trap_in_a_function_lasts_until_that_is_rewritten(tmp_path):
    note = "## Gotchas\n- `list_rows` returns the rows in a random order.\n"
    note += "--- rows.py\ndef list_rows(r):\n    return set(r)\n"
    assert "random order" in _brief_of(tmp_path, "CLAUDE.md", note)
    beside = "=== commit 2026-03-10\n--- rows.py\nimport os\n\n\ndef list_rows(r):\n    return set(r)\n"
    assert "random order" in brief(now(tmp_path, beside)).text
    mended = "=== commit 2026-03-11\n--- rows.py\ndef list_rows(r):\n    return sorted(r)\n"
    assert "random order" not in brief(now(tmp_path, mended)).text


def test_the_rules_of_an_old_ticket_are_over(tmp_path):
    plan = "# Plan\n\n## SHOP-101 Search\n\n- Search must not write to the ledger.\n\n## Rules\n- Never use floats.\n"
    assert "ledger" in _brief_of(tmp_path, "PLAN.md", f"{plan}\n## Tasks\n- [ ] Ship it\n")
    later = "".join(f"=== commit 2026-04-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    text = brief(now(tmp_path, later)).text
    assert ("ledger" in text, "floats" in text) == (False, True)


def test_a_decision_that_has_a_later_exception_is_left_out(tmp_path):
    log = "## D1: Receipts are printed at the till only\n\n## D2: Allow receipts to be printed outside the till\n"
    text = _brief_of(tmp_path, "DECISIONS.md", log)
    assert ("(D1)" in text, "(D2)" in text) == (False, True)


def test_an_old_decision_is_given_without_its_sweeping_details(tmp_path):
    log = "## D1: Sessions\n\nKeep sessions in a cookie. All cookies expire in a day. Every cookie must be signed.\n"
    assert "expire" in _brief_of(tmp_path, "DECISIONS.md", log)
    later = "".join(f"=== commit 2026-04-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    assert "- Keep sessions in a cookie. Every cookie must be signed." in brief(now(tmp_path, later)).text


def test_a_denial_lasts_until_the_code_takes_the_thing_up_but_a_ban_stays(tmp_path):
    note = "## Rules\n- The storefront never imports `ledger`.\n- Never import `ledger` in a template.\n"
    assert "storefront" in _brief_of(tmp_path, "CLAUDE.md", f"{note}--- books.py\nimport ledger\n")
    text = brief(now(tmp_path, "=== commit 2026-03-10\n--- front.py\nimport ledger\n")).text
    assert ("storefront" in text, "in a template" in text) == (False, True)


def test_a_trap_is_over_when_the_module_that_it_names_is_deleted(tmp_path):
    note = "## Gotchas\n- The price-poller hides its errors on purpose.\n--- price-poller.js\nlet a;\n"
    assert "poller" in _brief_of(tmp_path, "CLAUDE.md", note)
    (tmp_path / "price-poller.js").unlink()
    assert "poller" not in brief(now(tmp_path, "=== commit 2026-03-10\n--- b.js\nlet b;\n")).text


def test_one_rule_in_two_wordings_is_given_once_as_a_limit(tmp_path):
    note = "## Gotchas\n- Base images pinned to a digest: never use floating tags.\n"
    note += "--- AGENTS.md\n## Invariants\n- Base images are pinned to a long sha256 digest, not floating tags.\n"
    text = _brief_of(tmp_path, "CLAUDE.md", note)
    assert (text.count("Base images"), text.startswith("Limits (")) == (1, True)


def test_the_safety_features_of_a_script_are_no_limits(tmp_path):
    note = "## Wipe script\n### Safety features\n- Scratch data goes at once (no prompt)\n"
    assert "Limits" not in _brief_of(tmp_path, "CLAUDE.md", note)


def test_a_heading_comes_without_a_claim_of_its_own(tmp_path):
    note = "## Webhooks (the only public code)\n- Never trust a webhook's sender.\n"
    assert "- Webhooks: Never trust" in _brief_of(tmp_path, "CLAUDE.md", note)


def test_an_index_does_not_repeat_the_title_of_a_record(tmp_path):
    case = "# Postfix for Outbound Relay\n\n## Decision\n\nSend the shop's mail through one host of our own.\n"
    case += "--- CLAUDE.md\n## Decisions\n- Postfix for Outbound Relay\n"
    assert _brief_of(tmp_path, "docs/adr/0001-relay.md", case).count("Postfix") == 1


def test_the_stack_is_what_the_code_uses(tmp_path):
    case = "flask\nsqlalchemy\ngunicorn\n--- app.py\nimport flask\n"
    assert "Stack:\n- Python, Flask\n" in _brief_of(tmp_path, "requirements.txt", case)


def test_a_readme_says_what_the_project_is_but_not_what_it_never_does(tmp_path):
    readme = "> **Owner:** Ana\n\n# Till\n\nTill is a cash register for market stalls. It never loses a sale.\n"
    assert "Project:\n- Till is a cash register for market stalls.\n" in _brief_of(tmp_path, "README.md", readme)


def test_a_caption_goes_with_the_sentence_that_explained_it(tmp_path):
    note = "## Gotchas\n- **Only on Linux.** `open_drawer()` reads the serial port.\n--- till.py\nx = 1\n"
    assert "Linux" not in _brief_of(tmp_path, "CLAUDE.md", note)


@pytest.mark.parametrize(("also", "is_given"), [("also ", False), ("", True)])
def test_a_record_that_only_adds_to_something_else_is_left_out(tmp_path, also, is_given):
    record = f"# Void unpaid orders after a timeout\n\n## Decision\n\nVoiding is {also}offered for a parked order.\n"
    assert ("Void" in _brief_of(tmp_path, "docs/adr/0004-void.md", record)) == is_given


def test_a_diary_entry_that_goes_on_from_the_same_day_is_left_out(tmp_path):
    log = "## 2026-03-01 Refunds need a receipt, second try the same day\n\n## 2026-03-02 Prices must be whole cents\n"
    text = _brief_of(tmp_path, "DECISIONS.md", log)
    assert ("Refunds" in text, "cents" in text) == (False, True)


def test_a_name_that_is_a_mere_word_is_not_listed(tmp_path):
    text = _brief_of(tmp_path, "CLAUDE.md", "## Key names\n- `basket`\n- `PriceList`\n")
    assert "Names:\n- PriceList\n\n" in text
