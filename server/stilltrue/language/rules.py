"""Tells a rule from a description."""

from stilltrue.language.clause import Clause, Modality, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.reader import read
from stilltrue.language.words import words_of
from stilltrue.text.prose import Prose

_QUESTIONS = ("what", "why", "how", "when", "where", "who", "which")
_OF_A_SECTION = frozenset({*_QUESTIONS, "here", "below", "follow", "following", "these", "this", "that"})


def forbids(sentence: Prose) -> bool:
    """True for a sentence that tells its reader what not to do."""
    clauses = [each for each in read(sentence) if not each.reason and each.tense is Tense.PRESENT]
    opens_with_no = any(each.phrases[0].absent and each.verb is None for each in clauses[:1] if each.phrases)
    is_foreign_ban = GRAMMAR["rules.foreign_bans"].within(sentence.keys) or sentence.keys[:1] == ("не",)
    return opens_with_no or is_foreign_ban or any(each.negated and _binds(each) for each in clauses)


def lays_down(sentence: Prose) -> bool:
    """True for "Never push to main", "Use tabs" and "Dates must be UTC"."""
    clauses = [each for each in read(sentence) if not (each.is_label or each.aside)]
    is_order = any(
        each.modality in (Modality.ORDER, Modality.PREFERENCE) and each.does("use", "choose", "hold")
        for each in clauses[:1]
    )
    is_firm = any(each.modality is Modality.MUST or each.says("always", "never") for each in clauses)
    is_sole = any(phrase.only for each in clauses[:1] for phrase in each.phrases[:1])
    return is_order or is_firm or is_sole or forbids(sentence) or GRAMMAR["rules.foreign_demands"].within(sentence.keys)


def names_a_topic(heading: Prose) -> bool:
    """True for "Caching strategy" and "What this means for you", which say nothing by themselves."""
    clauses = [each for each in read(heading) if not each.aside]
    says = any(each.verb or each.label or any(p.link or p.absent for p in each.phrases) for each in clauses)
    return not says or heading.keys[0] in _QUESTIONS


def nouns_of(heading: Prose) -> list[Prose]:
    """What a heading speaks of, if it is a sentence: the "Release notes" of "Release notes are written by hand"."""
    clause = next((each for each in read(heading) if not (each.is_label or each.aside)), None)
    if clause is None or not _is_a_sentence(heading, clause):
        return []
    is_predicate = clause.is_copula or clause.passive
    nouns = (each for each in clause.phrases if not is_predicate or clause.is_before_the_verb(each))
    return [heading.between(each.first, each.stop) for each in nouns]


def defines(sentence: Prose) -> bool:
    """True for "Stilltrue is a checker of notes"."""
    return any(each.is_copula and any(p.determiners for p in each.phrases[1:2]) for each in read(sentence)[:1])


def leans_on_the_last(sentence: Prose) -> bool:
    """True if it opens with "it", "this" or "otherwise", and so cannot be quoted alone."""
    first = next((word for word in words_of(sentence.text) if not word.has("mark", "number")), None)
    return first is not None and (
        first.has("pronoun", "contrast") or first.key in ("this", "that", "these", "those", "its", "here", "so")
    )


def _binds(clause: Clause) -> bool:
    """False for "the cache does not expire", which only describes."""
    is_unable = clause.says("can't", "cannot")
    return clause.is_the_speakers or clause.does("ban") or (clause.modality is not Modality.FACT and not is_unable)


def _is_a_sentence(heading: Prose, clause: Clause) -> bool:
    """False for "Options considered", "What is left" and "Old plans are kept below", which name their section."""
    verb = clause.verb
    if not (verb and clause.holds and clause.phrases) or not _OF_A_SECTION.isdisjoint(heading.keys):
        return False
    is_finite = clause.has("auxiliary") or (verb.has("base", "third") and clause.phrases[-1].first > verb.first)
    return is_finite and (clause.is_before_the_verb(clause.phrases[0]) or lays_down(heading))
