"""A name cannot forge a line of the output, such as a workflow command."""

import sys

import pytest

from tests.support.commands import in_process
from tests.support.repos import build

FOLDER = "a\n::error::forged"


@pytest.mark.skipif(sys.platform == "win32", reason="no name may hold a line break")
@pytest.mark.parametrize("args", [["check", "--all"], ["decisions"], ["review"], ["check", f"{FOLDER}/absent"]])
def test_a_line_break_in_a_folders_name_starts_no_line(tmp_path, args):
    build(tmp_path / FOLDER, "--- CLAUDE.md\n- Use Jest for tests.\n--- AGENTS.md\n- Use Vitest for tests.\n")
    done = in_process(tmp_path, *args)
    holding = [line for line in (done.stdout + done.stderr).splitlines() if "::error::" in line]
    assert holding
    assert not any(line.startswith("::error::") for line in holding)
