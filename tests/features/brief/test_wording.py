"""How a line is worded, and where it stands."""

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import brief
from stilltrue.features.decision.recorder import decide
from tests.support.briefs import brief_of
from tests.support.shop import now


def test_a_short_title_is_not_filled_out_with_its_reason_or_its_link(tmp_path):
    now(tmp_path, "--- DECISIONS.md\n## D1: Ship on Fridays\n")
    decide(Project(tmp_path), "Bill monthly", "cards expire")
    decide(Project(tmp_path), "Ship before noon", amends="D1")
    assert "- Bill monthly — why: cards expire (D2)\n- Ship before noon (D3)\n" in brief(now(tmp_path)).text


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


def test_lines_under_one_heading_keep_their_order(tmp_path):
    note = "## Release rules for the till\n1. Never skip the tag.\n2. NEVER publish before the tag is pushed.\n"
    text = brief(now(tmp_path, f"--- CLAUDE.md\n{note}")).text
    assert text.index("skip") < text.index("publish")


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
    assert line in brief_of(tmp_path, path, note)


def test_one_rule_in_two_wordings_is_given_once_as_a_limit(tmp_path):
    note = "## Gotchas\n- Base images pinned to a digest: never use floating tags.\n"
    note += "--- AGENTS.md\n## Invariants\n- Base images are pinned to a long sha256 digest, not floating tags.\n"
    text = brief_of(tmp_path, "CLAUDE.md", note)
    assert (text.count("Base images"), text.startswith("Limits (")) == (1, True)


def test_the_safety_features_of_a_script_are_no_limits(tmp_path):
    note = "## Wipe script\n### Safety features\n- Scratch data goes at once (no prompt)\n"
    assert "Limits" not in brief_of(tmp_path, "CLAUDE.md", note)


def test_a_heading_comes_without_a_claim_of_its_own(tmp_path):
    note = "## Webhooks (the only public code)\n- Never trust a webhook's sender.\n"
    assert "- Webhooks: Never trust" in brief_of(tmp_path, "CLAUDE.md", note)


def test_an_index_does_not_repeat_the_title_of_a_record(tmp_path):
    case = "# Postfix for Outbound Relay\n\n## Decision\n\nSend the shop's mail through one host of our own.\n"
    case += "--- CLAUDE.md\n## Decisions\n- Postfix for Outbound Relay\n"
    assert brief_of(tmp_path, "docs/adr/0001-relay.md", case).count("Postfix") == 1


def test_the_stack_is_what_the_code_uses(tmp_path):
    case = "flask\nsqlalchemy\ngunicorn\n--- app.py\nimport flask\n"
    assert "Stack:\n- Python, Flask\n" in brief_of(tmp_path, "requirements.txt", case)


def test_a_readme_says_what_the_project_is_but_not_what_it_never_does(tmp_path):
    readme = "> **Owner:** Ana\n\n# Till\n\nTill is a cash register for market stalls. It never loses a sale.\n"
    assert "Project:\n- Till is a cash register for market stalls.\n" in brief_of(tmp_path, "README.md", readme)
