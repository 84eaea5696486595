"""Whether two values can both fill one place in a clause. That rests on the values, the place and the verb."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from stilltrue.language.amounts import Amount
from stilltrue.language.clause import Clause, Modality, Phrase, Role
from stilltrue.language.questions import Question, Term, alternatives, deny_each_other

MAX_WORDS = 3  # more make a description, and not a value
_CODE = re.compile(r"([A-Z]+)\d+")
_DENYING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "non-", "dis", "a", "de")
_WHAT = {Role.OBJECT, Role.COMPLEMENT, Role.MEANS, Role.AGENT, Role.FAVOURED}
_WHERE = {Role.PLACE, Role.GOAL}


class Kinship(Enum):
    """What is known of two values, whatever is said about them. The first that fits counts."""

    RIVALS = auto()  # a thing has one or the other
    ALIKE = auto()  # of one kind, of which a thing may have several
    APART = auto()  # of two kinds, or one value in two spellings
    UNKNOWN = auto()


Knowledge = Callable[[str, str], Kinship]  # takes two stems


@dataclass(frozen=True)
class Value:
    """The terms in which a clause differs from another."""

    question: Question
    terms: list[Term]
    lost_its_verb: bool  # the other clause has only "is" or "uses"
    is_sole: bool  # one of the two words the question so that it has one answer

    def without(self, stems: Collection[str]) -> "Value":
        return replace(self, terms=[term for term in self.terms if term.stem not in stems]) if stems else self

    @cached_property
    def slot(self) -> Phrase | None:
        """The one phrase, or the first of the one list, that holds them all."""
        first = self.terms[0].phrase if self.terms else None
        is_one = first and all(
            each.phrase and not each.is_label and each.phrase.is_listed_with(first) for each in self.terms
        )
        return first if is_one else None

    @property
    def amounts(self) -> list[Amount]:
        return [term.amount for term in self.terms if term.amount and not term.is_a_number]

    @property
    def is_whole(self) -> bool:
        """False for the "cursor" of "cursor pagination"."""
        return all(term in self.terms or term.is_slight for term in self.question.terms if term.phrase is self.slot)

    @property
    def is_named(self) -> bool:
        """True for "Zephyr", "Route 53" and "a YAML file", and not for a description with a name in it."""
        return len(self.words) <= 2 and any(term.word.is_literal or term.stem.isupper() for term in self.terms)

    @property
    def is_known(self) -> bool:
        """True for a technology of the lexicon, or one of a set of alternatives."""
        return any(term.stem.isupper() or alternatives(term.stem) for term in self.terms)

    @property
    def is_one_name(self) -> bool:
        return len(self.words) == 1 and self.is_named and self.is_whole and "/" not in self.terms[0].stem

    @property
    def is_in_a_list(self) -> bool:
        slot = self.slot
        return slot is not None and any(
            each is not slot and each.is_listed_with(slot) for each in self.question.clause.phrases
        )

    @property
    def words(self) -> set[int]:
        return {term.word.first for term in self.terms}

    @property
    def names_its_subject(self) -> bool:
        """True where an amount tells one thing from another: "hourly backups are kept", "5 GB plans get support"."""
        term, clause = next(each for each in self.terms if each.amount), self.question.clause
        phrase = term.phrase
        if phrase is None or term.amount is None or term.is_label or phrase.role in (Role.CONDITION, Role.RELATIVE):
            return True
        is_subject = phrase.link is None and clause.is_before_the_verb(phrase)
        is_modifier = term.word is not phrase.words[-1] and (term.word.key.endswith("ly") or "-" in term.word.key)
        is_given = phrase.role is Role.OBJECT and (clause.does("give", "light") or self.question.verb is None)
        return (is_subject and term.amount.dimension not in ("share", "count")) or (is_modifier and not is_given)


def exclude_each_other(first: Value, second: Value, know: Knowledge) -> bool:
    values, clauses = (first, second), (first.question.clause, second.question.clause)
    if first.slot is None or second.slot is None:  # "is frozen" and "is unfrozen"
        is_predicate = all(each.slot is None or (each.is_whole and not each.slot.link) for each in values)
        if not (is_predicate and len(first.terms) == len(second.terms) == 1):
            return False
        are_states = all(each.passive or each.is_copula for each in clauses)
        are_rivals = are_states and _kinship(first, second, know) is Kinship.RIVALS
        return are_rivals or _are_opposites(first.terms[0], second.terms[0])
    kinship = _kinship(first, second, know)
    if kinship is Kinship.APART or any(len(each.words) > MAX_WORDS for each in values):
        return False
    if first.slot.only or second.slot.only:
        if any(each.lost_its_verb and not each.is_named for each in values):
            return False
        if Role.SUBJECT in (first.slot.role, second.slot.role):  # "only admins may"
            return first.slot.role is second.slot.role and any(each.modality is not Modality.FACT for each in clauses)
        return first.slot.role is second.slot.role or _fill_one_place(first, second, kinship)
    leaves_room = any(each.is_in_a_list for each in values) or any(
        each.modality is Modality.MAY or each.has("also") for each in clauses
    )
    if leaves_room or first.question.bound is not second.question.bound or not _fill_one_place(first, second, kinship):
        return False
    # A name that we do not know may be a part or a kind of one that we do: a cloud's service, a system's device.
    if kinship is Kinship.UNKNOWN and first.slot.role in _WHERE and first.is_known != second.is_known:
        return False
    is_loose = any(each.lost_its_verb for each in values) and not all(each.is_named for each in values)
    return (kinship is Kinship.RIVALS or not is_loose) and all(_is_chosen(each, kinship) for each in values)


def _fill_one_place(first: Value, second: Value, kinship: Kinship) -> bool:
    values = (first, second)
    slots = [each.slot for each in values if each.slot]
    roles = {slot.role for slot in slots}
    if Role.SUBJECT in roles:
        if kinship is Kinship.RIVALS and all(each.is_one_name and each.question.verb for each in values):
            return roles <= {Role.SUBJECT, Role.AGENT}  # "X sends the mail", "the mail is sent by Y"
        return len(roles) == 1 and all(each.question.verb is None for each in values)
    if kinship is Kinship.RIVALS and all(each.is_whole for each in values):
        return True
    for value, slot in zip(values, slots, strict=True):
        if value.question.verb is None and (slot.role in _WHAT or value.question.clause.does("move")):
            return True
    links = {slot.link.key for slot in slots if slot.link}
    if roles <= _WHERE and len(links) > 1:  # not "on Thursdays" and "at 06:00"
        return links <= {"in", "into", "to", "under"} and first.question.clause.does("settle")
    return len(roles) == 1 or roles <= _WHAT or roles <= _WHERE


def _kinship(first: Value, second: Value, know: Knowledge) -> Kinship:
    pairs = [(one, other) for one in first.terms for other in second.terms]
    # The lexicon may be sure of a name in one sentence and not in the other.
    is_same = any(
        one.word.text == other.word.text
        or not alternatives(one.stem).items().isdisjoint(alternatives(other.stem).items())
        for one, other in pairs
        if not (one.amount or other.amount)
    )
    paths = [
        any("/" in term.word.text and not term.word.text.isupper() for term in each.terms) for each in (first, second)
    ]
    if is_same or bool(first.amounts) != bool(second.amounts) or paths[0] != paths[1]:
        return Kinship.APART
    heads = _kinship_of(*pairs[-1], know)
    # Two nouns with their modifiers are as their heads are: "inclusive start" and "exclusive end".
    if heads is Kinship.APART or (len(first.words) > 1 and len(second.words) > 1):
        return heads
    found = {_kinship_of(one, other, know) for one, other in pairs} - {Kinship.APART}
    return next(each for each in Kinship if each in found or each is Kinship.UNKNOWN)


def _kinship_of(one: Term, other: Term, know: Knowledge) -> Kinship:
    if all(each.word.has("number") and each.phrase and each.phrase.link for each in (one, other)):
        return Kinship.RIVALS
    if "=" in one.stem or "=" in other.stem:  # `retries=3`
        return Kinship.RIVALS if one.stem.partition("=")[0] == other.stem.partition("=")[0] else Kinship.APART
    sets, others = alternatives(one.stem), alternatives(other.stem)
    if common := sets.keys() & others.keys():
        return Kinship.RIVALS if max(common) >= 0 else Kinship.ALIKE
    known = (
        Kinship.RIVALS
        if _are_opposites(one, other) or deny_each_other(one.stem, other.stem)
        else know(one.stem, other.stem)
    )
    if known is not Kinship.UNKNOWN or (sets and others):
        return Kinship.APART if known is Kinship.UNKNOWN else known
    # "A5" and "A6", or "WGS84" and "NAD83", are of one series.
    codes = [_CODE.fullmatch(each.word.text) for each in (one, other) if not each.stem.isupper()]
    return (
        Kinship.RIVALS if len(codes) == 2 and codes[0] and codes[1] and len(codes[0][1]) == len(codes[1][1]) else known
    )


def _are_opposites(one: Term, other: Term) -> bool:
    """ "Frozen" and "unfrozen", "case-sensitive" and "case-insensitive"."""
    is_compound = one.word.key.partition("-")[0] == other.word.key.partition("-")[0]
    short, long = sorted(
        (each.word.key.rpartition("-")[2] if is_compound else each.word.key for each in (one, other)), key=len
    )
    return len(short) > 3 and long.endswith(short) and long[: -len(short)] in _DENYING_PREFIXES


def _is_chosen(value: Value, kinship: Kinship) -> bool:
    """True if the clause gives that place one value, so that naming one rules out the others."""
    clause, slot = value.question.clause, value.slot
    are_rivals = kinship is Kinship.RIVALS
    if slot is None or slot.role is Role.MANNER or all(term.is_link for term in value.terms):
        return are_rivals
    if slot.role is Role.SUBJECT:
        return value.is_named and (are_rivals or (clause.is_copula and value.is_sole))
    is_a_state = clause.passive and clause.lemma in ("open", "close")  # "is closed on Saturday"
    if (clause.does("add") and not (clause.does("settle") and slot.link)) or slot.preposition == "for" or is_a_state:
        return False
    if clause.does("move", "replace"):
        return value.is_one_name or are_rivals
    if kinship is Kinship.ALIKE:
        return value.is_sole or (value.is_whole and _is_defined(clause, slot))
    if clause.is_linked:
        return _is_stated(value, slot, are_rivals=are_rivals)
    if slot.role is Role.OBJECT:
        return _is_its_object(value, slot, are_rivals=are_rivals)
    if slot.role in _WHAT or slot.preposition == "as":  # a means or a form
        return (
            are_rivals or clause.does("settle") or (value.is_named and (value.is_whole or slot.preposition == "with"))
        )
    if slot.role not in (*_WHERE, Role.SOURCE) or clause.does("settle"):
        return slot.role in (*_WHERE, Role.SOURCE)
    if clause.does("spread") and not clause.does("rest"):
        is_a_position = clause.does("show") and slot.role is Role.PLACE and not value.is_named
        is_a_level = slot.preposition == "at" and value.terms[-1].word.has("number")  # "at QoS 1"
        is_a_form = value.is_whole and slot.preposition == "in" and not clause.does("use")
        return are_rivals and (is_a_position or is_a_level or is_a_form)
    is_put_there = clause.does("rest") or (
        slot.preposition == "in" and value.is_one_name and any(clause.having(Role.OBJECT))
    )
    is_one = value.is_whole or value.is_named or _is_singular(slot, "the")
    return (are_rivals and is_one) or (value.is_named and is_put_there)


def _is_singular(phrase: Phrase, *articles: str) -> bool:
    return phrase.follows(*articles) and not phrase.keys[-1].endswith("s")


def _is_defined(clause: Clause, slot: Phrase) -> bool:
    """ "The fallback locale is French" says which one it is."""
    subjects = (each for each in clause.having(Role.SUBJECT) if len(each.words) > 1)
    return clause.is_copula and slot.role is Role.OBJECT and any(_is_singular(each, "the", "our") for each in subjects)


def _is_stated(value: Value, slot: Phrase, *, are_rivals: bool) -> bool:
    """ "The API is REST" has one answer. "Comments are public" leaves room for "comments are moderated"."""
    clause = value.question.clause
    if slot.role not in _WHAT:
        is_a_time = slot.preposition == "at" and all(each.word.has("number") for each in value.terms)
        is_a_home = slot.preposition == "in" and value.is_one_name and value.terms[0].word.has("code")
        return slot.role in _WHERE and (are_rivals or is_a_time or is_a_home)
    if clause.verb is None and clause.label is None:  # "Postgres for orders"
        return any(clause.having(Role.PURPOSE)) and (are_rivals or value.is_one_name)
    is_a_kind = any(word.key.endswith("-based") for word in slot.words) and not value.is_known
    is_sole = len(value.words) < MAX_WORDS if clause.label else value.is_sole  # more words define a term
    is_sole = is_sole or (_is_defined(clause, slot) and _is_singular(slot, "the"))
    word = value.terms[0].word
    is_a_flag = clause.is_copula and word.has("code") and word.text.istitle() and not slot.determiners  # "is `Secure`"
    return are_rivals or (value.is_named and (is_sole or not is_a_flag)) or ((is_a_kind or is_sole) and value.is_whole)


def _is_its_object(value: Value, slot: Phrase, *, are_rivals: bool) -> bool:
    """ "Errors return 422" has one answer. "Cache public pages" leaves room for "cache private pages"."""
    clause = value.question.clause
    if clause.does("need") and not value.is_whole:  # "requires Blender 4.2"
        return all(term.word.has("number") for term in value.terms)
    if not clause.does("give", "choose", "hold", "light") or (clause.passive and not clause.does("use", "choose")):
        is_manner = not clause.passive and len(slot.words) == 1 and any(clause.having(Role.SUBJECT))  # "fails open"
        # "Sort the queue oldest first".
        last = slot.words[-1]
        trails = value.terms[0].word is not slot.words[0] and (
            last.key == "first" or (clause.does("settle") and last is value.terms[-1].word)
        )
        is_one = _is_singular(slot, "a", "an") and not (clause.passive or clause.does("spread"))  # "carry a fixed rate"
        return are_rivals and (is_manner or trails or is_one)
    has_a_job = (
        any(clause.having(Role.PURPOSE, Role.AIM)) or not clause.does("use", "light") or clause.lemma == "go through"
    )
    is_its_part = any(each.preposition == "as" for each in clause.phrases) and value.is_whole
    return are_rivals or is_its_part or (value.is_named and (has_a_job or value.is_sole or not value.is_whole))
