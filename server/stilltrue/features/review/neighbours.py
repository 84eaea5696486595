"""The entries most related to each entry, in time that grows no faster than their number."""

from collections import Counter
from collections.abc import Sequence

from stilltrue.claims.related import Related, terms
from stilltrue.notes.model import Entry

_MOST_HOLDERS = 800  # entries scored for one look-up, counted once for each shared term


class Neighbours:
    """Looks up an entry's rarest terms. Common ones weigh least, and would score each entry against every other."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        # `Related` takes text, and would stem a term again or take it apart. A number comes through as it is.
        numbers: dict[str, str] = {}
        self._terms = {
            entry: [numbers.setdefault(term, str(len(numbers))) for term in terms(entry.document.slice(entry.span))]
            for entry in entries
        }
        self._holders = Counter(term for each in self._terms.values() for term in set(each))
        self._related = Related(entries, lambda entry: " ".join(self._terms[entry]))

    def of(self, entry: Entry, limit: int) -> list[Entry]:
        rare, room = [], _MOST_HOLDERS
        for term in sorted(dict.fromkeys(self._terms[entry]), key=self._holders.__getitem__):
            if (room := room - self._holders[term]) < 0:
                break
            rare.append(term)
        return [each for each in self._related.to(" ".join(rare), limit + 1) if each is not entry]
