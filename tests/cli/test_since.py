"""`check --since` reports what the change brought, and CI gets paths of the repository."""

import json

import pytest

from tests.support.repos import build, git
from tests.support.reviews import report, run

BASE = """
=== commit 2026-03-01
--- CLAUDE.md
- Never use axios.
- Prices are formatted in `src/money.ts`.
- The cart is in `src/cart.ts`.
- Use lodash.
--- AGENTS.md
- Never use lodash.
--- src/money.ts
export const money = 1
--- src/cart.ts
export const cart = [1, 2, 3]
--- src/api.ts
import axios from "axios"
=== commit 2026-03-02
--- src/money.ts (delete)
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    build(tmp_path, BASE)
    git(tmp_path, "switch", "-c", "work")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def found(*options):
    return [(each["rule"], each["path"], each["line"]) for each in report("check", *options)["findings"]]


@pytest.mark.parametrize(
    ("change", "new"),
    [
        ("--- src/new.ts\nexport const a = 1\n", []),
        ("--- src/api.ts -> src/http.ts\n--- AGENTS.md -> GEMINI.md\n", []),
        ("--- AGENTS.md\n# Rules\n\n- Never use\n  lodash.\n", []),
        ("--- src/cart.ts (delete)\n", [("stale-path", "CLAUDE.md", 3)]),
        ('--- src/z.ts\nimport axios from "axios"\n', [("dependency-drift", "src/z.ts", 1)]),
        (
            '--- src/api.ts\nimport axios from "axios"\nimport a from "axios"\n',
            [("dependency-drift", "src/api.ts", 2)],
        ),
    ],
)
def test_only_what_the_change_brought_is_reported(root, change, new):
    build(root, f"=== commit 2026-03-03\n{change}")
    assert found("--since", "main") == new
    assert run("check", "--since", "main").exit_code == bool(new)
    assert git(root, "status", "--porcelain") == ""


def test_the_older_findings_are_counted_and_all_lists_them(root, home):
    build(root, "--- .git/info/exclude\nCLAUDE.local.md\n--- CLAUDE.local.md\n- Use axios.\n--- a.txt\n")
    older = found()
    assert report("check", "--since", "main")["preexisting"] == len(older) > 2
    assert f"--all also lists {len(older)} findings from before the change" in run("check", "--since", "main").stdout
    assert set(older) <= set(found("--since", "main", "--all"))
    assert len(list(home.rglob("stilltrue/*"))) == 1


def test_a_base_that_cannot_be_checked_hides_nothing(root):
    blob = git(root, "rev-parse", "main:src/cart.ts")
    build(root, "=== commit 2026-03-03\n--- src/cart.ts\nexport const cart = []\n")
    (lost := root / ".git/objects" / blob[:2] / blob[2:]).chmod(0o600)
    lost.unlink()
    result = report("check", "--since", "main")
    assert len(result["findings"]) == 3
    assert any("could not be checked" in gap["message"] for gap in result["incomplete"])


def test_ci_gets_paths_from_the_top_of_the_repository(tmp_path, monkeypatch):
    notes = "--- app/stilltrue.toml\n--- app/CLAUDE.md\nUse lodash.\n--- app/AGENTS.md\nNever use lodash.\n"
    build(tmp_path, f"=== commit 2026-03-01\n--- a.txt\n=== commit 2026-03-02\n{notes}")
    monkeypatch.chdir(tmp_path / "app")
    assert "file=app/AGENTS.md," in run("check", "--since", "HEAD^", "--format", "github").stdout
    [sarif] = json.loads(run("check", "--format", "sarif").stdout)["runs"]
    [result] = sarif["results"]
    places = [*result["locations"], *result["relatedLocations"]]
    assert [at["physicalLocation"]["artifactLocation"]["uri"] for at in places] == ["app/AGENTS.md", "app/CLAUDE.md"]
    assert found() == [("contradiction", "AGENTS.md", 1)]
    for rule in sarif["tool"]["driver"]["rules"]:
        assert 0 < len(rule["fullDescription"]["text"]) < min(1024, len(rule["help"]["text"]))
        assert "](../" not in rule["help"]["markdown"]
