"""Reads stilltrue.toml. A file with a mistake gives the defaults, and a complaint that points at the mistake."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from stilltrue.settings import Settings
from stilltrue.text.document import Document, Location, Span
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
        data = parse_toml(document)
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
    for name in settings.rules:
        if name not in rule_names:
            near = "".join(f" (did you mean {each}?)" for each in get_close_matches(name, rule_names, 1))
            return _refused(document, ("rules", name), f"is not a rule{near}")
    return Loaded(settings)


def json_schema(rule_names: Collection[str]) -> dict[str, Any]:
    from pydantic import TypeAdapter

    schema = TypeAdapter(Settings).json_schema()
    schema["properties"]["rules"]["propertyNames"] = {"enum": sorted(rule_names)}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "title": "stilltrue.toml"}


def _refused(document: Document, path: Sequence[str | int], why: str) -> Loaded:
    keys = [key for key in path if isinstance(key, str)]
    span = Span(0, 0)
    for key in keys:
        if (start := document.text.find(key, span.end)) >= 0:
            span = Span(start, start + len(key))
    return Loaded(Settings(), Complaint(f"has a mistake: `{'.'.join(keys)}` {why}", document.at(span)))
