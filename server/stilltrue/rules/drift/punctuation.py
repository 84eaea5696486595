"""Quotes and semicolons against a style, each with the edit that mends it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.repo.code import Source
from stilltrue.text.document import Span
from stilltrue.text.edits import Edit

_MARKS = {"single": "'", "double": '"'}
_PLAIN_STRING = re.compile(r"""(?P<prefix>[A-Za-z]{0,2})(?P<quote>["'])(?P<content>[^"'\r\n]*)(?P=quote)""")
# Without a semicolon before it, a line that starts like this continues the one above.
_NEEDS_SEMICOLON = re.compile(r"\s*[(\[`+\-/*<]")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r|\n|\Z)")


class Slip(NamedTuple):
    span: Span
    mend: Edit


def quotes_against(source: Source, style: str) -> Iterator[Slip]:
    """A string that holds a quote of either kind may use whichever saves an escape."""
    mark = _MARKS[style]
    for span in _free(source, "quoted"):
        string = _PLAIN_STRING.fullmatch(source.document.slice(span))
        if not string or string["quote"] == mark or source.in_comment(span.start):
            continue
        # In Ruby the two kinds of quote mean different things.
        if source.language.name != "ruby" or not re.search(r"\\|#[{$@]", string["content"]):
            yield Slip(span, Edit(source.document, span, f"{string['prefix']}{mark}{string['content']}{mark}"))


def semicolons_against(source: Source, style: str) -> Iterator[Slip]:
    document = source.document
    for statement in _free(source, "statement"):
        end = statement.end
        # A statement without a semicolon takes in the comment after it.
        while source.in_comment(end - 1) or document.text[end - 1].isspace():
            end -= 1
        last = Span(end - 1, end)
        if not _REST_OF_LINE.match(source.bare, end):
            continue
        if style == "always" and document.slice(last) != ";":
            yield Slip(last, Edit.insert(document, last.end, ";"))
        elif style == "never" and document.slice(last) == ";" and not _is_needed(source, last):
            yield Slip(last, Edit(document, last, ""))


def _is_needed(source: Source, semicolon: Span) -> bool:
    following = semicolon.end
    text = source.document.text
    while following < len(text) and (text[following].isspace() or source.in_comment(following)):
        following += 1
    return bool(_NEEDS_SEMICOLON.match(text, following)) and not text.startswith("</script", following)


def _free(source: Source, capture: str) -> list[Span]:
    """Leaves out what stands in a loop's head, in a JSX attribute or inside another string."""
    captures = source.captures("style")
    nested = captures.get("nested", ())
    return [span for span in captures.get(capture, ()) if not any(region.covers(span) for region in nested)]
