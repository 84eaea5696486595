"""Dates as people write them. One that could be read two ways, such as 01/02/2026, is no date."""

import datetime as dt
import re
from typing import NamedTuple

from stilltrue.notes.words import WORDS
from stilltrue.text.prose import Prose
from stilltrue.text.recent import recent

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_WEEKDAY = r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day|\.)?,? )?"
_MONTH_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_TIME = (
    r"(?:(?:T|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"(?: ?(?P<half>[AaPp])[Mm]\b)?(?:Z|[+-]\d\d:?\d\d| UTC)?)?"
)
_SPELLINGS = [
    re.compile(rf"(?<![\w./-]){_WEEKDAY}{spelling}{_TIME}(?![\d/]|-\w|\.\w)")
    for spelling in (
        rf"{_YEAR}(?:[-–/.]|[年년] ?)(?P<month>\d\d?)(?:[-–/.]|[月월] ?)(?P<day>\d\d?)[日일]?",
        rf"{_DAY}(?:-|\.? (?:of |de )?){_MONTH_NAME},?(?:-| (?:de )?){_YEAR}",
        rf"{_YEAR}[ -]{_MONTH_NAME}[ -]{_DAY}",
        rf"{_MONTH_NAME} {_DAY},? {_YEAR}",
        rf"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)",
        rf"{_MONTH_NAME} {_YEAR}",
    )
]
_SLASHED = r"(?<![\w`/.-])(?:20\d\d/\d\d?/\d\d?|\d\d?/\d\d?/20\d\d)(?![\w/`-]|\.\w)"
_ANY_YEAR = re.compile(_YEAR)


class DateMatch(NamedTuple):
    """`value` is None where the text is a date but does not fix the day."""

    value: dt.datetime | None
    start: int
    end: int


@recent
def find_date(text: str) -> DateMatch | None:
    """The first date in the text."""
    if not _ANY_YEAR.search(text):
        return None
    found = [date for spelling in _SPELLINGS for match in spelling.finditer(text) if (date := _read(match))]
    return min(found, key=lambda date: (date.start, -date.end), default=None)


def date_in(text: str) -> dt.datetime | None:
    found = find_date(text)
    return found.value if found else None


def leading_date(text: str) -> DateMatch | None:
    found = find_date(text[:48])
    return found if found and not text[: found.start].strip("[( \n") else None


def opens_with_a_date(prose: Prose) -> bool:
    """In brackets too."""
    return leading_date(prose.plain.lstrip("[(")) is not None


def is_time_stamp(prose: Prose) -> bool:
    """True for "[2025-03-02 10:11] - …" and "2025-03-02: …", which open an entry. Not for "2025-03-02. It …"."""
    found = leading_date(prose.text)
    return found is not None and prose.text[found.end :].lstrip().startswith(("]", "-", "—", "–", ":"))


def with_dashed_dates(text: str) -> str:
    """2026/03/04 would otherwise be taken for a path."""
    return re.sub(_SLASHED, lambda date: date[0].replace("/", "-"), text) if "/" in text else text


def _read(match: re.Match[str]) -> DateMatch | None:
    parts = match.groupdict()
    month, day = parts.get("month"), parts.get("day")
    if name := parts.get("name"):
        if not (month := WORDS.which("months", (name.lower(),))[0]):
            return None
    elif either := parts.get("either"):
        month, day = sorted((either, parts["other"]), key=int)
        if int(day) <= 12 and int(day) != int(month):
            day = None
    try:
        time = [int(parts[unit] or 0) for unit in ("hour", "minute", "second")]
        if parts["half"]:
            time[0] = time[0] % 12 + 12 * (parts["half"] in "Pp")
        value = dt.datetime(int(parts["year"]), int(month or 0), int(day or 1), time[0], time[1], time[2])
    except ValueError:
        return None
    return DateMatch(value if day else None, *match.span())
