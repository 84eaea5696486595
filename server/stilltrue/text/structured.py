"""JSON, YAML, TOML and XML as a tree whose keys and values know their place in the file. JSON is read here."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from stilltrue.text.document import Document, Location, Span
from stilltrue.text.errors import StilltrueError
from stilltrue.text.prose import Prose
from stilltrue.text.spelling import with_plain_spaces, with_slashes

MAX_DEPTH = 64
MAX_VALUES = 50_000  # keys count too

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}"]+')
_ESCAPES = {
    '"': re.compile(r"(\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|.))", re.DOTALL),
    "'": re.compile("('')"),
}
_JSON_COMPLAINTS = {
    "Expecting property name enclosed in double quotes": "a key in double quotes is expected (is a comma left over?)",
    "Expecting value": "a value is expected",
    "Expecting ',' delimiter": "a comma or a closing bracket is expected",
    "Expecting ':' delimiter": "a colon is expected",
    "Extra data": "text follows the last closing bracket",
    "Invalid control character at": "a string holds a line break or a tab (is its closing quote missing?)",
    "Unterminated string starting at": "a string is never closed",
}


class StructureError(StilltrueError):
    """Text that does not parse. The message completes "This file …"."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


@dataclass(eq=False)
class Node:
    """A map, a list or a scalar. `value` is the plain data, in which keys and dates are strings."""

    document: Document = field(repr=False)
    value: Any
    span: Span
    children: list["Node"] = field(default_factory=list, repr=False)  # a list's items, or a map's values
    key: "Node | None" = None  # of a map's value
    source: str = field(default="", repr=False)  # a scalar as it is written
    flow: bool = False  # a map or list in brackets

    def get(self, *path: str | int) -> "Node | None":
        """The node that keys and indexes lead to."""
        if not path:
            return self
        if isinstance(path[0], int):
            found = next(iter(self.items[path[0] : path[0] + 1]), None)
        else:
            found = self._by_key.get(path[0])
        return found.get(*path[1:]) if found else None

    def under(self, *path: str) -> "Node":
        """The same, but an empty node if they lead nowhere."""
        return self.get(*path) or Node(self.document, None, self.span)

    def find(self, *path: str) -> list["Node"]:
        """All that the keys lead to, since XML repeats them."""
        if not path:
            return [self]
        return [found for key, child in self.members if key.value == path[0] for found in child.find(*path[1:])]

    @property
    def at(self) -> Location:
        """Without its quotes."""
        quoted = self.source.startswith(('"', "'"))
        return self.document.at(Span(self.span.start + quoted, self.span.end - quoted))

    @property
    def key_at(self) -> Location:
        return (self.key or self).at

    @property
    def string(self) -> Location | None:
        """None unless it is a string."""
        return self.at if isinstance(self.value, str) else None

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def strings(self) -> list[Location]:
        """Those among a list's items."""
        return [at for item in self.items if (at := item.string)]

    @property
    def values(self) -> list["Node"]:
        """A map's."""
        return [child for child in self.children if child.key]

    @cached_property
    def _by_key(self) -> dict[str, "Node"]:
        return {key.value: child for key, child in self.members}

    @property
    def items(self) -> list["Node"]:
        return self.children if isinstance(self.value, list) else []

    @property
    def members(self) -> list[tuple["Node", "Node"]]:
        """A map's keys with their values."""
        return [(child.key, child) for child in self.children if child.key]

    @property
    def prose(self) -> Prose:
        """A scalar's content at its own offsets: quotes are left out, escapes and line breaks are blank."""
        source, skipped = self.source, 0
        if source[:1] in _ESCAPES:
            source, skipped = _unescaped(source[1:-1], _ESCAPES[source[0]]), 1
        elif source[:1] in ("|", ">"):
            skipped = len(re.split(r"[\r\n]", source, maxsplit=1)[0])
            source = source[skipped:]
        elif re.fullmatch("“[^“”]*”|‘[^‘’]*’", source):
            source, skipped = source[1:-1], 1
        text = with_slashes(with_plain_spaces(re.sub(r"[\r\n\t]", " ", source)))
        return Prose(text, self.span.start + skipped).cut(0)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def is_json(document: Document) -> bool:
    return document.path.lower().endswith(".json")


def parse(document: Document) -> Node:
    """Read JSON if the file is named so, and else YAML. Raises StructureError."""
    if is_json(document):
        return _parse_json(document)
    from stilltrue.text.yaml_tree import parse_yaml  # ruamel is slow to import

    return parse_yaml(document)


def error_at(document: Document, offset: int, message: str) -> StructureError:
    """An error on the rest of the line; at the end of a line or of the text, on the last line that has any."""
    span = document.trimmed(Span(offset, max(offset, document.line_span(document.line_of(offset)).end)))
    if span.start == span.end:
        span = document.trimmed(document.line_span(document.line_of(len(document.text[:offset].rstrip()))))
    return StructureError(message, span)


def syntax_error(document: Document, offset: int, message: str) -> StructureError:
    """It names what a word processor or a chat left on the line."""
    line = document.line_text(document.line_of(offset))
    if line.startswith("```"):
        message += " (the line is a Markdown code fence)"
    elif line.lstrip().startswith(("//", "/*")):
        message += " (the line is a comment in another language's style)"
    elif "\u00a0" in line:
        message += " (the line holds a no-break space)"
    elif re.search(r"(?:^|[:,\[{])\s*[“”]|[“”]\s*[:,\]}]", line):
        message += " (the line holds curly quotes)"
    return error_at(document, offset, message)


def too_deep(document: Document, offset: int) -> StructureError:
    return error_at(document, offset, f"is nested more than {MAX_DEPTH} levels deep")


def too_many(document: Document, offset: int) -> StructureError:
    return error_at(document, offset, f"holds more than {MAX_VALUES:,} keys and values")


def _parse_json(document: Document) -> Node:
    try:
        json.loads(document.text, parse_constant=int)  # NaN and Infinity are not JSON
    except json.JSONDecodeError as error:
        complaint = _JSON_COMPLAINTS.get(error.msg, error.msg.lower().removesuffix(" at"))
        raise syntax_error(document, error.pos, f"is not valid JSON: {complaint}") from None
    except ValueError:
        raise error_at(document, 0, "is not valid JSON: it holds a number that JSON cannot carry") from None
    except RecursionError:
        raise too_deep(document, 0) from None
    tokens = _json_tokens(document)
    return _json_node(document, next(tokens), tokens, 0)


def _json_tokens(document: Document) -> Iterator[re.Match[str]]:
    values = 0
    for token in _JSON_TOKEN.finditer(document.text):
        if (values := values + (token[0] not in ("]", "}"))) > MAX_VALUES:
            raise too_many(document, token.start())
        yield token


def _json_node(document: Document, first: re.Match[str], rest: Iterator[re.Match[str]], depth: int) -> Node:
    if first[0] not in ("[", "{"):
        return Node(document, json.loads(first[0]), Span(*first.span()), source=first[0])
    if depth >= MAX_DEPTH:
        raise too_deep(document, first.start())
    nodes = []
    while (token := next(rest))[0] not in ("]", "}"):
        nodes.append(_json_node(document, token, rest, depth + 1))
    return collection(document, nodes, Span(first.start(), token.end()), is_map=first[0] == "{", flow=True)


def collection(document: Document, nodes: list[Node], span: Span, *, is_map: bool, flow: bool) -> Node:
    """A list of the nodes, or a map in which they are keys and values by turns."""
    if not is_map:
        return Node(document, [node.value for node in nodes], span, nodes, flow=flow)
    pairs = list(zip(nodes[::2], nodes[1::2], strict=True))
    for key, node in pairs:
        key.value = key.value if isinstance(key.value, str) else key.source
        node.key = key
    return Node(document, {key.value: node.value for key, node in pairs}, span, nodes[1::2], flow=flow)


def _unescaped(source: str, escape: re.Pattern[str]) -> str:
    """The same length as `source`. A word stays whole: the room that its escapes took is left blank after it."""
    pieces, owed, in_path = [], 0, False
    for index, part in enumerate(escape.split(source)):
        if index % 2 == 0:
            word = re.split(r"[^\w./*-]" if in_path else r"\W", part, maxsplit=1)[0]
            if word == part:
                pieces.append(part)
            else:
                pieces += [word, " " * owed, part[len(word) :]]
                owed, in_path = 0, False
            continue
        letter = _escaped_letter(part)
        in_path = in_path or letter in "/\\"
        if letter.isalnum() or letter in "/\\" or (letter in "'’" and pieces[-1][-1:].isalpha()):
            pieces.append(letter)
            owed += len(part) - 1
        else:
            pieces.append(letter.rjust(len(part) + owed))
            owed, in_path = 0, False
    return "".join(pieces).ljust(len(source))


def _escaped_letter(escape: str) -> str:
    if len(escape) == 2:
        return " " if escape[1].isalnum() else escape[1]
    letter = chr(int(escape[2:], 16))
    return letter if letter.isprintable() else " "
