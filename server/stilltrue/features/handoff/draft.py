"""What a handoff says: what the caller tells, what is taken from the session, and what the notes and git show."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stilltrue.engine.finding import Finding
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts import copies, work
from stilltrue.features.drafts.bearing import bearing_on
from stilltrue.features.drafts.facts import DISPUTES, Doubts, Fact, Topic, located
from stilltrue.features.drafts.overtaken import StillSo
from stilltrue.features.drafts.quotes import statement_of
from stilltrue.features.drafts.ranking import fitted, ranked
from stilltrue.features.drafts.session import About, SessionFact
from stilltrue.features.drafts.wording import WORDS
from stilltrue.features.handoff.points import (
    ASKED,
    DECISIONS,
    DONE,
    FILES,
    GOAL,
    KEPT,
    LIMITS,
    NEXT,
    QUESTIONS,
    SETTLED,
    STARTED,
    STATE,
    THEN_ASKED,
    TOLD,
    UNTOUCHED,
    Point,
)
from stilltrue.features.meter.words import content_words
from stilltrue.notes.model import Entry, Kind, Note, Progress, Role
from stilltrue.rules.form.plan_cost import listed_in, open_tasks
from stilltrue.store.records import FOLDER
from stilltrue.text.plurals import counted
from stilltrue.text.prose import Prose

MAX_FILES = 20
_FEW, _STEPS, _TRUNK_COMMITS = 5, 3, 3
_LIMIT_TOKENS, _DECISION_TOKENS = 150, 200
# On the trunk, nothing marks where the work began.
_RECENT = dt.timedelta(days=7)


@dataclass(frozen=True)
class Told:
    """What the caller adds in its own words. It is kept like a typed line, but a goal gives way to the next.

    `files` maps a path to why it changed.
    """

    done: Sequence[str] = ()
    in_progress: Sequence[str] = ()
    untouched: Sequence[str] = ()
    decisions: Sequence[str] = ()
    files: Mapping[str, str] | None = None
    next_steps: Sequence[str] = ()
    open_questions: Sequence[str] = ()
    do_not_redo: Sequence[str] = ()
    goal: str = ""
    limits: Sequence[str] = ()

    def points(self, masked: Callable[[str], str]) -> list[Point]:
        lists = [
            (STATE, f"{DONE}: ", self.done),
            (STATE, f"{STARTED}: ", self.in_progress),
            (STATE, f"{UNTOUCHED}: ", self.untouched),
            (NEXT, "", self.next_steps),
            (LIMITS, "", self.limits),
            (DECISIONS, "", self.decisions),
            *((FILES, f"`{path}`: ", [why]) for path, why in (self.files or {}).items()),
            (QUESTIONS, "", self.open_questions),
            (SETTLED, "", self.do_not_redo),
        ]
        goals = [Point.of(GOAL, ASKED + masked(self.goal), About.REQUEST)] if self.goal.strip() else []
        return goals + [
            Point.of(name, label + masked(text), TOLD) for name, label, texts in lists for text in texts if text.strip()
        ]


def session_points(facts: Sequence[SessionFact]) -> Iterator[Point]:
    """A decision outlives its session. The rest gives way to the next session's. Files are told with git's."""
    first = next((fact for fact in facts if fact.about is About.REQUEST), None)
    has_steps = any(fact.progress in (Progress.STARTED, Progress.OPEN) for fact in facts)
    for fact in facts:
        about, text = fact.about, fact.text
        if about is About.REQUEST:
            yield Point.of(GOAL, (ASKED if fact is first else THEN_ASKED) + text, about)
        elif about is About.DECISIONS:
            yield Point.of(LIMITS if fact.is_limit else DECISIONS, text, KEPT)
        elif about is About.FAILURE:
            yield Point.of(STATE, text, about) if has_steps else Point.of(NEXT, f"Mend this: {text}", about)
        elif about is About.REPLY:
            yield Point.of(STATE, f"The agent {'last ' * (fact is facts[-1])}said: {text}", about)
            left = (said.text for said in Prose(text).sentences if WORDS["left_to_do"].at(said.keys))
            yield from (Point.of(NEXT, each, about) for each in left if fact is facts[-1] and not has_steps)
        elif fact.progress in (Progress.DONE, Progress.STARTED):
            yield Point.of(STATE, f"{DONE if fact.progress is Progress.DONE else STARTED}: {text}", about)
        if fact.progress in (Progress.STARTED, Progress.OPEN):
            yield Point.of(NEXT, text, about)


class Draft:
    """What the notes and git add to the points that are `given`: told, taken from the session, or there already."""

    def __init__(
        self, view: Snapshot, findings: Sequence[Finding], given: Sequence[Point], plan: Note | None, own_path: str
    ) -> None:
        self._view, self._findings, self._own_path = view, findings, own_path
        self._taken = {name for point in given for name in point.names}
        self._asked = " ".join(point.text for point in given if point.text.startswith((ASKED, THEN_ASKED)))
        self._notes = [note for note in work.working_notes(view, plan) if note is plan or self._is_at_hand(note)]
        self._plan = plan or next((note for note in self._notes if note is work.active_plan(view)), None)
        self._doubts, change = Doubts(findings), view.repo.change
        is_kept_up = work.kept_up(view, self._doubts)
        self._current = [note for note in self._notes if note is plan or is_kept_up(note)]
        self._changed = [path for path in change.paths if self._is_work(path)]
        own = work.commits(view, change.base) if change.base else []
        self._commits = own or work.commits(view, None, _TRUNK_COMMITS)
        self._recent = own or [each for each in self._commits if view.now.date() - each.day <= _RECENT]

    def points(self, edited: Sequence[str]) -> list[Point]:
        """`edited` is the files that the session changed."""
        steps = self._tasks(Progress.STARTED, Progress.OPEN)
        limits, decided = self._settled(edited)
        disputes = [f"Disputed: {located(finding)}" for finding in self._findings if finding.rule in DISPUTES]
        sections = {
            GOAL: self._goal(),
            STATE: self._state(steps[_STEPS:]),
            NEXT: steps[:_STEPS],
            LIMITS: [*self._out_of_scope(), *(fact.line for fact in limits)],
            DECISIONS: [fact.line for fact in decided],
            FILES: _few(list(self._files(edited)), MAX_FILES),
            QUESTIONS: _few([*work.open_questions(self._current), *disputes]),
            SETTLED: self._given_up(decided),
        }
        return [Point.of(name, text) for name, texts in sections.items() for text in texts]

    def _is_work(self, path: str) -> bool:
        return path != self._own_path and not path.startswith(f"{FOLDER}/")

    def _is_at_hand(self, note: Note) -> bool:
        """Once somebody has said what the work is, a note about other work has no say in its steps."""
        if not self._asked or note.path in self._view.repo.change.paths or note.path.rpartition("/")[2] in self._asked:
            return True
        asked = content_words(Prose(self._asked))
        aims = (content_words(Prose(text)) for text in (work.goal(note), *map(work.task_text, open_tasks(note))))
        return any(aim and 2 * len(aim & asked) > min(len(aim), len(asked)) for aim in aims)

    def _goal(self) -> list[str]:
        return [f"From `{self._plan.path}`: {goal}"] if self._plan and (goal := work.goal(self._plan)) else []

    def _tasks(self, *states: Progress) -> list[str]:
        """Nothing that is in doubt: such a task is most likely done."""
        found = work.tasks(self._view, self._doubts, *states, notes=self._current)
        texts = (work.with_its_parent(f.entry) for f in found if f.entry and not f.doubt)
        return [text for text in texts if self._taken.isdisjoint(Point.of(NEXT, text).names)]

    def _state(self, later: Sequence[str]) -> list[str]:
        done = [*(commit.subject for commit in self._recent[:_FEW]), *self._tasks(Progress.DONE)[-_STEPS:]]
        started = self._tasks(Progress.STARTED)[:_FEW]
        uncommitted = sum(path in self._view.repo.change.uncommitted for path in self._changed)
        earlier = () if self._recent or self._asked else self._commits  # all that there is to go on
        return [
            *(f"{DONE}: {text}" for text in done),
            *(f"{STARTED}: {text}" for text in started),
            *[f"{STARTED}: uncommitted edits to {counted(uncommitted, 'file')}"] * bool(uncommitted),
            *_few([f"{UNTOUCHED}: {text}" for text in later if text not in started], _STEPS),
            *(f"Earlier commit ({each.day}): {each.subject}" for each in earlier),
        ]

    def _out_of_scope(self) -> list[str]:
        return [f"Out of scope: {text}" for text in work.points_under(self._plan, "Out of scope")] if self._plan else []

    def _settled(self, edited: Sequence[str]) -> tuple[list[Fact], list[Fact]]:
        """The limits and the decisions: those made in this work, then those that bear on it, then the weightiest."""
        view, paths = self._view, [path for path in (*edited, *self._changed) if not self._view.note(path)]
        goal = self._asked or work.goal(self._plan)
        facts = [
            fact
            for fact in ranked(view, self._findings, paths=paths, text=goal, sieve=StillSo(view))
            if fact.entry and fact.topic in (Topic.LIMIT, Topic.DECISION) and not fact.minor
            if fact.entry.note.role is not Role.PLAN or fact.entry.note is self._plan
        ]
        new = [fact for fact in facts if fact.at and fact.at.line in view.repo.change.added_lines(fact.at.path)]
        # Where nobody has said what the work is, any may matter. The agent has read its rulebook, though.
        unread = [fact for fact in facts if fact.entry and not (self._asked or fact.entry.note.rulebook)]
        facts = list(dict.fromkeys([*new, *bearing_on(view, facts, goal, paths), *unread]))
        return (
            fitted([fact for fact in facts if fact.topic is Topic.LIMIT], _LIMIT_TOKENS)[:_FEW],
            fitted([fact for fact in facts if fact.topic is Topic.DECISION], _DECISION_TOKENS)[:_FEW],
        )

    def _given_up(self, decided: Iterable[Fact]) -> list[str]:
        retired = list(filter(self._bears_on_the_work, work.retired_decisions(self._view)))[-_STEPS:]
        entries = [fact.entry for fact in decided if fact.entry and fact.entry.kind is Kind.DECISION and not fact.span]
        options = [
            f"Turned down: {copies.cited(option, entry)}" for entry in entries for option in work.given_up(entry)
        ]
        return [
            *(f"{each.status.capitalize()}: {copies.cited(statement_of(each), each)}" for each in retired),
            *options[:_STEPS],
        ]

    def _bears_on_the_work(self, entry: Entry) -> bool:
        if not self._asked or entry.note.path in self._view.repo.change.paths:
            return True
        return not content_words(Prose(statement_of(entry))).isdisjoint(content_words(Prose(self._asked)))

    def _files(self, edited: Sequence[str]) -> Iterator[str]:
        view, change = self._view, self._view.repo.change
        listed = listed_in(view.tree, self._plan) if self._plan else []
        planned = {piece.path: each.remark.strip(" ():—–-") for each in listed for piece in each.pieces}
        commits = self._recent if self._changed else self._commits
        committed = (path for commit in commits for path in commit.paths)
        for path in filter(self._is_work, dict.fromkeys([*edited, *self._changed, *committed])):
            why = next((commit.subject for commit in commits if path in commit.paths), planned.get(path))
            is_there = path in view.tree.listing.files or path in view.tree.unsaved
            state = "deleted" if not is_there else _uncommitted(view, path) if path in change.uncommitted else ""
            yield f"`{path}`: {f'{why} ({state})' if why and state else why or state or 'changed'}"


def _uncommitted(snapshot: Snapshot, path: str) -> str:
    head = snapshot.tree.head
    return f"{'edited' if head and path in snapshot.repo.history.files_at(head) else 'new'}, not committed"


def _few(lines: Sequence[str], limit: int = _FEW) -> list[str]:
    return list(lines) if len(lines) <= limit + 1 else [*lines[:limit], f"and {len(lines) - limit:,} more"]
