"""Word lists, which are data, and how they are matched against tokens."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from stilltrue.text.prose import Prose


class Phrases(frozenset[str]):
    """Words and phrases, matched whole and in any letter case against `Prose.keys`. The longest wins."""

    def __new__(cls, phrases: Iterable[str]) -> "Phrases":
        return super().__new__(cls, (phrase.lower() for phrase in phrases))

    def __init__(self, _phrases: Iterable[str]) -> None:
        self._by_first: dict[str, list[tuple[str, ...]]] = {}
        self._by_last: dict[str, list[tuple[str, ...]]] = {}
        for keys in sorted(map(_keys, self), key=len, reverse=True):
            self._by_first.setdefault(keys[0], []).append(keys)
            self._by_last.setdefault(keys[-1], []).append(keys)
        self._firsts = frozenset(self._by_first)
        self._single_words = frozenset(first for first, phrases in self._by_first.items() if len(phrases[-1]) == 1)

    def at(self, keys: Sequence[str], index: int = 0) -> int:
        """How many tokens the phrase that starts at `index` takes, or 0."""
        for phrase in self._by_first.get(keys[index], ()) if 0 <= index < len(keys) else ():
            if tuple(keys[index : index + len(phrase)]) == phrase:
                return len(phrase)
        return 0

    def before(self, keys: Sequence[str], stop: int) -> int:
        """How many tokens the phrase that ends just before `stop` takes, or 0."""
        for phrase in self._by_last.get(keys[stop - 1], ()) if 0 < stop <= len(keys) else ():
            if tuple(keys[max(0, stop - len(phrase)) : stop]) == phrase:
                return len(phrase)
        return 0

    def spans(self, keys: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The first token and the stop of each match."""
        if self._firsts.isdisjoint(keys):
            return
        for index, key in enumerate(keys):
            if key in self._by_first and (length := self.at(keys, index)):
                yield index, index + length

    def within(self, keys: Sequence[str]) -> bool:
        if self._firsts.isdisjoint(keys):
            return False
        return not self._single_words.isdisjoint(keys) or next(self.spans(keys), None) is not None

    def exactly(self, keys: Sequence[str]) -> bool:
        return bool(keys) and self.at(keys) == len(keys)


class WordLists(dict[str, Phrases]):
    """The lists in a TOML file beside a module. A list is a string of phrases between commas or line ends."""

    def __init__(self, module_file: str, name: str) -> None:
        self._path = Path(module_file).with_name(name)
        self._split: dict[str, list[str]] = {}
        self._tables: dict[str, list[str]] = {}
        self._merged: dict[str, tuple[Phrases, dict[tuple[str, ...], str]]] = {}

    def __missing__(self, name: str) -> Phrases:
        return self.setdefault(name, Phrases(self.raw(name)))

    def raw(self, name: str) -> list[str]:
        if name not in self._split:
            items = _load(self._path)[name].replace("\n", ",").split(",")
            self._split[name] = [phrase for item in items if (phrase := item.strip())]
        return self._split[name]

    def table(self, name: str) -> list[str]:
        """The keys of a table whose lists are read as `words["table.key"]`."""
        if name not in self._tables:
            prefix = f"{name}."
            self._tables[name] = [key.removeprefix(prefix) for key in _load(self._path) if key.startswith(prefix)]
        return self._tables[name]

    def which(self, table: str, keys: Sequence[str], index: int = 0) -> tuple[str, int]:
        """The list of a table that has the longest phrase at `index`, and that phrase's length; or ("", 0)."""
        if table not in self._merged:
            names = self.table(table)
            owners = {_keys(phrase.lower()): name for name in reversed(names) for phrase in self.raw(f"{table}.{name}")}
            self._merged[table] = Phrases(phrase for name in names for phrase in self.raw(f"{table}.{name}")), owners
        phrases, owners = self._merged[table]
        length = phrases.at(keys, index)
        return (owners[tuple(keys[index : index + length])], length) if length else ("", 0)

    def which_exactly(self, table: str, keys: Sequence[str]) -> str:
        name, length = self.which(table, keys)
        return name if length == len(keys) else ""


@cache
def _keys(phrase: str) -> tuple[str, ...]:
    words = phrase.split()
    return tuple(words) if phrase.isascii() and all(word.isalpha() for word in words) else Prose(phrase).keys


@cache
def _load(path: Path) -> dict[str, str]:
    lists: dict[str, str] = {}
    for name, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
        lists |= {f"{name}.{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
    return lists
