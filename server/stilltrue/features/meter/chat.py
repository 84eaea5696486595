"""Decisions that the user states in the chat."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claims.chat import LOOKED_AT, decision_in, sentences_of
from stilltrue.claims.lexicon import Lexicon
from stilltrue.text.masking import mask
from stilltrue.text.printing import one_line


class ChatDecision(NamedTuple):
    text: str  # with secrets masked
    turn: int


def decisions_in(prompt: str, turn: int, lexicon: Lexicon) -> Iterator[ChatDecision]:
    if any(decision_in(sentence, lexicon) for sentence in sentences_of(prompt)):
        # Masked as a whole, because a secret may run across what looks like the end of a sentence.
        said = (decision_in(sentence, lexicon) for sentence in sentences_of(mask(prompt[: 2 * LOOKED_AT])))
        yield from (ChatDecision(one_line(each.text), turn) for each in said if each)
