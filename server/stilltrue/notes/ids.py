"""Ids of entries: ADR-007, ADR 7, D12, D8.5, RX-002A, or a bare number."""

import re
from collections.abc import Iterator

from stilltrue.notes.dates import leading_date
from stilltrue.notes.model import EntryId
from stilltrue.notes.words import WORDS
from stilltrue.text.document import Span
from stilltrue.text.prose import Prose

_NUMBER = r"(?P<number>\d{1,8}(?:[.-]\d{1,4}){0,3}[A-Za-z]?)(?![A-Za-z0-9_]|\.\d)"
_PREFIXED = re.compile(
    rf"(?<![A-Za-z0-9_.-])(?P<prefix>[A-Z]{{1,8}}(?:-[A-Z]{{1,8}})?|[^\W\d_]{{3,8}})(?P<gap>[-‑–_]| ?#| |){_NUMBER}"
)
_BARE = re.compile(r"#?(?P<number>\d{1,4})(?=[.):]\s|\s+[-–—]\s|$)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# Emoji, brackets, and a tag such as [DEPRECATED].
_OPENING_MARKS = re.compile(r"[^\w\[]*(?:\[[A-Za-z ]+\])?[\W_]*")
_FILE_NAME = re.compile(r"(?P<prefix>[A-Za-z]{1,8})?(?P<gap>[-_ ]?)(?P<number>\d{1,5})(?![\d.]\d|-\d\d-\d\d)(?=[-_ .])")


def id_key(prefix: str, number: str) -> tuple[str, str]:
    prefix = prefix.upper()
    return "D" if prefix in ("DECISION", "DECISIÓN") else prefix, re.sub(r"(?<!\d)0+(?=\d)", "", number.upper())


def ids_in(prose: Prose) -> Iterator[EntryId]:
    """Everything that is spelt like an id. Only the ledger knows which of them are."""
    for match in _PREFIXED.finditer(prose.text):
        if found := _prefixed(match, prose):
            yield found


def leading_id(prose: Prose, *, bare: bool = False) -> EntryId | None:
    """The id that opens a title. With `bare`, the "7" of "7. Title" counts too."""
    marks = _OPENING_MARKS.match(prose.text)
    start = marks.end() if marks else 0
    if match := _PREFIXED.match(prose.text, start):
        return _prefixed(match, prose)
    if bare and (match := _BARE.match(prose.text, start)):
        return EntryId(match["number"], id_key("", match["number"]), _span(match, prose))
    return None


def file_number(path: str) -> str | None:
    """The number in an ADR's file name. A name that starts with a date has none."""
    match = _FILE_NAME.match(path.rpartition("/")[2])
    if match is None:
        return None
    # nav2.md and ros2-topics.md are named after a thing.
    is_word = match["prefix"] and not match["gap"] and match["prefix"].lower() not in WORDS["ids.in_file_names"]
    return None if is_word and not match["number"].startswith("0") else match["number"]


def _prefixed(match: re.Match[str], prose: Prose) -> EntryId | None:
    prefix = match["prefix"]
    # "Dec 2024" and "Dec 3, 2024" are dates, and so is what names "ADR 2024-12-03".
    if match["gap"] == " " and (
        leading_date(prose.text[match.start() : match.start() + 48]) or _DAY.fullmatch(match["number"])
    ):
        return None
    known = prefix.lower() in WORDS["ids.spaced"]
    if not known and (not prefix.isupper() or " " in match["gap"] or prefix.lower() in WORDS["ids.foreign"]):
        return None
    return EntryId(match.group(), id_key(prefix, match["number"]), _span(match, prose))


def _span(match: re.Match[str], prose: Prose) -> Span:
    return Span(prose.start + match.start(), prose.start + match.end())
