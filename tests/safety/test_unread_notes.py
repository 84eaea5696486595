"""A note that cannot be read is never passed over in silence."""

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.brief.briefs import brief
from tests.support.repos import build
from tests.support.reviews import answer, report, run

RULES = "- Never use axios.\n- We use MySQL as the database.\n"
MERGING = f"{RULES}{'<' * 7} HEAD\n- Tabs\n{'=' * 7}\n- Spaces\n{'>' * 7} theirs\n"
LEFT_OPEN = f"```sh\nmake\n\n{RULES}"
SAID = "Left out as unreadable: CLAUDE.md"


@pytest.fixture
def root(tmp_path, monkeypatch):
    build(tmp_path, f"--- CLAUDE.md\n{RULES}--- DECISIONS.md\n## D-1: Use PostgreSQL as the database\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("content", [MERGING.encode(), LEFT_OPEN.encode(), b"\0\1\2\0\xff"])
def test_the_baseline_is_not_rewritten(root, content):
    run("check", "--write-baseline")
    before = (root / ".stilltrue/baseline.jsonl").read_text()
    assert "contradiction" in before
    (root / "CLAUDE.md").write_bytes(content)
    assert "Mend CLAUDE.md first" in str(run("check", "--write-baseline").exception)
    assert (root / ".stilltrue/baseline.jsonl").read_text() == before


def test_an_error_is_not_hidden_by_a_record_of_it(root):
    (root / "CLAUDE.md").write_text(MERGING)
    record = '{"path": "CLAUDE.md", "rule": "unreadable-note", "text": ["<<<<<<< head"]}'
    build(root, f'--- .stilltrue/baseline.jsonl\n{{"format": 1}}\n{record}\n')
    assert [each["rule"] for each in report("check")["findings"]] == ["unreadable-note"]


def test_a_broken_checkpoint_is_not_accepted(root):
    build(root, '--- .checkpoints/a.checkpoint.json\n{"protocol_version": "1.1", "next_actions": ["Go on"]}\n')
    run("check", "--write-baseline")
    assert [each["rule"] for each in report("check")["findings"]] == ["invalid-checkpoint"]


def test_an_incomplete_check_drops_no_record(root):
    record = '{"path": "package.json", "rule": "dependency-drift", "text": ["axios"]}'
    build(root, f'--- .stilltrue/baseline.jsonl\n{{"format": 1}}\n{record}\n--- package.json\n{{"a": 1 "b": 2}}\n')
    run("check", "--write-baseline")
    assert record in (root / ".stilltrue/baseline.jsonl").read_text()


@pytest.mark.parametrize("content", [MERGING, f"- Be brief.\n\n{LEFT_OPEN}"])
def test_a_brief_opens_with_what_it_lacks(root, content):
    (root / "CLAUDE.md").write_text(content)
    assert brief(Project(root).snapshot()).text.startswith(SAID)
    assert SAID in run("brief", "--tokens", "20").stderr


@pytest.mark.parametrize("command", [["checkpoint"], ["handoff"], ["plan", "Ship it"], ["review"]])
def test_a_draft_or_a_review_says_what_it_lacks(root, command):
    (root / "CLAUDE.md").write_text(MERGING)
    assert SAID in run(*command).output
    assert report(*command)["caveats"][0].startswith(SAID)


def test_a_review_does_not_claim_it(root):
    (root / "CLAUDE.md").write_text(MERGING)
    said = run("review", "--answer", "-", stdin=answer()).stdout
    assert (SAID in said, "Every live entry" in said) == (True, False)
