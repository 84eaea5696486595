"""What single sentences claim. Silence matters as much as the rest."""

import pytest

from stilltrue.claims.model import Bans
from stilltrue.rules.drift.ground import governs
from tests.support.checking import snapshot_of

CLAIMS = {
    "We use `requests` for HTTP calls.": ["uses Requests"],
    "Postgres, not MongoDB, as the database.": ["uses PostgreSQL", "rules out MongoDB"],
    "Use Postgres, not MongoDB.": ["uses PostgreSQL", "rules out MongoDB"],
    "Never use lodash or jQuery.": ["rules out Lodash", "rules out jQuery"],
    "We no longer use GORM.": ["rules out GORM"],
    "Keep numpy out of this project.": ["rules out NumPy"],
    "Stack: Vite (not Webpack), Vitest": ["uses Vite", "rules out webpack", "uses Vitest"],
    "It must not import lodash.": [],
    "Keep React at 18.": ["React 18"],
    "Don't upgrade to pydantic 2 yet.": ["Pydantic < 2"],
    "Runtime: Node 20+": ["uses Node.js", "Node.js ≥ 20"],
    "Minimum supported Python version: 3.10": ["Python ≥ 3.10"],
    "The oldest supported Node is 18.": ["Node.js ≥ 18"],
    "Don't upgrade React past 18.": ["React 18"],
    "Stay below Node 22.": ["Node.js < 22"],
    "No React 19 yet.": ["React < 19"],
    "Production runs Node 20.": ["Node.js 20"],
    "Use nothing newer than Python 3.9.": ["Python 3.9"],
    "Tested on Node 18.": [],
    "Semicolons: no": ["no semicolons"],
    "Quotes: single": ["single quotes"],
    "Indent: 2": ["indent with 2 spaces"],
    "Semicolons are optional.": [],
    "No semicolons, single quotes.": ["no semicolons", "single quotes"],
    "Don't use React hooks here.": [],
    "Don't forget that we use the tabs of the settings page.": [],
    "No requests from the public are handled after closing.": [],
    "Never click through the dashboard.": [],
    "We used Express until validation got out of hand.": [],
    "If we ever use Redis, revisit this.": [],
    "We could use Vitest.": [],
    "The old converter still needs Node 14.": [],
    "We chose @radix-ui/react-tabs over the old Tabs for its style.": [],
    "Never install: lodash (too big — use dayjs).": ["rules out Lodash"],
    "Never: upgrade to React 19, use React 18": ["React < 19"],
    "Avoid: tabs; use 2 spaces for indentation": ["indent with spaces"],
    "❌ Use axios, use ky": ["rules out Axios"],
    "Read it through the futures traits, not tokio::io.": [],
    "Switched from Radix compound components to data attributes.": [],
    "All ids are UUID v4.": [],
    "Use typed options (e.g., `MailOptions`, `QueueOptions`) with fields instead of `extra_args`.": [],
    "No python -m tricks, please.": [],
    "Style: spaces around operators": [],
}


def claims_in(root, sentence):
    ledger = snapshot_of(root, f"--- CLAUDE.md\n# Shop notes\n\n- {sentence}\n").ledger
    return [claim for entry in ledger.live for claim in ledger.claims_of(entry) if claim.decides]


@pytest.mark.parametrize(("sentence", "expected"), CLAIMS.items())
def test_sentence(tmp_path, sentence, expected):
    assert [claim.summary.lower() for claim in claims_in(tmp_path, sentence)] == [each.lower() for each in expected]


@pytest.mark.parametrize(
    ("sentence", "inside", "outside"),
    [
        ("`src/domain/` must not import `prisma`.", "src/domain/a.ts", "src/db/a.ts"),
        ("Never use axios except in tests.", "src/a.ts", "src/a.test.ts"),
        ("All game logic in `src/sim/` — pure functions, no `Math.random`.", "src/sim/a.ts", "src/ui/a.ts"),
        ("Indent Python with tabs.", "a.py", "a.ts"),
    ],
)
def test_scope(tmp_path, sentence, inside, outside):
    scopes = [claim.scope for claim in claims_in(tmp_path, sentence)]
    assert scopes
    assert all(scope.holds_for(inside) and not scope.holds_for(outside) for scope in scopes)


@pytest.mark.parametrize("text", ["Never import `gorm` in `domain`.", "Domain is pure:\n  - No GORM"])
def test_a_ban_for_one_layer_holds_in_that_layer(tmp_path, text):
    (ban,) = claims_in(tmp_path, text)
    assert [governs(ban, f"internal/{layer}/order.go") for layer in ("domain", "store")] == [True, False]


@pytest.mark.parametrize("text", ["- Never import `gorm` in `domain`.", "## Domain layer\n- No GORM"])
def test_the_globs_of_a_rule_file_do_not_widen_a_ban(tmp_path, text):
    rule = f'--- .cursor/rules/go.mdc\n---\nglobs: "internal/**"\n---\n# Go rules\n\n{text}\n'
    (ban,) = snapshot_of(tmp_path, rule).ledger.claims(Bans)
    paths = ("internal/domain/a.go", "internal/store/a.go", "cmd/domain/a.go")
    assert [governs(ban, path) for path in paths] == [True, False, False]


def test_a_ban_with_a_subject_holds_for_that_subject(tmp_path):
    (ban,) = claims_in(tmp_path, "The inline script cannot import TypeScript.")
    assert ban.scope.qualifiers == {"inlin", "script"}
