"""Subagents, skills, slash commands and the project's own packages, called by name."""

import pytest

from stilltrue.engine.check import check
from tests.support.checking import snapshot_of

REVIEWER = "Read each migration.\nLook for locks on large tables.\nSay what you would change.\n"
BEFORE = f"""\
--- .claude/agents/db-reviewer.md
{REVIEWER}--- .claude/commands/ship.md
Tag it and push.
--- .claude/skills/tide-charts/SKILL.md
Draw a chart.
--- package.json
{{"name": "harbour", "workspaces": ["packages/*"]}}
--- packages/ui/package.json
{{"name": "@harbour/ui", "version": "1.0.0"}}
--- packages/feed/package.json
{{"name": "@harbour/feed", "version": "1.0.0"}}
"""
AFTER = f"""\
=== commit 2026-02-01
--- .claude/agents/db-reviewer.md (delete)
--- .claude/agents/schema-reviewer.md
{REVIEWER}--- .claude/commands/ship.md (delete)
--- .claude/skills/tide-charts/SKILL.md (delete)
--- packages/ui/package.json
{{"name": "@harbour/widgets", "version": "1.0.0"}}
--- packages/feed/package.json (delete)
"""


def findings(root, text, later=""):
    case = f"=== commit 2026-01-01\n--- CLAUDE.md\n{text}\n{BEFORE}{AFTER}{later}"
    return check(snapshot_of(root, case)).findings


@pytest.mark.parametrize(
    ("text", "message", "new"),
    [
        (
            "Ask `db-reviewer` about each migration.",
            "`db-reviewer` was renamed to `schema-reviewer`",
            "schema-reviewer",
        ),
        ("Release with /ship.", "`ship` is gone: .claude/commands/ship.md was deleted", None),
        ("Charts come from the `tide-charts` skill.", "`tide-charts` is gone", None),
        (
            "Buttons are in `@harbour/ui`.",
            "The package `@harbour/ui` was renamed to `@harbour/widgets`",
            "@harbour/widgets",
        ),
        (
            "```sh\npnpm --filter @harbour/ui add left-pad\n```",
            "The package `@harbour/ui` was renamed",
            "@harbour/widgets",
        ),
        ("- **@harbour/feed** polls the buoys", "The package `@harbour/feed` is gone", None),
    ],
)
def test_one_that_has_gone_is_reported_and_a_rename_is_followed(tmp_path, text, message, new):
    (finding,) = findings(tmp_path, text)
    assert finding.message.startswith(message)
    changes = [edit.text for fix in finding.fixes() if fix.title.startswith("Change") for edit in fix.edits]
    assert changes == ([new] if new else [])


@pytest.mark.parametrize(
    ("text", "later"),
    [
        ("Ask `code-reviewer`, and use /compact and `@other/ui`.", ""),
        ("`db-reviewer` was replaced.", ""),
        (
            "`@harbour/feed` polls the buoys.",
            "=== commit 2026-02-02\n--- packages/feed\nA submodule is listed as a file.\n",
        ),
        ("Charts come from `tide-charts`.", "--- plugin/skills/tide-charts/SKILL.md\nDraw a chart.\n"),
        ("Charts come from `tide-charts`.", "--- .gitignore\n.claude/skills/\n"),
        (
            "Charts come from `tide-charts`.",
            '--- .claude/settings.json\n{"enabledPlugins": {"tide-charts@shop": true}}\n',
        ),
        ("`@harbour/feed` polls the buoys.", '--- package.json\n{"dependencies": {"@harbour/feed": "^1.0.0"}}\n'),
    ],
)
def test_one_that_never_was_here_or_that_comes_from_elsewhere_is_not(tmp_path, text, later):
    assert findings(tmp_path, text, later) == []
