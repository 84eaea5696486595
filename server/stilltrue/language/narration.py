"""Whether the words around a name take it to be there today. This needs little grammar, so it serves any language."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from stilltrue.language.clause import Clause, Role, Tense
from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.reader import read
from stilltrue.language.words import Word, tags_in, words_of
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent
from stilltrue.text.words import Phrases

_BEFORE_A_VERB = (":", ";", "—", "–", "-", "we", "i", "they", "]")
_PAUSES = frozenset(":：,();.!|—–→·") | {"->"}
_ARROWS = frozenset({"→", "->"})  # "`a`, `b` → `c/`" tells where all of them went
_LONGEST_SUBJECT, _LONGEST_REMARK = 4, 6  # words


def tense(prose: Prose, at: Span | None = None) -> Tense:
    """The time that a text speaks of, by any sign of it. Brackets count only for the words in and just before them."""
    return _tense(prose.text, prose.index_at(at.start) if at and "open" in tags_in(prose.text) else -1)


def opens_in_past(sentence: Prose) -> bool:
    """True for "Added X; it …", where the first verb sets the time for all the clauses."""
    return _is_past_verb(words_of(sentence.text), 0)


def relies_on(sentence: Prose, span: Span, *, in_a_plan: bool = False, at_any_time: bool = False) -> bool:
    """False where the words around a name rule it out, and unless `at_any_time`, where they narrate or imagine it."""
    token = min(sentence.index_at(span.start), len(sentence.tokens) - 1)
    return _relies_on(sentence.text, token, in_a_plan, at_any_time)


@lru_cache(maxsize=1024)  # several readers ask about one piece of code
def _relies_on(text: str, token: int, in_a_plan: bool, at_any_time: bool) -> bool:
    sentence = Prose(text)
    span = sentence.span_of(sentence.tokens[token])
    part = _without_condition(part_at(sentence, span), span)
    keys, index = part.keys, part.index_at(span.start)
    before = keys[pause_before(keys, index) : index]
    is_to_go = "delete" in keys[:index] or GRAMMAR["verbs.drop"].within(keys[:index])
    return not (
        (_denials().within(before[-4:]) and ("anything" in before or not GRAMMAR["reference.touching"].within(before)))
        or (in_a_plan and (is_to_go or sentence.keys[0] == "create"))
        or GRAMMAR["reference.before"].within(_governing(keys, index))
        or GRAMMAR["reference.after"].at(keys, index + 1)
        or (keys[index + 1 : index + 2] == (",",) and not keys[0] and not _ARROWS.isdisjoint(keys[index:]))
        or GRAMMAR["reference.failing"].within(keys[index:])
        or _is_disowned(sentence, token)
        or not (at_any_time or tense(part, span) is Tense.PRESENT)
        or opens_in_past(sentence)
    )


def with_examples_as_facts(sentence: Prose) -> Prose:
    """The sentence with "e.g." and the like blanked out."""
    text = sentence.text
    for first, stop in GRAMMAR["reference.examples"].spans(sentence.keys):
        start, end = sentence.tokens[first].start, sentence.tokens[stop - 1].end
        text = text[:start] + " " * (end - start) + text[end:]
    return sentence if text is sentence.text else Prose(text, sentence.start)


def may_invent(prose: Prose) -> bool:
    """True where a name may be of something that is made, is only an example, or is in another project."""
    is_imagined = not tags_in(prose.text).isdisjoint(("unreal", "condition"))
    return is_imagined or GRAMMAR["reference.inventing"].within(prose.keys)


def is_passing(clause: Clause, sentence: Prose) -> bool:
    """True for a clause about something old or only imagined: "the legacy importer uses X"."""
    keys = sentence.keys[(clause.label or clause).first : clause.stop]
    return GRAMMAR["reference.passing"].within(keys) or GRAMMAR["reference.imagined"].within(keys)


def says_it_is_gone(prose: Prose, start: int) -> bool:
    """True for the words after "`old.js` —" in "`old.js` — it was removed in May"."""
    index = prose.index_at(start)
    keys = prose.keys[index : index + _LONGEST_REMARK]
    for first, _ in GRAMMAR["reference.removal"].spans(keys):
        # "There is no longer a …" is about something else.
        return not any(word.is_open or word.key == "there" for word in words_of(prose.after(start, first).text)[:first])
    return False


def part_at(sentence: Prose, span: Span) -> Prose:
    """The sentence is cut at semicolons, dashes and words such as "because". Brackets stay in their part."""
    offset = span.start - sentence.start
    return next((part.moved(sentence.start) for part in _parts(sentence.text) if offset < part.span.end), sentence)


def pause_before(keys: tuple[str, ...], index: int) -> int:
    """Where the run of words that holds `index` starts: after the last comma, colon or bracket."""
    while index > 0 and keys[index - 1] not in _PAUSES:
        index -= 1
    return index


@cache
def _denials() -> Phrases:
    lists = ("words.negation", "words.no", "words.without", "verbs.ban")
    return Phrases(each for name in lists for each in GRAMMAR.raw(name))


def _governing(keys: tuple[str, ...], index: int) -> tuple[str, ...]:
    """The words before a name that may act on it. None do in "convert text with `x`", where `x` is the means."""
    before = keys[max(0, index - 5) : index]
    before = (
        before[before.index(")") + 1 :] if ")" in before else before
    )  # a verb in brackets acts on nothing after them
    nearest = next((key for key in reversed(before) if key not in GRAMMAR["words.determiner"]), "")
    is_means = (
        nearest in GRAMMAR["words.means"] and nearest != "over" and not GRAMMAR["reference.swapping"].within(before)
    )
    return () if is_means and "" not in before else before


def _is_disowned(sentence: Prose, index: int) -> bool:
    """True for "`x` is banned", "`old` is now `new`", and "`x` is there only while …"."""
    has_a_verb = not {"is", "are"}.isdisjoint(sentence.keys[index:])
    if not has_a_verb or tags_in(sentence.text).isdisjoint(("changed", "only", "to ban")):
        return False
    for clause in read(sentence):
        phrase = clause.phrase_at(index)
        if phrase and phrase.link is None and clause.verb and clause.is_before_the_verb(phrase):
            later = (each for each in clause.having(Role.OBJECT, Role.COMPLEMENT) if each.first > phrase.first)
            is_renamed = clause.has("changed") and any(word.is_literal for each in later for word in each.words[:1])
            is_banned = clause.does("ban") and clause.passive and not clause.verb.key.endswith("limits")
            is_for_a_time = any(each.only for each in clause.having(Role.TIME))
            if is_banned or is_for_a_time or (is_renamed and (clause.is_copula or clause.passive)):
                return True
    return False


def _without_condition(part: Prose, span: Span) -> Prose:
    """ "If you touched a translation, run X" relies on X as much as "Run X" does."""
    for first, _ in GRAMMAR["words.condition"].spans(part.keys):
        stop = next((index for index in range(first, len(part.keys)) if part.keys[index] in _PAUSES), len(part.keys))
        condition = part.between(first, stop).span
        if not condition.overlaps(span):
            return part.between(stop) if condition.end <= span.start else part.between(0, first)
    return part


@recent
def _parts(text: str) -> list[Prose]:
    prose, parts, start, depth = Prose(text), [], 0, 0
    for word in (each for each in words_of(text) if "closed" in each.tags):
        depth = max(0, depth + ("open" in word.tags) - ("close" in word.tags))
        is_mark = word.key in (";", "；", "—", "–", "|") or (word.key == "-" and "dash" in word.tags)
        if not depth and (
            is_mark or word.has("reason", "contrast") or word.key in ("which", "whose", "where", "while")
        ):
            parts += [prose.between(start, word.first)] if start < word.first else []
            start = word.stop if is_mark else word.first
    return [*parts, prose.between(start)]


@lru_cache(maxsize=16384)
def _tense(text: str, focus: int) -> Tense:
    prose = Prose(text)
    words = _without_other_asides(prose, focus) if "open" in tags_in(text) else words_of(text)
    keys = tuple([key for word in words for key in prose.keys[word.first : word.stop]])
    tags = frozenset[str]().union(*[word.tags for word in words])
    if text.endswith(("?", "？")) or "unreal" in tags or "condition" in tags:
        return Tense.UNREAL
    if GRAMMAR["reference.imagined"].within(keys) or (not text.isascii() and GRAMMAR["words.unreal"].within(keys)):
        return Tense.UNREAL
    openings = [0, *(index + 1 for index, word in enumerate(words) if word.key in _BEFORE_A_VERB)]
    is_past = GRAMMAR["reference.passing"].within(keys) or "past" in tags
    is_past = is_past or any(_is_past_verb(words, index) or _has_past_verb(words[index:]) for index in openings)
    return Tense.PAST if is_past else Tense.PRESENT


def _has_past_verb(words: Sequence[Word]) -> bool:
    """True where a short subject is followed by a verb that can only be past: "trial 2 ran", "`x` dropped the row"."""
    for word, following in pairwise(words[: _LONGEST_SUBJECT + 2]):
        if word.has("preterite") or (word is not words[0] and word.has("participle") and following.key == "the"):
            return not word.has("adjective", "base")
        if not (word.is_literal or word.has("determiner") or (word.is_open and not word.verb)):
            break
    return False


def _is_past_verb(words: Sequence[Word], index: int) -> bool:
    """True for "Added …" and "we moved …". Not for "Validated with Zod", which leaves out an "is"."""
    while index < len(words) and words[index].has("mark", "number"):
        index += 1
    if index == len(words) or not words[index].has("participle") or words[index].has("adjective", "base"):
        return False
    after = words[index + 1 : index + 4]
    if index and words[index - 1].has("number") and after and after[0].key.endswith("s"):
        return False  # "12 shared components"
    is_passive = bool(after) and after[0].has("preposition") and after[0].key != "to"
    is_adjective = any(word.key in ("is", "are", "must", "go", "get") for word in after[1:])  # "Failed jobs are …"
    return words[index].key.replace(" ", "").isalpha() and not is_passive and not is_adjective


def _without_other_asides(prose: Prose, focus: int) -> list[Word]:
    kept: list[Word] = []
    aside: list[Word] = []
    words = words_of(prose.text)
    for word in words:
        (aside if aside or "open" in word.tags else kept).append(word)
        if aside and ("close" in word.tags or word is words[-1]):
            has_code = any(token.kind is TokenKind.CODE for token in prose.tokens[aside[0].first : word.stop])
            remarks_on_focus = 0 < aside[0].first - focus <= 3 and not has_code
            if focus >= 0 and (aside[0].first < focus < word.stop or remarks_on_focus):
                kept += aside
            aside = []
    return kept
