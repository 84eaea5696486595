"""What the last draft of a checkpoint offered and picked, so that a refresh can tell the user's edits from news.

It is kept in the cache folder, where no agent reads it. Without it, git and the dates tell what is new.
"""

from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies
from stilltrue.features.drafts.facts import Fact, Topic
from stilltrue.features.drafts.wording import gist
from stilltrue.notes.model import Note
from stilltrue.store.cache import Cache, digest
from stilltrue.text.document import Document


@dataclass(frozen=True)
class Record:
    """Facts are named by `key_of`."""

    commit: str | None = None
    seen: list[str] = field(default_factory=list)  # offered
    proposed: list[str] = field(default_factory=list)  # picked by default, or written. If absent now, the user said no
    drafted: list[str] = field(default_factory=list)  # digests of the lines that we picked and the user did not

    def save(self, root: Path, path: str) -> None:
        Cache(root).put(f"checkpoint {path}", asdict(self))


class Memory:
    def __init__(self, snapshot: Snapshot, note: Note | None) -> None:
        self._snapshot, self._note = snapshot, note
        kept = Cache(snapshot.tree.root).get(f"checkpoint {note.path}") if note else None
        self.record = Record(**kept) if kept else Record()
        stamp = note.checkpoint if note else None
        # Somebody else may have refreshed it since.
        self._is_ours = bool(kept and stamp and stamp.commit in (None, self.record.commit))
        self._was_drafted = bool(kept or (note and stamp and stamp.date and (stamp.commit or copies.has_copies(note))))
        self._seen, self._proposed = set(self.record.seen), set(self.record.proposed)
        self._words_then = cache(self._read_words_then)

    def is_new(self, fact: Fact) -> bool:
        """True if the user has not had it before them."""
        if not self._was_drafted:
            return True
        if key_of(fact) in self._seen or self._is_ours:
            return key_of(fact) not in self._seen
        assert self._note
        assert self._note.checkpoint
        entry, date = fact.entry, self._note.checkpoint.date
        if entry is None:
            return False
        if (then := self._words_then(entry.note.path)) is not None:
            return f" {gist(entry.document.slice(entry.title.span))} " not in then
        return bool(entry.date and date and entry.date.date() > date.date())

    def was_proposed(self, fact: Fact) -> bool:
        return key_of(fact) in self._proposed

    def is_drafted(self, line: str) -> bool:
        """True for a line that we picked, and that the user has not changed by a letter."""
        return digest(line) in self.record.drafted

    def _read_words_then(self, path: str) -> str | None:
        """Of a note, when the checkpoint was last committed or else stamped. None if git cannot say."""
        assert self._note
        assert self._note.checkpoint
        history = self._snapshot.repo.history
        last = [commit.sha for commit, _ in history.commits_touching([self._note.path], 1)]
        stamped = self._note.checkpoint.commit
        commit = last[0] if last else stamped if stamped == self._snapshot.tree.head else None
        if commit is None:
            return None
        return f" {gist((history.document_at(commit, path) or Document(path, '')).text)} "


def key_of(fact: Fact) -> str:
    """The same however much of its entry a fact quotes, and whichever packages the stack has today."""
    if fact.entry and fact.topic not in (Topic.NAME, Topic.NEXT):
        return digest(gist(fact.entry.title.plain))[:10]
    return fact.topic if fact.topic is Topic.STACK else digest(f"{fact.topic} {gist(fact.text)}")[:10]
