"""Claims that something in the repository is there, and the sentences that can make them."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from stilltrue.claims.model import Observation
from stilltrue.claims.statements import Statement, column_at, introduction, statements, statements_in
from stilltrue.claims.words import WORDS
from stilltrue.language import narration
from stilltrue.language.clause import Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import opens_in_past, tense
from stilltrue.language.reader import is_prohibition
from stilltrue.language.words import words_of
from stilltrue.notes.dates import find_date
from stilltrue.notes.model import Entry, Kind, Note, Part, Passage, Progress, Role, Shape
from stilltrue.notes.parts import tasks_under
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

IDENTIFIER = r"[A-Za-z_$][A-Za-z0-9_$]*"
_RELYING_PARTS = {
    Role.STANDING: (Part.BODY, Part.REASON, Part.FILES, Part.NAMES, Part.FUTURE, Part.CHECKLIST, Part.OUT_OF_SCOPE),
    Role.PLAN: (Part.BODY, Part.FILES, Part.NAMES, Part.FUTURE, Part.OUT_OF_SCOPE),
    Role.LOG: (Part.BODY, Part.NAMES),
}
_COMMENT = re.compile(r"^[ \t]*(?:#|//) *(\S.{0,20})", re.MULTILINE)
_GOES_ELSEWHERE = re.compile(r"\bcd +[~/$<]|\bcd +\.\./\w|\b(?:ssh|mkdir|init|create)\b")


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference(Observation):
    """Only the repository's history can tell whether it ever was a real one."""

    @property
    def may_be_to_come(self) -> bool:
        """True in "the report will be in `x`" and "create `x`"."""
        words = words_of(self.sentence.text)
        return any(word.has("will", "unreal") or word.key in ("may", "shall", "create") for word in words)

    @property
    def inventory(self) -> Hashable:
        """The list, table or drawing in which it opens a line that describes it. None anywhere else."""
        entry, passage = self.entry, self.entry.passage_at(self.span)
        if passage.shape is Shape.CODE:
            return passage if isinstance(self, PathReference) and self.sentence.start == self.span.start else None
        first = passage.prose.opening
        opens = first is not None and passage.prose.inner_span(first).start == self.span.start
        is_listed = opens and passage.shape in (Shape.ITEM, Shape.ROW)
        return (entry.note, passage.headings, passage.lead, passage.shape) if is_listed else None

    @property
    def is_made_up(self) -> bool:
        """True if it may be an example or an output, or belong to another place, going by the words around it."""
        passage = self.entry.passage_at(self.span)
        around = (
            self.sentence,
            *(cell.prose for cell in passage.cells[:1]),
            introduction(passage),
            *passage.headings[-1:],
        )
        is_elsewhere = passage.shape is Shape.CODE and _GOES_ELSEWHERE.search(passage.prose.text)
        return self.may_be_to_come or bool(is_elsewhere) or any(map(narration.may_invent, around))


@dataclass(frozen=True, eq=False, kw_only=True)
class PathReference(Reference):
    path: str
    is_link: bool = False  # so it is relative to the note
    drawn_root: bool = False  # the drawing hangs from one folder, which may be the project's own
    drawn_under: str = ""  # in a tree drawing, the folders above it; `path` starts with them

    @property
    def is_an_argument(self) -> bool:
        """True in a command, past the program and the script that it runs."""
        if not self.sentence.span.overlaps(self.span):  # a link's target may stand past its sentence's last word
            return False
        token = self.sentence.tokens[self.sentence.index_at(self.span.start)]
        is_in_a_block = self.entry.passage_at(self.span).shape is Shape.CODE
        before = self.sentence.text[0 if is_in_a_block else token.start : self.span.start - self.sentence.start]
        return len(before.split()) > 2 or "/" in before.removesuffix("/")

    summary = "paths"


@dataclass(frozen=True, eq=False, kw_only=True)
class LinkReference(PathReference):
    """Its span is the path in the link's target, which may stand in a definition far from the entry."""

    link_at: Span
    is_link: bool = True

    def __post_init__(self) -> None:
        # A definition does not move with the entry, so a claim that was moved looks its place up again.
        links = self.entry.passage_at(self.sentence.span).links
        start = next((link.span.start for link in links if link.label == self.link_at), self.span.start)
        object.__setattr__(self, "span", self.span.moved(start - self.span.start))


@dataclass(frozen=True, eq=False, kw_only=True)
class SymbolReference(Reference):
    name: str
    is_a_bare_word: bool = False  # with no backticks, so it may be a product's name

    summary = "names"


@dataclass(frozen=True, eq=False, kw_only=True)
class CommandReference(Reference):
    runner: str  # as a manifest's scripts name it
    script: str
    command: str

    @property
    def is_only_a_script(self) -> bool:
        """False where the word could also be a package's program, as in `pnpm tsc`, `bun run tsc` and `uv run ruff`."""
        if self.runner in ("npm", "python"):
            runs = self.command.startswith(("npm", "pnpm")) and " run" in self.command
            return self.script != "env" and (runs or (self.runner == "npm" and ":" in self.script))
        return True

    summary = "commands"


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueReference(Reference):
    name: str
    value: str
    value_at: Span
    defines: bool  # spelt as a definition or a fact, not as an override such as DEBUG=1
    is_a_default: bool = False  # of an option that the line describes

    summary = "values"


# Each reader asks in turn about the same entry.
@lru_cache(maxsize=4)
def relying_passages(entry: Entry) -> tuple[Passage, ...]:
    """The passages that take what they name to be there today."""
    role = entry.note.role
    if role is Role.LOG:
        is_over = entry.kind is not Kind.DECISION or _reports_work(entry.title)
    else:
        is_over = is_in_a_report(entry)
    if is_over or entry.progress is Progress.DROPPED:
        return ()
    passages = (each for each in entry.passages if not _is_beside_the_present(role, each))
    return tuple(each for each in passages if each.part in _RELYING_PARTS[role] or _lists_what_is_built(entry, each))


def relying_blocks(entry: Entry) -> Iterator[Passage]:
    """The same for code blocks."""
    return (each for each in relying_passages(entry) if each.shape is Shape.CODE and _introduces_the_present(each))


def _is_beside_the_present(role: Role, passage: Passage) -> bool:
    """True for how a decision was tested in its day, and for a drawing of what is proposed."""
    if not passage.headings or not (role is Role.LOG or passage.shape is Shape.CODE):
        return False
    words = bare_words(passage.headings[-1])
    return "proposed" in words if passage.shape is Shape.CODE else WORDS["proofs"].exactly(words)


def is_in_a_report(entry: Entry) -> bool:
    """True under "Added:", in a plan's section that is done, or where line after line tells what was done."""
    passage = entry.passages[0]
    if entry.shape is Shape.VALUE or entry.progress is Progress.OPEN:
        return False
    parent = entry.parent
    if parent and (opens_in_past(parent.passages[0].body) or is_in_a_report(parent)):
        return True
    return not entry.note.rulebook and passage.headings[-1:] in _reports(entry.note)


@lru_cache(maxsize=8)
def _reports(note: Note) -> frozenset[tuple[Prose, ...]]:
    sections: dict[tuple[Prose, ...], list[bool]] = {}
    for passage in (entry.passages[0] for entry in note.entries if entry.shape in (Shape.ITEM, Shape.PARAGRAPH)):
        if passage.body:
            sections.setdefault(passage.headings[-1:], []).append(opens_in_past(passage.body))
    lines = (entry.passages[0] for entry in note.entries if note.role is Role.PLAN)
    statuses = (each for each in lines if each.shape is not Shape.ROW and each.label_in(NOTE_WORDS["status_labels"]))
    done = {each.headings[-1:] for each in statuses if NOTE_WORDS["progress.done"].exactly(bare_words(each.body))}
    return frozenset(heading for heading, past in sections.items() if sum(past) >= max(3, len(past) / 4)) | done


def _lists_what_is_built(entry: Entry, passage: Passage) -> bool:
    """In a rulebook, an undated "Done: …" describes the code as it stands. Elsewhere it reports a session's work."""
    if not entry.note.rulebook or passage.part is not Part.HISTORY or entry.date or find_date(passage.prose.text):
        return False
    leads = (each.label for each in (passage, passage.lead) if each and each.label)
    return any(tasks_under(bare_words(label)) is Progress.DONE for label in leads) and not _reports_work(passage.body)


def lines_of(block: Passage) -> list[Prose]:
    """With their indentation."""
    return [Prose(line[0], block.prose.start + line.start()) for line in re.finditer(r"[^\r\n]+", block.prose.text)]


@lru_cache(maxsize=4)
def relying_statements(entry: Entry) -> tuple[Statement, ...]:
    passages = relying_passages(entry)
    if entry.note.role is not Role.LOG:
        return tuple(each for passage in passages for each in statements_in(entry, passage))
    relying = set(passages)
    found = (each for each in statements(entry, _RELYING_PARTS[Role.LOG]) if each.passage in relying)
    return tuple(each for each in found if not _reports_work(each.sentence))


def relies_on(statement: Statement, span: Span) -> bool:
    """False where the words around a name narrate, imagine or rule it out."""
    sentence, passage = statement.sentence, statement.passage
    if passage.part in (Part.FILES, Part.NAMES) and passage.shape is Shape.VALUE:
        return span.start <= passage.prose.start + 1 and not GRAMMAR["reference.removal"].within(sentence.keys)
    if is_in_a_past_column(passage, span) or not _introduces_the_present(passage):
        return False
    if not narration.relies_on(sentence, span, in_a_plan=statement.entry.note.role is Role.PLAN):
        return False
    return not narration.says_it_is_gone(passage.prose, narration.part_at(sentence, span).span.end)


def with_own_examples(statement: Statement) -> Statement:
    """An example from the project itself goes stale like anything else, and only those are reported."""
    if statement.entry.note.role is not Role.STANDING:
        return statement
    return Statement(statement.entry, statement.passage, narration.with_examples_as_facts(statement.sentence))


def removed_paths(note: Note) -> list[tuple[Entry, str]]:
    """What stands in backticks in each sentence that tells of a removal."""
    return [
        (entry, token.text.rstrip("/*"))
        for entry in note.entries
        for passage in entry.passages
        if passage.shape is not Shape.CODE
        for sentence in passage.prose.sentences
        if GRAMMAR["reference.removal"].within(sentence.keys)
        for token in sentence.tokens
        if token.kind is TokenKind.CODE
    ]


def _introduces_the_present(passage: Passage) -> bool:
    """False for a code block or a list that "Before:" or "It will look like this:" introduces."""
    lead = passage.lead
    if passage.shape is Shape.CODE and _shows_what_not_to_do(passage):
        return False
    return not (lead and lead.shape is Shape.PARAGRAPH) or tense(introduction(passage)) is Tense.PRESENT


def _shows_what_not_to_do(block: Passage) -> bool:
    """True under "Wrong:", and with a comment such as "# ❌" in it."""
    captions = [Prose(found[1]) for found in _COMMENT.finditer(block.prose.text)]
    captions += [block.lead.prose] if block.lead and block.lead.shape is Shape.PARAGRAPH else []
    return any(map(is_a_bad_example, captions))


def is_a_bad_example(caption: Prose) -> bool:
    return bool(GRAMMAR["rules.crosses"].at(caption.keys) or WORDS["counterexamples"].at(caption.keys))


def rules_out(column: str) -> bool:
    """True for "Old", "Wrong" and "Avoid" at the head of a table."""
    head = Prose(column)
    return tense(head) is Tense.PAST or is_prohibition(column) or WORDS["counterexamples"].exactly(head.keys)


def is_in_a_past_column(passage: Passage, span: Span) -> bool:
    """Under "Old", and under "From" where there is a "To"."""
    if not passage.cells:
        return False
    column, heads = column_at(passage, span), {cell.column.partition(" ")[0] for cell in passage.cells}
    return rules_out(column) or (
        column.partition(" ")[0] in ("from", "before") and not heads.isdisjoint(("to", "after"))
    )


def _reports_work(prose: Prose) -> bool:
    words = bare_words(prose)
    return bool(words) and (words[0] in WORDS["work"] or opens_in_past(prose))
