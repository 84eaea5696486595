"""The list of pinned repositories, and a checkout of each."""

import csv
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class EcosystemError(Exception):
    pass


class Pin(NamedTuple):
    repo: str
    commit: str


def read_pins(path: Path) -> list[Pin]:
    with path.open(encoding="utf-8-sig") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        pins = [Pin(row.get("repo") or "", row.get("commit") or "") for row in rows]
    for number, pin in enumerate(pins, 1):
        if not re.fullmatch(r"\w[\w.-]*/[\w.-]+\t[0-9a-f]{40}", "\t".join(pin)):
            raise EcosystemError(f"{path}: row {number} needs a repo (owner/name) and a commit (40 hex digits)")
    return list(dict.fromkeys(pins))


def checkout(pin: Pin, clones: Path | None, cache: Path) -> Path:
    """A checkout of our own, so that the clones stay as they are."""
    name = pin.repo.replace("/", "+")
    root = cache / "checkouts" / pin.commit / name
    if not root.exists():
        # A mirror keeps its git folder one level down.
        places = (clones / name, clones / name / "repo") if clones else ()
        local = next((each for each in places if (each / ".git").exists() or (each / "HEAD").is_file()), None)
        source = ["--shared", str(local)] if local else [f"https://github.com/{pin.repo}.git"]
        with whole_or_absent(root) as draft:
            git(cache, "clone", "--no-checkout", *source, str(draft))
            git(draft, "checkout", "-B", "main", pin.commit)
            git(draft, "remote", "remove", "origin")  # or later commits would count as the default branch
    return root


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """Where to make a file or folder, which then takes its place. Runs may be interrupted, or share a cache."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        if not path.exists():
            draft.replace(path)


def git(root: Path, *args: str, **variables: str) -> str:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"} | variables
    done = subprocess.run(["git", *args], cwd=root, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise EcosystemError(f"git {args[0]} failed: {done.stderr.strip()[-300:]}")
    return done.stdout.strip()
