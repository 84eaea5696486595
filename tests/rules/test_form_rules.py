import json

import pytest

from stilltrue.engine.check import check
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from tests.notes.test_checkpoint_schema import FULL
from tests.support.repos import git
from tests.support.shop import now

RULES = ("long-checkpoint", "incomplete-note", "over-budget", "stale-checkpoint")
ELEVEN = [f"rule {n} holds" for n in range(11)]
PLAN = "--- PLAN.md\n## Goal\nShip.\n## Files to touch\n- a.py\n## Decisions already made\n## Out of scope\n"
SMALL_WINDOW = "--- stilltrue.toml\n[meter]\nwindow = 1000\n--- a.py\n" + "x = 1\n" * 200


def opchain(day=9, **fields):
    data = FULL | {"created_at": "2026-01-01T00:00:00Z", "updated_at": f"2026-03-{day:02}T08:00:00Z"} | fields
    return f"--- .checkpoints/shop.checkpoint.json\n{json.dumps(data)}\n"


def bullets(facts):
    return "".join(f"- Decision: {fact}\n" for fact in facts)


def found(root, case):
    return check(now(root, case), RULES).findings


REPORTED = {
    "11 facts. Keep": f"--- CHECKPOINT.md\nStatus as of turn 3:\n{bullets(ELEVEN)}",
    "has 11 facts": opchain(context_primer={"key_decisions": ELEVEN}),
    "no date or turn": f"--- CHECKPOINT.md\n# Checkpoint\n{bullets(ELEVEN[:2])}",
    "8 days old": opchain(1),
    "4 days old": opchain(5, status="blocked"),
    "lacks 1 newer decision.": opchain(7)
    + "--- DECISIONS.md\n- 2026-03-07: Ship weekly.\n- 2026-03-08: Bill monthly.\n",
    'plan lacks "Open questions"': PLAN,
    'handoff lacks "Decisions made", "Open': "--- HANDOFF.md\n## State\n## Files changed\n## Next steps\n",
    "1 open question.": PLAN + "## Open questions\n- Which bank?\n",
    "more than half of the window of 1,000": PLAN + "## Open questions\n- None\n" + SMALL_WINDOW,
}
QUIET = {
    "ten facts and names": f"--- CHECKPOINT.md\nStatus as of turn 3:\n{bullets(ELEVEN[:10])}- Names: a\n- Next: b\n",
    "a checkpoint in prose": "--- CHECKPOINT.md\n# Checkpoint 2025-01-01\n" + "- All is well\n" * 12,
    "the short form": '--- .checkpoints/a.checkpoint.json\n{"decisions": ["a"]}',
    "complete, and recent enough": opchain(1, status="complete", context_primer={"key_decisions": ELEVEN}),
    "failed": opchain(1, status="failed"),
    "it has the new decision": opchain(7, context_primer={"key_decisions": ["Bill monthly (from D2)"]})
    + "--- DECISIONS.md\n## D2: Bill monthly\nDate: 2026-03-08\n",
    "a plan by phases": "--- PLAN.md\n## Goal\nShip.\n## Phase 1\n- [ ] `a.py`\n## Open questions\n- Which?\n"
    + SMALL_WINDOW,
    "a free handoff": "--- HANDOFF.md\n## Status\nFine.\n## Next steps\n- Ship\n",
    "a plan still being written": "=== uncommitted\n" + PLAN + "## Open questions\n- Which bank?\n",
    "a line range that fits": PLAN.replace("a.py", "a.py:1-20") + "## Open questions\nNone.\n" + SMALL_WINDOW,
}


@pytest.mark.parametrize("message", REPORTED)
def test_reported_as_info(tmp_path, message):
    (finding,) = found(tmp_path, REPORTED[message])
    assert message in finding.message
    assert finding.severity == "info"


@pytest.mark.parametrize("name", QUIET)
def test_quiet(tmp_path, name):
    assert found(tmp_path, QUIET[name]) == []


def test_many_commits_behind(tmp_path):
    now(tmp_path, "=== commit 2026-03-01\n")
    stamp = opchain(stilltrue={"commit": git(tmp_path, "rev-parse", "HEAD")})
    (finding,) = found(tmp_path, "=== commit 2026-03-02\n" * 25 + stamp)
    assert "is 25 commits behind" in finding.message


def test_the_fix_adds_the_missing_section(tmp_path):
    (finding,) = found(tmp_path, PLAN + "- Tax\n\n## Notes\nMine.\n")
    write(tmp_path, by_file(next(iter(finding.fixes())).edits))
    assert (tmp_path / "PLAN.md").read_text().endswith("- Tax\n\n## Open questions\n\n- None\n\n## Notes\nMine.\n")
    assert found(tmp_path, "") == []
