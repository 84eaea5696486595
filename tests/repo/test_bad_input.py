"""Broken notes and odd repositories give one clear finding or a quiet answer, and never hide the other findings."""

import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from stilltrue.repo.tree import MAX_FILE_BYTES
from stilltrue.text.edits import by_file
from tests.support.checking import warnings_in
from tests.support.repos import build, git

DISPUTE = "--- CLAUDE.md\nUse lodash.\n--- AGENTS.md\nNever use lodash.\n"
MOVED = (
    "=== commit 2026-01-01\n--- CLAUDE.md\nSee `src/a.ts`.\n--- src/a.ts\nlet a;\n"
    "=== commit 2026-01-02\n--- src/a.ts -> src/b.ts\n"
)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs FIFOs, links or a shell")


def rules_in(root, **options):
    return sorted(each.rule for each in warnings_in(Project(root, **options).snapshot()))


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda path: path.write_bytes(bytes(range(256))), id="binary"),
        pytest.param(lambda path: path.write_bytes(b"a\n" * MAX_FILE_BYTES), id="huge"),
        pytest.param(lambda path: path.write_text("a " * 40_000), id="long line"),
        pytest.param(lambda path: path.write_text("> " * 200 + "- a"), id="deep"),
        pytest.param(lambda path: path.write_text("<<<<<<< HEAD\nUse Jest.\n=======\n>>>>>>> b\n"), id="conflict"),
        pytest.param(lambda path: os.mkfifo(path), id="fifo", marks=posix),
        pytest.param(lambda path: path.symlink_to(path.name), id="loop", marks=posix),
    ],
)
def test_a_bad_note_gets_one_finding(tmp_path, spoil):
    build(tmp_path / "p", DISPUTE)
    spoil(tmp_path / "p/DECISIONS.md")
    assert rules_in(tmp_path / "p") == ["contradiction", "unreadable-note"]


@posix
@pytest.mark.parametrize("target", ["../outside.md", "../absent.md"])
def test_a_link_out_of_the_project_is_listed_and_not_read(tmp_path, target):
    build(tmp_path / "p", "--- CLAUDE.md\nUse lodash.\n")
    (tmp_path / "outside.md").write_text("Never use lodash.")
    (tmp_path / "p/AGENTS.md").symlink_to(target)
    report = check(Project(tmp_path / "p").snapshot())
    assert (report.findings, report.skipped) == ([], [("AGENTS.md", "a link that leads out of the project")])


def test_a_reader_that_crashes_costs_one_note(tmp_path, monkeypatch):
    build(tmp_path, f"{DISPUTE}--- .checkpoints/a.checkpoint.json\n{{}}\n")
    monkeypatch.delenv("STILLTRUE_DEBUG")
    monkeypatch.setattr("stilltrue.notes.reading.read_structured", None)
    assert rules_in(tmp_path) == ["contradiction", "unreadable-note"]


def test_an_empty_repository_and_no_git_at_all(tmp_path, monkeypatch):
    build(tmp_path, f"=== uncommitted\n{DISPUTE}")
    assert rules_in(tmp_path) == ["contradiction"]
    monkeypatch.setenv("PATH", "")
    assert rules_in(tmp_path) == ["contradiction"]


def test_a_shallow_clone_warns_without_the_history_and_a_worktree_has_it(tmp_path):
    build(tmp_path / "full", MOVED)
    git(tmp_path, "clone", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    git(tmp_path / "full", "worktree", "add", "../side")
    assert [(each.rule, each.severity) for each in check(Project(tmp_path / "shallow").snapshot()).findings] == [
        ("stale-path", "warning")
    ]
    assert rules_in(tmp_path / "side") == ["stale-path"]
    git(tmp_path / "shallow", "fetch", "--unshallow")
    assert rules_in(tmp_path / "shallow") == ["stale-path"]


def test_a_project_below_the_top_of_its_repository(tmp_path):
    build(tmp_path, MOVED.replace("--- ", "--- sub/").replace("-> ", "-> sub/") + "--- sub/stilltrue.toml\n")
    assert rules_in(tmp_path / "sub") == ["stale-path"]
    assert rules_in(tmp_path) == []


@posix
def test_no_program_that_the_repository_names_is_run(tmp_path):
    build(
        tmp_path,
        f"{MOVED}--- .gitattributes\n* filter=x diff=x\n"
        "=== uncommitted\n--- src/b.ts\nlet b;\n--- AGENTS.md\nIndent with tabs.\n",
    )
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.process",
        "diff.x.textconv",
        "diff.external",
        "core.pager",
    ):
        git(tmp_path, "config", key, f"touch {tmp_path}/ran; cat")
    assert rules_in(tmp_path) == ["stale-path"]
    assert not (tmp_path / "ran").exists()


def test_an_untrusted_project_runs_no_git(tmp_path, monkeypatch):
    build(tmp_path, f"=== commit 2026-01-01\n{DISPUTE}")
    monkeypatch.setattr("subprocess.Popen", None)
    assert rules_in(tmp_path, trusted=False) == ["contradiction"]


PIECES = [
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "  ",
        "# ",
        "## ",
        "- ",
        "1. ",
        "- [ ] ",
        "- [x] ",
        "> ",
        "| ",
        "|---|---|",
        "```",
        "`",
        "**",
        "~~",
        "---",
    ),
    *(
        "(",
        ")",
        "[",
        "]",
        ":",
        ".",
        ",",
        ";",
        "—",
        "<!--",
        "-->",
        "├── ",
        "😀",
        "漢",
        "²",
        "٣",
        "\\",
        "✅",
        "- [\u00a0] ",
        "src\\a.ts",
        "{a,b}",
        "&amp;",
    ),
    *(
        "D-1",
        "D-2",
        "Decision",
        "Status",
        "superseded by",
        "Supersedes",
        "2026-01-02",
        "Phase 2",
        "done",
        "turn",
        "Names",
    ),
    *(
        "use",
        "never",
        "not",
        "no",
        "keep",
        "from",
        "to",
        "React",
        "Vue",
        "18",
        "limit is",
        "per",
        "tabs",
        "src/a.ts",
        "a_b",
        "npm run",
    ),
]
NOTES = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "])).map("".join), max_size=40).map("".join)
PATHS = ("DECISIONS.md", "CLAUDE.md", "PLAN.md", "CHECKPOINT.md", "docs/adr/0001-a.md")


@settings(max_examples=int(os.environ.get("STILLTRUE_TEST_EXAMPLES", 150)))
@given(NOTES)
def test_any_text_is_read_and_every_span_and_fix_lies_in_it(tmp_path_factory, text):
    snapshot = Project(tmp_path_factory.mktemp("any")).snapshot(dict.fromkeys(PATHS, text))
    spans = [entry.span for entry in snapshot.ledger.entries]
    spans += [claim.span for entry in snapshot.ledger.live for claim in snapshot.ledger.claims_of(entry)]
    for finding in check(snapshot).findings:
        spans.append(finding.at.span)
        changes = (change for fix in finding.fixes() for change in by_file(fix.edits))
        spans += [edit.span for change in changes if change.before.path in PATHS for edit in change.edits]
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)


@pytest.mark.parametrize(
    "text",
    ["Status as of turn {}:", "Runs on Node 20.{}.", "Export limit: 5 requests per {} minutes", "- [ ] Merge PR #{}"],
)
def test_a_number_with_thousands_of_digits(tmp_path, text):
    build(tmp_path, f"=== commit 2026-01-01\n{DISPUTE}--- CHECKPOINT.md\n{text.format('9' * 5000)}\n")
    assert rules_in(tmp_path) == ["contradiction"]


def test_a_blank_line_in_a_crlf_gitignore_ignores_nothing(tmp_path):
    build(tmp_path, MOVED)
    (tmp_path / ".gitignore").write_bytes(b"dist/\r\n\r\n*.log\r\n")
    assert rules_in(tmp_path) == ["stale-path"]
