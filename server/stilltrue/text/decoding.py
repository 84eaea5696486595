"""Bytes to text and back, so that a file is saved in the form that it came in."""

import codecs
from typing import NamedTuple

from stilltrue.text.errors import StilltrueError, UnreadableError


class Encoding(NamedTuple):
    codec: str = "utf-8"
    bom: bytes = b""


UTF8 = Encoding()
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED = (
    Encoding("utf-8", codecs.BOM_UTF8),
    Encoding("utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("utf-32-be", codecs.BOM_UTF32_BE),
    Encoding("utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("utf-16-be", codecs.BOM_UTF16_BE),
)


def decode(data: bytes) -> tuple[str, Encoding]:
    """Return the text, without its byte order mark and with its line ends as they are."""
    for encoding in _candidates(data):
        try:
            text = data[len(encoding.bom) :].decode(encoding.codec)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text, encoding
    raise UnreadableError("is not text in UTF-8, UTF-16 or Windows-1252")


def encode(text: str, encoding: Encoding) -> bytes:
    try:
        return encoding.bom + text.encode(encoding.codec)
    except UnicodeEncodeError as error:
        raise StilltrueError(
            f"{text[error.start]!r} cannot be saved as {encoding.codec}. Save the file as UTF-8 and try again."
        ) from None


def _candidates(data: bytes) -> tuple[Encoding, ...]:
    for encoding in _MARKED:
        if data.startswith(encoding.bom):
            return (encoding,)
    head = data[:512]
    if b"\0" not in head:
        return UTF8, Encoding("cp1252")
    # Unmarked UTF-16 that is mostly Latin has a zero in every other byte.
    if head[1::2].count(0) > len(head) * 0.4:
        return (Encoding("utf-16-le"),)
    if head[0::2].count(0) > len(head) * 0.4:
        return (Encoding("utf-16-be"),)
    return ()
