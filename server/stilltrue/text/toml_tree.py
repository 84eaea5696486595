"""Where the keys and values of a TOML file stand, which neither tomllib nor tomlkit tells."""

import re
from collections.abc import Iterator

from stilltrue.text.document import Document, Span
from stilltrue.text.structured import Node
from stilltrue.text.toml import parse_toml

_TOKEN = re.compile(
    r'''\#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'
      |\d{4}-\d\d-\d\d[ ]\d\d:\d\d[\w:+-]*|[\[\]{}=,.]|[^\s\[\]{}=,.\#"']+''',
    re.VERBOSE,
)


def read_toml(document: Document) -> Node:
    """Strings are as they are written, and other scalars are None. Raises StructureError."""
    parse_toml(document)
    return _with_values(_Reader(document).root())


def _with_values(node: Node) -> Node:
    if children := [_with_values(child) for child in node.children]:
        node.value = {key.value: child.value for key, child in node.members} or [child.value for child in children]
    return node


class _Reader:
    """Walks text that is known to be valid."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tokens = [token for token in _TOKEN.finditer(document.lf_text) if token[0][0] != "#"]
        self._next = 0
        self._members: dict[tuple[Node, str], Node] = {}

    def root(self) -> Node:
        table = root = Node(self._document, {}, Span(0, 0))
        while self._next < len(self._tokens):
            if not self._skip("["):
                self._value(self._descend(table, "="))
                continue
            repeated = self._skip("[")
            table = self._descend(root, "]")
            if repeated and self._skip("]"):
                table = self._new_item(table)
        return root

    def _descend(self, node: Node, end: str) -> Node:
        for key in self._keys(end):
            node = node.items[-1] if node.items else node
            if (node, key.value) not in self._members:
                self._members[node, key.value] = Node(self._document, {}, key.span, key=key)
                node.children.append(self._members[node, key.value])
            node = self._members[node, key.value]
        return node

    def _keys(self, end: str) -> Iterator[Node]:
        while not self._skip(end):
            span = self._take()
            yield Node(self._document, self._document.slice(span), span)
            self._skip(".")

    def _new_item(self, array: Node) -> Node:
        array.value = []
        array.children.append(Node(self._document, {}, array.span))
        return array.children[-1]

    def _value(self, node: Node) -> None:
        if self._skip("["):
            node.value = []
            while not self._skip("]"):
                self._value(self._new_item(node))
                self._skip(",")
        elif self._skip("{"):
            while not self._skip("}"):
                self._value(self._descend(node, "="))
                self._skip(",")
        else:
            is_string = self._tokens[self._next][0][0] in "\"'"
            node.span = self._take()
            node.value = self._document.slice(node.span) if is_string else None
            while self._skip("."):
                self._take()

    def _take(self) -> Span:
        """A string without its quotes."""
        token = self._tokens[self._next]
        self._next += 1
        quotes = 3 if token[0].startswith(('"""', "'''")) else int(token[0][0] in "\"'")
        return Span(token.start() + quotes, token.end() - quotes)

    def _skip(self, mark: str) -> bool:
        found = self._next < len(self._tokens) and self._tokens[self._next][0] == mark
        self._next += found
        return found
