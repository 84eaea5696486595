"""Decisions that are replaced or in dispute."""

from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import brief
from stilltrue.features.checkpoint.checkpoints import checkpoint
from stilltrue.features.decision.recorder import decide
from stilltrue.features.handoff.handoffs import handoff
from tests.support.checking import snapshot_of
from tests.support.shop import now, shop


def test_a_superseded_decision_does_not_come_back_through_its_copies(tmp_path):
    shop(tmp_path)
    checkpoint(Project(tmp_path))
    handoff(Project(tmp_path))
    decide(Project(tmp_path), "Prices are kept in tenths of a cent", supersedes="ADR-2")
    text = brief(now(tmp_path)).text
    assert (tmp_path / "HANDOFF.md").read_text(encoding="utf-8").count("(from ADR-002) (superseded by ADR-003)") == 1
    assert ("whole cents" in text, "tenths" in text, text.count("release branch")) == (False, True, 1)


def test_a_dispute_names_its_place_once(tmp_path):
    text = brief(now(tmp_path, "--- AGENTS.md\nUse lodash.\n--- CLAUDE.md\nNever use lodash.\n")).text
    assert text.count("AGENTS.md:1") == 1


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


def test_the_newer_side_of_a_reversal_stays_in_the_brief(tmp_path):
    log = "## D-1 Invoices are numbered per customer\n\n## D-2 One sequence for all invoices\nSupersedes: D-1\n"
    text = brief(snapshot_of(tmp_path, f"--- DECISIONS.md\n{log}")).text
    assert "):\n- One sequence for all invoices (D-2)\n\n" in text
    assert "per customer" not in text
