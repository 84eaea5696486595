"""Cuts a sentence into clauses, and carries negation, tense and conditions from one to the next."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from stilltrue.language.clause import Clause, Modality, Role, Tense
from stilltrue.language.grammar import GRAMMAR, tagged
from stilltrue.language.phrases import read_clause
from stilltrue.language.stances import settle_stances
from stilltrue.language.verbs import find_verb, past_fronted
from stilltrue.language.words import Word, words_of
from stilltrue.text.prose import Prose
from stilltrue.text.recent import recent

MAX_LABEL_WORDS = 8


class _Piece(NamedTuple):
    joint: Word | None  # what parts it from the piece before
    words: list[Word]


def read(sentence: Prose, *, forbidden: bool = False) -> tuple[Clause, ...]:
    """`forbidden` says that it stands under "Don't". The clauses are shared between callers, and not to be changed."""
    return _read_forbidden(sentence.text) if forbidden else _read_plain(sentence.text)


@recent
def is_prohibition(heading: str) -> bool:
    """True for "Don't", "Never install", "Things to avoid" and "Banned libraries"."""
    return _is_prohibition(_without_asides(words_of(heading))[0])


def _read(text: str, *, forbidden: bool) -> tuple[Clause, ...]:
    words = [word for word in words_of(text) if word.key not in (".", "!", "。", "*")]
    forbidden = forbidden or (bool(words) and words[0].key in GRAMMAR["rules.crosses"])
    main, asides = _without_asides(words)
    forbidden = forbidden or any(
        word.has("colon") and _is_prohibition(main[:index]) for index, word in enumerate(main[:MAX_LABEL_WORDS])
    )
    clauses = _clauses(main, forbidden=forbidden)
    for aside in asides:
        host = next((each for each in reversed(clauses) if each.first < aside[0].first and not each.aside), None)
        for clause in _clauses(aside, forbidden=False):
            clause.aside = True
            if host and host.tense is not Tense.PRESENT:
                clause.tense = host.tense
            lists_examples = host is not None and host.is_refusal and clause.verb is None  # "no ORM (Prisma, Knex)"
            if (forbidden or lists_examples) and not clause.is_refusal:
                clause.unplaced.append(aside[0])
            clauses.append(clause)
    for clause in clauses:
        if "?" in text and any(word.key == "?" for word in main):
            clause.tense = Tense.UNREAL
        settle_stances(clause)
    return tuple(clauses)


_read_plain, _read_forbidden = (recent(partial(_read, forbidden=each)) for each in (False, True))


def _without_asides(words: Sequence[Word]) -> tuple[list[Word], list[list[Word]]]:
    """Brackets that hold "not X", an exception or a condition stay in the sentence."""
    main: list[Word] = []
    asides: list[list[Word]] = []
    depth, target = 0, main
    for index, word in enumerate(words):
        if "open" in word.tags:
            depth += 1
            following = words[index + 1 : index + 3]
            if depth > 1 or not following:
                continue
            is_contrast = following[0].key in ("not", "never") and not following[-1].has("base", "participle")
            if is_contrast or following[0].has("passed_over", "exception", "condition", "only"):
                main.append(Word(",", ",", word.first, word.stop, tagged("mark", "comma")))
            else:
                asides.append(target := [])
        elif "close" in word.tags:
            if depth == 1 and target is main:
                main.append(word)
            depth = max(0, depth - 1)
            target = target if depth else main
        else:
            target.append(word)
    return main, [aside for aside in asides if aside]


def _clauses(words: Sequence[Word], *, forbidden: bool) -> list[Clause]:
    clauses: list[Clause] = []
    pieces = [piece for part in _parts(words) for piece in _cut_at_joiners(part)]
    label: Clause | None = None
    is_ruled_out = forbidden  # true until the thing that is ruled out has been read
    for index, (joint, piece) in enumerate(pieces):
        ending = pieces[index + 1].joint if index + 1 < len(pieces) else None
        has_colon = ending is not None and ending.has("colon")
        is_label = has_colon or (ending is not None and ending.has("dash") and len(piece) <= 3)
        if ending and ending.has("colon", "dash") and _is_prohibition(piece):
            is_ruled_out = forbidden = True
            continue
        if joint and not joint.has("colon", "dash", "comma", "and", "break"):
            label = None
        for clause in read_clause(piece, in_label=has_colon and not is_ruled_out):
            clause.label = label
            clause.is_label = is_label and not (clause.verb or any(each.absent or each.only for each in clause.phrases))
            clause.reason = joint is not None and joint.has("reason", "relative")
            if is_ruled_out:
                _forbid(clause)
            elif joint and clauses:
                later = [each for each in pieces[index + 1 :] if each.joint and each.joint.has("or")]
                _carry_over(clauses[-1], clause, joint, is_listed=bool(later))
                if forbidden and not clause.is_refusal and not clause.has("instead"):
                    clause.unplaced.append(piece[0])  # it may be the remedy, or one more thing not to do
            clauses.append(clause)
        is_ruled_out = False
        label = clauses[-1] if clauses[-1].is_label else label
    _resolve_pronoun(clauses)
    return clauses


def _parts(words: Sequence[Word]) -> Iterator[_Piece]:
    """Cut at colons, semicolons and dashes, and at words such as "because"."""
    piece = _Piece(None, [])
    for word in words:
        after_comma = bool(piece.words) and piece.words[-1].has("comma")
        is_remark = after_comma and word.has("relative") and word.key != "that"
        if word.has("colon", "dash", "break", "reason", "contrast") or is_remark:
            piece.words[:] = piece.words[: len(piece.words) - after_comma]
            yield from [piece] if piece.words else []
            piece = _Piece(word, [])
        elif piece.words or not word.has("mark") or word.key in "$£€<>=~":
            piece.words.append(word)
    yield from [piece] if piece.words else []


def _cut_at_joiners(part: _Piece) -> Iterator[_Piece]:
    """Cut at each comma, "and" or "or" that opens a clause. The others join the items of a list."""
    words, joint, start = part.words, part.joint, 0
    joiners = [index for index, word in enumerate(words) if word.has("joiner")]
    for position, index in enumerate(joiners):
        stop = joiners[position + 1] if position + 1 < len(joiners) else len(words)
        current = words[start : index - (index > 0 and words[index - 1].has("comma"))]
        ends_in_or = any(words[later].has("or") for later in joiners[position:])
        if current and index + 1 < stop and _opens_clause(current, words[index], words[index + 1 : stop], ends_in_or):
            yield _Piece(joint, current)
            joint, start = words[index], index + 1
    yield _Piece(joint, words[start:])


def _opens_clause(current: Sequence[Word], joiner: Word, piece: Sequence[Word], ends_in_or: bool) -> bool:
    if _is_unfinished(current) or (piece[0].has("base") and _ends_in_its_verb(current)):
        return False
    if piece[0].has("no"):
        return True
    if piece[0].key in ("not", "never"):
        return len(piece) > 1 and piece[1].has("base", "adverb")
    is_denial = any(word.has("no") for word in current)
    if joiner.has("comma") and ((is_denial and not ends_in_or) or any(word.has("instead", "only") for word in piece)):
        return not piece[0].has("only", "condition", "preposition") or len(piece) == 1
    found = find_verb(piece)
    if found is None:
        return False
    verb = find_verb(current)
    has_an_object = any(word.has("determiner", "code") for word in piece[found + 1 : found + 2])
    is_noun = piece[found].has("nouns", "gerund") and not has_an_object
    if found == 0 and joiner.has("or") and verb is not None and piece[0].has("to use", "to rest") and len(piece) > 1:
        return True  # "never add X or import Y"
    if found == 0 and (is_noun or len(piece) == 1):
        return False
    return verb is not None or is_denial or found == 0 or piece[0].has("speaker", "pronoun")


def _is_unfinished(words: Sequence[Word]) -> bool:
    """True for "In `web/`" and "Never", which wait for the rest of their clause."""
    first = words[0]
    is_fronted = first.has("place", "purpose", "time", "condition", "exception", "passed_over", "means")
    is_bare = first.key != "none" and all(word.has("negation", "no", "comma", "auxiliary", "adverb") for word in words)
    return is_bare or (is_fronted and not past_fronted(words) and not first.has("gerund"))


def _ends_in_its_verb(words: Sequence[Word]) -> bool:
    """True for "never use" before "or import X"."""
    last = words[-1]
    is_a_verb = last.has("base") and (last.has("to use", "to write", "to move") or not last.has("nouns"))
    start = find_verb(words) if is_a_verb else None
    return start is not None and len(words) - start <= 4 and all(word.verb for word in words[start:] if word.is_open)


def _is_prohibition(words: Sequence[Word]) -> bool:
    words = [word for word in words if not word.has("mark", "number") or word.has("and")]
    if not 0 < len(words) <= MAX_LABEL_WORDS or any(word.has("and", "or", "hedge") for word in words):
        return False
    keys = tuple(part for word in words for part in word.key.split())
    if GRAMMAR["rules.headings"].before(keys, len(keys)):
        return keys[0] not in ("dos", "do's", "do")
    if words[0].tags >= {"to ban", "participle"} and all(word.is_open and not word.is_literal for word in words):
        return len(words) <= 2
    if words[-1].has("to ban"):
        return len(words) == 1 or words[-2].key == "to" or words[-2].has("adverb", "speaker")
    while words and words[-1].has("to use", "to allow", "do", "goal", "be", "adverb") and not words[-1].has("negation"):
        words.pop()
    is_about_a_name = any(word.has("code", "name") for word in words)
    return bool(words) and words[-1].has("negation") and not is_about_a_name and keys[:2] != ("do", "don't")


def _forbid(clause: Clause) -> None:
    """ "No X" and "never X" under "Don't" still ban X."""
    if not any(phrase.absent for phrase in clause.phrases):
        clause.negated = True
    clause.is_label = False


def _carry_over(earlier: Clause, clause: Clause, joint: Word, *, is_listed: bool) -> None:
    if not clause.reason:
        clause.phrases[:0] = [each for each in earlier.phrases[:1] if each.link and earlier.is_before_the_verb(each)]
    if not joint.has("joiner", "colon"):
        return
    if joint.has("colon") and earlier.verb and clause.verb is None and earlier.negated:
        clause.unplaced.append(joint)  # "never use these: X, Y"
    has_own_subject = any(each.first >= clause.first and clause.is_before_the_verb(each) for each in clause.phrases)
    if has_own_subject or clause.has("speaker"):
        return
    if earlier.tense is not Tense.PRESENT and not clause.has("changed") and clause.modality is not Modality.MUST:
        clause.tense = earlier.tense
    if clause.verb is None or joint.has("colon"):
        return
    if not joint.has("comma") or is_listed:
        clause.phrases[:0] = [each for each in earlier.having(Role.SUBJECT) if each not in clause.phrases]
        clause.phrases += earlier.having(Role.CONDITION)
        clause.modality = earlier.modality if not clause.adverbs else clause.modality
    if earlier.negated and not clause.negated and not clause.has("instead", "always", "auxiliary"):
        if joint.has("or") or is_listed:
            clause.negated = True
        elif joint.has("and"):
            clause.unplaced.append(joint)


def _resolve_pronoun(clauses: Sequence[Clause]) -> None:
    """In "X is too slow; don't use it", the "it" is X."""
    topic = clauses[0].phrases[0] if len(clauses) > 1 and clauses[0].phrases else None
    if topic is None or topic.link or topic.first != clauses[0].first or topic.is_everybody:
        return
    for clause in clauses[1:]:
        for phrase in clause.having(Role.OBJECT):
            if phrase.keys == ("it",) and clause.negated and clause.modality is Modality.ORDER:
                phrase.words = topic.words
                clauses[0].unplaced += topic.words
