"""Tolerant access to the records of a transcript. The formats are internal, so any field may be missing or odd."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

Record = dict[str, Any]

LONGEST_RECORD = 64 << 20
MOST_VALUES = 5_000_000
_HEAD_LINES = 200
_MOST_TOKENS = 10**9
# Where clients wrap what they add to the user's own words.
_WRAPPED = re.compile(r"<(system-reminder|hook_context|session_context|ide_opened_file|ide_selection)>")


def parse(data: bytes | str) -> Any:
    """The JSON value, or None."""
    text = data if isinstance(data, str) else data.decode("utf-8", "replace").removeprefix("\ufeff")
    if has_too_many_values(text):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def has_too_many_values(text: str) -> bool:
    """Values take many times the room of their text."""
    return len(text) > MOST_VALUES and sum(map(text.count, ",[{")) > MOST_VALUES


def first_records(path: Path) -> Iterator[Record]:
    """Enough of the start to tell whose transcript it is."""
    with suppress(OSError), path.open("rb") as file:
        for line in islice(iter(partial(file.readline, LONGEST_RECORD), b""), _HEAD_LINES):
            if line.lstrip(b"\xef\xbb\xbf").startswith(b"{") and isinstance(record := parse(line), dict):
                yield record


def json_file(path: Path) -> Record:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= LONGEST_RECORD:
            return table(parse(path.read_bytes()))
    return {}


def table(value: Any, *keys: str) -> Record:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def tables(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: Any) -> str:
    """An id that is safe to print as it is."""
    return value if isinstance(value, str) and re.fullmatch(r"[\w.-]{1,80}", value) else ""


def count(value: Any) -> int:
    return int(value) if type(value) in (int, float) and 0 < value < _MOST_TOKENS else 0


def content(value: Any) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(value, list):
        return "\n".join(filter(None, (string(part) or string(table(part).get("text")) for part in value)))
    return string(value)


def moment(value: Any) -> dt.datetime | None:
    """An ISO timestamp, or milliseconds since 1970."""
    try:
        if isinstance(value, str):
            found = dt.datetime.fromisoformat(value)
        elif type(value) in (int, float):
            found = dt.datetime.fromtimestamp(value / 1000, dt.UTC)
        else:
            return None
        # A time that has no local time is refused here, and not wherever it is shown. Windows has none before 1970.
        local = found.astimezone()
    except (ValueError, OverflowError, OSError):
        return None
    return found if found.tzinfo else local


def own_words(text: str) -> tuple[str, str]:
    """Split a user's message into what they typed and what the client added."""
    typed, added, done = [], [], 0
    while opening := _WRAPPED.search(text, done):
        closing = f"</{opening[1]}>"
        end = text.find(closing, opening.end())
        typed.append(text[done : opening.start()])
        added.append(text[opening.end() : end if end >= 0 else None])
        done = end + len(closing) if end >= 0 else len(text)
    return "".join([*typed, text[done:]]).strip(), "\n".join(added)
