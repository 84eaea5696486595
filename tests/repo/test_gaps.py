"""What was not read, not parsed, cut by a limit or not answered by git is in the result, at every door."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project
from tests.mcp.test_mcp import serving
from tests.support.checking import warnings_in
from tests.support.commands import in_process
from tests.support.gits import failing, posix, wrap_git
from tests.support.hooking import Agent
from tests.support.lsp import editing, until
from tests.support.repos import build, git, stilltrue
from tests.support.reviews import report

SHOP = """
=== commit 2026-01-01
--- CLAUDE.md
- Do not use axios.
--- src/cart.ts
export const cart = [];
"""
BROKEN_MANIFEST = '--- package.json\n{\n"name": "shop"\n"dependencies": {"axios": "1"}}\n'
HALF = 'import axios from "axios";\nexport function half( {\n'
TOO_LARGE = 'import axios from "axios";\n' + "let a;\n" * 300_000


def gaps_in(root):
    report = json.loads(in_process(root, "check", "--format=json").stdout)
    return [(each["cause"], each["path"]) for each in report["incomplete"]]


def clone(tmp_path, case, *options):
    build(tmp_path / "origin", case)
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", *options, (tmp_path / "origin").as_uri(), "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize(
    ("path", "content", "cause", "words"),
    [
        ("src/big.ts", TOO_LARGE, "not-read", "larger than the limit of 2 MiB"),
        ("src/odd.ts", "\0\1\2", "not-read", "is not text"),
        ("src/half.ts", HALF, "not-parsed", "on line 2"),
        ("package.json", '{\n"name": "shop"\n"dependencies": {}}', "not-parsed", "(line 3)"),
        ("go.mod", "<<<<<<< ours\n", "not-parsed", "conflict markers"),
        ("AGENTS.md", "<<<<<<< a\n- x\n=======\n>>>>>>> b\n", "not-read", "conflict"),
    ],
    ids=["large", "binary", "half", "manifest", "manifest in conflict", "note in conflict"],
)
def test_a_gap_is_listed_until_it_is_mended(tmp_path, path, content, cause, words):
    build(tmp_path, SHOP)
    (tmp_path / path).write_text(content)
    for _ in range(2):  # the second is from the cache
        assert gaps_in(tmp_path) == [(cause, path)]
    project = Project(tmp_path)
    for _ in range(2):  # and here from the memo
        [gap] = check(project.snapshot()).gaps
        assert words in gap.message
        project.refresh()
    (tmp_path / path).unlink()
    project.refresh()
    assert (gaps_in(tmp_path), check(project.snapshot()).gaps) == ([], [])


def test_what_a_tool_made_is_no_gap(tmp_path):
    build(tmp_path, f"{SHOP}--- vendor/half.ts\n{HALF}--- src/api.ts\n// @generated\n{TOO_LARGE}")
    assert gaps_in(tmp_path) == []


@pytest.mark.parametrize(("note", "gaps"), [("Do not use axios.", [("not-parsed", None)]), ("Be brief.", [])])
def test_a_language_with_no_parser_is_a_gap_if_a_note_speaks_of_code(tmp_path, note, gaps):
    build(tmp_path, f"--- CLAUDE.md\n{note}\n--- a.js\n--- index.php\n--- run.sh\n")
    assert gaps_in(tmp_path) == gaps


def test_each_format_shows_a_gap(tmp_path):
    build(tmp_path, SHOP + BROKEN_MANIFEST)
    text = in_process(tmp_path, "check")
    assert (text.returncode, "No findings" in text.stdout) == (0, False)
    assert "\nIncomplete: package.json " in text.stdout
    [invocation] = json.loads(in_process(tmp_path, "check", "--format=sarif").stdout)["runs"][0]["invocations"]
    [notification] = invocation["toolExecutionNotifications"]
    assert notification["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "package.json"
    annotation = in_process(tmp_path, "check", "--format=github").stdout
    assert annotation.startswith("::notice title=stilltrue%3A incomplete,file=package.json::package.json ")
    [listed] = json.loads(in_process(tmp_path, "decisions", "--format=json").stdout)["incomplete"]
    assert listed["path"] == "package.json"


@pytest.mark.parametrize("command", ["decisions", "brief", "handoff --yes", "checkpoint --yes", "decide Zod"])
def test_other_commands_show_a_gap(tmp_path, command):
    build(tmp_path, SHOP + BROKEN_MANIFEST)
    done = stilltrue(tmp_path, *command.split())
    assert (done.returncode, done.stderr.count("Incomplete: package.json ")) == (0, 1)


@pytest.mark.parametrize("command", ["brief", "handoff", "checkpoint", "decide Zod", "budget", "review", "plan Ship"])
def test_the_json_of_a_command_lists_its_gaps(tmp_path, monkeypatch, command):
    build(tmp_path, f"{SHOP}--- AGENTS.md\n\0\1\2")
    monkeypatch.chdir(tmp_path)
    assert [gap["path"] for gap in report(*command.split())["incomplete"]] == ["AGENTS.md"]
    (tmp_path / "AGENTS.md").unlink()
    assert report(*command.split())["incomplete"] == []


async def test_the_answer_of_each_mcp_tool_ends_with_its_gaps(tmp_path):
    reading = ["brief", "decisions", "canonical_name", "check", "budget", "fetch_review"]
    writing = {"record_decision": {"text": "Use Zod"}, "write_checkpoint": {}, "write_handoff": {}}
    async with serving(clone(tmp_path, SHOP + BROKEN_MANIFEST + "=== commit 2026-01-02\n", "--depth=1")) as (_, call):
        for tool, given in ({name: {} for name in reading} | writing).items():
            *answer, history, manifest = (await call(tool, **given)).split("\n")
            assert history.startswith("Incomplete: ") and "shallow" in history, tool
            assert manifest.startswith("Incomplete: package.json "), tool
            assert not any(line.startswith("Incomplete: ") for line in answer), tool


def test_an_agent_is_told_once_of_a_gap_in_the_file_that_it_wrote(tmp_path):
    build(tmp_path, SHOP)
    agent = Agent(tmp_path)
    agent.put("src/other.ts", HALF)
    assert agent.write("src/fine.ts", "export const a = 1;\n") == ""
    assert "Incomplete: src/big.ts is larger" in agent.write("src/big.ts", TOO_LARGE)
    assert agent.edit("src/big.ts", "let a", "let b") == ""


@posix
def test_a_hook_tells_the_user_too_that_git_failed(tmp_path, monkeypatch):
    build(tmp_path / "shop", SHOP)
    wrap_git(tmp_path / "bin", monkeypatch, failing("ls-files"))
    reply = Agent(tmp_path / "shop").send("PostToolUse", tool_name="Bash", tool_input={"command": "make"})
    assert "disk on fire" in reply["systemMessage"]
    assert "disk on fire" in reply["hookSpecificOutput"]["additionalContext"]


async def test_the_editor_is_told_of_gaps_but_for_code_that_is_being_typed(tmp_path):
    heard = []

    def listen(editor):
        heard.append(editor.listen("stilltrue/summary"))

    async with editing(tmp_path, SHOP + BROKEN_MANIFEST, prepare=listen) as editor:
        editor.open("src/cart.ts")
        await until(lambda: heard[0])
        before = len(heard[0])
        editor.change("src/cart.ts", HALF)
        await editor.warned("src/cart.ts", "dependency-drift")
        await until(lambda: len(heard[0]) > before)
        assert ["package.json" in line for line in heard[0][-1]["incomplete"]] == [True]


@pytest.mark.parametrize(
    ("option", "cause"), [("--depth=1", "no-history"), ("--filter=blob:none", "no-history"), ("--sparse", "not-read")]
)
def test_a_clone_that_lacks_something_is_incomplete_and_does_not_fail(tmp_path, option, cause):
    root = clone(tmp_path, f"{SHOP}=== commit 2026-01-02\n--- src/cart.ts\n", option)
    assert (gaps_in(root), in_process(root, "check").returncode) == ([(cause, None)], 0)


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("Prices are in `src/money.ts`.", True),
        ("Prices are rounded in src/lib/money.ts before they are shown.", True),
        ("Read [the guide](docs/guide.md) first.", True),
        ("Settings are in `src/settings.yaml`.", True),
        ("Uploads are kept in `src/uploads/`.", False),
        ("Edit `src/agent.toml.<role>` instead.", False),
        ("Run one test with `src/path/to/cart.test.ts`.", False),
        ("Views: `src/[name]View.ts`", False),
        ("A hook goes in a file like `src/useHookName.ts`.", False),
        ("Logging starts at `src/logger.New`.", False),
        ("We will add `src/money.ts` next.", False),
        ("The build writes `src/built.ts`.", False),
    ],
)
def test_a_shallow_clone_warns_of_a_path_that_a_note_plainly_relies_on(tmp_path, line, warns):
    root = clone(tmp_path, f"{SHOP}--- .gitignore\nbuilt.ts\n--- AGENTS.md\n{line}\n", "--depth=1")
    assert [each.rule for each in warnings_in(Project(root).snapshot())] == ["stale-path"] * warns


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("Fill the database with `npm run seed`.", True),
        ("```sh\npnpm run seed\n```", True),
        ("Build with `npm run build`.", False),
        ("Start a script with `npm run your-script`.", False),
        ("Check the types with `yarn run tsc`.", False),
        ("We will add `npm run seed` next.", False),
    ],
)
def test_a_shallow_clone_warns_of_a_script_that_no_manifest_has(tmp_path, line, warns):
    case = f'{SHOP}--- package.json\n{{"scripts": {{"build": "tsc"}}}}\n--- AGENTS.md\n{line}\n'
    root = clone(tmp_path, case, "--depth=1")
    assert [each.rule for each in warnings_in(Project(root).snapshot())] == ["stale-command"] * warns
    assert [each.rule for each in warnings_in(Project(tmp_path / "origin").snapshot())] == ["stale-command"] * warns


@pytest.mark.parametrize(
    ("limit", "case"),
    [
        (
            "timeline.MAX_COMMITS",
            f"{SHOP}--- a.md\n--- AGENTS.md\nSee `src/gone.ts`.\n=== commit 2026-01-02\n--- a.md (delete)\n",
        ),
        ("listing.MAX_WALKED_FILES", "--- CLAUDE.md\nUse React.\n--- src/a.ts\n--- test/b.ts\n"),
    ],
    ids=["commits", "files"],
)
def test_a_search_that_a_limit_cuts_says_so(tmp_path, monkeypatch, limit, case):
    build(tmp_path, case)
    monkeypatch.setattr(f"stilltrue.repo.{limit}", 1)
    assert [gap.cause for gap in check(Project(tmp_path).snapshot()).gaps] == ["limit"]


def held_to_file_modes():
    """No mode keeps root out, unless it gives that right up."""
    if os.geteuid():
        return []
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], check=False).returncode:
        pytest.skip("root cannot be kept out of a folder here")
    return prefix


@posix
@pytest.mark.parametrize("step", ["=== commit 2026-01-01", "=== uncommitted", ""])
def test_a_folder_that_may_not_be_opened_is_listed_and_not_taken_for_deleted(tmp_path, step):
    build(
        tmp_path, f"{step}\n--- CLAUDE.md\nRoutes are in `api/routes.ts`.\n--- api/routes.ts\n--- api/AGENTS.md\nHi.\n"
    )
    command = [*held_to_file_modes(), sys.executable, "-m", "stilltrue", "check", "--format=json"]
    assert gaps_in(tmp_path) == []
    (tmp_path / "api").chmod(0)
    try:
        report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout)
    finally:
        (tmp_path / "api").chmod(0o755)
    assert ("not-read", "api/") in [(each["cause"], each["path"]) for each in report["incomplete"]]
    assert [each["rule"] for each in report["findings"]] == ["unreadable-note"] * ("commit " in step)
    assert report["failures"] == []
