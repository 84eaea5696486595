"""The smallest edits that give a JSON or YAML file new data. Layout, key order and comments stay."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from stilltrue.text.document import Document, Span
from stilltrue.text.edits import Edit, by_file
from stilltrue.text.errors import StilltrueError
from stilltrue.text.structured import Node, StructureError, is_json, parse

_PLAIN_YAML = re.compile(r"[^\W\d](?:[^:#\s]|:(?=\S)| (?=[^\s#]))*")
_YAML_WORDS = frozenset({"true", "false", "null", "yes", "no", "on", "off", "y", "n"})


class _Addition(NamedTuple):
    key: str | None  # None for a list's item
    value: Any


def edits_to(document: Document, data: dict[str, Any]) -> list[Edit]:
    """The result is parsed again, so a layout that cannot be edited safely is refused and never damaged."""
    if not document.exists:
        text = json.dumps(data, indent=2, ensure_ascii=False) if is_json(document) else _yaml_block(data, "")
        return [Edit.insert(document, 0, f"{text}\n")]
    tree = parse(document)
    edits = list(_Editor(document, tree).change(tree, data, in_flow=is_json(document)))
    try:
        if all(parse(change.after).value == data for change in by_file(edits)):
            return edits
    except (StructureError, ValueError):
        pass
    raise StilltrueError(f"{document.path} is laid out in a way that cannot be updated safely. Edit it by hand.")


class _Editor:
    def __init__(self, document: Document, tree: Node) -> None:
        self._document = document
        self._json = is_json(document)
        self._ascii = document.text.isascii() and "\\u" in document.text
        first = tree.children[0] if tree.children else None
        self._step = self._indent(_start(first)) if first and self._opens_line(_start(first)) else ""

    def change(self, node: Node, value: Any, *, in_flow: bool) -> Iterator[Edit]:
        if node.value == value:
            return
        if not (node.children and value and type(node.value) is type(value)):
            yield from self._replace(node, value, in_flow=in_flow)
            return
        slots = _map_slots(node, value) if isinstance(value, dict) else _list_slots(node, value)
        for child, wanted in slots:
            if child:
                yield from self.change(child, wanted.value, in_flow=node.flow)
        yield from (self._rearrange_flow if node.flow else self._rearrange_block)(node, slots)

    def _replace(self, node: Node, value: Any, *, in_flow: bool) -> Iterator[Edit]:
        document = self._document
        if in_flow or node.key is None:
            yield Edit(document, node.span, self._flow(_Addition(None, value), self._indent(node.span.start)))
            return
        after_colon = document.text.index(":", node.key.span.end) + 1
        if node.children and not node.flow:
            yield from map(self._delete_lines, node.children)
            old = Span(after_colon, after_colon)
        else:
            old = Span(after_colon, node.span.end)
        if isinstance(value, dict | list) and value:
            yield Edit(document, old, "")
            lines = _yaml_block(value, self._column(node.key.span.start) + "  ")
            yield Edit.insert(document, self._end_of_line(node.span.end), f"\n{lines}")
        elif node.source:
            yield Edit(document, node.span, _yaml_like(node.source, value))
        else:
            yield Edit(document, old, f" {_yaml_scalar(value)}")

    def _rearrange_flow(self, node: Node, slots: "_Slots") -> Iterator[Edit]:
        first = _start(node.children[0])
        indent = self._indent(first) if self._opens_line(first) else None
        comma = ("," if self._json and not self._step else ", ") if indent is None else f",\n{indent}"
        starts = [_start(child) for child in node.children]
        pending: list[str] = []
        done = 0
        for child, wanted in slots:
            if child is None:
                pending.append(self._flow(wanted, indent))
                continue
            index = node.children.index(child, done)
            if pending or index > done:
                yield Edit(self._document, Span(starts[done], starts[index]), "".join(t + comma for t in pending))
            pending, done = [], index + 1
        if pending or done < len(starts):
            span = Span(node.children[done - 1].span.end if done else first, node.children[-1].span.end)
            yield Edit(self._document, span, comma.join([""] * bool(done) + pending))

    def _rearrange_block(self, node: Node, slots: "_Slots") -> Iterator[Edit]:
        indent = self._column(node.span.start)
        kept = {child for child, _ in slots}
        yield from (self._delete_lines(child) for child in node.children if child not in kept)
        place = self._end_of_line_above(node.span.start)
        added: dict[int, str] = {}
        for child, wanted in slots:
            if child:
                place = self._end_of_line(child.span.end)
            else:
                lines = _yaml_block([wanted.value] if wanted.key is None else {wanted.key: wanted.value}, indent)
                added[place] = f"{added.get(place, '')}\n{lines}"
        yield from (Edit.insert(self._document, place, text) for place, text in added.items())

    def _delete_lines(self, child: Node) -> Edit:
        document = self._document
        start = _start(child) if child.key else document.text.rfind("-", 0, child.span.start)
        lines = Span(self._end_of_line_above(start), self._end_of_line(child.span.end))
        comment = document.text[child.span.end : lines.end].strip()
        return Edit(document, lines, f"\n{self._column(start)}{comment}" if comment else "")

    def _end_of_line_above(self, offset: int) -> int:
        return self._document.line_span(max(1, self._document.line_of(offset) - 1)).end

    def _end_of_line(self, offset: int) -> int:
        return self._document.line_span(self._document.line_of(offset)).end

    def _flow(self, addition: _Addition, indent: str | None) -> str:
        """JSON, which is YAML too. It takes several lines only where its neighbours do."""
        spread = self._json and indent is not None and self._step
        text = json.dumps(addition.value, ensure_ascii=self._ascii, indent=self._step if spread else None)
        key = "" if addition.key is None else f"{json.dumps(addition.key)}: "
        return key + text.replace("\n", f"\n{indent}")

    def _indent(self, offset: int) -> str:
        line = self._document.line_text(self._document.line_of(offset))
        return line.removesuffix(line.lstrip())

    def _column(self, offset: int) -> str:
        return " " * (self._document.position(offset).column - 1)

    def _opens_line(self, offset: int) -> bool:
        return len(self._indent(offset)) == len(self._column(offset))


# What a collection is to hold, in order: each value with the node that holds it today, if one does.
_Slots = Sequence[tuple[Node | None, _Addition]]


def _map_slots(node: Node, value: dict[str, Any]) -> _Slots:
    slots: list[tuple[Node | None, _Addition]] = []
    for key, child in node.members:
        # YAML's merge key, and the first of a repeated key, have no part in the data.
        unseen = key.value not in node.value or node.get(key.value) is not child
        if unseen or key.value in value:
            slots.append((child, _Addition(key.value, child.value if unseen else value[key.value])))
    for name, item in value.items():
        if node.get(name) is None and (name not in node.value or node.value[name] != item):
            slots.append((None, _Addition(name, item)))
    return slots


def _list_slots(node: Node, value: list[Any]) -> _Slots:
    matcher = SequenceMatcher(None, list(map(repr, node.value)), list(map(repr, value)), autojunk=False)
    held = {
        block.b + step: node.children[block.a + step]
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
    }
    return [(held.get(index), _Addition(None, item)) for index, item in enumerate(value)]


def _start(node: Node) -> int:
    return (node.key or node).span.start


def _yaml_block(value: dict[str, Any] | list[Any], indent: str) -> str:
    lines = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        head = f"{indent}-" if key is None else f"{indent}{_yaml_scalar(key)}:"
        if not (isinstance(item, dict | list) and item):
            lines.append(f"{head} {_yaml_scalar(item)}")
        else:
            nested = _yaml_block(item, indent + "  ")
            lines.append(f"{head} {nested.lstrip()}" if key is None else f"{head}\n{nested}")
    return "\n".join(lines)


def _yaml_scalar(value: object) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else _yaml_escape(c) for c in value) + '"'
    plain = _PLAIN_YAML.fullmatch(value) and value.lower() not in _YAML_WORDS
    return value if plain else json.dumps(value, ensure_ascii=False)


def _yaml_escape(letter: str) -> str:
    return json.dumps(letter)[1:-1] if letter in '"\\\n\t' else f"\\U{ord(letter):08x}"


def _yaml_like(source: str, value: object) -> str:
    """Quoted as the value that it replaces was."""
    if isinstance(value, str) and value.isprintable():
        if source[0] == "'":
            return "'" + value.replace("'", "''") + "'"
        if source[0] == '"':
            return json.dumps(value, ensure_ascii=False)
        if re.fullmatch(r"\d{4}-\d\d-\d\d(T[\d:]+Z)?", value):
            return value
    return _yaml_scalar(value)
