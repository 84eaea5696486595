"""Amounts with their units normalised, so that 10 a minute equals 600 an hour."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from stilltrue.claims.grammar import stem
from stilltrue.claims.model import Claim
from stilltrue.claims.words import WORDS
from stilltrue.text.spelling import is_count
from stilltrue.text.words import WordLists

_UNITS = WordLists(__file__, "units.toml")
_NUMBER = re.compile(r"(?P<digits>\d{1,15}(?:[,_]\d{3})*(?:\.\d+)?)-?(?P<unit>[a-z/]*)")
# A month is 28 to 31 days, and a megabyte is 10⁶ or 2²⁰ bytes.
_TOLERANCE = {"size": 0.1, "time": 0.035}


class Amount(NamedTuple):
    value: float
    dimension: str  # "time", "size", "rate", "percent" or "count"
    counts: str  # the stem of what is counted, if it is named
    stop: int  # the token after it

    def equals(self, other: "Amount") -> bool:
        is_rough = self.dimension == "size" or min(self.value, other.value) >= 28 * 86400
        tolerance = _TOLERANCE.get(self.dimension, 1e-9) if is_rough else 1e-9
        return abs(self.value - other.value) <= tolerance * max(self.value, other.value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Quantity(Claim):
    subject: frozenset[str]  # stems
    amount: Amount

    @property
    def summary(self) -> str:
        return f"{self.sentence.within(self.span).plain}, against other notes"


def is_unit(key: str) -> bool:
    return any(_UNITS.which_exactly(table, (key,)) for table in ("time", "size", "rate"))


def amount_at(keys: tuple[str, ...], index: int) -> Amount | None:
    """Reads "30 days", "5MB", "2 req/s", "120 requests per minute", "six submissions a minute" or "8080"."""
    number = _NUMBER.fullmatch(keys[index])
    spelt = _UNITS.which_exactly("number", keys[index : index + 1])
    if not (number or spelt):
        return None
    value = float(re.sub("[,_]", "", number["digits"]) if number else spelt)
    glued = number["unit"] if number else ""
    if glued == "k":
        value, glued = value * 1000, ""
    # Each word with the token that it is in, since "req/s" is three words in one.
    tokens = [(index, glued), *((at, keys[at]) for at in range(index + 1, min(len(keys), index + 6)))]
    words = [(at + 1, word) for at, key in tokens for word in re.split("(/)", key) if word]
    stop, first = words[0] if words else (index + 1, "")
    if first == "%":
        return Amount(value, "percent", "", stop)
    if per := _UNITS.which_exactly("rate", (first,)):
        return Amount(value / float(per), "rate", "request", stop)
    for dimension in ("time", "size"):
        if size := _UNITS.which_exactly(dimension, (first,)):
            return Amount(value * float(size), dimension, "", stop)
    is_noun = first.isalpha() and first not in WORDS["small_words"]
    rest = [word for _, word in words[is_noun:]]
    if rest[:1] and rest[0] in WORDS["per"]:
        every = rest[1:2] and is_count(rest[1]) and int(rest[1])
        period = _UNITS.which_exactly("time", tuple(rest[1 + bool(every) :][:1]))
        if period:
            stop = words[is_noun + 1 + bool(every)][0]
            return Amount(value / (float(period) * (every or 1)), "rate", stem(first) if is_noun else "", stop)
    if (glued and not is_noun) or (spelt and not is_noun):
        return None
    return Amount(value, "count", stem(first) if is_noun else "", stop if is_noun else index + 1)
