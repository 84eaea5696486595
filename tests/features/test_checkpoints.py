import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.engine.project import Project
from stilltrue.features.checkpoint import checkpoints
from stilltrue.features.checkpoint.checkpoints import (
    Given,
    checkpoint,
    checkpoint_text,
    draft_checkpoint,
)
from stilltrue.text.errors import StilltrueError
from tests.notes.test_checkpoint_schema import FULL
from tests.support.checking import warnings_in
from tests.support.commands import in_process
from tests.support.repos import git, stilltrue
from tests.support.shop import now, shop
from tests.support.transcripts import Claude

PATH = ".checkpoints/feat-refunds.checkpoint.json"


def saved(snapshot, name="", given=None, turn=None):
    draft = draft_checkpoint(snapshot, name, given, turn=turn)
    checkpoints.save_checkpoint(Project(snapshot.tree.root), draft)
    return (snapshot.tree.root / draft.document.path).read_text(encoding="utf-8")


def log_of(count, month="01"):
    entries = (f"## D{n}: Report {n} opens with its totals\nDate: 2026-{month}-{n:02}\n\n" for n in range(1, count + 1))
    return "--- DECISIONS.md\n" + "".join(entries)


def test_a_new_checkpoint_holds_what_governs_the_branch(tmp_path):
    data = json.loads(saved(shop(tmp_path), turn=30))
    assert (data["skill"], data["project_dir"], data["updated_at"]) == ("feat-refunds", ".", "2026-03-09T12:00:00Z")
    assert data["context_primer"] == {
        "key_decisions": [
            "Prices are kept as whole cents — why: Floats lost pennies (from ADR-002)",
            "Do not use `requests` (from CLAUDE.md)",
            "Stay on pydantic 1 (from CLAUDE.md)",
            "Never push to the release branch (from CLAUDE.md)",
        ],
        "user_preferences": ["Indent with 4 spaces (from CLAUDE.md)"],
    }
    assert data["next_actions"] == ["Work out partial refunds", "Email the buyer", "Show refunds on the invoice"]
    assert data["stilltrue"] == {
        "format": 1,
        "turn": 30,
        "commit": git(tmp_path, "rev-parse", "HEAD"),
        "names": [{"name": "refund_amount", "path": "shop/refunds.py", "kind": "function"}],
        "out_of_scope": ["`shop/legacy/`"],
    }
    assert warnings_in(now(tmp_path)) == []


def test_refreshing_at_once_changes_nothing(tmp_path):
    assert saved(shop(tmp_path)) == saved(now(tmp_path))


def test_a_refresh_retires_copies_with_their_originals_and_keeps_the_rest(tmp_path):
    saved(shop(tmp_path), given=Given(decisions=["Refunds go to the card that paid"]))
    in_process(tmp_path, "decide", "Prices are kept in tenths of a cent", "--supersedes", "ADR-2")
    plan = tmp_path / "PLAN.md"
    plan.write_text(plan.read_text().replace("[~]", "[x]"))
    data = json.loads(saved(now(tmp_path)))
    decisions = "\n".join(data["context_primer"]["key_decisions"])
    assert ("whole cents" in decisions, "tenths" in decisions, "card that paid" in decisions) == (False, True, True)
    assert data["next_actions"][0] == data["step"] == "Email the buyer"


def test_a_copy_that_was_reworded_is_the_users_own(tmp_path):
    text = saved(shop(tmp_path)).replace("whole cents", "whole cents, except for fuel")
    (tmp_path / PATH).write_text(text, encoding="utf-8")
    in_process(tmp_path, "decide", "Prices are kept in tenths of a cent", "--supersedes", "ADR-2")
    assert "except for fuel" in saved(now(tmp_path))


def test_ten_facts_with_bans_first_then_what_is_touched_then_the_newest(tmp_path):
    log = log_of(20).replace("Report 1 opens with its totals", "Never use moment.js").replace("Report 2 ", "`a.py` ")
    snapshot = now(tmp_path, f"=== commit 2026-02-01\n{log}--- a.py\n=== uncommitted\n--- a.py\nx = 1\n")
    decisions = json.loads(saved(snapshot))["context_primer"]["key_decisions"]
    sources = [text.rpartition("from ")[2][:-1] for text in decisions]
    assert (len(sources), {*sources[:3]}) == (10, {"D1", "D2", "D20"})


def test_a_full_checkpoint_makes_room_for_a_newer_decision(tmp_path):
    saved(now(tmp_path, log_of(12)))
    text = saved(now(tmp_path, log_of(12) + "## D13: Totals are bold\nDate: 2026-03-09\n"))
    decisions = json.loads(text)["context_primer"]["key_decisions"]
    assert (len(decisions), decisions[-1]) == (10, "Totals are bold (from D13)")


@pytest.mark.parametrize(
    "case",
    [
        "--- CLAUDE.md\n- Never use Redis.\n--- DECISIONS.md\n## D1: Use Redis for the job queue\n",
        "=== commit 2026-01-01\n--- CLAUDE.md\n- Never edit `src/redis.py`.\n--- src/redis.py\n--- src/a.py\n"
        "=== commit 2026-01-02\n--- src/redis.py (delete)\n",
    ],
    ids=["disputed", "stale"],
)
def test_what_is_in_doubt_is_offered_with_its_warning_but_not_picked(tmp_path, case):
    items = [item for item in draft_checkpoint(now(tmp_path, case)).items if "redis" in item.text.lower()]
    assert items
    assert all(item.remark and not item.picked for item in items)


def test_a_nested_notes_rule_keeps_its_folder(tmp_path):
    assert "In `web/`: Never use axios" in saved(now(tmp_path, "--- web/CLAUDE.md\n- Never use axios.\n"))


def test_a_line_from_the_chat_is_never_picked_by_itself(tmp_path, home):
    shop(tmp_path)
    Claude(home, tmp_path).turn("Let's use Redis for the cache.")
    assert stilltrue(tmp_path, "checkpoint", "--yes").returncode == 0
    text = (tmp_path / PATH).read_text(encoding="utf-8")
    assert ("Redis" in text, json.loads(text)["stilltrue"]["turn"]) == (False, 1)


def test_yaml_keeps_its_comments_keys_and_shapes(tmp_path):
    before = (
        "# Thursday\nskill: main\nowner: ana  # ask her\ndecisions:\n  - totals on top  # trustees\nnames:\n  a: a.py\n"
    )
    snapshot = now(tmp_path, f"--- .checkpoints/main.checkpoint.yaml\n{before}{log_of(1)}")
    assert saved(snapshot, given=Given(names=["b=b.py"]), turn=4) == (
        before.replace("names:", "  - Report 1 opens with its totals (from D1)\nnames:")
        + '  b: b.py\nstilltrue:\n  format: 1\n  turn: 4\nupdated_at: "2026-03-09T12:00:00Z"\n'
    )


def test_a_finished_checkpoint_of_another_tool_is_only_restamped(tmp_path):
    theirs = FULL | {"status": "complete"}
    snapshot = now(tmp_path, f"--- .checkpoints/shop.checkpoint.json\n{json.dumps(theirs)}\n{log_of(1)}")
    stamp = {"updated_at": "2026-03-09T12:00:00Z", "stilltrue": {"format": 1}}
    assert json.loads(saved(snapshot, "shop")) == theirs | stamp


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("answer", "yn")
def test_a_terminal_is_asked(tmp_path, answer):
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [sys.executable, "-m", "stilltrue", "checkpoint"]
    subprocess.run(command, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs, check=True)
    for end in (ours, theirs):
        os.close(end)
    assert (tmp_path / ".checkpoints/main.checkpoint.json").exists() == (answer == "y")


def test_the_setting_makes_a_new_one_yaml(tmp_path):
    text = saved(now(tmp_path, '--- stilltrue.toml\n[checkpoints]\nformat = "yaml"\n'))
    assert text.startswith('protocol_version: "1.1"\nskill: main\n')
    assert warnings_in(now(tmp_path)) == []


def test_markdown_is_restamped_in_place_and_older_stamps_stay(tmp_path):
    older = "\nStatus as of turn 5:\n\n• Decision: pages hold 100 rows.\n"
    snapshot = now(
        tmp_path, f"--- CHECKPOINT.md\nStatus as of turn 20:\n\n• **Decision:** pages hold 25 rows.\n{older}{log_of(1)}"
    )
    assert saved(snapshot, turn=31) == (
        "Status as of turn 31 (2026-03-09):\n\n• **Decision:** pages hold 25 rows.\n"
        f"• **Decision:** Report 1 opens with its totals (from D1)\n{older}"
    )


@pytest.mark.parametrize(
    ("case", "name", "message"),
    [
        ('--- .checkpoints/main.checkpoint.json\n{"skill": ', "", "not valid JSON"),
        ('--- .checkpoints/main.checkpoint.json\n{"decisions": ["a"], "stilltrue": {"format": 2}}', "", "newer"),
        ('--- .checkpoints/main.checkpoint.json\n{"decisions": ["a"], "stilltrue": 3}', "", "must be a map"),
        ("--- CHECKPOINT.md\n# Where we are\n\nAll is well.\n", "CHECKPOINT.md", "layout of its own"),
        ("", "../up", "name may hold"),
    ],
    ids=range(5),
)
def test_what_cannot_be_refreshed_says_why(tmp_path, case, name, message):
    with pytest.raises(StilltrueError, match=message):
        saved(now(tmp_path, case), name)


def test_without_a_terminal_the_command_only_prints(tmp_path):
    shop(tmp_path)
    done = in_process(tmp_path, "checkpoint")
    assert (done.returncode, git(tmp_path, "status", "--porcelain")) == (0, "")
    assert "- Decision: Never push to the release branch" in done.stdout
    assert "Add --yes" in done.stderr


def test_the_copy_for_a_chat_reads_back_as_a_checkpoint(tmp_path):
    saved(shop(tmp_path / "a"), turn=30)
    text = checkpoints.checkpoint_text(now(tmp_path / "a"))
    assert text.startswith("Status as of turn 30 (2026-03-09, commit ")
    assert "- Names: refund_amount (in shop/refunds.py)" in text
    pasted = now(tmp_path / "b", f"--- CHECKPOINT.md\n{text}\n")
    assert checkpoints.checkpoint_text(pasted).splitlines()[-8:] == text.splitlines()[-8:]


def test_compare_tells_added_dropped_and_changed(tmp_path):
    def version(*decisions):
        return f"--- .checkpoints/main.checkpoint.json\n{json.dumps({'decisions': decisions})}\n"

    first, second = version("page size: A4", "no login", "same"), version("same", "page size: Letter", "dark theme")
    now(tmp_path, f"=== commit 2026-01-01\n{first}=== commit 2026-01-02\n{second}")
    changes = json.loads(in_process(tmp_path, "checkpoint", "--compare", "--format", "json").stdout)["changes"]
    assert [(each["change"], each["before"], each["after"]) for each in changes] == [
        ("changed", "page size: A4", "page size: Letter"),
        ("added", None, "dark theme"),
        ("dropped", "no login", None),
    ]


def test_a_copy_gives_the_phase_of_a_markdown_checkpoint_and_none_that_was_made_up(tmp_path):
    now(tmp_path, "--- CHECKPOINT.md\nStatus as of turn 3:\n\n- Decision: ship weekly\n")
    checkpoint(Project(tmp_path), given=Given(phase="polish"))
    checkpoint(Project(tmp_path), "other")
    assert "- Phase: polish\n" in checkpoint_text(now(tmp_path), "CHECKPOINT.md")
    assert "Phase" not in checkpoint_text(now(tmp_path), "other")


def test_a_refresh_adds_to_the_keys_as_they_are_spelt(tmp_path):
    path = ".checkpoints/main.checkpoint.yaml"
    text = "skill: main\nPhase: {}\n7: odd\nDecisions:\n  - ship weekly\n{}Next actions:\n  - pack\n{}"
    now(tmp_path, f"--- {path}\n" + text.format("one", "", ""))
    checkpoint(Project(tmp_path), given=Given(["bill monthly"], next_actions=["post"], phase="two"))
    assert (tmp_path / path).read_text().startswith(text.format("two", "  - bill monthly\n", "  - post\n"))


def decisions_in(text):
    return json.loads(text)["context_primer"]["key_decisions"]


def test_every_decision_is_offered(tmp_path):
    items = draft_checkpoint(now(tmp_path, log_of(30))).items
    assert (len(items), sum(item.picked for item in items)) == (30, 10)


def test_headings_news_and_names_from_elsewhere_are_not_picked(tmp_path):
    log = (
        "## Bill monthly\n\n## What this means for contributors\n\n## Merged the branch\n\nIt was green.\n\n"
        "## Caching strategy\n"
    )
    rules = "- Use `toBe`, not `toBeCloseTo`.\n- Call it `Z`, not `zone`.\n- Call it `net_total`, not `total`.\n"
    code = "--- a.py\ndef net_total(): ...\n\nclass Z: ...\n"
    data = json.loads(saved(now(tmp_path, f"--- DECISIONS.md\n{log}--- CLAUDE.md\n{rules}{code}")))
    assert [text for text in data["context_primer"]["key_decisions"] if "DECISIONS" in text] == [
        "Bill monthly (from DECISIONS.md)"
    ]
    assert [name["name"] for name in data["stilltrue"]["names"]] == ["net_total"]


@pytest.mark.parametrize("mark", ["Status: Superseded by D3\n", ""], ids=["marked", "unmarked"])
def test_a_replacement_comes_in_for_what_it_replaces_however_low_it_ranks(tmp_path, mark):
    log = log_of(20)
    assert "(from D20)" in saved(now(tmp_path, log))
    assert "(from D9)" not in saved(now(tmp_path))
    log = log.replace("Date: 2026-01-20\n", f"Date: 2026-01-20\n{mark}".replace("D3", "D9"))
    log = log.replace("Date: 2026-01-09\n", "Date: 2026-01-21\nSupersedes: D20\n")
    text = saved(now(tmp_path, log))
    assert ("(from D20)" in text, "(from D9)" in text) == (False, True)


def test_a_copy_follows_its_source_when_that_is_reworded(tmp_path):
    saved(now(tmp_path, "--- CLAUDE.md\n- Never deploy on Fridays.\n"))
    text = saved(now(tmp_path, "--- CLAUDE.md\n- Never deploy after noon.\n"))
    assert decisions_in(text) == ["Never deploy after noon (from CLAUDE.md)"]


def test_the_stack_is_made_anew_unless_the_user_has_changed_it(tmp_path):
    manifest = "--- a.py\n--- requirements.txt\nflask==3.0\n"
    assert decisions_in(saved(now(tmp_path, manifest))) == ["Stack: Python, Flask 3 (from the manifests)"]
    text = saved(now(tmp_path, f"{manifest}pytest\n"))
    assert decisions_in(text) == ["Stack: Python, Flask 3, pytest (from the manifests)"]
    (tmp_path / ".checkpoints/main.checkpoint.json").write_text(text.replace("pytest", "cron"), encoding="utf-8")
    assert decisions_in(saved(now(tmp_path))) == ["Stack: Python, Flask 3, cron (from the manifests)"]


def test_an_unticked_fact_is_not_ticked_again_and_a_ticked_one_is_not_crowded_out(tmp_path):
    draft = draft_checkpoint(now(tmp_path, log_of(20)))
    off, on = draft.added[0], draft.items[-1]
    checkpoints.save_checkpoint(Project(tmp_path), draft.with_picks({off.id: False, on.id: True}))
    text = saved(now(tmp_path, log_of(23)))
    assert (off.text in text, on.text in text, "(from D23)" in text, len(decisions_in(text))) == (False, True, True, 10)


_EDITS = st.lists(st.tuples(st.sampled_from(["delete", "correct", "move", "add"]), st.integers(0, 30)), max_size=5)


@settings(max_examples=12, deadline=None)
@given(
    rounds=st.lists(st.tuples(_EDITS, st.integers(0, 3)), min_size=1, max_size=2), form=st.sampled_from(["json", "md"])
)
def test_a_second_draft_undoes_no_edit(tmp_path_factory, rounds, form):
    root, count = tmp_path_factory.mktemp("edits"), 12
    path = root / ("CHECKPOINT.md" if form == "md" else ".checkpoints/main.checkpoint.json")
    head = "Status as of 2026-03-09:\n\n"
    saved(now(root, log_of(count) + f"--- CHECKPOINT.md\n{head}- Decision: ship weekly\n" * (form == "md")))

    def read():
        text = path.read_text(encoding="utf-8")
        return (
            decisions_in(text)
            if form == "json"
            else text.removeprefix(head + "- Decision: ").strip().split("\n- Decision: ")
        )

    theirs, unwanted = set(), set()
    for edits, news in rounds:
        lines = read()
        for edit, place in edits:
            line = lines[place := place % len(lines)]
            if edit == "add":
                lines.insert(place, f"Line {len(theirs)} is mine")
            elif edit == "correct":
                nested = "\n  - but not in drafts" * (form == "md")
                lines[place] = line.replace("opens", "never opens") + nested
            elif edit == "move":
                lines.insert(0, lines.pop(place))
            elif len(lines) > 1:
                del lines[place]
            theirs |= {lines[place]} if edit in ("add", "correct") and lines[place] != line else set()
            unwanted |= {line} - {*lines}
        data = json.loads(path.read_text(encoding="utf-8")) if form == "json" else {}
        text = json.dumps(data | {"context_primer": {"key_decisions": lines}})
        path.write_text(text if data else head + "".join(f"- Decision: {line}\n" for line in lines), encoding="utf-8")
        saved(now(root, log_of(count := count + news)))
        after = read()
        assert [line for line in after if line in lines] == [line for line in lines if line in after]
        assert theirs & {*lines} <= {*after}
        assert not unwanted & {*after}
        assert len({*after} - {*lines}) == news


def test_a_teammates_refresh_keeps_deletions_too(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    data = json.loads(saved(now(ours, f"=== commit 2026-02-01\n{log_of(3)}")))
    del data["context_primer"]["key_decisions"][0]
    now(ours, f"=== commit 2026-03-09\n--- .checkpoints/main.checkpoint.json\n{json.dumps(data)}\n")
    git(tmp_path, "clone", "ours", "theirs")
    assert decisions_in(saved(now(theirs, log_of(4)))) == [
        *decisions_in(json.dumps(data)),
        "Report 4 opens with its totals (from D4)",
    ]


def test_the_session_enters_only_as_far_as_it_is_asked_for(tmp_path, home):
    now(tmp_path, log_of(1))
    Claude(home, tmp_path).turn("Add charts to the monthly report.").turn("Let's use Redis with password=hunter2.")
    assert "without `--from-session all`" in in_process(tmp_path, "checkpoint").stderr
    assert "Redis" not in in_process(tmp_path, "checkpoint", "--from-session", "request").stdout
    for _ in range(2):
        text = stilltrue(tmp_path, "checkpoint", "--yes", "--from-session", "all").stdout
    assert "- Progress: Asked: Add charts to the monthly report." in text
    assert text.count("Add charts") == 1
    assert (text.count("Redis"), "hunter2" in text) == (1, False)


def test_a_time_with_an_offset_is_an_error_that_a_refresh_mends(tmp_path):
    theirs = FULL | {"created_at": "2026-03-02T10:00:00+01:00"}
    snapshot = now(tmp_path, f"--- .checkpoints/shop.checkpoint.json\n{json.dumps(theirs)}\n")
    assert "a time in UTC" in snapshot.notes[0].problems[0].message
    assert json.loads(saved(snapshot, "shop"))["created_at"] == "2026-03-02T09:00:00Z"
