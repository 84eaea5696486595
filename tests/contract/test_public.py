"""All that public.toml lists must still be there. More may be."""

import json
import tomllib
from pathlib import Path

import click
import pytest

from stilltrue import __version__
from stilltrue.cli.group import cli
from stilltrue.engine.registry import rule_names
from stilltrue.settings.loading import json_schema
from tests.mcp.test_mcp import serving
from tests.support import reviews
from tests.support.commands import in_process
from tests.support.repos import build
from tests.support.transcripts import Claude

PUBLIC = tomllib.loads(Path(__file__).with_name("public.toml").read_text("utf-8"))
PACKAGE = json.loads((Path(__file__).parents[2] / "package.json").read_text("utf-8"))
MANIFEST = PACKAGE["contributes"]
PROJECT = f"""
=== commit 2026-03-02
{reviews.NOTES}
--- AGENTS.md
- Use lodash.
- Never use axios.
--- GEMINI.md
- Never use lodash.
--- PLAN.md
## Files to touch

- `src/game.js`
--- archive/PLAN.md
--- .checkpoints/caves.checkpoint.yaml
{{skill: caves, phase: dig, decisions: [], next_actions: [Dig]}}
=== uncommitted
--- .checkpoints/caves.checkpoint.yaml
{{skill: caves, phase: light, decisions: [A torch lasts for ever (from D-2)], next_actions: [Dig]}}
--- answer.txt
{reviews.answer(reviews.conflict(), checks=[{"decision": reviews.LOGS, "forbid": "console.log"}])}
"""


def missing(promised, present):
    return sorted(set(promised.split()) - set(present))


def options_of(command):
    """Each flag and argument, and each value that it offers a choice of."""
    for parameter in command.params:
        for name in parameter.opts:
            yield name
            yield from (f"{name}={choice}" for choice in getattr(parameter.type, "choices", ()))


def keys_of(value, path=""):
    """Each key, after those of the objects that hold it."""
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield path + key
            yield from keys_of(item, f"{path}{key}.")


def settings_in(schema):
    for table, fields in schema["$defs"].items():
        yield from (f"{table.lower().removesuffix('entry')}.{name}" for name in fields["properties"])
    yield from schema["properties"]


@pytest.fixture
def stilltrue(tmp_path, home):
    """Runs a command line in this process, and gives its exit code and its output."""
    build(tmp_path, PROJECT)
    chat = Claude(home, tmp_path.resolve()).turn().compact().turn().compact()
    chat.prompt("Let's use Redis for the cache.").write("cache.py", "import redis\n").reply("Done.")

    def started(line):
        done = in_process(tmp_path, *line.split())
        return done.returncode, done.stdout

    return started


@pytest.mark.parametrize("name", PUBLIC["commands"])
def test_commands_and_flags(name):
    assert missing(PUBLIC["commands"][name], options_of(cli.get_command(click.Context(cli), name))) == []


def test_exit_codes(stilltrue):
    assert {line: stilltrue(line)[0] for line in PUBLIC["exit_codes"]} == PUBLIC["exit_codes"]


def test_json_keys(stilltrue):
    for line, keys in PUBLIC["json"].items():
        answer = json.loads(stilltrue(f"{line} --format json")[1])
        assert (line, answer["schema"], missing(keys, keys_of(answer))) == (line, 1, [])


def test_names():
    present = {
        "rules": rule_names(),
        "settings": settings_in(json_schema(rule_names())),
        "editor_commands": (each["command"] for each in MANIFEST["commands"]),
        "editor_settings": MANIFEST["configuration"]["properties"],
        "editor_views": (each["id"] for each in MANIFEST["views"]["stilltrue"]),
    }
    assert [name for kind, names in PUBLIC["names"].items() for name in missing(names, present[kind])] == []


def test_the_extension_and_the_wheel_have_one_version():
    assert PACKAGE["version"] == __version__


async def test_mcp_tools(tmp_path):
    async with serving(tmp_path) as (client, _):
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    for name, arguments in PUBLIC["mcp_tools"].items():
        required = {f"{argument}!" for argument in schemas[name].get("required", ())}
        assert missing(arguments.replace("!", ""), schemas[name]["properties"]) == []
        assert required <= set(arguments.split())
