"""Replays a repository's last commits as an agent's turns, and prints what the hooks say at each turn's end.

A turn is a new session that gets the commit's subject as its prompt, and makes the commit's changes but for those to
Markdown files. So the notes are still as they were, and the commits show which entries people went on to correct.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

from stilltrue.engine.code_verdicts import entry_digest
from stilltrue.engine.project import Project
from stilltrue.features.advice.sayings import Sayings
from stilltrue.hooks.answering import Answerer
from stilltrue.text.tokens import count_tokens

MOST_EDITS = 5  # the other files count as written by a shell command


class Replay:
    def __init__(self, root: Path) -> None:
        self.root, self._answerer, self._project = root, Answerer(), Project(root)
        self.tokens: list[int] = []
        self.named: set[str] = set()
        self.corrected: dict[str, bool] = {}  # whether the agent had been told of the entry by then

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", "--literal-pathspecs", *arguments], cwd=self.root, text=True)

    def hook(self, session: str, event: str, **fields: object) -> str:
        payload = json.dumps({"hook_event_name": event, "session_id": session, **fields})
        replies: list[bytes] = []
        self._answerer.answer(b"\0".join([b"claude", os.fsencode(self.root), payload.encode()]), replies.append)
        return str(json.loads(replies[0] or "{}").get("hookSpecificOutput", {}).get("additionalContext", ""))

    def entries(self) -> dict[str, set[str]]:
        """The digest of each entry that speaks of today's code, with its lines."""
        self._project.refresh()
        found: dict[str, set[str]] = {}
        for each in Sayings.of(self._project.snapshot()).all:
            lines = range(each.at.line, each.at.end.line + 1)
            found.setdefault(entry_digest(each.entry), set()).update(f"{each.at.path}:{line}" for line in lines)
        return found

    def turn(self, parent: str, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", parent)
        before, subject = self.entries(), self.git("log", "-1", "--format=%s", commit).strip()
        changed = self.git("diff", "--name-only", "--no-renames", "-z", parent, commit).split("\0")[:-1]
        code = [path for path in changed if not path.endswith((".md", ".mdc"))]
        said = [self.hook(commit, "UserPromptSubmit", prompt=subject)]
        if code:
            self.git("restore", "--source", commit, "--staged", "--worktree", "--", *code)
            edits = ({"tool_name": "Edit", "tool_input": {"file_path": path}} for path in code[:MOST_EDITS])
            steps = [*edits, {"tool_name": "Bash", "tool_input": {"command": "make"}}]
            said += [self.hook(commit, "PostToolUse", **step) for step in steps]
        said.append(closing := self.hook(commit, "Stop"))
        self.tokens.append(sum(map(count_tokens, said)))
        places = set(re.findall(r"[^\s,]+:\d+", " ".join(line.partition("“")[0] for line in closing.splitlines())))
        self.named |= {key for key, lines in before.items() if lines & places}
        print(f"\n### {commit[:7]} {subject}\n{closing}" if closing else "", end="\n" * bool(closing))
        self.git("checkout", "--quiet", "--force", commit)
        self.corrected |= {key: key in self.named for key in before.keys() - self.entries().keys()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=30)
    options = parser.parse_args()
    for repository in options.repositories:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HOME"] = os.environ["XDG_CACHE_HOME"] = folder
            root = Path(folder).resolve() / "project"
            subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", repository, root], check=True)
            replay = Replay(root)
            commits = replay.git("rev-list", "--first-parent", "--reverse", f"-{options.commits + 1}", "HEAD").split()
            print(f"\n## {repository.name}")
            for parent, commit in pairwise(commits):
                replay.turn(parent, commit)
        print(f"\nTokens a turn: median {statistics.median(replay.tokens):.0f}, most {max(replay.tokens)}.")
        print(f"Entries named: {len(replay.named)}. Rewritten or removed later: {len(replay.corrected)},", end=" ")
        print(f"of which {sum(replay.corrected.values())} had been named.")


if __name__ == "__main__":
    main()
