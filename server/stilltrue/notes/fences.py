"""A code fence or a comment that was never closed, and so hides the entries after it."""

import re
from typing import NamedTuple

from stilltrue.notes.blocks import Markdown
from stilltrue.notes.model import Problem, Shape
from stilltrue.text.document import Span

_MARKDOWN = ("md", "markdown", "mdx")
_FENCE = re.compile(r"[ \t]*(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>\S*)")
# A heading, an item, a row, or a bold or dated line.
_NOTE_TEXT = re.compile(r"^(?:#{2,6} |[-*+] |\d+[.)] |\||\*\*\w|\[?\d{4}-\d\d-\d\d)", re.MULTILINE)
_PARAGRAPH = re.compile(r"^[ \t\r]*\n\S", re.MULTILINE)


class _Fenced(NamedTuple):
    opening: Span
    language: str
    text: str  # what it holds, up to the next block's opening fence if it ran into one
    is_left_open: bool


def left_open(text: str, markdown: Markdown) -> list[Problem]:
    problems = []
    if fence := _open_fence(text, markdown):
        message = "This code fence is never closed, so the text after it is taken for code, and is not checked. "
        problems.append(Problem(message + "Close it. Around another fence, use a longer one.", fence))
    last = markdown.comments[-1] if markdown.comments else None
    if last and not text.endswith("-->", *last) and text[last.start + 4 : last.end].partition("\n")[2].strip():
        message = "This comment is never closed, so the text after it is not checked. Close it with `-->`."
        problems.append(Problem(message, Span(last.start, last.start + 4)))
    return problems


def _open_fence(text: str, markdown: Markdown) -> Span | None:
    code = (block.span for block in markdown.blocks if block.shape is Shape.CODE and not block.quoted)
    blocks = [fenced for span in code if (fenced := _fenced(text, span))]
    last_stray = max(
        (index for index, each in enumerate(blocks) if each.is_left_open and not each.language), default=-1
    )
    for index, block in enumerate(blocks):
        # An example that holds a fence ends early, and its own closing fence then opens a block.
        is_example = block.language in _MARKDOWN and index < last_stray
        may_hide = _NOTE_TEXT.search(block.text) or _PARAGRAPH.search(block.text)
        if block.is_left_open and not is_example and may_hide:
            return block.opening
    # Where fences name no language, each pairs with the wrong one, and only the last is left over.
    if last_stray == len(blocks) - 1:
        hiding = (each for each in blocks if each.language not in _MARKDOWN and _NOTE_TEXT.search(each.text))
        return next((each.opening for each in hiding), None)
    return None


def _fenced(text: str, span: Span) -> _Fenced | None:
    opening = _FENCE.match(text, *span)
    if opening is None:
        return None
    lines = text[span.start : span.end].split("\n")[1:]
    inner = [(index, found) for index, line in enumerate(lines) if (found := _FENCE.match(line))]
    inner = [(index, found) for index, found in inner if found["fence"].startswith(opening["fence"])]
    indent = span.start - text.rfind("\n", 0, span.start) - 1
    # After a bare fence, this is a run of indented blocks, as inside an MDX tag.
    ran_into = next((index for index, found in inner[:1] if _may_open(found, lines[index], indent)), None)
    is_left_open = ran_into is not None or (not inner and not text[span.end :].strip())
    return _Fenced(Span(*opening.span("fence")), opening["language"], "\n".join(lines[:ran_into]), is_left_open)


def _may_open(fence: re.Match[str], line: str, indent: int) -> bool:
    """False for one that is further in than the block's own, or that code follows: it is part of the sample."""
    return fence["language"][:1].isalpha() and len(line) - len(line.lstrip()) < indent + 4
