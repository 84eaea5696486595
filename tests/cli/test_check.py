import json

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.engine.registry import rule_module, rule_named, rule_names
from stilltrue.features.baseline import write_baseline
from tests.support.checking import snapshot_of, warnings_in
from tests.support.commands import in_process
from tests.support.repos import build, git, stilltrue

DISPUTE = "--- CLAUDE.md\n😀 Use lodash.\n--- docs/AGENTS.md\nNever use lodash.\n"
MOVED = """
=== commit 2026-01-01
--- CLAUDE.md
Hours are in `src/hours.ts`.
--- src/hours.ts
export const hours = [9, 17];
=== commit 2026-02-02
--- src/hours.ts -> src/time/hours.ts
"""


def findings(root, *args):
    return json.loads(in_process(root, "check", "--format", "json", *args).stdout)["findings"]


def test_json_counts_code_points_from_one(tmp_path):
    build(tmp_path, DISPUTE)
    done = stilltrue(tmp_path, "check", "--format", "json")
    report = json.loads(done.stdout)
    (finding,) = report["findings"]
    assert (done.returncode, report["schema"], report["notes"]) == (1, 1, ["CLAUDE.md", "docs/AGENTS.md"])
    assert [finding[key] for key in ("rule", "path", "line", "column", "end_column")] == [
        "contradiction",
        "CLAUDE.md",
        1,
        7,
        13,
    ]
    assert finding["related"][0]["path"] == "docs/AGENTS.md"


def test_text_shows_the_words_and_no_escape_sequence(tmp_path):
    build(tmp_path, "--- CLAUDE.md\nUse lodash. \x1b[2J\n--- AGENTS.md\nNever use lodash.\n")
    output = in_process(tmp_path, "check").stdout
    assert "    1 | Never use lodash.\n      |           ^^^^^^" in output
    assert "[2J" in output
    assert "\x1b" not in output


def test_sarif_and_github_keep_text_as_text(tmp_path):
    build(tmp_path, "--- CLAUDE.md\nUse lodash (100% {0} [a]).\n--- AGENTS.md\nNever use lodash.\n")
    (result,) = json.loads(in_process(tmp_path, "check", "--format", "sarif").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("contradiction", "warning")
    assert r"{{0}} \[a\]" in result["message"]["text"]
    (line,) = in_process(tmp_path, "check", "--format", "github").stdout.splitlines()
    assert line.startswith("::warning title=stilltrue%3A contradiction,file=AGENTS.md,line=1,")
    assert "100%25" in line


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["--fail-on", "error"], 0),
        (["docs"], 1),
        (["src"], 0),
        (["nowhere"], 2),
        (["--since", "x"], 2),
        (["--what"], 2),
    ],
)
def test_exit_codes(tmp_path, args, code):
    build(tmp_path, f"=== commit 2026-01-01\n{DISPUTE}--- src/a.js\n")
    done = stilltrue(tmp_path, "check", *args)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


def test_fix_follows_a_rename_and_leaves_a_choice_alone(tmp_path):
    build(tmp_path, f"{MOVED}--- GEMINI.md\nUse lodash.\n--- AGENTS.md\nNever use lodash.\n")
    assert [each["rule"] for each in findings(tmp_path, "--fix")] == ["contradiction"]
    assert git(tmp_path, "diff", "--name-only") == "CLAUDE.md"
    assert (tmp_path / "CLAUDE.md").read_text() == "Hours are in `src/time/hours.ts`.\n"


def test_the_baseline_outlasts_moved_lines_and_lets_new_findings_through(tmp_path):
    build(tmp_path, MOVED)
    assert stilltrue(tmp_path, "check", "--write-baseline").returncode == 0
    assert (tmp_path / ".stilltrue/baseline.jsonl").read_text().splitlines() == [
        '{"format": 1}',
        '{"path": "CLAUDE.md", "rule": "stale-path", "text": ["src/hours.ts"]}',
    ]
    build(
        tmp_path,
        "--- CLAUDE.md\n# Top\n\nUse lodash.\n\nHours are in `src/hours.ts`.\n--- AGENTS.md\nNever use lodash.\n",
    )
    assert [each["rule"] for each in findings(tmp_path)] == ["contradiction"]


def test_the_baseline_keeps_the_records_of_a_rule_that_is_switched_off(tmp_path):
    records = '{"format": 1}\n{"path": "CLAUDE.md", "rule": "stale-path", "text": ["src/hours.ts"]}\n'
    build(tmp_path, f'--- stilltrue.toml\nrules.stale-path = "off"\n--- .stilltrue/baseline.jsonl\n{records}')
    write_baseline(Project(tmp_path))
    assert (tmp_path / ".stilltrue/baseline.jsonl").read_text() == records


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Use lodash. <!-- stilltrue: ignore[contradiction] -->", 0),
        ("<!-- stilltrue: ignore[stale-path, contradiction] -->\nUse lodash.", 0),
        ("Use lodash.\n\n<!-- stilltrue: ignore-file[contradiction] -->", 0),
        ("Use lodash. <!-- stilltrue: ignore[stale-path] -->", 1),
        ("Hello. <!-- stilltrue: ignore[contradiction] -->\nUse lodash.", 1),
    ],
)
def test_ignore_comments(tmp_path, text, count):
    assert (
        len(warnings_in(snapshot_of(tmp_path, f"--- CLAUDE.md\n{text}\n--- AGENTS.md\nNever use lodash.\n"))) == count
    )


def test_settings_choose_notes_levels_and_technologies(tmp_path):
    case = """
        --- stilltrue.toml
        notes = { include = ["team/rules.md"], exclude = ["GEMINI.md"] }
        rules = { contradiction = "error" }
        lexicon = [{ name = "Quillpen", job = "logging" }, { name = "Inkwell", job = "logging" }]
        --- team/rules.md
        Use Quillpen for logging.
        --- CLAUDE.md
        Use Inkwell for logging.
        --- GEMINI.md
        Never use Inkwell.
    """
    assert [(each.rule, each.severity) for each in warnings_in(snapshot_of(tmp_path, case))] == [
        ("contradiction", "error")
    ]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            '[rules]\nstale-paths = "off"',
            "stilltrue.toml:2 has a mistake: `rules.stale-paths` is not a rule (did you mean",
        ),
        ("[notes]\nexclud = []", "`notes.exclud` is not a setting"),
        ("[notes", "is not valid TOML"),
    ],
)
def test_a_mistake_in_the_settings_stops_the_command(tmp_path, text, says):
    build(tmp_path, f"--- stilltrue.toml\n{text}\n")
    done = in_process(tmp_path, "check")
    assert done.returncode == 2
    assert says in done.stderr


def test_decisions_says_what_it_cannot_check(tmp_path):
    build(
        tmp_path, "--- DECISIONS.md\n## D-1: Use Vitest for tests\n\n## D-2: Be kind\n\n## D-3: Old\nStatus: rejected\n"
    )
    listed = json.loads(in_process(tmp_path, "decisions", "--format", "json").stdout)["decisions"]
    assert [(each["id"], each["checks"]) for each in listed] == [("D-1", ["uses Vitest"]), ("D-2", [])]
    assert "2 live decisions" in stilltrue(tmp_path, "decisions").stdout


def test_one_rules_crash_is_reported_and_the_rest_run(tmp_path, monkeypatch):
    build(tmp_path, DISPUTE)
    monkeypatch.delenv("STILLTRUE_DEBUG")
    monkeypatch.setattr(rule_module("stale-path"), "stale_findings", None)
    report = check(Project(tmp_path).snapshot())
    assert ([each.rule for each in report.findings], list(report.failures)) == (["contradiction"], ["stale-path"])


@pytest.mark.parametrize("name", rule_names())
def test_every_rule_has_its_name_and_a_page(name):
    assert rule_named(name).name == name
    assert len(rule_module(name).__doc__.splitlines()) > 4
