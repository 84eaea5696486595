import sys

import pytest

from tests.support.checking import snapshot_of, warnings_in
from tests.support.repos import build

START = """=== commit 2026-03-02
--- CLAUDE.md
Prices go through `formatMoney()`.

They are in `src/money.ts`.
--- src/money.ts
export function formatMoney(pence: number) { return (pence / 100).toFixed(2); }
"""
RENAMED = "--- src/price.ts\nexport function formatPrice(pence: number) { return (pence / 100).toFixed(2); }\n"
IN_ONE_STEP = f"--- src/money.ts (delete)\n{RENAMED}"
MOVED = "--- src/money.ts -> src/price.ts\n"


def first_fixes(root, case):
    found = warnings_in(snapshot_of(root, case))
    return [next(iter(each.fixes())).title for each in found if each.rule.startswith("stale")]


@pytest.mark.parametrize(
    "steps",
    [
        f"=== commit 2026-04-01\n{IN_ONE_STEP}",
        f"=== uncommitted\n{IN_ONE_STEP}",
        f"=== commit 2026-04-01\n{MOVED}=== commit 2026-04-02\n{RENAMED}",
        f"=== commit 2026-04-01\n{RENAMED.replace('price.ts', 'money.ts')}=== commit 2026-04-02\n{MOVED}",
    ],
)
def test_a_function_is_followed_along_with_its_file(tmp_path, steps):
    assert sorted(first_fixes(tmp_path, START + steps)) == ["Change to formatPrice", "Change to src/price.ts"]


def test_an_unrelated_new_file_is_no_successor(tmp_path):
    steps = "=== commit 2026-04-01\n--- src/money.ts (delete)\n--- src/day.ts\nexport function today() { return 1; }\n"
    assert set(first_fixes(tmp_path, START + steps)) == {"Strike the sentence through"}


@pytest.mark.parametrize(
    ("line", "path", "text", "old", "new", "title"),
    [
        ("Call `to_wire()`.", "a.c", "int to_wire(char *s) { return 0; }", "to_wire", "encode", "encode"),
        ("Hours are `open_at`.", "shop.yaml", "open_at: 9", "open_at", "opens", "opens"),
        ("Run `python a.py --quick`.", "a.py", 'p.add_argument("--quick")', "quick", "fast", "--fast"),
        ("See [undoing](a.md#undo).", "a.md", "# Undo", "Undo", "Going back", "#going-back"),
    ],
)
def test_other_kinds_of_name_are_followed(tmp_path, line, path, text, old, new, title):
    case = f"=== commit 2026-03-02\n--- CLAUDE.md\n{line}\n--- {path}\n{text}\n"
    case += f"=== commit 2026-04-01\n--- {path}\n{text.replace(old, new)}\n"
    assert first_fixes(tmp_path, case) == [f"Change to {title}"]


def test_a_name_is_followed_through_a_move_to_the_commit_that_removed_it(tmp_path):
    case = "=== commit 2026-03-02\n--- CLAUDE.md\nUpdates go through `UpdateChecker`.\n"
    case += "--- old/Check.swift\nenum UpdateChecker {\n}\n--- old/Menu.swift\nenum MenuBuilder {\n}\n"
    case += "=== commit 2026-04-01\n--- old/Check.swift -> new/Check.swift\n--- old/Menu.swift -> new/Menu.swift\n"
    case += "=== commit 2026-05-01\n--- new/Check.swift (delete)\n"
    (finding,) = warnings_in(snapshot_of(tmp_path, case))
    assert "no longer in the code" in finding.message
    assert "2026-05-01" in finding.message


def test_a_page_that_changed_its_ending_is_not_followed_to_its_archived_copy(tmp_path):
    page = "".join(f"Step {number} of the guide.\n" for number in range(20))
    case = f"=== commit 2026-03-02\n--- CLAUDE.md\nSee [the guide](docs/guide.md).\n--- docs/guide.md\n{page}"
    case += f"=== commit 2026-04-01\n--- docs/guide.md -> v1/guide.mdx\n--- docs/guide.mdx\n{page}More.\n"
    assert first_fixes(tmp_path, case) == ["Change to docs/guide.mdx"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_note_that_is_a_link_has_the_neighbours_and_the_history_of_its_file(tmp_path):
    rules = (
        "--- shared/general.md\nSee [the style](./style.md).\n\nNever call `eval()`.\n--- shared/style.md\nBe brief.\n"
    )
    build(tmp_path, f"=== commit 2026-03-01\n{rules}--- a.py\neval(text)\n")
    (tmp_path / "CLAUDE.md").symlink_to("shared/general.md")
    assert [each.rule for each in warnings_in(snapshot_of(tmp_path, "=== commit 2026-03-02\n"))] == ["pattern-drift"]
    later = "".join(f"=== commit 2026-04-{day:02}\n--- m{day}.py\n" for day in range(1, 11))
    assert warnings_in(snapshot_of(tmp_path, later)) == []
