"""The text that an agent should read, within a budget of tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from stilltrue.engine.finding import Finding, Severity
from stilltrue.engine.rule_changes import rule_changes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.checkpoint.content import flag, name_text
from stilltrue.features.decision.log_edits import choose_log
from stilltrue.features.drafts import copies, work
from stilltrue.features.drafts.facts import DISPUTES, Doubts, Fact, Topic, governing, located
from stilltrue.features.drafts.wording import note_line, shortened
from stilltrue.features.plan.chunks import PlanCost
from stilltrue.features.plan.text import file_lines, tasks_in
from stilltrue.notes.model import Kind, Note, Role, Shape
from stilltrue.rules.form.plan_cost import open_tasks
from stilltrue.text.document import Location
from stilltrue.text.masking import mask, mask_quote
from stilltrue.text.plurals import counted
from stilltrue.text.tokens import count_tokens

DEFAULT_TOKENS = 500
_MAX_LINE = 170
_LONG_NOTE_LINES = 120


class Audience(StrEnum):
    START = auto()
    COMPACTION = auto()
    WORKER = auto()
    JUDGE = auto()


class Brief(NamedTuple):
    text: str
    tokens: int
    omitted: int
    caveats: Sequence[str] = ()


@dataclass
class _Section:
    """Sections take lines by turns, each in proportion to its weight. One without a title is given first."""

    title: str
    lines: Sequence[str]
    weight: float = 1
    taken: list[str] = field(default_factory=list)
    spent: int = 0


class Briefs:
    def __init__(
        self, snapshot: Snapshot, findings: Sequence[Finding], tokens: int, caveats: Sequence[str] = ()
    ) -> None:
        self._snapshot, self._caveats = snapshot, caveats
        self._findings = [finding for finding in findings if finding.severity.reaches(Severity.WARNING)]
        self._tokens = tokens
        self._facts = [fact for fact in governing(snapshot, findings) if not fact.disputed]
        self._plan = work.active_plan(snapshot)

    def start(self, window: int) -> Brief:
        reading = ", then ".join(self._reading_order())
        budget = f"Budget: keep your working context under {window // 2:,} tokens. "
        budget += f"Read {reading}. " if reading else ""
        budget += "Open only the lines that matter, and do not re-read an unchanged file."
        return self._fitted(self._goal(self._plan), *self._limits(), *self._state(), _Section("", [budget]))

    def compaction(self) -> Brief:
        opening = "When you summarise this conversation, keep these word for word, with the user's latest request."
        closing = "Keep what was decided since, and what was tried and failed. Drop tool output and file contents."
        changed = _Section("Files changed", _joined(sorted(self._snapshot.repo.change.paths)), 1)
        sections = (self._goal(self._plan), *self._limits(), *self._state(), changed)
        return self._fitted(_Section("", [opening]), *sections, _Section("", [closing]))

    def worker(self, cost: PlanCost, number: int) -> Brief:
        chunk, count = cost.chunk(number), len(cost.chunks)
        opening = f"Do chunk {number} of {count} of {cost.plan.path}." if count > 1 else f"Carry out {cost.plan.path}."
        opening += f" Chunk {', '.join(map(str, chunk.after))} must be done first." if chunk.after else ""
        only = "Change only the files listed. " if chunk.pieces else ""
        closing = f"{only}If the work needs more, or breaks a limit, stop and report. Do not re-read an unchanged file."
        return self._fitted(
            _Section("", [opening]),
            self._goal(cost.plan),
            _Section("Files", file_lines(cost, chunk), 12),
            _Section("Tasks", [work.task_text(task) for task in tasks_in(self._snapshot, cost, chunk)], 4),
            *self._limits(),
            _Section("", [closing]),
        )

    def judge(self, since: str | None) -> Brief:
        change = self._snapshot.repo.change
        found = [
            f for f in self._findings if {f.at.path, *(related.at.path for related in f.related)} & {*change.paths}
        ]
        changed = rule_changes(self._snapshot, self._findings)
        what = f"the change since {since}" if since else "the change in hand"
        opening = f"Judge {what} ({counted(len(change.paths), 'file')}) against the goal and the limits. "
        opening += f"The checks found {counted(len(found), 'fault')} in it; they do not cover every limit."
        lines = [f"{finding.at} {finding.rule}: {finding.in_full}" for finding in found]
        return self._fitted(
            _Section("", [note_line(opening)]),
            self._goal(self._plan),
            _Section("Changes to the rules, which only the user can approve", list(map(located, changed)), 12),
            _Section("Findings", lines, 8),
            *self._limits(),
            _Section("Files changed", _joined(change.paths), 1),
        )

    def _goal(self, plan: Note | None) -> _Section:
        return _Section("", [f"Goal: {mask(goal, random_words=False)}"] if (goal := work.goal(plan)) else [])

    def _limits(self) -> list[_Section]:
        def lines(*topics: Topic) -> list[str]:
            return [_line(fact) for fact in self._facts if fact.topic in topics]

        disputes, reversals = [], []
        for finding in (finding for finding in self._findings if finding.rule in DISPUTES):
            if winner := next((related.at for related in finding.related if related.newer), None):
                reversals.append(f"{self._name(finding.at)} by {self._name(winner)}")
            else:
                disputes.append(located(finding))
        names = [name_text(fact) + flag(fact) for fact in self._facts if fact.topic is Topic.NAME]
        checklist = [*(f"Stack: {line}" for line in lines(Topic.STACK)), *lines(Topic.PIN, Topic.STYLE)]
        return [
            _Section("Limits", lines(Topic.BAN), 7),
            _Section("Out of scope", lines(Topic.OUT_OF_SCOPE), 1),
            _Section("Checklist", [f"[ ] {line}" for line in checklist], 2),
            _Section("Decided", lines(Topic.DECISION), 3),
            _Section("Names", _joined(names), 1),
            _Section("Disputed, so ask first", disputes, 1),
            _Section("Reversed but not marked, so follow the newer", _joined(dict.fromkeys(reversals)), 1),
        ]

    def _name(self, at: Location) -> str:
        note = self._snapshot.note(at.path)
        entry = note.entry_at(at.span.start) if note else None
        return entry.id.text if entry and entry.id and entry.id.key[0] else str(at)

    def _state(self) -> list[_Section]:
        steps = work.next_steps(self._snapshot, Doubts(self._findings))
        return [_Section("Next", [step.text for step in steps[:3]], 1.5)]

    def _reading_order(self) -> list[str]:
        notes = work.working_notes(self._snapshot)[:2]
        logs = [note for note in self._snapshot.notes if note.role is Role.LOG and not note.folder]
        place = choose_log(self._snapshot, None)
        log = self._snapshot.note(place)
        last = [self._lines_that_matter(log) if log else f"the titles in {place}/"] if logs else []
        return [*map(self._lines_that_matter, notes), *last]

    def _lines_that_matter(self, note: Note) -> str:
        """Of a long note: our section, the next open tasks, or the newest decisions."""
        document = note.document
        if note.role is Role.LOG:
            entries = (fact.entry for fact in self._facts if fact.entry and fact.topic is Topic.DECISION)
            spans = [entry.span for entry in entries if entry.note is note and entry.kind is Kind.DECISION][:3]
        else:
            drafted = copies.handoff_span(document)
            spans = [drafted] if drafted else [task.span for task in open_tasks(note)[:12]]
        if document.line_count <= _LONG_NOTE_LINES or not spans:
            return note.path
        near = [span for span in spans if abs(document.line_of(span.start) - document.line_of(spans[0].start)) < 100]
        first, last = min(span.start for span in near), max(span.end for span in near)
        return f"{note.path}:{document.line_of(first)}-{max(document.line_of(last - 1), document.line_of(first) + 1)}"

    def _fitted(self, *sections: _Section) -> Brief:
        sections = (*(_Section("", [note_line(caveat)]) for caveat in self._caveats), *sections)
        total = sum(len(section.lines) for section in sections)
        room = self._tokens - count_tokens(_footer(total))
        # A fixed line may not crowd out every fact.
        for section in (section for section in sections if not section.title and section.lines):
            if (cost := count_tokens(section.lines[0]) + 1) <= room / 2:
                section.taken, room = list(section.lines), room - cost
        waiting = [section for section in sections if section.title and section.lines]
        order: list[_Section] = []
        while waiting:
            section = min(waiting, key=lambda each: (each.spent / each.weight, -each.weight))
            said = mask(section.lines[len(section.taken)], random_words=False)
            line = f"- {shortened(note_line(said), _MAX_LINE * 2)}"
            cost = count_tokens(f"{line}\n") + (0 if section.taken else count_tokens(f"\n{section.title}:\n"))
            if cost <= room:
                section.taken.append(line)
                section.spent += cost
                room -= cost
                order.append(section)
            if line not in section.taken[-1:] or len(section.taken) == len(section.lines):
                waiting.remove(section)
        # Tokens can merge across lines, so only a count of the whole text is sure.
        while (brief := _brief(sections, total)).tokens > self._tokens and order:
            order.pop().taken.pop()
        return (brief if brief.tokens <= self._tokens else Brief("", 0, total))._replace(caveats=self._caveats)


def _brief(sections: Sequence[_Section], total: int) -> Brief:
    omitted = total - sum(len(section.taken) for section in sections)
    blocks = ["\n".join([f"{s.title}:"] * bool(s.title) + s.taken) for s in sections if s.taken]
    text = "\n\n".join(blocks + [_footer(omitted)] * bool(omitted))
    return Brief(text, count_tokens(f"{text}\n"), omitted)


def _footer(omitted: int) -> str:
    return f"({omitted:,} more left out; `stilltrue decisions` lists the decisions.)"


def _line(fact: Fact) -> str:
    text = fact.reasoned if len(fact.reasoned) <= _MAX_LINE else fact.text
    if fact.entry and fact.entry.shape is Shape.ROW:
        text = mask_quote(text, fact.entry.document.at(fact.entry.span))
    return (
        text
        + (f" ({fact.entry.id.text})" if fact.entry and fact.entry.id and fact.entry.id.key[0] else "")
        + flag(fact)
    )


def _joined(words: Iterable[str], size: int = 4) -> list[str]:
    listed = list(words)
    return [", ".join(listed[start : start + size]) for start in range(0, len(listed), size)]
