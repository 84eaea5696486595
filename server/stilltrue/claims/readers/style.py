"""Indentation, quotes and semicolons."""

import re
from collections.abc import Iterator

from stilltrue.claims.grammar import Statement, Tense, assertions, clauses, is_conditional, segment_start, tense
from stilltrue.claims.model import Aspect, Claim, Style
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.notes.model import Entry
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import Prose

_TERM = re.compile(
    r"""(?<![\w/-])(?:(?P<width>[248]|two|four|eight)[- ]spaces?(?:[- ]indent\w*)?
          | (?P<tabs>tabs|tab[- ]indent\w*) | (?P<spaces>spaces)
          | (?P<quotes>single|double)[- ]quot(?:es?|ed) | (?P<semicolons>semi-?colons?|semis)
          | indent(?:ation)?\s*:\s+(?P<keyed_width>[248])(?![- ]space)
          | quotes?\s*:\s+(?P<keyed_quotes>single|double)(?![- ]quot))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_WIDTHS = {"two": "2", "four": "4", "eight": "8"}


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        sentence = statement.sentence
        if not _TERM.search(sentence.text) or is_conditional(sentence) or WORDS["not_code_style"].within(sentence.keys):
            continue
        for clause in clauses(sentence):
            if tense(clause) is Tense.PRESENT and _is_about_style(statement):
                yield from _styles(statement, clause)


def _is_about_style(statement: Statement) -> bool:
    """ "Tabs" and "spaces" are mostly about something else."""
    sentence = statement.sentence
    kinds = {term.lastgroup for term in _TERM.finditer(sentence.text)}
    is_ambiguous = kinds <= {"tabs"} or kinds <= {"spaces"}
    if len(kinds) > 1 or WORDS["indenting" if is_ambiguous else "style_words"].within(sentence.keys):
        return True
    rest = Prose(_TERM.sub("", statement.passage.body.within(sentence.span).text)).keys
    is_bare = all(
        key in WORDS["bare_style"] or WORDS.which_exactly("languages", (key,)) or not key.isalpha() for key in rest
    )
    topics = [bare_words(prose) for prose in (statement.label, *statement.context) if prose]
    is_plain = not re.search(r"\btabs\b|(?<![\dor] )spaces", sentence.text, re.IGNORECASE)
    return is_bare and (is_plain or "use" in rest or any(WORDS["style_topics"].within(words) for words in topics))


def _styles(statement: Statement, clause: Prose) -> Iterator[Style]:
    terms = list(_TERM.finditer(clause.text))
    scopes_apart = len(scope_of(statement, clause, any_language=True).languages) > 1 and _repeats_an_aspect(terms)
    for term in terms:
        index = next(index for index, token in enumerate(clause.tokens) if token.end > term.start())
        before = clause.keys[segment_start(clause.keys, index) : index]
        after = clause.cut(term.end()).keys
        refused = (
            statement.forbids_at(clause.start + term.start())
            or WORDS["style_refusals"].within(before[-3:])
            or WORDS["refused"].at(after) > 0
        )
        if term["spaces"] and WORDS["after_other_spaces"].at(after):
            continue
        if WORDS["optional"].within(after[:3]) or not (reading := _reading(term, refused=refused)):
            continue
        yield Style(
            entry=statement.entry,
            span=clause.cut(*term.span()).span,
            sentence=statement.sentence,
            scope=scope_of(statement, _own_part(clause, term) if scopes_apart else clause, any_language=True),
            aspect=reading[0],
            value=reading[1],
        )


def _reading(term: re.Match[str], *, refused: bool) -> tuple[Aspect, str] | None:
    if term["semicolons"]:
        return Aspect.SEMICOLONS, "never" if refused else "always"
    if refused:
        return (Aspect.INDENT, "spaces") if term["tabs"] and not re.search("spaces?", term.string) else None
    if quotes := term["quotes"] or term["keyed_quotes"]:
        return Aspect.QUOTES, quotes.lower()
    width = (term["width"] or term["keyed_width"] or "").lower()
    return Aspect.INDENT, _WIDTHS.get(width, width) or ("tabs" if term["tabs"] else "spaces")


def _repeats_an_aspect(terms: list[re.Match[str]]) -> bool:
    aspects = [reading[0] for term in terms if (reading := _reading(term, refused=False))]
    return len(set(aspects)) < len(aspects)


def _own_part(clause: Prose, term: re.Match[str]) -> Prose:
    """In "4 spaces for Python, 2 spaces for TypeScript", the half that holds the term."""
    edges = [0, *(found.end() for found in re.finditer(r",| and ", clause.text)), len(clause.text)]
    return clause.cut(
        max(edge for edge in edges if edge <= term.start()), min(edge for edge in edges if edge >= term.end())
    )
