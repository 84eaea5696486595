"""Every .case file under cases/ is a tiny repository with its expected warnings marked."""

from pathlib import Path

import pytest

from tests.support.checking import assert_marks

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("case", sorted(CASES.rglob("*.case")), ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case, tmp_path):
    assert_marks(tmp_path, case.read_text(encoding="utf-8"))
