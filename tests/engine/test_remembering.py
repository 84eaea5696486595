"""An answer from a long-lived project, or from the cache on disk, equals a fresh one."""

import gc
import random
import subprocess
import threading
import time
from functools import cache

import pytest
from click.testing import CliRunner

from stilltrue.cli.commands.check import command
from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.repo.git import Git
from stilltrue.repo.stamps import TICK_NS
from stilltrue.store.cache import Cache
from stilltrue.text.errors import StilltrueError
from stilltrue.text.memo import Memo
from stilltrue.text.prose import Token
from stilltrue.text.stopping import StoppedError, stopped_by
from tests.support.repos import build, git

START = """
=== commit 2026-01-01
--- CLAUDE.md
- Prices are in `src/a.py`, through `apply_tax()`.
- Use Flask for the API.
--- AGENTS.md
- Hello.
--- requirements.txt
flask==3.0
--- src/a.py
def apply_tax(pence):
    return pence
"""
LOG = """# Log

## D-1: Stay on React 18
Never call `eval()` in `src/`. `LIMIT` is 3. Call it `Borrower`, not `Patron`.
<!-- check: {forbid: "console.log", in: "src/**"} -->

## D-2: Use Vitest for tests
Amends D-1. Uploads are limited to 5 MB. Indent with tabs.
"""
LINES = [
    "- Never use Flask.",
    "- Flask 2 for the API.",
    "- See `src/b.py`.",
    "- Indent with tabs.",
    "- `LIMIT` is 3.",
    "- Names: apply_tax",
    "- Never call `eval()`.",
    "- Logs go to `out/app.log`.",
    "",
]
CODE = [
    "def apply_tax(pence):\n    return pence\n",
    "def add_tax(pence):\n    return pence\n",
    "LIMIT = 4\n",
    "import flask\n",
    "def apply_tx(pence):\n    return eval(pence)\n",
    "# apply_tax\nLIMIT = 3\n",
]
STEPS = ["type", "type code", "save", "save", "code", "code", "data", "rename", "manifest", "commit", "switch"]


def printed(root, kept=None):
    time.sleep(1.5 * TICK_NS / 1e9)  # what is newer is never taken for unchanged
    result = CliRunner().invoke(command, [str(root), "--all", "--format=json"], obj=kept, catch_exceptions=False)
    return result.exit_code, result.stdout


def answer(project, unsaved):
    return [
        (each.rule, each.severity, each.at.path, each.at.span, each.message)
        for each in check(project.snapshot(unsaved)).findings
    ]


def step(root, unsaved, pick, day):
    note, (source,) = pick.choice(["CLAUDE.md", "AGENTS.md"]), (root / "src").glob("*.py")
    lines = (root / note).read_text().splitlines()
    lines.insert(pick.randrange(len(lines) + 1), pick.choice(LINES))
    action = pick.choice(STEPS)
    if action == "type":
        unsaved[note] = "\n".join(lines) + "\n"
    elif action == "save":
        unsaved.pop(note, None)
        (root / note).write_text("\n".join(lines) + "\n")
    elif action == "code":
        source.write_text(pick.choice(CODE))
    elif action == "type code":
        if unsaved.pop("src/new.py", None) is None:
            unsaved["src/new.py"] = pick.choice(CODE)
    elif action == "data":
        (root / "tests").mkdir(exist_ok=True)
        (root / "tests/recording.yaml").write_text(pick.choice(["call: apply_tax\n", "call: none\n"]))
    elif action == "rename":
        source.rename(root / "src" / pick.choice(["a.py", "b.py", "c.py"]))
    elif action == "manifest":
        (root / "requirements.txt").write_text(pick.choice(["flask==2.0\n", "flask==3.1\n", "click\n"]))
    else:
        git(root, "add", "-A")
        git(root, "commit", "--allow-empty", "-m", "Work", day=f"2026-02-{day:02}")
        if action == "switch":
            git(root, "checkout", "-B", f"branch{day}", "HEAD~1")


@pytest.mark.parametrize("seed", range(3))
def test_random_work(tmp_path, tmp_path_factory, monkeypatch, seed):
    build(tmp_path, START)
    kept, unsaved, pick, seen = Project(tmp_path), {}, random.Random(seed), set()
    for day in range(1, 16):
        step(tmp_path, unsaved, pick, day)
        output = printed(tmp_path, lambda _: kept)
        remembered, cached = answer(kept, unsaved), answer(Project(tmp_path), unsaved)
        with monkeypatch.context() as patch:
            patch.setenv("HOME", str(tmp_path_factory.mktemp("empty")))
            assert remembered == cached == answer(Project(tmp_path), unsaved)
            assert printed(tmp_path) == output
        seen |= {finding[0] for finding in remembered}
    assert len(seen) > 1


@pytest.mark.parametrize("path", ["DECISIONS.md", "HANDOFF.md"])
def test_claims_that_move_with_their_entry_equal_fresh_ones(tmp_path, path):
    def claims(project, text):
        ledger = project.snapshot({path: text}).ledger
        found = [claim for entry in ledger.live for claim in ledger.claims_of(entry)]
        assert all(claim.entry in ledger.live for claim in found)
        return repr(found), [(each.id, each.relation) for each in ledger.ids.citations]

    lines = LOG.splitlines(keepends=True)
    kept, pick = Project(tmp_path), random.Random(1)
    for _ in range(15):
        lines.insert(
            pick.randrange(len(lines)),
            pick.choice([*lines, "Some words.\n", "## Rejected\n", "Never:\n", "- Added a.\n", "  - use lodash\n"]),
        )
        assert claims(kept, "".join(lines)) == claims(Project(tmp_path), "".join(lines))


def test_a_damaged_cache_is_rebuilt(tmp_path):
    build(tmp_path, f"{START}=== commit 2026-01-02\n--- src/a.py -> src/b.py\n")
    first = printed(tmp_path)
    files = list(Cache(tmp_path).folder.iterdir())
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"b.py", b"x.py"))
    assert files
    assert printed(tmp_path) == first
    assert "b.py" in first[1]


UNLISTED = """
=== commit 2026-01-01
--- .gitignore
HANDOFF.md
.planning/
--- CLAUDE.md
- Use Flask for the API. Prices are in `src/a.py`, and taxes in `src/tax.py`.
- Don't touch `legacy/`.
--- src/a.py
--- legacy/old.py
--- HANDOFF.md
- Hello.
--- .planning/STATE.md
- Hello.
=== commit 2026-01-02
--- legacy/old.py
x = 1
"""
RIVAL = "- Never use Flask.\n"


@pytest.mark.parametrize(
    "change",
    [
        lambda root: (root / "HANDOFF.md").write_text(RIVAL),
        lambda root: (root / ".planning/PROJECT.md").write_text(RIVAL),
        lambda root: (root / "AGENTS.md").write_text(RIVAL),
        lambda root: (root / "stilltrue.toml").write_text('[rules]\nstale-path = "off"\n'),
        lambda root: (root / ".git/info/exclude").write_text("tax.py\n"),
        lambda root: (root / "src/a.py").unlink(),
        lambda root: git(root, "reset", "--soft", "HEAD~1"),
    ],
)
def test_a_kept_project_does_not_outlive_what_it_looked_at(tmp_path, change):
    build(tmp_path, UNLISTED)
    (tmp_path / ".git/info").mkdir(exist_ok=True)  # a git without templates makes none
    kept = cache(Project)
    first = printed(tmp_path, kept)
    assert printed(tmp_path, kept) == first
    change(tmp_path)
    assert printed(tmp_path, kept) == printed(tmp_path) != first


def test_a_deepened_clone_is_asked_again(tmp_path):
    build(tmp_path / "origin", f"{START}=== commit 2026-01-02\n--- src/a.py -> src/b.py\n")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "origin").as_uri(), "clone")
    assert "renamed" not in printed(tmp_path / "clone")[1]
    git(tmp_path / "clone", "fetch", "--unshallow")
    assert "renamed" in printed(tmp_path / "clone")[1]


@pytest.mark.parametrize("stop_at", [0, 0.3, 0.9])
def test_a_cancelled_check_leaves_nothing_half_done(tmp_path, stop_at):
    build(tmp_path, f"{START}=== commit 2026-01-02\n--- src/a.py\ndef add_tax(pence):\n    return pence\n")
    project, signal = Project(tmp_path), threading.Event()
    with stopped_by(signal), pytest.raises(StoppedError):
        check(project.snapshot(), on_step=lambda _, done: signal.set() if done >= stop_at else None)
    assert answer(project, {}) == answer(Project(tmp_path), {}) != []


def test_nothing_is_kept_of_a_run_in_which_git_ran_out_of_time(tmp_path, monkeypatch):
    def slow_log(command, **options):
        if "log" in command:
            raise subprocess.TimeoutExpired(command, 1)
        return run(command, **options)

    build(tmp_path, f"{START}=== commit 2026-01-02\n--- src/a.py -> src/b.py\n")
    run = subprocess.run
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", slow_log)
        with pytest.raises(StilltrueError, match="git log did not answer"):
            printed(tmp_path)
    assert "renamed" in printed(tmp_path)[1]


GONE = f"{START}=== commit 2026-01-02\n--- src/a.py\ndef add_tax(pence):\n    return pence\n"


def asked_of_git(root, monkeypatch):
    """The slow questions of a check in a new process."""
    asked, ask = [], Git.ask
    with monkeypatch.context() as patch:
        patch.setattr(Git, "ask", lambda git, *args, **options: asked.append(args) or ask(git, *args, **options))
        assert [each[0] for each in answer(Project(root), {})] == ["stale-symbol"]
    return [each for each in asked if each[0] in ("log", "blame")]


def test_a_commit_only_extends_the_history(tmp_path, monkeypatch):
    build(tmp_path, GONE)
    assert any(each[0] == "blame" for each in asked_of_git(tmp_path, monkeypatch))
    known = f"^{Project(tmp_path).tree().head}"
    (tmp_path / "src/b.py").write_text("x = 1\n")
    git(tmp_path, "add", "-A")
    git(tmp_path, "commit", "-m", "Work")
    later = [each for each in asked_of_git(tmp_path, monkeypatch) if "AGENTS.md" not in each]
    assert later
    assert all(known in each for each in later)


def test_a_file_that_was_only_touched_is_not_parsed_again(tmp_path, monkeypatch):
    build(tmp_path, f"{START}--- src/b.py\nx = eval('1')\n--- AGENTS.md\n- Never call `eval()`.\n")
    first = answer(Project(tmp_path), {})
    (tmp_path / "src/b.py").write_bytes((tmp_path / "src/b.py").read_bytes())
    monkeypatch.setattr("stilltrue.repo.code.source._parse", None)
    assert answer(Project(tmp_path), {}) == first != []


def test_a_merge_and_a_rewritten_history_equal_fresh_ones(tmp_path, tmp_path_factory, monkeypatch):
    build(tmp_path, START)
    kept = Project(tmp_path)
    git(tmp_path, "checkout", "-b", "side")
    (tmp_path / "src/a.py").write_text(CODE[1])
    git(tmp_path, "commit", "-am", "Rename", day="2026-01-02")
    git(tmp_path, "checkout", "main")
    steps = [
        ("commit", "--allow-empty", "-m", "Other"),
        ("merge", "side", "-m", "Merge"),
        ("reset", "--hard", "side"),
        ("commit", "--amend", "-m", "Reworded"),
    ]
    for day, arguments in enumerate(steps, 3):
        git(tmp_path, *arguments, day=f"2026-01-{day:02}")
        kept.refresh()
        remembered, cached = answer(kept, {}), answer(Project(tmp_path), {})
        with monkeypatch.context() as patch:
            patch.setenv("HOME", str(tmp_path_factory.mktemp("empty")))
            assert remembered == cached == answer(Project(tmp_path), {})
        assert ("add_tax" in repr(remembered)) == (day > 3)


def test_no_sentence_of_a_private_note_reaches_the_cache(tmp_path):
    build(tmp_path, f"{GONE}--- .gitignore\nHANDOFF.md\n--- HANDOFF.md\n- The zebra client pays by `apply_tax()`.\n")
    assert "HANDOFF.md" in printed(tmp_path)[1]
    assert not any(b"zebra" in file.read_bytes() for file in Cache(tmp_path).folder.iterdir())


def test_a_figure_follows_each_change_of_the_settings(tmp_path):
    note = "--- CLAUDE.md\n- The upload timeout is 45 seconds.\n"
    build(tmp_path, f"=== commit 2026-01-01\n{note}--- a.py\nUPLOAD_TIMEOUT = 45\n--- b.py\nOTHER = 1\n")
    kept, counts = Project(tmp_path), []
    for unsaved in ({}, {"b.py": "OTHER = 2\n"}, {"a.py": "UPLOAD_TIMEOUT = 90\n"}, {"a.py": ""}, {}):
        remembered = answer(kept, unsaved)
        assert remembered == answer(Project(tmp_path), unsaved)
        counts.append(len(remembered))
    assert counts == [0, 0, 1, 0, 0]


def test_values_that_nobody_asks_for_are_dropped():
    memo = Memo()
    for slot in ("used", "idle"):
        memo.get(slot, 1, lambda: "old")
    for _ in range(2):
        memo.forget_idle()
        assert memo.get("used", 1, lambda: "new") == "old"
    assert memo.get("idle", 1, lambda: "new") == "new"


@pytest.mark.parametrize("is_saved", [False, True])
def test_what_was_typed_long_ago_is_dropped(tmp_path, monkeypatch, is_saved):
    monkeypatch.setattr("stilltrue.engine.project.CHANGES_BETWEEN_CLEARINGS", 2)
    project = Project(tmp_path)
    (tmp_path / "CLAUDE.md").touch()
    for number in range(12):
        text = f"- Keep the ledger in step with draft{number}of{is_saved}.\n"
        if is_saved:
            (tmp_path / "CLAUDE.md").write_text(text)
            project.refresh()
        check(project.snapshot(None if is_saved else {"CLAUDE.md": text}))
    gc.collect()
    held = {each.text for each in gc.get_objects() if type(each) is Token}
    assert f"draft11of{is_saved}" in held
    assert f"draft0of{is_saved}" not in held
