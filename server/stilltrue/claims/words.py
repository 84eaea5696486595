"""The word lists for reading claims."""

from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")
