"""What an entry says is not there: "There is no `Makefile`", "this project has no tests"."""

from collections.abc import Iterator

from stilltrue.claims.figures import Denial
from stilltrue.claims.model import Claim
from stilltrue.claims.paths import files_in
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Tense
from stilltrue.notes.model import Entry
from stilltrue.notes.model import Role as NoteRole
from stilltrue.notes.words import WORDS as NOTE_WORDS
from stilltrue.notes.words import bare_words
from stilltrue.text.prose import TokenKind

_BROAD_LABELS = (WORDS["qualifiers.test"], NOTE_WORDS["banner_prefixes"])


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry) if entry.note.role is NoteRole.STANDING else ():
        for clause in (each for each in statement.clauses if each.is_refusal and not statement.is_under_a_ban):
            # "Exporter: there are no tests" is about a part.
            is_about_all = not clause.label or any(each.within(clause.label_keys) for each in _BROAD_LABELS)
            is_told = _tells_what_there_is(statement, clause)
            if is_about_all and (is_told or _is_under_testing(statement, clause)):
                for phrase in clause.having(Role.OBJECT, Role.SUBJECT):
                    if phrase.words and (phrase.absent or clause.negated):
                        yield from (each for each in _denial(statement, phrase) if is_told or not each.path)


def _is_under_testing(statement: Statement, clause: Clause) -> bool:
    """There, a bare "No tests." is a fact."""
    is_bare = clause.verb is None and not clause.aside and all(each.role is Role.OBJECT for each in clause.phrases)
    return is_bare and WORDS["qualifiers.test"].exactly(bare_words(statement.label or statement.above))


def _tells_what_there_is(statement: Statement, clause: Clause) -> bool:
    """Of the whole project, and as a fact. A bare "No X" may be a rule, unless it goes on from such a clause."""
    if clause.tense is not Tense.PRESENT or clause.modality is not Modality.FACT or not clause.phrases:
        return False
    others = (each for each in clause.phrases if each.role not in (Role.OBJECT, Role.SUBJECT))
    if not all(_is_the_project(each) for each in others):
        return False
    if clause.verb is None:
        earlier = [each for each in statement.clauses if each.first < clause.first and each.verb and each.is_refusal]
        is_said = clause.has("yet") or WORDS["being_there"].before(statement.sentence.keys, clause.phrases[-1].stop) > 0
        return is_said or any(_tells_what_there_is(statement, each) for each in earlier[-1:])
    subjects = list(clause.having(Role.SUBJECT))
    if clause.is_copula:
        return "there" in statement.sentence.keys[clause.first : clause.verb.stop]
    if clause.lemma == "have":
        return bool(subjects) and all(map(_is_the_project, subjects))
    return clause.verb.key in WORDS["being_there"]


def _is_the_project(phrase: Phrase) -> bool:
    return all(key in WORDS["ourselves"] for key in phrase.keys)


def _denial(statement: Statement, phrase: Phrase) -> Iterator[Denial]:
    sentence, span = statement.sentence, statement.span(phrase.words[0].first, phrase.stop)
    keys = tuple(key for key in phrase.keys if key not in WORDS["any_tests"] and key not in WORDS["being_there"])
    first = sentence.tokens[phrase.words[0].first]
    if WORDS["tests"].exactly(keys):
        yield Denial(**statement.at(span), path="")
    elif keys[1:] in ((), ("file",), ("folder",), ("directory",)):
        spelt = [path for path, _ in files_in(sentence.within(span))]
        for path in spelt or ([first.text] if first.kind is TokenKind.CODE or first.text.endswith("file") else []):
            yield Denial(**statement.at(span), path=path)
