"""Settings as data, and the text that gives them new data with everything else kept."""

import re
import tomllib
from collections.abc import MutableMapping
from dataclasses import replace
from functools import partial
from typing import Any

from stilltrue.text.data_edits import edits_to
from stilltrue.text.document import LINE_END, Document
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.structured import StructureError, parse

_STRING_OR_COMMENT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)


def data_in(document: Document, *, has_comments: bool) -> dict[str, Any]:
    """Raises StilltrueError with a message that completes "This file …"."""
    if _is_toml(document):
        try:
            return tomllib.loads(document.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise StilltrueError(f"is not valid TOML: {error}") from None
    plain = _blanked(document) if has_comments else document
    try:
        data = parse(plain).value if plain.text.strip() else {}
    except StructureError as error:
        raise StilltrueError(f"{error} (line {document.line_of(error.span.start)})") from None
    if not isinstance(data, dict):
        raise StilltrueError("does not hold a JSON object")
    return data


def text_with(document: Document, data: dict[str, Any], *, has_comments: bool) -> str | None:
    """None if the file's layout does not allow it. The result is read back, so a file is never damaged."""
    try:
        text = _toml_with(document, data) if _is_toml(document) else _json_with(document, data)
        after = replace(document, text=text)
        keeps_comments = _is_toml(document) or _comments(text) == _comments(document.text)
        return text if keeps_comments and data_in(after, has_comments=has_comments) == data else None
    except (StilltrueError, ValueError):
        return None


def _json_with(document: Document, data: dict[str, Any]) -> str:
    plain = _blanked(document)
    if "".join(plain.text.split()) in ("", "{}"):
        (change,) = by_file(edits_to(Document.absent(document.path), data))
        return _comment_lines(document.text) + change.after.text
    (change,) = by_file(map(partial(_keeping_comments, document), edits_to(plain, data)))
    return replace(change, before=document).after.text


def _keeping_comments(document: Document, edit: Edit) -> Edit:
    """Those in the text that an edit replaces go before the new text, or just inside its bracket."""
    cut = edit.text.startswith(("{", "["))
    lines = _comment_lines(document.slice(edit.span))
    rest = edit.text[cut:].removeprefix("\n")
    return edit._replace(text=f"{edit.text[:cut]} {lines}{rest}") if lines else edit


def _comment_lines(text: str) -> str:
    return "".join(f"{comment}\n" for comment in _comments(text))


def _toml_with(document: Document, data: dict[str, Any]) -> str:
    import tomlkit

    def update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
        for key in old.keys() - new.keys():
            del table[key]
        for key, value in new.items():
            if isinstance(value, dict) and isinstance(old.get(key), dict):
                update(table[key], old[key], value)
            elif key not in old or old[key] != value:
                table[key] = value

    tree = tomlkit.parse(document.text)
    update(tree, tomllib.loads(document.text), data)
    text = tomlkit.dumps(tree)
    return LINE_END.sub("\r\n", text) if document.newline == "\r\n" else text


def _blanked(document: Document) -> Document:
    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0]

    return replace(document, text=_STRING_OR_COMMENT.sub(blank, document.text))


def _comments(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


def _is_toml(document: Document) -> bool:
    return document.path.endswith(".toml")
