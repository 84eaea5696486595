"""Names in the code that an entry relies on."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.references import (
    SymbolReference,
    introduces_the_present,
    relies_on,
    relying_passages,
    relying_statements,
)
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.narration import with_examples_as_facts
from stilltrue.notes.model import Entry, Part, Role, Shape
from stilltrue.text.document import Span
from stilltrue.text.prose import Token, TokenKind

MIN_NAME_LENGTH = 4
_NAME = r"[A-Za-z_$][A-Za-z0-9_$]*"
# `name`, `Class.method()`, `module::func(a, b)`, `<Component />`, `Type<T>`, `NAME = 3`
_SYMBOL = re.compile(
    rf"(?:new |await |[<@.])?(?P<path>{_NAME}(?:(?:\.|::|#){_NAME})*)(?:[(<\[].*|!| ?/?>| *[=:].*)?", re.DOTALL
)
_FILE = re.compile(
    r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|vue|[ch](?:pp)?|kt|swift|php|json|ya?ml|toml|md|txt|csv|html|css|sql|sh)$"
)
_VARIABLE = re.compile(r"^(?P<name>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)=[^\r\n]*", re.MULTILINE)
_KEY = re.compile(r"[a-z]+(?:-[a-z]+)+")
_SETTINGS = re.compile(r"\w\.(?:ya?ml|toml|jsonc?|ini|cfg|properties)\b")
_UNQUOTED = re.compile(r"_?[a-z]+[A-Z][A-Za-z0-9]*|_?[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    yield from _variables(entry)
    for statement in relying_statements(entry):
        sentence = statement.sentence
        # An example from the project's own code goes stale like any other name, and only those are reported.
        is_standing = entry.note.role is Role.STANDING
        plain = Statement(entry, statement.passage, with_examples_as_facts(sentence)) if is_standing else statement
        for index, token in enumerate(sentence.tokens):
            is_a_key = token.kind is TokenKind.CODE and _KEY.fullmatch(token.text) and _SETTINGS.search(sentence.text)
            if is_a_key and relies_on(statement, sentence.span_of(token)):
                yield SymbolReference(entry=entry, span=sentence.inner_span(token), sentence=sentence, name=token.text)
            symbol = _SYMBOL.fullmatch(token.text) if _may_be_code(statement, token) else None
            is_an_ending = token.text[0] == "." and token.text[1:].isalpha() and token.text.islower()
            if (
                symbol is None
                or is_an_ending
                or _FILE.search(token.text)
                or not relies_on(plain, sentence.span_of(token))
            ):
                continue
            if WORDS["programs"].at(sentence.keys, index + 1):  # "the `expect` program"
                continue
            start = sentence.inner_span(token).start
            for name in re.finditer(_NAME, symbol["path"]):
                # A framework reads `Admin__Key` into nested settings, and no code spells it.
                is_spelt = "__" not in name[0].strip("_")
                if is_spelt and len(name[0]) >= MIN_NAME_LENGTH and name[0].lower() not in WORDS["runtime_variables"]:
                    span = Span(*(start + symbol.start("path") + edge for edge in name.span()))
                    yield SymbolReference(entry=entry, span=span, sentence=sentence, name=name[0])


def _variables(entry: Entry) -> Iterator[SymbolReference]:
    """The names in a block of `NAME=value` lines."""
    for block in relying_passages(entry) if entry.note.role is Role.STANDING else ():
        if block.shape is Shape.CODE and introduces_the_present(block):
            for found in _VARIABLE.finditer(block.prose.text):
                span, line = Span(*found.span("name")).moved(block.prose.start), block.prose.cut(*found.span())
                yield SymbolReference(entry=entry, span=span, sentence=line, name=found["name"])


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
