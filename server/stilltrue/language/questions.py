"""A clause as an answer to a question: what is left of it once voice, order and small words are gone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property

from stilltrue.language.amounts import Amount, amount_at, is_unit
from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance
from stilltrue.language.grammar import lines
from stilltrue.language.stems import stem, stems
from stilltrue.language.words import Word

Names = Mapping[int, tuple[int, str]]  # by its first token, a name's stop and its one spelling
_LIGHT = ("use", "need", "choose", "move", "replace", "drop", "ban", "stay", "light", "defer")


class Bound(Enum):
    EXACT = auto()
    FLOOR = auto()
    CEILING = auto()


MAX_TERMS = 80  # more come only from words that are joined without blanks, and comparing them takes long


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    stem: str
    word: Word
    phrase: Phrase | None  # None for the verb
    amount: Amount | None = None
    is_label: bool = False

    @property
    def is_slight(self) -> bool:
        """True for "size" or "mode", which one wording has and another leaves out."""
        is_light_aim = self.phrase is not None and self.phrase.role is Role.AIM and self.word.has("to use")
        return is_light_aim or self.word.has("attribute") or (self.stem in ("base", "side") and "-" in self.word.key)

    @property
    def is_link(self) -> bool:
        return self.phrase is not None and self.word is self.phrase.link

    @property
    def is_a_number(self) -> bool:
        """True for the 429 of "return 429", which names something and measures nothing."""
        is_last = self.phrase is not None and self.phrase.words[-1:] == [self.word]
        return self.amount is not None and self.amount.dimension == "count" and is_last and self.word.has("number")


@dataclass(eq=False)
class Question:
    clause: Clause
    negated: bool
    terms: list[Term] = field(default_factory=list)
    refused: frozenset[str] = frozenset()  # the stems after "not", "instead of" or "from"
    bound: Bound = Bound.EXACT
    stems: frozenset[str] = frozenset()

    @cached_property
    def verb(self) -> Term | None:
        """None where the verb says nothing, as "is" and "uses" do."""
        return next((term for term in self.terms if term.phrase is None), None)

    @cached_property
    def has_one_answer(self) -> bool:
        """True for "the default branch", and for a key of several words."""
        return any(term.word.has("sole") for term in self.terms) or len(self.clause.label_keys) > 1

    def stems_as(self, role: Role) -> set[str]:
        return {term.stem for term in self.terms if term.phrase and term.phrase.role is role}


def question_of(clause: Clause, names: Names, *, with_label: bool = True) -> Question | None:
    """None where a pronoun or an exception leaves part of the meaning outside the clause."""
    question = Question(clause, clause.negated or clause.modality is Modality.NEED_NOT)
    kept = [each for each in clause.phrases if not _is_refused(clause, each)]
    if any(
        each.role is Role.EXCEPTION or (each.preposition == "unless") or _points_elsewhere(clause, each)
        for each in kept
    ):
        return None
    label = clause.label.phrases if clause.label and with_label else []
    said = [each for each in kept if not _is_a_reason(clause, each)]
    question.terms = [term for each in label for term in _terms(each, names, is_label=True)]
    question.terms += [term for each in said for term in _terms(each, names)]
    question.refused = frozenset(
        term.stem for each in clause.phrases if each not in kept for term in _terms(each, names)
    )
    is_gone = clause.does("drop") and any(each.stance is Stance.DROPPED for each in kept) and not clause.negated
    question.negated ^= (
        is_gone or (clause.does("drop") and clause.negated and any(clause.having(Role.OBJECT))) or clause.does("defer")
    )
    question.negated ^= any(each.absent for each in kept) and not clause.negated
    _add_predicate(question)
    _settle_bound(question, [*label, *said])
    question.stems = frozenset(term.stem for term in question.terms)
    return question if 0 < len(question.terms) <= MAX_TERMS else None


def is_a_switch(word: str) -> bool:
    """True for "enabled" or "optional", which say yes or no."""
    return stem(word) in _opposites()


def deny_each_other(one: str, other: str) -> bool:
    """True for the stems of "inclusive" and "exclusive"."""
    first, second = _opposites().get(one), _opposites().get(other)
    return first is not None and second == (first[0], not first[1])


def alternatives(root: str) -> Mapping[int, int]:
    """The sets of alternatives that a stem is in, each with its place there. Sets of several have numbers below 0."""
    return _alternatives().get(root, {})


def _is_refused(clause: Clause, phrase: Phrase) -> bool:
    is_left = phrase.stance is Stance.DROPPED and any(each.stance is Stance.ADOPTED for each in clause.phrases)
    return is_left or phrase.role is Role.PASSED_OVER


def _points_elsewhere(clause: Clause, phrase: Phrase) -> bool:
    if phrase.role in (Role.TIME, Role.CONDITION, Role.AIM):
        return False
    if not phrase.words:
        return not phrase.absent
    is_pointing = phrase.follows("this", "that", "these", "those", "its", "their")
    is_pronoun = phrase.words[0].has("pronoun") and phrase.words[0].key != "there"
    return is_pronoun or (is_pointing and phrase.first == clause.first and not phrase.is_everybody)


def _is_a_reason(clause: Clause, phrase: Phrase) -> bool:
    """ "Use X to parse dates" says what X is for. "Connect over I2C to save pins" says why."""
    is_late = phrase.role is Role.AIM and clause.verb is not None and clause.phrases.index(phrase) > 1
    is_a_delay = phrase.preposition == "until" and clause.does("defer")
    return phrase.role is Role.REASON or is_a_delay or (is_late and not clause.does("use", "choose"))


def _terms(phrase: Phrase, names: Names, *, is_label: bool = False) -> Iterator[Term]:
    link = phrase.link
    is_beside = phrase.preposition in ("above", "below") and not phrase.has("number")
    if link and (is_beside or link.key in ("before", "after", "off") or phrase.role is Role.WITHOUT):
        yield Term(stem(link.key), link, phrase, is_label=is_label)
    words, index = [*phrase.determiners, *phrase.words], 0
    while index < len(words):
        word, stop = words[index], index + 1
        found: Sequence[str] = ()
        amount = None if word.first in names else amount_at(words, index)
        if word.first in names:
            end, name = names[word.first]
            found, stop = [name], next((i for i in range(index, len(words)) if words[i].first >= end), len(words))
        elif amount:
            found, stop = [f"{amount.value:.6g} {amount.dimension}"], amount.stop
        elif word.has("negation", "no") and index >= len(phrase.determiners):
            found = ["not"]
        elif word.has("code", "number") or (word.has("name") and not word.key.removesuffix("'s").isalpha()):
            found = [(word.key or word.text.lower()).removesuffix("()").rstrip("/")]
        elif (
            (word.is_open or word.key in ("on", "off"))
            and not word.has("floor", "ceiling")
            and not (phrase.is_everybody and phrase.role is Role.SUBJECT)
        ):
            whole = stem(word.key.replace(" ", "-"))
            found = (
                [whole]
                if whole in _alternatives() or whole in _opposites() or whole.startswith("non-")
                else sorted(stems(word.key.split()))
            )
        yield from (Term(each, word, phrase, amount, is_label) for each in found)
        index = max(stop, index + 1)


def _add_predicate(question: Question) -> None:
    """Adds the verb. "Disabled" and "is off" become "not enabled"."""
    clause = question.clause
    verb = clause.verb if not clause.is_copula else None
    predicate = Term(stem(verb.verb or verb.key), verb, None) if verb else None
    is_light = (
        clause.does(*_LIGHT) or (clause.does("allow") and clause.passive) or bool(verb and verb.has("floor", "ceiling"))
    )
    values = [each for each in question.terms if each.phrase and each.phrase.role is Role.OBJECT and not each.is_label]
    if verb is None and (clause.label or clause.verb) and len(values) == 1 and values[0].stem in _opposites():
        question.terms.remove(values[0])
        predicate = Term(values[0].stem, values[0].word, None)
    elif is_light and (switch := next((each for each in question.terms if each.word.key in ("on", "off")), None)):
        question.terms.remove(switch)  # "turn it off"
        predicate = Term(switch.stem, switch.word, None)
    if predicate and predicate.stem in _opposites():
        positive, is_denial = _opposites()[predicate.stem]
        question.negated ^= is_denial
        is_light = positive in (stem("require"), stem("enable")) or (is_light and not is_denial)
        is_light = is_light or (positive == stem("allow") and not any(clause.having(Role.SUBJECT)))
        predicate = Term(positive, predicate.word, None)
    if predicate and not is_light:
        question.terms.append(predicate)


def _settle_bound(question: Question, phrases: Sequence[Phrase]) -> None:
    if not any(term.amount for term in question.terms):
        limits = (word for each in phrases for word in each.words if word.has("floor", "ceiling"))
        question.terms += [Term("floor" if word.has("floor") else "ceiling", word, phrases[0]) for word in limits]
        return
    counted = {term.phrase for term in question.terms if term.amount}
    words = [
        word for each in phrases for word in (*each.words, *filter(None, [each.link if each in counted else None]))
    ]
    words += filter(None, [question.clause.verb])
    figures = {term.word.stop for term in question.terms if term.amount}
    words = [word for word in words if not (word.first in figures and is_unit(word.key))]  # the "min" of "5 min"
    is_floor, is_ceiling = (any(word.has(side) for word in words) for side in ("floor", "ceiling"))
    if is_floor == is_ceiling:
        return
    clause, verb = question.clause, question.clause.verb
    is_predicated = verb is None or any(each and each.first > verb.first for each in counted)
    is_ruled_out = clause.is_refusal and clause.modality is not Modality.NEED_NOT and not clause.does("need")
    if question.negated and is_ruled_out and is_predicated:  # "never below 4" is "at least 4", unlike "off below 4"
        is_floor, question.negated = not is_floor, False
    question.bound = Bound.FLOOR if is_floor else Bound.CEILING


@cache
def _alternatives() -> dict[str, dict[int, int]]:
    found: dict[str, dict[int, int]] = {}
    sets = [*enumerate(lines("alternatives")), *((-1 - number, line) for number, line in enumerate(lines("several")))]
    for number, line in sets:
        for place, spellings in enumerate(line):
            for spelling in spellings:
                found.setdefault(stem(spelling), {})[number] = place
    return found


@cache
def _opposites() -> dict[str, tuple[str, bool]]:
    """For each stem, the predicate that it speaks of, and whether it denies that."""
    return {
        stem(word): (stem(line[0][0]), bool(side))
        for line in lines("opposites")
        for side, words in enumerate(line)
        for word in words
    }
