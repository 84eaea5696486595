"""Amounts with their units converted, so that 10 a minute equals 600 an hour."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from stilltrue.language.grammar import GRAMMAR
from stilltrue.language.words import Word

_DIMENSIONS = ("time", "size", "rate", "distance", "weight", "voltage", "money", "share", "number", "scale")
_NUMBER = re.compile(r"(?P<digits>\d{1,15}(?:[,_]\d{3})*(?:\.\d+)?)-?(?P<unit>[a-zµ/]*)")
_PER = ("per", "/", "a", "an", "every", "each")
# A month is 28 to 31 days, and a megabyte is 10⁶ or 2²⁰ bytes.
_TOLERANCE = {"size": 0.1, "time": 0.035}


class Amount(NamedTuple):
    value: float
    dimension: str  # a table of units, "count", or a unit that the grammar does not know
    stop: int  # the word after it

    def equals(self, other: "Amount") -> bool:
        is_rough = self.dimension == "size" or min(self.value, other.value) >= 28 * 86400
        return math.isclose(self.value, other.value, rel_tol=_TOLERANCE.get(self.dimension, 1e-9) if is_rough else 1e-9)


def is_unit(key: str) -> bool:
    return unit_of(key)[0] in ("time", "size", "rate")


def amount_at(words: Sequence[Word], index: int) -> Amount | None:
    """Reads "30 days", "5MB", "$4", "2 req/s", "half an hour", "twice a day", "nightly" or "12 partitions"."""
    key = words[index].key
    dimension, size = unit_of(key)
    if dimension == "money" and words[index].has("mark") and index + 1 < len(words):
        price = amount_at(words[: index + 2], index + 1)
        return price and Amount(price.value, "money", index + 2)
    if key == "quarter" and [word.key for word in words[index + 1 : index + 2]] == ["of"]:
        return _with_unit(0.25, "", words, index + 1)
    if dimension == "time":
        is_one = index > 0 and words[index - 1].key in _PER and not key.endswith("s")
        return Amount(size, "time", index + 1) if is_one or key.endswith("ly") or math.isinf(size) else None
    spelt, _, suffix = key.partition("-")
    if number := _NUMBER.fullmatch(key):
        return _with_unit(float(number["digits"].replace(",", "")), number["unit"], words, index)
    if unit_of(spelt)[0] == "number" and (not suffix or is_unit(suffix)):
        return _with_unit(unit_of(spelt)[1], suffix, words, index)
    return None


def _with_unit(value: float, glued: str, words: Sequence[Word], index: int) -> Amount | None:
    # Each piece with the word after it, since "req/s" is three pieces in one word.
    keys = [(index + 1, glued), *((at + 1, words[at].key) for at in range(index + 1, min(len(words), index + 6)))]
    pieces = [(stop, piece) for stop, key in keys for piece in re.split("(/)", key) if piece]
    stop = index + 1
    if pieces and unit_of(pieces[0][1])[0] == "scale":
        stop, scale = pieces.pop(0)
        value, glued = value * unit_of(scale)[1], ""
    if value < 1 and not glued and pieces and pieces[0][1] in ("a", "an"):
        pieces.pop(0)
    first = pieces[0][1] if pieces else ""
    dimension, size = unit_of(first)
    if dimension not in ("", "number"):
        return Amount(value * size, dimension, pieces[0][0])
    rest = pieces if first in _PER else pieces[1:]
    if len(rest) > 1 and rest[0][1] in _PER:
        every = float(rest[1][1]) if rest[1][1].isdecimal() and len(rest[1][1]) < 9 else 0
        end, unit = rest[2] if every and len(rest) > 2 else rest[1]
        if unit_of(unit)[0] == "time":
            period = unit_of(unit)[1] * (every or 1)
            is_how_often = value and (words[index].key in ("once", "twice") or first == "times")
            return Amount(period / value, "time", end) if is_how_often else Amount(value / period, "rate", end)
    if glued or first in ("bit", "bits"):
        return Amount(value, first.removesuffix("s"), pieces[0][0])
    is_counted = stop < len(words) and words[stop].is_open
    if first == "times" or words[index].key in ("once", "twice"):
        return Amount(value, "count", stop + (first == "times"))
    return Amount(value, "count", stop) if is_counted or words[index].has("number") else None


def unit_of(key: str) -> tuple[str, float]:
    """Its dimension and its size, or ("", 0)."""
    return _units().get(key, ("", 0))


@cache
def _units() -> dict[str, tuple[str, float]]:
    ones, tens = (enumerate(GRAMMAR.raw(f"counting.{name}"), 1) for name in ("ones", "tens"))
    numbers = {name: ("number", 1.0 * count) for count, name in ones} | {
        name: ("number", 10.0 * count) for count, name in tens
    }
    return numbers | {
        name: (dimension, float(size))
        for dimension in _DIMENSIONS
        for size in GRAMMAR.table(dimension)
        for name in GRAMMAR.raw(f"{dimension}.{size}")
    }
