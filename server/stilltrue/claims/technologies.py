"""The technologies that a statement names, each with how its clause governs it."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Mention, Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Phrase, Role, Stance
from stilltrue.language.narration import is_passing
from stilltrue.notes.model import Shape
from stilltrue.notes.words import bare_words


class Named(NamedTuple):
    clause: Clause
    phrase: Phrase
    mention: Mention
    stance: Stance | None

    @property
    def is_whole(self) -> bool:
        return self.phrase.ends_with(self.mention.end)

    @property
    def is_used(self) -> bool:
        return self.stance is not None and self.stance.uses


def technologies_in(statement: Statement, vocabulary: Vocabulary) -> Iterator[Named]:
    """Those in clauses that hold."""
    sentence = statement.sentence
    for mention in vocabulary.mentions(sentence):
        for clause, phrase in statement.phrases_at(mention.first):
            is_a_change = clause.is_refusal or clause.does("move", "replace", "drop", "choose")
            if clause.holds and (is_a_change or not is_passing(clause, sentence)):
                named = Named(clause, phrase, mention, phrase.stance)
                yield named._replace(stance=_stance(statement, named, vocabulary))
                break


def is_in_a_stack(statement: Statement) -> bool:
    """True in a list of what the project is built with."""
    return any(len(words) <= 5 and WORDS["stack"].within(words) for words in map(bare_words, statement.topics))


def _stance(statement: Statement, named: Named, vocabulary: Vocabulary) -> Stance | None:
    clause, phrase, mention, stance = named
    if phrase.role is Role.EXCEPTION:  # "no other ORM besides X"
        others = vocabulary.mentions(statement.sentence.between(clause.first, phrase.first))
        return Stance.USED if clause.is_refusal and phrase.first == mention.first and not others else None
    is_a_modifier = stance is Stance.USED and phrase.role is Role.SUBJECT and not named.is_whole
    if is_a_modifier or not phrase.opens_with(mention.first):
        return None
    if stance in (None, Stance.LISTED) and _opens_an_item_of_the_stack(statement, mention, vocabulary):
        return None if statement.clauses[0].is_refusal else Stance.LISTED
    return stance if stance is not Stance.LISTED or _is_listed(statement, named, vocabulary) else None


def _opens_an_item_of_the_stack(statement: Statement, mention: Mention, vocabulary: Vocabulary) -> bool:
    """ "- tenacity retries the calls"."""
    passage = statement.passage
    opens = passage.shape is Shape.ITEM and statement.span_of(mention).start <= passage.prose.start
    return opens and vocabulary.is_own(mention.technology) and is_in_a_stack(statement)


def _is_listed(statement: Statement, named: Named, vocabulary: Vocabulary) -> bool:
    """A name with no verb is in use only where the words around it ask what is."""
    clause, phrase, mention, _ = named
    jobs = (job.name for keys in _asking(statement, named) for job, _, _ in vocabulary.jobs_in(keys))
    names_job = any(job in mention.technology.jobs for job in jobs)
    if clause.verb:
        return names_job or bool(mention.version)
    if is_in_a_stack(statement):
        return named.is_whole or len(phrase.words) <= 4
    first = statement.clauses[0]
    opens = phrase.role is Role.OBJECT and (clause is first or (clause.label is first and not clause.aside))
    if names_job or not (opens and named.is_whole):
        return opens and named.is_whole
    is_said_for = bool(mention.version or phrase.only or any(clause.having(Role.PURPOSE, Role.AIM)))
    return not any(clause.having(Role.PLACE)) and (statement.in_title or (phrase is clause.phrases[0] and is_said_for))


def _asking(statement: Statement, named: Named) -> list[tuple[str, ...]]:
    """The other side of "is", or the label."""
    clause = named.clause
    if clause.verb:
        return [each.keys for each in clause.phrases if each.role is not named.phrase.role]
    labels = [each.keys for each in clause.label.phrases] if clause.label else []
    return [*labels, bare_words(statement.label)] if statement.label and not clause.is_label else labels
