"""The word lists about what is said and run in a session."""

from stilltrue.text.prose import Prose, TokenKind
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")


def content_words(prose: Prose) -> frozenset[str]:
    """What a text is about: its words in lower case and in the singular, without the small ones."""
    words = (token.text.lower() for token in prose.tokens if token.kind is not TokenKind.MARK)
    return frozenset(word.removesuffix("s") for word in words if word.replace("’", "'") not in WORDS["filler"])
