"""What an agent has done to the files since its turn began."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile

from stilltrue.engine.agent_memory import is_outside
from stilltrue.engine.snapshot import Snapshot
from stilltrue.text.document import LINE_END, Document, Location, with_plain_ends
from stilltrue.transcripts.events import Action, ToolUse

_MOST_FILES = 500
_CLOCK_SLACK_SECONDS = 5  # a hook comes a little late, and some file systems round their times
_MOST_COMMITS = 100


@dataclass(frozen=True)
class Rewrite:
    """One file, then and now. None where it did not exist."""

    path: str
    before: Document | None
    now: Document | None

    @cached_property
    def old_lines(self) -> list[str]:
        return LINE_END.split(self.before.text) if self.before else []

    @cached_property
    def new_lines(self) -> list[str]:
        return LINE_END.split(self.now.text) if self.now else []

    def wrote(self, at: Location) -> bool:
        return at.path == self.path and any(
            came and came.start < at.end.line and at.line <= came.stop for _, came in self.hunks
        )

    @cached_property
    def hunks(self) -> list[tuple[range, range]]:
        """The lines that went and those that came in their place, counted from 0. Indentation does not count."""
        from rapidfuzz.distance import Levenshtein

        numbers: dict[str, int] = {}
        old, new = (
            [numbers.setdefault(each.strip(), len(numbers)) for each in side]
            for side in (self.old_lines, self.new_lines)
        )
        same = Levenshtein.opcodes(old, new).as_matching_blocks()
        ends = [(0, 0), *((each.a + each.size, each.b + each.size) for each in same)]
        gaps = ((range(a, each.a), range(b, each.b)) for (a, b), each in zip(ends, same, strict=False))
        return [(went, came) for went, came in gaps if went or came]


@dataclass
class Turn:
    """The files as they were at its start: those that are `held`, and the others as the commit has them."""

    commit: str | None
    held: dict[str, Document | None] = field(default_factory=dict)

    @classmethod
    def beginning(cls, snapshot: Snapshot) -> "Turn":
        tree = snapshot.tree
        unkept = snapshot.repo.change.uncommitted if tree.head else tree.listing.ordered
        held = {path: _as_it_is(snapshot, path) for path in islice(unkept, _MOST_FILES)}
        return cls(tree.head, held | {note.path: note.document for note in snapshot.notes})

    def before(self, snapshot: Snapshot, path: str) -> Document | None:
        if path in self.held or not self.commit:
            return self.held.get(path)
        is_kept = path in snapshot.repo.history.files_at(self.commit).files
        return (snapshot.repo.change.at(self.commit, path) or Document(path, "")) if is_kept else None

    def learn_from(self, snapshot: Snapshot, edits: Sequence[ToolUse]) -> None:
        """Where neither a commit nor the turn's start has a file, its edits tell how it was."""
        for path in {each.target for each in edits} - self.held.keys():
            if not self.before(snapshot, path) and (now := snapshot.tree.read(path)):
                text = with_plain_ends(now.text)
                for edit in reversed([each for each in edits if each.target == path]):
                    old, new = with_plain_ends(edit.old), with_plain_ends(edit.new)
                    text = old if edit.action is Action.WRITE or new not in text else text.replace(new, old, 1)
                self.held[path] = Document(path, text) if text else None

    def rewrites(self, snapshot: Snapshot, paths: Collection[str]) -> Iterator[Rewrite]:
        for path in paths:
            before, now = self.before(snapshot, path), _as_it_is(snapshot, path)
            # Of a file that is not text, only that it was written is known.
            if (before and before.text) != (now and now.text) or (now and not now.text and path not in self.held):
                yield Rewrite(path, before, now)

    def is_overtaken(self, snapshot: Snapshot) -> bool:
        """True after a checkout, a pull or a reset, which bring in work that is not the agent's."""
        git, start = snapshot.tree.git, self.commit
        if git is None or start is None or start == snapshot.tree.head:
            return False
        moves = (git.text("log", "--walk-reflogs", f"-{_MOST_COMMITS}", "--format=%H %gs") or "").splitlines()
        since = takewhile(lambda each: not each.startswith(start), moves)
        return not all(each.partition(" ")[2].startswith("commit") for each in since)

    def changed_since(self, snapshot: Snapshot, moment: float) -> list[str]:
        """The files that a shell command may have written, moved or deleted, whether it committed them or not."""
        change, tree = snapshot.repo.change, snapshot.tree
        paths = {*change.uncommitted, *self.held}
        paths.update(note.path for note in snapshot.notes if note.path not in tree.listing)
        paths.update(change.committed_after(self.commit) if self.commit and self.commit != tree.head else ())

        def is_recent(path: str) -> bool:
            # A deletion shows in the folder that is left.
            for place in (tree.root / path, *(tree.root / path).parents):
                with suppress(OSError):
                    times = place.lstat()
                    return max(times.st_ctime, times.st_mtime) >= moment - _CLOCK_SLACK_SECONDS
            return False

        recent = [path for path in sorted(paths) if not is_outside(path) and is_recent(path)][:_MOST_FILES]
        return [each.path for each in self.rewrites(snapshot, recent)]


def _as_it_is(snapshot: Snapshot, path: str) -> Document | None:
    """Empty if it is not text."""
    return snapshot.tree.read(path) or (Document(path, "") if snapshot.tree.on_disk(path) else None)
