"""The commands that build, test and run a project, as a note or a manifest gives them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stilltrue.claims.references import is_a_bad_example
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.wording import WORDS, note_line
from stilltrue.notes.model import Passage, Shape
from stilltrue.text.prose import Prose, TokenKind

JOBS = WORDS.table("jobs")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "text")
_LINE = re.compile(r"(?:\$ )?(?P<text>(?:\w+=\S* +)*\(?(?P<program>[\w./-]+)(?: .*?)?)(?:\s+# *(?P<remark>.*))?")
_CLONE = re.compile(r"(?m)^\s*(?:\$ )?(?:git|gh repo) clone .*(?:\s+(?:\$ )?cd [\w.-]+/?[ \t]*$)?")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_SHORT_BLOCK, _SHORT_REMARK = 6, 48


class Command(NamedTuple):
    text: str
    remark: str = ""
    program: str = ""

    @property
    def job(self) -> str:
        """One of JOBS, or "". Its own words count before those of its remark."""
        said = (set(re.findall(r"[\w-]+", each.lower())) for each in (self.text, self.remark))
        by_words = (job for words in said for job in JOBS if not words.isdisjoint(WORDS[f"jobs.{job}"]))
        is_run = self.text.startswith(("cargo run", "go run", "dotnet run", "flutter run"))
        return "" if self.is_a_move else next(by_words, "run" * is_run)

    @property
    def is_a_move(self) -> bool:
        return self.text.startswith("cd ") and "&&" not in self.text

    def __str__(self) -> str:
        return note_line(f"`{self.text}`" + (f" ({self.remark})" if 0 < len(self.remark) <= _SHORT_REMARK else ""))


def commands_in(passage: Passage) -> list[Command]:
    """Those of a code block, or in the code spans of other text. Of a long block, the first two for each job."""
    if passage.shape is not Shape.CODE:
        spans = (token.text for token in passage.prose.tokens if token.kind is TokenKind.CODE)
        known = filter(_is_known, filter(None, map(_command, spans)))
        return [command for command in known if " " in command.text or command.job == "test"]
    lines = re.sub(r"\s*\\\r?\n\s*", " ", passage.prose.text).splitlines() if passage.language in _SHELLS else []
    found = list(filter(None, map(_command, _to_follow(lines))))
    if not any(map(_is_known, found)):
        return []
    if len(found) <= _SHORT_BLOCK and passage.language not in ("", "text", "console"):
        return found
    if sum(command.is_a_move for command in found) > 1:  # a procedure, which means nothing in part
        return []
    found = list(filter(_is_known, found))  # the rest may be output
    jobs = [command.job for command in found]
    return [
        command
        for index, (command, job) in enumerate(zip(found, jobs, strict=True))
        if len(found) <= _SHORT_BLOCK or (jobs[:index].count(job) < 2 if job else command.is_a_move)
    ]


def lines_of(commands: Sequence[Command], block: Prose) -> list[Prose]:
    """Where they stand, so that a fault on another line of the block does not touch them."""
    given = "\n".join(command.text for command in commands)
    lines = (block.cut(*line.span()) for line in re.finditer(r"\S.*", block.text))
    return [line for line in lines if " ".join(line.text.partition(" #")[0].strip("$\\ ").split()) in given] or [block]


def declared_commands(snapshot: Snapshot) -> Iterator[Command]:
    """The scripts and targets at the root that are named for a job."""
    files = snapshot.tree.listing.files
    manager = next((name for lock, name in _LOCK_FILES.items() if lock in files), "npm")
    runners = {"npm": f"{manager} run", "make": "make", "just": "just"}
    for script in snapshot.repo.manifests.scripts:
        is_job = any(script.name in WORDS[f"jobs.{job}"] for job in JOBS)
        if is_job and script.runner in runners and "/" not in script.name_at.path:
            yield Command(f"{runners[script.runner]} {script.name}")


def _to_follow(lines: Sequence[str]) -> Iterator[str]:
    """Without those that a comment such as "# Avoid" shows as wrong, or that clone the project and enter it."""
    is_wrong = False
    for line in _CLONE.sub("", "\n".join(lines)).splitlines():
        code, mark, comment = f" {line}".partition(" #")
        shows_a_fault = is_a_bad_example(Prose(comment.strip()))
        if mark and not code.strip():
            is_wrong = shows_a_fault
        elif not (is_wrong or shows_a_fault):
            yield line


def _command(line: str) -> Command | None:
    found = _LINE.fullmatch(line.strip())
    if not found or "`" in line:
        return None
    return Command(" ".join(found["text"].split()), found["remark"] or "", found["program"])


def _is_known(command: Command) -> bool:
    return command.program in WORDS["programs"] or command.program.startswith(("./", "bin/", ".venv/"))
