"""What a release has stored in users' projects keeps its meaning. A new format adds a sample, and changes none.

Everything goes through the command line, so that these tests hold whatever the inner layout is.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from platformdirs import user_data_path

from tests.support.commands import in_process
from tests.support.repos import build

RELEASE = "0.1"


def opened(root, sample):
    build(root, Path(__file__).with_name(f"{sample}-{RELEASE}.case").read_text("utf-8"))
    return root.resolve()


def run(root, *args):
    done = in_process(root, *args)
    assert done.returncode in (0, 1), done.stderr
    assert done.stdout or done.returncode == 0, done.stderr
    return done.stdout


def findings(root):
    return json.loads(run(root, "check", "--format=json"))["findings"]


def records(root, name):
    """By fingerprint, which is a digest of the record."""
    _, *lines = (root / f".stilltrue/{name}.jsonl").read_text("utf-8").splitlines()
    return {hashlib.sha256(line.encode()).hexdigest()[:16]: line for line in map(_as_digested, lines)}


def _as_digested(line):
    return json.dumps(json.loads(line), sort_keys=True)


@pytest.mark.parametrize("sample", ["records", "accepted"])
@pytest.mark.parametrize("name", ["baseline", "dismissed"])
def test_each_record_still_sets_its_finding_aside(tmp_path, sample, name):
    root = opened(tmp_path, sample)
    stored = records(root, name)
    assert [each for each in findings(root) if each["fingerprint"] in stored] == []

    (root / f".stilltrue/{name}.jsonl").unlink()
    reported = {each["fingerprint"] for each in findings(root)}
    assert [record for fingerprint, record in stored.items() if fingerprint not in reported] == []


def test_the_sample_has_a_record_of_each_rule_of_its_release_but_the_two_errors(tmp_path):
    stored = records(opened(tmp_path, "accepted"), "baseline")
    assert len({json.loads(record)["rule"] for record in stored.values()}) == 23


def test_what_was_reviewed_is_not_asked_about_again(tmp_path):
    root = opened(tmp_path, "accepted")
    assert json.loads(run(root, "review", "--format=json"))["questions"] == []
    (root / ".stilltrue/reviewed.jsonl").unlink()
    assert json.loads(run(root, "review", "--format=json"))["questions"] != []


def test_verdicts_and_check_comments_still_raise_their_warnings(tmp_path):
    root = opened(tmp_path, "records")
    (root / ".stilltrue/baseline.jsonl").unlink()
    shutil.copy(root / "src/api.ts", root / "outside.ts")
    (root / "src/api.test.ts").write_text("console.log(1);\n")
    found = [each for each in findings(root) if each["severity"] == "warning"]
    assert [each["path"] for each in found if each["rule"] == "pattern-drift"] == ["src/api.ts"]
    for words in ("ticket size", "opposite ends of the boat"):
        assert [each["rule"] for each in found if words in each["message"].lower()] == ["contradiction"]


@pytest.mark.parametrize(("sample", "given"), [("written", "Sell tickets"), ("typed", "Dogs ride free")])
def test_a_checkpoint_is_read_and_refreshed(tmp_path, sample, given):
    root = opened(tmp_path, sample)
    text = run(root, "checkpoint", "--show")
    assert [each for each in findings(root) if each["severity"] != "info"] == []
    assert all(words in text for words in ("turn 30", "formatFare (in src/fares.ts)", "legacy/", "Sell tickets", given))

    run(root, "decide", "Fares are kept as tokens", "--supersedes", "D-2")
    run(root, "checkpoint", "--yes")
    text = run(root, "checkpoint", "--show")
    assert "whole cents" not in text
    assert all(words in text for words in ("as tokens", "formatFare", "legacy/", given))


def test_a_handoff_tells_what_was_drafted_from_what_was_typed(tmp_path):
    root = opened(tmp_path, "typed")
    (root / "PLAN.md").write_text("# Plan\n\n- [ ] Sell tickets\n")
    shutil.rmtree(root / ".checkpoints")
    for _ in range(2):
        run(root, "handoff", "--yes")
        text = (root / "HANDOFF.md").read_text("utf-8")
        typed = ("with the harbour master", "Paint the hull", "Card readers fail at sea", "Ring me before")
        assert [text.count(words) for words in (*typed, "## Handoff", "Count the bicycles")] == [1, 1, 1, 1, 1, 0]


def test_an_agent_can_be_disconnected_without_a_receipt(tmp_path):
    root = opened(tmp_path, "written")
    run(root, "disconnect", "cursor", "--project", "--yes")
    assert not any("stilltrue" in path.read_text() for path in (root / ".cursor").iterdir())


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def connected(tmp_path):
    """The project with its receipts in their place, and its files as they were before."""
    root = opened(tmp_path / "ferry", "connected")
    before, folder = files_in(root / "before"), user_data_path("stilltrue", appauthor=False) / "receipts"
    folder.mkdir(parents=True, exist_ok=True)
    for name, receipt in files_in(root / "receipts").items():
        (folder / f"{hashlib.sha256(str(root / name).encode()).hexdigest()[:32]}.json").write_bytes(receipt)
    for name in ("before", "receipts"):
        shutil.rmtree(root / name)
    return root, before


def test_receipts_take_a_connection_back_byte_for_byte(tmp_path):
    root, before = connected(tmp_path)
    for agent in ("claude", "codex", "cursor"):
        run(root, "disconnect", agent, "--project", "--yes")
    assert files_in(root) == before
