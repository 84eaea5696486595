"""Indentation, quotes and semicolons."""

import re
from collections.abc import Iterator
from itertools import islice

from stilltrue.claims.figures import spelt_number
from stilltrue.claims.model import Aspect, Claim, Style
from stilltrue.claims.scoping import scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS, is_language
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.notes.model import Entry
from stilltrue.notes.words import bare_words

_TERM = re.compile(
    r"""(?<![\w/-])(?:(?P<width>[248]|two|four|eight)[- ]spaces?(?:[- ]indent\w*)?
          | (?P<tabs>tabs|tab[- ]indent\w*) | (?P<spaces>spaces)(?!\ (?:inside|within|around|after|before|between))
          | (?P<quotes>single|double)[- ]quot(?:es?|ed) | (?P<semicolons>semi-?colons?|semis)
          | indent(?:ation)?\s*:\s+(?P<keyed_width>[248])(?![- ]space)
          | quotes?\s*:\s+(?P<keyed_quotes>single|double)(?![- ]quot))\b""",
    re.VERBOSE | re.IGNORECASE,
)


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        sentence = statement.sentence
        terms = list(_TERM.finditer(sentence.text))
        if not terms or WORDS["not_code_style"].within(sentence.keys) or not _is_about_style(statement, terms):
            continue
        for term in terms if "optional" not in sentence.keys else ():
            for clause, phrase in islice(statement.phrases_at(sentence.index_at(sentence.start + term.end() - 1)), 1):
                is_binding = clause.holds and (clause.negated or clause.modality is not Modality.MAY)
                if is_binding and (reading := _reading(term, refused=_is_refused(statement, clause, phrase))):
                    span, scope = sentence.cut(*term.span()).span, scope_of(statement, clause, any_language=True)
                    yield Style(**statement.at(span), scope=scope, aspect=reading[0], value=reading[1])


def _is_about_style(statement: Statement, terms: list[re.Match[str]]) -> bool:
    """ "Tabs" and "spaces" are mostly about something else."""
    sentence, kinds = statement.sentence, {term.lastgroup for term in terms}
    is_ambiguous = kinds <= {"tabs"} or kinds <= {"spaces"}
    if len(kinds) > 1 or WORDS["indenting" if is_ambiguous else "style_words"].within(sentence.keys):
        return True
    clauses = [each for each in statement.clauses if not each.is_label]
    is_bare = all(
        word.has("everybody", "speaker", "mark", "number", "of")
        or word.key in WORDS["bare_style"]
        or is_language(word.key)
        or any(term.start() <= sentence.tokens[word.first].start < term.end() for term in terms)
        for clause in clauses
        for word in clause.words
    )
    topics = map(bare_words, statement.topics)
    is_told = any(each.does("use") for each in clauses) or any(WORDS["style_words"].within(words) for words in topics)
    return is_bare and (is_told or not is_ambiguous)


def _is_refused(statement: Statement, clause: Clause, phrase: Phrase) -> bool:
    if clause.is_label:  # "Semicolons: no"
        return any(each.is_no for each in statement.answers_to(clause))
    is_left_out = clause.does("drop", "defer") or (clause.verb is not None and clause.verb.key in ("omit", "omitted"))
    return phrase.absent or phrase.role in (Role.PASSED_OVER, Role.WITHOUT) or clause.negated != is_left_out


def _reading(term: re.Match[str], *, refused: bool) -> tuple[Aspect, str] | None:
    if term["semicolons"]:
        return Aspect.SEMICOLONS, "never" if refused else "always"
    if refused:
        gives_a_width = "space" in term.string.partition(";")[0]
        return (Aspect.INDENT, "spaces") if term["tabs"] and not gives_a_width else None
    if quotes := term["quotes"] or term["keyed_quotes"]:
        return Aspect.QUOTES, quotes.lower()
    width = (term["width"] or term["keyed_width"] or "").lower()
    return Aspect.INDENT, str(spelt_number(width) or width) or ("tabs" if term["tabs"] else "spaces")
