"""The work in hand: what is uncommitted or unsaved, and the branch's own commits. Or all since a given ref."""

from functools import cached_property
from typing import NamedTuple

from stilltrue.repo.git import Git
from stilltrue.repo.history import History
from stilltrue.repo.stamps import Stamp
from stilltrue.repo.tree import Tree
from stilltrue.text.document import LINE_END, Document, with_plain_ends
from stilltrue.text.errors import StilltrueError

_TRUNKS = ("main", "master", "trunk", "develop")
_DIFF = ("-z", "--name-status", "--relative")
_MAX_EDITS_FOLLOWED = 30  # beyond that, git is quicker


class _FromGit(NamedTuple):
    """What git knows of the change."""

    base: str | None
    paths: frozenset[str]
    uncommitted: frozenset[str]
    old_paths: dict[str, str]
    untracked: frozenset[str] = frozenset()


class _Asked(NamedTuple):
    """An answer, and what it was given for."""

    answer: _FromGit
    basis: object
    stamps: dict[str, Stamp]


class Change:
    def __init__(self, tree: Tree, since: str | None = None) -> None:
        self._tree = tree
        self._since = since

    @property
    def base(self) -> str | None:
        """The commit that the change starts from. None without git, or before the first commit."""
        return self._from_git.base

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """Every file that is added, edited, moved or deleted, in order."""
        return tuple(sorted(self._from_git.paths | self._edited_buffers))

    @cached_property
    def uncommitted(self) -> frozenset[str]:
        return self._from_git.uncommitted | self._edited_buffers

    def before(self, path: str) -> Document | None:
        """The file as it was when the change began, under the name that it had then. None if it is new."""
        if self._tree.git is None:
            return self.saved(path)
        return self.at(self.base, self._from_git.old_paths.get(path, path)) if self.base else None

    def at(self, commit: str, path: str) -> Document | None:
        """Costs no run of git for a file that the commit does not have."""
        history = History(self._tree)
        return history.document_at(commit, path) if path in history.files_at(commit) else None

    def saved(self, path: str) -> Document | None:
        """The file as it is on the disk."""
        return Tree(self._tree.root, None, {}, self._tree.memo).read(path)

    def added_lines(self, path: str) -> frozenset[int]:
        """The lines of the file, as it is now, that the change added or rewrote."""
        now = self._tree.read(path) if path in self.paths else None
        if now is None:
            return frozenset()
        before = self.before(path)
        return self._tree.memo.get(("added lines", path), (before, now), lambda: _added_lines(before, now))

    def committed_after(self, commit: str) -> frozenset[str]:
        """The files that differ between a commit and the one that is checked out."""
        git, head = self._tree.git, self._tree.head
        if git is None or head is None:
            return frozenset()
        return self._tree.memo.get(("committed after", commit), head, lambda: frozenset(_diff(git, commit, head)[0]))

    @cached_property
    def _edited_buffers(self) -> frozenset[str]:
        tree = self._tree
        edited = {path for path, text in tree.unsaved.items() if not _same_lines(self.saved(path), text)}
        return frozenset(edited - tree.ignored(edited - tree.listing.files))

    @cached_property
    def _from_git(self) -> _FromGit:
        """Git is asked again only if more has happened than plain edits."""
        tree = self._tree
        if (git := tree.git) is None:
            if self._since:
                raise StilltrueError("--since needs a git repository.")
            return _FromGit(None, frozenset(), frozenset(), {})

        def work_out() -> _FromGit:
            start = git.checked_commit(self._since) if self._since else None
            basis, stamps = (git, tree.listing, start), tree.all_stamps
            asked = tree.memo.get(
                ("git's change", self._since),
                (basis, stamps),
                lambda: _Asked(self._ask_git(git, start), basis, stamps),
                lambda last: last.basis == basis and self._has_only_edits(last),
            )
            answer, edited = asked.answer, self._touched_since(asked)
            return answer._replace(paths=answer.paths | edited, uncommitted=answer.uncommitted | edited)

        return tree.memo.get("change", (tree.generation, self._since), work_out)

    def _touched_since(self, asked: _Asked) -> set[str]:
        stamps = self._tree.all_stamps
        return {path for path, stamp in stamps.items() if asked.stamps.get(path) != stamp}

    def _has_only_edits(self, asked: _Asked) -> bool:
        """True if each file that was touched is sure to differ from its committed versions."""
        tree, answer, touched = self._tree, asked.answer, self._touched_since(asked)

        def differs(path: str) -> bool:
            now = self.saved(path) if path in tree.stamps and path not in tree.listing.unwatched else None
            olds = (self.at(commit or "", path) for commit in {answer.base, tree.head})
            return now is not None and all(old and not _same_lines(old, now.text) for old in olds)

        if len(touched) > _MAX_EDITS_FOLLOWED or any(path.endswith(".gitattributes") for path in touched):
            return False
        return answer.base is not None and all(map(differs, touched - answer.untracked))

    def _ask_git(self, git: Git, start: str | None) -> _FromGit:
        head = self._tree.head
        if head is None:
            return _FromGit(None, self._tree.listing.files, self._tree.listing.files, {})
        untracked = self._tree.survey.untracked
        uncommitted, old_paths = _diff(git, head)
        base = (_merge_base(git, start) or start) if start else _fork_point(git) or head
        paths = uncommitted
        if base != head:
            paths, old_paths = _diff(git, base)
            if not start:
                paths &= uncommitted | _own_paths(git, base)
        return _FromGit(base, frozenset(paths | untracked), frozenset(uncommitted | untracked), old_paths, untracked)


def _diff(git: Git, *commits: str) -> tuple[set[str], dict[str, str]]:
    """The paths that differ, and the old path of each file that moved."""
    # Finding renames needs every blob, which a partial clone may lack.
    output = git.text("diff", *_DIFF, "-M", *commits, "--")
    if output is None:
        output = git.text("diff", *_DIFF, "--no-renames", *commits, "--")
    fields = (output or "").split("\0")[:-1]
    paths, old_paths, rest = set(), {}, iter(fields)
    edited = _edited(git, *commits) if "M" in fields else None
    for status in rest:
        path = next(rest)
        if status != "M" or edited is None or path in edited:
            paths.add(path)
        if status.startswith("R"):
            paths.add(new := next(rest))
            old_paths[new] = path
    return paths, old_paths


def _edited(git: Git, *commits: str) -> set[str] | None:
    """The index is never refreshed, so a file that was only touched passes for modified until lines are counted."""
    counted = git.text("diff", "-z", "--numstat", "--no-renames", "--relative", *commits, "--")
    if counted is None:
        return None
    records = [record.split("\t", 2) for record in counted.split("\0") if record]
    edited = {path for added, removed, path in records if (added, removed) != ("0", "0")}
    # A binary file has no lines to count. `ls-files` does compare its content, with the index.
    if len(commits) == 1 and (binary := {path for added, _, path in records if added == "-"}):
        staged = git.fields("diff", "-z", "--name-only", "--cached", "--no-renames", "--relative", *commits, "--")
        edited -= binary.difference(staged, git.fields("ls-files", "-z", "--modified"))
    return edited


def _merge_base(git: Git, *commits: str) -> str | None:
    return (git.text("merge-base", "HEAD", *commits) or "").strip() or None


def _fork_point(git: Git) -> str | None:
    """Where the branch left the trunk, or last took it in. None on the trunk itself."""
    patterns = [f"refs/{place}/{name}" for place in ("heads", "remotes/*") for name in (*_TRUNKS, "HEAD")]
    refs = (git.text("for-each-ref", "--format=%(objectname) %(symref:lstrip=3)", *patterns) or "").splitlines()
    branch = (git.text("symbolic-ref", "--quiet", "--short", "HEAD") or "").strip()
    if not refs or branch in _TRUNKS or any(ref.split()[1:] == [branch] for ref in refs):
        return None
    return _merge_base(git, *{ref.split()[0] for ref in refs})


def _own_paths(git: Git, base: str) -> set[str]:
    only_own = ("--first-parent", "--no-merges", "--no-renames")
    return set(git.fields("log", "-z", "--format=", "--name-only", "--relative", *only_own, f"{base}..HEAD", "--"))


def _same_lines(document: Document | None, text: str) -> bool:
    return document is not None and with_plain_ends(document.text) == with_plain_ends(text)


def _added_lines(before: Document | None, now: Document) -> frozenset[int]:
    from rapidfuzz.distance import Indel

    numbers: dict[str, int] = {}
    old, new = (
        [numbers.setdefault(line, len(numbers)) for line in LINE_END.split(text)]
        for text in (before.text if before else "", now.text)
    )
    return frozenset(edit.dest_pos + 1 for edit in Indel.editops(old, new) if edit.tag == "insert")
