"""Text from a note, a transcript or a model, made safe to show."""

import re

# Escape sequences and direction overrides must not drive a terminal, nor a line break forge a line of ours.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """On one line. The same length, so that columns hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    """For a whole document, whose line breaks are its own."""
    return "\n".join(map(printable, text.split("\n")))


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
