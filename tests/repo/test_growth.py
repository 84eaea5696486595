"""More entries cost more work in proportion. Work is counted in calls, so the answer is the same on any machine."""

import sys

import pytest

from stilltrue.project.checking import check
from stilltrue.project.project import Project

LOG, RULES, PLAN = "DECISIONS.md", "CLAUDE.md", "PLAN.md"
SHAPES = {
    "uses and bans": (RULES, "", "- Use lodash {n}.\n- Never use lodash {n}.\n"),
    "choices that are dropped": (LOG, "", "## D-{n}: Use Redis\n\n## E-{n}: Dropped Redis\n\n"),
    "citations by title": (LOG, "", '## Keep a{n} as it is now\nSupersedes "Keep b{n} there".\n\n'),
    "comments": (RULES, "", "- See `a/{n}.ts`. <!-- stilltrue: ignore[stale-path] -->\n"),
    "stamps": ("CHECKPOINT.md", "", "## Checkpoint turn {n}\n\n- Stack: a{n}\n\n"),
    "subtasks": (PLAN, "- [ ] All\n", "  - [ ] Phase 1: step {n}\n"),
    "one paragraph": (RULES, "", "We use React for a{n} in `a/{n}.ts`.\n"),
    "one paragraph of fields": (RULES, "", "Status: **a{n}** [b](c)\n"),
    "one item of marks": (RULES, "- ", "rejected a{n},\n"),
    "one entry of ids": (LOG, "## D-1: A\n\n", "See D-{n}00.\n\n"),
}


def calls(root, path, text):
    count = 0

    def see(*_):
        nonlocal count
        count += 1

    sys.setprofile(see)
    try:
        check(Project(root).snapshot({path: text}))
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(("path", "opening", "entry"), SHAPES.values(), ids=SHAPES)
def test_each_further_entry_costs_no_more_than_the_last(tmp_path, path, opening, entry):
    def work(numbers):
        return calls(tmp_path, path, opening + "".join(entry.format(n=n) for n in numbers))

    work(range(2))  # word lists load
    few, many = work(range(1000, 1045)), work(range(2000, 2135))
    assert many < 3.5 * few
