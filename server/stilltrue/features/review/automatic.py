"""Review by itself: what waits for it, the questions for that, and a model that keeps to the consent and the cap."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path

from stilltrue.engine.privacy import shared_view, without
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import EntryKey, Reviews
from stilltrue.features.review.code.reviews import CodeReview
from stilltrue.features.review.consent import Consent, ConsentFile, ModelName
from stilltrue.features.review.models import CancelledError, Model, ModelError, Reply
from stilltrue.features.review.reviews import Review
from stilltrue.notes.discovery import classify
from stilltrue.text.tokens import count_tokens

_TOKENS_A_SAVE = 12_000  # a few new entries are not worth sending all the notes again
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
_UNDER_WAY = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG")


def waiting(snapshot: Snapshot, consent: Consent, *, code: bool) -> set[Hashable]:
    """The reasons to start a review: the entries that are new, or a commit that is."""
    if not code:
        return set(map(EntryKey.of, Reviews(shared_view(_without_source(snapshot))).unreviewed))
    head = snapshot.tree.head or ""
    return set() if head == consent.verified_at else {head}


def git_is_midway(snapshot: Snapshot) -> bool:
    """Each step of a rebase would be paid for, and a verdict written then would stop the next step."""
    folder = snapshot.tree.git.text("rev-parse", "--absolute-git-dir") if snapshot.tree.git else None
    return folder is not None and any(Path(folder.rstrip("\n"), name).exists() for name in _UNDER_WAY)


def planned(snapshot: Snapshot, name: str, tokens: int, *, code: bool) -> Review:
    if code:
        return CodeReview(snapshot, name, tokens)
    snapshot = _without_source(snapshot)
    small = Review(snapshot, name, min(tokens, _TOKENS_A_SAVE))
    return small if len(small.questions) == 1 or tokens <= _TOKENS_A_SAVE else Review(snapshot, name, tokens)


def _without_source(snapshot: Snapshot) -> Snapshot:
    """A repository's settings can call any file a note, and so would get code sent on the consent for notes."""
    paths = (note.path for note in snapshot.notes)
    return without(snapshot, [path for path in paths if not (classify(path) or path.lower().endswith(_PROSE))])


class Metered:
    """Looks at the consent before each question, since another window may have changed it."""

    def __init__(self, model: Model, name: ModelName, file: ConsentFile, *, code: bool, cap: Callable[[], int]) -> None:
        self._model, self._name, self._file, self._code, self._cap = model, name, file, code, cap
        self.capped = False

    def ask(self, prompt: str, cancelled: threading.Event) -> Reply:
        sent = count_tokens(prompt)
        self._file.update(lambda consent: self._admitted(consent, sent))
        try:
            reply = self._model.ask(prompt, cancelled)
        except ModelError as error:
            if not error.was_read:
                self._file.update(lambda consent: consent.spending(-sent))
            raise
        self._file.update(lambda consent: consent.spending(max(count_tokens(reply.text), (reply.tokens or 0) - sent)))
        return reply

    def _admitted(self, consent: Consent, tokens: int) -> Consent:
        if consent.model != self._name or consent.paused or (self._code and not consent.code):
            raise CancelledError
        if consent.spent_today + tokens > self._cap():
            self.capped = True
            raise CancelledError
        return consent.spending(tokens)
