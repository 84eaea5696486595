"""Any clause that answers a question, in the project's own words: "sessions expire after 30 minutes"."""

from collections.abc import Iterator
from itertools import pairwise

from stilltrue.claims.answers import Answer, names_in
from stilltrue.claims.model import MAX_PLAIN_WORDS, Claim
from stilltrue.claims.readers.work import names_work
from stilltrue.claims.scoping import exceptions_to, scope_of
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Tense
from stilltrue.language.questions import is_a_switch, question_of
from stilltrue.notes.model import Entry, Shape
from stilltrue.notes.parts import is_field

_SIGNS = frozenset("=<>[]{}:#")
_TOPICS = (("what",), ("how",), ("why",))  # "What has been tested." only names what follows
MIN_WORDS_OF_A_FRAGMENT = 3
MAX_CELLS = 2  # one cell of a matrix is not the whole value


def read(entry: Entry, vocabulary: Vocabulary) -> Iterator[Claim]:
    for statement in assertions(entry):
        sentence, passage = statement.sentence, statement.passage
        is_matrix = len(passage.cells) > MAX_CELLS and not statement.in_title
        is_caption = sentence.text.endswith(":") or (passage.shape is Shape.HEADING and not statement.in_title)
        is_caption = is_caption or sentence.keys[:1] in _TOPICS
        is_cut_off = sentence.text.endswith(("...", "…"))
        if len(sentence.text.split()) > MAX_PLAIN_WORDS or is_matrix or is_caption or is_cut_off:
            continue
        # What follows the first clause leans on it, or gives its reason.
        clause = next((each for each in statement.clauses if not (each.is_label or each.aside)), None)
        if clause is None or not _is_an_answer(statement, clause):
            continue
        label = clause.label_keys
        is_keyed = bool(label) and not (is_field(label) or WORDS["per_section_keys"].exactly(label))
        if clause.verb is None and (names_work(sentence) or not _says_something(clause, is_keyed=is_keyed)):
            continue
        if question := question_of(clause, names_in(sentence, vocabulary), with_label=is_keyed):
            yield Answer(
                **statement.at(clause),
                scope=scope_of(statement, clause, ignoring=question.stems, own_places=False),
                question=question,
                key=" ".join(label) if is_keyed and clause.verb is None else "",
                remarks=frozenset(key for each in statement.clauses if each.aside for key in each.keys),
            )


def _says_something(fragment: Clause, *, is_keyed: bool) -> bool:
    """False for a bare topic, and for a date or a count with no subject."""
    words = fragment.words
    is_long_enough = len(words) >= MIN_WORDS_OF_A_FRAGMENT or (bool(words) and len(fragment.phrases) > 1)
    return is_keyed or fragment.is_refusal or (is_long_enough and not words[0].has("number"))


def _is_an_answer(statement: Statement, clause: Clause) -> bool:
    """True if all of it was understood: no word or sign is left over, and nothing takes it back."""
    if clause.reason or clause.unplaced or clause.tense is not Tense.PRESENT:
        return False
    if clause.verb and clause.verb.has("gerund") and clause.verb.first == clause.first and not statement.in_title:
        return False  # "Changing the policy" names an act, in a list of such
    keys = statement.sentence.keys
    words = clause.words
    is_loose = any(word.has("roughly") or word.key in _SIGNS for word in words)
    is_loose = is_loose or any(one.key in ("about", "around") and other.has("number") for one, other in pairwise(words))
    is_undecided = clause.verb is None and any(word.key in WORDS["undecided"] for word in words)
    following = "".join(keys[clause.stop : clause.stop + 1])
    goes_on = following in (":", "→", "->") or (following == "–" and keys[clause.stop - 1][:1].isdigit())
    if is_loose or is_undecided or goes_on or (clause.label and not _is_a_value(statement, clause, clause.label)):
        return False
    return not any(exceptions_to(statement, clause))


def _is_a_value(statement: Statement, clause: Clause, label: Clause) -> bool:
    """False after a caption and a dash, and for a day's report on one run: "smoke test: skipped"."""
    keys = statement.sentence.keys
    is_one_participle = clause.stop - clause.first == 1 and keys[clause.first].endswith("ed")
    is_a_report = is_one_participle and statement.entry.date and not statement.in_title
    start = statement.entry.title.start if statement.in_title else statement.passage.body.start
    opens = statement.sentence.start <= start
    is_keyed = statement.label is not None or (opens and keys[label.stop] in (":", "=", "|", "("))
    return is_keyed and not label.label and not (is_a_report and not is_a_switch(keys[clause.first]))
