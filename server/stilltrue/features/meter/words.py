"""The word lists about what is said and run in a session."""

from stilltrue.language.stems import stems
from stilltrue.text.prose import Prose
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")


def content_words(prose: Prose) -> frozenset[str]:
    """What a text is about."""
    return stems(token.text.lower() for token in prose.tokens if token.key not in WORDS["correction.filler"])
