import asyncio
import re
import sys
from html import unescape

import pyromark
import pytest
from lsprotocol import types

from stilltrue.lsp import markdown
from tests.support.lsp import editing, held_git, until
from tests.support.repos import git

CASE = """\
--- DECISIONS.md
# Decisions

## D-1: Send mail at night

Date: 2026-03-02
Status: Superseded by D-2

One run is easy to watch.

## D-2: Never use axios

Status: Accepted

Supersedes D-1.

Names: `formatCurrency`

## D-3: Be kind
--- PLAN.md
- [ ] Follow D-1 here
  - [x] Format with `formatCurrency`
-
--- src/money.ts
import axios from "axios"; // see D-1
export function formatCurrency() {}
--- src/odd.zig
const text = format_currency(1);
"""


@pytest.fixture
async def editor(tmp_path):
    async with editing(tmp_path, CASE) as editor:
        for path in ("DECISIONS.md", "PLAN.md", "src/money.ts", "src/odd.zig"):
            editor.open(path)
        yield editor


def places(editor, locations):
    return [(each.uri.removeprefix(f"{editor.uri()}/"), each.range.start.line + 1) for each in locations]


async def test_hovers(editor):
    async def shown(path, needle):
        found = await editor.at(types.TEXT_DOCUMENT_HOVER, path, needle)
        return found and found.contents.value

    log = editor.uri("DECISIONS.md")
    await editor.request("stilltrue/decisions")  # states come from the last check
    assert await shown("PLAN.md", "D-1") == await shown("src/money.ts", "D-1")
    assert (await shown("PLAN.md", "D-1")).split("\n\n") == [
        "**D-1: Send mail at night**",
        "superseded, 2026-03-02",
        f"[DECISIONS.md:3]({log}#L3): One run is easy to watch.",
        f"Replaced by [D-2]({log}#L10)",
    ]
    near_miss = await shown("src/odd.zig", "format_currency")
    assert near_miss.startswith(
        f"**Canonical name** `formatCurrency` in [src/money.ts]({editor.uri('src/money.ts')}#L2)"
    )
    assert "Never use axios — *✗ false*" in await shown("src/money.ts", 'axios"')
    assert (await shown("DECISIONS.md", "Be kind")) == "**Not yet reviewed** against the code"
    assert await shown("PLAN.md", "Follow") is None

    editor.change("PLAN.md", "- [ ] Follow D-3 here\n")
    assert (await shown("PLAN.md", "D-3")).startswith("**D-3: Be kind**")


async def test_definition_and_references(editor):
    async def definition(path, needle):
        return places(editor, await editor.at(types.TEXT_DOCUMENT_DEFINITION, path, needle))

    async def references(path, needle):
        context = types.ReferenceContext(include_declaration=True)
        return places(editor, await editor.at(types.TEXT_DOCUMENT_REFERENCES, path, needle, context=context))

    assert await definition("PLAN.md", "D-1") == [("DECISIONS.md", 3)]
    assert await definition("PLAN.md", "formatCurrency") == [("src/money.ts", 2)]
    # In code, a second answer would turn the jump into a list.
    assert await definition("src/money.ts", "formatCurrency") == []
    declared = await editor.at(types.TEXT_DOCUMENT_DECLARATION, "src/money.ts", "formatCurrency")
    assert places(editor, declared) == [("DECISIONS.md", 16)]
    assert await references("DECISIONS.md", "Send mail") == [("DECISIONS.md", 14), ("PLAN.md", 1)]
    assert await references("DECISIONS.md", "Never use") == [("DECISIONS.md", 6), ("src/money.ts", 1)]


async def test_completion_is_for_notes_and_keeps_out_of_the_way_of_bullets(editor):
    async def offered(path, text, dash):
        editor.change(path, f"{text} \n")
        kind = types.CompletionTriggerKind.TriggerCharacter if dash else types.CompletionTriggerKind.Invoked
        context = types.CompletionContext(kind, "-" if dash else None)
        items = await editor.at(types.TEXT_DOCUMENT_COMPLETION, path, " \n", context=context)
        return [item.label for item in items or ()]

    assert await offered("PLAN.md", "See D-", dash=True) == ["D-1", "D-2", "D-3"]
    assert await offered("PLAN.md", "-", dash=True) == []
    assert await offered("PLAN.md", "Call `form", dash=False) == ["formatCurrency"]
    assert await offered("src/odd.zig", "// D-", dash=True) == []


async def test_outline_lens_and_view(editor):
    client = editor.client
    [task] = await client.text_document_document_symbol_async(types.DocumentSymbolParams(editor.document("PLAN.md")))
    assert (task.name, task.detail, task.children[0].detail) == ("Follow D-1 here", "open", "done")

    lenses = await client.text_document_code_lens_async(types.CodeLensParams(editor.document("DECISIONS.md")))
    assert [(lens.range.start.line + 1, lens.command.title) for lens in lenses] == [
        (10, "Show the code that breaks this (1 place)")
    ]
    client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"stilltrue": {"lens": False}}))
    assert not await client.text_document_code_lens_async(types.CodeLensParams(editor.document("DECISIONS.md")))

    view = await editor.request("stilltrue/decisions")
    states = {each["id"]: each["standing"] for each in view["cards"] if each["id"]}
    assert states == {"D-1": "no longer in force", "D-2": "false", "D-3": "not yet reviewed"}
    marks = await editor.request("stilltrue/marks", "DECISIONS.md")
    assert [(each["at"]["range"]["start"]["line"] + 1, each["standing"]) for each in marks] == [
        (10, "false"),
        (18, "not yet reviewed"),
    ]
    assert [each["id"] for each in await editor.request("stilltrue/decisionsAbout", "src/money.ts")] == ["D-2"]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for git is a shell script")
async def test_a_hover_is_answered_while_a_check_waits(tmp_path, monkeypatch):
    hold_git = held_git(tmp_path, monkeypatch)
    async with editing(tmp_path / "work", f"=== commit 2026-03-02\n{CASE}", prepare=hold_git) as editor:
        editor.open("PLAN.md")
        await editor.warned("src/money.ts", "dependency-drift")
        git(tmp_path / "work", "commit", "--allow-empty", "-m", "More")  # or the next check would not ask git
        (tmp_path / "hold").touch()
        editor.changed_on_disk("PLAN.md")
        await until((tmp_path / "held").exists)
        editor.change("PLAN.md", f"# Plan\n\n{editor.texts['PLAN.md']}")
        try:
            found = await asyncio.wait_for(editor.at(types.TEXT_DOCUMENT_HOVER, "PLAN.md", "D-1"), 15)
        finally:
            (tmp_path / "hold").unlink()
        assert "Send mail at night" in found.contents.value
        assert found.range.start == editor.position("PLAN.md", "D-1")


@pytest.mark.parametrize(
    "said",
    [
        "[click](command:x) ![x](https://example.invalid/x.png)",
        '<img src="x"> <https://example.invalid>',
        "# *big* __bold__ ~~gone~~ a|b &amp; \\[x](y)",
        "` [x](y)\n\n- item",
    ],
)
def test_what_a_note_says_stays_text_in_a_hover(said):
    html = pyromark.html(markdown.text(said), options=pyromark.Options.ENABLE_STRIKETHROUGH)
    assert re.findall(r"<\w+", html) == ["<p"]
    assert unescape(html) == f"<p>{' '.join(said.split())}</p>\n"
