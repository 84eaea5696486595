"""The repository as it was when a claim was written down."""

from stilltrue.claims.model import Claim
from stilltrue.engine.snapshot import Snapshot
from stilltrue.repo.code import Source
from stilltrue.text.document import Document


class Recording:
    """For a note that is not committed yet, that is the last commit. Without one, it is the files as saved."""

    def __init__(self, snapshot: Snapshot, claim: Claim, *, last_edit: bool = False) -> None:
        """With `last_edit`, when anything in the claim's note was last written."""
        self._snapshot = snapshot
        history = snapshot.repo.history
        written = history.written_in(claim.location)
        if written and last_edit:
            written = next((commit for commit, _ in history.commits_touching([claim.location.path], 1)), written)
        self.commit = written.sha if written else snapshot.tree.head

    def document(self, path: str) -> Document | None:
        repo = self._snapshot.repo
        if self.commit is None:
            return repo.change.saved(path)
        if path in repo.history.files_at(self.commit):
            return repo.history.document_at(self.commit, path)
        # A file that has only moved since is no new code.
        namesakes = repo.history.files_at(self.commit).named(path.rpartition("/")[2])
        gone = [old for old in namesakes if old not in self._snapshot.tree.listing]
        return repo.history.document_at(self.commit, gone[0]) if len(gone) == 1 else None

    def source(self, path: str) -> Source | None:
        document = self.document(path)
        return self._snapshot.repo.code.source(document) if document else None

    def had_identifier(self, name: str) -> bool:
        repo = self._snapshot.repo
        if self.commit is None:
            paths = [source.path for source in repo.code.mentioning([name])]
        else:
            paths = repo.history.files_with(name, self.commit)
        return any((source := self.source(path)) and source.has_identifier(name) for path in paths)
