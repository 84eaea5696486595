"""What the notes say of today's code, a sentence or a line at a time, and which of them hold a word."""

import posixpath
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from stilltrue.claims.references import relying_passages
from stilltrue.engine.snapshot import Snapshot
from stilltrue.features.advice.terms import Index, paths_in, terms_in
from stilltrue.language import narration
from stilltrue.language.grammar import GRAMMAR
from stilltrue.notes.model import Entry, Note, Part, Reach, Shape
from stilltrue.text.document import Location, Span
from stilltrue.text.prose import Prose

NAME = re.compile(r"(?:--)?[A-Za-z_$][\w$]*(?:[-:][A-Za-z]\w*)*")
NUMBER = re.compile(r"(?<![\w.#-])\d+(?:\.\d+)*")
LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|\w_\w|^--")
_LONGEST = 500  # characters; more is a story
_CODE_SPAN = re.compile(r"`([^`]+)`")
_DESCRIBING = (Reach.PROJECT, Reach.LIVING_SPEC, Reach.GUIDE)


@dataclass(eq=False)
class Saying:
    entry: Entry
    at: Location
    text: str
    section: Hashable  # the same for the lines of one code block, and for the prose under one heading
    in_block: bool

    @cached_property
    def names(self) -> set[str]:
        """What it spells as code."""
        quoted = NAME.findall(" ".join(_CODE_SPAN.findall(self.text)))
        return {*quoted, *filter(LOOKS_LIKE_CODE.search, NAME.findall(self.text))}

    @cached_property
    def files(self) -> set[str]:
        return set(paths_in(self.text))

    @cached_property
    def file_names(self) -> set[str]:
        return set(map(posixpath.basename, self.files))

    @cached_property
    def terms(self) -> frozenset[str]:
        """Without those of its paths, which say where and not what."""
        return terms_in(self.text) - terms_in(" ".join(each for each in self.files if "/" in each))

    @cached_property
    def figures(self) -> set[str]:
        """Those in words too, but for "one", which is mostly no figure."""
        spelt = (GRAMMAR.which_exactly("number", (word,)) for word in re.findall("[a-z]+", self.text.lower()))
        return {*NUMBER.findall(self.text), *(each for each in spelt if each not in ("", "1"))}

    def is_about(self, name: str, path: str) -> bool:
        """A plain word, or any name in an example, may be another of that name unless its file is given."""
        is_plain = self.in_block or not (LOOKS_LIKE_CODE.search(name) or f"{name}(" in self.text or name.isupper())
        return self.names_file(path) or not is_plain

    def relies_on(self, name: str) -> bool:
        """False where the words around it tell that it went, or rule it out."""
        start = self.text.find(name)
        return self.in_block or narration.relies_on(Prose(self.text), Span(start, start + len(name)), in_a_plan=False)

    def names_file(self, path: str) -> bool:
        return any(f"/{path}".endswith(f"/{each}") for each in self.files)


class Sayings(NamedTuple):
    all: list[Saying]
    by_term: Index[Saying]
    by_name: Index[Saying]  # of a file too

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Sayings":
        memo, notes = snapshot.tree.memo, snapshot.notes

        def indexed() -> Sayings:
            found = [each for note in notes for each in memo.get(("sayings", note.path), note, partial(_read, note))]
            by_name = Index(found, lambda each: each.names | each.file_names)
            return cls(found, Index(found, lambda each: each.terms), by_name)

        return memo.get("sayings", notes, indexed)


def _read(note: Note) -> list[Saying]:
    entries = note.entries if note.reach in _DESCRIBING else ()
    return [each for entry in entries if entry.live and entry.progress is None for each in _sayings_in(entry)]


def _sayings_in(entry: Entry) -> Iterator[Saying]:
    for passage in relying_passages(entry):
        prose, in_block = passage.prose, passage.shape is Shape.CODE
        if passage.part is Part.FUTURE:
            continue
        if in_block:
            pieces: Sequence[Prose] = [prose.cut(*line.span()) for line in re.finditer(".+", prose.text)]
        else:
            pieces = [prose] if passage.cells else prose.sentences
        section = passage if in_block else (entry.note, passage.headings[-1:])
        for each in pieces:
            if 0 < len(each.text) <= _LONGEST and (in_block or not narration.opens_in_past(each)):
                yield Saying(entry, entry.document.at(each.span), each.text, section, in_block)
