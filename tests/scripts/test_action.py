"""The GitHub Action's script, on a shallow clone of a pull request's merge commit, as actions/checkout leaves it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.repos import build, git
from tests.support.reviews import answer, completion, endpoint

ROOT = Path(__file__).parents[2]
BASE = """
=== commit 2026-03-01
--- app/stilltrue.toml
--- app/CLAUDE.md
- Prices are formatted in `src/money.ts`.
- The cart is in `src/cart.ts`.
- Tax is in `src/tax.ts`.
--- app/src/money.ts
--- app/src/cart.ts
export const cart = []
--- app/src/tax.ts
export const tax = 20
--- app/src/main.ts
--- app/stilltrue/__main__.py
raise SystemExit("the repository's code ran")
--- json.py
raise SystemExit("the repository's code ran")
=== commit 2026-03-02
--- app/src/money.ts (delete)
"""


@pytest.fixture
def pull_request(tmp_path):
    """Returns a function that runs the script. The base has moved on since the event, and broken a line of its own."""
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    build(origin, BASE)
    base = git(origin, "rev-parse", "HEAD")
    git(origin, "switch", "-c", "work")
    build(origin, "=== commit 2026-03-03\n--- app/src/cart.ts (delete)\n")
    git(origin, "switch", "main")
    build(origin, "=== commit 2026-03-04\n--- app/src/tax.ts (delete)\n")
    git(origin, "switch", "--detach")
    git(origin, "merge", "--no-ff", "work", day="2026-03-05")
    git(origin, "update-ref", "refs/pull/1/merge", "HEAD")
    pull = {"head": {"sha": git(origin, "rev-parse", "work")}, "base": {"ref": "main", "sha": base}}

    def act(ref="refs/pull/1/merge", event=None, **inputs):
        git(tmp_path, "init", "clone")
        git(clone, "remote", "add", "origin", origin.as_uri())
        git(clone, "fetch", "--depth=1", "origin", ref)
        git(clone, "checkout", "--detach", "FETCH_HEAD")
        (tmp_path / "event.json").write_text(json.dumps({"pull_request": pull} if event is None else event))
        variables = {f"INPUT_{name.upper()}": value for name, value in {"path": "app", "token": "t", **inputs}.items()}
        variables |= {"GITHUB_EVENT_PATH": str(tmp_path / "event.json"), "STILLTRUE_API_KEY": "not-an-input"}
        command = [sys.executable, "-I", str(ROOT / "integrations/github/run.py")]
        done = subprocess.run(command, cwd=clone, env=os.environ | variables, capture_output=True, encoding="utf-8")
        assert "code ran" not in done.stdout + done.stderr
        return done

    act.base = base
    return act


def warned_lines(done):
    lines = [line for line in done.stdout.splitlines() if line.startswith("::warning")]
    assert all("file=app/CLAUDE.md," in line for line in lines), done.stdout
    return [int(line.partition(",line=")[2].partition(",")[0]) for line in lines]


@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "work"])
def test_only_what_the_pull_request_brought_is_annotated(pull_request, ref):
    done = pull_request(ref)
    assert (warned_lines(done), done.returncode) == ([2], 1)


def test_a_push_is_judged_from_the_commit_before(pull_request):
    done = pull_request("main", {"before": pull_request.base}, fail_on="never")
    assert (warned_lines(done), done.returncode) == ([3], 0)


def test_a_checkout_without_the_pull_request_does_not_pass(pull_request):
    done = pull_request("main")
    assert (done.returncode, "does not hold the pull request" in done.stdout) == (2, True)


def test_with_a_key_the_change_is_reviewed(pull_request):
    with endpoint(completion(json.dumps({"entries": [], "skip": [1, 2, 3]}))) as server:
        done = pull_request(endpoint=server.url, model="m", api_key="the-input-key")
    assert {request["key"] for request in server.requests} == {"Bearer the-input-key"}
    assert "the-input-key" not in done.stdout + done.stderr
    assert (warned_lines(done), done.returncode) == ([2], 1), done.stdout


def test_a_failed_review_fails_the_step_and_the_rules_still_annotate(pull_request):
    with endpoint((401, {}, {"error": {"message": "No."}})) as server:
        done = pull_request(endpoint=server.url, model="m", api_key="wrong", fail_on="never")
    assert (warned_lines(done), done.returncode, len(server.requests) > 0) == ([2], 2, True)


def test_without_a_key_nothing_is_sent(pull_request):
    with endpoint(completion(answer())) as server:
        done = pull_request(endpoint=server.url, model="m")
    assert (server.requests, warned_lines(done), "Not reviewed" in done.stdout) == ([], [2], True)


def test_every_input_reaches_the_script_as_a_variable_and_no_shell():
    action = YAML(typ="safe").load(ROOT / "action.yml")
    steps = action["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    for name in action["inputs"]:
        assert steps[-1]["env"][f"INPUT_{name.upper().replace('-', '_')}"] == f"${{{{ inputs.{name} }}}}"
