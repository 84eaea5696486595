"""One consistent view of a project. Making one costs nothing: each part is read when first asked for."""

import datetime as dt
from collections.abc import Collection, Mapping
from copy import copy
from functools import cached_property

from stilltrue.claims.ledger import Ledger
from stilltrue.claims.lexicon import load_lexicon
from stilltrue.claims.scope import is_test
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.engine.note_files import NoteFiles
from stilltrue.engine.registry import rule_names
from stilltrue.notes.discovery import Skipped
from stilltrue.notes.model import Note
from stilltrue.repo.code.corpus import Holds
from stilltrue.repo.code.mentions import is_mentioned
from stilltrue.repo.facts import Repo
from stilltrue.repo.manifests import Ecosystem
from stilltrue.repo.past_manifests import past_packages
from stilltrue.repo.tree import Tree
from stilltrue.settings import FILE, Settings
from stilltrue.settings.loading import Complaint, Loaded, load_settings
from stilltrue.text.document import Document, Span
from stilltrue.text.errors import UnreadableError
from stilltrue.text.gaps import Cause, Gap
from stilltrue.text.memo import Memo


class Snapshot:
    def __init__(self, tree: Tree, *, since: str | None = None, now: dt.datetime | None = None) -> None:
        self.tree = tree
        self.repo = Repo(tree, since)
        self.now = now or dt.datetime.now(dt.UTC)
        self._since = since

    def with_unsaved(self, texts: Mapping[str, str]) -> "Snapshot":
        """The project as it would be with these files changed."""
        return self._with({**self.tree.unsaved, **texts})

    def as_saved(self) -> "Snapshot":
        """The project without its unsaved text."""
        return self._with({}) if self.tree.unsaved else self

    def first_look(self) -> "Snapshot":
        """With the claims of the project's main notes alone, which are quick to read however large it is."""
        notes, look = self.notes, copy(self)
        look.ledger = Ledger(notes, lambda: self.vocabulary, self.tree.memo, main_only=True)
        return look

    def _with(self, unsaved: Mapping[str, str]) -> "Snapshot":
        tree = self.tree
        changed = Tree(tree.root, tree.git, unsaved, Memo(tree.memo), tree.generation)
        changed.memo.gaps |= {gap for gap in tree.gaps if not gap.path}
        return Snapshot(changed, since=self._since, now=self.now)

    @property
    def settings(self) -> Settings:
        return self._loaded.settings

    @property
    def settings_complaint(self) -> Complaint | None:
        return self._loaded.complaint

    @property
    def notes(self) -> list[Note]:
        return self._read[0]

    @property
    def skipped(self) -> list[Skipped]:
        return self._read[1]

    @property
    def gaps(self) -> set[Gap]:
        """What was not read, not parsed, cut by a limit or not answered by git, in all that was asked so far."""
        return self.tree.gaps

    def note(self, path: str) -> Note | None:
        return next((note for note in self.notes if note.path == path), None)

    def absent_names(self, names: Collection[str], *, test_data: bool = True, holds: Holds = is_mentioned) -> set[str]:
        """Those that no file holds outside notes, prose and comments.

        Recordings and snapshots can be ten times the size of the code, so a first pass may leave `test_data` out.
        """
        notes = frozenset([note.path for note in self.notes] + [skipped.path for skipped in self.skipped])
        return self.repo.code.absent_names(names, notes, None if test_data else is_test, holds)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        additions, manifests = self.settings.lexicon, self.repo.manifests
        history, memo = self.repo.history, self.tree.memo

        def listed() -> list[tuple[Ecosystem, str]]:
            today = [(each.ecosystem, each.name) for each in manifests.dependencies if not each.local]
            return list(dict.fromkeys(today + past_packages(history, manifests)))

        packages = memo.get("packages", (manifests.all, history.state), listed)
        return memo.get("vocabulary", (additions, packages), lambda: Vocabulary(load_lexicon(additions), packages))

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.notes, lambda: self.vocabulary, self.tree.memo)

    @cached_property
    def _loaded(self) -> Loaded:
        try:
            document = self.tree.document_or_absent(FILE)
        except UnreadableError as error:
            return Loaded(Settings(), Complaint(str(error), Document(FILE, "").at(Span(0, 0))))
        return self.tree.memo.get(
            "settings", (document.text, document.encoding), lambda: load_settings(document, rule_names())
        )

    @cached_property
    def _read(self) -> tuple[list[Note], list[Skipped]]:
        tree = self.tree
        notes, skipped = NoteFiles(tree, self.repo, self.settings).read()
        tree.memo.record(*(_gap_in(note) for note in notes if note.problems and not note.entries))
        return notes, skipped


def _gap_in(note: Note) -> Gap:
    return Gap(Cause.NOT_READ, f"{note.path} was not read. {note.problems[0].message}", note.path)
