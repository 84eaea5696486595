import codecs
import datetime as dt
import json
import re
import subprocess
import sys

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.decision.recorder import decide, draft_decision, from_selection, related_entries
from stilltrue.text.edits import by_file
from stilltrue.text.errors import StilltrueError
from tests.support.checking import snapshot_of, warnings_in
from tests.support.repos import build, stilltrue

NOW = dt.datetime(2026, 3, 9, 10, 30).astimezone()
LOG = """\
--- DECISIONS.md
# Decisions

## ADR-007: Use Redis for the job queue

**Status:** Accepted

## ADR-008: Invoices are numbered by year

**Status:** Accepted
"""


def decided(root, case, text="Bill monthly", because="fees are flat", **links):
    build(root, case)
    recorded = draft_decision(Project(root).snapshot(now=NOW), text, because, **links)
    return {change.before.path: change.after.text for change in by_file(recorded.edits)}


# Each log, with what must be added between ⟪ and ⟫.
SHAPES = {
    "heading with id": """\
# Log

### D-009 Ship weekly
**Decided:** 3 March 2026
**Status:** Approved
**Authors:** Ana

**Why.** Small steps.
⟪
### D-010 Bill monthly
**Decided:** 9 March 2026
**Status:** Approved

**Why.** Fees are flat.
⟫""",
    "newest first, between rules": """\
# Log

---

⟪## 2026/03/09 - Bill monthly

Decision: Bill monthly.

Reason: Fees are flat.

---

⟫## 2026/03/02 - Ship weekly

Decision: we ship on Mondays.

---

## 2026/02/01 - Test first

Decision: tests come first.
""",
    "table": """\
| ID | Date | Decision | Why | Owner |
|---|---|---|---|---|
| D1 | 2026-01-05 | Ship weekly | small steps | Ana |
⟪| D2 | 2026-03-09 | Bill monthly | Fees are flat. |  |
⟫
Keep it short.
""",
    "numbered items": "# Log\n\n1. Ship weekly.\n2. Test first.\n⟪3. Bill monthly. Because fees are flat.\n⟫",
    "dated bullets": "# Log\n\n* 2026-01-05: Ship weekly.\n⟪* 2026-03-09: Bill monthly. Because fees are flat.\n⟫",
    "bullets under days": """\
# Log

## 2026-01-05
- Ship weekly.
- Test first.
⟪
## 2026-03-09

- Bill monthly. Because fees are flat.
⟫""",
    "topics": """\
# Log

## Money
- **Currency**: we bill in euros
⟪- **Bill monthly.** Because fees are flat.
⟫
## Release
- **Day**: Monday
""",
    "memory bank": """\
# Decision Log

[2026-01-05 09:00:00] - Ship weekly

## Decision

* We ship on Mondays.

## Rationale

* Small steps.
⟪
[2026-03-09 10:30:00] - Bill monthly

## Decision

* Bill monthly.

## Rationale

* Fees are flat.
⟫""",
    "Spanish": """\
## D-001 — se publica cada semana

Fecha: 2026-01-05
Estado: aceptada

Motivo: los pasos son cortos para el equipo.
⟪
## D-002 — Bill monthly

Fecha: 2026-03-09
Estado: aceptada

Motivo: Fees are flat.
⟫""",
    "records, and then milestones": """\
## ADR-001: Ship weekly

## ADR-002: Test first
⟪
## ADR-003: Bill monthly

Because fees are flat.
⟫
## Milestones

- **M1** The cart works
- **M2** Checkout works
- **M3** Refunds work
- **M4** Reports work
""",
    "a series that gave way to another": """\
## OLD-1: Ship weekly (2026-01-05)

## OLD-2: Test first (2026-01-06)

## NEW-1: Keep logs quiet (2026-02-01)

## NEW-2: Tag each release (agreed 2026-02-02, at last)
⟪
## NEW-3: Bill monthly (2026-03-09)

Because fees are flat.
⟫""",
    "an id after the date": """\
## 2026-01-05 - RX-074

- Decision: Ship weekly.
- Reason: Small steps.
⟪
## 2026-03-09 - RX-075

- Decision: Bill monthly.
- Reason: Fees are flat.
⟫""",
    "bullets under dated topics": """\
# Log

## Release train (agreed 2026-01-05)
- Ship weekly.
- Test first.
⟪
## Bill monthly (2026-03-09)

- Bill monthly. Because fees are flat.
⟫""",
    "records under days, the newest on top": """\
# Log

⟪## 2026-03-09

### D-4: Bill monthly

Because fees are flat.

⟫## 2026-02-01

### D-3: Ship weekly

## 2026-01-05

### D-1: Test first

### D-2: Keep logs quiet
""",
    "a footer, a check comment and a retired highest id": """\
## D2. Ship weekly

## D5. Test last (superseded)

## D3. Keep logs quiet
<!-- check: {forbid: "print("} -->
⟪
## D6. Bill monthly

Because fees are flat.
⟫
---

See the wiki.
""",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_decision_is_added_in_the_logs_own_shape(tmp_path, shape):
    above, _, rest = SHAPES[shape].partition("⟪")
    added, _, below = rest.partition("⟫")
    assert decided(tmp_path, f"--- DECISIONS.md\n{above}{below}") == {"DECISIONS.md": above + added + below}


@pytest.mark.parametrize(
    "text",
    [
        "Dropped Celery",
        "Deprecated the v1 API",
        "Next steps are tracked in Linear",
        "ADR-7 is wrong about queues",
        "1. Ship weekly",
        "# of retries is 3",
        "Status: pending means unpaid",
        "[x] marks a paid invoice",
        "```",
        "价格以分为单位",
        "Retry " + "again and " * 30 + "stop. Then log it.",
    ],
    ids=range(11),
)
@pytest.mark.parametrize("shape", ["heading with id", "topics"])
def test_any_wording_becomes_one_new_live_decision(tmp_path, shape, text):
    before = re.sub("⟪.*⟫", "", SHAPES[shape], flags=re.S)
    after = decided(tmp_path, f"--- DECISIONS.md\n{before}", f"{text} now")["DECISIONS.md"]
    assert text in after
    assert set(before.splitlines()) <= set(after.splitlines())


def test_the_next_adr_follows_the_last(tmp_path):
    old = "---\nstatus: accepted\nowner: ana\n---\n\n# 9. Ship weekly\n\n## Context\n\nSmall.\n"
    new = "---\nstatus: accepted\n---\n\n# 10. Bill monthly\n\n## Context\n\nFees are flat.\n"
    assert decided(tmp_path, f"--- docs/adr/0009-ship.md\n{old}") == {"docs/adr/0010-bill-monthly.md": new}


def test_a_wording_that_the_log_cannot_take_starts_no_second_series(tmp_path):
    log = "--- DECISIONS.md\n### 1. Ship weekly\n\nSmall steps.\n\n### 2. Test first\n\nAlways.\n"
    with pytest.raises(StilltrueError, match="would not be read as a live one"):
        decided(tmp_path, log, "Release notes")


def test_a_record_that_is_named_by_the_time(tmp_path):
    files = decided(tmp_path, "--- docs/adr/20260105090000-ship.md\n# ADR 4: Ship weekly\n")
    assert files == {"docs/adr/20260309103000-bill-monthly.md": "# ADR 5: Bill monthly\n\nBecause fees are flat.\n"}


def test_an_index_of_records_is_not_the_log(tmp_path):
    records = "--- docs/adr/001-ship.md\n# 1. Ship weekly\n--- docs/adr/002-test.md\n# 2. Test first\n"
    rows = "| ADR | Decision |\n|-|-|\n| [001](adr/001-ship.md) | Ship weekly |\n| 002 | Test first |\n"
    files = decided(
        tmp_path,
        f"{records}--- docs/DECISIONS.md\n{rows}",
    )
    assert list(files) == ["docs/adr/003-bill-monthly.md"]


def test_of_two_series_that_both_go_on_the_user_chooses(tmp_path):
    log = "--- DECISIONS.md\n" + "".join(
        f"## {name}: Rule {name} (2026-01-05)\n\n" for name in ("UI-1", "UI-2", "DB-1", "DB-9")
    )
    with pytest.raises(StilltrueError, match=r"end at UI-2 and DB-9\. Give the series to continue: UI or DB"):
        decided(tmp_path, log)
    assert (
        "## UI-3: Bill monthly (2026-03-09)\n\nBecause fees are flat.\n\n## DB-1"
        in decided(tmp_path, log, series="ui")["DECISIONS.md"]
    )
    assert "## DB-10: Bill" in decided(tmp_path, log, supersedes="DB-1")["DECISIONS.md"]


@pytest.mark.parametrize("name", ["npm", "pytest", "frobctl", "iOS"])
def test_a_name_keeps_its_spelling(tmp_path, name):
    assert f"**Reason:** {name} is there." in decided(tmp_path, "", "frobctl stays", f"{name} is there")["DECISIONS.md"]


def test_superseding_marks_both_and_leaves_no_warning(tmp_path):
    build(tmp_path, LOG)
    done = stilltrue(tmp_path, "decide", "Use RabbitMQ for the job queue", "--supersedes", "adr 7", "--format", "json")
    answer, text = json.loads(done.stdout), (tmp_path / "DECISIONS.md").read_text()
    assert (answer["id"], answer["supersedes"]["id"], answer["checks"]) == ("ADR-009", "ADR-007", ["uses RabbitMQ"])
    assert "Superseded by ADR-009" in text
    assert "ADR-007" in text.partition("## ADR-009")[2]
    assert text.splitlines()[answer["line"] - 1].startswith("## ADR-009")
    assert warnings_in(snapshot_of(tmp_path)) == []


def test_amending_the_last_line_of_a_file_keeps_it_live(tmp_path):
    after = decided(tmp_path, "--- DECISIONS.md\n1. Test first.\n2. Bill yearly.", amends="DECISIONS.md:2")
    lines = after["DECISIONS.md"].split("\n")
    assert lines[1] == "2. Bill yearly. (amended by decision 3)"
    assert lines[2].startswith("3. Bill monthly.")


def test_a_line_of_a_json_checkpoint_can_be_superseded(tmp_path):
    path = ".checkpoints/a.checkpoint.json"
    after = decided(tmp_path, f'--- {path}\n{{"decisions": [\n"Bill yearly",\n"Ship"]}}', supersedes=f"{path}:2")
    assert json.loads(after[path])["decisions"] == ["Bill yearly (superseded by D-001)", "Ship"]


def test_one_of_two_entries_of_a_day_is_not_cited_by_its_date(tmp_path):
    log = "--- DECISIONS.md\n## 2026-01-05: Bill yearly\n\nBy post.\n\n## 2026-01-05: Ship weekly\n\nOn Mondays.\n"
    text = decided(tmp_path, log, supersedes="DECISIONS.md:1")["DECISIONS.md"]
    assert (text.count("superseded by the entry of 2026-03-09"), "Supersedes" in text) == (1, False)


def test_a_rival_library_is_related_with_no_word_in_common(tmp_path):
    assert (
        related_entries(snapshot_of(tmp_path, LOG.replace("Redis for the job queue", "PostgreSQL")), "MySQL")[0].name
        == "ADR-007"
    )


@pytest.mark.parametrize(
    ("case", "arguments", "message"),
    [
        (LOG, {"text": " \n"}, "Say what was decided"),
        (LOG, {"supersedes": "ADR-70"}, "no entry ADR-70"),
        (LOG, {"supersedes": "DECISIONS.md:99"}, "no entry"),
        (LOG.replace("008", "007"), {"supersedes": "ADR-7"}, "DECISIONS.md:3 or DECISIONS.md:7"),
        (LOG.replace("Accepted", "Rejected"), {"amends": "ADR-7"}, "rejected already"),
        (LOG + "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", {}, "cannot be read"),
        (LOG, {"log": "src/main.py"}, "would not be read"),
    ],
    ids=range(7),
)
def test_what_cannot_be_recorded_says_why(tmp_path, case, arguments, message):
    with pytest.raises(StilltrueError, match=message):
        decided(tmp_path, case, **arguments)


def test_text_cannot_break_out_of_its_entry(tmp_path):
    after = decided(
        tmp_path, "--- DECISIONS.md\n| ID | Decision |\n|-|-|\n| D1 | Ship |\n", "a | b\n## c <!-- d\x1b", ""
    )
    assert after["DECISIONS.md"].endswith("| D2 | a \\| b ## c &lt;!-- d |\n")


def test_a_selection_loses_its_comment_marks():
    assert from_selection("  // Retries stop\n  // after three tries.") == "Retries stop after three tries."
    assert from_selection("retries") == ""


@pytest.mark.parametrize(("bom", "codec"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")])
def test_encoding_and_line_ends_are_kept(tmp_path, bom, codec):
    (tmp_path / "DECISIONS.md").write_bytes(bom + "## D1: Café\r\n\r\nStatus: accepted\r\n".encode(codec))
    assert stilltrue(tmp_path, "decide", "Thé", "--supersedes", "D1").returncode == 0
    data = (tmp_path / "DECISIONS.md").read_bytes()
    text = data.removeprefix(bom).decode(codec)
    assert data.startswith(bom)
    assert text.startswith("## D1: Café\r\n\r\nStatus: superseded by D2\r\n\r\n## D2: Thé\r\n")
    assert "\n" not in text.replace("\r\n", "")


def test_twenty_racing_commands_each_get_an_id_of_their_own(tmp_path):
    build(tmp_path, "--- docs/adr/0001-start.md\n# 1. Keep records\n")
    command = [sys.executable, "-m", "stilltrue", "decide"]
    racers = [
        subprocess.Popen([*command, f"Rule {n} holds"], cwd=tmp_path, stdout=subprocess.DEVNULL) for n in range(20)
    ]
    assert [racer.wait() for racer in racers] == [0] * 20
    names = sorted(path.name for path in (tmp_path / "docs/adr").iterdir())
    assert [int(name[:4]) for name in names] == list(range(1, 22))
    assert {name[5:] for name in names[1:]} == {f"rule-{n}-holds.md" for n in range(20)}


def test_small_words_relate_no_entries(tmp_path):
    build(tmp_path, "--- DECISIONS.md\n## D1: Use tabs for the code\n\n## D2: Take payments by card\n")
    assert [entry.name for entry in decide(Project(tmp_path), "Use Stripe for payments").related] == ["D2"]


def test_a_log_of_bullets_gets_its_reason_as_a_bullet(tmp_path):
    build(tmp_path, "--- DECISIONS.md\n# Decisions\n\n## 2026-03-01 — Use Redis for the queue\n\n- It is there.\n")
    decide(Project(tmp_path), "Ship weekly", "daily hurt")
    assert (tmp_path / "DECISIONS.md").read_text("utf-8").endswith(" — Ship weekly\n\n- Because daily hurt.\n")


def test_the_usual_fields_are_followed_when_the_newest_entry_has_none(tmp_path):
    old = "".join(f"## 2026-03-0{n} - Topic {n}\n\n**Decision:** Do it.\n\n**Why:** It pays.\n\n" for n in (1, 2))
    build(tmp_path, f"--- DECISIONS.md\n# Decisions\n\n{old}## 2026-03-03 - Odd one\n\nJust words.\n")
    decide(Project(tmp_path), "Ship weekly", "daily hurt")
    assert (
        (tmp_path / "DECISIONS.md").read_text("utf-8").endswith("**Decision:** Ship weekly.\n\n**Why:** Daily hurt.\n")
    )


@pytest.mark.parametrize(("plan", "given"), [("1. QA-5 Faster checkout", "QA-6"), ("- The next id is QA-5.", "QA-5")])
def test_an_id_that_a_plan_has_given_to_other_work_is_passed_over(tmp_path, plan, given):
    case = f"--- DECISIONS.md\n## 2026-01-05 - QA-4\n\n- Decision: Ship weekly.\n--- PLAN.md\n# Roadmap\n\n{plan}\n"
    assert f"## 2026-03-09 - {given}\n" in decided(tmp_path, case)["DECISIONS.md"]
