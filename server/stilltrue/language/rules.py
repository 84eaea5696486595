"""Tells a rule from a description."""

from stilltrue.language.clause import Clause, Modality, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.reader import read
from stilltrue.language.words import words_of
from stilltrue.text.prose import Prose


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
    is_firm = any(
        each.modality is Modality.MUST or any(word.key in ("always", "never") for word in each.adverbs)
        for each in clauses
    )
    is_sole = any(phrase.only for each in clauses[:1] for phrase in each.phrases[:1])
    return is_order or is_firm or is_sole or forbids(sentence) or GRAMMAR["rules.foreign_demands"].within(sentence.keys)


def names_a_topic(heading: Prose) -> bool:
    """True for "Caching strategy" and "What this means for you", which say nothing by themselves."""
    clauses = [each for each in read(heading) if not each.aside]
    says = any(each.verb or each.label or any(p.link or p.absent for p in each.phrases) for each in clauses)
    return not says or heading.keys[0] in ("what", "why", "how", "when", "where", "who", "which")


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
    is_unable = any(word.key in ("can't", "cannot") for word in clause.adverbs)
    return clause.is_the_speakers or clause.does("ban") or (clause.modality is not Modality.FACT and not is_unable)
