"""Today's date and the next id, spelt as a log spells them."""

import datetime as dt
import re
from collections.abc import Iterable

from stilltrue.notes.dates import find_date
from stilltrue.notes.model import Entry, Role

_DATES = (
    *(f"%Y{gap}%m{gap}%d" for gap in "-/."),
    *(f"{first}{gap}{second}{gap}%Y" for gap in "-/." for first, second in (("%d", "%m"), ("%m", "%d"))),
    *(
        spelling.replace("%B", month).replace("%d", day)
        for spelling in ("%d %B %Y", "%B %d, %Y", "%B %d %Y", "%d-%B-%Y")
        for month in ("%B", "%b")
        for day in ("{day}", "%d")
    ),
    "%Y年{month}月{day}日",
)
_TIMES = ("", " %H:%M", " %H:%M:%S", "T%H:%M", "T%H:%M:%S")
_UNIVERSAL = re.compile(r"Z$| UTC$")


def date_like(example: str, now: dt.datetime) -> str:
    """`now`, written as the first date in the example is. ISO where the example leaves its form open."""
    found = find_date(example)
    if found is None or found.value is None:
        return f"{now:%Y-%m-%d}"
    written = example[found.start : found.end]
    zone = _UNIVERSAL.search(written)
    suffix = zone[0] if zone else ""
    for spelling in (date + time + suffix for date in _DATES for time in _TIMES):
        if _spelt(found.value, spelling) == written:
            return _spelt(now.astimezone(dt.UTC) if zone else now, spelling)
    return f"{now:%Y-%m-%d}"


def redated(text: str, now: dt.datetime) -> str:
    found = find_date(text)
    return text[: found.start] + date_like(text, now) + text[found.end :] if found else text


def id_number(entry: Entry) -> int:
    """0 for an entry without an id."""
    digits = re.match(r"\d+", entry.id.key[1]) if entry.id else None
    return int(digits[0]) if digits else 0


def next_number(taken: Iterable[str]) -> str:
    """One past the highest. 7.2 counts as 7, but 2026-4 is followed by 2026-5."""
    numbers = [[int(part) for part in re.findall(r"\d+", number.partition(".")[0])] for number in taken]
    *head, last = max(filter(None, numbers), default=[0])
    return "-".join(map(str, [*head, last + 1]))


def renumbered(text: str, number: str) -> str:
    """The text with its first number replaced, padded as that was."""

    def padded(old: re.Match[str]) -> str:
        widths = [len(part) if part.startswith("0") and len(part) > 1 else 0 for part in re.findall(r"\d+", old[0])]
        return "-".join(part.zfill(width) for part, width in zip(number.split("-"), [*widths, 0, 0, 0], strict=False))

    more = r"(?:-\d+)*" if "-" in number else r"(?:\.\d+)*"
    return re.sub(rf"\d+{more}(?:[A-Za-z]\b)?", padded, text, count=1)


def _spelt(moment: dt.datetime, spelling: str) -> str:
    # strftime has no portable way to leave out a leading zero.
    return moment.strftime(spelling.format(day=moment.day, month=moment.month))


def age_of(entry: Entry) -> tuple[dt.datetime, int, int]:
    """Greater for a later entry. Within a day, or without dates, a log grows downwards."""
    place = entry.span.start if entry.note.role is Role.LOG else -entry.span.start
    return entry.date or dt.datetime.min, id_number(entry), place
