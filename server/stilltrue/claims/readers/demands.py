"""A way of writing code that rules out its opposite: "named exports only", "the code stays synchronous"."""

from collections.abc import Iterator
from dataclasses import replace

from stilltrue.claims.code_bans import Thing, construct_ban, scope_of_code_ban
from stilltrue.claims.conventions import BansConstruct
from stilltrue.claims.doubts import Doubt
from stilltrue.claims.statements import Statement, assertions
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.claims.words import WORDS, is_language
from stilltrue.language.clause import Phrase, Role
from stilltrue.language.words import Word
from stilltrue.notes.model import Entry


def read(entry: Entry, _vocabulary: Vocabulary) -> Iterator[BansConstruct]:
    for statement in assertions(entry):
        keys = statement.sentence.keys
        for index, key in enumerate(keys):
            construct, length = WORDS.which("opposites", keys, index)
            for clause, phrase in statement.phrases_at(index) if construct else ():
                thing = Thing(clause, phrase, index, index + length, key, construct)
                if _is_asked_for(thing) and (claim := _demand(statement, thing)):
                    yield claim


def _is_asked_for(thing: Thing) -> bool:
    clause, role = thing.clause, thing.phrase.role
    # "Keep sync and async paths apart" expects both.
    is_one_of_two = any(each.joiner and each.role is role for each in clause.phrases) and bool(clause.verb)
    has_a_fitting_verb = clause.does("use") or (
        not is_one_of_two and (clause.is_linked or clause.does("choose", "hold", "write"))
    )
    is_asserted = clause.holds and not (clause.is_refusal or clause.reason)
    return is_asserted and role in (Role.OBJECT, Role.COMPLEMENT) and has_a_fitting_verb


def _demand(statement: Statement, thing: Thing) -> BansConstruct | None:
    clause, phrase = thing.clause, thing.phrase
    subjects = [each for each in clause.having(Role.SUBJECT, Role.OBJECT) if each is not phrase and not each.joiner]
    around = (word for each in (phrase, *subjects) for word in each.words if not thing.first <= word.first < thing.stop)
    parts = [word for word in around if _names_a_part(statement, word)]
    insists = _insists(thing, subjects)
    if not all(word.key in WORDS["parts"] for word in parts) or not (insists or _is_a_choice(statement, thing)):
        return None
    named = (each for each in subjects if parts and not statement.paths_in(each))
    scope = scope_of_code_ban(statement, clause.without(named), phrase)
    if scope is None:
        return None
    claim = construct_ban(statement, thing, scope)
    hedges = Doubt.LOCAL.when(bool(parts)) or Doubt.SOFT.when(not insists)
    return replace(claim, hedges=claim.hedges | hedges)


def _names_a_part(statement: Statement, word: Word) -> bool:
    """False for "the code", a language and a path, which the scope holds."""
    return not (word.has("broad", "filler") or is_language(word.key) or statement.paths_in(word))


def _insists(thing: Thing, subjects: list[Phrase]) -> bool:
    is_all = any(each.follows("all", "every") for each in subjects)
    is_only = thing.phrase.only or thing.text.endswith("-only")
    return is_all or is_only or thing.clause.has("always", "must") or thing.clause.does("hold", "stay")


def _is_a_choice(statement: Statement, thing: Thing) -> bool:
    """ "Use named exports", "Concurrency: synchronous". A bare "sync" is as often a verb or a feature."""
    clause, label = thing.clause, statement.label
    if thing.text in ("sync", "blocking"):
        return bool(clause.label and label and WORDS["general_topics"].within(label.keys))
    return bool(clause.verb or clause.label or statement.in_title or clause.first == 0)
