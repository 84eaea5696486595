"""One pass over a file's bytes for any number of words."""

from collections import Counter
from collections.abc import Iterable

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
# A full table of transitions is several times as quick, and takes about 4 KB a word.
_MAX_WORDS_OF_A_FULL_TABLE = 3000


class Search:
    def __init__(self, words: Iterable[str]) -> None:
        """An empty word is never found."""
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        self.words = list(filter(None, words))
        kind = Implementation.DFA if len(self.words) <= _MAX_WORDS_OF_A_FULL_TABLE else None
        self._automaton = BytesAhoCorasick(map(utf8, self.words), implementation=kind)

    def held_by(self, data: bytes) -> list[str]:
        hits = self._automaton.find_matches_as_indexes(data, overlapping=len(self.words) > 1)
        return [self.words[index] for index in {hit[0] for hit in hits}] if hits else []

    def counts(self, data: bytes, *, whole: bool) -> dict[str, int]:
        """How often each stands there. With `whole`, not as a part of a longer word."""
        return Counter(
            self.words[index]
            for index, start, end in self._automaton.find_matches_as_indexes(data, overlapping=True)
            if not whole or _WORD_BYTES.isdisjoint(data[max(0, start - 1) : start] + data[end : end + 1])
        )


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
