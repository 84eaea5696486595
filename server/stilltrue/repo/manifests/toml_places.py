"""Where the keys and values of a TOML file stand, which neither tomllib nor tomlkit tells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from stilltrue.text.document import Document, Location, Span
from stilltrue.text.toml import parse_toml

_TOKEN = re.compile(
    r'''\#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'
      |\d{4}-\d\d-\d\d[ ]\d\d:\d\d[\w:+-]*|[\[\]{}=,.]|[^\s\[\]{}=,.\#"']+''',
    re.VERBOSE,
)


@dataclass
class Place:
    """A table, an array or a scalar. Strings stand without their quotes."""

    key: Location
    string: Location | None = None
    members: dict[str, "Place"] = field(default_factory=dict)
    items: list["Place"] = field(default_factory=list)

    def get(self, *path: str) -> "Place":
        """An empty place if the path leads nowhere."""
        return self.members.get(path[0], Place(self.key)).get(*path[1:]) if path else self

    @property
    def children(self) -> list["Place"]:
        return list(self.members.values())

    @property
    def strings(self) -> list[Location]:
        return [item.string for item in self.items if item.string]

    @property
    def text(self) -> str | None:
        return self.string.text if self.string else None


def read_toml(document: Document) -> Place:
    """Raises StructureError."""
    parse_toml(document)
    return _Reader(document).root()


class _Reader:
    """Walks text that is known to be valid."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tokens = [token for token in _TOKEN.finditer(document.lf_text) if token[0][0] != "#"]
        self._next = 0

    def root(self) -> Place:
        table = root = Place(self._document.at(Span(0, 0)))
        while self._next < len(self._tokens):
            if not self._skip("["):
                self._value(self._descend(table, "="))
                continue
            repeated = self._skip("[")
            table = self._descend(root, "]", stop_at_array=repeated)
            if repeated and self._skip("]"):
                table.items.append(Place(table.key))
                table = table.items[-1]
        return root

    def _descend(self, place: Place, end: str, *, stop_at_array: bool = False) -> Place:
        for key in self._keys(end):
            place = (place.items[-1] if place.items else place).members.setdefault(key.text, Place(key))
        return place.items[-1] if place.items and not stop_at_array else place

    def _keys(self, end: str) -> Iterator[Location]:
        while not self._skip(end):
            yield self._take()
            self._skip(".")

    def _value(self, place: Place) -> None:
        if self._skip("["):
            while not self._skip("]"):
                place.items.append(Place(place.key))
                self._value(place.items[-1])
                self._skip(",")
        elif self._skip("{"):
            while not self._skip("}"):
                self._value(self._descend(place, "="))
                self._skip(",")
        elif self._tokens[self._next][0][0] in "\"'":
            place.string = self._take()
        else:
            self._take()
            while self._skip("."):
                self._take()

    def _take(self) -> Location:
        token = self._tokens[self._next]
        self._next += 1
        quotes = 3 if token[0].startswith(('"""', "'''")) else int(token[0][0] in "\"'")
        return self._document.at(Span(token.start() + quotes, token.end() - quotes))

    def _skip(self, mark: str) -> bool:
        found = self._next < len(self._tokens) and self._tokens[self._next][0] == mark
        self._next += found
        return found
