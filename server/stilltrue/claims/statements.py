"""An entry's sentences, each with the label, the headings and the row that it stands in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypedDict

from stilltrue.claims.paths import plain_paths
from stilltrue.claims.vocabulary import Mention
from stilltrue.claims.words import WORDS, is_language
from stilltrue.language.clause import Clause, Phrase, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import tense
from stilltrue.language.reader import is_prohibition, read
from stilltrue.language.rules import lays_down
from stilltrue.language.words import Word
from stilltrue.notes.model import Entry, Kind, Note, Part, Passage, Role, Shape
from stilltrue.notes.status import title_cell
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_NOTHING = Prose("")
Run = Word | Phrase | Clause | Mention  # some of a sentence's tokens


class Place(TypedDict):
    """The fields that say where a claim is made."""

    entry: Entry
    sentence: Prose
    span: Span


@dataclass(frozen=True)
class Statement:
    entry: Entry
    passage: Passage
    sentence: Prose

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        # Only the opening is ruled out. In "lodash. Use the built-ins" the rest is advice.
        return read(self.sentence, forbidden=self.is_under_a_ban and self.sentence.start <= self.passage.body.start)

    @property
    def label(self) -> Prose | None:
        """The passage's label, for its first sentence: later ones go on to other things."""
        label, body = self.passage.label, self.passage.body
        return label if label and (self.sentence.start <= body.start or not body) else None

    @property
    def in_title(self) -> bool:
        return self.entry.kind is Kind.DECISION and self.sentence.span.overlaps(self.entry.title.span)

    @property
    def context(self) -> Iterator[Prose]:
        """What is above it, nearest first: the lines that introduce it, then its headings."""
        lead = self.passage.lead
        while lead:
            yield lead.label or _last_sentence(lead)
            lead = lead.lead
        yield from reversed(self.passage.headings)

    @property
    def above(self) -> Prose:
        """The nearest of those, or nothing."""
        return next(self.context, _NOTHING)

    @property
    def topics(self) -> Iterator[Prose]:
        """Its label, then what is above it."""
        return filter(None, (self.label, *self.context))

    @property
    def holding(self) -> Iterator[Clause]:
        return (each for each in self.clauses if each.holds)

    @cached_property
    def is_under_a_ban(self) -> bool:
        """True under "Don't:" or "Banned", in a column of that name, or after a cross."""
        passage = self.passage
        above = [Prose(cell.column) for cell in passage.cells[:1]]
        above += [self.above] if passage.shape is not Shape.HEADING else []
        return GRAMMAR["rules.crosses"].at(passage.prose.keys) > 0 or any(is_prohibition(each.text) for each in above)

    @property
    def is_general(self) -> bool:
        """False in the body of a log entry, and under a topic, where a rule may be about that subject alone."""
        entry = self.entry
        if entry.kind is Kind.DECISION and entry.note.role is Role.LOG and len(entry.passages) > 1:
            return self.in_title
        if _is_on_one_topic(entry.note):
            return False
        # A line's own "Don't:" says nothing of what the rule is about.
        label = self.passage.label
        topic = (None if label and is_prohibition(label.text) else label) or self.above
        if not topic or topic.start == entry.note.entries[0].title.start:
            return True
        words = bare_words(topic)
        is_a_rule = is_prohibition(topic.text) or lays_down(topic)
        return is_a_rule or any(map(is_language, words)) or WORDS["general_topics"].within(words)

    def span(self, first: int, stop: int) -> Span:
        """Of a run of the sentence's tokens."""
        return self.sentence.span_of(self.sentence.tokens[first], self.sentence.tokens[stop - 1])

    def span_of(self, run: Run) -> Span:
        return self.span(run.first, run.stop)

    def keys_of(self, run: Run) -> tuple[str, ...]:
        """With the small words, which a clause's or a phrase's own `keys` leave out."""
        return self.sentence.keys[run.first : run.stop]

    def paths_in(self, *runs: Run) -> tuple[str, ...]:
        return tuple(path for each in runs for path in plain_paths(self.sentence.tokens[each.first : each.stop]))

    def answers_to(self, label: Clause) -> Iterator[Clause]:
        """The clauses after its colon."""
        return (each for each in self.clauses if each.label is label)

    def at(self, words: Span | Run) -> Place:
        span = words if isinstance(words, Span) else self.span_of(words)
        return {"entry": self.entry, "sentence": self.sentence, "span": span}

    def phrases_at(self, token: int) -> Iterator[tuple[Clause, Phrase]]:
        """Several where clauses share a phrase."""
        return ((clause, phrase) for clause in self.clauses if (phrase := clause.phrase_at(token)))


def introduction(passage: Passage) -> Prose:
    """The sentence that leads into its list or its code block, or nothing."""
    return _last_sentence(passage.lead) if passage.lead else _NOTHING


def column_at(passage: Passage, span: Span) -> str:
    return next((cell.column for cell in passage.cells if cell.prose.span.overlaps(span)), "")


def _last_sentence(passage: Passage) -> Prose:
    return passage.prose.sentences[-1] if passage.prose else passage.prose


def _is_on_one_topic(note: Note) -> bool:
    """True for a file of rules with a title such as "Firmware rules", and no glob to say where that is."""
    title = note.entries[0]
    if "/rules/" not in note.path or note.globs or title.shape is not Shape.HEADING or is_prohibition(title.title.text):
        return False
    subjects = [word for word in bare_words(title.title) if word not in WORDS["general_topics"]]
    return bool(subjects) and not any(map(is_language, subjects))


def statements(entry: Entry, parts: Collection[Part] = (Part.BODY,)) -> Iterator[Statement]:
    """The sentences of an entry's prose. A row is read as its first two cells, or in a log as its decision."""
    for passage in entry.passages:
        if passage.part not in parts or passage.shape is Shape.CODE:
            continue
        prose = passage.prose
        is_titled = entry.kind is Kind.DECISION and prose.span.covers(entry.title.span)
        if passage.cells and entry.kind is Kind.DECISION and passage is entry.passages[0]:
            prose = prose.within(Span(entry.title.start, (title_cell(entry) or prose).span.end))
        elif passage.cells and passage.label:
            prose = prose.within(Span(prose.start, passage.body.span.end))
        elif is_titled and (passage is entry.passages[0] or not passage.label):
            prose = prose.within(Span(entry.title.start, prose.span.end))  # without its id and date
        yield from (Statement(entry, passage, sentence) for sentence in prose.sentences)


def statements_in(entry: Entry, passage: Passage) -> Iterator[Statement]:
    """All the sentences of a passage, with each cell of a row by itself."""
    for prose in [cell.prose for cell in passage.cells] or [passage.prose] if passage.shape is not Shape.CODE else ():
        yield from (Statement(entry, passage, sentence) for sentence in prose.sentences)


# Each reader asks in turn about the same entry, and then the same sentences.
@lru_cache(maxsize=4)
def assertions(entry: Entry) -> tuple[Statement, ...]:
    """The statements that can decide or describe something: in English, and in no task."""
    if not entry.note.english or entry.kind is Kind.TASK:
        return ()
    return tuple(each for each in statements(entry) if not _is_set_apart(each))


def is_a_rule(entry: Entry) -> bool:
    """True for "Never push to main" and "Dates must be UTC", as against a description."""
    first = next(statements(entry), None) if entry.shape is not Shape.HEADING else None
    return first is not None and (first.is_under_a_ban or lays_down(first.sentence))


def _is_set_apart(statement: Statement) -> bool:
    """True for a sentence in another language, or in a list that "for example" or "if" introduces."""
    sentence, lead = statement.sentence, introduction(statement.passage)
    foreign = NOTE_WORDS["foreign"]
    if len([key for key in sentence.keys if key in foreign or (key > "\u0370" and key.isalpha())]) > 2:
        return True
    return lead.text.endswith(":") and tense(lead) is not Tense.PRESENT
