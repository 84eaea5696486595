"""Every entry, which of them are live, and what they claim."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from typing import TypeVar, cast

from stilltrue.claims import readers
from stilltrue.claims.citations import Ids
from stilltrue.claims.model import Claim
from stilltrue.claims.reuse import Earlier, read_each
from stilltrue.claims.vocabulary import Vocabulary
from stilltrue.notes.background import is_a_requirement
from stilltrue.notes.model import Entry, Note, Reach
from stilltrue.text.errors import StilltrueError, reraise_if_debugging
from stilltrue.text.gaps import Cause, Gap, record
from stilltrue.text.memo import Memo

C = TypeVar("C", bound=Claim)
Reader = Callable[[Entry, Vocabulary], Iterable[Claim]]
# A skill's bans hold for its own job alone, and an old spec's paths tell of its own day.
_REFERENCES = ("commands", "paths", "symbols")
_FIGURES = ("counts", "figures", "values", "versions")  # in a skill or a plan, most are examples and aims
_PROGRESS = ("tasks", "work")
_LESSER_READERS = {
    Reach.GUIDE: _REFERENCES,
    Reach.WORK: (*_REFERENCES, *_PROGRESS),
    Reach.SPEC: ("answers",),
    Reach.LIVING_SPEC: (*_REFERENCES, *_FIGURES, "answers"),
    Reach.MEMORY: (*_REFERENCES, *_FIGURES, *_PROGRESS),
    Reach.INDEX: ("paths",),
}


class Ledger:
    """Claims are read when first asked for, so a caller that wants only entries pays for no vocabulary."""

    def __init__(
        self, notes: Sequence[Note], vocabulary: Callable[[], Vocabulary], memo: Memo, *, main_only: bool = False
    ) -> None:
        """With `main_only`, claims are read only from the notes that govern the whole project."""
        # A skill, a spec or a plan for one piece of work is checked, and holds none of the project's decisions.
        self._binding = [note for note in notes if note.reach is Reach.PROJECT]
        self.entries = [entry for note in self._binding for entry in note.entries]
        self.live = [entry for entry in self.entries if entry.live]
        self._notes = [note for note in self._binding if not note.folder] if main_only else notes
        self._vocabulary = vocabulary
        self._memo = memo

    def claims(self, kind: type[C]) -> list[C]:
        """The claims of one kind that live entries make, in the order of the notes."""
        return cast(list[C], self._by_kind.get(kind, []))

    def claims_of(self, entry: Entry) -> list[Claim]:
        """Nothing for an entry that is not live."""
        return self._by_entry.get(entry, [])

    @cached_property
    def ids(self) -> Ids:
        return Ids(self._binding, self._memo)

    @cached_property
    def _by_kind(self) -> dict[type, list[Claim]]:
        by_kind = defaultdict(list)
        for claim in chain.from_iterable(self._by_entry.values()):
            for kind in type(claim).__mro__[:-1]:
                by_kind[kind].append(claim)
        return by_kind

    @cached_property
    def _by_entry(self) -> dict[Entry, list[Claim]]:
        by_entry: dict[Entry, list[Claim]] = {}
        for note in self._notes:
            vocabulary = self._vocabulary()
            by_entry |= self._memo.get(
                ("claims", note.path), (note, vocabulary), partial(_read, note, vocabulary, self._memo)
            )
        return by_entry


def _read(note: Note, vocabulary: Vocabulary, memo: Memo) -> dict[Entry, list[Claim]]:
    def read(entry: Entry) -> list[Claim]:
        if note.reach in (Reach.SPEC, Reach.LIVING_SPEC) and not is_a_requirement(entry):
            return []
        try:
            return [claim for reader in _readers(note.reach) for claim in reader(entry, vocabulary)]
        except StilltrueError:
            raise
        except Exception as error:  # every rule needs the claims, so one entry must not stop them all
            reraise_if_debugging()
            at = entry.location
            message = f"{at} was not checked, through a fault in Stilltrue ({type(error).__name__}: {error})."
            record(Gap(Cause.NOT_PARSED, message, at.path, at.line))
            return []

    earlier: Earlier = memo.get(("earlier claims", note.path), vocabulary, dict)
    return read_each([entry for entry in note.entries if entry.live], read, earlier)


@cache
def _readers(reach: Reach) -> list[Reader]:
    names = sorted(module.name for module in pkgutil.iter_modules(readers.__path__))
    names = [*_LESSER_READERS[reach], "check_comments"] if reach in _LESSER_READERS else names
    return [importlib.import_module(f"{readers.__name__}.{name}").read for name in names]
