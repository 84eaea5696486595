"""What a note is read into. Every span is an offset into the note's own text."""

import datetime as dt
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from stilltrue.notes.words import bare_words
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.prose import Prose
from stilltrue.text.span_index import SpanIndex
from stilltrue.text.words import Phrases


class Role(StrEnum):
    STANDING = auto()  # describes today
    LOG = auto()  # dated entries
    PLAN = auto()  # describes the future


class Reach(StrEnum):
    """What a note speaks for. Only the first kind lays anything down for the whole project."""

    PROJECT = auto()
    GUIDE = auto()  # one job: a skill, a command, a subagent
    WORK = auto()  # one piece of work, which is soon over
    SPEC = auto()  # what one feature had to do when it was built
    LIVING_SPEC = auto()  # what one feature does today
    MEMORY = auto()  # one thing that an agent noted for itself
    INDEX = auto()  # of decision records


class Kind(StrEnum):
    DECISION = auto()
    TASK = auto()
    STATEMENT = auto()


class Status(StrEnum):
    LIVE = auto()
    PROPOSED = auto()
    SUPERSEDED = auto()  # struck through, too
    REJECTED = auto()
    HISTORICAL = auto()  # under a history banner, in a finished plan, or in an older checkpoint


class Progress(StrEnum):
    OPEN = auto()
    STARTED = auto()
    DONE = auto()
    DROPPED = auto()


class Part(StrEnum):
    """What a passage is for, going by its section and its label."""

    BODY = auto()  # what is decided, or what is so today
    REASON = auto()  # context, rationale, consequences
    REJECTED = auto()
    HISTORY = auto()
    FUTURE = auto()  # next steps, ideas, open questions
    EXAMPLE = auto()
    CHECKLIST = auto()  # open by design, such as a definition of done
    OUT_OF_SCOPE = auto()
    FILES = auto()  # a plan's files to touch, or a checkpoint's generated files
    NAMES = auto()
    META = auto()  # an entry's status, date and links


class Shape(StrEnum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()  # a fenced or indented block, with its text as it is
    VALUE = auto()  # a string in JSON or YAML
    FILE = auto()  # an entry that is the whole file, as an ADR is


class Link(NamedTuple):
    target: str
    span: Span  # of the target, where the source spells it out
    label: Span


class Cell(NamedTuple):
    column: str
    prose: Prose


@dataclass(eq=False)
class Passage:
    """A heading, paragraph, list item, table row or code block. In `- **Queue**: Redis` the label is Queue.

    A row's label is its first cell. In a checkpoint's names, the label is the name and the body its path.
    """

    shape: Shape
    prose: Prose
    body: Prose
    label: Prose | None = None
    part: Part = Part.BODY
    headings: tuple[Prose, ...] = ()
    lead: "Passage | None" = None  # the item above a nested one, or the line that introduces a list
    cells: tuple[Cell, ...] = ()
    links: tuple[Link, ...] = ()
    language: str = ""  # of a code block
    emphases: tuple[Span, ...] = ()  # the text of bold and italic runs

    def label_in(self, labels: Phrases) -> bool:
        return self.label is not None and labels.exactly(bare_words(self.label))


class EntryId(NamedTuple):
    """`key` is equal for every spelling of one id: ADR-007, ADR 7 and adr-0007."""

    text: str
    key: tuple[str, str]
    span: Span


@dataclass(eq=False)
class Entry:
    """One decision, task or statement."""

    note: "Note" = field(repr=False)
    kind: Kind
    shape: Shape
    span: Span
    title: Prose
    passages: list[Passage] = field(repr=False)
    id: EntryId | None = None
    date: dt.datetime | None = None  # naive; midnight where the note gives no time
    status: Status = Status.LIVE
    status_at: Span | None = None  # the word that gives the status
    other_status_at: Span | None = None  # the word in a second status field, which says that it is live
    progress: Progress | None = None
    progress_at: Span | None = None  # the checkbox, emoji or word that gives it
    parent: "Entry | None" = field(default=None, repr=False)  # the task that a subtask belongs to
    comments: list[Span] = field(default_factory=list)  # HTML comments, such as check comments

    @property
    def live(self) -> bool:
        return self.status is Status.LIVE

    @property
    def document(self) -> Document:
        return self.note.document

    @property
    def location(self) -> Location:
        return self.document.at(self.title.span)

    @property
    def name(self) -> str:
        """What a message calls it: its id, or else its place."""
        return self.id.text if self.id else str(self.location)

    def passage_at(self, span: Span) -> Passage:
        """The passage that holds some of the span, or else the first."""
        if len(self.passages) == 1:
            return self.passages[0]
        return next(
            (each for each in self._passages.touching(span) if each.prose.span.overlaps(span)), self.passages[0]
        )

    @cached_property
    def _passages(self) -> SpanIndex[Passage]:
        return SpanIndex(self.passages, lambda passage: passage.prose.span)


class Problem(NamedTuple):
    """Why a note could not be read, or how a checkpoint breaks its schema."""

    message: str
    span: Span
    in_checkpoint: bool = False


class CheckpointForm(StrEnum):
    OPCHAIN = auto()
    SHORT = auto()
    MARKDOWN = auto()


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint's stamp. Of several stacked in one file, this is the newest."""

    name: str
    form: CheckpointForm
    span: Span
    turn: int | None = None
    date: dt.datetime | None = None
    commit: str | None = None
    status: str | None = None
    phase: str | None = None


@dataclass(eq=False)
class Note:
    document: Document
    role: Role
    folder: str = ""  # what it governs: "" for the whole repo, else a path that ends in "/"
    globs: tuple[str, ...] = ()  # narrower still, from a rule file's front matter
    entries: list[Entry] = field(default_factory=list, repr=False)
    problems: list[Problem] = field(default_factory=list)
    checkpoint: Checkpoint | None = None
    rulebook: bool = False  # instructions that an agent loads by itself, such as CLAUDE.md
    reach: Reach = Reach.PROJECT
    hops: int = 0  # how many `@` imports deep the agent goes from here
    english: bool = True
    historical: bool = False  # the whole note is a record, or a finished plan

    @property
    def path(self) -> str:
        return self.document.path

    @cached_property
    def has_open_tasks(self) -> bool:
        return any(entry.progress in (Progress.OPEN, Progress.STARTED) for entry in self.entries)

    def under(self, heading: Entry) -> list[Entry]:
        """The entries of a heading's section."""
        first = bisect_right(self.entries, heading.span.start, key=lambda each: each.span.start)
        later = (self.entries[index] for index in range(first, len(self.entries)))
        return list(takewhile(lambda each: heading.passages[0].prose in each.passages[0].headings, later))

    def entry_at(self, offset: int) -> Entry | None:
        """The innermost entry there."""
        near = self._entries.touching(Span(offset, offset))
        holding = [each for each in near if any(span.holds(offset) for span in (each.span, *each.comments))]
        return min(holding, key=lambda entry: entry.span.end - entry.span.start, default=None)

    @cached_property
    def _entries(self) -> SpanIndex[Entry]:
        return SpanIndex(
            self.entries, lambda entry: Span(entry.span.start, max(span.end for span in (entry.span, *entry.comments)))
        )
