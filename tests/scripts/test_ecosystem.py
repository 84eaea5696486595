"""`scripts/ecosystem`, in a copy of this project whose check prints the findings listed in a file."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.repos import build, git

ROOT = Path(__file__).parents[2]
CHECK = """
import json, os, pathlib
here = pathlib.Path(__file__)
with open({log!r}, "a") as log:
    print(os.environ["HOME"], file=log)
print(json.dumps(dict(findings=json.loads(here.with_name("found.json").read_text()))))
"""
SHOP = """
=== commit 2026-01-01
--- AGENTS.md
Prices are in `src/money.ts`.
Dates are in `src/dates.ts`.
Names are in `src/names.ts`.
--- src/money.ts
--- json.py
raise SystemExit("the repository's code ran")
=== commit 2026-01-02
--- src/money.ts -> src/prices.ts
"""


class Ours:
    def __init__(self, folder):
        self.root, self.clones, self.log, self.pins = (folder / name for name in ("ours", "clones", "log", "pins.tsv"))
        shutil.copytree(ROOT / "scripts/ecosystem", self.root / "scripts/ecosystem")
        check = CHECK.format(log=str(self.log))
        build(
            self.root, f"=== uncommitted\n--- server/stilltrue/__init__.py\n--- server/stilltrue/__main__.py\n{check}"
        )
        build(self.clones / "acme+shop", SHOP)
        self.pin(git(self.clones / "acme+shop", "rev-parse", "HEAD"))

    def pin(self, commit):
        self.pins.write_text(f"repo\tcommit\tlanguage\nacme/shop\t{commit}\tTypeScript\n")

    def finds(self, *found):
        common = {"path": "AGENTS.md", "message": "Look.", "related": []}
        rows = [common | dict(zip(("rule", "line", "severity", "fingerprint"), each, strict=True)) for each in found]
        (self.root / "server/stilltrue/found.json").write_text(json.dumps(rows))

    def commit(self):
        build(self.root, "=== commit 2026-02-01\n")

    def run(self, *args):
        command = [sys.executable, "scripts/ecosystem", self.pins, *args, "--clones", self.clones]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True)


@pytest.fixture
def ours(tmp_path):
    ours = Ours(tmp_path)
    ours.finds(("a", 1, "warning", "x"), ("a", 2, "warning", "y"), ("b", 3, "warning", "z"))
    ours.commit()
    return ours


def test_prints_what_was_added_removed_and_changed(ours):
    ours.finds(("a", 1, "warning", "new key"), ("b", 3, "hint", "z"), ("b", 1, "error", "v"), ("c", 2, "hint", "w"))
    done = ours.run()
    assert done.returncode == 0, done.stderr
    assert "removed warning in acme/shop: Look.\n    AGENTS.md:2: Dates are in `src/dates.ts`." in done.stdout
    assert "changed warning -> hint in acme/shop" in done.stdout
    assert "| a | 0 | 1 | 0 |\n| b | 1 | 0 | 1 |\n\n" in done.stdout
    assert "| c | 1 | 0 | 0 |" in ours.run("--hints").stdout


def test_checks_each_version_once_in_a_home_of_its_own(ours):
    ours.finds()
    first = ours.run().stdout
    assert git(ours.root, "diff", "--cached") == ""
    git(ours.root, "commit", "-am", "Find nothing")
    assert ours.run("HEAD~", "HEAD").stdout == first
    homes = ours.log.read_text().splitlines()
    assert len(homes) == 2
    assert not any(Path(home).exists() for home in homes)


def test_a_check_that_fails_is_no_result(ours):
    (ours.root / "server/stilltrue/found.json").unlink()
    for done in (ours.run(), ours.run()):
        assert done.returncode == 2
        assert "acme/shop was not compared" in done.stderr
        assert "Compared 0 of 1" in done.stdout


def test_an_incomplete_report_is_compared_and_named(ours):
    with (ours.root / "server/stilltrue/__main__.py").open("a") as check:
        check.write("raise SystemExit('the report is incomplete')\n")
    done = ours.run()
    assert (done.returncode, done.stderr) == (0, "acme+shop: the report is incomplete\n")


@pytest.mark.parametrize(("commit", "complaint"), [("main", "row 1 needs"), ("1" * 40, "git checkout failed")])
def test_a_wrong_pin_is_named(ours, commit, complaint):
    ours.pin(commit)
    done = ours.run()
    assert done.returncode == 2
    assert complaint in done.stderr


def test_reads_the_real_check(ours):
    ours.finds()
    ours.commit()
    shutil.copytree(ROOT / "server", ours.root / "server", ignore=shutil.ignore_patterns("*.pyc"), dirs_exist_ok=True)
    assert "| stale-path | 3 | 0 | 0 |" in ours.run().stdout
