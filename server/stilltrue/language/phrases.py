"""Reads one clause: its verb, and the phrases around that, each with its role."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stilltrue.language.clause import Clause, Modality, Phrase, Role, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.verbs import find_verb, read_verb
from stilltrue.language.words import Word

_OPEN_ENDED = (Role.EXCEPTION, Role.TIME, Role.CONDITION, Role.RELATIVE, Role.AIM, Role.REASON)
_BRACKETED = (Role.PASSED_OVER, Role.EXCEPTION, Role.CONDITION)
_COUNTS = ("half", "once", "twice", "times")
_LINKS = (*GRAMMAR.raw("groups.preposition"), "condition")


def read_clause(words: Sequence[Word], *, in_label: bool = False) -> list[Clause]:
    """Several where one verb serves for all: "use X for this, and Y for that"."""
    clause = Clause(words[0].first, words[-1].stop, is_label=in_label)
    start = find_verb(words, in_label=in_label)
    if start is None:
        clause.phrases = _phrases(words, Role.OBJECT, clause)
    else:
        stop = read_verb(words, start, clause)
        if words[0].has("gerund") and start > 1 and clause.passive and clause.does("ban", "allow"):
            return _of_gerund([*words[:start], *words[stop:]], clause)
        before, after = _phrases(words[:start], Role.SUBJECT, clause), _phrases(words[stop:], Role.OBJECT, clause)
        clause.phrases = before + clause.phrases + after
        _settle_subject(clause)
    for word in words:
        if "past" in word.tags and not word.has("auxiliary") and not _is_subordinate(clause, word):
            clause.tense = Tense.PAST
        elif "hedge" in word.tags:
            clause.unplaced.append(word)
        elif "unreal" in word.tags and not _is_subordinate(clause, word):
            clause.tense = Tense.UNREAL
    if clause.has("ideally") or any(word.verb in ("prefer", "favor", "favour") for word in words[: (start or 0) + 3]):
        clause.modality = Modality.PREFERENCE
    _settle_only(clause)
    return _ungapped(clause)


def _of_gerund(words: Sequence[Word], verdict: Clause) -> list[Clause]:
    """ "Using X is not allowed" says "do not use X"."""
    order = replace(words[0], tags=words[0].tags - {"nouns", "means", "preposition", "function", "closed"} | {"base"})
    clauses = read_clause([order, *words[1:]])
    for clause in clauses:
        clause.stop, clause.tense, clause.modality = verdict.stop, verdict.tense, verdict.modality
        clause.adverbs += [*verdict.adverbs, *filter(None, [verdict.verb])]
        clause.unplaced += verdict.unplaced
        clause.negated = verdict.negated
    return clauses


def _phrases(words: Sequence[Word], role: Role, clause: Clause) -> list[Phrase]:
    found = [Phrase(role)]
    for index, word in enumerate(words):
        phrase, following = found[-1], words[index + 1] if index + 1 < len(words) else None
        is_last = following is None or "closed" in following.tags
        if "close" in word.tags:  # the list that the brackets broke into goes on
            before = next((each for each in reversed(found) if each.words and each.role not in _BRACKETED), found[0])
            found.append(Phrase(before.role, before.link, absent=before.absent))
        elif phrase.role in _OPEN_ENDED and not ("comma" in word.tags and _ends_at_comma(phrase, following)):
            phrase.words.append(word)
        elif "closed" in word.tags and (opened := _role_opened(word, following, phrase, clause)):
            found.append(Phrase(opened, word, only=phrase.only and not phrase.words))
        elif word.has("joiner"):
            is_fronted = role is Role.SUBJECT and "comma" in word.tags and found[0].link is None and not found[0].words
            if is_fronted or phrase.role in (*_OPEN_ENDED, Role.MANNER):
                found.append(Phrase(role, joiner=word))
            else:
                found.append(Phrase(phrase.role, phrase.link, word, absent=phrase.absent))
        elif word.has("adverb", "past", "unreal") and not (word.has("be") or (word.has("determiner") and following)):
            clause.adverbs.append(word)
            if "only" in word.tags:
                ends = following is None or not (following.is_open or following.has("determiner", "preposition"))
                found += [] if ends or not phrase.words else [Phrase(Role.COMPLEMENT)]
                found[-1].only = True
        elif word.has("determiner", "no") and not (
            phrase.words and (phrase.words[-1].has("of", "number") or phrase.words[-1].key in _COUNTS)
        ):
            if phrase.words:
                found.append(phrase := Phrase(Role.SUBJECT if role is Role.SUBJECT else Role.COMPLEMENT))
            phrase.determiners.append(word)
            phrase.absent |= "no" in word.tags
        elif word.has("negation"):
            clause.unplaced.append(word)
        elif word.has("manner") and clause.verb and phrase.role is not Role.PASSED_OVER and is_last:
            found += [Phrase(Role.MANNER, words=[word]), Phrase(Role.COMPLEMENT)]
        elif phrase.words and word.is_open and (phrase.words[-1].has("pronoun") or _is_its_name(word, phrase, clause)):
            found.append(Phrase(Role.COMPLEMENT, words=[word]))
        elif word.key.isascii() or "mark" not in word.tags or word.key in "£€≥≈":
            phrase.words.append(word)
    for phrase in found:
        is_bare = not (phrase.words or phrase.determiners or phrase.joiner)
        if is_bare and phrase.link and phrase.link.key in ("on", "off"):
            phrase.role, phrase.words, phrase.link = Role.OBJECT, [phrase.link], None  # "telemetry is on"
    return [phrase for phrase in found if phrase.words or phrase.determiners]


def _is_its_name(word: Word, phrase: Phrase, clause: Clause) -> bool:
    """True for the `x` of "call the column `x`"."""
    is_naming = clause.lemma in ("call", "name") and not clause.negated
    return is_naming and word.is_literal and phrase.role is Role.OBJECT and bool(phrase.determiners)


def _ends_at_comma(phrase: Phrase, following: Word | None) -> bool:
    """The list of "except `a/`, `b/` and `c/`" goes on."""
    goes_on = following is not None and (following.is_literal or following.has("and", "or"))
    return not (goes_on and phrase.role is Role.EXCEPTION)


def _role_opened(word: Word, following: Word | None, phrase: Phrase, clause: Clause) -> Role | None:
    is_between_names = bool(phrase.words and following and phrase.words[-1].is_literal and following.is_literal)
    opens_an_item = phrase.joiner is not None and not phrase.words
    if word.key in ("not", "never") and not clause.negated and (is_between_names or opens_an_item):
        return Role.PASSED_OVER
    if phrase.role is Role.PASSED_OVER and not (phrase.words or phrase.joiner) and word.has("preposition"):
        return None  # "never on deploy"
    if word.key in ("for", "to") and phrase.joiner and phrase.joiner.has("comma") and not phrase.words and clause.verb:
        return Role.PURPOSE if phrase.role is Role.PASSED_OVER else Role.REASON
    if word.key == "over" and (clause.does("choose") or (phrase.words and (clause.verb is None or clause.does("use")))):
        return Role.PASSED_OVER
    if word.key == "using" and not phrase.words and (phrase.link or phrase.determiners or phrase.role is Role.SUBJECT):
        return None  # "without using X"
    if word.has("relative") and phrase.words and following:
        return Role.RELATIVE
    if word.key == "to" and following and _opens_an_aim(following, phrase, clause):
        return Role.AIM
    if word.key == "once" and (following is None or following.has("determiner") or following.key == "per"):
        return None
    return next((Role(name) for name in _LINKS if name in word.tags), None)


def _opens_an_aim(verb: Word, phrase: Phrase, clause: Clause) -> bool:
    """ "Uploads go to store" names a place, and "use X to store" an aim."""
    if verb.has("base", "be") and "nouns" not in verb.tags:
        return True
    if verb.has("base") and phrase.role not in (Role.OBJECT, Role.SOURCE, Role.SUBJECT):
        return True
    may_be_a_verb = verb.has("base") or (clause.does("use") and verb.is_open and not verb.is_literal)
    return may_be_a_verb and bool(phrase.words) and not clause.does("settle", "move")


def _settle_subject(clause: Clause) -> None:
    subjects = list(clause.having(Role.SUBJECT))
    if any(phrase.absent for phrase in subjects):  # "nothing may import X"
        clause.unplaced += subjects[0].determiners if clause.negated else []
        clause.negated = True
        for phrase in subjects:
            phrase.absent = False
    if clause.passive:
        for phrase in clause.phrases:
            phrase.role = {Role.SUBJECT: Role.OBJECT, Role.OBJECT: Role.COMPLEMENT}.get(phrase.role, phrase.role)


def _settle_only(clause: Clause) -> None:
    """An "only" before the verb is about the last phrase: "is only allowed in tests"."""
    if clause.has("only") and clause.phrases and not clause.is_exclusive:
        clause.phrases[-1].only = True
    for earlier, phrase in pairwise(clause.phrases):
        if phrase.joiner and phrase.role is earlier.role and (phrase.only or earlier.only):
            phrase.only = earlier.only = True


def _is_subordinate(clause: Clause, word: Word) -> bool:
    phrase = clause.phrase_at(word.first)
    return phrase is not None and phrase.role in _OPEN_ENDED


def _ungapped(clause: Clause) -> list[Clause]:
    phrases = clause.phrases
    subjects = list(clause.having(Role.SUBJECT))
    for index, (phrase, following) in enumerate(pairwise(phrases)):
        is_repeated = phrase.link and following.link and following.link is not phrase.link
        if phrase.joiner and is_repeated and following.role is phrase.role and any(clause.having(Role.OBJECT)):
            phrase.role, phrase.link, phrase.joiner = Role.OBJECT, None, None
            rest = replace(clause, first=phrase.first, phrases=[*subjects, *phrases[index:]])
            return [replace(clause, stop=phrase.first, phrases=phrases[:index]), *_ungapped(rest)]
    return [clause]
