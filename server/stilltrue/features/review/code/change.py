"""A change as a model is shown it: the diff of the code, and the entries that it took out of the notes."""

import difflib
from collections.abc import Iterator
from functools import cache, cached_property

from stilltrue.engine.code_verdicts import entry_digest
from stilltrue.engine.privacy import is_private
from stilltrue.engine.rule_changes import note_as_it_was
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.review.code.excerpts import Pages, cut, masked_lines
from stilltrue.notes.model import Entry, Kind, Role
from stilltrue.repo.change import Change
from stilltrue.text.errors import StilltrueError
from stilltrue.text.printing import one_line
from stilltrue.text.tokens import count_tokens

_CONTEXT = 4

Hunk = tuple[str, int]  # a file, and which of its hunks


class Diff:
    def __init__(self, snapshot: Snapshot, pages: Pages, since: str) -> None:
        self._snapshot, self._pages = snapshot, pages
        self._change = Change(snapshot.tree, since)
        if self._change.base is None:
            raise StilltrueError("--since needs a commit to compare with.")
        self.base: str = self._change.base
        self.hunks = cache(lambda path: list(self._hunks(path)))

    def parts(self, room: int) -> list[list[Hunk]]:
        """All hunks, in runs of at most `room` tokens."""
        written, listing = set(self._pages.codebase.written), self._snapshot.tree.listing
        parts: list[list[Hunk]] = [[]]
        used = 0
        for path in self._change.paths:
            for index, text in enumerate(self.hunks(path) if path in written or path not in listing.files else ()):
                if (used := used + (tokens := count_tokens(text))) > room and parts[-1]:
                    parts.append([])
                    used = tokens
                parts[-1].append((path, index))
        return parts

    def text(self, part: list[Hunk]) -> str:
        return "\n".join(text for path, index in part for text in self.hunks(path)[index : index + 1])

    @cached_property
    def withdrawn(self) -> list[Entry]:
        """The decisions and standing entries that were live before the change, and are not there now."""
        now = set(map(entry_digest, self._snapshot.ledger.live))
        notes = (note_as_it_was(self._snapshot, path, self._change.before) for path in self._change.paths)
        found = [entry for note in notes if note for entry in note.entries]
        binding = (each for each in found if each.kind is Kind.DECISION or each.note.role is Role.STANDING)
        return [each for each in binding if each.live and each.kind is not Kind.TASK and entry_digest(each) not in now]

    def _hunks(self, path: str) -> Iterator[str]:
        if path not in self._pages.codebase.paths:
            # Only its name: it may have left the repository because it was secret.
            if not self._snapshot.tree.on_disk(path) and not is_private(self._snapshot, path):
                yield one_line(f"--- {path} is deleted or moved")
            return
        before = self._change.before(path)
        # A file may have been renamed from one that is never sent.
        is_shown = before is not None and before.path.rpartition("/")[2] == path.rpartition("/")[2]
        old, new = masked_lines(before) if before and is_shown else [], self._pages.lines(path)
        if before and before.path != path:
            yield one_line(f"--- {path} was {before.path}")
            if masked_lines(before) == new:
                return
        for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
            rows = []
            for tag, old_start, old_end, start, end in group:
                rows += [f"-|{cut(row)}" for row in old[old_start:old_end] if row and tag != "equal"]
                rows += [f"{'+' * (tag != 'equal')}{n + 1}|{cut(new[n])}" for n in range(start, end) if new[n]]
            # Short enough for the smallest question.
            for first in range(0, len(rows), 40):
                yield "\n".join([f"--- {one_line(path)}", *rows[first : first + 40]])
