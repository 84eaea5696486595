"""What stops being given as the repository moves on."""

from stilltrue.features.brief.briefs import Audience, brief
from tests.support.briefs import brief_of
from tests.support.checking import snapshot_of
from tests.support.shop import now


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


def test_a_trap_in_a_function_lasts_until_that_is_rewritten(tmp_path):
    note = "## Gotchas\n- `list_rows` returns the rows in a random order.\n"
    note += "--- rows.py\ndef list_rows(r):\n    return set(r)\n"
    assert "random order" in brief_of(tmp_path, "CLAUDE.md", note)
    beside = "=== commit 2026-03-10\n--- rows.py\nimport os\n\n\ndef list_rows(r):\n    return set(r)\n"
    assert "random order" in brief(now(tmp_path, beside)).text
    mended = "=== commit 2026-03-11\n--- rows.py\ndef list_rows(r):\n    return sorted(r)\n"
    assert "random order" not in brief(now(tmp_path, mended)).text


def test_the_rules_of_an_old_ticket_are_over(tmp_path):
    plan = "# Plan\n\n## SHOP-101 Search\n\n- Search must not write to the ledger.\n\n## Rules\n- Never use floats.\n"
    assert "ledger" in brief_of(tmp_path, "PLAN.md", f"{plan}\n## Tasks\n- [ ] Ship it\n")
    later = "".join(f"=== commit 2026-04-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    text = brief(now(tmp_path, later)).text
    assert ("ledger" in text, "floats" in text) == (False, True)


def test_an_old_decision_is_given_without_its_sweeping_details(tmp_path):
    log = "## D1: Sessions\n\nKeep sessions in a cookie. All cookies expire in a day. Every cookie must be signed.\n"
    assert "expire" in brief_of(tmp_path, "DECISIONS.md", log)
    later = "".join(f"=== commit 2026-04-{n + 1:02}\n--- m{n}.py\n" for n in range(10))
    assert "- Keep sessions in a cookie. Every cookie must be signed." in brief(now(tmp_path, later)).text


def test_a_denial_lasts_until_the_code_takes_the_thing_up_but_a_ban_stays(tmp_path):
    note = "## Rules\n- The storefront never imports `ledger`.\n- Never import `ledger` in a template.\n"
    assert "storefront" in brief_of(tmp_path, "CLAUDE.md", f"{note}--- books.py\nimport ledger\n")
    text = brief(now(tmp_path, "=== commit 2026-03-10\n--- front.py\nimport ledger\n")).text
    assert ("storefront" in text, "in a template" in text) == (False, True)


def test_a_trap_is_over_when_the_module_that_it_names_is_deleted(tmp_path):
    note = "## Gotchas\n- The price-poller hides its errors on purpose.\n--- price-poller.js\nlet a;\n"
    assert "poller" in brief_of(tmp_path, "CLAUDE.md", note)
    (tmp_path / "price-poller.js").unlink()
    assert "poller" not in brief(now(tmp_path, "=== commit 2026-03-10\n--- b.js\nlet b;\n")).text
