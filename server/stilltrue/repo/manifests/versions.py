"""Version requirements of every ecosystem, as ranges of numbers. Pre-release tags are ignored."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Number = tuple[int, ...]

_PLACES = 6
_LONGEST = 300
_NUMBER = r"\d{1,18}(?:\.\d{1,18}){0,3}(?!\d)"
_CONSTRAINT = re.compile(rf"(===?|~=|~>|!=|[<>]=?|[=^~])?\s*v?({_NUMBER})((?:\.[xX*+])*)(?:[-+.!_a-zA-Z][^\s,]*)?")
_HYPHEN_RANGE = re.compile(r"(\S+)\s+-\s+(\S+)")
_BRACKET_RANGE = re.compile(rf"([\[(])\s*({_NUMBER})?[^,\])]*(,)?\s*({_NUMBER})?[^,\])]*([\])])")


class _Range(NamedTuple):
    """From `low`, up to but not including `high`. Both are padded to `_PLACES`."""

    low: Number = (0,) * _PLACES
    high: Number = (10**18,) * _PLACES
    floor: Number = ()

    def meet(self, other: "_Range") -> "_Range":
        return _Range(max(self.low, other.low), min(self.high, other.high), max(self.floor, other.floor))

    @property
    def is_empty(self) -> bool:
        return self.low >= self.high


@dataclass(frozen=True)
class Requirement:
    """`bare` is the operator that a version without one implies. What cannot be read, such as a URL, admits all."""

    text: str = ""
    bare: Literal["=", "^", ">="] = "="

    @property
    def floor(self) -> Number | None:
        """The lowest version that it names, to as many places as are written; None without a lower bound."""
        return min((each.floor for each in self._ranges), default=()) or None

    def admits(self, number: Number) -> bool:
        """Whether any version that starts with `number` satisfies it."""
        wanted = _starting_with(number) if number else _Range()
        return any(not each.meet(wanted).is_empty for each in self._ranges)

    @cached_property
    def _ranges(self) -> list[_Range]:
        text = self.text.strip()
        if len(text) > _LONGEST:
            return [_Range()]
        if text.startswith(("[", "(")):
            return [_bracketed(*found) for found in _BRACKET_RANGE.findall(text)] or [_Range()]
        return [each for option in re.split(r"\|\|?", text) for each in self._all_of(option)]

    def _all_of(self, text: str) -> list[_Range]:
        text = _HYPHEN_RANGE.sub(r">=\1 <=\2", text)
        if _CONSTRAINT.sub("", text).strip(" ,\t\"'"):
            return [_Range()]
        ranges = [_Range()]
        for operator, digits, wildcard in _CONSTRAINT.findall(text):
            allowed = _allowed(operator or ("=" if wildcard else self.bare), _number(digits), bool(wildcard))
            ranges = [both for a in ranges for b in allowed if not (both := a.meet(b)).is_empty]
        return ranges or [_Range()]


def _allowed(operator: str, number: Number, wildcard: bool) -> list[_Range]:
    low, start = _padded(number), _starting_with(number)
    exactly = start if wildcard else _Range(low, _just_after(number), number)
    match operator:
        case "=":
            return [start]
        case "==" | "===":
            return [exactly]
        case "!=":
            return [_Range(high=low), _Range(low=exactly.high)]
        case ">=" | ">":
            return [_Range(low if operator == ">=" else exactly.high, floor=number)]
        case "<=" | "<":
            return [_Range(high=start.high if operator == "<=" else low)]
        case "^":
            fixed = next((place + 1 for place, part in enumerate(number) if part), len(number))
        case "~":
            fixed = 2
        case _:
            fixed = max(1, len(number) - 1)
    return [_Range(low, _starting_with(number[:fixed]).high, number)]


def _bracketed(opening: str, first: str, comma: str, last: str, closing: str) -> _Range:
    """Maven's and NuGet's `[1.0,2.0)`."""
    found = _Range()
    if first:
        found = _allowed((">=" if opening == "[" else ">") if comma else "=", _number(first), False)[0]
    return found.meet(_allowed("<=" if closing == "]" else "<", _number(last), False)[0]) if last else found


def _number(digits: str) -> Number:
    return tuple(map(int, digits.split(".")))


def _padded(number: Number) -> Number:
    return (number + (0,) * _PLACES)[:_PLACES]


def _just_after(number: Number) -> Number:
    return (*_padded(number)[:-1], 1)


def _starting_with(number: Number) -> _Range:
    return _Range(_padded(number), _padded((*number[:-1], number[-1] + 1)), number)
