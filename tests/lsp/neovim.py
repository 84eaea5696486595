"""Needs the rig's Neovim, so `npm test` names this file and a plain `pytest` leaves it out."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_neovim_gets_a_diagnostic_and_a_hover(tmp_path):
    example = shutil.copytree(HERE.parents[1] / "examples" / "invoicer", tmp_path / "invoicer")
    nvim = Path(os.environ["STILLTRUE_TEST_RIG"], "bin", "nvim")
    command = [nvim, "--clean", "--headless", "-l", HERE / "neovim.lua", sys.executable]
    done = subprocess.run(command, cwd=example, capture_output=True, encoding="utf-8", timeout=90, check=False)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["rule"] == "dependency-drift"
    assert seen["marked"].strip('"') == "axios"
    assert "src/money.ts" in seen["hover"]
