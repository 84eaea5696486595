"""Whether one name is a near miss of another, going by the two names alone."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, lru_cache
from itertools import permutations

from stilltrue.text.words import WordLists

_WORDS = WordLists(__file__, "near_miss.toml")
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_VOWELS = frozenset("aeiouy")
_SYNONYM_LISTS = ("synonyms", "loose_synonyms")
_MAX_REORDERED_WORDS = 4


class Miss(StrEnum):
    """How a name differs. The value completes "It is … of that name"."""

    CASE = "another spelling"
    ORDER = "a reordering"
    TYPO = "a misspelling"
    ABBREVIATION = "an abbreviation"
    EXPANSION = "a longer form"
    SYNONYM = "a synonym"


@lru_cache(maxsize=65536)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=65536)
def near_miss(name: str, canonical: str) -> Miss | None:
    """None for the name itself, and for related names: `parseCurrency`, `formatDate`, `formatCurrencies`."""
    ours, theirs = words_of(name), words_of(canonical)
    if name.strip("_$") == canonical.strip("_$") or not ours:
        return None
    if "".join(ours) == "".join(theirs):
        return Miss.CASE
    if len(ours) != len(theirs):
        return None
    if miss := _word_for_word(ours, theirs):
        return miss
    if len(ours) > _MAX_REORDERED_WORDS or set(ours).isdisjoint(theirs) or _WORDS["directions"].within(theirs):
        return None
    if sorted(ours) == sorted(theirs):
        return Miss.ORDER
    return next(filter(None, (_word_for_word(order, theirs, loosely=False) for order in permutations(ours))), None)


class NameIndex:
    """Finds what a name nearly misses without trying every canonical name, for a whole repository's names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._by_letters: dict[str, set[str]] = {}
        self._by_word: dict[str, set[str]] = {}
        self._words_by_key: dict[object, set[str]] = {}
        for name in self._names:
            self._by_letters.setdefault("".join(words_of(name)), set()).add(name)
            for word in words_of(name):
                self._by_word.setdefault(word, set()).add(name)
                for key in _keys(word):
                    self._words_by_key.setdefault(key, set()).add(word)
        self._lengths = {len(words_of(name)) for name in self._names}
        self._initials = {word[0] for word in self._by_word}
        self._names_near = cache(self._with_a_word_like)
        self.missed_by = cache(self._missed_by)

    def _missed_by(self, name: str) -> tuple[str, Miss] | None:
        words = words_of(name)
        if name in self._names or not words:
            return None
        candidates = self._names_near(words[0]) if len(words) in self._lengths else frozenset()
        for word in words[1:]:
            candidates = candidates and candidates & self._names_near(word)
        candidates |= self._by_letters.get("".join(words), set())
        misses = [(canonical, miss) for canonical in candidates if (miss := near_miss(name, canonical))]
        return min(misses, key=lambda found: (list(Miss).index(found[1]), found[0]), default=None)

    def _with_a_word_like(self, word: str) -> frozenset[str]:
        if word[0] not in self._initials and not any(_synonym_keys(word)):
            return frozenset()
        alike = {other for key in _keys(word) for other in self._words_by_key.get(key, ())}
        if _is_short_form(word):
            alike.update(other for other in self._by_word if other[0] == word[0])
        alike.update(self._words_by_key.get(("short", word[0]), ()))
        near = (
            other
            for other in alike
            if other == word or _word_miss(word, other) or _grouped("loose_synonyms", word, other)
        )
        return frozenset(name for other in near for name in self._by_word[other])


def _keys(word: str) -> Iterator[object]:
    """Two words share a key if they are synonyms, or one edit apart."""
    yield from (word[:at] + word[at + 1 :] for at in range(1, len(word) + 1))
    yield from _synonym_keys(word)
    if _is_short_form(word):
        yield "short", word[0]


def _synonym_keys(word: str) -> Iterator[tuple[str, int]]:
    forms = (word, word[:-1])
    return ((kind, group) for kind in _SYNONYM_LISTS for form in forms for group in _groups(kind).get(form, ()))


def _is_short_form(word: str) -> bool:
    return (
        word in _WORDS["clipped"]
        or word in _groups("abbreviations")
        or (word.isalpha() and _VOWELS.isdisjoint(word[1:]))
    )


def _word_for_word(ours: tuple[str, ...], theirs: tuple[str, ...], *, loosely: bool = True) -> Miss | None:
    differing = [(our, their) for our, their in zip(ours, theirs, strict=True) if our != their]
    if loosely and len(differing) == 1 < len(ours) and _grouped("loose_synonyms", *differing[0]):
        return Miss.SYNONYM
    misses = [_word_miss(*pair) for pair in differing]
    return misses[0] if misses and all(misses) and len(misses) <= 2 else None


@lru_cache(maxsize=65536)
def _word_miss(word: str, canonical: str) -> Miss | None:
    if _grouped("synonyms", word, canonical):
        return Miss.SYNONYM
    if word[0] != canonical[0] or _inflects(word, canonical):
        return None
    if _abbreviates(word, canonical):
        return Miss.ABBREVIATION
    if _abbreviates(canonical, word):
        return Miss.EXPANSION
    return Miss.TYPO if _is_slip(word, canonical) else None


def _grouped(list_name: str, word: str, other: str) -> bool:
    groups = _groups(list_name)
    if word.endswith("s") and other.endswith("s") and _grouped(list_name, word[:-1], other[:-1]):
        return True
    return not groups.get(word, frozenset()).isdisjoint(groups.get(other, ()))


@cache
def _groups(list_name: str) -> dict[str, frozenset[int]]:
    groups: dict[str, frozenset[int]] = {}
    for number, group in enumerate(_WORDS.raw(list_name)):
        for word in group.split():
            groups[word] = groups.get(word, frozenset()) | {number}
    return groups


def _inflects(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    return long.startswith(short) and short not in _WORDS["clipped"] and long[len(short) :] in _WORDS["endings"]


def _abbreviates(short: str, long: str) -> bool:
    if len(long) < len(short) + 2 and not _VOWELS.isdisjoint(short[1:]):
        return False
    if _WORDS["abbreviations"].exactly((short, long)) or (short in _WORDS["clipped"] and long.startswith(short)):
        return long != f"{short}s"
    letters = iter(long)
    skeleton = len(short) >= 3 and short.isalpha() and _VOWELS.isdisjoint(short[1:]) and not long.startswith(short)
    return skeleton and short[0] not in _VOWELS and all(letter in letters for letter in short)


def _is_slip(word: str, canonical: str) -> bool:
    """One letter doubled, dropped, swapped or misheard. Short words differ that way on purpose."""
    if min(len(word), len(canonical)) < 4 or not word.isalpha() or word in _WORDS["look_alikes"]:
        return False
    at = next((i for i, pair in enumerate(zip(word, canonical, strict=False)) if pair[0] != pair[1]), None)
    short, long = sorted((word, canonical), key=len)
    if len(short) != len(long):
        at = len(short) if at is None else at
        doubled = long[at] == long[at - 1]
        return long[:at] + long[at + 1 :] == short and (doubled or len(long) >= 6)
    if at is None:
        return False
    swapped = word[at : at + 2] == canonical[at : at + 2][::-1] and word[at + 2 :] == canonical[at + 2 :]
    letters = {word[at], canonical[at]}
    misheard = word[at + 1 :] == canonical[at + 1 :] and (letters <= _VOWELS or letters <= set("csz"))
    return swapped or (misheard and len(word) >= 7 and at < len(word) - 1)
