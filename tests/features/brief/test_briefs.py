"""The parts of a brief, its audiences and its budget."""

import json

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import Audience, brief
from stilltrue.features.handoff.handoffs import Told, handoff
from stilltrue.text.tokens import count_tokens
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


def test_the_handoffs_next_steps_come_first(tmp_path):
    shop(tmp_path)
    handoff(Project(tmp_path), Told(next_steps=["Ring the bank"]))
    assert "Next:\n- Ring the bank\n- Work out partial refunds\n- Email the buyer\n" in brief(now(tmp_path)).text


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


def test_a_limit_in_bytes_costs_the_last_facts_and_not_the_ending(tmp_path):
    rules = "".join(f"- Никогда не переименовывайте таблицу {n}.\n" for n in range(40))
    text = brief(shop(tmp_path, f"--- AGENTS.md\n{rules}"), size=2000).text
    assert (1900 < len(text.encode()) <= 2000, "Work out partial refunds" in text) == (True, True)
