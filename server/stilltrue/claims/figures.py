"""Figures that an entry gives, with the words around them. What they are figures of, only the repository can tell."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stilltrue.claims.lexicon import Kind as TechnologyKind
from stilltrue.claims.lexicon import Technology
from stilltrue.claims.model import MAX_PLAIN_WORDS
from stilltrue.claims.near_miss import words_of
from stilltrue.claims.references import Reference, lines_of, relies_on, relying_blocks, relying_statements
from stilltrue.claims.statements import Statement
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import unit_of
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.narration import part_at
from stilltrue.language.stems import stems
from stilltrue.notes.dates import find_date
from stilltrue.notes.model import Entry, Kind, Role
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_LIKENESS = re.compile(
    r"(?:\.x)?(?:[-–](?:shaped|style|like|compatible|era)"
    r"|\+(?:/[\d.]+\+)? (?i:rules|style|idioms|patterns|conventions|features|syntax|APIs?)"
    r"|((?: [A-Z][\w/]+){0,2} (?:APIs?|syntax)| or \w+ features))\b"
)
REMARK = re.compile(r"[ \t](?:#|//|←|—)[ \t]")


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure(Reference):
    """A number, a version or a quoted value. Its span is the figure alone."""

    text: str
    words: frozenset[str] = frozenset()  # the stems of those near it
    topic: frozenset[str] = frozenset()  # and of the rest of its sentence, and its heading
    names: frozenset[str] = frozenset()  # the keys, constants and flags that it is given for
    paths: tuple[str, ...] = ()  # those in its sentence
    subject: tuple[str, ...] = ()  # the words just before it, in lower case
    technology: Technology | None = None  # the one whose version it would be
    unit: str = ""
    is_floor: bool = False
    is_quoted: bool = False  # it is part of some code, and so is about the name there or nothing
    may_be_a_version: bool = False
    may_be_ours: bool = False  # "Version: 1.4.0"

    @cached_property
    def gist(self) -> Hashable:
        """All that it says, wherever in its note it stands."""
        said = (getattr(self, name) for name in Figure.__annotations__)
        return *said, self.entry.note.folder, self.is_in_a_story

    @cached_property
    def is_in_a_story(self) -> bool:
        """A long sentence of a log reasons with many figures, and its words meet some name by chance."""
        return self.entry.note.role is Role.LOG and len(self.sentence.text.split()) > MAX_PLAIN_WORDS

    @property
    def is_in_code(self) -> bool:
        """True inside a command or an image's tag, which may only show the form."""
        token = self.sentence.tokens[self.sentence.index_at(self.span.start)]
        return token.kind is TokenKind.CODE and token.text.removeprefix("v") != self.text

    summary = "values"


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Reference):
    """How many things a folder holds, or how many lines a file has."""

    number: int
    number_at: Span
    path: str  # empty where only the noun names the folder
    noun: str
    kinds: frozenset[str]  # the stems of the noun's last word, and of the label
    of_lines: bool = False
    of_files: bool = False
    is_plain: bool = False  # the words can only mean all the files of that folder
    is_rough: bool = False  # "about 20"

    summary = "counts"


@dataclass(frozen=True, eq=False, kw_only=True)
class Denial(Reference):
    """Something is said not to be there."""

    path: str  # empty for tests

    summary = "paths"


def name_parts(text: str) -> tuple[str, ...]:
    """`maxLineLength` and `MAX_LINE_LENGTH` have the same."""
    return tuple(filter(str.isalpha, words_of(text)))


@lru_cache(maxsize=16384)
def name_stems(text: str) -> frozenset[str]:
    return stems(part for part in name_parts(text) if len(part) > 1)


def spelt_number(key: str) -> int:
    """3 for "three", and 0 for a word that is no number, or that is as often an article."""
    dimension, size = unit_of(key)
    return int(size) if dimension == "number" and size > 1 else 0


def unit_size(unit: str) -> tuple[str, float]:
    """Its dimension, and its size in seconds or bytes. ("", 1) for any other word."""
    return found if (found := unit_of(unit))[0] in ("time", "size", "share", "scale") else ("", 1)


@lru_cache(maxsize=4)
def describing_statements(entry: Entry) -> tuple[Statement, ...]:
    """The sentences that tell how things are, and the lines of code blocks that remark on something or set it."""
    role = entry.note.role
    if entry.kind is Kind.TASK or (role is not Role.STANDING and entry.kind is not Kind.DECISION):
        return ()
    # A dated sentence tells of its day.
    found = [each for each in relying_statements(entry) if each.in_title or not find_date(each.sentence.text)]
    for block in relying_blocks(entry) if role is Role.STANDING else ():
        for line in filter(None, (each.cut(0) for each in lines_of(block))):
            if block.language in WORDS["settings_formats"] or REMARK.search(line.text):
                found.append(Statement(entry, block, line))
    return tuple(found)


def is_stated(statement: Statement, span: Span) -> bool:
    """A limit is as much stated in "never more than 5" and "fails if it is below 5" as in "at most 5"."""
    part = part_at(statement.sentence, span)
    if not part or GRAMMAR["reference.after"].at(part.keys, part.index_at(span.end)):
        return False
    return relies_on(statement, span) or relies_on(statement, part.span_of(part.tokens[0]))


def line_of(statement: Statement) -> Prose:
    """The sentence, or all of its table row."""
    return statement.passage.prose if statement.passage.cells else statement.sentence


def is_a_likeness(text: str, end: int, technology: Technology | None) -> bool:
    """True after the version in "4.x-style" and "the Java 8 Time API", which tell what a thing is like."""
    found = _LIKENESS.match(text, end)
    return bool(found and (not found[1] or (technology and technology.kind is TechnologyKind.LANGUAGE)))
