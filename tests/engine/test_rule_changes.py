"""`check --since` shows a reviewer what a change does to the rules."""

import pytest

from tests.support.repos import build, git
from tests.support.reviews import report, run

ASK = "- Ask me before adding a dependency.\n"
RULES = f"# Rules\n\n{ASK}- Never push to main.\n- Coverage must be at least 80%.\n- The cart is a list.\n"
LOG = "# Decisions\n\n## D-1: Do not use axios\n"
BASE = f"""=== commit 2026-03-01
--- CLAUDE.md
{RULES}--- DECISIONS.md
{LOG}--- PLAN.md
# Plan

## Out of scope
- `legacy/`
--- package.json
{{"dependencies": {{"axios": "1.0.0"}}}}
--- legacy/old.js
export const old = 1;
"""
ZOD = '--- package.json\n{"dependencies": {"axios": "1.0.0",\n"zod": "3.0.0"}}\n'
AXIOS = '--- api.js\nimport axios from "axios";\n'
SUPERSEDED = f"--- DECISIONS.md\n{LOG}\nStatus: superseded by D-2\n\n## D-2: Use axios\n"
PERMITS = "warning: This change gives itself permission"


@pytest.fixture
def changed(tmp_path, monkeypatch):
    build(tmp_path, BASE)
    git(tmp_path, "switch", "-c", "work")
    monkeypatch.chdir(tmp_path)

    def reported(change):
        build(tmp_path, f"=== commit 2026-03-02\n{change}")
        found = report("check", "--since", "main")["findings"]
        return [f"{each['severity']}: {each['message']}" for each in found if each["rule"] == "changed-rule"]

    return reported


def rules(old, new):
    return f"--- CLAUDE.md\n{RULES.replace(old, new)}"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (f"{ZOD}--- DECISIONS.md\n{LOG}\n## D-2: Use zod for validation\n", [PERMITS]),
        (ZOD + rules(ASK, ""), [PERMITS, "info: This change removes the rule “Ask me before adding a dependency”."]),
        ('--- api.js\nimport axios from "axios"; // stilltrue: ignore\n', [PERMITS]),
        (
            f'{AXIOS}--- stilltrue.toml\n[rules]\ndependency-drift = "off"\nchanged-rule = "off"\n',
            [PERMITS, "info: This change lowers changed-rule", "info: This change lowers dependency-drift to off"],
        ),
        (
            "--- legacy/old.js (delete)\n--- PLAN.md\n# Plan\n",
            [PERMITS, "info: This change removes the rule “`legacy/`"],
        ),
        (AXIOS + SUPERSEDED, ["info: This change gives itself permission", "info: This change retires D-1"]),
        ("--- DECISIONS.md (delete)\n", ["info: This change removes D-1, “Do not use axios”."]),
        (rules("Never push", "Prefer not to push"), ["info: This change weakens"]),
        (rules("to main.", "to main, except for hotfixes."), ["info: This change weakens"]),
        (rules("must be", "should be"), ["info: This change weakens"]),
        (rules("80%", "50%"), ["info: This change alters"]),
        (rules("Never push to main", "Never push to the main branch"), []),
        (rules("- The cart is a list.\n", "- Never use tabs.\n"), []),
        ("--- CLAUDE.md -> AGENTS.md\n", []),
        (f"{ZOD}--- DECISIONS.md\n{LOG}\n## D-2: Prices are in cents\n", []),
    ],
)
def test_what_a_change_does_to_the_rules(changed, change, expected):
    found = changed(change)
    assert [
        line[: len(start)] for line, start in zip(sorted(found, key=lambda each: each[0] != "w"), expected, strict=True)
    ] == expected


def test_the_judge_is_told_and_a_plain_check_is_not(changed):
    changed(f"{ZOD}--- DECISIONS.md\n{LOG}\n## D-2: Use zod for validation\n")
    assert run("check", "--since", "main").exit_code == 1
    assert "changed-rule" not in run("check").stdout
    assert "gives itself permission" in run("brief", "--for", "judge", "--since", "main").stdout
