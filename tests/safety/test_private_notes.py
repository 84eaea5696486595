"""Text from a note that git ignores stays out of whatever is shared, on every door."""

import json
import shutil

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.store.writer import write
from stilltrue.text.edits import by_file
from tests.mcp.test_mcp import serving
from tests.support.lsp import editing
from tests.support.repos import build, git
from tests.support.reviews import answer, conflict, give, report, reviewed_findings, run
from tests.support.secrets import FORMS, clear, secrets_of

SHARED = """\
=== commit 2026-03-01
--- .gitignore
CLAUDE.local.md
memory-bank/
--- DECISIONS.md
## D-1: Use PostgreSQL as the database
## D-2: Prices are kept in cents
--- src/zebra_old.py
=== commit 2026-03-02
--- src/main.py
"""
PRIVATE = """\
--- CLAUDE.local.md
# Mine

- Never migrate the zebra database at postgres://app:swordfish@db/shop by hand.
- Use MySQL as the database for zebra.
- We use MySQL as the database.
- The zebra helpers are in `src/zebra_old.py`.
- Zebra prices are kept in euros.
--- memory-bank/activeContext.md
# Context

We use Svelte.

## Next steps
- [ ] Call the zebra client

## Open questions
- Does zebra pay?
--- memory-bank/decisionLog.md
## D-7: Zebra gets a discount
"""
CENTS = {"path": "DECISIONS.md", "line": 2, "quote": "Prices are kept in cents"}
EUROS = {"path": "CLAUDE.local.md", "line": 7, "quote": "Zebra prices are kept in euros"}


@pytest.fixture
def root(tmp_path, monkeypatch):
    build(tmp_path, SHARED)
    git(tmp_path, "rm", "src/zebra_old.py")
    git(tmp_path, "commit", "-m", "Tidy", day="2026-03-03")
    for day in "456":  # so that the handoff's last three commits do not name that file
        git(tmp_path, "commit", "--allow-empty", "-m", "More", day=f"2026-03-0{day}")
    build(tmp_path, PRIVATE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def to_commit(root):
    paths = git(root, "ls-files", "--others", "--modified", "--exclude-standard").splitlines()
    return "\n".join((root / path).read_text(encoding="utf-8") for path in paths)


def leaked(text):
    return [word for word in ("zebra", "swordfish", "mysql", "svelte") if word in text.lower()]


@pytest.mark.parametrize("command", [["checkpoint"], ["handoff"], ["plan", "Move prices to the database"]])
def test_a_draft_leaves_private_notes_out_and_says_so(root, command):
    done = run(*command, "--yes")
    assert "cents" in to_commit(root)
    assert leaked(to_commit(root)) == []
    assert "Left out as private: CLAUDE.local.md, memory-bank/activeContext.md" in done.stderr


@pytest.mark.parametrize("has_git", [True, False])
def test_the_users_own_ignore_rules_count(tmp_path, monkeypatch, has_git):
    build(tmp_path, "=== commit 2026-03-01\n--- DECISIONS.md\n## D-1: Ship weekly\n")
    build(tmp_path, "--- AGENTS.md\n- Never call zebra.\n--- CLAUDE.local.md\n- Never use MySQL.\n")
    (tmp_path / ".git/info").mkdir(exist_ok=True)
    (tmp_path / ".git/info/exclude").write_text("AGENTS.md\n")
    if not has_git:
        (tmp_path / ".git/index").write_text("damaged")
    monkeypatch.chdir(tmp_path)
    run("checkpoint", "--yes", "--name", "main")
    text = (tmp_path / ".checkpoints/main.checkpoint.json").read_text()
    assert ("Ship weekly" in text, leaked(text)) == (True, [])


def test_a_private_file_may_draw_on_private_notes(root):
    (root / ".gitignore").write_text("CLAUDE.local.md\nmemory-bank/\nHANDOFF.md\n")
    run("handoff", "--yes")
    assert "Call the zebra client" in (root / "HANDOFF.md").read_text()


def test_a_private_plan_is_not_split_into_shared_chunks(root):
    files = "".join(f"--- src/{name}.py\n" + "total = total + 1\n" * 60 for name in "abc")
    build(root, f"{files}--- PLAN.md\n# Zebra\n## Files to touch\n- `src/`\n")
    (root / ".gitignore").write_text("PLAN.md\n")
    split = ("plan", "--split", "--yes", "--file", "PLAN.md", "--window", "1500")
    assert "Have git ignore PLAN.chunk-*.md" in str(run(*split).exception)
    assert not list(root.glob("PLAN.chunk*"))
    (root / ".gitignore").write_text("PLAN*.md\n")
    assert run(*split).exit_code == 0


async def test_the_editor_offers_each_private_line_unticked_and_masked(tmp_path):
    async with editing(tmp_path, f"{SHARED}=== uncommitted\n{PRIVATE}") as editor:
        items = (await editor.request("stilltrue/draftCheckpoint"))["items"]
        assert leaked(json.dumps([item["text"] for item in items if item["picked"]])) == []
        (ban,) = [item for item in items if "Never migrate" in item["text"]]
        assert leaked((await editor.request("stilltrue/draftHandoff"))["text"].replace("zebra_old", "")) == []
        await editor.request("stilltrue/writeCheckpoint", picks={ban["id"]: True})
        plan = await editor.request("stilltrue/planReview", access={"model": {"through": "chat"}})
        assert "CLAUDE.local.md" in plan["withheld"]
        assert "euros" not in plan["questions"][0]
        plan = await editor.request(
            "stilltrue/planReview", access={"model": {"through": "chat"}}, include=["CLAUDE.local.md"]
        )
        assert ["euros" in question for question in plan["questions"]] == [False, True]
    assert "zebra database at postgres://app:[secret]@db/shop" in to_commit(tmp_path)
    assert to_commit(tmp_path).lower().count("zebra") == 1


async def test_an_agent_shares_no_private_note_and_no_secret(root):
    told = "Staging is postgres://app:swordfish@db/shop"
    async with serving(root) as (_, call):
        assert leaked(await call("fetch_review")) == []
        assert "swordfish" not in await call("brief")
        await call("write_checkpoint", decisions=[told])
        await call("write_handoff", done=[told])
        assert "masked" in await call("record_decision", text=told, because="it is there")
    assert leaked(to_commit(root)) == []
    assert to_commit(root).count("app:[secret]@db") >= 3


def test_a_baseline_holds_a_private_finding_without_its_text(root):
    assert {each["rule"] for each in report("check")["findings"]} >= {"contradiction"}
    run("check", "--write-baseline")
    assert leaked(held := to_commit(root)) == []
    assert report("check")["findings"] == []
    # A teammate, who has no such note, does not undo it.
    (root / "CLAUDE.local.md").unlink()
    run("check", "--write-baseline")
    assert to_commit(root) == held


def test_a_record_in_clear_still_matches_and_is_replaced(root):
    rules = (root / ".gitignore").read_text()
    (root / "CLAUDE.local.md").rename(root / "CLAUDE.md")
    (root / ".gitignore").write_text("memory-bank/\n")
    run("check", "--write-baseline")
    (root / ".gitignore").write_text(f"{rules}CLAUDE.md\n")
    assert "mysql" in to_commit(root)
    assert report("check")["findings"] == []
    run("check", "--write-baseline")
    assert (leaked(to_commit(root)), report("check")["findings"]) == ([], [])


def test_a_pair_is_dismissed_without_its_text(root):
    def pairs():
        return check(Project(root).snapshot(), {"contradiction"}).findings

    before = pairs()
    write(root, by_file(next(fix for fix in before[0].fixes() if fix.title == "Both hold").edits))
    assert "digest" in to_commit(root)
    assert (leaked(to_commit(root)), len(pairs())) == ([], len(before) - 1)


def test_a_review_leaves_private_notes_out_and_says_so(root):
    (question,) = report("review", "--prompt")["questions"]
    assert leaked(question["text"]) == []
    said = run("review", "--answer", "-", stdin=answer(question=question["id"])).stdout
    assert "Left out as private: CLAUDE.local.md" in said
    assert "Every other live entry is reviewed" in said


def test_an_approved_note_is_sent_masked_and_its_verdicts_stay_out_of_git(root):
    _, question = report("review", "--prompt", "--include", "CLAUDE.local.md")["questions"]
    assert leaked(question["text"]) == ["zebra", "mysql"]
    database = {"path": "DECISIONS.md", "line": 1, "quote": "Use PostgreSQL as the database"}
    found = [conflict(CENTS, other, reason="Zebra says otherwise.") for other in (EUROS, database)]
    give(answer(*found, question=question["id"]))
    assert len(reviewed_findings()) == 1
    run("handoff", "--yes")
    assert leaked(to_commit(root)) == []
    assert len(report("review", "--prompt", "--include", "CLAUDE.local.md")["questions"]) == 1
    shutil.rmtree(root / ".stilltrue/private")
    assert reviewed_findings() == []


def test_a_review_sends_no_secret_and_keeps_its_line_numbers(tmp_path, monkeypatch):
    text = "".join(f"## Part {number}\n\n{clear(form)}\n\n" for number, form in enumerate(FORMS)) + "- Ship weekly.\n"
    (tmp_path / "CLAUDE.md").write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    (question,) = report("review", "--prompt")["questions"]
    secrets = {secret for form in FORMS for secret in secrets_of(form)} - {"postgres"}
    assert [secret for secret in secrets if secret in question["text"]] == []
    assert f"\n{len(text.splitlines())}| - Ship weekly." in question["text"]
