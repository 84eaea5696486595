"""The word lists for reading notes."""

from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.recent import recent
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")


def bare_words(prose: Prose) -> tuple[str, ...]:
    """A heading's or label's words, without its numbering, emoji, punctuation and whatever is in brackets."""
    return _bare_words(prose.text)


@recent
def _bare_words(text: str) -> tuple[str, ...]:
    words: list[str] = []
    for token in Prose(text).tokens:
        if token.key in ("(", "（", "[") and words:
            break
        if token.kind is TokenKind.CODE:
            words.append(token.text)
        elif token.kind is TokenKind.WORD and (words or not token.key[0].isdigit()):
            words.append(token.key)
    return tuple(words)
