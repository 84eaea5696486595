"""One line of a rulebook, and what the readers of conventions make of it."""

import pytest

from stilltrue.claims.conventions import CodeBan, FileNames, Name, NoNewDependencies, OutOfScope
from stilltrue.engine.project import Project
from stilltrue.rules.drift.reporting import quote

READ = {
    "forbids `any`": ["Don't use any.", "Strict mode is on and `any` is banned.", "Use `unknown` instead of `any`."],
    "forbids a default export": ["Every module uses named exports.", "Don't write `export default`."],
    "forbids async code": ["Sync only.", "Do not convert anything to async.", "The codebase is fully synchronous."],
    "forbids console.log": ["No console.log in production code.", "Use the logger, not `console.log`."],
    "forbids exec()": ["**`execFile` not `exec`** -- arguments go in an array.", "Calling `exec()` is forbidden."],
    "forbids .unwrap()": ["No unwrap() outside tests.", "`unwrap` is only allowed in tests."],
    "forbids debugger": ["No `debugger` statements."],
    "forbids CommonJS": ["ESM-only."],
    "names files snake_case": ["Use snake_case for files."],
    "forbids process.env": ["Only `src/config.ts` may read `process.env`."],
    "forbids importing api": ["`storage` never imports `api`."],
    "allows no new dependencies": [
        "Ask before adding a dependency.",
        "No new Python dependencies.",
        "Dependencies are frozen.",
        "Use only existing dependencies.",
        "New dependencies require approval.",
        "New dependencies must be approved by Sam.",
    ],
    "allows no new runtime dependencies": [
        "Use only the standard library.",
        "No external dependencies.",
        "Stick to the standard library.",
    ],
    "keeps changes out of infra/": ["Stay out of `infra/`, it is not ours.", "Files in `infra/` must not be changed."],
    "keeps changes out of admin/": ["`admin/` belongs to another team, don't change it."],
    "forbids datetime.now()": ["`datetime.now()` must not be called in `core/`."],
    "keeps changes within src/search/": ["Only touch `src/search/`."],
    "only lets events/ be added to": ["`events/` is immutable.", "`events/`: append-only", "Only add to `events/`."],
    "keeps changes out of legacy": ["Don't touch the legacy folder."],
    "names files kebab-case": [
        "Name files in kebab case.",
        "Files in `src/` use kebab-case names.",
        "File names are lowercase with hyphens.",
    ],
    "forbids an import inside a function": [
        "Imports belong at the top of the file.",
        "Avoid imports inside functions.",
    ],
    "forbids running 7z": ["Never shell out to `7z`."],
    "forbids console.": ["Never use `console.*`."],
    "names formatCurrency": ["Always format prices with `formatCurrency`.", "The helper is called `formatCurrency`."],
    "names Workspace, not Project, Team": ["We call it a `Workspace` (not `Project` or `Team`)."],
}
UNREAD = [
    "Never use `git push --force`.",
    "Never commit `.env`.",
    "Never use `settings.ini`.",
    "Do not use `main` for work.",
    "Never use `any` unless a vendor's types force it.",
    "No default exports, except where the router needs them.",
    "Don't avoid `async`.",
    "The header is `X-Key`, not `Authorization: Bearer`.",
    "Do not add dependencies for what Node already has.",
    "There is no `reset()`.",
    "Do not delete `a.py`.",
    "Always use `camelCase` for functions.",
    "Use TitleCase for the keys of an enum.",
    "Python files use snake_case.",
    "File names may be camelCase.",
    "Do not mock imports inside functions.",
    "Imports go at the top of the block.",
    "Never shell out to `git status`.",
    "`core/` may only import from `shared/`, except in tests.",
    "Out of scope: app polish in `app/`",
    "No new UI libraries.",
]


def claims(root, text):
    ledger = Project(root).snapshot(unsaved={"CLAUDE.md": text}).ledger
    return [
        claim for kind in (CodeBan, FileNames, Name, NoNewDependencies, OutOfScope) for claim in ledger.claims(kind)
    ]


@pytest.mark.parametrize(("summary", "line"), [(summary, line) for summary, lines in READ.items() for line in lines])
def test_read(tmp_path, summary, line):
    assert [claim.summary for claim in claims(tmp_path, f"- {line}\n")] == [summary]


@pytest.mark.parametrize("line", UNREAD)
def test_left_unread(tmp_path, line):
    assert claims(tmp_path, f"- {line}\n") == []


def test_a_quote_keeps_the_heading_that_forbids(tmp_path):
    [claim] = claims(tmp_path, "# Rules\n\n## Do not\n\n- Use `eval()`\n")
    assert quote(claim) == "Do not: Use `eval()`"


@pytest.mark.parametrize(
    ("more", "is_offered"),
    [
        ("Prices are in `src/a.py`.", False),
        ("The tax table lives in `src/a.py`.", False),
        ("See `src/a.py` for prices.", False),
        ("The importer reads `src/a.py`.", False),
        ("Prices are rounded in `src/a.py`.", False),
        ("Formulas are parsed by `src/a.py`.", True),
        ("Use `src/a.py` instead.", True),
        ("`src/a.py` wraps it.", True),
        ("The safe eval is in `src/a.py`.", True),
    ],
)
def test_only_a_sentence_that_bears_on_a_ban_offers_something_in_its_place(tmp_path, more, is_offered):
    [claim] = claims(tmp_path, f"- Never call `eval()`. {more}\n")
    assert (claim.scope.paths, "src/a.py" in claim.providers) == ((), is_offered)


@pytest.mark.parametrize(
    ("heading", "binds"),
    [
        ("13. Release notes are written by hand", True),
        ("Never edit the changelog", True),
        ("The roadmap lives in Linear", True),
        ("Declined charges are retried daily", True),
        ("13. Release notes", False),
        ("Release notes written by hand", False),
        ("The old importer is deprecated", False),
        ("Rejected options are listed below", False),
        ("Why option 2 was rejected", False),
    ],
)
def test_a_heading_that_is_a_sentence_is_no_label_of_its_section(tmp_path, heading, binds):
    assert bool(claims(tmp_path, f"# Rules\n\n### {heading}\n\nNever call `eval()`.\n")) == binds
