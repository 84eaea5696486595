"""The lines of a file that the parser could not make sense of."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue.text.document import ByteOffsets, Document, Span

if TYPE_CHECKING:
    from tree_sitter import Node

_WHOLE = ("statement", "declaration", "definition", "directive", "item", "clause", "comment")
_LONG_QUOTES = (b'"""', b"'''", b"`")


def damaged_lines(document: Document, root: "Node", offsets: ByteOffsets) -> list[Span]:
    """In order, and apart."""
    merged: list[Span] = []
    spans = [offsets.span(*each) for each in _damage(root)]
    # The grammars cut a comment that never ends into operators and words.
    comment = document.text.find("/*", document.line_span(document.line_of(min(spans).start)).start)
    if comment >= 0 and document.text.find("*/", comment) < 0 and _opens_a_line(document, comment):
        spans.append(Span(comment, len(document.text)))
    for start, end in sorted(spans):
        first, last = (document.line_span(document.line_of(at)) for at in (start, max(start, end - 1)))
        if merged and first.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, last.end))
        else:
            merged.append(Span(first.start, last.end))
    return merged


def _opens_a_line(document: Document, offset: int) -> bool:
    return document.line_text(document.line_of(offset)).lstrip().startswith("/*")


def _damage(root: "Node") -> Iterator[tuple[int, int]]:
    """An error may swallow the whole file, and whole statements in it are still sound."""
    pending = [root]
    while pending:
        node = pending.pop()
        children = node.children
        if node.is_error:
            stray = [each for each in children if not each.type.endswith(_WHOLE)]
            yield from (each.byte_range for each in stray or [node])
            if (opening := _left_open(children)) is not None:
                yield opening, root.end_byte
        elif not any(child.has_error for child in children):  # a token is missing
            yield node.end_byte, node.end_byte
        pending += (child for child in children if child.has_error)


def _left_open(tokens: list["Node"]) -> int | None:
    """Where a string opens that never ends. What follows only looks like code."""
    for quote in _LONG_QUOTES:
        starts = [each.start_byte for each in tokens if not each.child_count and (each.text or b"").endswith(quote)]
        if len(starts) % 2:
            return starts[-1]
    return None
