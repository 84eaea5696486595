"""One file into a note. Reading never fails: what is wrong with a file is among the note's problems."""

import re
from operator import add
from typing import NamedTuple

from stilltrue.notes.discovery import Form, Source, guide_of
from stilltrue.notes.markdown_note import read_markdown
from stilltrue.notes.model import Note, Problem, Reach, Shape
from stilltrue.notes.structured_note import read_structured
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Document, Span
from stilltrue.text.errors import UnreadableError, reraise_if_debugging
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent

MAX_LINE_LENGTH = 50_000
MAX_LINES = 50_000
LANGUAGE_SAMPLE_WORDS = 1500
_CONFLICT_START = re.compile(r"^<{7}(?: [^\r\n]*)?(?=[\r\n])", re.MULTILINE)
_CONFLICT_END = re.compile(r"^>{7}(?:\s|$)", re.MULTILINE)
_FENCE = re.compile(r"^ *(?:```|~~~)", re.MULTILINE)


def read_note(document: Document, source: Source) -> Note:
    note = _empty(document, source)
    if conflict := _conflict_marker(document.lf_text):
        message = "This note holds merge conflict markers, so it is not checked. Finish the merge."
        note.problems.append(Problem(message, conflict))
        return note
    try:
        if document.path.lower().endswith((".json", ".yaml", ".yml")):
            read_structured(note)
        else:
            _check_lines(document)
            read_markdown(note, source)
    except UnreadableError as error:
        return unreadable_note(source, error)
    except Exception as error:
        reraise_if_debugging()
        return unreadable_note(source, UnreadableError(f"set off a bug in Stilltrue ({type(error).__name__}: {error})"))
    note.english = _is_english(note)
    return note


def unreadable_note(source: Source, error: UnreadableError) -> Note:
    note = _empty(Document(source.path, ""), source)
    advice = "Mend it, or list it under `exclude` in stilltrue.toml."
    note.problems.append(Problem(f"This note {error}, so it is not checked. {advice}", Span(0, 0)))
    return note


def _empty(document: Document, source: Source) -> Note:
    instructs = source.form is Form.RULEBOOK or (source.reach is Reach.GUIDE and guide_of(source.path) is not None)
    return Note(
        document,
        source.role,
        source.folder,
        rulebook=instructs,
        reach=source.reach,
        hops=source.hops,
    )


def _check_lines(document: Document) -> None:
    lines = document.lf_text.removesuffix("\n").split("\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise UnreadableError(f"has more than {MAX_LINES:,} lines")
    for number, line in enumerate(lines, 1):
        if len(line.removesuffix("\r")) > MAX_LINE_LENGTH:
            raise UnreadableError(f"has more than {MAX_LINE_LENGTH:,} characters on line {number}")


def _conflict_marker(text: str) -> Span | None:
    """Markers inside a code block are taken for an example of a conflict."""
    fences = done = 0
    for start in _CONFLICT_START.finditer(text) if "<" * 7 in text else ():
        fences, done = fences + len(_FENCE.findall(text, done, start.start())), start.start()
        if fences % 2 == 0:
            return Span(*start.span()) if _CONFLICT_END.search(text, start.end()) else None
    return None


def _is_english(note: Note) -> bool:
    totals = _Words()
    for passage in (passage for entry in note.entries for passage in entry.passages if passage.shape is not Shape.CODE):
        totals = _Words(*map(add, totals, _words_in(passage.prose.text)))
        if totals.all > LANGUAGE_SAMPLE_WORDS:
            break
    # A few names in another script leave a terse note English, though it has hardly any of the small words.
    in_other_script = totals.in_other_script if totals.in_other_script * 4 > totals.all else 0
    return totals.foreign + in_other_script <= max(totals.english, 1)


class _Words(NamedTuple):
    all: int = 0
    english: int = 0
    foreign: int = 0
    in_other_script: int = 0


@recent
def _words_in(text: str) -> _Words:
    # Each character of katakana or Hangul is a token, but a run of them is one word.
    tokens = Prose(re.sub(r"([\u30a0-\u30ff\uac00-\ud7af])[\u30a0-\u30ff\uac00-\ud7af]+", r"\1", text)).tokens
    words = [token.key for token in tokens if token.kind is TokenKind.WORD]
    english, foreign = WORDS["english"], WORDS["foreign"]
    return _Words(
        len(words),
        sum(word in english for word in words),
        sum(word in foreign for word in words),
        sum(word[0] > "\u036f" and word not in "年月日" for word in words),
    )
