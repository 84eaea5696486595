"""Whether two clauses answer one question differently: with yes and no, or with two values where only one can hold."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from stilltrue.language.clause import Modality, Role
from stilltrue.language.questions import Bound, Question, Term, alternatives
from stilltrue.language.stems import stem
from stilltrue.language.values import Knowledge, Value, exclude_each_other

_ORDERS = (stem("before"), stem("after"))
_TAKEN_UP = (Role.MEANS, Role.PURPOSE)


class Keys(NamedTuple):
    """What is left of a question without each part that could be its answer. Two disagree only if they share one."""

    asked: frozenset[Hashable]
    # Those without a subject that only says which thing is meant: "queue 7 keeps the jobs in Redis". Two of these
    # are about two things, so one counts only against a key that is asked: "only queue 1 may keep …".
    offered: frozenset[Hashable]


def keys_of(question: Question) -> Keys:
    terms = [term for term in question.terms if not term.is_slight]
    phrases = dict.fromkeys(term.phrase for term in terms if term.phrase and not term.is_label)
    answers = [[], *([term for term in terms if term.phrase and term.phrase.is_listed_with(each)] for each in phrases)]
    answers += [[term] for term in terms if term.amount or alternatives(term.stem)]
    topic = _topic(question, terms)
    asked, offered = {question.refused}, set[frozenset[str]]()
    for answer in answers:
        rest = [term for term in terms if term not in answer]
        keys = offered if answer and topic.issuperset(answer) else asked
        keys |= {frozenset(term.stem for term in rest), frozenset(term.stem for term in rest if term.phrase)}
    asked |= {key | question.refused for key in asked if question.refused}
    return Keys(frozenset(filter(None, asked)), frozenset(filter(None, offered)))


def _topic(question: Question, terms: list[Term]) -> set[Term]:
    """Its subject, unless that could be the answer: one word, an amount, what follows "only", or the X of "X is …"."""
    subject = {term for term in terms if term.phrase and term.phrase.role is Role.SUBJECT}
    is_named = question.has_one_answer or any(term.word.has("code", "name") or term.stem.isupper() for term in subject)
    is_an_answer = (is_named and question.verb is None) or any(
        (term.phrase and term.phrase.only) or (term.amount and not term.is_a_number) for term in subject
    )
    return set() if is_an_answer or question.refused or len({term.word.first for term in subject}) < 2 else subject


def disagreement(a: Question, b: Question, know: Knowledge) -> frozenset[str] | None:
    """The stems of the question, if they answer it differently."""
    shared = a.stems & b.stems
    if _is_reordered(a, b):  # "A before B" rules out "B before A", and not "B after A"
        is_plain = a.stems == b.stems and not (a.negated or b.negated) and not shared.isdisjoint(_ORDERS)
        return shared if is_plain else None
    if _is_reversed(a, b):
        return shared if a.stems == b.stems and a.clause.does("outrank") and not (a.negated or b.negated) else None
    if _is_redirected(a, b) or (a.negated and b.negated):
        return None
    if a.negated or b.negated:
        return shared if _denies(*((a, b) if a.negated else (b, a))) else None
    first, second = _value(a, b), _value(b, a)
    for one, other in ((first, second), (second, first)):
        if _turns_down(one, other):
            return shared | one.question.refused
        # "X only" against "X and Y".
        is_sole = not one.terms and any(each.only and each.role is Role.OBJECT for each in one.question.clause.phrases)
        is_sole = is_sole and not any(each.joiner for each in one.question.clause.having(Role.OBJECT))
        if is_sole and other.slot and other.slot.joiner and other.slot.role is Role.OBJECT and other.is_whole:
            return shared
    first, second = first.without(b.refused), second.without(a.refused)
    # Two that each turn something else down answer two questions.
    if (a.refused and b.refused and not (a.clause.does("move") and b.clause.does("move"))) or not (
        shared and first.terms and second.terms
    ):
        return None
    are_amounts = (first.amounts or second.amounts) and all(
        any(term.amount for term in each.terms) for each in (first, second)
    )
    is_clash = _amounts_clash(first, second) if are_amounts else exclude_each_other(first, second, know)
    return shared if is_clash else None


def _turns_down(one: Value, other: Value) -> bool:
    """ "Y instead of X", or "moved from X to Y", against "X"."""
    clause, refused = other.question.clause, one.question.refused
    is_a_statement = clause.verb or clause.label or clause.phrases[1:]  # and not a bare run of nouns
    if not (refused and is_a_statement and one.slot and other.terms and one.is_whole == other.is_whole):
        return False
    has_its_verb = other.question.verb is None or one.question.verb or one.question.clause.does("move", "replace")
    return bool(has_its_verb) and {term.stem for term in other.terms} == refused - one.question.stems


def _rest(question: Question, other: Question) -> Iterator[Term]:
    return (term for term in question.terms if term.stem not in other.stems and not term.is_slight)


def _value(question: Question, other: Question) -> Value:
    """ "Fields are big-endian" speaks of however they are encoded, but not of how they are shown."""
    rest = list(_rest(question, other))
    kept = [term for term in rest if term.phrase or other.verb or term.word.has("to show", "to add") or len(rest) == 1]
    return Value(question, kept, len(kept) < len(rest), question.has_one_answer or other.has_one_answer)


def _moves(a: Question, b: Question, first: Role, second: Role) -> bool:
    """True if a word has the first role in one, and the second in the other."""
    return bool((a.stems_as(first) - a.stems_as(second)) & (b.stems_as(second) - b.stems_as(first)))


def _is_reversed(a: Question, b: Question) -> bool:
    """True for "A calls B" and "B calls A"."""
    return _moves(a, b, Role.SUBJECT, Role.OBJECT) and _moves(b, a, Role.SUBJECT, Role.OBJECT)


def _is_redirected(a: Question, b: Question) -> bool:
    """True for "to main" and "from main". Not for "visible to" and "hidden from"."""
    is_shown = a.verb is not None and a.verb.stem == stem("show")
    return not is_shown and (_moves(a, b, Role.GOAL, Role.SOURCE) or _moves(b, a, Role.GOAL, Role.SOURCE))


def _is_reordered(a: Question, b: Question) -> bool:
    """True if each gives the time by what the other is about."""
    return all(one.stems_as(Role.TIME) & (other.stems - other.stems_as(Role.TIME)) for one, other in ((a, b), (b, a)))


def _denies(no: Question, yes: Question) -> bool:
    """A denial with more words is about less. One with fewer may have the other for its exception."""
    if any(term.stem != "ceiling" for term in _rest(no, yes)) or (
        no.clause.modality is Modality.NEED_NOT and yes.clause.modality is not Modality.MUST
    ):
        return False
    rest = list(_rest(yes, no))
    if "ceiling" in no.stems - yes.stems:  # "there is no level cap"
        return yes.bound is Bound.CEILING and all(term.amount for term in rest)
    if no.verb is None and rest == [yes.verb]:  # "X is gone from the form" and "guard the form with X"
        is_there = yes.clause.does("show") or (no.clause.does("defer") and yes.clause.has("changed"))
        is_there = is_there or bool(no.stems_as(Role.SOURCE) & yes.stems_as(Role.SUBJECT))
        roles = (*_TAKEN_UP, Role.OBJECT) if is_there else _TAKEN_UP
        return any(no.stems_as(Role.OBJECT) & yes.stems_as(role) for role in roles)
    # "Links never expire" and "links expire after 7 days".
    timed = {term.phrase for term in rest if term.amount and term.phrase and term.phrase.role is not Role.CONDITION}
    return all(no.verb and term.phrase in timed and (term.amount or term.is_link) for term in rest)


def _amounts_clash(first: Value, second: Value) -> bool:
    values = (first, second)
    amounts = [[term.amount for term in each.terms if term.amount] for each in values]
    others = [[term for term in each.terms if not term.amount] for each in values]
    if any(len(each) > 1 for each in amounts) or any(each.names_its_subject for each in values) or all(others):
        return False
    # "Length: 100" leaves out what "120 characters" counts.
    is_bare = not (first.amounts and second.amounts)
    if not all(
        term.is_link or (is_bare and each.slot) for each, terms in zip(values, others, strict=True) for term in terms
    ):
        return False
    (one,), (other,) = amounts
    if one.dimension != other.dimension or one.equals(other):
        return False
    if first.question.bound is second.question.bound:
        # "Supports 12-bit samples" leaves room for 16-bit ones. "Is checked every hour" leaves none.
        is_one_of_several = one.dimension not in ("time", "rate") and any(
            each.question.clause.does("add") for each in values
        )
        return first.question.bound is not Bound.EXACT or not is_one_of_several
    low, high = values if one.value < other.value else values[::-1]
    return low.question.bound is Bound.CEILING or high.question.bound is Bound.FLOOR
