"""Settling findings: on the command line, in the editor and over MCP."""

import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.cli.commands import settle as command
from stilltrue.features.settle.changes import followed_by
from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, FileChange
from tests.mcp.test_mcp import serving
from tests.support import code_reviews
from tests.support.lsp import editing
from tests.support.repos import build
from tests.support.reviews import answer, conflict, give, report, run

LOG = """# Decisions

## D-1 Gems are picked up on contact
Status: accepted

## D-2 Collecting needs a button press
Status: accepted

## D-3 A magnet draws treasure in
Status: accepted

## D-4 Lighting
Status: accepted

A torch lasts for ever. Caves start dark. Lava glows at night, and ice reflects it.

## D-5 Fuel
Status: accepted

Flames die after a minute. Daylight reaches every room. Nothing molten shines.
"""
CONTACT, BUTTON, MAGNET = "picked up on contact", "needs a button press", "magnet draws treasure"
TORCH, FLAMES = "torch lasts for ever", "die after a minute"
DARK, DAYLIGHT = "Caves start dark", "Daylight reaches every room"
CITED = "## D-1 Per customer\nStatus: accepted\n\n## D-2 One sequence\nStatus: accepted\n\nSupersedes D-1.\n"


@pytest.fixture(autouse=True)
def _in_the_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reviewed(root, *pairs, text=LOG, **how):
    """A log in which a review found each first quote reversed by the second."""
    build(root, f"--- DECISIONS.md\n{text}")

    def quoted(words):
        return {"path": "DECISIONS.md", "line": text[: text.index(words)].count("\n") + 1, "quote": words}

    found = give(answer(*(conflict(quoted(a), quoted(b), rule="unmarked-reversal", **how) for a, b in pairs)))
    assert len(found["findings"]) == len(pairs)
    return root / "DECISIONS.md"


def statuses(log):
    return re.findall(r"Status: (.*)", log.read_text("utf-8"))


def test_nothing_is_written_without_a_yes(tmp_path):
    log = reviewed(tmp_path, (CONTACT, BUTTON))
    assert "2. Mark as superseded by D-2 (proposed)" in run("settle").stdout
    shown = run("settle", "--all")
    assert "-Status: accepted\n+Status: superseded by D-2" in shown.stdout
    assert "Nothing was written" in shown.stderr
    assert not report("settle", "--all")["written"]
    assert "--all" in str(run("settle", "--yes").exception)
    assert log.read_text() == LOG


@pytest.mark.parametrize("how", [("settle", "--all", "--yes"), ("check", "--fix")])
def test_a_chain_is_marked_link_by_link(tmp_path, how):
    log = reviewed(tmp_path, (BUTTON, MAGNET), (CONTACT, BUTTON))
    assert run(*how).exit_code == 0
    assert statuses(log)[:3] == ["superseded by D-2", "superseded by D-3", "accepted"]
    assert report("check")["findings"] == []


def test_an_entry_that_two_reverse_is_marked_once(tmp_path):
    log = reviewed(tmp_path, (CONTACT, BUTTON), (CONTACT, MAGNET))
    done = report("settle", "--all", "--yes")
    assert [len(done[key]) for key in ("settled", "ended", "findings")] == [1, 1, 0]
    assert log.read_text().count("superseded") == 1


def test_settling_one_keeps_the_other_verdicts_on_its_entry(tmp_path):
    log = reviewed(tmp_path, (TORCH, FLAMES), (DARK, MAGNET), (BUTTON, TORCH))
    first, *_ = (each["id"] for each in report("settle")["findings"] if each["related"][0]["line"] == 20)
    done = report("settle", "--take", first[:6], "--yes")
    assert "~~A torch lasts for ever.~~ (see D-5) Caves start dark." in log.read_text()
    [kept], [ended] = report("check")["findings"], done["ended"]
    assert (kept["line"], kept["related"][0]["line"], ended["line"]) == (15, 9, 6)


@pytest.mark.parametrize(
    ("text", "pair", "how", "why"),
    [
        (LOG, (BUTTON, CONTACT), {}, "may be the wrong one"),
        (LOG, (CONTACT, BUTTON), {"confidence": "medium"}, "not sure"),
        (re.sub(r"D-\d ", "", LOG), (CONTACT, BUTTON), {}, "nothing shows which is newer"),
    ],
)
def test_an_order_is_never_guessed(tmp_path, text, pair, how, why):
    log = reviewed(tmp_path, pair, text=text, **how)
    run("check", "--fix")
    [left] = report("settle", "--all", "--yes")["findings"]
    assert why in left["needs_choice"]
    assert why in str(run("settle", "--take", left["id"], "--yes").exception)
    assert "no choice '9'" in str(run("settle", "--take", f"{left['id']}:9", "--yes").exception)
    assert log.read_text() == text
    assert report("settle", "--take", f"{left['id']}:2", "--yes")["findings"] == []
    assert "superseded" in log.read_text()


def test_a_link_that_needs_a_choice_holds_back_the_next(tmp_path):
    log = reviewed(tmp_path, (MAGNET, BUTTON), (BUTTON, FLAMES))
    first, second = report("settle", "--all", "--yes")["findings"]
    assert first["id"][:8] in second["needs_choice"]
    assert log.read_text() == LOG


def test_entries_that_reverse_each_other_are_left(tmp_path):
    build(tmp_path, "--- DECISIONS.md\n" + CITED.replace("\n\n## D-2", "\n\nSupersedes D-3.\n\n## D-2"))
    build(tmp_path, f"--- DECISIONS.md\n{(tmp_path / 'DECISIONS.md').read_text()}\n## D-3 Yearly\nSupersedes D-2.\n")
    left = report("settle", "--all", "--yes")["findings"]
    assert [each["needs_choice"] for each in left] == ["these entries reverse each other"] * 3


def test_fix_leaves_a_sentence_that_says_more_than_the_quote(tmp_path):
    log = reviewed(tmp_path, ("Lava glows at night", "Nothing molten shines"), (CONTACT, BUTTON))
    assert run("check", "--fix").exit_code == 1
    assert ("~~" in log.read_text(), statuses(log)[0]) == (False, "superseded by D-2")
    brief = run("brief").stdout
    assert "Flames die after a minute" in brief
    assert "Lava glows at night" not in brief


def test_the_first_of_a_days_decisions_does_not_take_the_others_with_it(tmp_path):
    first = "## 2026-03-01\n\n- Decision: Gems are picked up on contact.\n- Decision: Caves start dark.\n"
    log = reviewed(
        tmp_path, (CONTACT, BUTTON), text=f"{first}\n## 2026-03-02\n\n- Decision: It needs a button press.\n"
    )
    run("settle", "--all", "--yes")
    assert statuses(log) == ["amended by the entry of 2026-03-02"]


def test_entries_of_one_day_are_told_apart(tmp_path):
    text = LOG.replace("D-1", "2026-03-01").replace("D-2", "2026-03-02").replace("D-3", "2026-03-02")
    log = reviewed(tmp_path, (CONTACT, BUTTON), text=text)
    run("settle", "--all", "--yes")
    assert statuses(log)[0] == "superseded by the entry of 2026-03-02 “Collecting needs a button…”"
    assert report("check")["findings"] == []


@pytest.mark.parametrize(
    ("more", "is_struck"),
    [
        ("--- AGENTS.md\n- Never use lodash.\n", True),
        ('--- AGENTS.md\n- Never use lodash.\n--- package.json\n{"dependencies": {"lodash": "4"}}\n', False),
        ("--- AGENTS.md\n- Never use lodash. ~~Be brief.~~\n", False),
    ],
)
def test_git_gives_the_order_unless_the_code_or_a_mark_speaks_against_it(tmp_path, more, is_struck):
    build(tmp_path, f"=== commit 2026-03-01\n--- CLAUDE.md\n- Use lodash.\n=== commit 2026-03-02\n{more}")
    assert report("settle")["findings"]
    run("settle", "--all", "--yes")
    assert ("~~Use lodash.~~" in (tmp_path / "CLAUDE.md").read_text()) == is_struck


def test_a_private_note_does_not_overrule_a_shared_one(tmp_path):
    build(tmp_path, "=== commit 2026-03-01\n--- DECISIONS.md\n- 2026-03-01: Use lodash.\n")
    build(tmp_path, "--- .gitignore\ndocs/DECISIONS.md\n--- docs/DECISIONS.md\n- 2026-03-02: Never use lodash.\n")
    done = report("settle", "--all", "--yes")
    assert (len(done["findings"]), done["written"]) == (1, False)


def test_no_choice_removes_a_line_or_edits_code(tmp_path):
    notes = "--- CLAUDE.md\n- Prices are in `src/money.ts`.\n--- src/money.ts\n--- src/a.ts\n"
    build(tmp_path, f"=== commit 2026-03-01\n{notes}=== commit 2026-03-02\n--- src/money.ts (delete)\n")
    [finding] = report("settle")["findings"]
    assert [choice["title"] for choice in finding["choices"]] == [
        "Strike it through",
        "Ignore stale-path here",
    ]


def test_corrected_words_are_proposed_and_the_other_fault_of_their_entry_stays(tmp_path):
    build(tmp_path, code_reviews.SHOP.replace("disk**.", "disk**. They have no size."))
    size = {"wrong": "have no size", "fix": "have a size", "on": [["src/uploads.py", 7, "return len(upload.body)"]]}
    code_reviews.review({"Uploads": code_reviews.UPLOADS, "They": code_reviews.UPLOADS | size})
    run("check", "--fix")
    first, second = report("settle")["findings"]
    assert [each["id"] for each in report("settle", "--take", first["id"], "--yes")["findings"]] == [second["id"]]
    assert report("settle", "--all", "--yes")["written"]
    assert "- Uploads are kept in a **bucket**. They have a size.\n" in (tmp_path / "CLAUDE.md").read_text()


def test_a_walk_keeps_the_files_encoding_and_line_ends(tmp_path, monkeypatch):
    log = reviewed(tmp_path, (CONTACT, BUTTON), (BUTTON, MAGNET), (TORCH, FLAMES))
    log.write_text(LOG, encoding="utf-16", newline="\r\n")
    for module in (command.__name__, "stilltrue.cli.drafts"):
        monkeypatch.setattr(f"{module}.can_ask", lambda _: True)
    assert "[3 of 3]" in run("settle", stdin="\n\n\nn\n").stdout
    assert "1 finding" not in run("settle", stdin="s\n\nq\ny\n").stderr  # Enter passes over the second link
    assert log.read_text("utf-16") == LOG
    assert "2 findings settled; 1 left" in run("settle", stdin="1\ns\na\ny\n").stderr
    text = log.read_bytes().decode("utf-16")
    assert re.findall(r"(?:amended by|superseded by|see) D-\d", text) == ["amended by D-2", "see D-5"]
    assert text.count("\n") == text.count("\r\n")


async def test_the_editor_gets_one_edit_after_a_preview(tmp_path):
    async with editing(tmp_path, f"--- DECISIONS.md\n{CITED}") as editor:
        editor.open("DECISIONS.md")
        editor.takes_previews = False
        [item] = await editor.request("stilltrue/unsettled")
        assert not (await editor.request("stilltrue/settle", take=[item["id"]]))["applied"]
        assert editor.texts["DECISIONS.md"] == CITED
        editor.takes_previews = True
        assert (await editor.request("stilltrue/settle", all=True))["applied"]
        assert editor.texts["DECISIONS.md"] == CITED.replace("accepted", "superseded by D-2", 1)
        assert (tmp_path / "DECISIONS.md").read_text() == CITED


async def test_an_agent_writes_only_what_it_was_shown(tmp_path):
    log = reviewed(tmp_path, (CONTACT, BUTTON), (TORCH, FLAMES))
    async with serving(tmp_path) as (_, call):
        first = re.search(r"^\w{8}(?= DECISIONS)", await call("settle"), re.M)[0]
        preview = await call("settle", take=[first])
        code = re.search(r'confirm="(\w+)"', preview)[1]
        assert "+Status: superseded by D-2" in preview
        await call("settle", all=True, confirm=code, fails=True)
        assert log.read_text() == LOG
        assert "1 finding settled; 1 left" in await call("settle", take=[first], confirm=code)
        assert statuses(log)[0] == "superseded by D-2"


@given(st.data())
def test_two_changes_add_up_to_one(data):
    def change_to(document):
        cuts = sorted(data.draw(st.lists(st.integers(0, len(document.text)), max_size=8)))
        spans = list(pairwise(cuts))[::2]
        return FileChange(
            document, tuple(Edit(document, Span(*at), data.draw(st.text("xy", max_size=3))) for at in spans)
        )

    first = change_to(Document("a.md", "abcdefghij"))
    second = change_to(first.after)
    assert followed_by(first, second).after.text == second.after.text
