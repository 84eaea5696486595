"""Which of a log's entries a new one continues, and with which number."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from stilltrue.features.decision.entry_text import head_prefix, own_id
from stilltrue.features.drafts.stamps import id_number, next_number, redated
from stilltrue.features.drafts.wording import note_line
from stilltrue.notes.model import Entry, Shape
from stilltrue.notes.words import WORDS
from stilltrue.text.errors import StilltrueError

# A log that changed its shape is continued in the shape of its latest entries.
_RECENT = 8
_SIDE_SERIES = 5  # one that is so many times shorter than another
_NEWEST_FIRST = re.compile(r"(?i)(newest|latest|most recent)\W+(\w+\W+){0,3}(first|top)")


class WhichSeriesError(StilltrueError):
    """`last` maps the prefix of each series to its last id."""

    def __init__(self, path: str, last: dict[str, str]) -> None:
        super().__init__(
            f"{path} keeps several series, which end at {' and '.join(last.values())}. "
            f"Give the series to continue: {' or '.join(last)}. Nothing was written."
        )
        self.last = last
        self.question = f"The log's series end at {' and '.join(last.values())}. Which does this decision continue?"


def prefix_of(entry: Entry) -> str:
    return own.key[0] if (own := own_id(entry)) else ""


def real_series(entries: list[Entry], wanted: str, replaced: Entry | None) -> list[Entry]:
    """A log's own entries, without the lists that it keeps beside them, such as milestones and open points."""
    if wanted:
        if chosen := [entry for entry in entries if prefix_of(entry) == wanted.upper().rstrip("-")]:
            return chosen
        raise StilltrueError(f"The log has no series {note_line(wanted)}. Nothing was written.")
    records = [entry for entry in entries if entry.date or _is_called_a_decision(entry)]
    if any(entry.shape is Shape.HEADING and (entry.id or entry.date) for entry in records):
        records = [entry for entry in records if entry.shape not in (Shape.ITEM, Shape.ROW) or entry.date]
    if len(records) > max(1, len(entries) / _SIDE_SERIES) or any(map(prefix_of, records)):
        kinds = {(entry.shape, prefix_of(entry)) for entry in records}
        entries = [entry for entry in entries if (entry.shape, prefix_of(entry)) in kinds]
    by_prefix: dict[str, list[Entry]] = {}
    for entry in entries:
        by_prefix.setdefault(prefix_of(entry), []).append(entry)
    named = {prefix: own for prefix, own in by_prefix.items() if prefix and len(own) > 1}
    going = {prefix: own for prefix, own in named.items() if any(map(_is_called_a_decision, own))} or named
    going = {prefix: own for prefix, own in going.items() if not any(_gave_way(own, each) for each in going.values())}
    going = {prefix: own for prefix, own in going.items() if replaced in own} or going
    most = max(map(len, going.values()), default=0)
    going = {prefix: own for prefix, own in going.items() if len(own) * _SIDE_SERIES > most}
    if len(going) > 1:
        last = {
            prefix: max(filter(None, map(own_id, own)), key=lambda each: _digits(each.key[1])).text
            for prefix, own in going.items()
        }
        raise WhichSeriesError(entries[0].note.path, last)
    return [entry for entry in entries if prefix_of(entry) in going or prefix_of(entry) not in named]


def _digits(number: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", number)]


def _is_called_a_decision(entry: Entry) -> bool:
    """By its id, as ADR-7 is, or by a field of its own."""
    fields = (passage.label or passage.prose for passage in entry.passages)
    is_stated = any(WORDS["decision_headings"].exactly(field.keys) for field in fields)
    return prefix_of(entry).lower() in WORDS["ids.in_file_names"] or is_stated


def _gave_way(earlier: Sequence[Entry], later: Sequence[Entry]) -> bool:
    """True if one series had ended when another of its shape began."""
    ended, began = ([entry.date for entry in each if entry.date] for each in (earlier, later))
    return bool(ended and began) and max(ended) < min(began) and earlier[0].shape is later[0].shape


def is_newest_first(entries: list[Entry]) -> bool:
    numbers = [id_number(entry) for entry in entries if entry.id]
    days = [entry.date.toordinal() for entry in entries if entry.date]
    steps = sum((a > b) - (a < b) for order in (numbers, days) for a, b in pairwise(order))
    if steps == 0 and entries:
        return bool(_NEWEST_FIRST.search(entries[0].document.text[: entries[0].span.start]))
    return steps > 0


def families(entries: list[Entry]) -> list[list[Entry]]:
    """Entries whose heads look alike, given and returned newest first. The family most in use leads."""
    entries = [entry for entry in entries if entry.live] or entries
    entries = [entry for entry in entries if not (entry.id and "." in entry.id.key[1])] or entries  # D7.1 is a part
    looks = {entry: _look(entry) for entry in entries}
    ever, recent = Counter(looks.values()), Counter(looks[entry] for entry in entries[:_RECENT])
    order = sorted(ever, key=lambda look: -(2 * recent[look] / _RECENT + ever[look] / len(entries)))
    return [[entry for entry in entries if looks[entry] == look] for look in order[:3]]


def _look(entry: Entry) -> str:
    if entry.shape is Shape.ROW:
        return "|".join(cell.column for cell in entry.passages[0].cells)
    return re.sub("[–—]", "-", re.sub(r"\d+", "0", redated(head_prefix(entry), dt.datetime(2000, 1, 1))))


def number_after(prefix: str, entries: Sequence[Entry]) -> str:
    """Past any that a plan has given to a coming piece of work, by setting a title after it."""
    number = next_number(own.key[1] for own in map(own_id, entries) if own and own.key[0] == prefix)
    heads = (each.passages[0].prose.plain for each in entries if prefix and each.shape in (Shape.HEADING, Shape.ITEM))
    titled = re.compile(rf"(?i:{re.escape(prefix)})[ -]?0*(\d+)[ :.—–-]+[^\W\d_a-z]")
    given = {found[1] for found in map(titled.match, heads) if found}
    while number in given:
        number = next_number([number])
    return number
