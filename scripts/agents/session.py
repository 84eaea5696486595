"""One client's sessions, judged by what reaches the model. run.py starts this, cut off from the machine."""

import os
import socket
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clients import CLIENTS, Claude, Client, Gemini, run
from mock_model import SUMMARY, MockModel, Step

Checks = Iterator[tuple[str, bool]]

# No client loads this file by itself, so only Stilltrue can have sent its words.
LOG = Path("DECISIONS.md")
DECISIONS = """\
# Decisions

## D-1: Do not use axios

## D-2: Call it `formatCurrency`, not `moneyText`

## D-3: No ORM

## D-4: Sessions expire after a day

## D-5: Ask me before adding a dependency
"""
NOTE = "memory-bank/systemPatterns.md"
FILES = {
    NOTE: """\
# Architecture

- `MAX_RETRIES` is 3.
- Limits are set in `up/limits.py`.
- `send_file` sleeps with a random jitter between attempts.
- Never log a file's content in `up/send.py`.
""",
    "up/limits.py": "MAX_RETRIES = 3\n",
    "up/send.py": "def send_file(file):\n    sleep(jitter())\n",
    "package.json": '{"dependencies": {}}\n',
}
BANNED = 'import axios from "axios";\n'
BRIEF = "Stilltrue's brief"


def sessions(client: Client, model: MockModel) -> Checks:
    yield from _first_turn(client, model)
    yield from _compaction(client, model)
    yield from _notes_made_false(client, model)
    yield from _rules_in_time(client, model)
    yield from _decisions(client, model)
    yield from _refusal(client, model)
    if client.red:
        model.play(Step(tokens=client.red))
        client.ask("Think it over.")
        model.play()
        client.ask("Carry on.", resume=True)
        yield "the reminder to hand off, after a turn in the red zone", "is in the red zone" in model.requests[0]


def _first_turn(client: Client, model: MockModel) -> Checks:
    question = client.tool("canonical_name", {"name": "moneyText"})
    model.play(client.write("api.js", BANNED), client.shell("cp api.js copy.js"), question)
    client.ask("Add an API client.")
    first, after_edit, after_shell, last = model.requests[:4]
    yield "the brief at the start, once", "Do not use axios" in first and last.count(BRIEF) == 1
    yield "the warning after a banned import, once", after_edit.count("api.js:1 dep") == 1 == last.count("api.js:1 dep")
    yield "the warning after a shell command that writes one", "copy.js:1 dependency-drift" in after_shell
    yield "the answer of an MCP tool", "in favour of the canonical `formatCurrency`" in last


def _compaction(client: Client, model: MockModel) -> Checks:
    """A decision is added as the window fills, so that no earlier brief can pass for the new one."""

    def fill(library: str) -> Step:
        text = f"{LOG.read_text()}\n## D-{LOG.read_text().count('##') + 1}: Do not use {library}\n"
        return replace(client.shell("ls"), tokens=client.full, meanwhile=lambda: LOG.write_text(text))

    model.play(fill("lodash"), client.write("next.js", "export const next = 1;\n"))
    client.ask("Carry on.", resume=True)
    after = [request for request in model.requests if SUMMARY in request]
    # Gemini CLI has no event for it, so there the brief comes with the next edit or prompt.
    yield "the brief after a compaction", bool(after) and "not use lodash" in after[isinstance(client, Gemini)]
    if isinstance(client, Claude):
        asked = "".join(model.summary_requests)
        yield "the compaction brief, in the request for a summary", "keep these word for word" in asked
    if isinstance(client, Gemini):
        model.play(fill("moment"))
        client.ask("Carry on.", resume=True)
        settings = Path.home() / ".gemini/settings.json"
        connected = settings.read_text()
        # Each prompt here is a new process, whose start would bring a brief anyway.
        settings.write_text(connected.replace('"SessionStart"', '"Notification"'))
        model.play()
        client.ask("And the rest.", resume=True)
        settings.write_text(connected)
        yield "the brief at the first prompt after a compaction", "not use moment" in model.requests[0]


def _notes_made_false(client: Client, model: MockModel) -> Checks:
    for path, text in FILES.items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)
    _commit()
    model.play(client.shell("sed -i s/3/8/ up/limits.py"), client.shell("mv up/limits.py up/bounds.py && false"))
    client.ask("Tune it.")
    yield "a constant that a note gives", "stale-value" in model.requests[1]
    yield "a moved file that a note names, though the command failed", "stale-path" in model.requests[2]
    _commit()

    confirm = client.tool("confirm_entry", {"entry": f"{NOTE}:5", "code": "up/send.py:2"})
    change = client.shell("sed -i 's/jitter()/wait/' up/send.py")
    model.play(change, Step(), confirm)
    client.ask("From now on, always use pnpm. Wait longer.")
    is_at_once = len(model.requests) > 2
    yield "a turn is prolonged only where no block is needed", is_at_once == isinstance(client, Claude)
    if not is_at_once:
        model.play(client.shell("sleep 5"), confirm)  # Codex does not wait for an MCP server to start
        client.ask("Carry on.", resume=True)
    last = model.requests[-1]
    yield "the entry that describes the changed code, once", last.count(f"{NOTE}:5 “") == 1
    yield "the decision from the chat, once", last.count("and no note has it") == 1
    yield "the confirmation, as a verdict", "Confirmed" in last and "holds" in Path(".stilltrue/code.jsonl").read_text()

    Path("stilltrue.toml").write_text("[hooks]\nblock = true\n")
    model.play(client.write("late.js", BANNED))
    client.ask("Add one more.")
    yield (
        "a warning that still stands, with no loop",
        ["still stand" in each for each in model.requests] == [False, False, True],
    )
    Path("stilltrue.toml").unlink()


def _rules_in_time(client: Client, model: MockModel) -> Checks:
    model.play(client.read("up/send.py"))
    client.ask("Could Prisma help here?")
    yield "the rule for a prompt", "notes on this request:\\n- No ORM" in model.requests[0]
    yield (
        "the rule for a file, at its first touch",
        ["notes on up/send.py" in each for each in model.requests] == [False, True],
    )
    if steps := client.delegate("Look around, helper."):
        model.play(*steps)
        client.ask("Delegate it.")
        yield "the brief of a subagent", any(BRIEF in each and "Delegate it." not in each for each in model.requests)
    if client.plan(model, "1. Add a Sequelize model.\n"):
        yield "the rule for an accepted plan", "notes on this plan" in model.requests[-1]


def _decisions(client: Client, model: MockModel) -> Checks:
    _commit()
    run("git", "worktree", "add", "-b", "side", "../side")
    Path("../side", LOG).write_text(f"{LOG.read_text()}\n## D-20: Use Jest for tests\n")
    titles = ("D-20: Use Vitest for tests", "D-21: Sessions last until the user signs out", "D-22: Use zod")
    rival, newer, permission = (client.shell(f"printf '\\n## {each}\\n' >> {LOG}") for each in titles)
    model.play(rival, newer, client.shell("""echo '{"dependencies": {"zod": "3"}}' > package.json"""), permission)
    client.ask("Write it down.")
    after_rival, after_newer, after_dependency, after_permission = model.requests[1:5]
    yield "another worktree's rival and id", "decided otherwise" in after_rival and "also the id of" in after_rival
    yield "what a new decision may replace", "superseded.\\n- Sessions expire" in after_newer
    yield "to ask before a new dependency", "ask the user first" in after_dependency
    yield "that it cannot allow that itself", "Only the user can allow that" in after_permission


def _commit() -> None:
    run("git", "add", "--all")
    run("git", "-c", "user.name=Rig", "-c", "user.email=rig@example.invalid", "commit", "--message", "Step")


def _refusal(client: Client, model: MockModel) -> Checks:
    Path("stilltrue.toml").write_text("[hooks]\ndeny = true\n")
    model.play(client.write("denied.js", BANNED), client.write("allowed.js", "export const a = 1;\n"))
    client.ask("Add another client.")
    written = sorted(path.name for path in Path().glob("*ed.js"))
    yield "the refusal of a banned import", "stopped this edit" in model.requests[1] and written == ["allowed.js"]


def main(name: str, modules: str) -> bool:
    if [each for _, each in socket.if_nameindex()] != ["lo"] or any(Path.home().iterdir()):
        raise SystemExit("This runs only on a loopback network, with an empty home folder. Use run.py.")
    run("ip", "link", "set", "lo", "up")
    LOG.write_text(DECISIONS)
    run("git", "init")
    model = MockModel()
    client = CLIENTS[name](Path(modules), model.url)
    client.set_up()
    if client.agent:
        run("stilltrue", "connect", client.agent, "--yes")
        (Path(os.environ["PATH"].split(os.pathsep)[0]) / "stilltrue").unlink()  # only the launcher is left
    client.after_connect()
    results = []
    for what, passed in sessions(client, model):
        print(f"{'ok' if passed else 'FAILED':<6} {name}: {what}", flush=True)
        results.append(passed)
        if not passed:
            Path(f"../failure-{len(results)}.jsonl").write_text("\n".join(model.requests))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
