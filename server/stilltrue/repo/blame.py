"""Which commit last wrote each line of a file, white space and moves aside."""

import re
from contextlib import suppress
from pathlib import Path

from stilltrue.repo.git import Git
from stilltrue.repo.old_words import BLOB_ID_LENGTH
from stilltrue.repo.timeline import Timeline
from stilltrue.text.document import LINE_END, Document
from stilltrue.text.errors import UnreadableError

MIN_COMMITS_FOR_SHORTCUTS = 500  # git walks fewer in the time that it takes to start
_HEAD = re.compile(rb"([0-9a-f]{40,64}) \d+ \d+")

# For the text of each line: its number, commit and time, wherever it stands.
Blame = dict[str, list[tuple[int, str, int]]]


def blame(git: Git, head: str, path: str, timeline: Timeline | None) -> Blame:
    """Git looks at every commit back to the file's first, unless it is given grafts that lead past the others."""

    def ask(*options: str) -> Blame:
        return _lines(git.run("blame", "--porcelain", "-w", "-M", *options, head, "--", path) or b"")

    if timeline and len(timeline) >= MIN_COMMITS_FOR_SHORTCUTS:
        import tempfile  # slow to import

        blob = git.text("rev-parse", "--verify", "--quiet", f"{head}:./{path}", ok=(0, 1, 128)) or ""
        if grafts := "".join(
            f"{commit} {parent}\n" for commit, parent in timeline.shortcuts(head, path, blob[:BLOB_ID_LENGTH])
        ):
            with suppress(OSError), tempfile.TemporaryDirectory(prefix="stilltrue-") as folder:
                (file := Path(folder, "grafts")).write_bytes(grafts.encode())
                return ask("-S", str(file))
    return ask()


def _lines(porcelain: bytes) -> Blame:
    times: dict[str, int] = {}
    shas, contents, sha = [], [], ""
    for line in porcelain.split(b"\n"):
        if line.startswith(b"\t"):
            shas.append(sha)
            contents.append(line[1:])
        elif head := _HEAD.match(line):
            sha = head[1].decode()
        elif line.startswith(b"author-time "):
            times[sha] = int(line.split()[1])
    try:
        text = Document.from_bytes("", b"\n".join(contents)).text
    except UnreadableError:
        return {}
    lines: Blame = {}
    for number, (sha, content) in enumerate(zip(shas, text.split("\n"), strict=False), 1):
        for part in LINE_END.split(content):
            if words := " ".join(part.split()):
                lines.setdefault(words, []).append((number, sha, times[sha]))
    return lines
