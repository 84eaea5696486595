"""Every command gives an answer, or one clear line, in the odd states that a repository can be in."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from stilltrue.cli.group import cli
from stilltrue.engine.project import Project
from stilltrue.text.errors import StilltrueError
from tests.support.checking import warnings_in
from tests.support.repos import build, git

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO, a link or a shell")

SHOP = """
=== commit 2026-01-01
--- CLAUDE.md
Prices are in `src/old.ts`. Call `roundPrice()` on each.
--- DECISIONS.md
## D-1: Never use moment
--- src/AGENTS.md
Keep files short.
--- src/old.ts
export function roundPrice() {}
=== commit 2026-01-02
--- src/old.ts -> src/new.ts
--- src/dates.ts
import moment from "moment";
"""
READING = ("check", "decisions", "brief", "budget")
WRITING = {"decide Zod": "DECISIONS.md", "checkpoint --name a --yes": ".checkpoints/a.checkpoint.json"}
WRITING["handoff --yes"] = "HANDOFF.md"
BOTH, DRIFT = ["dependency-drift", "stale-path"], ["dependency-drift"]


def cloned(*options):
    def clone(root):
        git(root, "config", "uploadpack.allowFilter", "true")
        git(root.parent, "clone", *options, root.as_uri(), "clone")
        return root.parent / "clone"

    return clone


def without_git(root):
    (root / ".git").rename(root.parent / "gone")  # Windows does not delete git's read-only files


def before_the_first_commit(root):
    without_git(root)
    git(root, "init")


def with_a_damaged_index(root):
    (root / ".git/index").write_text("damaged")


def in_a_worktree(root):
    git(root, "worktree", "add", "../side")
    return root.parent / "side"


def with_a_submodule(root):
    build(root.parent / "lib", "=== commit 2026-01-01\n--- CLAUDE.md\nUse moment.\n")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", (root.parent / "lib").as_uri())


def in_a_rebase(root):
    git(root, "switch", "-c", "side")
    build(root, "=== commit 2026-01-03\n--- src/new.ts\nexport function roundPrice(a) {}\n")
    git(root, "switch", "main")
    build(root, "=== commit 2026-01-04\n--- src/new.ts\nexport function roundPrice(b) {}\n")
    with pytest.raises(subprocess.CalledProcessError):
        git(root, "rebase", "main", "side")


def with_a_fifo(root):
    (root / "src/new.ts").unlink()
    os.mkfifo(root / "src/new.ts")


def with_loops(root):
    (root / "src/loop.ts").symlink_to("loop.ts")
    (root / "src/up").symlink_to("..")


STATES = {
    "no git": (without_git, DRIFT),
    "no commit": (before_the_first_commit, DRIFT),
    "shallow": (cloned("--depth=1"), BOTH),
    "partial": (cloned("--filter=tree:0"), BOTH),
    "sparse": (cloned("--sparse"), ["stale-path"]),
    "worktree": (in_a_worktree, BOTH),
    "submodule": pytest.param(with_a_submodule, BOTH, marks=posix),
    "rebase": (in_a_rebase, BOTH),
    "loops": pytest.param(with_loops, BOTH, marks=posix),
}


@pytest.fixture
def run(monkeypatch):
    def run_in(root, command):
        monkeypatch.chdir(root)
        return CliRunner().invoke(cli, command.split(), catch_exceptions=False)

    return run_in


@pytest.mark.parametrize(("arrange", "expected"), STATES.values(), ids=STATES)
def test_every_command_works(tmp_path, run, arrange, expected):
    build(tmp_path / "shop", SHOP)
    root = arrange(tmp_path / "shop") or tmp_path / "shop"
    assert sorted(each.rule for each in warnings_in(Project(root).snapshot())) == expected
    assert [run(root, command).exit_code for command in READING] == [1, 0, 0, 0]
    for command, path in WRITING.items():
        assert run(root, command).exit_code == 0
        assert "moment" in (root / path).read_text()


@pytest.mark.parametrize("arrange", [with_a_damaged_index, pytest.param(with_a_fifo, marks=posix)])
def test_where_git_fails_every_command_does_what_it_can_and_says_so(tmp_path, run, arrange):
    build(tmp_path, SHOP)
    arrange(tmp_path)
    assert sorted(each.rule for each in warnings_in(Project(tmp_path).snapshot())) == BOTH
    brief = run(tmp_path, "brief")
    assert (brief.exit_code, "moment" in brief.stdout, "Incomplete: git" in brief.stderr) == (2, True, True)
    for command, path in WRITING.items():
        assert run(tmp_path, command).exit_code == 0
        assert "moment" in (tmp_path / path).read_text()


def test_an_empty_repository(tmp_path, run):
    git(tmp_path, "init")
    assert "nothing was checked" in run(tmp_path, "check").output
    assert {run(tmp_path, command).exit_code for command in (*READING, *WRITING)} == {0}


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda path: os.mkfifo(path), id="FIFO", marks=posix),
        pytest.param(Path.mkdir, id="folder"),
        pytest.param(lambda path: path.symlink_to(path.name), id="loop", marks=posix),
        pytest.param(lambda path: path.symlink_to(Path.home() / "private.md"), id="link out", marks=posix),
        pytest.param(lambda path: path.write_bytes(b"\0\1\2"), id="binary"),
        pytest.param(lambda path: path.write_text("<<<<<<< a\n- x\n=======\n>>>>>>> b\n"), id="conflict"),
    ],
)
def test_a_note_that_cannot_be_read_stops_only_the_command_that_would_write_it(tmp_path, home, run, spoil):
    (home / "private.md").write_text("- Never use hunter2.\n")
    build(tmp_path, "--- CLAUDE.md\nUse React.\n--- .checkpoints/README.md\n")
    for path in WRITING.values():
        spoil(tmp_path / path)
    before = [(tmp_path / path).lstat()[:2] for path in WRITING.values()]
    assert "hunter2" not in "".join(run(tmp_path, command).output for command in READING)
    for command in WRITING:
        with pytest.raises(StilltrueError):
            run(tmp_path, command)
    assert [(tmp_path / path).lstat()[:2] for path in WRITING.values()] == before
    assert (home / "private.md").read_text() == "- Never use hunter2.\n"


def test_a_note_that_may_not_be_opened(tmp_path, monkeypatch):
    build(tmp_path, "--- CLAUDE.md\nUse React.\n")

    def refuse(*_):  # no mode keeps root out
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("stilltrue.repo.tree.Tree._load", refuse)
    [finding] = warnings_in(Project(tmp_path).snapshot())
    assert "cannot be opened (Permission denied)" in finding.message
