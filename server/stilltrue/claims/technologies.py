"""The technologies that a statement names, each with how its clause governs it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.statements import Statement
from stilltrue.claims.vocabulary import Mention, Vocabulary
from stilltrue.claims.words import WORDS
from stilltrue.language.clause import Clause, Phrase, Role, Stance
from stilltrue.language.narration import is_passing
from stilltrue.notes.model import Shape
from stilltrue.notes.words import bare_words

_FLAG = re.compile(r" --?[a-z]")


class Named(NamedTuple):
    clause: Clause
    phrase: Phrase
    mention: Mention
    stance: Stance | None

    @property
    def is_whole(self) -> bool:
        return self.phrase.ends_with(self.mention.end)


def technologies_in(statement: Statement, vocabulary: Vocabulary) -> Iterator[Named]:
    """Those in clauses that hold."""
    sentence = statement.sentence
    for mention in vocabulary.mentions(sentence):
        if _FLAG.match(sentence.text, sentence.tokens[mention.end - 1].end):  # "python -m" is a command
            continue
        for clause, phrase in statement.phrases_at(mention.first):
            if clause.holds and (
                clause.is_refusal
                or clause.does("move", "replace", "drop", "choose")
                or not is_passing(clause, sentence)
            ):
                named = Named(clause, phrase, mention, phrase.stance)
                yield named._replace(stance=_stance(statement, named, vocabulary))
                break


def is_in_a_stack(statement: Statement) -> bool:
    """True in a list of what the project is built with."""
    above = (statement.label, *statement.context)
    return any(prose and len(words := bare_words(prose)) <= 5 and WORDS["stack"].within(words) for prose in above)


def _stance(statement: Statement, named: Named, vocabulary: Vocabulary) -> Stance | None:
    clause, phrase, mention, stance = named
    if phrase.role is Role.EXCEPTION:  # "no other ORM besides X"
        is_sole = (
            clause.is_refusal
            and phrase.first == mention.first
            and not any(vocabulary.mentions(statement.sentence.between(clause.first, phrase.first)))
        )
        return Stance.USED if is_sole else None
    if not phrase.opens_with(mention.first) or (
        stance is Stance.USED and phrase.role is Role.SUBJECT and not named.is_whole
    ):
        return None
    opens_item = (
        statement.passage.shape is Shape.ITEM
        and statement.span(mention.first, mention.stop).start <= statement.passage.prose.start
    )
    if (
        stance in (None, Stance.LISTED)
        and opens_item
        and vocabulary.is_own(mention.technology)
        and is_in_a_stack(statement)
    ):
        return (
            None if any(each.is_refusal for each in statement.clauses[:1]) else Stance.LISTED
        )  # "- tenacity retries the calls"
    return stance if stance is not Stance.LISTED or _is_listed(statement, named, vocabulary) else None


def _is_listed(statement: Statement, named: Named, vocabulary: Vocabulary) -> bool:
    """A name with no verb is in use only where the words around it ask what is."""
    clause, phrase, mention, _ = named
    asking = (
        [each for each in clause.phrases if each.role is not phrase.role]
        if clause.verb
        else clause.label.phrases
        if clause.label
        else []
    )
    keys = [each.keys for each in asking] + (
        [bare_words(statement.label)] if statement.label and not clause.verb and not clause.is_label else []
    )
    names_job = any(job.name in mention.technology.jobs for each in keys for job, _, _ in vocabulary.jobs_in(each))
    if clause.verb:
        return names_job or bool(mention.version)
    if is_in_a_stack(statement):
        return named.is_whole or len(phrase.words) <= 4
    opens = clause is statement.clauses[0] or (clause.label is statement.clauses[0] and not clause.aside)
    if not (named.is_whole and opens and phrase.role is Role.OBJECT) or (
        any(each.role is Role.PLACE and not each.stance for each in clause.phrases) and not names_job
    ):
        return False
    return names_job or (
        (phrase is clause.phrases[0] or statement.in_title)
        and bool(mention.version or statement.in_title or phrase.only or any(clause.having(Role.PURPOSE, Role.AIM)))
    )
