"""Names in the code that an entry relies on."""

import re
from collections.abc import Iterator

from stilltrue.claims.model import Claim
from stilltrue.claims.passing import as_meant, in_passing, naming_statements
from stilltrue.claims.references import (
    IDENTIFIER,
    SymbolReference,
    lines_of,
    relying_blocks,
    with_own_examples,
)
from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.words import is_compound
from stilltrue.notes.model import Entry, Part, Passage, Role
from stilltrue.repo.code.declarations import PROGRAM_ENDINGS
from stilltrue.text.document import Span
from stilltrue.text.languages import ENDINGS, NOT_PROGRAMS, language_of
from stilltrue.text.prose import Token

MIN_NAME_LENGTH = 4
_NAME = re.compile(IDENTIFIER)
# `name`, `Class.method()`, `module::func(a, b)`, `<Component />`, `Type<T>`, `NAME = 3`
_SYMBOL = re.compile(
    rf"(?:new |await |[<@.])?(?P<path>{IDENTIFIER}(?:(?:\.|::|#){IDENTIFIER})*)(?:[(<\[].*|!| ?/?>| *[=:].*)?",
    re.DOTALL,
)
_VARIABLE = re.compile(r"^(?P<name>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)=[^\r\n]*", re.MULTILINE)
_TYPE = re.compile(r"[A-Z][a-z0-9]+[A-Z][a-z]\w+")
_CALL = re.compile(rf"(?<![\w$]){IDENTIFIER}(?=\()")
_IMPORTED = re.compile(rf"(?<![\w$/@'\"-]){_TYPE.pattern}")
_ENDINGS = (*PROGRAM_ENDINGS, ".toml", ".txt", ".csv")
_KEY = re.compile(r"[a-z]+(?:-[a-z]+)+")


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    is_standing = entry.note.role is Role.STANDING
    for block in relying_blocks(entry) if is_standing else ():
        for found in _VARIABLE.finditer(block.prose.text):
            span, line = Span(*found.span("name")).moved(block.prose.start), block.prose.cut(*found.span())
            yield SymbolReference(entry=entry, span=span, sentence=line, name=found["name"])
        yield from _in_sample(entry, block) if entry.note.rulebook else ()
    for statement in naming_statements(entry):
        sentence = statement.sentence
        plain = with_own_examples(statement)
        for index, token in _code_in(statement):
            is_a_key = _KEY.fullmatch(token.text) and any(map(_is_a_settings_file, sentence.tokens))
            if is_a_key:
                key = SymbolReference(**statement.at(sentence.inner_span(token)), name=token.text)
                yield from as_meant(key, statement)
            is_a_program = WORDS["programs"].at(sentence.keys, index + 1)  # "the `expect` program"
            for name in () if is_a_program else _names(token.text):
                span = Span(*name.span()).moved(sentence.inner_span(token).start)
                yield from as_meant(SymbolReference(**statement.at(span), name=name[0]), plain)
        # Only the history tells `OrderService` from "TypeScript".
        for token in sentence.tokens if statement.passage.part is not Part.NAMES else ():
            if token.key and _TYPE.fullmatch(token.text) and not vocabulary.named(token.text):
                word = SymbolReference(**statement.at(sentence.span_of(token)), name=token.text, is_a_bare_word=True)
                yield from in_passing(word, statement)


def _in_sample(entry: Entry, block: Passage) -> Iterator[SymbolReference]:
    """The functions of several words that sample code calls, and the types that it imports."""
    path = "sample" + ENDINGS.get(block.language, (f".{block.language}",))[0]
    for line in lines_of(block) if language_of(path) not in (None, *NOT_PROGRAMS) else ():
        is_an_import = line.text.startswith(("import ", "from ", "use ", "using "))
        for found in (_IMPORTED if is_an_import else _CALL).finditer(line.text.partition("//")[0].partition("#")[0]):
            if is_compound(found[0]):
                yield SymbolReference(
                    entry=entry, span=Span(*found.span()).moved(line.start), sentence=line, name=found[0]
                )


def _is_a_settings_file(token: Token) -> bool:
    return "." in token.text[1:] and token.text.rpartition(".")[2] in WORDS["settings_formats"]


def _names(code: str) -> Iterator[re.Match[str]]:
    symbol = _SYMBOL.fullmatch(code)
    is_an_ending = code[0] == "." and code[1:].isalpha() and code.islower()
    is_a_file = ("." in code and language_of(code) and code[-1].islower()) or code.endswith(_ENDINGS)
    if symbol is None or is_an_ending or is_a_file:
        return
    for name in _NAME.finditer(code, *symbol.span("path")):
        # A framework reads `Admin__Key` into nested settings, and no code spells it.
        is_spelt = "__" not in name[0].strip("_")
        if is_spelt and len(name[0]) >= MIN_NAME_LENGTH and name[0].lower() not in WORDS["runtime_variables"]:
            yield name


def _code_in(statement: Statement) -> Iterator[tuple[int, Token]]:
    # Without backticks, a log's names are mostly in a story.
    is_a_log = statement.entry.note.role is Role.LOG
    is_of_names = statement.passage.part is Part.NAMES
    for index, token in enumerate(statement.sentence.tokens):
        is_plain = token.text == token.key and "_" not in token.text and not is_of_names
        if not token.key or (not (is_plain or is_a_log) and _is_a_name(token, statement.passage)):
            yield index, token


def _is_a_name(token: Token, passage: Passage) -> bool:
    """Outside a list of names, "TypeScript" is none."""
    text = token.text
    if passage.part is Part.NAMES and text.isalpha():
        is_the_label = passage.label is not None and passage.label.text == text
        return token.key != "names" and (is_the_label or not text[1:].islower())
    return is_compound(text) and text.isidentifier() and ("_" in text or text[0].islower())
