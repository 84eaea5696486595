"""Decisions that the user states in the chat."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.lexicon import Lexicon
from stilltrue.sessions.masking import mask
from stilltrue.sessions.words import WORDS, content_words
from stilltrue.text.printing import one_line
from stilltrue.text.prose import Prose, Token, TokenKind

# Beyond this a message is a paste, and a sentence is no decision.
_LOOKED_AT, _LONGEST_SENTENCE = 4000, 300


class ChatDecision(NamedTuple):
    text: str  # with secrets masked
    turn: int


def decisions_in(prompt: str, turn: int, lexicon: Lexicon) -> Iterator[ChatDecision]:
    if any(_is_decision(sentence, lexicon) for sentence in sentences_of(prompt)):
        # Masked as a whole, because a secret may run across what looks like the end of a sentence.
        for sentence in sentences_of(mask(prompt[: 2 * _LOOKED_AT])):
            if _is_decision(sentence, lexicon):
                text = one_line(sentence.between(_opening(sentence)).text)
                yield ChatDecision(text, turn)


def sentences_of(message: str) -> Iterator[Prose]:
    """The sentences that a message says itself: not its code blocks, and not what it quotes."""
    fenced = False
    for line in message[:_LOOKED_AT].split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and not line.startswith((">", "    ", "\t", "#", "//")):
            sentences = Prose(line.strip().lstrip("-*• ").replace("**", "")).sentences
            yield from (sentence for sentence in sentences if len(sentence.text) <= _LONGEST_SENTENCE)


def _is_decision(sentence: Prose, lexicon: Lexicon) -> bool:
    start = _opening(sentence)
    keys = sentence.keys[start:]
    if not keys or "?" in keys or WORDS["decision.hedge"].within(keys):
        return False
    if settled := next(WORDS["decision.settled"].spans(keys), None):
        # "Let's go with that" is a decision only beside the message before it.
        said = content_words(sentence.between(start)) - content_words(
            sentence.between(start + settled[0], start + settled[1])
        )
        return bool(said - {word.removesuffix("s") for word in WORDS.raw("decision.pointers")})
    if length := WORDS["decision.rule"].at(keys):
        return len(content_words(sentence)) >= 2 and not WORDS["decision.symptom"].at(keys, length)
    if not (length := WORDS["decision.choice"].at(keys)) or WORDS["decision.errand"].within(keys):
        return False
    chosen = sentence.tokens[start + length :]
    if any(_is_technology(token, lexicon) for token in chosen[:3]):
        return True
    names_code = bool(chosen) and chosen[0].kind is TokenKind.CODE
    return (names_code or keys[0] != "use") and WORDS["decision.comparison"].within(keys[length:])


def _is_technology(token: Token, lexicon: Lexicon) -> bool:
    is_marked = token.kind is TokenKind.CODE or token.text[0].isupper()
    return bool(lexicon.named(token.text)) and (is_marked or not lexicon.is_ordinary(token.text))


def _opening(sentence: Prose) -> int:
    """How many tokens only lead in, as "OK, so" does."""
    keys, start = sentence.keys, 0
    while start < len(keys) and not WORDS["decision.choice"].at(keys, start):
        negates = keys[start] == "no" and keys[start + 1 : start + 2] != (",",)
        if negates or (keys[start] not in WORDS["decision.opener"] and keys[start] not in (",", ":", "-", "—")):
            break
        start += 1
    return start
