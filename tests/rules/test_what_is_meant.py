"""Pairs of lines that look alike, of which only one is stale."""

import pytest

from stilltrue.engine.check import check
from stilltrue.text.gaps import Cause, Gap
from tests.support.checking import snapshot_of


def pages(count):
    return "".join(f"--- rules/tides/page{number}.yaml\nname: {number}\n" for number in range(count))


BEFORE = f"""\
--- docs/STYLE.md
Short words.
--- src/berths.py
class Mooring: ...
--- src/feed.py
class Feed:
    BASE_URL = "https://feed.test/v1"
--- src/mail.py
class Mail:
    BASE_URL = "https://mail.test"
--- tests/moor.test.js
--- tests/golden/moor.txt
--- ruff.toml
ignore = ["E501"]
--- pnpm-lock.yaml
--- package.json
{{"name": "harbour-master-v2", "version": "2.3.0", "scripts": {{"test": "vitest"}},
 "engines": {{"node": ">=22"}}, "dependencies": {{"vite": "npm:rolldown-vite@^7.1.0",
 "@harbour/sdk": "^1.2.0", "expo": "^52.0.0", "@harbour/maps": "^2.0.1"}}}}
--- composer.json
{{"require": {{"php": "^8.1"}}}}
--- src/quay.py
--- src/pages/home.js
--- src/pages/list.js
--- src/tide.rs
fn with_tide(work: fn(u8, u8)) {{}}
--- src/money/tolls.py
{pages(12)}"""
AFTER = f"""\
=== commit 2026-02-01
--- docs/STYLE.md (delete)
--- src/berths.py (delete)
--- src/feed.py
class Feed:
    BASE_URL = "https://feed.test/v2"
--- tests/moor.test.js (delete)
--- tests/boats-moor.test.js
test("other", () => null)
--- tests/golden/moor.txt (delete)
--- package.json
{{"name": "harbour-master-v2", "version": "2.4.0", "scripts": {{"test": "vitest"}},
 "engines": {{"node": ">=22"}}, "dependencies": {{"vite": "npm:rolldown-vite@^7.1.0",
 "@harbour/sdk": "^1.4.0", "expo": "^53.0.0", "@harbour/maps": "^2.0.4"}}}}
--- src/pages/map.js
export const map = 1
--- src/pages/map.test.js
test("map", () => null)
--- composer.json
{{"require": {{"php": "^8.3"}}}}
{pages(14)}"""


def messages(root, text, path="CLAUDE.md"):
    case = f"=== commit 2026-01-01\n--- {path}\n{text}\n{BEFORE}{AFTER}"
    return [each.message for each in check(snapshot_of(root, case)).findings]


@pytest.mark.parametrize(
    ("stale", "message", "sound"),
    [
        ("Our standards: STYLE.md.", "`STYLE.md` was deleted", "Our standards are in `~/work/guides/`: STYLE.md."),
        ("- Golden file: `golden/moor.txt`", "was deleted", '- `"Golden.moor"` → `golden/moor.txt`'),
        ("```sh\npnpm test tests/moor.test.js\n```", "was deleted", "```sh\npnpm run test -- moor.test.js\n```"),
        ("CI enforces `E501`.", "is not enforced", "CI enforces `E` and `F`; `E501` is ignored."),
        ("```sh\nnpm install\n```", "uses pnpm", "❌ Wrong: the other manager\n\n```sh\nnpm install\n```"),
        (
            "| Task | File |\n|---|---|\n| Dues | `src/dues.py` |",
            "does not exist",
            "| Task | File |\n|---|---|\n| Add a new fee | `src/dues.py` |",
        ),
        ("Fees are in one place (`src/dues.py`).", "does not exist", "Fees are in one place (`src/shop/dues.py`)."),
        ("Harbour Master 2.3.0 plans berths.", "now 2.4.0", "Harbour Pilot 2.3.0 plans berths."),
        ("- Node.js >= 18", "now >=22", "- Node.js >= 18\n\nThe manifest says `>=22`, and backports need 18."),
        ("Check `STYLE.md` first.", "was deleted", "Check the matching `STYLE.md` first."),
        ("A job runs `src/berths.py`.", "was deleted", "When `src/berths.py` exists, a job runs it."),
        ("Our stack is Vite 5 + Hono.", "Vite 5 here", "Our stack is Vite 5+ and Hono."),
        ("We build on `@harbour/sdk@1.2.0`.", "now ^1.4.0", "We build on `@harbour/sdk@1.4.0`."),
        ("We build on `@harbour/maps@2.0.1`.", "now ^2.0.4", "We build on `@harbour/maps@^2.0.1`."),
        ("It reads `src/fees.cache`.", "does not exist", "It deletes `src/fees.cache`."),
        ("Call `with_tide(a, b)`.", "takes 1 argument, not 2", "Call `with_tide(|a, b| a + b)`."),
        ("- `src/pages/`: 2 pages", "has 3 pages, not 2", "- `src/pages/`: 3 pages"),
        ("- Berths (split): `src/berths.py`", "was deleted", "- Split `src/berths.py`"),
        ("- Expo SDK 52", "now ^53.0.0", "- Expo SDK 53"),
        ("Requires PHP 8.1+.", "now ^8.3", "Requires PHP 8.3+."),
        ("- `src/berths.py`, `src/feed.py`: the model", "was deleted", "- `src/berths.py`, `src/feed.py` -> `src/`"),
        ("Sessions are a `Mooring`.", "no longer in the code", "Sessions are a `Mooring` from `@harbour/sdk`."),
        (
            "```\ntests/\n├── golden/   # samples\n```",
            "was deleted",
            "```\ntests/\n├── golden/   # samples (downloaded)\n```",
        ),
        (
            "```\nsrc/\n├── feed.py\n├── mail.py\n├── quay.py\n└── tolls.py\n```",
            "The only file of that name is `src/money/tolls.py`",
            "```\nsrc/\n├── feed.py\n└── tolls.py\n```",
        ),
        ("- Vite 5", "Vite 5 here", "- Vite 7"),
        ("- `rules/tides/`: 12 rules", "has 14 rules, not 12", "- `rules/tides/`: 12 checks"),
        ('`Feed.BASE_URL = "https://feed.test/v1"`', 'v2" in feed.py', '`Mail.BASE_URL = "https://mail.test"`'),
    ],
)
def test_only_the_first_is_reported(tmp_path, stale, message, sound):
    (tmp_path / "stale").mkdir()
    (tmp_path / "sound").mkdir()
    (found,) = messages(tmp_path / "stale", stale)
    assert message in found
    assert messages(tmp_path / "sound", sound) == []


@pytest.mark.parametrize(
    ("path", "count"),
    [
        (".serena/memories/code_layout.md", 1),
        (".serena/memories/berth_refactoring_plan.md", 0),
        (".cursor/rules/README.mdc", 1),
        (".cursor/rules/README.md", 0),
    ],
)
def test_the_name_of_a_page_tells_whether_it_is_kept_up(tmp_path, path, count):
    assert len(messages(tmp_path, "Berths are in `src/berths.py`.", path)) == count


def test_a_target_below_the_manifests_range_is_meant_where_the_note_quotes_that_range(tmp_path):
    (tmp_path / "unaware").mkdir()
    (tmp_path / "aware").mkdir()
    target = "Target Node.js 18 compatibility."
    assert "asks for Node.js 22" in messages(tmp_path / "unaware", target)[0]
    assert messages(tmp_path / "aware", f"{target}\n\nThe manifest says `>=22`.") == []


@pytest.mark.parametrize(("page", "count"), [("SKILL.md", 1), ("papers/tides.md", 0)])
def test_a_converted_paper_in_a_skill_has_anchors_of_its_own(tmp_path, page, count):
    case = f"""\
=== commit 2026-01-01
--- .claude/skills/tides/SKILL.md
Read [the paper](papers/tides.md).
--- .claude/skills/tides/papers/tides.md
Tides.
=== commit 2026-01-02
--- .claude/skills/tides/{page}
# Tides

See [the table](#results) in [the paper](tides.md).
--- .claude/skills/tides/tides.md
Tides.
"""
    assert len(check(snapshot_of(tmp_path, case)).findings) == count


@pytest.mark.parametrize(("line", "is_live"), [("~~Forms stay.~~ — ", True), ("", False)])
def test_a_mark_after_struck_words_is_about_those_alone(tmp_path, line, is_live):
    record = f"# ADR 1: One editor\n\nStatus: Accepted\n\n## Decision\n\n- {line}**Superseded by ADR 2.**\n"
    (note,) = snapshot_of(tmp_path, f"--- docs/adr/001-one-editor.md\n{record}").notes
    assert note.entries[0].live is is_live


@pytest.mark.parametrize(("lines", "count"), [(10, 1), (1100, 0)])
def test_a_tools_bundle_of_rules_is_not_about_this_project(tmp_path, lines, count):
    text = "- Berths are in `src/berths.py`.\n" + "\nGreet the user.\n" * lines
    assert len(messages(tmp_path, text, ".clinerules/team.md")) == count


def test_a_rule_whose_folder_is_still_there_is_not_said_to_have_moved(tmp_path):
    (found,) = messages(tmp_path, '---\npaths: ["src/**/berths.py"]\n---\nKeep it short.', ".claude/rules/berths.md")
    assert found == "This rule is for files in `src/`, and its glob matches none any more."


def test_one_lost_object_does_not_make_a_copied_guide_count(tmp_path):
    guide = "".join(f"- See `src/{name}.py`.\n" for name in ("one", "two", "three", "four", "five"))
    snapshot = snapshot_of(tmp_path, f"=== commit 2026-01-01\n--- CLAUDE.md\n{guide}--- src/main.py\n")
    snapshot.tree.memo.record(Gap(Cause.GIT_FAILED, "git show failed."))
    assert check(snapshot).findings == []
