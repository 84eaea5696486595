"""Deep review: plan the questions, have them answered, and store what holds up."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stilltrue.engine.code_verdicts import CodeVerdicts
from stilltrue.engine.finding import Finding
from stilltrue.engine.privacy import hidden_from, private_notes, shared_view
from stilltrue.engine.project import Project
from stilltrue.engine.reviewed import finding_of
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.suppression import Suppressions
from stilltrue.engine.verdicts import EntryKey, Pair, Reviews, capped_line
from stilltrue.features.drafts.trial import caveats
from stilltrue.features.review import proposals
from stilltrue.features.review.answer import Answer, NoReviewError, read_answer
from stilltrue.features.review.asking import Asking, Progress
from stilltrue.features.review.code.taking import Tally
from stilltrue.features.review.models import CancelledError, Model
from stilltrue.features.review.proposals import Proposal
from stilltrue.features.review.questions import WINDOW_SHARE, Question, Questions
from stilltrue.features.review.sheet import entries_counted
from stilltrue.features.review.storing import store
from stilltrue.features.review.verifying import Drop, Verified, Verifier
from stilltrue.notes.model import Entry
from stilltrue.store.cache import Cache
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted

TOKENS = 100_000
ENDPOINT_TOKENS = 24_000  # local models have small windows
SECONDS = 600
CHAT = "chat"  # the name of a model that the user does not name

# Works out edits on the project as it is now, and makes them.
Commit = Callable[[Callable[[Snapshot], list[Edit]]], None]


class _Asked(NamedTuple):
    asked_as: str
    focus: list[EntryKey]
    known: set[EntryKey] | None


@dataclass
class Outcome:
    model: str = ""
    answers: int = 0
    found: set[Pair] = field(default_factory=set)
    confirmed: int = 0
    disputed: int = 0
    dropped: Counter[Drop] = field(default_factory=Counter)
    proposals: list[Proposal] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    cancelled: bool = False
    code: Tally | None = None  # if the review was of the code

    def findings(self, snapshot: Snapshot) -> list[Finding]:
        """What this review found, less what the user has set aside."""
        found = (finding_of(snapshot, each) for each in Reviews(snapshot).verdicts if each.lead.pair in self.found)
        of_code = self.code.findings(snapshot) if self.code else []
        kept = filter(None, map(Suppressions(snapshot).what_remains, [*found, *of_code]))
        return sorted(kept, key=lambda finding: (finding.at.path, finding.at.span))

    def summary(self, snapshot: Snapshot) -> str:
        reasons = {
            Drop.NOT_QUOTED: f"with a quote that is not in the {'files' if self.code else 'notes'}",
            Drop.NOT_LIVE: "about an entry that is not live or has changed",
            Drop.MALFORMED: "malformed",
        }
        dropped = ", ".join(f"{self.dropped[why]} {reason}" for why, reason in reasons.items() if self.dropped[why])
        left, found = unreviewed(snapshot, code=bool(self.code)), len(self.findings(snapshot))
        missing = left_out(snapshot, code=bool(self.code))
        did = [f"found {counted(found, 'conflict')}"] if found or not (self.confirmed or self.disputed) else []
        for verb, count in (("confirmed", self.confirmed), ("disputed", self.disputed)):
            did += [f"{verb} {counted(count, 'earlier verdict')}"] if count else []
        sentences = [
            "Cancelled." if self.cancelled else "",
            f"{self.model} {self.code.summary() if self.code else ' and '.join(did)}." if self.answers else "",
            f"Dropped: {dropped}." if dropped else "",
            *missing,
            f"{entries_counted(left)} not yet reviewed."
            if left
            else f"Every {'other ' * bool(missing)}live entry is reviewed.",
        ]
        return " ".join(filter(None, sentences[:-1] if self.code and self.code.last.base else sentences))

    def take(self, snapshot: Snapshot, answer: Answer, asked: _Asked, model: str | None) -> list[Edit]:
        if answer.code:
            raise NoReviewError('it has "entries" where the question asks for "findings"')
        self.model = capped_line(model or asked.asked_as, 80)
        verified = Verifier(snapshot, self.model, asked.asked_as, asked.known).verify(answer)
        # A model that quotes nothing real has not shown that it read the notes.
        invented = verified.dropped[Drop.NOT_QUOTED] and not verified.findings and not verified.dropped[Drop.NOT_LIVE]
        edits = store(snapshot, [*verified.findings, *verified.opinions], [] if invented else asked.focus)
        self._count(verified)
        proposed, invalid = proposals.propose(snapshot, verified.checks)
        self.proposals += proposed
        self.dropped[Drop.MALFORMED] += invalid
        return edits

    def _count(self, verified: Verified) -> None:
        self.answers += 1
        self.found.update(finding.pair for finding in verified.findings)
        self.confirmed += sum(opinion.conflict for opinion in verified.opinions)
        self.disputed += sum(not opinion.conflict for opinion in verified.opinions)
        self.dropped += verified.dropped


class Review:
    """Asks about the entries that are not yet reviewed, and with `opinions` the verdicts new to this model.

    Of the private notes it sends only those in `include`, and in questions of their own.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        asked_as: str,
        tokens: int,
        *,
        everything: bool = False,
        include: Sequence[str] = (),
        opinions: bool = True,
    ) -> None:
        self._open(snapshot, asked_as, include)
        private = set(private_notes(snapshot))
        reviews, suppressions = Reviews(self._view), Suppressions(snapshot)
        if reason := reviews.opinion_records.read_only or reviews.coverage_records.read_only:
            raise StilltrueError(reason)
        self._focus = self._view.ledger.live if everything else reviews.unreviewed
        verdicts = [
            verdict
            for verdict in reviews.verdicts
            if opinions
            and (everything or not verdict.heard(self._asked_as))
            and suppressions.what_remains(finding_of(snapshot, verdict))
        ]
        views = {False: shared_view(snapshot)} | ({True: self._view} if private.intersection(include) else {})
        self.questions = [
            question
            for is_private, view in views.items()
            for question in Questions(view, tokens).about(
                [entry for entry in self._focus if (entry.note.path in private) is is_private],
                [each for each in verdicts if any(key.path in private for key in each.lead.pair) is is_private],
            )
        ]

    def _open(self, snapshot: Snapshot, asked_as: str, include: Sequence[str]) -> None:
        self._snapshot, self._asked_as = snapshot, capped_line(asked_as, 80)
        if unknown := [path for path in include if snapshot.note(path) is None]:
            raise StilltrueError(f"{unknown[0]} is not one of the notes. Give its path from the project's root.")
        self._view = shared_view(snapshot, include)

    @property
    def withheld(self) -> list[str]:
        """The private notes that are not sent."""
        return hidden_from(self._view)

    @property
    def caveats(self) -> list[str]:
        return caveats(self._view)

    @property
    def notes(self) -> list[str]:
        return sorted({entry.note.path for question in self.questions for entry in question.batch.shown})

    @property
    def files(self) -> list[str]:
        """All that the first questions quote."""
        return self.notes

    @property
    def tokens(self) -> int:
        return sum(question.tokens for question in self.questions)

    def description(self) -> list[str]:
        """What will be sent, or why nothing will."""
        batches = [question.batch for question in self.questions]
        entries, verdicts = sum(len(each.focus) for each in batches), sum(len(each.verdicts) for each in batches)
        lines = []
        if batches:
            subjects = [entries_counted(entries)] * bool(entries)
            subjects += [counted(verdicts, "earlier verdict")] * bool(verdicts)
            subject = " and ".join(subjects) or "the change"
            lines += [
                f"About {self.tokens:,} tokens in {counted(len(batches), 'question')}, on {subject}.",
                f"Notes: {', '.join(self.notes)}. What looks like a secret is masked.",
                *self._sending(),
            ]
        if too_large := len(self._focus) - entries:
            lines.append(f"Too long for the token limit, and left out: {entries_counted(too_large)}.")
        if not self._view.ledger.live and not batches:
            lines = [f"There is nothing to review: no {'other ' * bool(self.caveats)}note with a live entry was found."]
            return [*self.caveats, *lines]
        return [*(lines or ["There is nothing new to review."]), *self.caveats]

    def ask(self, model: Model, commit: Commit, tell: Callable[[Progress], None], stop: threading.Event) -> Outcome:
        """Blocks. Each answer is stored as it arrives, so a failure or a cancellation loses none."""
        outcome = Outcome()

        def take(question: Question, answer: Answer, name: str | None) -> None:
            commit(lambda snapshot: self._take(snapshot, outcome, question, answer, name))

        asking = Asking(model, take=take, tell=tell, cancelled=stop)
        try:
            asking.run(self.questions)
            while not asking.problems and (later := self._follow_up(outcome)):
                asking.run(later)
        except (CancelledError, KeyboardInterrupt):
            outcome.cancelled = True
        outcome.problems = list(dict.fromkeys(asking.problems))
        return outcome

    def hand_out(self) -> list[Question]:
        """The questions, for any chat. What each covers is remembered until its answer comes."""
        for question in self.questions:
            Cache(self._snapshot.tree.root).put(
                f"question {question.id}", [self._asked_as, self._asked(question).focus, sorted(question.source.known)]
            )
        return self.questions

    def _sending(self) -> list[str]:
        return ["From the rest of the project: only the dependency versions and numeric constants that the notes name."]

    def _take(
        self, snapshot: Snapshot, outcome: Outcome, question: Question, answer: Answer, name: str | None
    ) -> list[Edit]:
        return outcome.take(snapshot, answer, self._asked(question), name)

    def _follow_up(self, outcome: Outcome) -> list[Question]:
        """The questions that the answers so far give rise to."""
        return []

    def _asked(self, question: Question) -> _Asked:
        return _Asked(self._asked_as, list(map(EntryKey.of, question.batch.focus)), question.source.known)


def unreviewed(snapshot: Snapshot, *, code: bool = False) -> int:
    """Of the shared entries. Against the code, those that are due count too."""
    return len(_waiting(shared_view(snapshot), code))


def _waiting(snapshot: Snapshot, code: bool) -> list[Entry]:
    if not code:
        return Reviews(snapshot).unreviewed
    verdicts = CodeVerdicts(snapshot)
    return [entry for entry in snapshot.ledger.live if not verdicts.standing(entry)]


def left_out(snapshot: Snapshot, *, code: bool = False) -> list[str]:
    """Sentences on the notes that `unreviewed` does not count, and that are not reviewed."""
    waiting = {entry.note.path for entry in _waiting(snapshot, code)}
    return caveats(shared_view(snapshot, set(private_notes(snapshot)) - waiting))


def token_limit(wanted: int | None, window: int | None = None, *, endpoint: bool = False) -> int:
    limit = wanted or (ENDPOINT_TOKENS if endpoint else TOKENS)
    return min(limit, int(window * WINDOW_SHARE)) if window else limit


def take_answer(snapshot: Snapshot, outcome: Outcome, text: str, model: str | None) -> list[Edit]:
    """For an answer that the user brings from a chat. Raises StilltrueError if it is no review."""
    answer = read_answer(text)
    if answer.code or Cache(snapshot.tree.root).get(f"code question {answer.question}"):
        from stilltrue.features.review.code.reviews import take_from_chat  # which builds on this module

        return take_from_chat(snapshot, outcome, answer, model)
    if held := Cache(snapshot.tree.root).get(f"question {answer.question}"):
        asked = _Asked(held[0], [EntryKey(*key) for key in held[1]], {EntryKey(*key) for key in held[2]})
    else:
        # Asked in another checkout, or the cache is gone. Without the question, the verdicts still count.
        review = Review(snapshot, model or CHAT, TOKENS)
        alone = answer.question is None and len(review.questions) == 1
        matching = (review._asked(each) for each in review.questions if alone or each.id == answer.question)
        asked = next(matching, _Asked(model or CHAT, [], None))
    return outcome.take(snapshot, answer, asked, model)


def on_disk(project: Project) -> Commit:
    def commit(work: Callable[[Snapshot], list[Edit]]) -> None:
        with locked(project.root):
            project.refresh()
            write(project.root, by_file(work(project.snapshot())))
        project.refresh()

    return commit
