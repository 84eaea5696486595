"""Builds the tree of `structured` from XML. An element's key is its tag, and an attribute's has `@` before it."""

import re
from xml.parsers import expat

from stilltrue.text.document import ByteOffsets, Document, Span
from stilltrue.text.structured import MAX_DEPTH, Node, error_at, too_deep

_START_TAG = re.compile(r"""<(?P<tag>[^\s/>]+)(?P<attributes>(?:"[^"]*"|'[^']*'|[^>"'])*+)>""")
_ATTRIBUTE = re.compile(r"""(?P<name>[^\s=]+)\s*=\s*(["'])(?P<value>.*?)\2""", re.DOTALL)


def read_xml(document: Document) -> Node:
    """The outermost element. Only one with no elements in it has a value: its text. Raises StructureError."""
    parser, offsets = expat.ParserCreate("utf-8"), ByteOffsets(document.text)
    open_elements = [Node(document, None, Span(0, 0))]

    def here() -> int:
        return offsets.offset(parser.CurrentByteIndex)

    def text_in(match: re.Match[str], group: str, prefix: str = "") -> Node:
        return Node(document, prefix + match[group], Span(*match.span(group)))

    def start(_name: str, _attributes: object) -> None:
        if (tag := _START_TAG.match(document.text, here())) is None:
            raise error_at(document, here(), "is not valid XML")
        if len(open_elements) > MAX_DEPTH:
            raise too_deep(document, here())
        element = Node(document, "", Span(tag.end(), tag.end()), key=text_in(tag, "tag"))
        for found in _ATTRIBUTE.finditer(document.text, *tag.span("attributes")):
            element.children.append(attribute := text_in(found, "value"))
            attribute.key = text_in(found, "name", "@")
        open_elements[-1].value = None
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_name: str) -> None:
        element = open_elements.pop()
        if element.value is not None:
            element.span = document.trimmed(Span(element.span.start, max(element.span.start, here())))
            element.value = document.slice(element.span)

    def refuse_entities(*_: object) -> None:
        raise error_at(document, here(), "declares an XML entity")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse_entities
    try:
        parser.Parse(document.text.encode("utf-8", "surrogatepass"), True)
    except expat.ExpatError as error:
        at = document.line_span(min(error.lineno, document.line_count)).start
        raise error_at(document, at, f"is not valid XML: {expat.ErrorString(error.code)}") from None
    return open_elements[0].children[0]
