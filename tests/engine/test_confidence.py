"""Which findings are warnings, and which places make one finding."""

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.finding import Severity
from tests.support.checking import snapshot_of, warnings_in


def any_in(count):
    old = "".join(f"--- src/part{number:02}.ts\nexport let value: any;\n" for number in range(count))
    return f"=== commit 2026-02-02\n--- CLAUDE.md\n- Never use `any`.\n{old}"


def test_a_ban_that_a_few_files_break_is_reported_in_each(tmp_path):
    found = warnings_in(snapshot_of(tmp_path, any_in(10)))
    assert [each.at.path for each in found] == [f"src/part{number:02}.ts" for number in range(10)]


def test_a_ban_that_old_code_is_full_of_is_reported_once_and_on_new_lines(tmp_path):
    edit = "=== uncommitted\n--- src/part03.ts\nexport let value: any;\nexport let fresh: any;\n"
    on_note, on_line = warnings_in(snapshot_of(tmp_path, any_in(11) + edit))
    assert (str(on_note.at), str(on_line.at)) == ("CLAUDE.md:1", "src/part03.ts:2")
    assert on_note.message.startswith("11 files go against “Never use `any`”")
    assert len({each.at.path for each in on_note.related}) == 11


def test_a_doubtful_ban_that_the_code_broke_from_the_start_was_misread(tmp_path):
    case = """
        === commit 2026-02-02
        --- CLAUDE.md
        - The fare table is pure logic (no SQLAlchemy).
        --- store.py
        import sqlalchemy
    """
    assert check(snapshot_of(tmp_path, case)).findings == []


def test_paths_that_one_commit_moved_are_one_warning_with_one_fix(tmp_path):
    names = ["tide", "wind", "swell", "fog", "ice", "rain"]
    note = "".join(f"- See `src/{name}.py`.\n" for name in names)
    files = "".join(f"--- src/{name}.py\n{name} = 1\n" for name in names)
    moves = "".join(f"--- src/{name}.py -> sea/{name}.py\n" for name in names)
    case = f"=== commit 2026-02-02\n--- CLAUDE.md\n{note}{files}=== commit 2026-03-02\n{moves}"
    (finding,) = warnings_in(snapshot_of(tmp_path, case))
    follow = next(iter(finding.fixes()))
    assert finding.message.endswith("The same goes for 5 more.")
    assert (follow.safe, [edit.text for edit in follow.edits]) == (True, [f"sea/{name}.py" for name in names])


def test_a_style_that_the_files_around_do_not_follow_is_a_hint(tmp_path):
    old = "".join(f"--- web/part{number}.js\nrun();\n" for number in range(4))
    case = f"=== commit 2026-02-02\n--- CLAUDE.md\n- No semicolons.\n{old}=== uncommitted\n--- web/new.js\nrun();\n"
    found = check(snapshot_of(tmp_path, case)).findings
    assert [(each.rule, each.severity) for each in found] == [("style-drift", Severity.HINT)]


def test_a_doubtful_ban_from_before_there_was_code_was_misread(tmp_path):
    note = "--- CLAUDE.md\n- The fare table is pure logic (no SQLAlchemy).\n"
    code = "".join(f"--- part{number}.py\nrows = 1\n" for number in range(20))
    case = f"=== commit 2026-02-02\n{note}=== commit 2026-03-02\n{code}--- store.py\nimport sqlalchemy\n"
    assert check(snapshot_of(tmp_path, case)).findings == []


def test_a_folder_did_not_go_where_only_one_of_its_files_went(tmp_path):
    case = """
        === commit 2026-02-02
        --- CLAUDE.md
        The stack is described in `deploy/`.
        --- deploy/stack.tf
        region = "north"
        --- deploy/fares.json
        {"adult": 4}
        === commit 2026-03-02
        --- deploy/stack.tf (delete)
        --- deploy/fares.json -> till/fares.json
    """
    (finding,) = warnings_in(snapshot_of(tmp_path, case))
    assert finding.message.startswith("`deploy/` was deleted")


def test_a_contradiction_that_has_stood_for_ten_commits_is_a_hint(tmp_path):
    notes = "=== commit 2026-02-02\n--- CLAUDE.md\n- Use lodash.\n--- AGENTS.md\n- Never use lodash.\n"
    work = "".join(f"=== commit 2026-03-{day:02}\n--- days.txt\n{day}\n" for day in range(1, 10))
    assert len(warnings_in(snapshot_of(tmp_path, notes + work))) == 1
    found = check(snapshot_of(tmp_path, "=== commit 2026-04-01\n--- days.txt\nlast\n")).findings
    assert [(each.rule, each.severity) for each in found] == [("contradiction", Severity.HINT)]


def test_two_decisions_that_contradict_by_their_titles_stay_a_warning(tmp_path):
    log = "# Decisions\n\n## D-1: Use PostgreSQL as the database\n\n## D-2: Use SQLite as the database\n"
    work = "".join(f"=== commit 2026-03-{day:02}\n--- days.txt\n{day}\n" for day in range(1, 12))
    (finding,) = warnings_in(snapshot_of(tmp_path, f"=== commit 2026-02-02\n--- DECISIONS.md\n{log}{work}"))
    assert finding.rule == "unmarked-reversal"


def test_a_committed_test_may_panic(tmp_path):
    code = 'package a\n\nfunc f() { panic("no") }\n'
    case = f"=== commit 2026-02-02\n--- CLAUDE.md\n- Never panic.\n--- a.go\n{code}--- a_test.go\n{code}"
    assert [each.at.path for each in warnings_in(snapshot_of(tmp_path, case))] == ["a.go"]


def test_a_folder_of_a_go_module_is_not_its_name(tmp_path):
    module = "--- go.mod\nmodule shop\n\nrequire example.com/cloud/sdk/config v1.0.0\n"
    vocabulary = snapshot_of(tmp_path, module).vocabulary
    assert (vocabulary.named("config"), bool(vocabulary.named("example.com/cloud/sdk/config"))) == (None, True)


@pytest.mark.parametrize(("done", "count"), [("Sign-up and billing", 0), ("Archive old sessions", 1)])
def test_a_title_after_a_tick_tells_two_phases_apart(tmp_path, done, count):
    case = f"--- CLAUDE.md\n- Phase 1 ✅: {done}\n--- PLAN.md\n- [ ] **Phase 1: Archive old sessions**\n"
    assert len(warnings_in(snapshot_of(tmp_path, case))) == count
