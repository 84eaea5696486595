import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from stilltrue import __version__
from stilltrue.cli.group import cli
from stilltrue.connect import launcher, plan_connect, receipts
from stilltrue.connect.entries import Program, added, removed
from stilltrue.connect.targets import TARGETS, Part
from stilltrue.hooks import AGENTS
from stilltrue.store.writer import ConflictError
from tests.support.repos import stilltrue

PLUGIN = Path(__file__).parents[2] / "integrations" / "claude-code"
THEIRS = {"hooks": [{"type": "command", "command": "lint && stilltrue hook claude"}]}
LAYOUTS = {
    "spread": json.dumps({"model": "é", "hooks": {"Stop": [THEIRS]}, "mcpServers": {"a": {}}}, indent=4) + "\n",
    "one line": '{"a":1,"hooks":{"Stop":[]}}',
    "tabs, CRLF and a BOM": '\ufeff{\r\n\t"hooks": { },\r\n\t"z": [1,2]\r\n}',
    "bare": "{ }\n",
    "empty": "",
}
TOML = '# mine\nmodel = "x"  # keep\n\n[mcp_servers.other]\ncommand = "y"\n\n[tui]\ntheme = "dark"'


@pytest.fixture(autouse=True)
def _in_the_project(root, monkeypatch):
    monkeypatch.chdir(root)


def run(*args):
    done = CliRunner().invoke(cli, [*args, "--format=json"], catch_exceptions=False)
    return json.loads(done.stdout)


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def contents(folder):
    not_settings = {".git", ".local", ".cache", "Library", "AppData"}
    paths = (path for path in folder.rglob("*") if not_settings.isdisjoint(path.relative_to(folder).parts))
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("layout", [None, *LAYOUTS])
@pytest.mark.parametrize("agent", AGENTS)
def test_connect_is_idempotent_and_is_undone_byte_for_byte(root, home, agent, layout, shared):
    folder, scope = (root, ["--project"]) if shared else (home, [])
    files = TARGETS[agent].files(root if shared else None)
    for path in files if layout else ():
        put(path, TOML if path.suffix == ".toml" else LAYOUTS[layout])
    before = contents(folder)
    shown = run("connect", agent, *scope)
    assert (shown["written"], contents(folder)) == (False, before)
    assert run("connect", agent, *scope, "--yes")["files"] == shown["files"]
    for text in (path.read_text("utf-8") for path in files):
        assert "stilltrue" in text
        assert (home.name in text) != shared
    assert run("connect", agent, *scope, "--yes")["files"] == []
    run("disconnect", agent, *scope, "--yes")
    assert contents(folder) == before
    assert run("disconnect", agent, *scope, "--yes")["files"] == []


def test_what_the_user_changed_since_is_kept(home):
    path = put(home / ".claude/settings.json", LAYOUTS["spread"])
    run("connect", "claude", "--yes", "--status-line")
    data = json.loads(path.read_text())
    assert data["hooks"]["Stop"][0] == THEIRS
    data["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    put(path, json.dumps(data | {"theme": "dark"}, indent=4))
    put(home / ".claude.json", (home / ".claude.json").read_text().replace("{", '{"starts": 3,', 1))
    assert run("connect", "claude")["files"] == []
    run("disconnect", "claude", "--yes")
    hooks = {"Stop": [THEIRS], "SessionStart": [{"hooks": [{"command": "mine"}]}]}
    assert json.loads(path.read_text()) == json.loads(LAYOUTS["spread"]) | {"hooks": hooks, "theme": "dark"}
    assert json.loads((home / ".claude.json").read_text()) == {"starts": 3}


def test_comments_are_kept_even_without_a_receipt(home):
    text = '// mine\n{\n  /* why */\n  "url": "http://localhost", // note\n  "b": 1\n}\n'
    files = {put(home / ".gemini/settings.json", text): text, put(home / ".codex/config.toml", TOML): TOML}
    for agent in ("gemini", "codex"):
        run("connect", agent, "--yes")
        shutil.rmtree(receipts.data_folder() / "receipts")
        run("disconnect", agent, "--yes")
    assert all(path.read_text().split() == text.split() for path, text in files.items())


@pytest.mark.parametrize("receipts_kept", [True, False])
@pytest.mark.parametrize(
    "text", ['{\n  "mcpServers": {\n    // none yet\n  }\n}\n', '{"hooks": {/* none yet */}}', "// none yet\n"]
)
def test_a_comment_that_stands_alone_is_kept(home, text, receipts_kept):
    path = put(home / ".gemini/settings.json", text)
    run("connect", "gemini", "--yes")
    assert all(part in path.read_text() for part in ("none yet", "hook gemini", '"mcp"'))
    if not receipts_kept:
        shutil.rmtree(receipts.data_folder() / "receipts")
    run("disconnect", "gemini", "--yes")
    left = path.read_text()
    assert left == text if receipts_kept else "none yet" in left and "stilltrue" not in left


def test_disconnect_says_that_the_other_settings_are_still_connected():
    run("connect", "claude", "--project", "--yes")
    assert "`stilltrue disconnect claude --project`" in run("disconnect", "claude", "--yes")["left_to_do"][0]
    run("connect", "claude", "--yes")
    assert "~/.claude/settings.json" in run("disconnect", "claude", "--project", "--yes")["left_to_do"][0]
    assert run("disconnect", "claude", "--yes")["left_to_do"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
@pytest.mark.parametrize(("agent", "shared"), [("gemini", True), ("claude", True), ("cursor", False)])
def test_one_command_serves_both_shells(tmp_path, monkeypatch, agent, shared, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    fake = put(tmp_path / "d'Arc $x/stilltrue", '#!/bin/sh\nread -r line; echo "$1 $2 $line"\n')
    fake.chmod(0o755)
    with monkeypatch.context() as patched:
        patched.setattr("sys.platform", "win32")
        data = added({}, agent, {Part.HOOKS}, Program("stilltrue" if shared else str(fake)), "")
    assert removed(data, agent, {Part.HOOKS}, Program("stilltrue")).get("hooks") is None
    entry = next(iter(data["hooks"].values()))[0]
    command = entry.get("hooks", [entry])[0]["command"]

    def output(line):
        return subprocess.check_output([program, "-c", line], input="in\n", text=True, env={"PATH": str(fake.parent)})

    assert output(command) == output(f"echo in | {command}") == f"hook {agent} in\n"
    fake.unlink()
    assert output(command) == ""


def test_codex_is_not_trusted_for_the_user(home):
    report = run("connect", "codex", "--yes")
    assert list(tomllib.loads((home / ".codex/config.toml").read_text())) == ["mcp_servers"]
    assert "/hooks" in report["left_to_do"][0]


@pytest.mark.parametrize(
    ("agent", "name", "text", "complaint"),
    [
        ("claude", ".claude.json", '{\n"a": 1,\n}', "~/.claude.json is not valid JSON"),
        ("claude", ".claude/settings.json", '{"hooks": []}', "`hooks` is not a table"),
        ("codex", ".codex/config.toml", "a = ", "is not valid TOML"),
        ("cursor", ".cursor/mcp.json", "[]", "does not hold a JSON object"),
    ],
)
def test_a_file_that_does_not_parse_stops_everything(root, home, agent, name, text, complaint):
    put(home / name, text)
    before = contents(home)
    done = stilltrue(root, "connect", agent, "--yes")
    assert (done.returncode, contents(home), launcher.path().exists()) == (2, before, False)
    assert complaint in done.stderr


def test_a_change_since_the_diff_was_shown_stops_everything(home):
    plan = plan_connect("claude")
    put(home / ".claude.json", "{}")
    with pytest.raises(ConflictError):
        plan.carry_out()
    assert not (home / ".claude").exists()


def test_the_diff_is_shown_without_secrets_and_nothing_is_written_unasked(root, home):
    put(home / ".claude.json", '{\n  "apiKey": "sk-made-up-0123456789"\n}\n')
    done = stilltrue(root, "connect", "claude")
    assert '+  "mcpServers": {' in done.stdout
    assert "0123456789" not in done.stdout
    assert "--yes" in done.stderr
    assert not launcher.path().exists()


def test_a_status_line_of_the_users_own_is_kept(home):
    path = put(home / ".claude/settings.json", '{"statusLine": {"command": "mine"}}')
    assert "status line already" in run("connect", "claude", "--status-line", "--yes")["left_to_do"][-1]
    assert json.loads(path.read_text())["statusLine"] == {"command": "mine"}


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("changed_since", [False, True])
@pytest.mark.parametrize(
    "server", [{"command": "uvx", "args": ["stilltrue", "mcp"]}, {"command": "stilltrue", "args": ["mcp"], "env": {}}]
)
def test_a_server_of_the_users_own_under_our_name_is_kept(root, home, server, changed_since, shared):
    folder, scope = (root, ["--project"]) if shared else (home, [])
    theirs = {"mcpServers": {"stilltrue": server}}
    path = put(folder / ".cursor/mcp.json", json.dumps(theirs))
    connected = run("connect", "cursor", *scope, "--yes")
    if changed_since:
        put(path, path.read_text() + "\n")
    run("disconnect", "cursor", *scope, "--yes")
    assert json.loads(path.read_text()) == theirs
    assert any("server of your own" in step for step in connected["left_to_do"])


def test_calls_that_the_user_typed_are_kept_and_not_doubled(home):
    stop = [{"hooks": [{"type": "command", "command": "/opt/stilltrue hook claude", "timeout": 99}]}]
    theirs = {"hooks": {"Stop": stop}, "statusLine": {"type": "command", "command": "stilltrue statusline"}}
    path = put(home / ".claude/settings.json", json.dumps(theirs))
    run("connect", "claude", "--status-line", "--yes")
    assert json.loads(path.read_text())["hooks"]["Stop"] == stop
    run("disconnect", "claude", "--yes")
    assert json.loads(path.read_text()) == theirs


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_links_into_dotfiles_stay_links_but_a_project_cannot_link_out(root, home):
    real = put(home / "dotfiles/gemini.json", "{}")
    for folder in (home, root):
        (folder / ".gemini").mkdir()
        (folder / ".gemini/settings.json").symlink_to(real)
    assert "leads out" in stilltrue(root, "connect", "gemini", "--project", "--yes").stderr
    run("connect", "gemini", "--yes")
    assert "hook gemini" in real.read_text()


def test_the_agents_own_variable_moves_its_files(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    run("connect", "claude", "--yes")
    assert sorted(os.listdir(tmp_path / "moved")) == [".claude.json", "settings.json"]  # noqa: PTH208


@pytest.mark.skipif(sys.platform == "win32", reason="runs the command in sh")
def test_the_command_survives_an_odd_home_folder_and_a_missing_launcher(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "d'Arc $x"))
    run("connect", "cursor", "--yes")
    command = json.loads((home / ".cursor/hooks.json").read_text())["hooks"]["stop"][0]["command"]
    assert __version__ in subprocess.check_output([launcher.path(), "--version"], text=True)
    put(launcher.path(), '#!/bin/sh\necho "$@"\n')
    assert subprocess.check_output(["sh", "-c", command]) == b"hook cursor\n"
    launcher.path().unlink()
    assert subprocess.check_output(["sh", "-c", command], stderr=subprocess.STDOUT) == b""
    shutil.rmtree(receipts.data_folder())
    run("disconnect", "cursor", "--yes")
    assert "stilltrue" not in (home / ".cursor/hooks.json").read_text()


@pytest.mark.skipif("WINEPREFIX" in os.environ, reason="the cmd of Wine 8 lacks findstr, || and quoted wildcards")
def test_the_launcher_follows_an_upgrade_and_does_nothing_after_an_uninstall(tmp_path):
    extensions = tmp_path / "my extensions"

    def install(version):
        text = f"@echo {version} %~1\r\n" if sys.platform == "win32" else f'#!/bin/sh\necho {version} "$1"\n'
        path = put(extensions / f"stilltrue.stilltrue-{version}/bundled" / launcher.path().name, text)
        path.chmod(0o755)
        return path

    def says(*obsolete):
        put(extensions / ".obsolete", json.dumps({f"stilltrue.stilltrue-{version}": True for version in obsolete}))
        return subprocess.check_output([script, "a b"], stderr=subprocess.STDOUT, text=True)

    script = put(tmp_path / launcher.path().name, launcher.script(install("0.9.0")))
    script.chmod(0o755)
    assert says() == "0.9.0 a b\n"
    install("0.10.0")
    assert says() == says("0.9.0") == "0.10.0 a b\n"
    install("0.10.1-linux-x64")
    assert says() == "0.10.1-linux-x64 a b\n"
    shutil.rmtree(extensions / "stilltrue.stilltrue-0.10.1-linux-x64")
    assert says("0.9.0", "0.10.0") == ""
    shutil.rmtree(extensions)
    assert says() == ""


def test_the_plugin_holds_what_connect_writes():
    for name, part in (("hooks/hooks.json", Part.HOOKS), (".mcp.json", Part.MCP)):
        assert json.loads((PLUGIN / name).read_text()) == added({}, "claude", {part}, Program("stilltrue"), name)
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == __version__
