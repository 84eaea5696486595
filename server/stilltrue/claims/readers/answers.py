"""Any clause that answers a question, in the project's own words: "sessions expire after 30 minutes"."""

from collections.abc import Iterator

from stilltrue.claims.answers import Answer, names_in
from stilltrue.claims.model import Claim
from stilltrue.claims.readers.work import names_work
from stilltrue.claims.scoping import exceptions_to, scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Tense
from stilltrue.language.questions import question_of
from stilltrue.notes.model import Entry, Shape
from stilltrue.notes.parts import is_field

MAX_TOKENS = 40  # of a sentence
_SIGNS = frozenset("=<>[]{}:#")
MIN_TOKENS_OF_A_FRAGMENT = 3  # fewer only name a topic
MAX_CELLS = 2  # one cell of a matrix is not the whole value


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        sentence, passage = statement.sentence, statement.passage
        is_matrix = len(passage.cells) > MAX_CELLS and not statement.in_title
        is_caption = sentence.text.endswith(":") or (passage.shape is Shape.HEADING and not statement.in_title)
        if len(sentence.tokens) > MAX_TOKENS or is_matrix or is_caption or names_work(sentence):
            continue
        # What follows the first clause leans on it, or gives its reason.
        clause = next((each for each in statement.clauses if not (each.is_label or each.aside)), None)
        if clause is None or not _is_an_answer(statement, clause):
            continue
        label = tuple(key for each in clause.label.phrases for key in each.keys) if clause.label else ()
        is_keyed = bool(label) and not (is_field(label) or WORDS["per_section_keys"].exactly(label))
        is_bare = (
            clause.verb is None
            and not clause.is_refusal
            and not is_keyed
            and clause.stop - clause.first < MIN_TOKENS_OF_A_FRAGMENT
        )
        if not is_bare and (question := question_of(clause, names_in(sentence, vocabulary), with_label=is_keyed)):
            yield Answer(
                entry=entry,
                span=statement.span(clause.first, clause.stop),
                sentence=sentence,
                scope=scope_of(statement, clause, ignoring=question.stems, own_places=False),
                question=question,
                key=" ".join(label) if is_keyed and clause.verb is None else "",
                remarks=frozenset(
                    key for each in statement.clauses if each.aside for phrase in each.phrases for key in phrase.keys
                ),
            )


def _is_an_answer(statement: Statement, clause: Clause) -> bool:
    """True if all of it was understood: no word or sign is left over, and nothing takes it back."""
    if clause.reason or clause.unplaced or clause.tense is not Tense.PRESENT or (clause.label and clause.label.label):
        return False
    keys = statement.sentence.keys
    words = [word for phrase in clause.phrases for word in phrase.words]
    is_loose = any(
        word.has("roughly") or (clause.verb is None and word.key in WORDS["undecided"]) or word.key in _SIGNS
        for word in words
    )
    goes_on = keys[clause.stop : clause.stop + 1] in ((":",), ("→",), ("->",)) or (
        keys[clause.stop : clause.stop + 1] == ("–",) and keys[clause.stop - 1][:1].isdigit()
    )
    is_captioned = clause.label is not None and keys[clause.label.stop] not in (":", "|", "(") and not statement.label
    return not (is_loose or goes_on or is_captioned or any(exceptions_to(statement, clause)))
