import json
import sys

import pytest
from lsprotocol import types

from tests.support.lsp import editing, held_git, until
from tests.support.repos import stilltrue

LOG = "# Decisions\n\n## D-1: Use PostgreSQL as the database\n\nStatus: Accepted\n"
RIVAL = "- Use SQLite as the database.\n"
AGREED = f"--- DECISIONS.md\n{LOG}--- AGENTS.md\n- Keep functions short.\n"
DISPUTED = f"--- DECISIONS.md\n{LOG}--- AGENTS.md\n{RIVAL}"


async def test_unsaved_text_marks_both_sides_and_closing_it_clears_them(tmp_path):
    async with editing(tmp_path, AGREED, rulePages="file:///pages") as editor:
        editor.open("AGENTS.md")
        editor.change("AGENTS.md", RIVAL)
        [here] = await editor.warned("AGENTS.md", "contradiction")
        [there] = await editor.warned("DECISIONS.md", "contradiction")
        assert here.related_information[0].location == types.Location(editor.uri("DECISIONS.md"), there.range)
        assert there.related_information[0].location == types.Location(editor.uri("AGENTS.md"), here.range)
        assert here.code_description.href == "file:///pages/contradiction.md"

        editor.close("AGENTS.md")
        await editor.warned("AGENTS.md")
        await editor.warned("DECISIONS.md")


async def test_files_that_come_and_go_on_disk_are_followed_even_if_their_tab_stays(tmp_path):
    async with editing(tmp_path, AGREED) as editor:
        await editor.request("stilltrue/decisions")
        (tmp_path / "CLAUDE.md").write_text(RIVAL)
        editor.changed_on_disk("CLAUDE.md")
        await editor.warned("CLAUDE.md", "contradiction")
        editor.open("CLAUDE.md")
        (tmp_path / "CLAUDE.md").unlink()
        editor.changed_on_disk("CLAUDE.md")
        await editor.warned("CLAUDE.md")


async def test_what_no_watcher_saw_is_noticed_when_the_window_gets_the_focus(tmp_path):
    async with editing(tmp_path, AGREED) as editor:
        await editor.request("stilltrue/decisions")
        (tmp_path / "CLAUDE.md").write_text(RIVAL)
        editor.client.protocol.notify("stilltrue/refresh", {})
        await editor.warned("CLAUDE.md", "contradiction")


@pytest.mark.parametrize(("unit", "width"), [("utf-8", 7), ("utf-16", 3), ("utf-32", 2)])
async def test_columns_are_in_the_clients_unit_and_only_line_ends_end_lines(tmp_path, unit, width):
    async with editing(tmp_path, AGREED, unit=unit) as editor:
        editor.open("AGENTS.md", "Intro\f\u2028text.\r\n\r- Use SQLite as the database.\n")
        [plain] = await editor.warned("AGENTS.md", "contradiction")
        assert plain.range.start.line == 2
        editor.change("AGENTS.md", editor.texts["AGENTS.md"].replace("- Use", "- 🚀✅ Use"))
        await until(lambda: editor.diagnostics("AGENTS.md") != [plain])
        [wide] = await editor.warned("AGENTS.md", "contradiction")
        assert wide.range.end.character == plain.range.end.character + width + 1


async def test_the_editor_and_the_command_line_agree(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        [finding] = json.loads(stilltrue(tmp_path, "check", "--format=json").stdout)["findings"]
        [shown] = await editor.warned(finding["path"], finding["rule"])
        assert f"{shown.message} Supersede one of them." == finding["message"]
        assert shown.range.start == types.Position(finding["line"] - 1, finding["column"] - 1)


async def test_a_repeated_fault_is_marked_at_each_place_in_code_and_once_in_a_note(tmp_path):
    rule = '- Keep logs off stdout.\n  <!-- check: {forbid: "console.log"} -->\n'
    plan = "".join(f"## Phase {number} ✅\n\n- [ ] Add a form\n- [ ] Add a page\n\n" for number in (1, 2))
    case = f"--- AGENTS.md\n{rule}--- PLAN.md\n# Plan\n\n{plan}--- a.js\nconsole.log(1);\nconsole.log(2);\n"
    async with editing(tmp_path, case) as editor:
        await editor.warned("a.js", "pattern-drift", "pattern-drift")
        await editor.warned("PLAN.md", "status-conflict")
        levels = [each.severity for each in editor.diagnostics("PLAN.md") if each.code == "status-conflict"]
        assert levels == [types.DiagnosticSeverity.Warning, types.DiagnosticSeverity.Hint]


async def test_opening_a_file_is_no_change_to_it(tmp_path):
    code = "--- admin/a.py\nx = 1\r\ny = 2\nz = 3\n--- admin/b.py\n\0\0\1\n--- admin/c.py\n"
    async with editing(
        tmp_path, f"=== commit 2026-03-02\n--- PLAN.md\n## Out of scope\n\n- `admin/`\n{code}"
    ) as editor:
        editor.open("admin/a.py", "x = 1\ny = 2\nz = 3\n")
        editor.open("admin/b.py")
        editor.open("admin/c.py", "edited = True\n")
        await editor.warned("admin/c.py", "scope-drift")
        assert editor.diagnostics("admin/a.py") == editor.diagnostics("admin/b.py") == []


async def test_a_broken_note_or_setting_hides_nothing_else(tmp_path):
    async with editing(tmp_path, f"{DISPUTED}--- PLAN.md\n\0\0\0\1\n--- stilltrue.toml\n[rules\n") as editor:
        await editor.warned("PLAN.md", "unreadable-note")
        await editor.warned("stilltrue.toml", "unreadable-note")
        await editor.warned("AGENTS.md", "contradiction")
        assert editor.client.messages == []


async def test_each_workspace_folder_is_its_own_project(tmp_path):
    case = f"--- a/DECISIONS.md\n{LOG}--- b/AGENTS.md\n{RIVAL}" + DISPUTED.replace("--- ", "--- c d/")
    async with editing(tmp_path, case, folders=["a", "b"]) as editor:
        assert [each["label"] for each in (await editor.request("stilltrue/decisions", "b"))["notes"]] == ["AGENTS.md"]

        def move(**change):
            event = types.WorkspaceFoldersChangeEvent(**{"added": [], "removed": []} | change)
            editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

        third = [types.WorkspaceFolder(editor.uri("c d"), "c d")]
        move(added=third)
        await editor.warned("c d/AGENTS.md", "contradiction")
        move(removed=third)
        await editor.warned("c d/AGENTS.md")
        assert editor.diagnostics("b/AGENTS.md") == []


async def test_a_nested_project_is_checked_while_one_of_its_files_is_open(tmp_path):
    case = f"{AGREED}--- app/stilltrue.toml\n" + DISPUTED.replace("--- ", "--- app/")
    async with editing(tmp_path, case) as editor:
        editor.open("app/AGENTS.md")
        await editor.warned("app/DECISIONS.md", "contradiction")
        assert editor.diagnostics("DECISIONS.md") == []
        editor.close("app/AGENTS.md")
        await editor.warned("app/DECISIONS.md")


async def test_with_no_folder_an_open_note_brings_in_its_project(tmp_path):
    async with editing(tmp_path, f"--- DECISIONS.md\n{LOG}--- .cursor/rules/db.mdc\n{RIVAL}", folders=[]) as editor:
        editor.open(".cursor/rules/db.mdc")
        await editor.warned("DECISIONS.md", "contradiction")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
async def test_answers_keep_the_clients_spelling_of_a_linked_folder(tmp_path):
    (tmp_path / "link").symlink_to("real")
    async with editing(tmp_path, AGREED.replace("--- ", "--- real/"), folders=["link"]) as editor:
        editor.open("link/AGENTS.md", RIVAL)
        await editor.warned("link/AGENTS.md", "contradiction")
        await editor.warned("link/DECISIONS.md", "contradiction")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize("target", ["AGENTS.md", "guide.md"])
async def test_a_note_that_is_open_through_a_link_is_checked_as_typed(tmp_path, target):
    (tmp_path / "CLAUDE.md").symlink_to(target)
    async with editing(tmp_path, AGREED.replace("AGENTS.md", target)) as editor:
        editor.open("CLAUDE.md", RIVAL)
        [warning] = await editor.warned("CLAUDE.md", "contradiction")
        assert await editor.fixes("CLAUDE.md", warning)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for git is a shell script")
@pytest.mark.parametrize("trusted", [True, False])
async def test_git_runs_only_in_a_trusted_workspace(tmp_path, monkeypatch, trusted):
    def watch_git(_editor):
        (tmp_path / "git").write_text(f"#!/bin/sh\n: > '{tmp_path}/ran'\nexit 1\n")
        (tmp_path / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    case = f"=== commit 2026-03-02\n{DISPUTED}"
    async with editing(tmp_path / "work", case, prepare=watch_git, trusted=trusted) as editor:
        await editor.warned("AGENTS.md", "contradiction")
    assert (tmp_path / "ran").exists() == trusted


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for git is a shell script")
async def test_a_slow_first_check_shows_what_it_has_and_can_be_cancelled(tmp_path, monkeypatch):
    renamed = "--- CLAUDE.md\n- See `src/a.py`.\n--- src/a.py\nx = 1\n=== commit 2026-01-02\n--- src/a.py -> src/b.py\n"
    (tmp_path / "hold").touch()
    hold = held_git(tmp_path, monkeypatch, "--raw")
    async with editing(tmp_path / "work", f"=== commit 2026-01-01\n{DISPUTED}{renamed}", prepare=hold) as editor:
        try:
            await editor.warned("AGENTS.md", "contradiction")
            reports = editor.client.progress_reports
            await until(lambda: any(reports.values()))
            token = list(reports)[-1]
            editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
            await until(lambda: isinstance(reports[token][-1], types.WorkDoneProgressEnd))
            assert editor.diagnostics("CLAUDE.md") == []
        finally:
            (tmp_path / "hold").unlink()
        editor.changed_on_disk("CLAUDE.md")
        await editor.warned("CLAUDE.md", "stale-path")
        assert editor.client.messages == []
