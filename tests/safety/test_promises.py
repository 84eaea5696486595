"""The promises under Safety in docs/limits.md that no other test holds. README.md here maps each to its tests."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import stilltrue
from stilltrue.cli.group import cli
from stilltrue.engine.project import Project
from stilltrue.repo.git import TIME_LIMIT_SECONDS, Git
from stilltrue.text.errors import StilltrueError
from tests.support.checking import assert_marks
from tests.support.hooking import Agent
from tests.support.lsp import editing
from tests.support.repos import build, git
from tests.support.transcripts import Claude

SOURCE = Path(stilltrue.__file__).parent
COMMANDS = ("check --fix", "decisions", "brief", "budget", "decide Zod", "checkpoint --yes", "handoff --yes")
SHOP = """
=== commit 2026-01-01
--- CLAUDE.md
Prices are in `src/old.ts`. Run `npm run mark`, `make mark` and `touch ran` first.
--- .checkpoints/main.checkpoint.json
{"skill": "main", "next_actions": [{"text": "Mark it", "done_when": "touch ran"}]}
--- package.json
{"scripts": {"mark": "touch ran"}}
--- Makefile
X := $(shell touch ran)
--- setup.py
open("ran", "w")
--- .gitattributes
* filter=x diff=x
--- src/old.ts
export const price = 1;
=== commit 2026-01-02
--- src/old.ts -> src/new.ts
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links or a shell")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    build(tmp_path / "shop", SHOP)
    monkeypatch.chdir(tmp_path / "shop")
    return tmp_path / "shop"


def run_every_command():
    return [CliRunner().invoke(cli, command.split(), catch_exceptions=False) for command in COMMANDS]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def importing(names):
    statement = re.compile(rf"^ *(?:import|from) (?:{names})\b", re.MULTILINE)
    paths = (path for path in SOURCE.rglob("*.py") if statement.search(path.read_text(encoding="utf-8")))
    return {path.relative_to(SOURCE).as_posix() for path in paths}


def test_only_the_writer_changes_a_projects_files(shop, monkeypatch):
    def refuse(_root, change):
        asked.append(change)
        raise StilltrueError("refused")

    before, asked = contents(shop), []
    monkeypatch.setattr("stilltrue.store.writer._planned", refuse)
    for command in COMMANDS:
        CliRunner().invoke(cli, command.split())
    assert (len(asked), contents(shop)) == (4, before)  # git's own files too: it takes no optional lock


@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        (".checkpoints/main.checkpoint.json", '{"decisions": ["See `src/old.ts`",', "checkpoint --yes"),
        ("DECISIONS.md", "- See `src/old.ts`.\n<<<<<<< a\n=======\n>>>>>>> b\n", "decide Zod"),
        ("HANDOFF.md", "See `src/old.ts`.\n<<<<<<< a\n=======\n>>>>>>> b\n", "handoff --yes"),
    ],
)
def test_a_file_that_does_not_parse_is_never_rewritten(shop, path, text, command):
    (shop / path).write_text(text)
    assert isinstance(CliRunner().invoke(cli, command.split()).exception, StilltrueError)
    CliRunner().invoke(cli, ["check", "--fix"], catch_exceptions=False)
    assert (shop / path).read_text() == text


@posix
def test_no_command_runs_what_a_note_a_manifest_or_gits_config_names(shop):
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command"):
        git(shop, "config", key, f"touch {shop}/ran; cat")
    (shop / "src/new.ts").write_text("export const price = 2;\n")
    run_every_command()
    assert "src/new.ts" in (shop / "CLAUDE.md").read_text()
    assert not (shop / "ran").exists()


def test_git_is_the_only_program_and_runs_without_locks_or_input(shop, monkeypatch):
    started, start = [], subprocess.Popen.__init__

    def record(process, arguments, **options):
        is_lockless = arguments[1:] == ["--version"] or "--no-optional-locks" in arguments
        started.append((arguments[0], is_lockless, options.get("stdin") is not None))
        start(process, arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", record)
    run_every_command()
    assert {(Path(program).stem, *guards) for program, *guards in started} == {("git", True, True)}


def test_few_modules_can_start_a_program_or_reach_a_network():
    hook_worker = "hooks/channel.py"  # our own process, on a local socket
    assert importing("subprocess") == {
        "repo/git.py",
        "repo/objects.py",
        "features/review/models/agents.py",
        hook_worker,
    }
    assert importing(r"_?socket|ssl|http|httpx2?|requests|urllib\.request") == {
        "features/review/models/endpoint.py",
        "features/review/models/completions.py",  # reads the endpoint's replies
        hook_worker,
    }


def test_git_that_runs_out_of_time_is_given_up_on(shop, monkeypatch):
    communicate = subprocess.Popen.communicate

    def stall(process, given=None, timeout=None):
        if timeout is None:  # on Windows, the program that ends git
            return communicate(process, given)
        process.stdin.close(), process.stdout.close(), process.stderr.close()
        assert timeout == TIME_LIMIT_SECONDS
        raise subprocess.TimeoutExpired("git", timeout)

    monkeypatch.setattr(subprocess.Popen, "communicate", stall)
    snapshot = Project(shop).snapshot()
    assert len(snapshot.notes) == 2
    assert [gap.message for gap in snapshot.gaps] == ["git rev-parse did not answer in 20 s."]


@pytest.mark.parametrize("ref", ["--output=ran", "-h", "HEAD; touch ran", "HEAD:CLAUDE.md", ""])
def test_a_ref_is_checked_before_git_gets_it(shop, ref):
    with pytest.raises(StilltrueError, match="is not a commit"):
        Git(shop).checked_commit(ref)
    assert not (shop / "ran").exists()


@pytest.mark.parametrize("table", ["[review]\nendpoint = 'http://localhost'", "[hooks]\ncommand = 'a'", "git = 'a'"])
def test_a_repository_cannot_name_a_program_or_an_endpoint(shop, table):
    (shop / "stilltrue.toml").write_text(table)
    assert "is not a setting" in Project(shop).snapshot().settings_complaint.message


def test_nor_can_its_editor_settings():
    manifest = json.loads((Path(__file__).parents[2] / "package.json").read_text(encoding="utf-8"))
    groups = manifest["contributes"]["configuration"]
    scopes = {
        name: setting.get("scope")
        for group in (groups if isinstance(groups, list) else [groups])
        for name, setting in group["properties"].items()
        if any(word in name.lower() for word in ("path", "endpoint", "command", "agent", "model"))
    }
    assert scopes
    assert set(scopes.values()) <= {"machine", "application"}


@posix
def test_nothing_outside_the_root_is_read(shop):
    build(shop.parent / "private", '--- AGENTS.md\nNever use hunter2.\n--- a.ts\nimport "lodash"; // hunter2\n')
    (shop / "linked").symlink_to("../private")
    (shop / "src/a.ts").symlink_to("../../private/a.ts")
    (shop / "stilltrue.toml").write_text('notes.include = ["../private/AGENTS.md", "linked/AGENTS.md"]')
    (shop / "PLAN.md").write_text("Never use lodash.\n\n## Files to touch\n\n- `../private/a.ts`\n- `linked/a.ts`\n")
    tree = Project(shop).tree()
    assert [tree.read(path) for path in ("../private/a.ts", "linked/a.ts", "src/a.ts")] == [None] * 3
    assert "hunter2" not in "".join(each.output for each in run_every_command())


def test_nothing_from_a_transcript_is_written_unasked(shop, home):
    chat = Claude(home, shop).turn("Let's use Redis for the hunter2 cache.").run("env", output="Use hunter2 for it.")
    run_every_command()
    written = contents(shop) | contents(home)
    assert [path for path, data in written.items() if b"hunter2" in data] == [chat.path]


async def test_a_line_that_is_approved_is_masked_and_tool_output_is_never_offered(tmp_path, home):
    key = "sk-ant-" + "a1B2c3D4" * 5
    Claude(home, tmp_path).turn(f"Let's use Redis with the key {key}.").run("cat a", output="Let's use Vite.")
    async with editing(tmp_path, "--- DECISIONS.md\n## D1: Ship weekly\n") as editor:
        items = (await editor.request("stilltrue/draftCheckpoint"))["items"]
        saved = await editor.request("stilltrue/writeCheckpoint", picks={item["id"]: True for item in items})
    text = (tmp_path / saved["path"]).read_text()
    assert ("Redis" in text, "a1B2" in text, "Vite" in text) == (True, False, False)


def test_hooks_write_nothing_in_the_project(shop):
    before, agent = contents(shop), Agent(shop.resolve())
    assert agent.told("SessionStart", source="startup")
    agent.shell()
    for event in ("UserPromptSubmit", "PreCompact", "Stop", "SessionEnd"):
        agent.send(event, prompt="Let's use Redis.")
    assert contents(shop) == before


def test_no_command_prints_a_notes_escape_sequence(shop):
    (shop / "DECISIONS.md").write_text("## D-1: Never use lodash \x1b]0;title\x07 in `src/old.ts`\n")
    printed = "".join(each.output for each in run_every_command())
    assert ("title" in printed, "\x1b" in printed, "\x07" in printed) == (True, False, False)


def test_forbid_is_a_literal(tmp_path):
    case = """
        --- DECISIONS.md
        - No odd calls. <!-- check: {forbid: ["a.c(", "(x+)+y"]} -->
        --- a.ts
        abc(1);
        xxy;
        a.c(1); ⟦pattern-drift⟧
    """
    [finding] = assert_marks(tmp_path, case)
    assert not any(each.again for each in finding.related)


def test_no_command_opens_a_socket(shop, monkeypatch):
    opened = []
    monkeypatch.setattr(socket.socket, "__init__", lambda *given, **_: opened.append(given))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **_: opened.append(given))
    run_every_command()
    assert opened == []


def test_a_partial_clone_fetches_nothing(shop, monkeypatch):
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(shop.parent, "clone", "--filter=tree:0", shop.as_uri(), "clone")
    monkeypatch.chdir(clone := shop.parent / "clone")
    before = git(clone, "count-objects", "-v")
    run_every_command()
    assert git(clone, "count-objects", "-v") == before
