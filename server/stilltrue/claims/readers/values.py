"""The values that an entry gives to names in the code."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.references import ValueReference, relies_on, relying_statements
from stilltrue.claims.scoping import is_path
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.notes.model import Entry, Role
from stilltrue.text.document import Span
from stilltrue.text.prose import TokenKind

_NAME = r"[A-Za-z_$][A-Za-z0-9_$]*"
_LITERAL = r"""-?\d[\d_]*(?:,\d{3})*(?:\.\d+)?|"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse"""
_ASSIGNMENT = re.compile(rf"(?:const |{_NAME}\.)?(?P<name>{_NAME})(?P<sign> ?= ?|: )(?P<value>{_LITERAL});?")
_UNQUOTED = re.compile(r"[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry):
        sentence = statement.sentence
        for index, token in enumerate(sentence.tokens):
            # Without backticks, a log's names are mostly in a story.
            if token.kind is TokenKind.CODE or (entry.note.role is not Role.LOG and _UNQUOTED.search(token.text)):
                yield from (each for each in _value(statement, index) if relies_on(statement, sentence.span_of(token)))


def _value(statement: Statement, index: int) -> Iterator[ValueReference]:
    sentence = statement.sentence
    token = sentence.tokens[index]
    inner = sentence.inner_span(token)
    if WORDS["overrides"].before(sentence.keys, index) and statement.entry.note.role is not Role.LOG:
        return
    if assigned := _ASSIGNMENT.fullmatch(token.text):
        name, defines = assigned["name"], assigned["sign"] == " = "
        value_at = Span(*(inner.start + edge for edge in assigned.span("value")))
    else:
        # In a table the value is in the next cell, so look past the sentence.
        rest = statement.passage.prose.after(sentence.start + token.end, 16)
        if rest.keys[:1] == ("in",) and rest.tokens[1:2] and is_path(rest.tokens[1]):
            rest = rest.between(2)
        length = WORDS["assignments"].at(rest.keys)
        value = rest.tokens[length] if 0 < length < len(rest.tokens) else None
        after = rest.keys[length + 1 : length + 2]
        if (
            value is None
            or not re.fullmatch(_LITERAL, value.text)
            or (after and _continues(after[0], rest.cut(value.end).text))
        ):
            return
        name, defines, value_at = token.text.rpartition(".")[2], rest.keys[0] in ("=", "is"), rest.inner_span(value)
    if name.isidentifier():
        yield ValueReference(
            entry=statement.entry,
            span=Span(inner.start, max(inner.end, value_at.end)),
            sentence=sentence,
            name=name,
            value=statement.entry.document.slice(value_at),
            value_at=value_at,
            defines=defines,
        )


def _continues(key: str, text: str) -> bool:
    """True where the number is not the whole value: "2 minutes", "1,5", "3 to 5", "60%"."""
    return is_unit(key) or key in WORDS["ranges"] or key in ("%", "*", "×", "x", "k") or bool(re.match(r",\d", text))
