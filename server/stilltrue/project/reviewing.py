"""Deep review: plan the questions, have them answered, and store what holds up."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from stilltrue.project.project import Project
from stilltrue.review import proposals
from stilltrue.review.answer import Answer, read_answer
from stilltrue.review.asking import Asking, Progress
from stilltrue.review.models import CancelledError, Model
from stilltrue.review.proposals import Proposal
from stilltrue.review.questions import Question, Questions
from stilltrue.review.storing import store
from stilltrue.review.verifying import Drop, Verified, Verifier
from stilltrue.rules.model import Finding
from stilltrue.rules.reviewed import finding_of
from stilltrue.rules.snapshot import Snapshot
from stilltrue.rules.suppression import Suppressions
from stilltrue.rules.verdicts import EntryKey, Pair, Reviews, capped_line
from stilltrue.store.cache import Cache
from stilltrue.store.lock import locked
from stilltrue.store.writer import write
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted

TOKENS = 100_000
ENDPOINT_TOKENS = 24_000  # local models have small windows
WINDOW_SHARE = 0.75  # other vendors' models count more tokens in the same text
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

    def findings(self, snapshot: Snapshot) -> list[Finding]:
        """What this review found, less what the user has set aside."""
        found = (finding_of(snapshot, each) for each in Reviews(snapshot).verdicts if each.lead.pair in self.found)
        kept = filter(None, map(Suppressions(snapshot).what_remains, found))
        return sorted(kept, key=lambda finding: (finding.at.path, finding.at.span))

    def summary(self, snapshot: Snapshot) -> str:
        reasons = {
            Drop.NOT_QUOTED: "with a quote that is not in the notes",
            Drop.NOT_LIVE: "about an entry that is not live or has changed",
            Drop.MALFORMED: "malformed",
        }
        dropped = ", ".join(f"{self.dropped[why]} {reason}" for why, reason in reasons.items() if self.dropped[why])
        left, found = unreviewed(snapshot), len(self.findings(snapshot))
        did = [f"found {counted(found, 'conflict')}"] if found or not (self.confirmed or self.disputed) else []
        for verb, count in (("confirmed", self.confirmed), ("disputed", self.disputed)):
            did += [f"{verb} {counted(count, 'earlier verdict')}"] if count else []
        sentences = [
            "Cancelled." if self.cancelled else "",
            f"{self.model} {' and '.join(did)}." if self.answers else "",
            f"Dropped: {dropped}." if dropped else "",
            f"{_entries(left)} not yet reviewed." if left else "Every live entry is reviewed.",
        ]
        return " ".join(filter(None, sentences))

    def take(self, snapshot: Snapshot, answer: Answer, asked: _Asked, model: str | None) -> list[Edit]:
        self.model = capped_line(model or asked.asked_as, 80)
        verified = Verifier(snapshot, self.model, asked.asked_as, asked.known).verify(answer)
        # A model that quotes nothing real has not shown that it read the notes.
        invented = verified.dropped[Drop.NOT_QUOTED] and not verified.findings and not verified.dropped[Drop.NOT_LIVE]
        edits = store(snapshot, [*verified.findings, *verified.opinions], [] if invented else asked.focus)
        self._count(verified)
        proposed = (proposals.propose(snapshot, *each) for each in verified.checks[: proposals.MOST_A_QUESTION])
        self.proposals += filter(None, proposed)
        return edits

    def _count(self, verified: Verified) -> None:
        self.answers += 1
        self.found.update(finding.pair for finding in verified.findings)
        self.confirmed += sum(opinion.conflict for opinion in verified.opinions)
        self.disputed += sum(not opinion.conflict for opinion in verified.opinions)
        self.dropped += verified.dropped


class Review:
    """Asks about the entries that are not yet reviewed, and the verdicts that this model has not spoken on."""

    def __init__(self, snapshot: Snapshot, asked_as: str, tokens: int, *, everything: bool = False) -> None:
        self._snapshot, self._asked_as = snapshot, capped_line(asked_as, 80)
        reviews, suppressions = Reviews(snapshot), Suppressions(snapshot)
        if reason := reviews.opinion_records.read_only or reviews.coverage_records.read_only:
            raise StilltrueError(reason)
        self._focus = snapshot.ledger.live if everything else reviews.unreviewed
        verdicts = [
            verdict
            for verdict in reviews.verdicts
            if (everything or not verdict.heard(self._asked_as))
            and suppressions.what_remains(finding_of(snapshot, verdict))
        ]
        self._questions = Questions(snapshot, tokens)
        self.questions = self._questions.about(self._focus, verdicts)

    @property
    def notes(self) -> list[str]:
        return sorted({entry.note.path for question in self.questions for entry in question.batch.shown})

    @property
    def tokens(self) -> int:
        return sum(question.tokens for question in self.questions)

    def description(self) -> list[str]:
        """What will be sent, or why nothing will."""
        batches = [question.batch for question in self.questions]
        entries, verdicts = sum(len(each.focus) for each in batches), sum(len(each.verdicts) for each in batches)
        lines = []
        if batches:
            subjects = [_entries(entries)] * bool(entries)
            subjects += [counted(verdicts, "earlier verdict")] * bool(verdicts)
            lines += [
                f"About {self.tokens:,} tokens in {counted(len(batches), 'question')}, on {' and '.join(subjects)}.",
                f"Notes: {', '.join(self.notes)}. What looks like a secret is masked.",
                "From the rest of the project: only the dependency versions and numeric constants that the notes name.",
            ]
        if too_large := len(self._focus) - entries:
            lines.append(f"Too long for the token limit, and left out: {_entries(too_large)}.")
        if not self._snapshot.ledger.live:
            return ["There is nothing to review: no note with a live entry was found."]
        return lines or ["There is nothing new to review."]

    def ask(self, model: Model, commit: Commit, tell: Callable[[Progress], None], stop: threading.Event) -> Outcome:
        """Blocks. Each answer is stored as it arrives, so a failure or a cancellation loses none."""
        outcome = Outcome()

        def take(question: Question, answer: Answer, name: str | None) -> None:
            commit(lambda snapshot: outcome.take(snapshot, answer, self._asked(question), name))

        asking = Asking(model, halves=self._questions.halves, take=take, tell=tell, cancelled=stop)
        try:
            asking.run(self.questions)
        except (CancelledError, KeyboardInterrupt):
            outcome.cancelled = True
        outcome.problems = list(dict.fromkeys(asking.problems))
        return outcome

    def hand_out(self) -> list[Question]:
        """The questions, for any chat. What each covers is remembered until its answer comes."""
        for question in self.questions:
            Cache(self._snapshot.tree.root).put(
                f"question {question.id}", [self._asked_as, self._asked(question).focus, sorted(self._known)]
            )
        return self.questions

    def _asked(self, question: Question) -> _Asked:
        return _Asked(self._asked_as, list(map(EntryKey.of, question.batch.focus)), self._known)

    @cached_property
    def _known(self) -> set[EntryKey]:
        return set(map(EntryKey.of, self._snapshot.ledger.live))


def unreviewed(snapshot: Snapshot) -> int:
    return len(Reviews(snapshot).unreviewed)


def token_limit(wanted: int | None, window: int | None = None, *, endpoint: bool = False) -> int:
    limit = wanted or (ENDPOINT_TOKENS if endpoint else TOKENS)
    return min(limit, int(window * WINDOW_SHARE)) if window else limit


def take_answer(snapshot: Snapshot, outcome: Outcome, text: str, model: str | None) -> list[Edit]:
    """For an answer that the user brings from a chat. Raises StilltrueError if it is no review."""
    answer = read_answer(text)
    if held := Cache(snapshot.tree.root).get(f"question {answer.question}"):
        asked = _Asked(held[0], [EntryKey(*key) for key in held[1]], {EntryKey(*key) for key in held[2]})
    else:
        # Asked in another checkout, or the cache is gone. Without the question, the verdicts still count.
        review = Review(snapshot, model or CHAT, TOKENS)
        alone = answer.question is None and len(review.questions) == 1
        matching = (review._asked(each) for each in review.questions if alone or each.id == answer.question)
        asked = next(matching, _Asked(model or CHAT, [], None))
    return outcome.take(snapshot, answer, asked, model)


def accept_check(snapshot: Snapshot, proposal: str) -> list[Edit]:
    return [proposals.accept(snapshot, proposal)]


def on_disk(project: Project) -> Commit:
    def commit(work: Callable[[Snapshot], list[Edit]]) -> None:
        with locked(project.root):
            project.refresh()
            write(project.root, by_file(work(project.snapshot())))
        project.refresh()

    return commit


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"
