"""Ids: which entry each one names, and which entries say that they replace others."""

import posixpath
import re
from collections.abc import Hashable, Iterator, Sequence
from enum import StrEnum, auto
from functools import cached_property, partial
from typing import NamedTuple

from stilltrue.claims.near_miss import words_of
from stilltrue.claims.reuse import Earlier, read_each
from stilltrue.claims.statements import Statement, column_at, statements_in
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Stance, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import tense
from stilltrue.language.reader import read
from stilltrue.notes.dates import leading_date
from stilltrue.notes.ids import file_number, id_key, ids_in
from stilltrue.notes.model import Entry, EntryId, Note, Part, Role, Shape
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.document import Location, Span
from stilltrue.text.memo import Memo
from stilltrue.text.prose import Prose, TokenKind

NEAR = 8  # tokens
_CITING_PARTS = (Part.BODY, Part.META, Part.REASON, Part.HISTORY)
_NAME = re.compile(r'["“][^"”]{8,120}["”]|[A-Z]{4,}(?: [A-Z]{2,})*(?=\s*(?:[—–:.,(]|$))')
_COINED = re.compile(r"[a-z]{3,}\d+|[A-Za-z][a-z]+[A-Z][A-Za-z0-9]+")
_PART_OF = re.compile(r"['’]|,? (?:§|(?:rule|section|item|clause|point|step|part|Decision) \w)")
_ANY_LOG = ("", "D", "ADR", "DEC")


class Relation(StrEnum):
    REPLACES = auto()
    AMENDS = auto()
    REPLACED_BY = auto()
    MENTIONS = auto()


class Citation(NamedTuple):
    entry: Entry
    id: EntryId
    relation: Relation = Relation.MENTIONS
    file: str | None = None  # where a link leads

    @property
    def location(self) -> Location:
        return self.entry.document.at(self.id.span)

    @property
    def is_a_pointer(self) -> bool:
        """True for "see D-17", which takes the entry to be written."""
        sentences = self.entry.passage_at(self.id.span).prose.sentences
        sentence = next((each for each in sentences if each.span.covers(self.id.span)), None)
        if sentence is None or tense(sentence) is Tense.UNREAL or WORDS["unwritten"].within(sentence.keys):
            return False
        return WORDS["pointers"].before(sentence.keys, sentence.index_at(self.id.span.start)) > 0


class Ids:
    def __init__(self, notes: Sequence[Note], memo: Memo) -> None:
        self._notes = notes
        self._memo = memo
        self.entries = [entry for note in notes for entry in note.entries if entry.id]
        self._by_number: dict[str, list[Entry]] = {}
        self._in_log: dict[tuple[str, tuple[str, str]], list[Entry]] = {}
        self._targets: dict[Hashable, list[Entry]] = {}
        for entry in self.entries:
            if entry.id:
                self._by_number.setdefault(entry.id.key[1], []).append(entry)
                self._in_log.setdefault((log_of(entry), entry.id.key), []).append(entry)

    @cached_property
    def citations(self) -> list[Citation]:
        """Everything in the notes that is spelt like an id, whether or not it names an entry."""
        read = (
            self._memo.get(("citations", note.path), note, partial(_citations, note, self._memo))
            for note in self._notes
        )
        return [citation for citations in read for citation in citations]

    def targets(self, citation: Citation) -> list[Entry]:
        """The entries that a citation names: those of its own log, or else of the nearest log that has the id."""
        log = log_of(citation.entry)
        if citation.file is None and (own := self._in_log.get((log, citation.id.key))):
            return own
        asked = (citation.id.key, citation.file, log, citation.entry.note.folder)
        if asked not in self._targets:
            self._targets[asked] = self._nearest(citation)
        return self._targets[asked]

    def _nearest(self, citation: Citation) -> list[Entry]:
        prefix, number = citation.id.key
        found = [
            entry
            for entry in self._by_number.get(number, [])
            if entry.id and (entry.id.key[0] == prefix or (prefix in _ANY_LOG and _is_loose(entry, prefix)))
        ]
        linked = [entry for entry in found if entry.note.path == citation.file]
        if citation.file and not linked:  # another folder has its own numbers, and a site's links start elsewhere
            found = [entry for entry in found if _may_be_linked(entry, citation.file)]
        if linked or not found:
            return linked
        nearest = max(self._nearness(citation, entry) for entry in found)
        found = [entry for entry in found if self._nearness(citation, entry) == nearest]
        # A bare number is an id only in its own log, or in a log of numbered items.
        return found if prefix or log_of(found[0]) == log_of(citation.entry) else []

    def target(self, citation: Citation) -> Entry | None:
        """None if it names no entry, or several."""
        found = self.targets(citation)
        return found[0] if len(found) == 1 else None

    def _nearness(self, citation: Citation, entry: Entry) -> tuple[bool, bool, int]:
        shared = posixpath.commonprefix([citation.entry.note.folder, entry.note.folder])
        same_prefix = entry.id is not None and entry.id.key[0] == citation.id.key[0]
        return same_prefix, log_of(entry) == log_of(citation.entry), 2 * len(shared) - len(entry.note.folder)


def log_of(entry: Entry) -> str:
    """Ids are unique within a file, or within a folder of ADRs."""
    return posixpath.dirname(entry.note.path) if entry.shape is Shape.FILE else entry.note.path


def says_it_is_replaced(entry: Entry) -> bool:
    said = [passage.prose.keys for passage in entry.passages]
    return any(
        "superseded" in keys or "amended" in keys or WORDS["citations.replaced_by"].within(keys) for keys in said
    )


def is_a_sequel(entry: Entry) -> bool:
    """True for an update to an entry, or a translation of it, which has the same id by right."""
    name_words = words_of(entry.note.path)[-2:-1] if entry.shape is Shape.FILE else ()
    return WORDS["sequels"].within((*entry.title.keys[:3], *entry.title.keys[-3:], *name_words))


def names_in_title(entry: Entry) -> Iterator[tuple[str, Span, bool]]:
    """The words of a decision's title that can only be names, each with whether the title turns it down."""
    title = entry.title
    names = [
        (index, token)
        for index, token in enumerate(title.tokens)
        if _COINED.fullmatch(token.text) or (token.kind is TokenKind.CODE and token.text.isidentifier())
    ]
    for clause in read(title) if names else ():
        for index, token in names:
            phrase = clause.phrase_at(index)
            if phrase and not (clause.negated or phrase.absent):
                is_refused = phrase.stance in (Stance.PASSED_OVER, Stance.DROPPED) and phrase.first == index
                yield token.text, title.span_of(token), is_refused


def _may_be_linked(entry: Entry, file: str) -> bool:
    """True if the link only has another folder, or only another title after the number."""
    folders, names = zip(posixpath.split(entry.note.path), posixpath.split(file), strict=True)
    return folders[0] == folders[1] or names[0] == names[1]


def _is_loose(entry: Entry, prefix: str) -> bool:
    """Item 12 of a log is cited as D12, and "decision 12" may mean ADR-12."""
    own = entry.id.key[0] if entry.id else None
    return entry.note.role is Role.LOG and (own == "" or (prefix in ("", "D") and own in _ANY_LOG))


def _citations(note: Note, memo: Memo) -> list[Citation]:
    earlier: Earlier = memo.get(("earlier citations", note.path), None, dict)
    return [each for found in read_each(note.entries, _cited_by, earlier).values() for each in found]


def _cited_by(entry: Entry) -> list[Citation]:
    related = {each.id.span: each for statement in _citing(entry) for each in _related(statement)}
    for passage in entry.passages:
        for each in ids_in(passage.prose) if passage.shape is not Shape.CODE else ():
            related.setdefault(each.span, Citation(entry, each))
    return [each for _, each in sorted(related.items()) if not (entry.id and each.id.span == entry.id.span)]


def _citing(entry: Entry) -> Iterator[Statement]:
    passages = (each for each in entry.passages if each.part in _CITING_PARTS)
    return (each for passage in passages for each in statements_in(entry, passage))


def _field_name(statement: Statement) -> tuple[str, ...]:
    """The column or the heading above a field that holds only ids, such as "Supersedes"."""
    if statement.passage.cells:
        return tuple(column_at(statement.passage, statement.sentence.span).split())
    return bare_words(statement.above) if statement.passage.part is Part.META else ()


def _verbs(statement: Statement) -> Iterator[tuple[Relation, int, int]]:
    """Each "supersedes" and the like that is said of the entry, with its first token and its stop."""
    keys, field = statement.sentence.keys, _field_name(statement)
    for relation in (Relation.REPLACES, Relation.AMENDS, Relation.REPLACED_BY):
        verbs = WORDS[f"citations.{relation}"]
        for first, stop in list(verbs.spans(keys)) or ([(0, 0)] if verbs.exactly(field) else []):
            if relation is Relation.REPLACED_BY or _heads_clause(statement, first):
                yield relation, first, stop


def _related(statement: Statement) -> Iterator[Citation]:
    for relation, first, stop in _verbs(statement):
        rest = statement.sentence.between(stop)
        in_part = WORDS["in_part"].within(statement.sentence.keys[max(0, first - 1) : stop + NEAR])
        for cited, file in _cited(statement, rest):
            is_a_part = _PART_OF.match(rest.text, cited.span.end - rest.start)
            softened = relation is Relation.REPLACES and (in_part or is_a_part)
            yield Citation(statement.entry, cited, Relation.AMENDS if softened else relation, file)


def _heads_clause(statement: Statement, first: int) -> bool:
    sentence, own = statement.sentence, statement.entry.id
    if own and first and sentence.tokens[first - 1].text == own.text:
        first -= 1
    # In "a join — rejected: reverses D-3" it is the rejected option that would.
    if tense(sentence.between(0, first + 1)) is Tense.UNREAL or NOTE_WORDS["rejections"].before(
        sentence.keys, max(0, first - 1)
    ):
        return False
    while first and sentence.keys[first - 1] in WORDS["before_citing"]:
        first -= 1
        if sentence.keys[first] in ("and", "which"):
            return not GRAMMAR["words.negation"].within(sentence.keys[:first])
    return first == 0 or sentence.tokens[first - 1].kind is TokenKind.MARK


def _cited(statement: Statement, rest: Prose) -> Iterator[tuple[EntryId, str | None]]:
    """The ids that a verb governs: with only small words before and between them."""
    if NOTE_WORDS["none"].at(rest.keys, rest.keys[:1] == (":",)) and not WORDS["numbered"].at(rest.keys):
        return
    done, prefix = rest.start, ""
    for cited, file in sorted(_ids_and_links(statement, rest), key=lambda pair: pair[0].span):
        between = rest.within(Span(done, cited.span.start)).keys
        if cited.span.start < done:
            continue
        if any(key not in WORDS["before_cited"] and key not in ",`&/" for key in between):
            return
        # In "D-1, item 2" and "ADR-24 D1" the second number is of a part of the first.
        if not (prefix and cited.key[0] != prefix and (not between or not cited.key[0])):
            prefix = cited.key[0]
            yield cited, file
        done = cited.span.end


def _ids_and_links(statement: Statement, rest: Prose) -> Iterator[tuple[EntryId, str | None]]:
    folder = posixpath.dirname(statement.entry.note.path)
    linked = []
    for link in statement.passage.links:
        label = rest.within(link.label)
        if label and (number := file_number(link.target)):
            own = next(ids_in(label), None)
            cited = EntryId(own.text if own else label.plain, own.key if own else id_key("ADR", number), label.span)
            linked.append(label.span)
            yield cited, posixpath.normpath(posixpath.join(folder, link.target.partition("#")[0]))
    yield from ((each, None) for each in ids_in(rest) if not any(span.overlaps(each.span) for span in linked))
    for index, token in enumerate(rest.tokens):
        numbered = index and rest.keys[index - 1] in WORDS["numbered"]
        if token.key.isdecimal() and (numbered or (len(token.key) == 4 and token.key[0] == "0")):
            yield EntryId(token.text, id_key("", token.key), rest.span_of(token)), None


def named_citations(entry: Entry) -> Iterator[tuple[Relation, Prose]]:
    """What an entry says it replaces or amends, where that is a date, a quoted title or a name in capitals."""
    verbs = (WORDS[f"citations.{relation}"] for relation in (Relation.REPLACES, Relation.AMENDS))
    if not any(each.within(passage.prose.keys) for each in verbs for passage in entry.passages):
        return
    for statement in _citing(entry):
        sentence = statement.sentence
        for relation, _, stop in _verbs(statement):
            while stop < len(sentence.keys) and sentence.keys[stop] in WORDS["before_cited"]:
                stop += 1
            rest = sentence.between(stop)
            date, name = leading_date(rest.text), _NAME.match(rest.text)
            if (date or name) and relation is not Relation.REPLACED_BY:
                yield relation, rest.cut(0, date.end if date else name.end() if name else 0)
