"""An answer from a long-lived project, or from the cache on disk, equals a fresh one."""

import random

import pytest

from stilltrue.project.checking import check
from stilltrue.project.project import Project
from stilltrue.store.cache import Cache
from tests.support.repos import build, git

START = """
=== commit 2026-01-01
--- CLAUDE.md
- Prices are in `src/a.py`, through `apply_tax()`.
- Use Flask for the API.
--- AGENTS.md
- Hello.
--- requirements.txt
flask==3.0
--- src/a.py
def apply_tax(pence):
    return pence
"""
LOG = """# Log

## D-1: Stay on React 18
Never call `eval()` in `src/`. `LIMIT` is 3. Call it `Borrower`, not `Patron`.
<!-- check: {forbid: "console.log", in: "src/**"} -->

## D-2: Use Vitest for tests
Amends D-1. Uploads are limited to 5 MB. Indent with tabs.
"""
LINES = [
    "- Never use Flask.",
    "- Flask 2 for the API.",
    "- See `src/b.py`.",
    "- Indent with tabs.",
    "- `LIMIT` is 3.",
    "",
]
CODE = [
    "def apply_tax(pence):\n    return pence\n",
    "def add_tax(pence):\n    return pence\n",
    "LIMIT = 4\n",
    "import flask\n",
]


def answer(project, unsaved):
    return [
        (each.rule, each.severity, each.at.path, each.at.span, each.message)
        for each in check(project.snapshot(unsaved)).findings
    ]


def step(root, unsaved, pick, day):
    note, (source,) = pick.choice(["CLAUDE.md", "AGENTS.md"]), (root / "src").glob("*.py")
    lines = (root / note).read_text().splitlines()
    lines.insert(pick.randrange(len(lines) + 1), pick.choice(LINES))
    action = pick.choice(["type", "type", "save", "code", "rename", "manifest", "commit", "switch"])
    if action == "type":
        unsaved[note] = "\n".join(lines) + "\n"
    elif action == "save":
        unsaved.pop(note, None)
        (root / note).write_text("\n".join(lines) + "\n")
    elif action == "code":
        source.write_text(pick.choice(CODE))
    elif action == "rename":
        source.rename(root / "src" / pick.choice(["a.py", "b.py", "c.py"]))
    elif action == "manifest":
        (root / "requirements.txt").write_text(pick.choice(["flask==2.0\n", "flask==3.1\n", "click\n"]))
    else:
        git(root, "add", "-A")
        git(root, "commit", "--allow-empty", "-m", "Work", day=f"2026-02-{day:02}")
        if action == "switch":
            git(root, "checkout", "-B", f"branch{day}", "HEAD~1")


@pytest.mark.parametrize("seed", range(3))
def test_random_work(tmp_path, tmp_path_factory, monkeypatch, seed):
    build(tmp_path, START)
    kept, unsaved, pick, seen = Project(tmp_path), {}, random.Random(seed), set()
    for day in range(1, 16):
        step(tmp_path, unsaved, pick, day)
        kept.refresh()
        remembered, cached = answer(kept, unsaved), answer(Project(tmp_path), unsaved)
        with monkeypatch.context() as patch:
            patch.setenv("HOME", str(tmp_path_factory.mktemp("empty")))
            assert remembered == cached == answer(Project(tmp_path), unsaved)
        seen |= {finding[0] for finding in remembered}
    assert len(seen) > 1


@pytest.mark.parametrize("path", ["DECISIONS.md", "HANDOFF.md"])
def test_claims_that_move_with_their_entry_equal_fresh_ones(tmp_path, path):
    def claims(project, text):
        ledger = project.snapshot({path: text}).ledger
        found = [claim for entry in ledger.live for claim in ledger.claims_of(entry)]
        assert all(claim.entry in ledger.live for claim in found)
        return repr(found), [(each.id, each.relation) for each in ledger.ids.citations]

    lines = LOG.splitlines(keepends=True)
    kept, pick = Project(tmp_path), random.Random(1)
    for _ in range(15):
        lines.insert(
            pick.randrange(len(lines)),
            pick.choice([*lines, "Some words.\n", "## Rejected\n", "Never:\n", "- Added a.\n", "  - use lodash\n"]),
        )
        assert claims(kept, "".join(lines)) == claims(Project(tmp_path), "".join(lines))


def test_a_damaged_cache_is_rebuilt(tmp_path):
    build(tmp_path, f"{START}=== commit 2026-01-02\n--- src/a.py -> src/b.py\n")
    first = answer(Project(tmp_path), {})
    files = list(Cache(tmp_path).folder.iterdir())
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"b.py", b"x.py"))
    assert files
    assert answer(Project(tmp_path), {}) == first != []
