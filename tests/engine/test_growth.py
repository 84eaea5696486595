"""More entries cost more work in proportion. Work is counted in lines run, which are the same on any machine."""

import sys

import pytest

from stilltrue.engine.check import check
from stilltrue.engine.project import Project

LOG, RULES = "DECISIONS.md", "CLAUDE.md"
SHAPES = {
    "uses and bans": (RULES, "", "- Use lodash.\n- Never use lodash.\n"),
    "choices that are dropped": (LOG, "", "## D-{n}: Use Redis\n\n## E-{n}: Dropped Redis\n\n"),
    "one paragraph": (RULES, "", "We use React for a{n} in `a/{n}.ts`.\n"),
    "one paragraph of fields": (RULES, "", "Status: **a{n}** [b](c)\n"),
    "one entry of ids": (LOG, "## D-1: A\n\n", "See D-{n}00.\n\n"),
}


def steps(root, path, text):
    count = 0

    def see(*_):
        nonlocal count
        count += 1
        return see

    tracer = sys.gettrace()
    sys.settrace(see)
    try:
        check(Project(root).snapshot({path: text}))
    finally:
        sys.settrace(tracer)
    return count


@pytest.mark.parametrize(("path", "opening", "entry"), SHAPES.values(), ids=SHAPES)
def test_each_further_entry_costs_no_more_than_the_last(tmp_path, monkeypatch, path, opening, entry):
    def work(numbers):
        return steps(tmp_path, path, opening + "".join(entry.format(n=n) for n in numbers))

    monkeypatch.setattr("stilltrue.rules.conflicts.clashes.MAX_PAIRS", 4)
    work(range(100, 108))  # word lists load
    few, more, most = (work(range(1000 * step, 1000 * step + 20 * step)) for step in (1, 2, 3))
    assert most - more < 1.05 * (more - few)
