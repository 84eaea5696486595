"""Each signal has sessions where it fires, and like ones where it must not."""

import pytest

from tests.support.transcripts import ALL, Claude, Codex, Gemini, follow

PRICES = "\n".join(f"def price_of_item_{n}(order): return {n}" for n in range(8))
USERS = "\n".join(f"def name_of_user_{n}(user): return {n}" for n in range(8))


def kinds(chat):
    return [signal.kind for signal in follow(chat).analysis.signals]


def moments(chat):
    return [moment.kind for moment in follow(chat).analysis.moments]


def each(chat, step, items):
    for item in items:
        step(chat, item)
    return chat


def edits(chat, *folders):
    return each(chat, lambda c, folder: c.edit(f"{folder}/a.py", f"a{c.serial}", f"b{c.serial}"), folders)


def reads(chat, files, size):
    return each(chat, lambda c, n: c.read(f"src/f{n}.py", "x" * size), range(files))


def turns(chat, *prompts):
    return each(chat, Claude.turn, prompts)


WIDE = ["src/api", "src/web", "src/db"] * 3
FIRES = {
    "reread": [
        lambda c: c.read("a.py").read("a.py").turn().read("a.py").read("a.py"),
        lambda c: (
            c.read("a.py")
            .read("a.py")
            .tool("Read", {"file_path": "a.py"}, "Unchanged", toolUseResult={"type": "file_unchanged"})
        ),
    ],
    "repeated-edit": [
        lambda c: c.edit("a.py", "x = 1", "x = 2").edit("a.py", "x = 1", "x = 2", failed=True),
        lambda c: c.write("a.py", PRICES).turn().write("a.py", PRICES),
        lambda c: each(c, lambda c, _: c.edit("a.py", "x", "y", failed=True), range(3)),
    ],
    "undone-edit": [
        lambda c: c.edit("a.py", "x = 1", "x = 2").turn().edit("a.py", "x = 2", "x = 1"),
        lambda c: c.write("a.py", "x = 1").write("a.py", "x = 2").write("a.py", "x = 1"),
    ],
    "compaction-chain": [lambda c: c.compact().turn().compact()],
    "file-dump": [
        lambda c: reads(c, 25, 3000),
        lambda c: reads(c, 4, 60_000),
        lambda c: c.run("cat src/*.py", output="x" * 120_000),
        lambda c: c.prompt("x " * 60_000),
    ],
    "ignored-failure": [
        lambda c: c.run("npm run build", failed=True).edit("a.py", "a", "b").reply("All done."),
        lambda c: c.run("alembic upgrade", toolUseResult={"timedOutAfterMs": 9}).edit("a.py", "a", "b").turn(),
        lambda c: c.edit("a.py", "a", "b", failed=True).edit("b.py", "a", "b").turn(),
        lambda c: edits(c.tool("mcp__db__schema", {}, "Timeout", failed=True), "x", "x", "x"),
    ],
    "wrong-file": [
        lambda c: c.read("p.py", PRICES).read("u.py", USERS).edit("u.py", PRICES[:36], "pass", failed=True),
        lambda c: c.read("p.py", PRICES).read("u.py", USERS).write("u.py", PRICES),
    ],
    "repeated-correction": [
        lambda c: turns(
            c, "No, use tabs", "Wrong again, I want tabs here", "I told you to indent with tabs, not spaces"
        )
    ],
    "untested-edits": [lambda c: edits(c, *WIDE), lambda c: edits(c, *WIDE).run("cat tests/test_a.py").turn().turn()],
}
QUIET = {
    "read twice": lambda c: c.read("a.py").read("a.py"),
    "read after edits": lambda c: c.read("a.py").edit("a.py", "a", "b").read("a.py").read("a.py"),
    "the file changed": lambda c: c.read("a.py", "1").read("a.py", "2").read("a.py", "3"),
    "other parts": lambda c: c.read("a.py", offset=1).read("a.py", offset=200).read("a.py", offset=400),
    "read far apart": lambda c: each(c, lambda c, _: turns(c.read("a.py"), *["Go on"] * 6), range(4)),
    "read after a compaction": lambda c: c.read("a.py").read("a.py").compact().read("a.py"),
    "a failed edit, tried again": lambda c: c.edit("a.py", "a", "b", failed=True).edit("a.py", "a", "b").turn(),
    "one edit in two files": lambda c: c.edit("a.py", "a", "b").edit("b.py", "a", "b"),
    "redone after a reset": lambda c: c.edit("a.py", "a", "b").run("git checkout a.py").edit("a.py", "a", "b"),
    "undone on request": lambda c: c.edit("a.py", "a", "b").prompt("Please revert that").edit("a.py", "b", "a"),
    "a trace, removed": lambda c: c.edit("a.py", "f()", "print(x)\nf()").edit("a.py", "print(x)\nf()", "f()"),
    "a probe": lambda c: c.reply("I'll temporarily break it.").edit("a.py", "a", "b").edit("a.py", "b", "a"),
    "many small files": lambda c: reads(c, 25, 200),
    "reading between edits": lambda c: each(c, lambda c, n: edits(c.read(f"f{n}.py", "x" * 3000), "src"), range(25)),
    "fail, fix, pass": lambda c: edits(c.run("pytest -x", failed=True), "x", "x", "x").run("uv run pytest").turn(),
    "in the middle of a fix": lambda c: c.run("pytest", failed=True).edit("a.py", "a", "b"),
    "a search that finds nothing": lambda c: c.run("cd src && grep -r x .", failed=True).edit("a.py", "a", "b").turn(),
    "a denied call": lambda c: c.run("make", failed=True, toolDenialKind="rule").edit("a.py", "a", "b").turn(),
    "a failure, then no edit": lambda c: c.run("make", failed=True).reply("It fails.").turn(),
    "stale text of the same file": lambda c: c.read("p.py", PRICES).read("u.py", PRICES).edit("u.py", PRICES, "", True),
    "a copy to a new file": lambda c: c.read("p.py", PRICES).write("q.py", PRICES),
    "corrections that shrink": lambda c: turns(c, "No, I want tabs here and there", "No, use tabs here", "No, tabs"),
    "unrelated corrections": lambda c: turns(c, "No, blue", "No, a shorter title", "No, the button goes on the left"),
    "longer prompts": lambda c: turns(c, "Add tabs", "Add tabs to the page", "Add tabs to the settings page too"),
    "wide edits, tested": lambda c: edits(c, *WIDE).run("CI=1 npm run test:unit").turn(),
    "many edits in one part": lambda c: edits(c, *["src/api"] * 12).turn(),
}


@pytest.mark.parametrize(("kind", "script"), [(kind, script) for kind in FIRES for script in FIRES[kind]])
def test_fires(kind, script, chat):
    (signal,) = follow(script(chat.prompt("Start"))).analysis.signals
    assert signal.kind == kind
    assert signal.turn >= 1
    assert signal.evidence


@pytest.mark.parametrize("name", QUIET)
def test_stays_quiet(name, chat):
    assert kinds(QUIET[name](chat.prompt("Start"))) == []


def test_a_signal_names_its_file_and_turns(chat):
    (signal,) = follow(chat.turn().read("src/a.py").turn().read("src/a.py").read("src/a.py")).analysis.signals
    assert signal == (
        "reread",
        2,
        "The agent read src/a.py 3 times, and it had not changed.",
        ("read in turns 1 and 2",),
    )


@pytest.mark.parametrize("agent", ALL)
def test_signals_work_for_every_agent(agent, home, root):
    chat = agent(home, root).prompt("Go").read("a.py").read("a.py").read("a.py")
    assert kinds(chat.edit("a.py", "a", "b").edit("a.py", "b", "a").reply("Done.")) == ["reread", "undone-edit"]


@pytest.mark.parametrize("agent", [Claude, Codex, Gemini])
def test_a_healthy_session_of_200_turns_raises_none(agent, home, root):
    chat = agent(home, root)
    for turn in range(200):
        path = f"src/{('api', 'web', 'db', 'jobs')[turn // 7 % 4]}/m{turn % 5}.py"
        chat.prompt("No, the other way round" if turn % 11 == 5 else f"Add feature {turn}")
        chat.run("rg handler src", failed=turn % 3 == 0).read(path, f"{PRICES}\nversion = {turn}")
        if turn % 6 == 0:
            chat.read("README.md", USERS)
        if turn % 8 == 0:
            chat.edit(path, f"versoin = {turn}", "x", failed=True).read(path, f"{PRICES}\nversion = {turn}")
        chat.edit(path, f"version = {turn}", f"version = {turn + 1}")
        if turn % 4 == 0:
            chat.run("pytest -q", failed=True).reply("One fails.").edit("tests/test_m.py", f"a{turn}", f"b{turn}")
        chat.run("python -m pytest").reply("Done.", 20_000 + turn * 300)
    assert kinds(chat) == []


def test_the_end_of_a_long_detour_is_a_moment_for_a_checkpoint(chat):
    def detour(failures):
        each(chat.prompt("Fix it"), lambda c, _: edits(c.run("pytest", failed=True), "src"), range(failures))
        return moments(chat), moments(chat.run("pytest -q"))

    assert detour(2) == ([], [])
    assert detour(4) == ([], ["detour-ended"])


def test_a_move_to_another_part_is_one_too(chat):
    edits(chat.prompt("Go"), *["src/api"] * 5, "src/web", "src/api", "tests", "tests", "tests")
    assert moments(chat) == []
    (moment,) = follow(edits(chat, *["src/billing"] * 5)).analysis.moments
    assert moment.message == "The work has moved from src/api/ to src/billing/."
