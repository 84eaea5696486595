"""Finds a clause's verb, and reads the auxiliaries and negations around it."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from stilltrue.language.clause import Clause, Modality, Phrase, Role, Tense
from stilltrue.language.words import Word

_IN_GROUP = ("adverb", "auxiliary", "negation", "unreal", "past", "hedge")
_INTO = ("into", "onto", "via", "through", "over", "every")
_CHANGES = ("to choose", "to move", "to replace", "to drop", "to ban", "to defer")
_SUBORDINATE = ("condition", "time", "relative", "exception")


def find_verb(words: Sequence[Word], *, in_label: bool = False) -> int | None:
    """Where the verb group starts. A label, such as "Test framework", has one only beyond doubt."""
    start = past_fronted(words)
    opening = next((i for i in range(start, len(words)) if not words[i].has("adverb", "mark")), start)
    stop = next((i for i in range(opening + 1, len(words)) if words[i].has(*_SUBORDINATE)), len(words))
    found = _find(words, opening, stop, in_label)
    if found is None and stop < len(words) and words[stop].has("time", "exception") and words[stop].key != "when":
        found = next((i for i in range(stop, len(words)) if words[i].has("must", "will", "may")), None)
    while found is not None and found > start and words[found - 1].has("adverb", "past", "unreal", "hedge"):
        found -= 1
    return found


def past_fronted(words: Sequence[Word]) -> int:
    """Past "In `web/`," or "If it fails,"."""
    if words and words[0].has("preposition", "condition") and "gerund" not in words[0].tags:
        return next((index + 1 for index, word in enumerate(words) if "comma" in word.tags), 0)
    return 0


def _find(words: Sequence[Word], start: int, stop: int, in_label: bool) -> int | None:
    """The surest sign counts."""
    if start >= stop:
        return None
    first, rest = words[start], words[start + 1 : stop]
    if _is_plainly_a_verb(first, rest, in_label=in_label):
        return start
    certain = _after_a_subject(words, start, stop)
    if certain is not None or in_label:
        return certain
    finite = next((index for index in range(start + 1, stop) if _is_finite(words, index)), None)
    # "Release builds use X" has a subject. "Store logs in S3" has none.
    has_subject = finite is not None and finite > start + 1 and words[finite].has("to use", "intransitive")
    is_order = first.has("base") and first.key != "go" and not has_subject
    is_order = is_order and any(word.is_open or not word.has("purpose", "adverb", "mark") for word in rest[:1])
    if is_order or (start and words[start - 1].has("always") and first.is_open and not first.is_literal and rest):
        return start
    if finite is not None or not rest:
        return finite
    return start if _may_open_as_a_verb(first, rest) else _bare_participle(words, start, stop)


def _is_plainly_a_verb(first: Word, rest: Sequence[Word], *, in_label: bool) -> bool:
    """True for "Use X", "Cache the results" and "Moved the tests". Not for "Use cases are"."""
    has_object = bool(rest) and rest[0].has("determiner", "code", "no")
    if not (first.is_open and first.has("base")):
        return first.is_open and first.has("participle") and has_object and rest[0].has("determiner") and not in_label
    if not has_object and (first.has("nouns") or (first.key == "go" and rest and not rest[0].has("goal"))):
        return False
    nouns = list(takewhile(lambda word: word.is_open and not word.is_literal and word.key != "use", rest[:3]))
    return not any(
        word.has("be", "must", "may") or (nouns and word.has("to use") and not word.has("gerund"))
        for word in rest[len(nouns) : len(nouns) + 1]
    )


def _after_a_subject(words: Sequence[Word], start: int, stop: int) -> int | None:
    """An auxiliary, a negation, the word after "we", or a verb that is never a noun."""
    for index in range(start, stop):
        word, following = words[index], words[index + 1 : index + 2]
        if word.has("auxiliary", "preterite") or (word.has("unreal") and word.key.endswith(("ould", "might"))):
            return index
        if "negation" in word.tags:
            is_contrast = word.key in ("not", "never") and index > start and words[index - 1].has("comma", "and")
            if not is_contrast and _governs_a_verb(word, following):
                return index
        elif "speaker" in word.tags and word.key != "us" and following:
            return index + 1
        elif index > start and _is_finite(words, index) and not _may_be_a_noun(words, index, stop):
            return index
    return None


def _may_open_as_a_verb(first: Word, rest: Sequence[Word]) -> bool:
    """ "Runs on Node", "Dropped X", "Moving to X", "Reconcile statements monthly"."""
    if first.has("third"):
        return "nouns" not in first.tags or first.has("intransitive", "to need")
    if first.has("participle"):
        return "adjective" not in first.tags or rest[0].has("preposition")
    if first.has("gerund") and first.has("to use", "to hold", *_CHANGES):
        return True
    has_a_noun = not first.tags and rest[0].is_open and not rest[0].is_literal
    says_how = has_a_noun and any(word.has("means", "manner") or word.key == "as" for word in rest[1:4])
    is_unknown = first.is_open and not first.is_literal and not first.key.endswith("s")
    return is_unknown and (says_how or rest[0].has("determiner", "pronoun"))


def _bare_participle(words: Sequence[Word], start: int, stop: int) -> int | None:
    """ "Errors logged as JSON", "`x` banned"."""
    participles = (i for i in range(start + 1, stop) if words[i].has("participle") and words[i - 1].is_open)
    return next((i for i in participles if i + 1 == stop or words[i + 1].has("preposition")), None)


def _governs_a_verb(negation: Word, following: Sequence[Word]) -> bool:
    return negation.key != "not" or any(word.has("participle", "gerund", "base", "goal") for word in following)


def _may_be_a_noun(words: Sequence[Word], index: int, stop: int) -> bool:
    """True for the "logs" of "audit logs", and the "links" of "guest links must" or "guest links expire"."""
    following = words[index + 1 : min(stop, index + 3)]
    has_a_verb = any(word.has("auxiliary") for word in following) or any(
        word.key == "never" or (word.has("base") and not word.has("nouns"))
        for word in following[:1]
        if words[index].has("third")
    )
    return words[index].has("nouns") or (has_a_verb and not words[index].has("to use"))


def _is_finite(words: Sequence[Word], index: int) -> bool:
    """True for a present verb that agrees with the word before it."""
    word, after = words[index], words[index + 1 : index + 2]
    if not (word.has("base", "third") if word.verb else after and not word.tags and "'" not in word.key):
        return False
    subject = next((each for each in reversed(words[:index]) if "adverb" not in each.tags), None)
    if subject is None or not word.is_open or not (subject.is_open or subject.has("pronoun", "no", "comma")):
        return False
    is_plural = subject.text.endswith("s") and not subject.key.endswith("ss")
    is_plural = is_plural or subject.key in ("they", "data", "people") or any(each.has("and") for each in words[:index])
    if not word.verb:  # only what follows can show it: "loans carry a fee", "the pager scrolls horizontally"
        agrees = word.key.endswith("s") != is_plural
        is_definite = words[0].has("determiner") and index > 1
        shows = (
            each.has("determiner", "manner") or (is_definite and (each.is_open or each.key in _INTO)) for each in after
        )
        return agrees and any(shows) and (not is_plural or after[0].has("determiner"))
    if not ("third" in word.tags or ("base" in word.tags and is_plural)) or subject.has("comma"):
        return False
    if "nouns" not in word.tags:
        return True
    if after and after[0].has("preposition"):
        return ("intransitive" in word.tags or after[0].key in ("via", "over", "through")) and not words[0].has("no")
    return bool(after) and (after[0].is_open or after[0].has("determiner", "no")) and not words[0].has("no")


def read_verb(words: Sequence[Word], start: int, clause: Clause) -> int:
    """Fills in the verb, the polarity, the modality and the tense. Returns where the verb group stops."""
    index, negations, be = start, 0, None
    while index < len(words):
        word = words[index]
        following = next((each for each in words[index + 1 :] if not each.has("adverb", "negation")), None)
        may_be_main = word.has("have", "do") and "negation" not in word.tags
        is_main = may_be_main and not _is_auxiliary(word, following, words[index + 1 :])
        is_pause = word.has("comma") and negations > 0 and following is not None and not clause.verb
        if (word.has(*_IN_GROUP) and not is_main) or is_pause or (word.has("speaker") and index > start):
            # "Never, never" and "do not ever" say it once.
            negations += "negation" in word.tags and not (negations and word.key == "never")
            be = word if "be" in word.tags else be
            clause.adverbs.append(word)
        elif word.verb == "get" and following and following.has("participle") and not following.has("adjective"):
            be = word
        elif word.key == "to" and following and (following.has("be") or (following.has("base") and index > start)):
            be = None
        elif word.has("manner") and following and following.has("participle", "base", "third"):
            clause.phrases.append(Phrase(Role.MANNER, words=[word]))
        elif be and not word.has("participle", "predicate") and not (word.has("gerund") and word.verb):
            break
        elif (word.is_open or is_main or word.verb) and not (word.is_literal and word.text != word.text.title()):
            if not _hands_over(word, words[index + 1 :]):
                is_active = word.has("gerund") or (word.has("to hold") and " " in word.verb)  # "we are stuck on"
                clause.verb, clause.passive = word, be is not None and not is_active
                index = _past_other_verbs(words, index + 1)
                break
            negations += word.has("to ban", "to drop", "to defer")
            clause.adverbs.append(word)
            be = None
        else:
            break
        index += 1
    clause.verb = clause.verb or be
    _settle(clause, negations, words[index : index + 1], has_subject=start > past_fronted(words))
    return index


def _is_auxiliary(word: Word, following: Word | None, rest: Sequence[Word]) -> bool:
    if "speaker" in word.tags or (rest and rest[0].has("negation")):
        return True
    is_a_verb = following is not None and following.has("participle", "be") and not following.has("adjective")
    return is_a_verb and "have" in word.tags


def _hands_over(verb: Word, rest: Sequence[Word]) -> bool:
    """True for the first verb of "decided not to use", "avoid using" or "allowed to use"."""
    rest = [word for word in rest[:4] if not word.has("negation", "adverb")]
    if len(rest) < 2 or not verb.has("to decide", "to ban", "to drop", "to defer", "to allow"):
        return False
    if rest[0].key in ("to", "from"):
        return rest[1].has("base", "gerund", "be") and not verb.has("to drop", "to defer")
    return rest[0].has("gerund") and (bool(rest[0].verb) or rest[1].has("determiner")) and verb.verb != "remove"


def _past_other_verbs(words: Sequence[Word], index: int) -> int:
    """Past the rest of "use, import or install"."""
    while index + 2 < len(words) and words[index].has("and", "or", "comma") and words[index + 1].verb:
        index += 2
    return index


def _settle(clause: Clause, negations: int, rest: Sequence[Word], *, has_subject: bool) -> None:
    verb = clause.verb
    is_past_form = verb is not None and verb.has("participle") and not verb.has("base")
    if verb and is_past_form and not clause.passive and not clause.has("have", "speaker"):
        # "Validated with Zod" leaves out an "is".
        is_bare = not rest or rest[0].has("preposition")
        clause.passive = is_bare and not verb.has("to move", "preterite") and (has_subject or not verb.has("to ban"))
    is_waived = any(before.has("negation") and word.has("must") for before, word in pairwise(clause.adverbs))
    is_waived = is_waived or clause.says("need not", "needn't")
    negations += clause.does("ban") - is_waived  # "don't have to" forbids nothing
    clause.negated = negations > 0
    if negations > 1 and verb:
        clause.unplaced.append(verb)
    if is_waived:
        clause.modality = Modality.NEED_NOT
    elif clause.has("may", "to allow") or (clause.does("allow") and clause.passive):
        clause.modality = Modality.MAY
    elif clause.has("must"):
        clause.modality = Modality.MUST
    elif clause.has("will", "to decide") or (not has_subject and not is_past_form):
        clause.modality = Modality.ORDER
    is_over = clause.has("past") or (is_past_form and not clause.passive and not clause.has("have", "be"))
    is_in_force = (verb is not None and verb.has(*_CHANGES)) or clause.has(*_CHANGES, "to decide")
    if is_over and not is_in_force:
        clause.tense = Tense.PAST
