"""The values that an entry gives to names in the code."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.paths import is_path
from stilltrue.claims.references import IDENTIFIER, ValueReference, relies_on, relying_statements
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.language.words import is_compound
from stilltrue.notes.model import Entry, Role
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind

_LITERAL = r"""-?\d[\d_]*(?:,\d{3})*(?:\.\d+)?|"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse"""
_VALUE = re.compile(_LITERAL)
_DEFAULT = re.compile(rf"\b[Dd]efault(?:s to)?:? `?(?P<value>{_LITERAL})`?(?=[);]|, |\.?$)")
_ASSIGNMENT = re.compile(rf"(?:const |{IDENTIFIER}\.)?(?P<name>{IDENTIFIER})(?P<sign> ?= ?|: )(?P<value>{_LITERAL});?")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry):
        sentence = statement.sentence
        yield from _default(statement) if "efault" in sentence.text and entry.note.role is Role.STANDING else ()
        for index, token in enumerate(sentence.tokens) if _VALUE.search(statement.passage.prose.text) else ():
            # Without backticks, a log's names are mostly in a story.
            if token.kind is TokenKind.CODE or (entry.note.role is not Role.LOG and is_compound(token.text)):
                yield from (each for each in _value(statement, index) if relies_on(statement, sentence.span_of(token)))


def _default(statement: Statement) -> Iterator[ValueReference]:
    """In "`max_stops`: how many a route has (default: 12)", which opens with the name that it describes."""
    sentence, prose = statement.sentence, statement.passage.prose
    name = prose.opening
    found = list(_DEFAULT.finditer(sentence.text))
    if len(found) != 1 or not (name and name.kind is TokenKind.CODE and name.text.isidentifier()):
        return
    value_at, before = Span(*found[0].span("value")).moved(sentence.start), sentence.cut(0, found[0].start())
    names = {each.text for each in before.tokens if each.kind is TokenKind.CODE and each.text.isidentifier()}
    if sentence.start <= prose.inner_span(name).start and names == {name.text}:
        yield ValueReference(
            **statement.at(Span(prose.inner_span(name).start, value_at.end)),
            name=name.text,
            value=found[0]["value"],
            value_at=value_at,
            defines=True,
            is_a_default=True,
        )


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
        prose = statement.passage.prose
        keys, link = prose.keys, prose.index_at(sentence.start + token.end)
        link += 2 * (keys[link : link + 1] == ("in",) and any(map(is_path, prose.tokens[link + 1 : link + 2])))
        at = link + WORDS["assignments"].at(keys, link)
        if not (link < at < len(keys) and _VALUE.fullmatch(prose.tokens[at].text)) or _continues(prose, at + 1):
            return
        name, defines = token.text.rpartition(".")[2], keys[link] in ("=", "is")
        value_at = prose.inner_span(prose.tokens[at])
    if name.isidentifier():
        yield ValueReference(
            **statement.at(Span(inner.start, max(inner.end, value_at.end))),
            name=name,
            value=statement.entry.document.slice(value_at),
            value_at=value_at,
            defines=defines,
        )


def _continues(prose: Prose, stop: int) -> bool:
    """True where the number is not the whole value: "2 minutes", "1,5", "3 to 5", "60%"."""
    key, rest = "".join(prose.keys[stop : stop + 1]), prose.text[prose.tokens[stop - 1].end :][:2]
    is_a_fraction = rest[:1] == "," and rest[1:].isdigit()
    return is_a_fraction or is_unit(key) or key in WORDS["ranges"] or key in ("%", "*", "×", "x", "k")
