"""What an entry says is not there: "There is no `Makefile`", "this project has no tests"."""

from collections.abc import Iterator

from stilltrue.claims.figures import WORDS, Denial
from stilltrue.claims.model import Claim
from stilltrue.claims.readers.paths import paths_in
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS as CLAIM_WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Tense
from stilltrue.notes.model import Entry
from stilltrue.notes.model import Role as NoteRole
from stilltrue.text.prose import TokenKind


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry) if entry.note.role is NoteRole.STANDING else ():
        for clause in statement.clauses:
            if clause.is_refusal and not statement.is_under_a_ban and _tells_what_there_is(statement, clause):
                for phrase in clause.having(Role.OBJECT, Role.SUBJECT):
                    if phrase.words and (phrase.absent or clause.negated):
                        yield from _denial(statement, phrase)


def _tells_what_there_is(statement: Statement, clause: Clause) -> bool:
    """Of the whole project, and as a fact. A bare "No X" may be a rule, unless it goes on from such a clause."""
    if clause.tense is not Tense.PRESENT or clause.modality is not Modality.FACT:
        return False
    others = (each for each in clause.phrases if each.role not in (Role.OBJECT, Role.SUBJECT))
    if not all(_is_the_project(each) for each in others):
        return False
    if clause.verb is None:
        earlier = [each for each in statement.clauses if each.first < clause.first and each.verb and each.is_refusal]
        return clause.has("yet") or any(_tells_what_there_is(statement, each) for each in earlier[-1:])
    subjects = list(clause.having(Role.SUBJECT))
    if clause.is_copula:
        return "there" in statement.sentence.keys[clause.first : clause.verb.stop]
    if clause.lemma == "have":
        return bool(subjects) and all(map(_is_the_project, subjects))
    return clause.verb.key in WORDS["existing"]


def _is_the_project(phrase: Phrase) -> bool:
    return all(key in CLAIM_WORDS["ourselves"] or key in WORDS["here"] for key in phrase.keys)


def _denial(statement: Statement, phrase: Phrase) -> Iterator[Denial]:
    sentence, span = statement.sentence, statement.span(phrase.words[0].first, phrase.stop)
    keys = tuple(key for key in phrase.keys if key not in WORDS["any_tests"] and key not in WORDS["existing"])
    first = sentence.tokens[phrase.words[0].first]
    if WORDS["tests"].exactly(keys):
        yield Denial(entry=statement.entry, span=span, sentence=sentence, path="")
    elif keys[1:] in ((), ("file",), ("folder",), ("directory",)):
        spelt = [path for path, _ in paths_in(sentence.within(span))]
        for path in spelt or ([first.text] if first.kind is TokenKind.CODE or first.text.endswith("file") else []):
            yield Denial(entry=statement.entry, span=span, sentence=sentence, path=path)
