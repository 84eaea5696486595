"""Which old files hold which words. A file's content is read once for all the words, at however many commits it is."""

from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from stilltrue.repo.git import Git
from stilltrue.repo.search import Search
from stilltrue.store.facts import Table

MAX_WORDS = 20_000
MAX_BLOBS = 300_000
BLOB_ID_LENGTH = 16
_BINARY_SAMPLE = 8000  # as in git
_STATE = "state"


class _State(NamedTuple):
    """It is whole at every moment, so it may be saved while it grows."""

    numbers: dict[str, int]  # of the words, which are only ever added
    searched: dict[str, int]  # for each blob or named set of them, how many words there were when it was read
    found: dict[str, dict[str, int]]  # for each word, its count in the blobs that have it


class OldWords:
    """`expected` words will be asked for later, and are searched for along with any other."""

    def __init__(self, git: Git, table: Table, expected: Iterable[str], *, whole: bool) -> None:
        self._git, self._table, self._expected, self._whole = git, table, expected, whole

    def counts(self, word: str, blobs: Set[str], name: str = "") -> dict[str, int]:
        """How often the word stands in those blobs that have it. A `name` for a large set spares going through it."""
        with self._table.turn(_STATE):
            state = self._state_with(word)
            if state.searched.get(name, 0) <= state.numbers[word]:
                if not self._read(
                    [each for each in blobs if state.searched.get(each, 0) <= state.numbers[word]], state
                ):
                    return {}
                if name:
                    state.searched[name] = min((state.searched[each] for each in blobs), default=0)
            holders = state.found.get(word, {})
            return {blob: holders[blob] for blob in holders.keys() & blobs}

    def _state_with(self, word: str) -> _State:
        state = _State(*self._table.peek(_STATE) or ({}, {}, {}))
        if word not in state.numbers:
            if len(state.numbers) > MAX_WORDS or len(state.searched) > MAX_BLOBS:
                state = _State({}, {}, {})
            for each in filter(None, (word, *self._expected)):
                state.numbers.setdefault(each, len(state.numbers))
            self._table.put(_STATE, state)
        return state

    def _read(self, blobs: list[str], state: _State) -> bool:
        """False if git gave up, as it does at the first file that a partial clone lacks."""
        if not blobs:
            return True
        search, done = _search_for(tuple(state.numbers)), 0
        for blob, data in zip(blobs, self._git.objects(blobs), strict=False):
            if data and not (self._whole and b"\0" in data[:_BINARY_SAMPLE]):
                for word, count in search.counts(data, whole=self._whole).items():
                    state.found.setdefault(word, {})[blob] = count
            state.searched[blob], done = len(search.words), done + 1
        self._table.put(_STATE, state)
        return done == len(blobs)


@lru_cache(maxsize=2)
def _search_for(words: tuple[str, ...]) -> Search:
    return Search(words)
