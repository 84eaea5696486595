"""The word lists for reading notes."""

from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")


def bare_words(prose: Prose) -> tuple[str, ...]:
    """A heading's or label's words, without its numbering, emoji, punctuation and whatever is in brackets."""
    words: list[str] = []
    for token in prose.tokens:
        if token.key in ("(", "（", "[") and words:
            break
        if token.kind is TokenKind.CODE:
            words.append(token.text)
        elif token.kind is TokenKind.WORD and (words or not token.key[0].isdigit()):
            words.append(token.key)
    return tuple(words)
