"""What a note says stays text in a hover."""

import re

import pyromark
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lsprotocol import types

from stilltrue.lsp.markdown import text
from tests.support.lsp import editing

IMAGE = "![x](http://e.test/i.png)"
PIECES = [*"`` \\*_~!#>-|&\n\x1b", "``", "```", "a", "1. ", "&#96;", "<img src=x>", "<a@e.test>", "[a]: b", IMAGE]


def tags(markdown):
    return set(re.findall(r"<(\w+)", pyromark.html(markdown, options=pyromark.Options.ENABLE_STRIKETHROUGH)))


@settings(max_examples=2000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example(f"Use `` ` ```{IMAGE}` end")
@example(f"`a``{IMAGE}`")
def test_text_makes_no_markup_but_code(plain):
    assert tags(f"{text(plain)}\n\nFrom {text(plain)}: {text(plain)}") <= {"p", "code"}


async def test_an_entrys_body_makes_no_image(tmp_path):
    log = f"## D-1: Quoting\n\nUse `` ` ```{IMAGE}` end\n"
    async with editing(tmp_path, f"--- DECISIONS.md\n{log}--- PLAN.md\nSee D-1.\n") as editor:
        editor.open("PLAN.md")
        shown = (await editor.at(types.TEXT_DOCUMENT_HOVER, "PLAN.md", "D-1")).contents.value
    assert "end" in shown
    assert "img" not in tags(shown)
