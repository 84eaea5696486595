"""Which old files hold which words. A file's content is read once for all the words, at however many commits it is."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from stilltrue.repo.git import Git
from stilltrue.repo.search import Search
from stilltrue.store.facts import Table

MAX_WORDS = 5000
MAX_BLOBS = 300_000
BLOB_ID_LENGTH = 16
_BINARY_SAMPLE = 8000  # as in git
_STATE = "state"


class OldWords:
    """Words are only ever added, so a blob need only say how many there were when it was searched."""

    def __init__(self, git: Git, table: Table, *, whole: bool) -> None:
        self._git, self._table, self._whole = git, table, whole

    def counts(self, word: str, blobs: Collection[str], expected: Iterable[str] = ()) -> dict[str, int]:
        """How often the word stands in those blobs that have it. `expected` words will be asked for later."""
        with self._table.turn(_STATE):
            state = self._table.peek(_STATE)
            if state is None or (word not in state[0] and (len(state[0]) > MAX_WORDS or len(state[1]) > MAX_BLOBS)):
                state = [{}, {}, {}]
            # Each is whole at every moment, so it may be saved while it grows.
            numbers, searched, found = state
            for each in () if word in numbers else (word, *expected):
                numbers.setdefault(each, len(numbers))
            number = numbers[word]
            if unread := [blob for blob in dict.fromkeys(blobs) if searched.get(blob, 0) <= number]:
                search = _search_for(tuple(numbers))
                for blob, data in zip(unread, self._git.objects(unread), strict=False):
                    is_text = data and not (self._whole and b"\0" in data[:_BINARY_SAMPLE])
                    for each, count in search.counts(data, whole=self._whole).items() if data and is_text else ():
                        found.setdefault(each, {})[blob] = count
                    searched[blob] = len(numbers)
                self._table.put(_STATE, state)
                if searched.get(unread[-1], 0) <= number:
                    return {}  # git gave up, as it does at the first file that a partial clone lacks
            holders = found.get(word, {})
            return {blob: holders[blob] for blob in holders.keys() & blobs} if holders else {}


@lru_cache(maxsize=2)
def _search_for(words: tuple[str, ...]) -> Search:
    return Search(words)
