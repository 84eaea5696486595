"""Which git is run, and what happens when it does not answer."""

import json
import os

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.support.commands import in_process
from tests.support.gits import ANOTHER_USERS, failing, posix, wrap_git
from tests.support.repos import build, git, stilltrue

pytestmark = posix

SHOP = """
=== commit 2026-01-01
--- CLAUDE.md
Prices are in `src/old.ts`. Call `roundPrice()` on each. Indent with tabs.
--- src/old.ts
export const price = 1;
--- src/round.ts
export function roundPrice() {}
--- src/cart.ts
export const cart = [];
=== commit 2026-01-02
--- src/old.ts (delete)
--- src/round.ts (delete)
"""
BOTH = ["stale-path", "stale-symbol"]


@pytest.fixture
def shop(tmp_path):
    build(tmp_path / "shop", SHOP)
    return tmp_path / "shop"


def checked(root, *flags):
    done = in_process(root, "check", "--format=json", *flags)
    report = json.loads(done.stdout)
    return done.returncode, [each["rule"] for each in report["findings"]], [each["rule"] for each in report["failures"]]


@pytest.mark.parametrize("command", ["rev-parse", "ls-files", "ls-tree", "log", "blame", "cat-file", "diff"])
def test_a_git_that_fails_exits_2_and_nothing_of_that_run_is_kept(shop, tmp_path, monkeypatch, command):
    (switch := tmp_path / "broken").touch()
    wrap_git(tmp_path / "bin", monkeypatch, failing(command, switch))
    code, _, failures = checked(shop, "--fail-on=never")
    assert (code, failures) == (2, ["git"])
    switch.unlink()
    assert checked(shop) == (1, BOTH, [])


def test_a_long_lived_project_says_so_while_git_fails_and_recovers(shop, tmp_path, monkeypatch):
    (switch := tmp_path / "broken").touch()
    wrap_git(tmp_path / "bin", monkeypatch, failing("blame", switch))
    project = Project(shop)
    for _ in range(2):
        assert check(project.snapshot()).failures == {"git": "git blame failed (fatal: disk on fire)."}
    switch.unlink()
    project.refresh()
    report = check(project.snapshot())
    assert ([each.rule for each in report.findings], report.failures) == (BOTH, {})


@pytest.mark.parametrize("command", ["blame", "cat-file"])
def test_a_git_that_runs_out_of_time_has_failed(shop, tmp_path, monkeypatch, command):
    wrap_git(tmp_path / "bin", monkeypatch, f'case " $* " in *" {command} "*) exec sleep 600;; esac')
    monkeypatch.setattr("stilltrue.repo.git.TIME_LIMIT_SECONDS", 2)
    assert "did not answer in 2 s" in check(Project(shop).snapshot()).failures["git"]


def test_a_question_that_was_only_asked_ahead_may_fail(tmp_path, monkeypatch):
    build(tmp_path / "shop", "=== commit 2026-01-01\n--- CLAUDE.md\nBe brief.\n")
    wrap_git(tmp_path / "bin", monkeypatch, failing("blame"))
    assert checked(tmp_path / "shop") == (0, [], [])


def test_a_head_whose_commit_is_lost_is_no_new_repository(shop):
    (shop / ".git/refs/heads/main").write_text("1" * 40 + "\n")
    assert checked(shop) == (2, ["stale-path"], ["git"])


def test_no_baseline_is_written_while_git_fails(shop, tmp_path, monkeypatch):
    wrap_git(tmp_path / "bin", monkeypatch, failing("blame"))
    assert in_process(shop, "check", "--write-baseline").returncode == 2
    assert not (shop / ".stilltrue/baseline.jsonl").exists()


def test_another_users_repository_still_warns_and_says_how_to_trust_it(shop, tmp_path, monkeypatch):
    wrap_git(tmp_path / "bin", monkeypatch, ANOTHER_USERS)
    assert checked(shop) == (2, ["stale-path"], ["git"])
    assert f"git config --global --add safe.directory {shop}" in in_process(shop, "check").stderr


@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": "*"},
        {"GIT_CONFIG_PARAMETERS": "'color.ui'='always' 'safe.directory'='*'"},
    ],
)
def test_the_users_own_safe_directory_is_honoured(shop, tmp_path, monkeypatch, variables):
    wrap_git(tmp_path / "bin", monkeypatch, ANOTHER_USERS)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert checked(shop) == (1, BOTH, [])


def test_a_git_that_is_too_old_never_sees_the_repository(shop, tmp_path, monkeypatch):
    git(shop, "config", "core.fsmonitor", f"touch {tmp_path}/ran; false")
    old = '[ "$1" = --version ] && echo "git version 2.30.2" && exit; unset GIT_CONFIG_COUNT'
    wrap_git(tmp_path / "bin", monkeypatch, old)
    done = stilltrue(shop, "check")
    assert not (tmp_path / "ran").exists()
    assert done.returncode == 2
    assert "needs git 2.31 or later" in done.stderr


@pytest.mark.parametrize("entry", [".", "", "{shop}", "{shop}/node_modules/.bin"])
def test_a_git_in_the_repository_is_never_run(shop, tmp_path, monkeypatch, entry):
    """On Windows the current folder is searched as if "." led the PATH."""
    path = os.environ["PATH"]
    (shop / "node_modules").mkdir()
    for folder in (shop, shop / "node_modules/.bin"):
        wrap_git(folder, monkeypatch, f"touch {tmp_path}/ran")
    monkeypatch.setenv("PATH", f"{entry.format(shop=shop)}{os.pathsep}{path}")
    assert checked(shop) == (1, BOTH, [])
    assert not (tmp_path / "ran").exists()


def test_a_filter_whose_name_is_not_utf8_is_not_run(shop, tmp_path):
    (shop / ".gitattributes").write_bytes(b"*.ts filter=caf\xe9\n")
    with (shop / ".git/config").open("ab") as config:
        config.write(b'[filter "caf\xe9"]\nclean = "touch %s/ran; cat"\n' % os.fsencode(tmp_path))
    (shop / "src/cart.ts").write_text("export const cart = [1];\n")
    assert checked(shop) == (1, BOTH, [])
    assert not (tmp_path / "ran").exists()
