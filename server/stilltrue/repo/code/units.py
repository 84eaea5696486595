"""The piece of code that a quote stands in, in a form that stays the same when it is moved or reformatted."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue.repo.code.source import Source
from stilltrue.text.document import Document, Location, Span
from stilltrue.text.languages import NOT_PROGRAMS, language_of

if TYPE_CHECKING:
    from tree_sitter import Node

# What formatters add, remove and exchange.
_LAYOUT = r"""(?:[\s,;()'"`\\]|\{["'] ["']\})"""  # the last is a space in JSX
_ANY_LAYOUT = re.compile(f"{_LAYOUT}+")
# In a long function, a quote rests on the statements around it. Counted in tokens of syntax, which layout leaves alone.
_MOST_TOKENS = 400
_MOST_LINES_ABOVE = 40
_FUNCTION = re.compile(r"(?:function|method|constructor)(?:_definition|_declaration|_item)?")
_WRAPPERS = (
    "parenthesized_expression",
    "formal_parameters",
    "required_parameter",
    "tuple",
    "expression_list",
    "type",
    "type_parameter",
)
_INTERPOLATIONS = ("interpolation", "template_substitution")


def bare(text: str) -> str:
    return _ANY_LAYOUT.sub("", text)


def places_in_code(quote: str, document: Document) -> list[Location]:
    """Whatever the layout. A quote that ends inside a word or a number is not there."""
    wanted = bare(quote)
    if not any(map(str.isalnum, wanted)):
        return []
    pattern = f"{_LAYOUT}*".join(map(re.escape, wanted)) + r"(?![A-Za-z0-9_])" * wanted[-1].isalnum()
    return [document.at(Span(*found.span())) for found in re.finditer(pattern, document.text)]


def unit_at(at: Location) -> str:
    """The function or top-level statement there, without its comments. In other files, the line with what it holds."""
    source = Source.of(at.document)
    if source is None:
        return _block(at)
    if comment := next(
        (span for span in source.comments if span.overlaps(at.span) and span.start <= at.span.start), None
    ):
        return bare(at.document.slice(comment))
    root, offsets = source.syntax
    start, end = map(offsets.byte, at.span)
    node = root.descendant_for_byte_range(start, end) or root
    if node.parent is None:
        nodes = [child for child in root.children if child.start_byte < end and start < child.end_byte]
        return " ".join(token for each in nodes for token in _tokens(each)) or _block(at)
    unit = list(_tokens(node))
    while node.parent and node.parent.parent and not (node.is_named and _FUNCTION.fullmatch(node.type)):
        node = node.parent
        wider = [token for token, _ in zip(_tokens(node), range(_MOST_TOKENS + 1), strict=False)]
        if len(wider) > _MOST_TOKENS:
            break
        unit = wider
    return " ".join(unit)


def _tokens(top: "Node") -> Iterator[str]:
    """With braces around each node of several parts: precedence and indentation count, parentheses do not."""
    waiting: list[Node | None] = [top]
    while waiting:
        node = waiting.pop()
        if node is None:
            yield "}"
        elif "comment" in node.type or (node.type == "jsx_expression" and not bare(_text(node))):
            continue
        elif "string" in node.type and not any(child.type in _INTERPOLATIONS for child in node.children):
            yield from re.sub(r"""['"`\\]""", "", _text(node)).split()
        elif not node.children:
            yield from filter(None, [bare(_text(node))])
        elif node.type in _WRAPPERS:
            waiting += reversed(node.children)
        else:
            yield "{"
            waiting += [None, *reversed(node.children)]


def _text(node: "Node") -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _block(at: Location) -> str:
    document = at.document
    first, last = at.line, document.line_of(at.span.end)

    def depth(line: int) -> int:
        text = document.line_text(line)
        return len(text) - len(text.lstrip()) if text.strip() else len(document.text)

    if (language := language_of(at.path)) and language not in NOT_PROGRAMS:
        above = range(first - 1, max(0, first - _MOST_LINES_ABOVE), -1)
        first = next((line for line in above if depth(line) < depth(first)), first)
    while (
        last < document.line_count
        and (
            depth(last + 1) > depth(first)
            # A YAML list may stand at the depth of its key.
            or (
                document.line_text(first).rstrip().endswith(":")
                and document.line_text(last + 1)[depth(first) :][:2] == "- "
            )
        )
    ):
        last += 1
    return bare("".join(map(document.line_text, range(first, last + 1)))).rstrip("]}")
