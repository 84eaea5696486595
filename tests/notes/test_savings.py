"""Files as people save them give the same findings as clean ones, at the right columns."""

import unicodedata

import pytest

from stilltrue.engine.project import Project
from stilltrue.notes.dates import date_in
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import is_spaced_path, with_slashes
from tests.support.checking import snapshot_of, warnings_in
from tests.support.repos import build
from tests.support.savings import ENCODINGS, IN_PLACE, MOVING

CODE = """
=== commit 2026-01-01
--- src/old.ts
let a;
=== uncommitted
--- src/core/cart.ts
import axios from "axios";
--- src/web/page.ts
import axios from "axios";
--- src/old.ts (delete)
"""
NOTES = {
    "DECISIONS.md": (
        "# Decisions\n\n## D-1: Use Redis for the queue\nStatus: accepted\nDate: 2026-03-14\n\n"
        "## D-2: Use Jest\nStatus: superseded by D-1\nDate: 2026-03-15\n\n"
        "## Newer\n\n- 2026-04-20: Switched from Redis to RabbitMQ.\n"
    ),
    "CLAUDE.md": (
        "# Café\n\n- Don't use lodash or Jest.\n- Never use axios in `src/core/`.\n"
        '- The "café" prices are in `src/old.ts`.\n'
    ),
    "CHECKPOINT.md": "Status as of turn 4 (2026-05-05):\n\n- Stack: lodash\n- Decision: page size is A4\n",
    "PLAN.md": "# Plan\n\n- [ ] Add CSV export for members\n- [ ] Print the labels\n",
    "HANDOFF.md": "# Handoff\n\n## Done\n\n- Added CSV export for members\n",
}
OTHERS = {
    ".checkpoints/a.checkpoint.json": '{\n  "decisions": [\n    "Café: Node 20"\n  ]\n}\n',
    ".checkpoints/b.checkpoint.yaml": "decisions:\n  - Café runs on Node 22\n",
    "stilltrue.toml": '# café\n[notes]\nexclude = ["docs/AGENTS.md"]\n',
    "docs/AGENTS.md": "Use lodash.\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    build(folder := tmp_path_factory.mktemp("shop"), CODE)
    return folder


def found(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_bytes(data if isinstance(data, bytes) else data.encode())
    findings = warnings_in(Project(root).snapshot())
    for path in files:
        (root / path).unlink()
    return findings


def places(findings):
    return [(each.rule, each.at.path, each.at.start, each.at.end) for each in findings]


def causes(findings):
    return sorted((each.rule, each.at.path.lower()) for each in findings)


@pytest.fixture(scope="module")
def clean(root):
    findings = found(root, NOTES | OTHERS)
    assert causes(findings) == [
        ("contradiction", ".checkpoints/a.checkpoint.json"),
        ("contradiction", "checkpoint.md"),
        ("dependency-drift", "src/core/cart.ts"),
        ("stale-path", "claude.md"),
        ("status-conflict", "plan.md"),
        ("unmarked-reversal", "decisions.md"),
    ]
    return findings


@pytest.mark.parametrize("save", ENCODINGS.values(), ids=ENCODINGS)
def test_encodings_and_line_ends(root, clean, save):
    assert places(found(root, {path: save(text) for path, text in (NOTES | OTHERS).items()})) == places(clean)


@pytest.mark.parametrize("change", IN_PLACE.values(), ids=IN_PLACE)
def test_other_characters(root, clean, change):
    changed = {path: change(text) for path, text in NOTES.items()}
    assert changed != NOTES
    assert places(found(root, changed | OTHERS)) == places(clean)


@pytest.mark.parametrize("change", MOVING.values(), ids=MOVING)
def test_other_spellings(root, clean, change):
    changed = {path: change(text) for path, text in NOTES.items()}
    assert changed != NOTES
    assert causes(found(root, changed | OTHERS)) == causes(clean)


@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
def test_any_letter_case_in_a_files_name(root, clean, case):
    findings = found(root, {case(path): text for path, text in NOTES.items()} | OTHERS)
    assert [rule for rule, _ in causes(findings)] == [rule for rule, _ in causes(clean)]


@pytest.mark.parametrize(
    "settings",
    [
        "[notes]\nexclude\u00a0= [“docs/AGENTS.md”]",
        "[Notes]\nExclude = ['docs\\AGENTS.md']",
        "notes.exclude = ['.\\docs\\*.md']",
    ],
)
def test_settings_as_they_are_typed(root, clean, settings):
    assert places(found(root, NOTES | OTHERS | {"stilltrue.toml": settings})) == places(clean)


def test_a_backslash_that_toml_takes_for_an_escape_is_pointed_out(tmp_path):
    snapshot = snapshot_of(tmp_path, '--- stilltrue.toml\nnotes.exclude = ["docs\\notes.md"]\n')
    assert "Write paths with /" in snapshot.settings_complaint.message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("json", '{"decisions": ["Prices are in src\\\\old.ts"]}'),
        ("json", '{"decisions": ["Prices are in src\\/old.ts"]}'),
        ("json", '{"names": {"a": "src\\\\old.ts"}}'),
        ("yaml", "Decisions:\n- “Prices are in\u00a0src\\old.ts”"),
    ],
)
def test_a_checkpoint_as_it_is_typed(root, name, text):
    [finding] = found(root, {f".checkpoints/a.checkpoint.{name}": text})
    assert (finding.rule, finding.at.span.start) == ("stale-path", text.index("src"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("json", "{“phase”: 1}", "curly quotes"),
        ("json", "// a\n{}", "comment"),
        ("yaml", "```yaml\nphase: a\n```", "code fence"),
        ("yaml", "phase: a\n\u00a0\u00a0- b\nskill: c", "no-break space"),
    ],
)
def test_what_breaks_a_checkpoints_syntax_is_named(root, name, text, cause):
    [finding] = found(root, {f".checkpoints/a.checkpoint.{name}": text})
    assert cause in finding.message


def test_columns_count_code_points_after_emoji_and_cjk(root):
    [finding] = found(root, {"CLAUDE.md": "# 📌 店\r\n\r\n- 👩‍💻 The 𠮷 prices are in `src/old.ts` and it is so.\r\n"})
    assert (finding.at.start, finding.at.end) == ((3, 28), (3, 38))


def test_a_few_names_in_another_script_leave_a_terse_note_english(root, clean):
    notes = NOTES | {"CHECKPOINT.md": NOTES["CHECKPOINT.md"] + "- Customer: 星火商店\n"}
    assert places(found(root, notes | OTHERS)) == places(clean)


@pytest.mark.parametrize(
    ("task", "is_english"),
    [("Send reminders by email ショッピングカート", True), ("ショップのお客様にメールで通知を送る", False)],
)
def test_a_long_name_in_japanese_counts_as_one_word(tmp_path, task, is_english):
    (note,) = snapshot_of(
        tmp_path, f"--- TODO.md\n# TODO\n## Now\n- [ ] {task}\n- [ ] Fix rounding in checkout\n"
    ).notes
    assert note.english is is_english


def test_an_accent_that_is_a_character_of_its_own_stays_in_its_word():
    keys = ("the", "café's", "menü", "is", "in", "docs/résumé.md")
    assert Prose(unicodedata.normalize("NFD", "The café’s menü is in docs/résumé.md")).keys == keys


def test_a_drive_letter_leads_out_of_the_project(root):
    assert found(root, {"CLAUDE.md": "Prices are in `C:\\shop\\src\\old.ts`, or `D:/shop/src/old.ts`.\n"}) == []


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [("13/04/2026", "14/04/2026", "unmarked-reversal"), ("03/04/2026", "04/05/2026", "contradiction")],
)
def test_an_ambiguous_date_decides_no_order(root, first, second, rule):
    log = f"- {first}: Use Redis.\n- {second}: Dropped Redis.\n"
    assert [each.rule for each in found(root, {"DECISIONS.md": log})] == [rule]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Wednesday, 4th of March 2026", "2026-03-04 00:00"),
        ("4. März 2026", "2026-03-04 00:00"),
        ("4 de marzo de 2026", "2026-03-04 00:00"),
        ("2026년 3월 4일", "2026-03-04 00:00"),
        ("2026-Mar-04", "2026-03-04 00:00"),
        ("March 4, 2026 at 1:05 PM", "2026-03-04 13:05"),
        ("2026-03-04 12:30am", "2026-03-04 00:30"),
    ],
)
def test_dates(text, moment):
    assert f"{date_in(text):%Y-%m-%d %H:%M}" == moment


@pytest.mark.parametrize("text", [r"`\d+\.\w`", r"`App\Models\User`", r"my\_file.py", r"`a\nb`", r"`C:\work\a.ts`"])
def test_other_backslashes_stay(text):
    assert with_slashes(text) == text


@pytest.mark.parametrize("code", ["python src/a.py", "bin/load data.csv", "GET api/a.json", "src/a.ts src/b.ts"])
def test_a_command_is_no_path_with_spaces(code):
    assert not is_spaced_path(code)
