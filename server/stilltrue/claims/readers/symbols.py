"""Names in the code that an entry relies on, and the values that it gives them."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.references import SymbolReference, ValueReference, relies_on, relying_statements
from stilltrue.claims.scoping import is_path
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.amounts import is_unit
from stilltrue.notes.model import Entry, Part, Role
from stilltrue.text.document import Span
from stilltrue.text.prose import Token, TokenKind

MIN_NAME_LENGTH = 4
_NAME = r"[A-Za-z_$][A-Za-z0-9_$]*"
_LITERAL = r"""-?\d[\d_]*(?:,\d{3})*(?:\.\d+)?|"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse"""
# `name`, `Class.method()`, `module::func(a, b)`, `<Component />`, `Type<T>`, `NAME = 3`
_SYMBOL = re.compile(
    rf"(?:new |await |[<@.])?(?P<path>{_NAME}(?:(?:\.|::|#){_NAME})*)(?:[(<\[].*|!| ?/?>| *[=:].*)?", re.DOTALL
)
_ASSIGNMENT = re.compile(rf"(?:const |{_NAME}\.)?(?P<name>{_NAME})(?P<sign> ?= ?|: )(?P<value>{_LITERAL});?")
_FILE = re.compile(r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|vue|json|ya?ml|toml|md|txt|csv|html|css|sql|sh)$")
_UNQUOTED = re.compile(r"_?[a-z]+[A-Z][A-Za-z0-9]*|_?[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in relying_statements(entry):
        sentence = statement.sentence
        for index, token in enumerate(sentence.tokens):
            symbol = _SYMBOL.fullmatch(token.text) if _may_be_code(statement, token) else None
            if symbol is None or _FILE.search(token.text) or not relies_on(statement, sentence.span_of(token)):
                continue
            if WORDS["programs"].at(sentence.keys, index + 1):  # "the `expect` program"
                continue
            start = sentence.inner_span(token).start
            for name in re.finditer(_NAME, symbol["path"]):
                if len(name[0]) >= MIN_NAME_LENGTH and name[0].lower() not in WORDS["runtime_variables"]:
                    span = Span(*(start + symbol.start("path") + edge for edge in name.span()))
                    yield SymbolReference(entry=entry, span=span, sentence=sentence, name=name[0])
            yield from _value(statement, index)


def _may_be_code(statement: Statement, token: Token) -> bool:
    if token.kind is TokenKind.CODE:
        return True
    if statement.entry.note.role is Role.LOG:  # without backticks, a log's names are mostly in a story
        return False
    if statement.passage.label and statement.passage.label.text == token.text and token.key == "names":
        return False
    if token.kind is TokenKind.MARK or (token.text.isalpha() and token.text[1:].islower()):
        label = statement.passage.label
        return statement.passage.part is Part.NAMES and label is not None and label.text == token.text
    return bool(_UNQUOTED.fullmatch(token.text)) or (statement.passage.part is Part.NAMES and token.text.isalpha())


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
