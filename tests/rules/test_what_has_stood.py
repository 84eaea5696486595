"""What a project has lived with is doubted: names that have left the code, and conflicts. Much of it is one fault."""

import pytest

from stilltrue.engine.check import check
from tests.support.checking import snapshot_of

SKILL = "--- .claude/skills/refunds/SKILL.md\n---\nname: refunds\ndescription: Refunds\n---\n"
CALL = "Call `refund_order()` with the order's number.\n"
TEN_COMMITS = "".join(f"=== commit 2026-03-{day}\n--- README.md\nDay {day}.\n" for day in range(10, 20))


def findings(root, note, before, after, later=""):
    case = f"=== commit 2026-01-01\n{note}--- shop.py\n{before}=== commit 2026-02-01\n--- shop.py\n{after}{later}"
    return check(snapshot_of(root, case)).findings


def function(name, body="return number"):
    return f"def {name}(number):\n    check(number)\n    {body}\n"


@pytest.mark.parametrize(
    ("note", "after", "later", "levels"),
    [
        (SKILL + CALL, "", "", ["warning"]),
        (SKILL + CALL, "", TEN_COMMITS, ["hint"]),
        (SKILL + CALL, function("refund_sale"), TEN_COMMITS, ["hint"]),
        ("--- CLAUDE.md\n" + CALL, "", TEN_COMMITS, ["warning"]),
        ("--- CLAUDE.md\n## Helpers Created\n- `refund_order()`\n", "", TEN_COMMITS, []),
        ("--- CLAUDE.md\n## Avoid\n- `refund_order()` in a loop\n", "", "", []),
        ("--- CLAUDE.md\n## Naming\n- Verbs first (`refund_order`)\n", "", "", []),
        ("--- CLAUDE.md\n## Naming\n- Verbs first (`refund_order`)\n", function("refund_sale"), "", []),
    ],
)
def test_the_level_depends_on_how_the_note_names_it(tmp_path, note, after, later, levels):
    found = findings(tmp_path, note, function("refund_order"), f"{after}NAME = 1\n", later)
    assert [each.severity.value for each in found] == levels


@pytest.mark.parametrize(
    ("after", "is_renamed"),
    [
        (function("refund_sale", "return -number"), True),
        (function("pay_back"), True),
        (function("print_label", "print(number, end=None)"), False),
    ],
)
def test_a_rename_keeps_some_of_the_name_or_all_of_the_body(tmp_path, after, is_renamed):
    (found,) = findings(tmp_path, "--- CLAUDE.md\n" + CALL, function("refund_order"), after)
    assert ("renamed" in found.message) is is_renamed


@pytest.mark.parametrize(("count", "expected"), [(5, 5), (6, 1)])
def test_much_that_one_commit_took_is_one_finding(tmp_path, count, expected):
    names = [f"send_{word}" for word in ("mail", "text", "fax", "card", "parcel", "note")][:count]
    note = "--- CLAUDE.md\n" + "".join(f"- Call `{name}()` to send it.\n" for name in names)
    files = "".join(f"--- {name[5:]}.py\n{function(name)}" for name in names)
    gone = "".join(f"--- {name[5:]}.py (delete)\n" for name in names)
    assert len(findings(tmp_path, note, f"A = 1\n{files}", f"A = 2\n{gone}")) == expected


@pytest.mark.parametrize(("count", "expected"), [(3, 3), (4, 1)])
def test_an_index_that_nobody_keeps_up_is_one_finding(tmp_path, count, expected):
    numbers = range(1, count + 1)
    rows = "".join(f"| [000{each}](000{each}-step.md) | Step {each} | Proposed |\n" for each in numbers)
    records = "".join(f"--- docs/adr/000{n}-step.md\n# ADR-000{n}: Step {n}\n\nStatus: Accepted\n" for n in numbers)
    case = f"--- docs/adr/README.md\n| ADR | Title | Status |\n|---|---|---|\n{rows}{records}"
    found = check(snapshot_of(tmp_path, case)).findings
    assert len(found) == expected
    assert sum(len(next(iter(each.fixes())).edits) for each in found) == count


@pytest.mark.parametrize(
    ("plan", "levels"),
    [
        ("- [ ] Round up in `refund_order()`.\n", ["warning"]),
        ("- [ ] Print the receipts.\n\nRefunds go through `refund_order()`.\n", []),
        ("- [x] Print the receipts.\n\nRefunds go through `refund_order()`.\n", []),
    ],
)
def test_an_old_plan_warns_only_of_its_open_tasks(tmp_path, plan, levels):
    found = findings(tmp_path, f"--- PLAN.md\n{plan}", function("refund_order"), function("refund_sale"), TEN_COMMITS)
    assert [each.severity.value for each in found] == levels


def test_a_deleted_file_is_shown_where_only_its_name_stands(tmp_path):
    note = "--- CLAUDE.md\nFares are in `src/fares.py`.\n\n## History\n\nWe wrote fares.py first.\n--- src/fares.py\n"
    (found,) = findings(tmp_path, note, "", "--- src/fares.py (delete)\n")
    assert [each.at.line for each in found.related] == [5]


@pytest.mark.parametrize(
    ("line", "page", "later", "levels"),
    [
        ("We use Alpine.js for menus.", "", TEN_COMMITS, ["warning"]),
        ("We use Alpine.js for menus.", "Alpine.start()", "", ["warning"]),
        ("We use Alpine.js for menus.", "Alpine.start()", TEN_COMMITS, []),
        ("Use Alpine.js or Stimulus for menus.", "", "", []),
    ],
)
def test_a_library_may_come_with_another_or_be_one_of_a_choice(tmp_path, line, page, later, levels):
    note = f'--- CLAUDE.md\n{line}\n--- page.js\n{page}\n--- package.json\n{{"dependencies": {{"alpinejs": "^3"}}}}\n'
    found = findings(tmp_path, note, "", "--- package.json\n{}\n", later)
    assert [each.severity.value for each in found] == levels


@pytest.mark.parametrize(("later", "count"), [("", 1), (TEN_COMMITS, 0)])
def test_like_tasks_on_two_pages_of_a_bank_conflict_only_while_one_is_new(tmp_path, later, count):
    task = "Add the export of monthly statements\n"
    pages = f"--- memory-bank/progress.md\n- [x] {task}--- memory-bank/activeContext.md\n- [ ] {task}"
    assert len(findings(tmp_path, pages, "", "A = 1\n", later)) == count


@pytest.mark.parametrize(
    ("lines", "commits", "count"),
    [
        ("- Cache search results.\n- Do not cache search results.\n", 1, 1),
        ("- Cache search results.\n- Do not cache search results.\n", 2, 0),
        ("- Links expire after 30 days.\n- Links expire after 24 hours.\n", 2, 1),
    ],
)
def test_a_conflict_in_running_words_is_trusted_only_while_it_is_new(tmp_path, lines, commits, count):
    later = "".join(f"=== commit 2026-05-0{day + 1}\n--- README.md\nMay {day}.\n" for day in range(commits))
    case = f"{TEN_COMMITS}=== commit 2026-04-01\n--- CLAUDE.md\n{lines}{later}"
    assert len(check(snapshot_of(tmp_path, case)).findings) == count
