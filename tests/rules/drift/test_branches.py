"""`--since` as the judge of a branch."""

import json

from tests.support.repos import build, git, stilltrue


def test_a_branch_is_held_to_the_limits_that_were_written_before_its_work(tmp_path):
    build(tmp_path, "=== commit 2026-01-01\n--- admin/a.py\n--- billing/a.py\n")
    git(tmp_path, "checkout", "-b", "worker")
    build(
        tmp_path,
        "=== commit 2026-01-02\n--- admin/a.py\nearly = 1\n"
        "=== commit 2026-01-03\n--- CLAUDE.md\nOut of scope: `admin/`, `billing/`\n"
        "=== commit 2026-01-04\n--- billing/a.py\nlate = 1\n",
    )

    def reported(*options):
        report = json.loads(stilltrue(tmp_path, "check", "--format", "json", *options).stdout)
        return [(finding["rule"], finding["path"]) for finding in report["findings"]]

    assert reported() == reported("--since", "main") == [("scope-drift", "billing/a.py")]
    assert reported("--since", "HEAD") == []
