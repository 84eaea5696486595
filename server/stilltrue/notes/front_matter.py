"""Front matter as labelled passages. It is read line by line, because `globs: *.ts` is common and is not YAML."""

import re

from stilltrue.notes.blocks import Block
from stilltrue.notes.model import Part, Passage, Shape
from stilltrue.notes.passages import Piece
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Document, Span, with_lf
from stilltrue.text.gaps import Cause, Gap, record
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import with_plain_spaces, with_straight_quotes

_FIELD = re.compile(r"^(?P<key>[\w-][\w -]*):(?P<value>.*(?:\n(?:[ \t\r]|- |(?=\n)).*)*)", re.MULTILINE)
_COMMENT = re.compile(r"""(?P<quoted>"[^"\n]*")|(?<!\S)#(?!\d).*""")
_GLOB = re.compile(r"(?:[^\s,\[\]{}]|\{[^{}]*\})+")
_CHOICES = re.compile(r"\{([^{}]*)\}")
_ALWAYS = {"alwaysapply": "true", "inclusion": "always", "trigger": "always_on"}
MAX_EXPANSIONS = 64


def read_front_matter(document: Document, span: Span | None) -> list[Piece]:
    pieces = []
    plain = with_straight_quotes(with_plain_spaces(with_lf(document.slice(span)))) if span else ""
    plain = _COMMENT.sub(lambda found: found["quoted"] or " " * len(found[0]), plain)
    text = Prose(re.sub("[\"']", " ", plain), span.start if span else 0)
    for field in _FIELD.finditer(text.text):
        prose, label, body = (text.cut(*field.span(group)) for group in (0, "key", "value"))
        passage = Passage(Shape.VALUE, prose, body, label, Part.META)
        pieces.append(Piece(Block(Shape.VALUE, prose.span, prose), passage))
    return pieces


def globs_in(path: str, front_matter: list[Piece]) -> tuple[str, ...]:
    """The files that a rule file applies to; nothing if it applies to all."""
    fields = {passage.label.text.lower(): passage.body.text for _, passage in front_matter if passage.label}
    # Cursor, Kiro and Windsurf each have a switch that sets the globs aside.
    if any(fields.get(key, "").strip().lower() == on for key, on in _ALWAYS.items()):
        return ()
    listed = [glob for key in WORDS.raw("glob_keys") for glob in _GLOB.findall(fields.get(key, ""))]
    globs = tuple(each for glob in listed if glob.strip("-|>") for each in expand_braces(glob))
    if {"**", "**/*", "*"} & set(globs):
        return ()
    if any(map(has_choices, globs)):
        record(too_many_choices(path))
    return globs


def has_choices(pattern: str) -> bool:
    return "{" in pattern and bool(_CHOICES.search(pattern))


def too_many_choices(path: str) -> Gap:
    message = f"Braces in {path} stand for more than {MAX_EXPANSIONS} paths, so those were not checked."
    return Gap(Cause.LIMIT, message, path)


def expand_braces(pattern: str) -> list[str]:
    """`a/{b,c}.md` gives `a/b.md` and `a/c.md`. Past the limit, the last braces are left as they are."""
    patterns = [pattern]
    while len(patterns) <= MAX_EXPANSIONS and _CHOICES.search(patterns[0]):
        patterns = [
            each[: found.start()] + choice.strip() + each[found.end() :]
            for each in patterns
            if (found := _CHOICES.search(each))
            for choice in found[1].split(",")
        ]
    return patterns
