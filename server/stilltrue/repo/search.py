"""Searches a file's bytes for any number of words at once."""

from collections import Counter
from collections.abc import Iterable

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
# A full table of transitions is several times as quick, and takes about 4 KB a word.
_MAX_WORDS_OF_A_FULL_TABLE = 3000
_MAX_WORDS_SEARCHED_SINGLY = 12  # a search for one word is over twenty times as quick as one for several


class Search:
    def __init__(self, words: Iterable[str]) -> None:
        """An empty word is never found."""
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        self.words = list(filter(None, words))
        kind = Implementation.DFA if len(self.words) <= _MAX_WORDS_OF_A_FULL_TABLE else None
        groups = [self.words] if len(self.words) > _MAX_WORDS_SEARCHED_SINGLY else [[word] for word in self.words]
        self._automata = [(group, BytesAhoCorasick(map(utf8, group), implementation=kind)) for group in groups]

    def held_by(self, data: bytes) -> list[str]:
        return [
            words[index]
            for words, automaton in self._automata
            if (hits := automaton.find_matches_as_indexes(data, overlapping=len(words) > 1))
            for index in {hit[0] for hit in hits}
        ]

    def counts(self, data: bytes, *, whole: bool) -> dict[str, int]:
        """How often each stands there. With `whole`, not as a part of a longer word."""
        return Counter(
            words[index]
            for words, automaton in self._automata
            for index, start, end in automaton.find_matches_as_indexes(data, overlapping=True)
            if not whole or _WORD_BYTES.isdisjoint(data[max(0, start - 1) : start] + data[end : end + 1])
        )


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
