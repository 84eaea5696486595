"""What a release has stored in users' projects keeps its meaning. A new format adds a sample, and changes none."""

import json
import shutil
from pathlib import Path

from stilltrue.agents.connect import plan_disconnect
from stilltrue.project.checking import check
from stilltrue.project.checkpointing import checkpoint, checkpoint_text
from stilltrue.project.deciding import decide
from stilltrue.project.handing_off import handoff
from stilltrue.project.project import Project
from stilltrue.project.reviewing import unreviewed
from stilltrue.rules.identity import record_of
from tests.support.checking import snapshot_of, warnings_in

RECORDS, WRITTEN = (Path(__file__).with_name(f"{name}-0.1.case").read_text("utf-8") for name in ("records", "written"))


def test_each_record_still_matches_its_finding(tmp_path):
    snapshot = snapshot_of(tmp_path, RECORDS)
    report = check(snapshot)
    _, *stored = map(json.loads, (tmp_path / ".stilltrue/baseline.jsonl").read_text("utf-8").splitlines())
    matched = list(map(record_of, report.baselined))
    assert [record for record in stored if record not in matched] == []
    assert (report.ignored, unreviewed(snapshot)) == (1, 0)


def test_verdicts_and_check_comments_still_raise_their_warnings(tmp_path):
    snapshot_of(tmp_path, RECORDS)
    (tmp_path / ".stilltrue/baseline.jsonl").unlink()
    shutil.copy(tmp_path / "src/api.ts", tmp_path / "outside.ts")
    (tmp_path / "src/api.test.ts").write_text("console.log(1);\n")
    found = warnings_in(Project(tmp_path).snapshot())
    assert [each.at.path for each in found if each.rule == "pattern-drift"] == ["src/api.ts"]
    for words in ("ticket size", "opposite ends of the boat"):
        assert [each.rule for each in found if words in each.message] == ["contradiction"]


def test_a_checkpoint_is_read_and_refreshed(tmp_path):
    snapshot = snapshot_of(tmp_path, WRITTEN)
    text = checkpoint_text(snapshot)
    assert warnings_in(snapshot) == []
    assert all(words in text for words in ("turn 30", "formatFare (in src/fares.ts)", "legacy/", "Sell tickets"))

    decide(Project(tmp_path), "Fares are kept as tokens", supersedes="D-2")
    checkpoint(Project(tmp_path))
    text = checkpoint_text(Project(tmp_path).snapshot())
    assert ("whole cents" in text, "as tokens" in text, "formatFare" in text) == (False, True, True)


def test_a_handoff_tells_what_was_drafted_from_what_was_typed(tmp_path):
    snapshot_of(tmp_path, WRITTEN.replace("- Sell tickets\n", "- Sell tickets\n- Paint the hull\n"))
    text = handoff(Project(tmp_path)).text
    assert ("Paint the hull" in text, "Drew the route" in text, text.count("## Handoff")) == (True, False, 1)


def test_an_agent_can_be_disconnected(tmp_path):
    snapshot_of(tmp_path, WRITTEN)
    plan_disconnect("cursor", tmp_path.resolve()).carry_out()
    assert not any("stilltrue" in path.read_text() for path in (tmp_path / ".cursor").iterdir())
