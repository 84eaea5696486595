"""The files that a note has the agent load: its imports, and what it says to read."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.language.clause import Tense
from stilltrue.language.narration import tense
from stilltrue.language.reader import read
from stilltrue.notes.model import Note, Part, Passage, Shape
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_AT = re.compile(r"(?<![^\s*_])@(?P<path>(?:\\ |[^\s`#@*<>{}\"'(),;:|\\，。、）])*[\w/])")
_KIRO = re.compile(r"#\[\[file:(?P<path>[^\]:#]+)")
_PAGE = re.compile(r"(?<![\w/.:<>{}*~-])[\w.][\w./-]*\.(?:md|markdown)(?![\w/-])")
# How many imports deep each agent goes.
_HOPS = {"claude.md": 4, "claude.local.md": 4, "gemini.md": 5}


class Import(NamedTuple):
    written: str
    span: Span
    is_mention: bool = False  # the words say to read it
    is_optional: bool = False  # when the need arises, and not before all work

    def beside(self, note: Note) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(note.path), self.written))

    def places(self, note: Note) -> tuple[str, ...]:
        """Where an agent would find it. One that expands imports by itself looks only beside the note."""
        if note.hops and not self.is_mention:
            return (self.beside(note),)
        others = (posixpath.normpath(folder + self.written.lstrip("/")) for folder in (note.folder, ""))
        return self.beside(note), *others


def hops_from(path: str) -> int:
    """0 for a note whose agent expands no imports, as Codex does not in AGENTS.md."""
    name = "claude.md" if "/.claude/rules/" in f"/{path}" else path.rpartition("/")[2].lower()
    return _HOPS.get(name, 0)


def imports_in(note: Note) -> list[Import]:
    """Code spans, code blocks and comments import nothing."""
    found: list[Import] = []
    for entry in note.entries:
        for passage in (each for each in entry.passages if each.shape is not Shape.CODE):
            found += marked_in(note, passage)
            if note.rulebook and entry.live and passage.part not in (Part.HISTORY, Part.EXAMPLE, Part.REJECTED):
                found += _to_read(passage)
    return found


def marked_in(note: Note, passage: Passage) -> Iterator[Import]:
    prose = passage.prose
    if passage.shape is Shape.CODE or ("@" not in prose.text and "file:" not in prose.text):
        return
    code = [prose.span_of(token) for token in prose.tokens if token.kind is TokenKind.CODE]
    # The source, since `__init__.py` reads as emphasis.
    stop = note.document.line_span(note.document.line_of(prose.span.end)).end
    for pattern in (_AT, _KIRO):
        for found in pattern.finditer(note.document.text, max(0, prose.start - 3), stop):
            span = Span(*found.span("path"))
            if prose.within(span) and not any(each.overlaps(span) for each in code):
                yield Import(found["path"].replace("\\ ", " "), span)


def _to_read(passage: Passage) -> Iterator[Import]:
    pages = [
        Import(found[0], Span(*found.span()).moved(passage.prose.start), is_mention=True)
        for found in _PAGE.finditer(passage.prose.text)
    ]
    pages += (
        Import(unquote(link.target.partition("#")[0]), link.label, is_mention=True)
        for link in passage.links
        if ":" not in link.target
    )
    if not pages:
        return
    lead = passage.lead.prose.sentences[-1:] if passage.lead else ()
    above = (*lead, *passage.headings[-1:]) if passage.shape in (Shape.ITEM, Shape.ROW) else ()
    for page in pages:
        words = [*(each for each in passage.prose.sentences if each.span.overlaps(page.span)), *above]
        if any(map(_orders_to_read, words)):
            yield page._replace(is_optional=not any(WORDS["before_all"].within(each.keys) for each in words))


def _orders_to_read(sentence: Prose) -> bool:
    """A wrong yes only has one more of the project's pages checked, so the verb and its tense are enough."""
    return (
        WORDS["reading"].within(sentence.keys)
        and tense(sentence) is not Tense.PAST
        and not any(clause.negated for clause in read(sentence) if clause.lemma == "read")
    )
