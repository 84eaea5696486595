"""However many things are alike, the last one is checked too, or the result says that it was not."""

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.support.checking import assert_marks, snapshot_of
from tests.support.repos import build


def files(count, text):
    return "".join(text.replace("#N", f"{number:04}") for number in range(count))


def test_the_last_of_many_logs_has_its_own_ids(tmp_path):
    log = "--- p#N/DECISIONS.md\n## D-1: Bill weekly\n\n## D-2: Bill monthly\n\nSupersedes D-1.\n"
    ids = snapshot_of(tmp_path, files(60, log)).ledger.ids
    assert len(ids.citations) == 60
    assert all(ids.target(each).note is each.entry.note for each in ids.citations)


def test_an_id_is_found_in_the_last_of_many_files(tmp_path):
    log = "--- DECISIONS.md\n## D-1: Bill weekly\n\n## D-9: Round up\n\nSupersedes D-5.\n"
    others = files(1001, "--- a/#N.md\n")
    assert_marks(tmp_path, f"{log}{others}--- z/old.md\n## D-5: Bill daily\n")


def test_a_definition_is_found_behind_many_uses(tmp_path):
    uses = files(12, "--- a#N.py\nfrom z import *\napply_fee(max_tries)\n")
    note = "--- CLAUDE.md\n- Prices go through `apply_fee()`. ⟦stale-symbol⟧\n- `max_tries` is 3. ⟦stale-value⟧\n"
    before = f"{note}{uses}--- z.py\nmax_tries = 3\ndef apply_fee(price): ...\n"
    after = f"{uses.replace('apply_fee', 'print')}--- z.py\nmax_tries = 8\n"
    assert_marks(tmp_path, f"=== commit 2026-01-01\n{before}=== commit 2026-01-02\n{after}")


@pytest.mark.parametrize(("count", "rules"), [(3, ["naming-drift"]), (51, [])])
def test_a_plain_word_that_is_everywhere_is_no_near_name(tmp_path, count, rules):
    note = "--- CLAUDE.md\nCall it `Borrower`, not `Patron`.\n" + files(count, "--- a#N.py\nshow(Patron)\n")
    case = f"=== commit 2026-01-01\n{note}=== uncommitted\n--- z.py\nclass Patron: ...\n"
    assert sorted({each.rule for each in check(snapshot_of(tmp_path, case)).findings}) == rules


def test_the_last_of_many_steps_is_compared(tmp_path, monkeypatch):
    monkeypatch.setattr("stilltrue.rules.conflicts.status_conflict.MAX_ALIKE", 2)
    steps = "".join(f"- [x] Phase 2: Export {each}\n" for each in ("loans", "fines", "books", "members"))
    plan = "--- PLAN.md\n- [ ] Phase 2: Export members\n- [ ] Phase 2: Print cards\n"
    report = check(snapshot_of(tmp_path, f"--- CLAUDE.md\n{steps}{plan}"))
    assert ([each.rule for each in report.findings], report.gaps) == (["status-conflict"], [])


@pytest.mark.parametrize(("limit", "gaps"), [(2, [("limit", "PLAN.md")]), (3, [])])
def test_open_work_that_was_not_compared_with_all_is_a_gap(tmp_path, monkeypatch, limit, gaps):
    monkeypatch.setattr("stilltrue.rules.conflicts.status_conflict.MAX_ALIKE", limit)
    steps = "".join(f"- [x] Phase 2: Export {each}\n" for each in ("loans", "fines", "books"))
    report = check(snapshot_of(tmp_path, f"--- CLAUDE.md\n{steps}--- PLAN.md\n- [ ] Phase 2: Print cards\n"))
    assert [(gap.cause, gap.path) for gap in report.gaps] == gaps


@pytest.mark.parametrize("text", ["---\nglobs: src/%.ts\n---\nBe brief.\n", "Views are in `src/%.ts`.\n"])
@pytest.mark.parametrize(("braces", "is_cut"), [(6, False), (8, True)])
def test_braces_that_stand_for_too_many_paths_are_a_gap(tmp_path, text, braces, is_cut):
    path, text = ".cursor/rules/views.mdc", text.replace("%", "{a,b}" * braces)
    build(tmp_path, f"--- {path}\n{text}")
    project = Project(tmp_path)
    for typed in ("", "\nBe kind.\n"):
        gaps = check(project.snapshot({path: text + typed})).gaps
        assert [(gap.cause, gap.path) for gap in gaps] == [("limit", path)] * is_cut
