from stilltrue.features.decision.listing import decisions
from tests.support.checking import snapshot_of


def titles(root, case):
    return [each.title for each in decisions(snapshot_of(root, case))]


def test_a_rule_that_cannot_be_checked_is_still_listed(tmp_path):
    case = "--- AGENTS.md\nЭто магазин чая.\n\nНикогда не удаляйте заказы.\n\n## Invariants\n\n- Totals add up.\n"
    assert titles(tmp_path, case) == ["Никогда не удаляйте заказы.", "Totals add up."]


def test_a_title_after_a_time_stamp_ends_with_its_line(tmp_path):
    case = "--- decisionLog.md\n[2026-03-02 10:11:12] - Tea is sold by weight\nBoxes hid the price.\n"
    assert titles(tmp_path, case) == ["Tea is sold by weight"]
