"""A version of our source, and what it finds in a checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from scripts.ecosystem.repositories import EcosystemError, git, whole_or_absent

TIMEOUT_SECONDS = 600


class Finding(NamedTuple):
    rule: str
    path: str
    line: int
    fingerprint: str
    severity: str
    message: str
    quotes: list[str]  # its own line and the related ones, each after its place


def export(ours: Path, commit: str | None, cache: Path) -> Path:
    """A copy of `server/` at a commit, or as it is now. It is named by its content, so equal sources share results."""
    with tempfile.TemporaryDirectory() as scratch:
        index = str(Path(scratch, "index"))
        git(ours, "read-tree", commit or "HEAD", GIT_INDEX_FILE=index)
        if commit is None:
            git(ours, "add", "--all", "server", GIT_INDEX_FILE=index)
        tree = git(ours, "write-tree", "--prefix=server/", GIT_INDEX_FILE=index)
        version = cache / "versions" / tree
        if not version.exists():
            with whole_or_absent(version) as draft:
                git(ours, "read-tree", tree, GIT_INDEX_FILE=index)
                git(ours, "checkout-index", "--all", f"--prefix={draft.as_posix()}/server/", GIT_INDEX_FILE=index)
    return version


def findings(version: Path, root: Path) -> list[Finding]:
    kept = version / "results" / root.parent.name / f"{root.name}.json"
    if not kept.exists():
        with whole_or_absent(kept) as draft:
            draft.write_text(json.dumps([_finding(each, root) for each in _check(version, root)]), encoding="utf-8")
    return [Finding(*each) for each in json.loads(kept.read_text(encoding="utf-8"))]


def _check(version: Path, root: Path) -> Any:
    # -P keeps the checkout off Python's path: none of its code may run.
    command = [sys.executable, "-P", "-m", "stilltrue", "check", "--all", "--format=json", "--fail-on=never"]
    with tempfile.TemporaryDirectory() as home:
        environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        environment |= {"HOME": home, "USERPROFILE": home, "PYTHONPATH": str(version / "server"), "PYTHONUTF8": "1"}
        environment["STILLTRUE_NO_WORKER"] = "1"
        environment["STILLTRUE_DEBUG"] = "1"  # a rule that crashes must not pass for one that finds nothing
        try:
            done = subprocess.run(command, cwd=root, env=environment, capture_output=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise EcosystemError(f"the check took more than {TIMEOUT_SECONDS} seconds") from None
    complaint = done.stderr.decode(errors="replace").strip()[-600:]
    if not done.stdout.startswith(b"{"):
        raise EcosystemError(f"the check failed: {complaint}")
    if done.returncode:  # a clone that lacks some of its history still gives a report
        print(f"{root.name}: {complaint}", file=sys.stderr)
    return json.loads(done.stdout)["findings"]


def _finding(found: dict[str, Any], root: Path) -> Finding:
    quotes = [_quote(root, at["path"], at["line"]) for at in (found, *found["related"][:2])]
    return Finding(**{name: found[name] for name in Finding._fields[:-1]}, quotes=quotes)


def _quote(root: Path, path: str, line: int) -> str:
    file = (root / path).resolve()
    lines = file.read_bytes().splitlines() if file.is_file() and file.is_relative_to(root.resolve()) else []
    return f"{path}:{line}: {b''.join(lines[line - 1 : line]).decode(errors='replace').strip()[:300]}"
