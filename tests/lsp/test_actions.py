import pytest
from pygls.exceptions import JsonRpcException

from tests.lsp.test_diagnostics import DISPUTED, LOG
from tests.support.lsp import editing


async def fix_that_supersedes_the_log(editor, path):
    [warning] = await editor.warned(path, "contradiction")
    [fix] = [fix for fix in await editor.fixes(path, warning) if fix.title.startswith("Keep “SQLite”")]
    return fix


async def test_an_open_file_changes_in_the_editor_only(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        editor.open("DECISIONS.md")
        await editor.take(await fix_that_supersedes_the_log(editor, "DECISIONS.md"))
        assert "Superseded" in editor.texts["DECISIONS.md"]
        assert (tmp_path / "DECISIONS.md").read_text() == LOG
        await editor.warned("DECISIONS.md")
        await editor.warned("AGENTS.md")


async def test_a_closed_file_is_shown_and_changes_in_the_editor_with_its_own_line_ends(tmp_path):
    def save_as_windows_does(_editor):
        (tmp_path / "DECISIONS.md").write_text(LOG, encoding="utf-16", newline="\r\n")

    async with editing(tmp_path, DISPUTED, prepare=save_as_windows_does) as editor:
        editor.open("AGENTS.md")
        await editor.take(await fix_that_supersedes_the_log(editor, "AGENTS.md"))
        assert (tmp_path / "DECISIONS.md").read_text("utf-16") == LOG
        [shown], text = editor.previews[0]["files"], editor.texts["DECISIONS.md"]
        assert shown["after"] == text
        assert [each.uri for each in editor.client.shown_documents] == [editor.uri("DECISIONS.md")]
        assert "Superseded" in text
        assert text.count("\n") == text.count("\r\n")
        await editor.warned("AGENTS.md")


async def test_a_fix_that_is_turned_down_changes_nothing(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        editor.open("AGENTS.md")
        editor.takes_previews = False
        await editor.take(await fix_that_supersedes_the_log(editor, "AGENTS.md"))
        assert ((tmp_path / "DECISIONS.md").read_text(), editor.last_edit) == (LOG, None)


async def test_another_editor_is_asked_to_confirm_one_edit_for_all_files(tmp_path):
    names = "--- CHECKPOINT.md\n- Names: formatPrice\n"
    code = "--- a.ts\nexport function formatMoney() {}\n--- b.ts\nimport { formatMoney } from './a'\n"
    async with editing(tmp_path, f"=== commit 2026-01-01\n{names}=== uncommitted\n{code}", extension=False) as editor:
        editor.open("a.ts")
        [warning] = await editor.warned("a.ts", "naming-drift")
        await editor.take((await editor.fixes("a.ts", warning))[0])
        assert "formatMoney" in (tmp_path / "b.ts").read_text()
        assert len(editor.last_edit.document_changes) == 2
        assert [each.needs_confirmation for each in editor.last_edit.change_annotations.values()] == [True]
        assert editor.texts["b.ts"] == "import { formatPrice } from './a'\n"


async def test_a_fix_is_refused_once_its_file_has_changed(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        editor.open("AGENTS.md")
        on_disk = await fix_that_supersedes_the_log(editor, "AGENTS.md")
        (tmp_path / "DECISIONS.md").write_text(f"{LOG}\nTheirs.\n")
        with pytest.raises(JsonRpcException, match=r"DECISIONS\.md"):
            await editor.take(on_disk)
        assert (tmp_path / "DECISIONS.md").read_text() == f"{LOG}\nTheirs.\n"

        editor.open("DECISIONS.md")
        in_editor = await fix_that_supersedes_the_log(editor, "AGENTS.md")
        editor.change("DECISIONS.md", f"Mine.\n\n{LOG}")
        with pytest.raises(JsonRpcException, match="changed in the meantime"):
            await editor.take(in_editor)
        assert editor.texts["DECISIONS.md"] == f"Mine.\n\n{LOG}"


async def test_an_edit_that_the_editor_refuses_is_an_error(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        editor.open("DECISIONS.md")
        editor.takes_edits = False
        with pytest.raises(JsonRpcException, match="did not take the edit"):
            await editor.take(await fix_that_supersedes_the_log(editor, "DECISIONS.md"))


async def test_both_hold_creates_the_record_and_clears_both_sides(tmp_path):
    async with editing(tmp_path, DISPUTED) as editor:
        editor.open("AGENTS.md")
        [warning] = await editor.warned("AGENTS.md", "contradiction")
        [fix] = [fix for fix in await editor.fixes("AGENTS.md", warning) if fix.title == "Both hold"]
        await editor.take(fix)
        await editor.warned("AGENTS.md")
        await editor.warned("DECISIONS.md")
        assert "contradiction" in editor.texts[".stilltrue/dismissed.jsonl"]


async def test_a_fix_that_deletes_the_line_comes_last(tmp_path):
    case = "=== commit 2026-01-01\n--- AGENTS.md\n- Prices are in `src/a.ts`.\n--- src/a.ts\nprices();\n"
    async with editing(tmp_path, f"{case}=== uncommitted\n--- src/a.ts (delete)\n") as editor:
        editor.open("AGENTS.md")
        [warning] = await editor.warned("AGENTS.md", "stale-path")
        titles = [fix.title for fix in await editor.fixes("AGENTS.md", warning)]
        assert titles[:2] == ["Ignore stale-path here", "Remove the item"]
