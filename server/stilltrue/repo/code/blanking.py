"""Text with parts blanked out, so that what is left keeps its offsets and its lines."""

import re
from collections.abc import Iterable

from stilltrue.repo.code.languages import COMPONENT_ENDINGS
from stilltrue.text.document import Document, Span

_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <script(?P<attributes>(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?)(?<!/)>(?P<code>.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
_DATA_TYPE = re.compile(r"""\btype=["'](?!module|(?:text|application)/(?:java|type)script)""")
_VISIBLE = re.compile(r"[^\r\n]")


def blank(text: str, spans: Iterable[Span]) -> str:
    """The spans must be in order, and may overlap."""
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            part = text[start:end]
            pieces += [text[done:start], _VISIBLE.sub(" ", part) if "\n" in part or "\r" in part else " " * len(part)]
            done = end
    return "".join(pieces) + text[done:]


def gaps(whole: Span, holes: Iterable[Span]) -> list[Span]:
    """What is left of a span without the holes, which must be in order."""
    left, start = [], whole.start
    for hole in holes:
        left.append(Span(start, hole.start))
        start = max(start, hole.end)
    return [span for span in (*left, Span(start, whole.end)) if span.start < span.end]


def script_of(document: Document) -> str:
    """A file's code: for a Vue, Svelte or Astro component, only its script blocks."""
    text = document.text
    if not document.path.endswith(COMPONENT_ENDINGS):
        return text
    front = _FRONT_MATTER.match(text) if document.path.endswith(".astro") else None
    blocks = [Span(*front.span(1))] if front else []
    for script in _SCRIPT.finditer(text, front.end() if front else 0):
        if script["code"] and not _DATA_TYPE.search(script["attributes"]):
            blocks.append(Span(*script.span("code")))
    return blank(text, gaps(Span(0, len(text)), blocks))
