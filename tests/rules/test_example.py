"""The example project shows one warning of each kind that its README promises."""

import shutil
from pathlib import Path

import pytest

from tests.support.checking import snapshot_of, warnings_in

EXAMPLE = Path(__file__).parents[2] / "examples" / "invoicer"


@pytest.mark.parametrize("history", ["", "=== commit 2026-03-02\n"], ids=["no git", "one commit"])
def test_the_example_has_its_six_warnings(history, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    assert sorted(each.rule for each in warnings_in(snapshot_of(tmp_path, history))) == [
        "contradiction",
        "dependency-drift",
        "pattern-drift",
        "stale-version",
        "status-conflict",
        "unmarked-reversal",
    ]
