import datetime as dt
import json
import os

import pytest

from stilltrue.engine.project import Project
from stilltrue.features.advice.notices import handoff_reminder
from stilltrue.features.meter.basis import MeterBasis
from stilltrue.features.meter.glance import glance, record_window
from stilltrue.features.meter.meters import current_turn, meter_for
from stilltrue.features.meter.wording import details, label
from tests.support.repos import build
from tests.support.transcripts import START, Claude, Codex, Cursor, Gemini

NOTES = """
--- DECISIONS.md
## D-1: Never use axios (2026-01-05)
## D-2: Call it `formatCurrency`, not `money`
## D-3: Prices are kept in cents
## D-5: Never call `console.log`
## D-6: No default exports
## D-4: Never use lodash (2026-06-01)
"""


def snapshot(root):
    return Project(root).snapshot()


def reading(root, **options):
    return meter_for(snapshot(root), **options).reading()


def checkpoint(root, when):
    stamp = {"skill": "main", "phase": "build", "decisions": ["Tabs"], "next_actions": ["Go on"]}
    build(root, f"--- .checkpoints/main.checkpoint.json\n{json.dumps(stamp)}")
    os.utime(root / ".checkpoints/main.checkpoint.json", (when.timestamp(),) * 2)


def more_turns(chat, turns):
    for _ in range(turns):
        chat.turn()
    return chat


@pytest.mark.parametrize(
    ("used", "compactions", "zone", "reason"),
    [
        (99_999, 0, "green", "below 50% of a guessed window"),
        (100_000, 0, "amber", "50% of a guessed window"),
        (139_999, 0, "amber", "69% of a guessed window"),
        (140_000, 0, "red", "70% of a guessed window"),
        (20_000, 1, "amber", "1 compaction"),
        (20_000, 2, "red", "2 compactions"),
        (150_000, 1, "red", "75% of a guessed window"),
    ],
)
def test_zones(used, compactions, zone, reason, chat, root):
    for _ in range(compactions):
        chat.turn().compact()
    chat.turn(used=used)
    for found in (reading(root), glance(root, chat.path)):
        assert (found.zone, found.reason, found.used) == (zone, reason, used)


def test_no_count_is_never_a_green_zero(chat, root):
    chat.prompt("Hello")
    assert (reading(root).zone, label(reading(root), START)) == ("unknown", "▱▱▱▱▱ no count yet · –/1M?")
    chat.reply("Hi", 190_000).compact()
    assert (reading(root).zone, label(reading(root), START)) == ("amber", "▱▱▱▱▱ compacted · –/200k?")


def test_the_label_and_an_idle_sessions_age(chat, root):
    chat.turn(used=108_000)
    assert label(reading(root), chat.now) == "▰▰▰▱▱ 54% · 108k/200k?"
    later = chat.now + dt.timedelta(days=3)
    assert label(reading(root), later).endswith(" · idle 3 days")
    assert details(reading(root), later)[3] == "Claude Code (s1, claude-sonnet-4-6), active 3 days ago."


def test_a_compaction_does_not_ask_for_the_checkpoint_that_was_just_made(chat, root):
    chat.turn().compact().turn()
    assert details(reading(root), chat.now)[0] == "Amber: 1 compaction. Create a checkpoint."
    (root / "CHECKPOINT.md").write_text("Status as of turn 2:\n\n- Decision: ship weekly\n")
    assert details(reading(root), chat.now)[0] == "Amber: 1 compaction."


def test_thirty_turns_are_amber_until_a_checkpoint(chat, root):
    more_turns(chat, 29)
    assert (reading(root).zone, reading(root).checkpoint_prompts) == ("green", [])
    chat.turn()
    assert reading(root).reason == "30 turns since a checkpoint"
    assert [prompt.kind for prompt in reading(root).checkpoint_prompts] == ["interval"]
    checkpoint(root, chat.now)
    more_turns(chat, 4)
    for found in (reading(root), glance(root, chat.path)):
        assert (found.zone, found.turns_since_checkpoint, found.checkpoint_prompts) == ("green", 4, [])


def test_an_old_checkpoint_that_was_just_checked_out_does_not_count(chat, root):
    build(root, "--- CHECKPOINT.md\n## Checkpoint, turn 12, 2026-01-10\n- Decision: tabs\n")
    more_turns(chat, 30)
    assert snapshot(root).notes[0].checkpoint
    assert reading(root).zone == "amber"


def test_a_checkpoint_that_the_agent_wrote_counts(chat, root):
    more_turns(chat, 30).write(".checkpoints/main.checkpoint.json", "{}").turn()
    assert reading(root).checkpoints == [30]


@pytest.mark.parametrize(
    ("model", "used", "window", "basis"),
    [
        ("claude-opus-4-6", 50_000, 200_000, "model"),
        ("claude-opus-4-6[1m]", 182_000, 1_000_000, "model"),
        ("claude-opus-4-7", 50_000, 1_000_000, "model"),
        ("claude-sonnet-4-5-20250929", 50_000, 200_000, "model"),
        ("claude-haiku-5-5", 50_000, 1_000_000, "model"),
        ("something-new", 50_000, 1_000_000, "default"),
        ("claude-opus-4-6", 250_000, 1_000_000, "usage"),
        ("claude-opus-5-6", 1_200_000, 1_200_000, "usage"),
    ],
)
def test_a_guessed_window(model, used, window, basis, chat, root):
    chat.prompt("Go").reply("Done.", used, requestedModel=model)
    assert (*reading(root).window, reading(root).window.is_guess) == (window, basis, True)


def test_a_window_that_was_outgrown_stays_large_after_a_compaction(chat, root):
    chat.turn(used=400_000).compact().turn(used=150_000)
    assert reading(root).percent == 15


def test_a_hook_beats_the_table_and_a_setting_beats_both(chat, root):
    chat.turn(used=90_000)
    record_window(root, "s1", 500_000)
    assert reading(root).window == glance(root, chat.path).window == (500_000, "hook")
    build(root, "--- stilltrue.toml\n[meter]\nwindow = 120000\n")
    assert reading(root).window == (120_000, "setting")
    assert reading(root, window=100_000).zone == "red"
    assert reading(root, window=50_000).window == (90_000, "usage")


@pytest.mark.parametrize(("agent", "window"), [(Codex, (258_400, "transcript")), (Gemini, (1_048_576, "model"))])
def test_other_agents_windows(agent, window, home, root):
    agent(home, root).turn()
    assert reading(root).window == window


def test_an_estimate_says_so(home, root):
    Cursor(home, root).turn("word " * 5000)
    found = reading(root)
    assert label(found, found.as_of) == "▰▱▱▱▱ ~2% · ~5k/200k?"
    assert "estimate" in found.caveats[0]


def test_the_meter_moves_to_a_new_session_unless_one_is_pinned(home, root):
    old = Claude(home, root, "old").turn()
    os.utime(old.path, (1, 1))
    meter = meter_for(snapshot(root))
    Codex(home, root, "new").turn("Add a basket")
    meter.choose()
    assert meter.reading().session == "new"
    assert meter.overview(meter.reading()).points[0].prompt == "Add a basket"
    meter.pin(old.path)
    assert (meter.reading().session, reading(root).session, reading(root).pinned) == ("old", "old", True)
    assert [(each.title, each.pinned) for each in meter.sessions(START)] == [("Add a basket", False), ("Go on", True)]
    old.path.unlink()
    assert (meter.reading().zone, reading(root).session) == ("unknown", "new")


def test_the_current_turn(home, root):
    assert current_turn(snapshot(root)) is None
    assert glance(root, home / "not-yet.jsonl") is None
    Claude(home, root).turn().turn()
    assert current_turn(snapshot(root)) == 2


def test_chat_decisions_that_no_note_has(chat, root):
    build(root, NOTES)
    chat.turn("We decided that prices are kept in cents. Don't use axios.")
    assert (meter_for(snapshot(root)).unrecorded_decisions(), reading(root).checkpoint_prompts) == ([], [])
    chat.turn("Let's use axios.").turn("We'll use Redis with password=hunter2")
    assert meter_for(snapshot(root)).unrecorded_decisions() == [
        ("We'll use Redis with password=[secret]", 3),
        ("Let's use axios.", 2),
    ]
    assert [prompt.kind for prompt in reading(root).checkpoint_prompts] == ["decision-stated"] * 2
    more_turns(chat, 5)
    assert reading(root).checkpoint_prompts == []


def test_prompts_and_signals_can_be_switched_off(chat, root):
    chat.turn("Let's use Redis.").read("a.py").read("a.py").read("a.py")
    assert (len(reading(root).signals), len(reading(root).checkpoint_prompts)) == (1, 1)
    build(root, "--- stilltrue.toml\n[meter]\nprompts = false\nsignals = false\n")
    assert (reading(root).signals, reading(root).checkpoint_prompts) == ([], [])


@pytest.mark.parametrize(
    ("kind", "script"),
    [
        ("banned-choice", lambda c: c.reply("That needs retries. I'll use axios for the request.")),
        ("banned-choice", lambda c: c.edit("src/api.ts", "// api", 'import axios from "axios";')),
        ("banned-choice", lambda c: c.run("cd web && npm install --save axios@1.7")),
        ("banned-choice", lambda c: c.edit("package.json", '"ky": "1"', '"axios": "^1",\n    "ky": "1"')),
        ("banned-choice", lambda c: c.edit("src/api.ts", "  send();", "  console.log(x);\n  send();")),
        ("banned-choice", lambda c: c.write("src/api.ts", "export default function send() {}")),
        (None, lambda c: c.edit("src/api.ts", "console.log(x);\na();", "console.log(x);\nb(); // console.log")),
        (None, lambda c: c.write("vite.config.ts", "export default {};")),
        ("near-miss-name", lambda c: c.write("src/cart.ts", "export function currencyFormat(n) { return n; }")),
        ("near-miss-name", lambda c: c.reply("I'll add a helper `money` for that.")),
        (None, lambda c: c.reply("I won't use axios. I would use axios, but D-1 rules it out.")),
        (None, lambda c: c.reply("I'll use fetch instead of axios. Let me remove axios.")),
        (None, lambda c: c.edit("src/api.ts", 'import axios from "axios";', "// axios is gone")),
        (None, lambda c: c.edit("src/api.ts", 'import a from "axios";', 'import b from "axios";')),
        (None, lambda c: c.run("npm uninstall axios").run("grep -r 'npm install axios' docs")),
        (None, lambda c: c.reply("I'll use lodash.")),  # ruled out only after this session
        (None, lambda c: c.write("src/cart.ts", "export function parseCurrency(s) { return formatCurrency(s); }")),
        (None, lambda c: c.write("src/cart.ts", "export function currencyFormat(n) { return formatCurrency(n); }")),
        (None, lambda c: c.write("tests/fixtures/old.ts", 'import axios from "axios";')),
        (None, lambda c: c.read("b.ts", "currencyFormat(1)").write("a.ts", "export function currencyFormat() {}")),
    ],
)
def test_what_the_notes_rule_out(kind, script, chat, root):
    build(root, NOTES)
    build(root, "--- src/money.ts\nexport function formatCurrency(n) { return n; }\n")
    script(chat.prompt("Go"))
    assert [signal.kind for signal in reading(root).signals] == ([kind] if kind else [])


def test_a_transcript_is_read_again_only_if_the_notes_come_to_mean_something_else(root):
    def meaning(text):
        return MeterBasis(Project(root).snapshot({"CLAUDE.md": text})).agreed.meaning

    rules = "- Never use axios.\n- Never use `console.log`.\n"
    assert meaning(rules) == meaning(f"- Be brief.\n{rules}") != meaning(rules.replace("axios", "lodash"))


def test_a_hooks_window_does_not_outlive_its_model(root, home):
    chat = Claude(home, root)
    chat.model = "claude-opus-4-7"
    chat.turn(used=140_000)
    record_window(root, "s1", 1_000_000)
    assert (reading(root).percent, reading(root).window.is_guess) == (14, False)
    chat.model = "claude-sonnet-4-6"
    chat.turn(used=150_000)
    for found in (reading(root), glance(root, chat.path)):
        assert (found.percent, found.zone, found.window.is_guess) == (75, "red", True)
    record_window(root, "s1", 200_000)
    assert reading(root).reason == "75% of the window"


def test_a_count_without_the_cache_is_no_drop(root, home):
    def reply(tokens):
        chat.add({"type": "assistant", "message": {"model": chat.model, "usage": {"input_tokens": tokens}}})
        return reading(root).used, reading(root).estimated

    chat = Claude(home, root).turn(used=100_000)
    assert reply(150) == (100_000, True)
    assert "leaves out the cache" in reading(root).caveats[0]
    assert reply(110_000) == (110_000, False)
    chat.compact()
    assert reply(9000) == (9000, False)


def test_a_guess_is_said_wherever_the_figure_is(root, home):
    chat = Claude(home, root).turn(used=184_000)
    assert "red zone (92% of a guessed window)" in handoff_reminder(reading(root))
    assert label(reading(root), chat.now).endswith("184k/200k?")
    assert label(reading(root, window=200_000), chat.now).endswith("184k/200k")


@pytest.mark.parametrize(
    "command", ["mysql -u root -pswordfish shop", "DB_PASS=swordfish make", "curl -u bob:swordfish x"]
)
def test_a_signal_quotes_no_secret(root, home, command):
    chat = Claude(home, root).turn().run(command, failed=True, output="**Password**: swordfish")
    for number in range(4):
        chat.edit(f"src/{number}.py", "a", "b")
    chat.turn()
    shown = json.dumps(reading(root).to_json())
    assert ("[secret]" in shown, "swordfish" in shown) == (True, False)
