"""Any fresh finding is a warning. An old one stays a warning only where its line is plain."""

import pytest

from stilltrue.engine.check import check
from tests.support.checking import snapshot_of

TEN_COMMITS = "".join(f"=== commit 2026-03-{day}\n--- README.md\nDay {day}.\n" for day in range(10, 20))
BEFORE = """\
--- src/fares.py
MAX_STOPS = 12
--- src/zones.py
def zone_of(stop):
    return stop.zone
def max_delay():
    return 5
--- jobs/nightly.py
print("run")
--- docs/drafts/fares.md
Fares.
--- web/site/lib/menu.js
export const menu = 1
--- kiosk/main.py
print("kiosk")
--- scripts/one.sh
--- scripts/two.sh
--- settings.toml
booking_window_days = 45
--- package.json
{"name": "trams", "version": "1.4.0", "engines": {"node": ">=18"},
 "dependencies": {"express": "^4.0.0", "cheerio": "1.0.1"}}
"""
AFTER = """\
=== commit 2026-02-01
--- src/fares.py
MAX_STOPS = 20
MAX_DELAY = 5
--- src/zones.py (delete)
--- jobs/nightly.py (delete)
--- docs/drafts/fares.md (delete)
--- web/site/lib/menu.js (delete)
--- scripts/three.sh
--- settings.toml
booking_window_days = 60
--- package.json
{"name": "trams", "version": "1.6.0", "engines": {"node": ">=22"},
 "dependencies": {"express": "^5.0.0", "cheerio": "1.0.4"}}
"""
FILLER = "The timetable is printed each spring. " * 17


def levels(root, path, text, later):
    case = f"=== commit 2026-01-01\n--- {path}\n{text}\n{BEFORE}{AFTER}{later}"
    return [each.severity.value for each in check(snapshot_of(root, case)).findings]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "Zones are in `src/zones.py`."),
        ("CLAUDE.md", "Call `zone_of()` for a stop."),
        ("CLAUDE.md", "Scheduled work is in `jobs/nightly.py`."),
        ("CLAUDE.md", "The menu is in `lib/menu.js`."),
        ("CLAUDE.md", "Zones are in `src/zones.py`, with no cache."),
        ("CLAUDE.md", f"{FILLER}Zones are in `src/zones.py`."),
        ("CLAUDE.md", "```python\nzone = zone_of(stop)\n```"),
        ("CLAUDE.md", "# Trams\n\n## `src/zones.py`\n\nAll about zones."),
        ("CLAUDE.md", "We use Express 4."),
        ("CLAUDE.md", "Requires Node 18+."),
        ("CLAUDE.md", "`booking_window_days` is 45."),
        ("CLAUDE.md", "`scripts/` has 2 scripts."),
        ("CLAUDE.md", "Current version: 1.4.0"),
        ("CLAUDE.md", "Keep modules small. Zones are in `src/zones.py`."),
        (".claude/rules/zones.md", "- Zones are in `src/zones.py`."),
        (".serena/memories/project_overview.md", "Keep modules small. Zones are in `src/zones.py`."),
        ("CLAUDE.md", "Pages are parsed with `cheerio` 1.0.1."),
        ("CLAUDE.md", "- `fares.md`: how prices are set"),
        ("DECISIONS.md", "## D-1 Short routes\n\n`MAX_STOPS` is 12."),
    ],
)
def test_a_plain_line_stays_a_warning(tmp_path, path, text):
    assert levels(tmp_path, path, text, TEN_COMMITS) == ["warning"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "# Trams\n\n## `zones.py`\n\nAll about zones."),
        ("CLAUDE.md", "# Trams\n\n## Original layout\n\nZones are in `src/zones.py`."),
        ("CLAUDE.md", "# Trams\n\n## v1.2.0 highlights\n\n- Zones are in `src/zones.py`."),
        ("CLAUDE.md", "There is no cache, and zones are in `src/zones.py`."),
        (".claude/rules/style.md", "```python\nzone = zone_of(stop)\n```"),
        ("memory-bank/techContext.md", f"{FILLER}Zones are in `src/zones.py`."),
        ("CLAUDE.md", "Scheduled work is in `jobs/`."),
        ("CLAUDE.md", "Stay under `max_delay()`."),
        ("CLAUDE.md", "Drafts are in `docs/drafts/`."),
        ("kiosk/CLAUDE.md", "The menu is in `lib/menu.js`."),
        ("CLAUDE.md", "- Node 18+"),
        ("CLAUDE.md", "The booking window is 45 days."),
        ("HANDOFF.md", "We use Express 4."),
        ("DECISIONS.md", "## D-1 Use Express 4\n\nIt is small."),
        ("memory-bank/techContext.md", "`scripts/` has 2 scripts."),
        ("CLAUDE.md", "# Trams\n\n## Naming\n\n- Modules are plural\n  - Zones: `src/zones.py`"),
        (".claude/rules/zones.md", "Keep modules small. Zones are in `src/zones.py`."),
        (".serena/memories/how_zones_work.md", "- Zones are in `src/zones.py`."),
        ("CLAUDE.md", "Files are named in snake_case. Zones are in `src/zones.py`."),
        ("CLAUDE.md", "| Kind | Example |\n|---|---|\n| Module | `src/zones.py` |"),
        (".claude/rules/zones.md", "- A look-up is named after its result (e.g. `zone_of()`)."),
        (".planning/PROJECT.md", "Zones are in `src/zones.py`."),
        ("CLAUDE.md", "Prices are explained in `fares.md`."),
        ("memory-bank/techContext.md", "Pages are parsed with `cheerio` 1.0.1."),
    ],
)
def test_any_other_becomes_a_hint(tmp_path, path, text):
    (tmp_path / "new").mkdir()
    (tmp_path / "old").mkdir()
    assert levels(tmp_path / "new", path, text, "") == ["warning"]
    assert levels(tmp_path / "old", path, text, TEN_COMMITS) == ["hint"]


def test_an_old_line_is_a_warning_again_when_its_setting_has_just_changed(tmp_path):
    later = f"{TEN_COMMITS}=== commit 2026-04-01\n--- settings.toml\nbooking_window_days = 90\n"
    assert levels(tmp_path, "CLAUDE.md", "The booking window is 45 days.", later) == ["warning"]
