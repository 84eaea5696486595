"""Where a link's target is spelt: between its brackets, or in the definition that it refers to."""

import re
from collections.abc import Iterable

import pyromark

from stilltrue.notes.blocks import Block
from stilltrue.notes.model import Link
from stilltrue.text.document import ByteOffsets, Span

_GAP = r"[ \t]*+(?:\r?\n[ \t>]*+)?"
_PLAIN = r"[^\s()\\]|\\\S?"
_TARGET = rf"(?:<(?P<angled>(?:[^<>\n\\]|\\.)*+)>|(?P<bare>(?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\))*+))"
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_KEY = r"\[(?P<key>(?:[^\[\]\\]|\\.)++)\]"
_INLINE = re.compile(rf"\]\({_GAP}{_TARGET}{_GAP}{_TITLE}?{_GAP}\)\Z", re.DOTALL)
_REFERENCE = re.compile(rf"{_KEY}(?:\[\])?\Z", re.DOTALL)
_DEFINITION = re.compile(rf"{_KEY}:{_GAP}{_TARGET}", re.DOTALL)


def place_targets(text: str, blocks: Iterable[Block]) -> None:
    """Give each link the span of its target and nothing else. It is empty where that cannot be told."""
    definitions = _definitions(text) if "]:" in text else {}
    for block in blocks:
        block.links = [_placed(text, link, definitions) for link in block.links]


def is_keyed_by_its_text(source: str) -> bool:
    """True for `[cart]` and `[cart][]`, which stop being links if their text changes."""
    return bool(_REFERENCE.match(source.removeprefix("!")))


def _placed(text: str, link: Link, definitions: dict[str, Span]) -> Link:
    start, end = link.label
    if inline := _INLINE.search(text, start, end):
        return link._replace(span=_target(inline))
    if text.startswith("[]", end) and is_keyed_by_its_text(text[start:end]):
        end += 2  # the parser leaves these out
    reference = _REFERENCE.search(text, start, end)
    defined = definitions.get(_folded(reference["key"])) if reference else None
    return Link(link.target, defined or Span(start, start), Span(start, end))


def _definitions(text: str) -> dict[str, Span]:
    offsets = ByteOffsets(text)
    places = (
        offsets.span(each["span"]["start"], each["span"]["end"])
        for each in pyromark.reference_definitions(text).values()
    )
    return {_folded(found["key"]): _target(found) for place in places if (found := _DEFINITION.search(text, *place))}


def _target(found: re.Match[str]) -> Span:
    return Span(*found.span("bare" if found["angled"] is None else "angled"))


def _folded(key: str) -> str:
    return " ".join(re.sub(r"\n[ \t>]*", " ", key).split()).casefold()
