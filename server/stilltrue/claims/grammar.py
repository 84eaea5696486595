"""The little grammar that claims need: clauses, tense, negation and the words that carry a subject."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice

from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry, Kind, Part, Passage, Shape
from stilltrue.notes.status import title_cell
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_OPENERS, _CLOSERS = ("(", "（"), (")", "）")
_BREAKS = frozenset({";", "；", "—", "–", "|"})


class Tense(Enum):
    PRESENT = auto()  # and commands
    PAST = auto()
    UNREAL = auto()  # planned, possible, asked about, or given as an example


@dataclass(frozen=True)
class Statement:
    """A sentence, with what it stands in."""

    entry: Entry
    passage: Passage
    sentence: Prose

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
            yield lead.label or (lead.prose.sentences[-1] if lead.prose else lead.prose)
            lead = lead.lead
        yield from reversed(self.passage.headings)

    @cached_property
    def forbids(self) -> bool:
        """True under "Don't:" or "Banned", or after a cross: what it names is ruled out."""
        keys = self.passage.prose.keys
        if keys and keys[0] in WORDS["crosses"]:
            return True
        above = [self.label, next(self.context, None) if self.passage.shape is not Shape.HEADING else None]
        return any(prose and _is_prohibition(bare_words(prose)) for prose in above)

    def forbids_at(self, offset: int) -> bool:
        """Only the opening is ruled out. In "lodash (too big, use the built-ins)" the rest is advice."""
        if not self.forbids:
            return False
        before = self.passage.body.keys[: self.passage.body.index_at(offset)]
        before = before[bool(before) and before[0] in WORDS["crosses"] :]
        return not WORDS["before_remedy"].within(before[WORDS["plain_use"].at(before) :])


def statements(entry: Entry, parts: Collection[Part] = (Part.BODY,)) -> Iterator[Statement]:
    """The sentences of an entry's prose. A row is read as its first two cells, or in a log as its decision."""
    for passage in entry.passages:
        if passage.part not in parts or passage.shape is Shape.CODE:
            continue
        prose = passage.prose
        if passage.cells and entry.kind is Kind.DECISION and passage is entry.passages[0]:
            prose = prose.within(Span(entry.title.start, (title_cell(entry) or prose).span.end))
        elif passage.cells and passage.label:
            prose = prose.within(Span(prose.start, passage.body.span.end))
        elif (
            entry.kind is Kind.DECISION
            and prose.span.covers(entry.title.span)
            and (passage is entry.passages[0] or not passage.label)
        ):
            prose = prose.within(Span(entry.title.start, prose.span.end))  # without its id and date
        yield from (Statement(entry, passage, sentence) for sentence in prose.sentences)


# Each reader asks in turn about the same entry, and then the same sentences.
@lru_cache(maxsize=4)
def assertions(entry: Entry) -> tuple[Statement, ...]:
    """The statements that can decide or describe something: in English, and in no task."""
    if not entry.note.english or entry.kind is Kind.TASK:
        return ()
    return tuple(each for each in statements(entry) if not _is_set_apart(each))


def lays_down(entry: Entry) -> bool:
    """True for a rule, as against a description: "Never push to main", "Dates must be UTC"."""
    if entry.shape is Shape.HEADING:
        return False
    return any(
        each.forbids
        or WORDS["rule_openers"].at(each.passage.body.keys)
        or WORDS["rule_words"].within(each.sentence.keys)
        for each in islice(statements(entry), 1)
    )


@lru_cache(maxsize=256)
def clauses(sentence: Prose) -> tuple[Prose, ...]:
    """The sentence cut at semicolons, dashes and words such as "because". Brackets stay in their clause."""
    return tuple(sentence.between(*cut) for cut in _clause_cuts(sentence.text))


def tense(prose: Prose, at: Span | None = None) -> Tense:
    """The tense of a sentence or clause. What is in brackets counts only for the words in and just before them."""
    index = next((i for i, token in enumerate(prose.tokens) if at and prose.start + token.end > at.start), -1)
    return _tense(prose.text, index)


def opens_in_past(sentence: Prose) -> bool:
    """True for "Added X; it …", where the first verb sets the time for all the clauses."""
    return _is_past_verb(sentence.keys, 0)


def is_conditional(sentence: Prose) -> bool:
    """True if the whole sentence hangs on an "if", or asks."""
    return sentence.text.endswith(("?", "？")) or WORDS["conditions"].within(sentence.keys)


def negation_before(keys: tuple[str, ...], index: int) -> bool:
    """True if a negation governs the verb at `index`: "never use", "do not ever import or add"."""
    while index > 0 and not WORDS["negations"].before(keys, index):
        if keys[index - 1] not in WORDS["between_negation_and_verb"]:
            return False
        index -= 1
    return index > 0


def segment_start(keys: tuple[str, ...], index: int) -> int:
    """Where the run of words that holds `index` starts: after the last comma, colon or bracket."""
    while index > 0 and keys[index - 1] not in WORDS["segment_ends"] and keys[index - 1] != ",":
        index -= 1
    return index


def segment_stop(keys: tuple[str, ...], index: int) -> int:
    while index < len(keys) and keys[index] not in WORDS["segment_ends"] and keys[index] != ",":
        index += 1
    return index


def stems(keys: Iterable[str]) -> frozenset[str]:
    """The words that carry meaning, cut so that "retained" meets "retain" and "limits" meets "limit"."""
    words = (word for key in keys for word in key.replace("_", "-").split("-") if word[:1].isalnum())
    return frozenset(stem(word) for word in words if word not in WORDS["small_words"])


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    word = word.removesuffix("'s")
    word = WORDS.which_exactly("same_word", (word,)) or word
    if not word.isalpha():
        return word
    for ending, left in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("e", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word[: -len(ending)] + left
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def _is_prohibition(words: tuple[str, ...]) -> bool:
    if len(words) > 8 or WORDS["mixed_advice"].within(words):
        return False
    ends_in_verb = WORDS["plain_use"].before(words, len(words))
    return bool(
        WORDS["prohibitions"].before(words, len(words))
        or WORDS["banned_things"].at(words)
        or (ends_in_verb and negation_before(words, len(words) - ends_in_verb))  # "Never install"
    )


def _is_set_apart(statement: Statement) -> bool:
    """True for a sentence in another language, or in a list that "for example" or "if" introduces."""
    sentence, lead = statement.sentence, statement.passage.lead
    if sum(key in NOTE_WORDS["foreign"] or (key[:1] > "\u036f" and key.isalpha()) for key in sentence.keys) > 2:
        return True
    return bool(
        lead and lead.prose and lead.prose.text.endswith(":") and tense(lead.prose.sentences[-1]) is not Tense.PRESENT
    )


@lru_cache(maxsize=16384)
def _clause_cuts(text: str) -> tuple[tuple[int, int], ...]:
    prose = Prose(text)
    keys = prose.keys
    cuts, start, depth = [], 0, 0
    for index, key in enumerate(keys):
        depth = max(0, depth + (key in _OPENERS) - (key in _CLOSERS))
        spaced_hyphen = key == "-" and text[prose.tokens[index].start - 1 : prose.tokens[index].end + 1] == " - "
        joins = key in WORDS["clause_openers"] and keys[index - 1] not in WORDS["before_excepting_but"]
        if not depth and (key in _BREAKS or spaced_hyphen or joins):
            cuts.append((start, index))
            start = index if joins else index + 1
    cuts.append((start, len(keys)))
    return tuple(cut for cut in cuts if cut[0] < cut[1])


@lru_cache(maxsize=16384)
def _tense(text: str, focus: int) -> Tense:
    prose = Prose(text)
    keys = _without_other_asides(prose, focus)
    if text.endswith(("?", "？")) or WORDS["unreal"].within(keys) or WORDS["conditions"].within(keys):
        return Tense.UNREAL
    openings = [0, *(index + 1 for index, key in enumerate(keys) if key in WORDS["before_finite_verb"])]
    is_past = WORDS["past"].within(keys) or any(_is_past_verb(keys, index) for index in openings)
    return Tense.PAST if is_past else Tense.PRESENT


def _is_past_verb(keys: tuple[str, ...], index: int) -> bool:
    """True for "Added …" and "we moved …". Not for "Validated with Zod", which leaves out an "is"."""
    while index < len(keys) and keys[index] and not keys[index][0].isalpha():
        index += 1
    word = keys[index] if index < len(keys) else ""
    if not (word in WORDS["irregular_past"] or (word.endswith("ed") and word.isalpha() and len(word) > 3)):
        return False
    is_passive = keys[index + 1 : index + 2] and keys[index + 1] in WORDS["after_participle"]
    is_adjective = WORDS["present_verbs"].within(keys[index + 2 : index + 4])  # "Failed jobs are …"
    return word not in WORDS["not_past"] and not is_passive and not is_adjective


def _without_other_asides(prose: Prose, focus: int) -> tuple[str, ...]:
    keys: list[str] = []
    opened = None
    for index, key in enumerate(prose.keys):
        if opened is None and key in _OPENERS:
            opened = index
        elif opened is not None and (key in _CLOSERS or index == len(prose.keys) - 1):
            aside = prose.tokens[opened : index + 1]
            remarks_on_focus = 0 < opened - focus <= 3 and not any(token.kind is TokenKind.CODE for token in aside)
            if focus >= 0 and (opened < focus <= index or remarks_on_focus):
                keys += prose.keys[opened : index + 1]
            opened = None
        elif opened is None:
            keys.append(key)
    return tuple(keys)
