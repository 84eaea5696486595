"""The one stemmer, by which "retained" meets "retention" and "limits" meets "limit"."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache

import Stemmer

from stilltrue.language.grammar import dictionary, lines

_snowball = Stemmer.Stemmer("english", 0)
_lock = threading.Lock()  # a stemmer keeps its word in a buffer of its own


def stems(keys: Iterable[str]) -> frozenset[str]:
    """The stems of the words that carry meaning. A compound counts in its parts."""
    return frozenset(found for key in keys for found in _stems_of(key))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    return _same().get(root := _root(word), root)


@lru_cache(maxsize=16384)
def _stems_of(key: str) -> tuple[str, ...]:
    known = dictionary()
    words = (word for word in key.replace("_", "-").split("-") if word[:1].isalnum())
    return tuple(stem(word) for word in words if word not in known or "function" not in known[word].tags)


def _root(word: str) -> str:
    word = word.removesuffix("'s")
    if len(word) > 2 and word.endswith("s") and set("aeiouy").isdisjoint(word) and word != "https":
        return word[:-1]  # "JWTs"
    meaning = dictionary().get(word)
    if meaning and meaning.verb and "predicate" not in meaning.tags and "adjective" not in meaning.tags:
        word = meaning.verb
    with _lock:
        return str(_snowball.stemWord(word)) if word.isalpha() else word


@cache
def _same() -> dict[str, str]:
    return {_root(word): _root(words[0]) for (words,) in lines("same") for word in words}
