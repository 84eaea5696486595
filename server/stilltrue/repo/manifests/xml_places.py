"""XML as elements whose text and attributes know their place in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from stilltrue.repo.manifests.model import BrokenManifestError, group_at
from stilltrue.text.document import ByteOffsets, Document, Location, Span
from stilltrue.text.structured import MAX_DEPTH

_START_TAG = re.compile(r"""<(?P<tag>[^\s/>]+)(?P<attributes>(?:"[^"]*"|'[^']*'|[^>"'])*+)>""")
_ATTRIBUTE = re.compile(r"""(?P<name>[^\s=]+)\s*=\s*(["'])(?P<value>.*?)\2""", re.DOTALL)


@dataclass
class Element:
    tag: Location
    content: Location
    attributes: dict[str, Location]
    children: list["Element"] = field(default_factory=list)

    def find(self, *path: str) -> list["Element"]:
        if not path:
            return [self]
        return [found for child in self.children if child.tag.text == path[0] for found in child.find(*path[1:])]

    def value(self, *path: str) -> Location | None:
        return next((element.content for element in self.find(*path)), None)

    def walk(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.walk()


def read_xml(document: Document) -> Element:
    parser, offsets = expat.ParserCreate("utf-8"), ByteOffsets(document.text)
    nowhere = document.at(Span(0, 0))
    open_elements = [Element(nowhere, nowhere, {})]

    def start(_name: str, _attributes: object) -> None:
        tag = _START_TAG.match(document.text, offsets.offset(parser.CurrentByteIndex))
        if tag is None or len(open_elements) > MAX_DEPTH:
            raise BrokenManifestError
        base = tag.start("attributes")
        attributes = {a["name"]: group_at(document, a, "value", base) for a in _ATTRIBUTE.finditer(tag["attributes"])}
        element = Element(group_at(document, tag, "tag"), document.at(Span(tag.end(), tag.end())), attributes)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_name: str) -> None:
        element = open_elements.pop()
        first = element.content.span.start
        if not element.children:
            last = max(first, offsets.offset(parser.CurrentByteIndex))
            element.content = document.at(document.trimmed(Span(first, last)))

    def refuse_entities(*_: object) -> None:
        raise BrokenManifestError

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse_entities
    try:
        parser.Parse(document.text.encode("utf-8", "surrogatepass"), True)
    except expat.ExpatError:
        raise BrokenManifestError from None
    return open_elements[0].children[0]
