"""Where the work stands, going by the notes and git."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from stilltrue.claims.scope import is_test
from stilltrue.engine.layouts import LAYOUTS, is_handoff, says_nothing, sections_of
from stilltrue.engine.recency import is_left_behind
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.drafts.copies import handoff_span
from stilltrue.features.drafts.facts import Doubts, Fact, Topic
from stilltrue.features.drafts.quotes import quote
from stilltrue.features.drafts.wording import WORDS, gist, note_line, plain, slug
from stilltrue.notes.background import is_a_backlog
from stilltrue.notes.model import Entry, Kind, Note, Part, Progress, Reach, Role, Shape, Status
from stilltrue.notes.words import bare_words
from stilltrue.repo.code import SymbolKind
from stilltrue.rules.form.plan_cost import open_tasks
from stilltrue.text.languages import language_of
from stilltrue.text.prose import Prose

MAX_COMMITS = 30
# A note that so many commits have passed by no longer says where the work stands.
_STALE_AFTER = 15
_MUCH = 10  # files
_FIELD_BELOW = re.compile(r"\s*\n\*\*[^*\n]+(?::\*\*|\*\*:)")
_OVER = ("complete", "failed")
# The protocol wants a next action, even where the notes have none.
NO_NEXT_ACTION = "Choose the next piece of work"
_NAMED_KINDS = (SymbolKind.FUNCTION, SymbolKind.CLASS, SymbolKind.TYPE, SymbolKind.CONSTANT)


class Commit(NamedTuple):
    subject: str
    day: dt.date
    paths: list[str]


def branch(snapshot: Snapshot) -> str:
    git = snapshot.tree.git
    return (git.text("symbolic-ref", "--quiet", "--short", "HEAD") or "").strip() if git else ""


def default_name(snapshot: Snapshot) -> str:
    return slug(branch(snapshot)) or "main"


def active_plan(snapshot: Snapshot) -> Note | None:
    """Of several unfinished plans, one with open tasks: that which the change touches, or else was last committed."""
    plans = [note for note in snapshot.notes if note.role is Role.PLAN and not note.historical and not note.problems]
    changed = snapshot.repo.change.paths
    plans = [note for note in plans if note.reach is Reach.PROJECT or note.path in changed]
    history = commits(snapshot, None) if len(plans) > 1 else []

    def likelihood(plan: Note) -> tuple[object, ...]:
        is_changed = plan.path in changed
        is_open = plan.has_open_tasks or (is_changed and not any(entry.progress for entry in plan.entries))
        age = next((index for index, commit in enumerate(history) if plan.path in commit.paths), len(history))
        return is_a_backlog(plan), not is_open, not is_changed, age, plan.path.count("/"), plan.path

    return min(plans, key=likelihood, default=None)


def handoff_note(snapshot: Snapshot) -> Note | None:
    notes = (note for note in snapshot.notes if is_handoff(note) and not note.folder and not note.historical)
    return min(notes, key=lambda note: note.path.count("/"), default=None)


def working_notes(snapshot: Snapshot, plan: Note | None = None) -> list[Note]:
    """The notes that say what is under way, the likeliest to be current first. A `plan` leads, and no other is read."""
    name = default_name(snapshot)
    own = [note for note in snapshot.notes if note.checkpoint and note.checkpoint.name.lower() in (name, "checkpoint")]
    rest = [note for note in snapshot.notes if note.role is Role.STANDING and not (note.rulebook or note.folder)]
    rest = [note for note in rest if note.reach is Reach.PROJECT]
    # Of other checkpoints only the newest, and only where the branch has none: the rest are about other work.
    dated = [
        (n.checkpoint.date or dt.datetime.min, n) for n in rest if n.checkpoint and n.checkpoint.status not in _OVER
    ]
    own = own or [note for _, note in sorted(dated, key=lambda pair: pair[0])[-1:]]
    rest = [note for note in rest if not note.checkpoint]
    notes = [plan, *own, handoff_note(snapshot), plan or active_plan(snapshot), *rest]
    return list(dict.fromkeys(note for note in notes if note and not note.historical))


def kept_up(snapshot: Snapshot, doubts: Doubts) -> Callable[[Note], bool]:
    """Tells whether a note has kept up with the work."""
    recent = commits(snapshot, None, _STALE_AFTER + 1)
    working = working_notes(snapshot)

    @cache
    def is_kept_up(note: Note) -> bool:
        if (note.checkpoint and note not in working) or _is_past_work(snapshot, note):
            return False
        tasks = [entry for entry in note.entries if entry.progress]
        passed = sum(bool(doubts.on(note.document.at(each.span))) for each in tasks if each.progress is Progress.OPEN)
        if note.path in snapshot.repo.change.uncommitted or note.path not in snapshot.tree.listing.files:
            return passed < 2
        age = next((age for age, commit in enumerate(recent) if note.path in commit.paths), len(recent))
        built = {path for commit in recent[: age + 1] for path in commit.paths if is_code(path)}
        # A plan in which nothing was ever ticked, though much was built since, is not being followed.
        is_unused = note.role is Role.PLAN and len(built) > _MUCH and all(e.progress is Progress.OPEN for e in tasks)
        return age < _STALE_AFTER and passed < 2 and not is_unused

    return is_kept_up


def _is_past_work(snapshot: Snapshot, note: Note) -> bool:
    """True for a plan for one piece of work that has been left behind. Not so one that has only just been written."""
    if note.role is not Role.PLAN or note.path in snapshot.repo.change.paths or not is_left_behind(snapshot, note):
        return False
    return not any(note.path in commit.paths for commit in commits(snapshot, None, 1))


def is_code(path: str) -> bool:
    return language_of(path) not in (None, "markdown", "json", "yaml")


def tasks(snapshot: Snapshot, doubts: Doubts, *states: Progress, notes: Sequence[Note]) -> list[Fact]:
    """The tasks in these states, each once. One with subtasks is told by them."""
    found: dict[str, Fact] = {}
    finished = {gist(task_text(e)) for e in snapshot.ledger.entries if e.progress in (Progress.DONE, Progress.DROPPED)}
    for note in notes:
        done = [entry for entry in note.entries if entry.live and entry.progress is Progress.DONE]
        entries = [entry for entry in (*open_tasks(note), *done) if entry.progress in states]
        items = [entry for entry in entries if entry.shape is not Shape.HEADING]
        parents = {entry.parent for entry in items}
        ticked = {entry.passages[0].prose for entry in done if entry.shape is Shape.HEADING}
        for entry in items or [entry for entry in entries if entry.progress_at]:
            fact = Fact(Topic.NEXT, task_text(entry), entry=entry, span=entry.span)
            is_over = gist(fact.text) in finished or not ticked.isdisjoint(entry.passages[0].headings)
            is_over = is_over and entry.progress is not Progress.DONE
            if is_over or entry in parents or fact.text == NO_NEXT_ACTION or says_nothing(Prose(fact.text)):
                continue
            # A handoff sets the order, but the task is the plan's.
            if (held := found.get(gist(fact.text))) is None or _is_handed(held):
                found[gist(fact.text)] = doubts.marked(fact)
    return list(found.values())


def _is_handed(fact: Fact) -> bool:
    """True for a line in our section of the handoff."""
    drafted = handoff_span(fact.entry.document) if fact.entry else None
    return bool(drafted and fact.entry and drafted.covers(fact.entry.span))


def task_text(entry: Entry) -> str:
    """Without the mark of its state."""
    prose, mark = entry.passages[0].prose, entry.progress_at
    if entry.shape is Shape.ROW:
        cells = (cell.prose for cell in entry.passages[0].cells)
        return ": ".join(cell.plain for cell in cells if cell and not (mark and cell.span.overlaps(mark)))
    # Markdown joins a field on the next line to the item, though the writer meant it for the whole list.
    if entry.shape is Shape.ITEM and (field := _FIELD_BELOW.search(entry.document.slice(prose.span))):
        prose = prose.cut(0, field.start())
    if mark and prose.span.covers(mark):
        before, after = prose.cut(0, mark.start - prose.start), prose.cut(mark.end - prose.start)
        prose = max(before, after, key=lambda part: len(part.text))
    return plain(entry.document, prose).strip(" ([—–-←:\ufe0f")


def with_its_parent(entry: Entry) -> str:
    """A subtask's text, after that of the item which it is nested in."""
    parent = entry.parent if entry.parent and entry.parent.shape is Shape.ITEM else None
    return f"{with_its_parent(parent).rstrip('.')}: {task_text(entry)}" if parent else task_text(entry)


def next_steps(snapshot: Snapshot, doubts: Doubts, but: Note | None = None) -> list[Fact]:
    """Nothing that is put off, or in doubt: a stale task is most likely done."""
    notes = [note for note in working_notes(snapshot) if note is not but]
    found = tasks(snapshot, doubts, Progress.STARTED, Progress.OPEN, notes=notes)
    return [fact for fact in found if not (fact.doubt or _is_put_off(Prose(fact.text)) or _is_news(fact))]


def _is_news(step: Fact) -> bool:
    """True for "Buyers can now pay by card" in a bare list. Behind a box, it is what is still to come true."""
    return not (step.entry and step.entry.progress_at) and WORDS["news"].within(Prose(step.text).keys)


def _is_put_off(task: Prose) -> bool:
    """True for "Dark mode (deferred)", and not for "Send deferred mail"."""
    marks = (index for index, key in enumerate(task.keys) if key in "([—–-:,;")
    return any(WORDS["put_off"].at(task.keys, index + 1) for index in marks)


def phase(steps: list[Fact]) -> str:
    """The heading of the plan under which the next step stands."""
    for entry in (step.entry for step in steps if step.entry and step.entry.note.role is Role.PLAN):
        numbered = [heading for heading in entry.passages[0].headings[1:] if any(c.isdigit() for c in heading.text)]
        return note_line(numbered[0].plain) if numbered else ""
    return ""


def goal(plan: Note | None) -> str:
    """Its Goal section's first point, with any list that it leads into; or a line labelled so; or its overview."""
    first, *rest = points_under(plan, "Goal") or [""]
    if first or plan is None:
        return f"{first} {'; '.join(rest)}".strip() if first.endswith(":") else first
    passages = [each for entry in plan.entries for each in entry.passages if not each.headings[2:]]
    labelled = (each.body for each in passages if each.label_in(LAYOUTS["plan.Goal"]) and not each.headings[1:])
    prose = (
        each
        for each in passages
        if each.shape is Shape.PARAGRAPH and each.headings and not each.prose.text.endswith(":")
    )
    overview = (
        each.body if each.label_in(LAYOUTS["plan.Goal"]) else each.prose
        for each in prose
        if LAYOUTS["aims"].exactly(bare_words(each.headings[-1])) and not each.label_in(WORDS["sections.state"])
    )
    return next((plain(plan.document, said) for said in chain(labelled, overview) if said), "")


def points_under(plan: Note | None, heading: str) -> list[str]:
    section = sections_of(plan.document, "plan").get(heading) if plan and plan.path.lower().endswith(".md") else None
    return [plain(plan.document, point) for point in section.points] if plan and section else []


def open_questions(notes: list[Note]) -> list[str]:
    found = []
    for note in (note for note in notes if note.path.lower().endswith(".md")):
        section, drafted = sections_of(note.document, "plan").get("Open questions"), handoff_span(note.document)
        if section and not (drafted and drafted.covers(section.heading.span)):
            found += [note_line(point.plain) for point in section.points]
    return list(dict.fromkeys(found))


def given_up(entry: Entry) -> Iterator[str]:
    """The options that a decision turned down."""
    for passage in entry.passages:
        if passage.part is Part.REJECTED and passage.body and not passage.prose.text.endswith(":"):
            is_option = passage.shape is Shape.ITEM or (passage.shape is Shape.PARAGRAPH and passage.label)
            if is_option and not (passage.lead and passage.lead.shape is Shape.ITEM and passage.lead.body):
                is_field = passage.shape is Shape.PARAGRAPH
                yield quote(entry, passage, passage.body if is_field else passage.prose, alone=True)


def retired_decisions(snapshot: Snapshot) -> list[Entry]:
    entries = (entry for entry in snapshot.ledger.entries if entry.kind is Kind.DECISION and entry.status_at)
    return [
        entry for entry in entries if entry.status in (Status.SUPERSEDED, Status.REJECTED) and not entry.note.folder
    ]


def added_names(snapshot: Snapshot) -> Iterator[Fact]:
    """The public symbols that the change defines for the first time."""
    code, change = snapshot.repo.code, snapshot.repo.change
    for path in (path for path in change.paths if change.base and path in code.paths and not is_test(path)):
        now, before = code.own_document(path), change.before(path)
        source, old = (code.source(document) if document else None for document in (now, before))
        known = {definition.name for definition in old.definitions} if old else set()
        for definition in source.definitions if source else ():
            if definition.kind in _NAMED_KINDS and definition.name not in known and definition.name[0] != "_":
                yield Fact(Topic.NAME, definition.name, path=path, kind=definition.kind.value)


def commits(snapshot: Snapshot, since: str | None, limit: int = MAX_COMMITS) -> list[Commit]:
    """The branch's own commits after one, newest first."""
    git, head = snapshot.tree.git, snapshot.tree.head
    if git is None or head is None:
        return []
    options = ("--format=%x01%cs %s", "--name-only", "--relative", "--no-renames", "--no-merges", f"-{limit}")
    output = git.text("log", *options, f"{since}..{head}" if since else head, "--") or ""
    records = (record.split("\n") for record in output.split("\x01")[1:])
    return [
        Commit(note_line(head[11:]), dt.date.fromisoformat(head[:10]), list(filter(None, paths)))
        for head, *paths in records
    ]
