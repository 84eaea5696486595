"""Reads stilltrue.toml. A file with a mistake gives the defaults, and a complaint that points at the mistake."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from stilltrue.settings import Notes, Settings
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.spelling import with_plain_spaces, with_straight_quotes
from stilltrue.text.structured import StructureError
from stilltrue.text.toml import parse_toml

MAX_LIST_LENGTH = 1000


class Complaint(NamedTuple):
    message: str
    at: Location


class Loaded(NamedTuple):
    settings: Settings
    complaint: Complaint | None = None


def load_settings(document: Document, rule_names: Collection[str]) -> Loaded:
    try:
        data = _in_lower_case(_parsed(document))
    except StructureError as error:
        return Loaded(Settings(), Complaint(str(error), document.at(error.span)))
    if not data:
        return Loaded(Settings())
    from pydantic import TypeAdapter, ValidationError

    try:
        settings = TypeAdapter(Settings).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        is_unknown = first["type"] == "unexpected_keyword_argument"
        return _refused(document, first["loc"], "is not a setting" if is_unknown else f"is wrong: {first['msg']}")
    if settings.meter.window is not None and settings.meter.window <= 0:
        return _refused(document, ("meter", "window"), "must be above 0")
    lists = {
        ("lexicon",): settings.lexicon,
        ("notes", "include"): settings.notes.include,
        ("notes", "exclude"): settings.notes.exclude,
    }
    for path, items in lists.items():
        if len(items) > MAX_LIST_LENGTH:
            return _refused(document, path, f"has more than {MAX_LIST_LENGTH:,} items")
    for key in ("include", "exclude"):
        if not all(pattern.isprintable() for pattern in getattr(settings.notes, key)):
            return _refused(document, ("notes", key), "holds an escape such as \\n. Write paths with /")
    for name in settings.rules:
        if name not in rule_names:
            near = "".join(f" (did you mean {each}?)" for each in get_close_matches(name, rule_names, 1))
            return _refused(document, ("rules", name), f"is not a rule{near}")
    notes = Notes(_with_slashes(settings.notes.include), _with_slashes(settings.notes.exclude))
    return Loaded(replace(settings, notes=notes))


def _in_lower_case(table: dict[str, Any]) -> dict[str, Any]:
    """With its keys so, at every depth."""
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            value = _in_lower_case(value)
        elif isinstance(value, list):
            value = [_in_lower_case(item) if isinstance(item, dict) else item for item in value]
        lowered[key.lower()] = value
    return lowered


def _parsed(document: Document) -> dict[str, Any]:
    try:
        return parse_toml(document)
    except StructureError:
        # Settings that were pasted from a web page or a chat.
        return parse_toml(replace(document, text=with_straight_quotes(with_plain_spaces(document.text))))


def _with_slashes(patterns: Sequence[str]) -> tuple[str, ...]:
    """A backslash before a name is a Windows separator. Before a mark it is an escape, as in .gitignore."""
    return tuple(re.sub(r"\\(?=[\w.]|\*[*.]|\*?$)", "/", pattern).removeprefix("./") for pattern in patterns)


def json_schema(rule_names: Collection[str]) -> dict[str, Any]:
    from pydantic import TypeAdapter

    schema = TypeAdapter(Settings).json_schema()
    schema["properties"]["rules"]["propertyNames"] = {"enum": sorted(rule_names)}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "title": "stilltrue.toml"}


def _refused(document: Document, path: Sequence[str | int], why: str) -> Loaded:
    keys = [key for key in path if isinstance(key, str)]
    span, text = Span(0, 0), re.sub("[A-Z]", lambda capital: capital[0].lower(), document.text)
    for key in keys:
        if (start := text.find(key, span.end)) >= 0:
            span = Span(start, start + len(key))
    return Loaded(Settings(), Complaint(f"has a mistake: `{'.'.join(keys)}` {why}", document.at(span)))
