"""What git remembers. Every answer is empty where git, or the object that it needs, is missing."""

import datetime as dt
import posixpath
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from stilltrue.repo.answers import Answers, in_background
from stilltrue.repo.code.languages import PARSED_ENDINGS
from stilltrue.repo.git import Git
from stilltrue.repo.listing import PathIndex
from stilltrue.repo.tree import MAX_FILE_BYTES, Tree
from stilltrue.store.cache import Cache
from stilltrue.text.decoding import Encoding
from stilltrue.text.document import LINE_END, Document, Location
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import Cause, Gap, record

MAX_COMMITS = 5000
_LARGE_ENDINGS = (".mp4", ".mov", ".webm", ".mp3", ".wav", ".gif", ".png", ".jpg", ".pdf", ".zip", ".gz", ".bin", ".db")
_SMALL_FILE = 2000
_MAX_WORDS_A_SEARCH = 12  # at each hit git searches the rest of the file for every word again
_MAX_FILES_COMPARED = 20
_CODE = (*(f"*{ending}" for ending in PARSED_ENDINGS), ".github/*.yml", ".github/*.yaml")
# Git takes any two empty files for one that moved.
_OFTEN_EMPTY = ("/.gitkeep", "/.keep", "/__init__.py")
_FORMAT = "--format=%x01%H %at %s"
_BLAME_HEAD = re.compile(rb"([0-9a-f]{40,64}) \d+ \d+")
_PULL_REQUEST = re.compile(r"^Merge pull request #(\d+)\b|^Merged PR (\d+)\b|\(#(\d+)\)$")
_PATH_AND_LINE = re.compile(r"[^:]*:([^\0]*)\0(.*)\n")

Along = Callable[[], Iterable[str]]


class Commit(NamedTuple):
    sha: str
    time: int
    subject: str = ""

    @property
    def date(self) -> dt.date:
        return dt.datetime.fromtimestamp(self.time, dt.UTC).date()

    def __str__(self) -> str:
        return f"{self.sha[:7]} on {self.date}"


class History:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def is_missing(self) -> bool:
        """True in a repository whose past cannot be seen, or not all of it. A folder without git has none to miss."""
        return any(gap.cause in (Cause.NO_HISTORY, Cause.GIT_FAILED) for gap in self._tree.gaps)

    def written_in(self, at: Location) -> Commit | None:
        """The commit that last wrote a line, white space and moves aside. None if it is not committed."""
        line = at.line
        versions = self._blame(at.path).get(_words_on(at.document, line), [])
        after = bisect_left(versions, line, key=lambda each: each[0])
        nearest = versions[max(0, after - 1) : after + 1]
        return Commit(*min(nearest, key=lambda each: abs(each[0] - line))[1:]) if nearest else None

    def files_at(self, commit: str) -> PathIndex:
        def list_files() -> PathIndex:
            git = self._tree.git
            return PathIndex(git.fields("ls-tree", "-r", "-z", "--name-only", commit) if git else ())

        return self._tree.memo.get(("files at", commit), commit, list_files)

    def document_at(self, commit: str, path: str) -> Document | None:
        return next(iter(self.documents_at([(commit, path)])), None)

    def documents_at(self, versions: list[tuple[str, str]]) -> list[Document]:
        """Each (commit, path) that exists and is text, with one run of git at most."""
        git, known = self._tree.git, self._documents
        wanted = [each for each in dict.fromkeys(versions) if each not in known]
        for (commit, path), data in zip(wanted, git.files_at(wanted) if git and wanted else [], strict=False):
            known.setdefault((commit, path), None if data is None else self._document(path, data))
        return [document for each in versions if (document := known.get(each))]

    @cached_property
    def _documents(self) -> dict[tuple[str, str], Document | None]:
        return self._tree.memo.get("old documents", self.state, dict)

    def _document(self, path: str, data: bytes) -> Document | None:
        """The same one for all commits at which a file was the same, so that it is parsed once."""
        alike: dict[tuple[str, str, Encoding], Document] = self._tree.memo.get("old texts", self.state, dict)
        if len(data) <= MAX_FILE_BYTES:
            with suppress(UnreadableError):
                document = Document.from_bytes(path, data)
                return alike.setdefault((path, document.text, document.encoding), document)
        return None

    @cached_property
    def departed(self) -> PathIndex:
        """Every path that was once deleted or moved. Some have come back since."""
        return self._tree.memo.get("departed", self.state, lambda: PathIndex(self._departures))

    def departure(self, path: str) -> Commit | None:
        """The commit that last took a file away, or the last file of a folder."""
        gone = [commit for each, commit in self._departures.items() if each == path or each.startswith(f"{path}/")]
        return max(gone, key=lambda commit: commit.time, default=None)

    def successor(self, path: str) -> str | None:
        """Where a file or folder that is gone went, through every rename. None if it was deleted in the end."""
        seen = set()
        while path not in self._tree.listing and path not in seen:
            seen.add(path)
            if (moved := self._next_name(path)) is None:
                return None
            path = moved
        return path if path in self._tree.listing else None

    def files_with(self, word: str, commit: str, among: tuple[str, ...] = _CODE, along: Along = tuple) -> list[str]:
        """The files that held a whole word at a commit, `among` some pathspecs: by default, source and workflows.

        Reading a commit's files is most of the work, so the words that `along` expects next are searched for with it.
        """
        git, answers, search = self._tree.git, self._answers, "\0".join(("files with", commit, *among, ""))
        if git is None or self._tree.head is None:
            return []

        def find() -> list[str]:
            others = (each for each in along() if search + each not in answers)
            found = _files_with(git, list(dict.fromkeys([word, *others]))[:_MAX_WORDS_A_SEARCH], commit, among)
            for each, paths in found.items():
                answers.add(search + each, paths)
            return found[word]

        with answers.in_turn(search):
            return list(self.remembered(search + word, find))

    def added_in(self, commit: Commit | None) -> list[str]:
        """The paths that are new in a commit, or with None since HEAD."""
        if commit is None:
            return sorted(self._tree.listing.files - self.files_at(self._tree.head or "").files)
        return [path for _, paths in self._log("--diff-filter=A", f"{commit.sha}^!", "--") for path in paths]

    def last_change_of(self, text: str, paths: Iterable[str], *, after: str | None = None) -> Commit | None:
        """The newest commit that added or removed the text in those files."""
        commits = f"{after}..HEAD" if after else "HEAD"
        literal = [f":(literal){path}" for path in paths]
        return next(
            iter(_commits(self._ask("log", "-1", _FORMAT, "--no-renames", f"-S{text}", commits, "--", *literal))), None
        )

    def first_mention(self, text: str, path: str) -> Commit | None:
        """The commit that first put the text in a file."""
        found = _commits(self._ask("log", _FORMAT, "--no-renames", f"-S{text}", "HEAD", "--", f":(literal){path}"))
        return found[-1] if found else None

    def commits_touching(self, paths: Iterable[str], limit: int) -> list[tuple[Commit, list[str]]]:
        """Newest first, each with those of the paths that it changed."""
        literal = [f":(literal){path}" for path in paths]
        return self._log(f"-{limit}", "HEAD", "--", *literal) if literal else []

    @cached_property
    def merged_pull_requests(self) -> dict[int, Commit]:
        merged: dict[int, Commit] = {}
        commits = _commits(self._ask("log", f"-{MAX_COMMITS}", _FORMAT, "HEAD", "--"))
        if len(commits) == MAX_COMMITS:
            record(Gap(Cause.LIMIT, f"Only the newest {MAX_COMMITS:,} commits were searched for merged pull requests."))
        for commit in commits:
            if number := _PULL_REQUEST.search(commit.subject):
                merged[int(number[number.lastindex or 0])] = commit
        return merged

    @cached_property
    def tags(self) -> frozenset[str]:
        # `git tag` sorts as the config says, and sorting by signature runs a program.
        git, listing = self._tree.git, ("for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags")
        return self._tree.memo.get("tags", git, lambda: frozenset(((git and git.text(*listing)) or "").split()))

    @cached_property
    def state(self) -> str | None:
        """What all answers about the past depend on. None if there is no past."""
        git, head = self._tree.git, self._tree.head
        if git is None or head is None:
            return None
        return self._tree.memo.get("history state", git, lambda: head + git.fetched_so_far())

    def remembered(self, name: str, compute: Callable[[], Any]) -> Any:
        """A JSON value that depends on the history alone, kept in memory and on disk until HEAD moves."""
        answer = self._answers.get(name, compute)
        if self._tree.git and self._tree.git.failures:
            self._answers.keep_off_the_disk()
        return answer

    def save(self) -> None:
        """Write what was learnt since the last call to the cache."""
        self._answers.save()

    def ask_ahead(self, name: Hashable, ask: Callable[[], object]) -> None:
        """Run questions in the background, once for each name. Whoever asks them later gets the answers, or waits."""
        if self.state:
            self._tree.memo.get(("asked ahead", name), self.state, lambda: in_background(ask))

    def ask_ahead_for_departures(self) -> None:
        self.ask_ahead("departures", self._deletions)

    @cached_property
    def _answers(self) -> Answers:
        return self._tree.memo.get("history", self.state, lambda: Answers(Cache(self._tree.root), self.state))

    def _ask(self, command: str, *args: str, ok: tuple[int, ...] = (0,)) -> str:
        git = self._tree.git
        if git is None or self._tree.head is None:
            return ""
        return str(self.remembered("\0".join((command, *args)), lambda: git.text(command, *args, ok=ok) or ""))

    def _log(self, *args: str) -> list[tuple[Commit, list[str]]]:
        output = self._ask("log", "-z", _FORMAT, "--name-only", "--no-renames", "--relative", *args)
        records = (entry.split("\0") for entry in output.split("\x01")[1:])
        return [(_commit(head), [path.lstrip("\n") for path in paths if path]) for head, *paths in records]

    @cached_property
    def _departures(self) -> dict[str, Commit]:
        def read() -> dict[str, Commit]:
            if len(deletions := self._deletions()) == MAX_COMMITS:
                record(Gap(Cause.LIMIT, f"Only the newest {MAX_COMMITS:,} commits that delete files were searched."))
            return {path: commit for commit, paths in reversed(deletions) for path in paths}

        return self._tree.memo.get("departures", self.state, read)

    def _deletions(self) -> list[tuple[Commit, list[str]]]:
        return self._log(f"-{MAX_COMMITS}", "--diff-filter=D", "HEAD", "--")

    def _next_name(self, path: str) -> str | None:
        head, commit = self._tree.head, None
        if head and path in self.files_at(head):
            renames = self._uncommitted_renames
        elif commit := self.departure(path):
            # Git would read every film and archive of the commit to compare it, and a clone may lack the largest.
            is_text = path in self._departures and not path.lower().endswith(_LARGE_ENDINGS)
            others = [f":(exclude,icase)*{ending}" for ending in _LARGE_ENDINGS if is_text]
            listing = ("-z", "--format=", "--name-status", "-M", "--relative")
            renames = _renames(self._ask("show", *listing, commit.sha, "--", *others))
        else:
            return None
        if path in renames:
            return renames[path]
        if rewritten := self._rewritten_as(path, commit, renames.values()):
            return rewritten
        # A folder went where most of its files did.
        inside = [
            (old.removeprefix(path), new)
            for old, new in renames.items()
            if old.startswith(f"{path}/") and not old.endswith(_OFTEN_EMPTY)
        ]
        folders = Counter(new.removesuffix(rest) for rest, new in inside if new.endswith(rest))
        gone = (old for old, when in self._departures.items() if when == commit and old.startswith(f"{path}/"))
        total = sum(not old.endswith(_OFTEN_EMPTY) for old in gone) if commit else len(inside)
        return next((folder for folder, count in folders.most_common(1) if count * 2 > total), None)

    def _rewritten_as(self, path: str, commit: Commit | None, taken: Collection[str]) -> str | None:
        """Git compares whole lines, so it loses a small file that was moved and edited. Its words still tell."""
        name, ending = posixpath.basename(path), posixpath.splitext(path)[1]
        if not ending or path.endswith(_OFTEN_EMPTY):
            return None
        old = self.document_at(f"{commit.sha}^" if commit else self._tree.head or "", path)
        if old is None or len(old.text) > _SMALL_FILE:
            return None
        from rapidfuzz.fuzz import ratio

        added = [each for each in self.added_in(commit) if each.endswith(ending) and each not in taken]
        added = ([each for each in added if posixpath.basename(each) == name] or added)[:_MAX_FILES_COMPARED]
        new = self.documents_at([(commit.sha, each) for each in added]) if commit else map(self._tree.read, added)
        words = re.findall(r"\w+", old.text)
        alike = [
            each.path
            for each in new
            if each and words
            if ratio(words, re.findall(r"\w+", each.text)) >= (60 if posixpath.basename(each.path) == name else 80)
        ]
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        """Those that are staged, and files that turned up elsewhere under the same name."""
        git, head, listing = self._tree.git, self._tree.head, self._tree.listing
        if git is None or head is None:
            return {}
        committed = self.files_at(head)
        new = PathIndex(listing.files - committed.files)
        same_name = {path: new.named(path.rpartition("/")[2]) for path in committed.files - listing.files}
        staged = git.text("diff", "--cached", "-z", "--name-status", "-M", "--relative", head, "--")
        return {old: found[0] for old, found in same_name.items() if len(found) == 1} | _renames(staged or "")

    def _blame(self, path: str) -> dict[str, list[tuple[int, str, int]]]:
        git, head = self._tree.git, self._tree.head
        if git is None or head is None:
            return {}
        blamed: dict[str, list[tuple[int, str, int]]] = self.remembered(
            f"blame {path}", lambda: _blamed_lines(git.run("blame", "--porcelain", "-w", "-M", head, "--", path) or b"")
        )
        return blamed


@lru_cache(maxsize=4)  # a minified checkpoint has all its entries on one line
def _words_on(document: Document, line: int) -> str:
    return " ".join(document.line_text(line).split())


def _files_with(git: Git, words: list[str], commit: str, among: tuple[str, ...]) -> dict[str, list[str]]:
    asked = ("-z", "-w", "-F", "-I", *(arg for word in words for arg in ("-e", word)), commit, "--", *among)
    if len(words) == 1:
        return {words[0]: [each.partition(":")[2] for each in git.fields("grep", "-l", *asked, ok=(0, 1))]}
    # Only the lines tell which file has which word.
    output = git.text("grep", "--no-line-number", "--no-column", "--no-color", *asked, ok=(0, 1))
    lines, found = _PATH_AND_LINE.findall(output or ""), {}
    for word in words:
        whole = rf"(?a)(?<!\w){re.escape(word)}(?!\w)"
        found[word] = list(dict.fromkeys(path for path, line in lines if word in line and re.search(whole, line)))
    return found


def _commit(line: str) -> Commit:
    sha, time, subject = f"{line.strip()} ".split(" ", 2)
    return Commit(sha, int(time), subject.strip())


def _commits(output: str) -> list[Commit]:
    return [_commit(entry) for entry in output.split("\x01")[1:]]


def _renames(name_status: str) -> dict[str, str]:
    renames, fields = {}, iter(name_status.strip("\n\0").split("\0"))
    for status in fields:
        path = next(fields, "")
        if status.startswith("R"):
            renames[path] = next(fields, "")
    return renames


def _blamed_lines(porcelain: bytes) -> dict[str, list[tuple[int, str, int]]]:
    """For the text of each line: its number, commit and time, wherever it stands."""
    times: dict[str, int] = {}
    shas, contents, sha = [], [], ""
    for line in porcelain.split(b"\n"):
        if line.startswith(b"\t"):
            shas.append(sha)
            contents.append(line[1:])
        elif head := _BLAME_HEAD.match(line):
            sha = head[1].decode()
        elif line.startswith(b"author-time "):
            times[sha] = int(line.split()[1])
    try:
        text = Document.from_bytes("", b"\n".join(contents)).text
    except UnreadableError:
        return {}
    lines: dict[str, list[tuple[int, str, int]]] = {}
    for number, (sha, content) in enumerate(zip(shas, text.split("\n"), strict=False), 1):
        for part in LINE_END.split(content):
            if words := " ".join(part.split()):
                lines.setdefault(words, []).append((number, sha, times[sha]))
    return lines
