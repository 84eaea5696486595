"""A command that is handed to the worker prints what it prints by itself."""

import gc
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from pathlib import Path

import pytest

from stilltrue.cli import client
from stilltrue.cli.worker import CommandWorker, _Stream
from stilltrue.hooks import channel
from stilltrue.hooks.worker import dismiss_workers
from tests.support.repos import build, stilltrue

SHOP = """
=== commit 2026-01-01
--- CLAUDE.md
- Prices are in `src/a.py`.
- Use Flask for the café's API.
--- src/a.py
--- src/b.py
x = 1
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    build(tmp_path, SHOP)
    monkeypatch.delenv("CI")
    yield tmp_path
    dismiss_workers()


def workers():
    return [each.read_text() for each in Path(channel.folder()).glob("*.address")]


def outcome(root, *arguments):
    done = stilltrue(root, *arguments)
    return done.returncode, done.stdout, done.stderr


def test_the_worker_follows_the_project(shop, monkeypatch):
    assert outcome(shop, "check")[0] == 0
    (first,) = workers()
    (shop / "src/a.py").unlink()
    commands = [("check", "..", "--format=json"), ("brief",), ("decisions",), ("check", "absent"), ("check", "--oops")]
    commands += [("settle", "--list", ".."), ("settle", "--list", "--all", "--yes")]
    handed = [outcome(shop / "src", *each) for each in commands]
    assert workers() == [first]
    assert [code for code, _, _ in handed] == [1, 0, 0, 2, 2, 0, 2]
    monkeypatch.setenv("STILLTRUE_NO_WORKER", "1")
    assert handed == [outcome(shop / "src", *each) for each in commands]


def test_a_worker_keeps_nothing_of_what_it_has_printed(shop, monkeypatch):
    monkeypatch.setattr("stilltrue.cli.worker.share_heap", lambda: None)
    worker = CommandWorker()
    gc.enable()

    def streams_after_a_command():
        ours, theirs = Pipe()
        with ThreadPoolExecutor(1) as pool, ours:
            pool.submit(worker.attendant(), theirs)
            ours.send_bytes(json.dumps([str(shop), client.identity(shop), ["--version"], [False, False]]).encode())
            assert json.loads(ours.recv_bytes())[1].startswith("stilltrue ")
            assert json.loads(ours.recv_bytes()) == 0
        gc.collect()
        return [each.getvalue() for each in gc.get_objects() if type(each) is _Stream]

    assert streams_after_a_command() == streams_after_a_command() == ["", ""]


def test_commands_at_once_all_get_an_answer(shop):
    with ThreadPoolExecutor(3) as pool:
        (shared,) = set(pool.map(lambda _: outcome(shop, "check"), range(3)))
    assert shared[1].startswith("No findings.")


def test_a_worker_declines_another_folder_of_the_same_name_and_ends_when_dismissed(shop, monkeypatch):
    outcome(shop, "check")
    monkeypatch.chdir(channel.folder())
    worker = channel.connect(client.worker_name())
    worker.send_bytes(json.dumps([str(shop), [0, 0], ["check"], [False, False]]).encode())
    assert json.loads(worker.recv_bytes()) is None
    worker.close()
    dismiss_workers()
    deadline = time.monotonic() + 60
    while os.listdir():  # noqa: PTH208
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(("variable", "arguments"), [("CI", ()), ("STILLTRUE_NO_WORKER", ()), ("OTHER", ("--fix",))])
def test_no_worker_is_started(shop, monkeypatch, variable, arguments):
    monkeypatch.setenv(variable, "true")
    assert (client.run_in_worker(["check", *arguments]), workers()) == (None, [])


def test_a_cache_folder_that_cannot_be_made_leaves_the_command_to_itself(shop, home):
    for name in (".cache", "Library", "AppData"):
        (home / name).write_text("")
    assert outcome(shop, "check")[1].startswith("No findings.")


@pytest.mark.parametrize("variable", ["CLAUDE_CONFIG_DIR", "GIT_CONFIG_GLOBAL", "TZ", "PATH"])
def test_other_settings_get_another_worker(monkeypatch, variable):
    first = client.worker_name()
    monkeypatch.setenv("OLDPWD", "other")
    assert client.worker_name() == first
    monkeypatch.setenv(variable, "other")
    assert client.worker_name() != first
