"""Builds the tree of `structured` from ruamel's events, so that no tag is ever acted on."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from stilltrue.text.document import Document, Span
from stilltrue.text.structured import (
    MAX_DEPTH,
    MAX_VALUES,
    Node,
    collection,
    error_at,
    syntax_error,
    too_deep,
    too_many,
)

MAX_ALIASED_VALUES = 10_000

_PROPERTIES = re.compile(r"(?:[&!]\S*\s*)*")
_NUMBER = re.compile(r"[-+]?\d{1,18}(?P<fraction>\.\d*)?")
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}


def parse_yaml(document: Document) -> Node:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Builder(document).root()
    except MarkedYAMLError as error:
        # A bracket or quote that is never closed is noticed far below the place to mend.
        unclosed = error.context_mark and any(word in (error.context or "") for word in ("flow", "quoted", "key"))
        mark = error.context_mark if unclosed else error.problem_mark
        complaint = " ".join(", ".join(filter(None, [error.context, error.problem])).split())
        raise syntax_error(document, mark.index if mark else 0, f"is not valid YAML: {complaint}") from None
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        message = "is not valid YAML: it holds a character or a directive that YAML does not allow"
        raise error_at(document, getattr(error, "position", 0), message) from None


class _Builder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._events: Iterator[Any] = iter(YAML(typ="safe", pure=True).parse(document.text))
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._count = 0  # values so far, with aliases spelled out
        self._aliased = 0

    def root(self) -> Node:
        roots = [self._node(event, 0) for event in self._events if isinstance(event, events.NodeEvent)]
        filled = [root for root in roots if root.value is not None]
        if len(filled) > 1:
            raise error_at(self._document, filled[1].span.start, "holds more than one YAML document")
        return filled[0] if filled else Node(self._document, None, Span(0, 0))

    def _node(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, Span(start, end))
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._document.text, start, end)):
            start = properties.end()
        before = self._count
        self._count += 1
        if self._count > MAX_VALUES:
            raise too_many(self._document, start)
        if isinstance(event, events.ScalarEvent):
            source = self._document.text[start:end].rstrip()
            value = event.value if event.style or event.tag else _plain_value(event.value)
            node = Node(self._document, value, Span(start, start + len(source)), source=source)
        else:
            node = self._collection(event, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._count - before
        return node

    def _collection(self, opening: Any, start: int, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            raise too_deep(self._document, start)
        nodes = []
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            nodes.append(self._node(event, depth + 1))
        is_map, flow = isinstance(opening, events.MappingStartEvent), bool(opening.flow_style)
        for key, value in zip(nodes[::2], nodes[1::2], strict=True) if is_map else ():
            if value.value is None and not value.source:
                colon = key.span.end + self._document.text.startswith(":", key.span.end)
                value.span = Span(colon, colon)
        if not flow and not is_map and self._document.text[start : start + 1] != "-":
            start = self._document.text.rfind("-", 0, nodes[0].span.start)
        node = collection(
            self._document,
            nodes,
            Span(start, event.end_mark.index if flow else nodes[-1].span.end),
            is_map=is_map,
            flow=flow,
        )
        if is_map and isinstance(node.value.get("<<"), dict):
            node.value = node.value.pop("<<") | node.value
        return node

    def _alias(self, anchor: str, span: Span) -> Node:
        """It has the value of its anchor but no children, whose text stands elsewhere."""
        if anchor not in self._anchors:
            raise error_at(self._document, span.start, f"is not valid YAML: no anchor is named {anchor!r}")
        node, size = self._anchors[anchor]
        self._count += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise error_at(self._document, span.start, f"repeats more than {MAX_ALIASED_VALUES:,} values by aliases")
        return Node(self._document, node.value, span)


def _plain_value(text: str) -> object:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number["fraction"] else int(text)
    return _CONSTANTS.get(text.lower(), text)
