import datetime as dt
import json
import subprocess
import threading
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types

from stilltrue.features.review.automatic import Metered
from stilltrue.features.review.consent import Consent, ConsentFile, ModelName
from stilltrue.features.review.models import BusyError, CancelledError, Reply
from stilltrue.text.errors import StilltrueError
from tests.support.code_reviews import BASKET, SHOP, reply
from tests.support.lsp import editing, until
from tests.support.reviews import answer, conflict

SAGE = {"through": "editor", "name": "Sage", "address": "fake/sage"}
NEW = "- Nothing that a customer sends is written to the local disk.\n"
CLASH = conflict(
    {"path": "CLAUDE.md", "quote": "Uploads are kept on"}, {"path": "CLAUDE.md", "quote": "that a customer sends"}
)
TWELVE = {
    "verdict": "false",
    "on": [["src/basket.py", 1, "MOST_ITEMS = 12"]],
    "wrong": "items at most",
    "reason": "It holds twelve.",
    "sure": True,
}


@asynccontextmanager
async def shop(root, case=SHOP, **options):
    """An editor whose model answers at once, or else gives `editor.error`."""

    def prepare(editor):
        editor.prompts, editor.error, editor.statuses = [], None, editor.listen("stilltrue/automaticReview")
        editor.checks = editor.listen("stilltrue/checked")
        editor.client.feature("stilltrue/reachModel")(
            lambda params: {"access": {"model": params["value"]}, "quiet_seconds": 0}
        )

        @editor.client.feature("stilltrue/askModel")
        def ask(params):
            editor.prompts.append(text := params["value"]["text"])
            if editor.error:
                return {"error": editor.error}
            if "# Code" in text:
                return {"text": reply(text, {"basket": TWELVE if "= 12" in text else BASKET})}
            return {"text": answer(*[CLASH] * ("customer" in text))}

    async with editing(root, case, prepare=prepare, **options) as editor:
        yield editor


async def reaches(editor, state, prompts):
    def holds():
        return len(editor.prompts) == prompts and [each["state"] for each in editor.statuses[-1:]] == [state]

    await until(holds, [editor.statuses, editor.prompts])
    return editor.statuses[-1]


async def save(editor, path, more):
    """Returns once the server has checked it."""
    with (editor.root / path).open("a") as file:
        file.write(more)
    checks = len(editor.checks)
    editor.changed_on_disk(path)
    await until(lambda: len(editor.checks) > checks)


def commit(editor):
    git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]
    subprocess.run([*git, "commit", "-qam", "Change"], cwd=editor.root, check=True)
    editor.changed_on_disk(".git/HEAD")


async def test_after_a_yes_for_notes_saved_entries_are_sent_and_nothing_else(tmp_path):
    more = "--- CLAUDE.local.md\n- My own whim.\n--- stilltrue.toml\n[notes]\ninclude = ['*.py']\n"
    async with shop(tmp_path, SHOP + more) as editor:
        await reaches(editor, "unasked", 0)
        offer = await editor.request("stilltrue/offerReview", model=SAGE)
        assert offer["notes"] == ["CLAUDE.md"]
        assert min(offer["notes_tokens"], offer["code_tokens"]) > 500
        await save(editor, "CLAUDE.md", "- Prices are in cents.\n")
        await reaches(editor, "off", 0)

        await editor.request("stilltrue/allowReview", model=SAGE)
        await until(lambda: editor.statuses[-1]["last"])
        assert (await reaches(editor, "on", 1))["spent"] > offer["notes_tokens"]
        editor.open("CLAUDE.md")
        editor.change("CLAUDE.md", editor.texts["CLAUDE.md"] + NEW + "- Half a thought\n")
        await save(editor, "CLAUDE.md", NEW)
        await editor.warned("CLAUDE.md", "contradiction", "contradiction")
        await reaches(editor, "on", 2)
    assert not any(word in "".join(editor.prompts) for word in ("Half a thought", "whim", "bucket"))


async def test_a_commit_has_its_due_entries_verified_and_the_yes_outlasts_a_restart(tmp_path):
    async with shop(tmp_path) as editor:
        await editor.request("stilltrue/allowReview", model=SAGE, code=True)
        await until(lambda: editor.statuses and len(editor.statuses[-1]["last"]) == 2, editor.statuses)
        await reaches(editor, "on", 2)
    async with shop(tmp_path, "") as editor:
        await reaches(editor, "on", 0)
        (tmp_path / "src/basket.py").write_text("")
        await save(editor, "src/basket.py", "MOST_ITEMS = 12\n")
        assert editor.prompts == []
        commit(editor)
        await editor.warned("CLAUDE.md", "stale-claim")
        await reaches(editor, "on", 1)
        assert "Uploads" not in editor.prompts[0]


async def test_a_pause_a_rebase_and_a_withdrawal_each_hold_it_back(tmp_path):
    async with shop(tmp_path) as editor:
        await editor.request("stilltrue/allowReview", model=SAGE)
        await until(lambda: editor.statuses and editor.statuses[-1]["last"])
        await editor.request("stilltrue/pauseReview", paused=True)
        await save(editor, "CLAUDE.md", "- Prices are in cents.\n")
        await reaches(editor, "paused", 1)
        (tmp_path / ".git/rebase-merge").mkdir()
        await editor.request("stilltrue/pauseReview", paused=False)
        await save(editor, "CLAUDE.md", "- Weights are in grams.\n")
        await reaches(editor, "on", 1)
        (tmp_path / ".git/rebase-merge").rmdir()
        await save(editor, "CLAUDE.md", "- Lengths are in metres.\n")
        await reaches(editor, "on", 2)
        assert editor.prompts[1].count("\n+") == 3
        await editor.request("stilltrue/allowReview")
        await save(editor, "CLAUDE.md", NEW)
        await reaches(editor, "off", 2)


async def test_the_cap_stops_it_and_a_failure_is_not_repeated_unasked(tmp_path):
    async with shop(tmp_path, settings={"review": {"dailyTokens": 100}}) as editor:
        await editor.request("stilltrue/allowReview", model=SAGE)
        assert (await reaches(editor, "capped", 0))["spent"] == 0
        editor.error = "No quota left"
        settings = {"stilltrue": {"review": {"dailyTokens": 9000}}}
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
        assert "No quota left" in (await reaches(editor, "failed", 1))["trouble"]["message"]
        await save(editor, "src/basket.py", "MORE = 2\n")
        editor.error = None
        await editor.request("stilltrue/retryReview")
        await reaches(editor, "on", 2)


async def test_an_untrusted_workspace_neither_gives_a_yes_nor_uses_one(tmp_path):
    ConsentFile(tmp_path).set(model=ModelName(**SAGE), code=True)
    async with shop(tmp_path, trusted=False) as editor:
        with pytest.raises(Exception, match="workspace that you trust"):
            await editor.request("stilltrue/allowReview", model=SAGE)
        await save(editor, "CLAUDE.md", NEW)
    assert (editor.prompts, editor.statuses) == ([], [])


def test_consent_is_for_one_project_and_no_project_can_hold_its_own(tmp_path, home):
    ConsentFile(tmp_path).set(model=ModelName(**SAGE))
    assert ConsentFile(tmp_path).read().model.name == "Sage"
    assert ConsentFile(tmp_path / "nested").read() == Consent()
    assert list(tmp_path.iterdir()) == []

    (stored,) = home.rglob("consent/*.json")
    own = ConsentFile(home)
    stored.with_name(own._name).write_bytes(stored.read_bytes())
    assert own.read() == Consent()
    with pytest.raises(StilltrueError, match="outside the project"):
        own.set(model=ModelName(**SAGE))


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1, "model": 3}', json.dumps({"format": 2, "model": SAGE})])
def test_a_damaged_consent_allows_nothing_and_can_be_given_again(tmp_path, home, text):
    file = ConsentFile(tmp_path)
    file.set(offered=True)
    next(home.rglob("consent/*.json")).write_text(text)
    assert file.read() == Consent()
    assert file.set(code=True) == file.read() != Consent()


class Scripted:
    def __init__(self, *steps):
        self.steps = list(steps)

    def ask(self, prompt, cancelled):
        if isinstance(step := self.steps.pop(0), Exception):
            raise step
        return step


def test_spending_counts_what_was_read_and_starts_again_each_day(tmp_path):
    file, name = ConsentFile(tmp_path), ModelName(**SAGE)
    file.set(model=name, day=str(dt.date.today() - dt.timedelta(1)), spent=900)
    model = Metered(Scripted(BusyError("Wait."), Reply("{}", tokens=900)), name, file, code=False, cap=lambda: 900)
    with pytest.raises(BusyError):
        model.ask("Is it so?", threading.Event())
    assert file.read().spent_today == 0
    model.ask("Is it so?", threading.Event())
    assert file.read().spent_today == 900
    with pytest.raises(CancelledError):
        model.ask("Is it so?", threading.Event())
    assert model.capped


@pytest.mark.parametrize("change", [{"model": ModelName("agent", "codex")}, {"code": False}, {"paused": True}])
def test_another_window_s_change_of_mind_stops_the_next_question(tmp_path, change):
    file, name = ConsentFile(tmp_path), ModelName(**SAGE)
    file.set(**{"model": name, "code": True} | change)
    with pytest.raises(CancelledError):
        Metered(Scripted(), name, file, code=True, cap=lambda: 900).ask("Is it so?", threading.Event())
