"""The word lists for reading claims."""

from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")


def is_language(key: str) -> bool:
    return bool(WORDS.which_exactly("languages", (key,)))
